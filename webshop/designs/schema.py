"""What a study is: its consent, steps, arms and follow-up. docs/designs.md describes each field."""

from hashlib import sha256
from typing import Annotated

import msgspec
from msgspec import Meta

from webshop.designs.arms import Arm
from webshop.designs.outcomes import NEEDS, outcomes_for
from webshop.designs.parts import Part, Slug, refuse_repeats
from webshop.designs.procedure import Analysis, Assignment, Recruiting
from webshop.designs.questionnaires import Field, LikertScale, Questionnaire
from webshop.language import SOURCE, Language, Phrase

Paragraphs = Annotated[tuple[Phrase, ...], Meta(min_length=1)]
MOST_ARMS_WITHIN = 6


class Consent(Part, frozen=True):
    information: Paragraphs
    statement: Phrase

    @property
    def version(self) -> str:
        """Derived from the words, so that no edit can go unversioned."""
        return "v" + sha256(msgspec.json.encode(self)).hexdigest()[:8]


class AboutHome(Part, frozen=True, tag="home", tag_field="kind"):
    name: Slug = "home"


class Questions(Part, frozen=True, tag="questions", tag_field="kind"):
    name: Slug = "questions"
    count: Annotated[int, Meta(ge=1)] = 13
    adaptive: bool = False


class Preferences(Part, frozen=True, tag="preferences", tag_field="kind"):
    """Each arm's own intake. An arm without one passes it by."""

    name: Slug = "preferences"
    choices: Annotated[int, Meta(ge=1, le=20)] = 10
    choice_size: Annotated[int, Meta(ge=2, le=15)] = 10
    ratings: Annotated[int, Meta(ge=1, le=30)] = 15
    ask_since: bool = False


class RateAgain(Part, frozen=True, tag="rate-again", tag_field="kind"):
    name: Slug = "rate-again"
    count: Annotated[int, Meta(ge=1, le=30)] = 5


class Shop(Part, frozen=True, tag="shop", tag_field="kind"):
    name: Slug = "shop"
    highlight: Annotated[int, Meta(ge=0, le=10)] = 3
    show_order_name: bool = True


class Information(Part, frozen=True, tag="information", tag_field="kind"):
    name: Slug
    title: Phrase
    paragraphs: Paragraphs


Step = AboutHome | Questions | Preferences | Shop | RateAgain | Questionnaire | Information
IN_ORDER = (AboutHome, Questions, Preferences, Shop, RateAgain)


class Plan(Part, frozen=True):
    interactive: bool = False


class FollowUp(Part, frozen=True):
    days: Annotated[int, Meta(ge=1, le=365)] = 28
    reminder_days: Annotated[int, Meta(ge=1, le=60)] | None = None
    ask_barriers: bool = False
    next_round: bool = False
    by_mail: bool = True


class Design(Part, frozen=True):
    consent: Consent
    steps: tuple[Step, ...]
    arms: tuple[Arm, ...] = ()
    follow_up: FollowUp = FollowUp()
    follows_latest_scale: bool = False
    keeps_learning: bool = False
    plan: Plan = Plan()
    languages: Annotated[tuple[Language, ...], Meta(min_length=1)] = (SOURCE,)
    assignment: Assignment = Assignment()
    recruiting: Recruiting = Recruiting()
    analysis: Analysis = Analysis()

    def __post_init__(self) -> None:
        self._check_steps()
        self._check_arms()
        if self.keeps_learning and not self.follows_latest_scale:
            raise ValueError("keeps_learning needs follows_latest_scale = true")
        if self.follow_up.next_round and not self.plan.interactive:
            raise ValueError("follow_up.next_round needs plan.interactive = true")
        if self.analysis.primary_outcome not in self.outcomes:
            raise ValueError(f"The primary outcome must be one of {', '.join(self.outcomes)}")
        refuse_repeats("language", self.languages)
        refuse_repeats("scale", (scale.name for scale in self.scales))
        refuse_repeats("question", (field.name for field in self.fields))

    def _check_steps(self) -> None:
        core = [type(step) for step in self.steps if isinstance(step, IN_ORDER)]
        if Questions not in core or core != [kind for kind in IN_ORDER if kind in core]:
            raise ValueError(
                "The steps must include one 'questions' and, after it, at most one 'shop'. "
                "A 'home' comes before both, 'preferences' between them, and 'rate-again' after"
            )
        if Preferences in core and Shop not in core:
            raise ValueError("A step 'preferences' needs a 'shop' after it")
        if RateAgain in core and Preferences not in core:
            raise ValueError("A step 'rate-again' needs a step 'preferences' before it")
        if any(step.name == "plan" for step in self.steps):
            raise ValueError("No step can be named 'plan': that is the journey's last page")
        if self.plan.interactive and any(step.name == "stop" for step in self.steps):
            raise ValueError("No step can be named 'stop': that link stops a household's mail")
        refuse_repeats("step", (step.name for step in self.steps))

    def _check_arms(self) -> None:
        refuse_repeats("arm", (arm.name for arm in self.arms))
        if bool(self.arms) != any(isinstance(step, Shop) for step in self.steps):
            raise ValueError(
                "A design with a shop needs at least one arm, and one without has none"
            )
        for arm in self.arms:
            if arm.intake != "none" and not self.preferences:
                raise ValueError(f"The arm '{arm.name}' has an intake, so add a step 'preferences'")
        if not self.arms and (self.assignment != Assignment() or self.plan.interactive):
            raise ValueError("Without a shop there are no arms to assign, and there is no plan")
        if (self.assignment.method, self.recruiting.via) == ("link", "personal"):
            raise ValueError("With personal links, give the arms by a list and not by a link each")
        if self.assignment.within_subjects:
            if not 2 <= len(self.arms) <= MOST_ARMS_WITHIN:
                raise ValueError(f"Within subjects needs 2 to {MOST_ARMS_WITHIN} arms")
            if self.plan.interactive or len({arm.weight for arm in self.arms}) > 1:
                raise ValueError("Within subjects needs equal weights, and no interactive plan")
            before_the_shop = self.steps[self.assigns_at : self.steps.index(self.shop)]
            if any(isinstance(step, Questionnaire) and step.once for step in before_the_shop):
                raise ValueError("What comes between 'preferences' and the shop cannot be 'once'")
            if self.rate_again and self.steps.index(self.rate_again) not in self.for_each_arm:
                raise ValueError("Within subjects, 'rate-again' goes before what is asked once")

    @property
    def home(self) -> AboutHome | None:
        return next((step for step in self.steps if isinstance(step, AboutHome)), None)

    @property
    def questions(self) -> Questions:
        return next(step for step in self.steps if isinstance(step, Questions))

    @property
    def shop(self) -> Shop:
        """Only a design with arms has one."""
        return next(step for step in self.steps if isinstance(step, Shop))

    @property
    def preferences(self) -> Preferences | None:
        return next((step for step in self.steps if isinstance(step, Preferences)), None)

    @property
    def rate_again(self) -> RateAgain | None:
        return next((step for step in self.steps if isinstance(step, RateAgain)), None)

    @property
    def assigns_at(self) -> int:
        """The first step that can differ between arms. Past the last, if there are none."""
        differing = (n for n, step in enumerate(self.steps) if isinstance(step, Preferences | Shop))
        return next(differing, len(self.steps))

    @property
    def for_each_arm(self) -> range:
        """What is repeated within subjects: the steps to the shop, and questions right after."""
        if not self.assignment.within_subjects:
            return range(0)
        end = self.steps.index(self.shop) + 1
        for step in self.steps[end:]:
            if isinstance(step, Information) or (isinstance(step, Questionnaire) and step.once):
                break
            end += 1
        return range(self.assigns_at, end)

    @property
    def parts(self) -> set[str]:
        """What any of its arms or steps has, and so what there is to export and to report."""
        return {part for arm in self.arms for part in self._parts_of(arm)}

    @property
    def shared_parts(self) -> set[str]:
        """What every arm has, and so what they can be compared on."""
        return {p for p in self.parts if all(p in self._parts_of(arm) for arm in self.arms)}

    def _parts_of(self, arm: Arm) -> set[str]:
        return arm.parts | ({"rate-again"} if self.rate_again and "ratings" in arm.parts else set())

    @property
    def questionnaires(self) -> list[Questionnaire]:
        return [step for step in self.steps if isinstance(step, Questionnaire)]

    @property
    def scales(self) -> list[LikertScale]:
        return [scale for step in self.questionnaires for scale in step.scales]

    @property
    def fields(self) -> list[Field]:
        return [field for step in self.questionnaires for field in step.fields]

    @property
    def outcomes(self) -> dict[str, str]:
        """Columns of the export that can be the primary outcome."""
        possible = outcomes_for([scale.name for scale in self.scales], has_shop=bool(self.arms))
        shared = self.shared_parts
        lacking = {name for name, part in NEEDS.items() if part not in shared}
        return {name: label for name, label in possible.items() if name not in lacking}

    @property
    def exclusion_rules(self) -> tuple[str, ...]:
        return ("screened_out", *self.analysis.exclude)

    @property
    def asks_address(self) -> bool:
        """Panels forbid it, and without a plan there is nothing to send."""
        return bool(self.arms) and self.recruiting.via != "panel"

    @property
    def has_ids(self) -> bool:
        return self.recruiting.via != "open" or self.assignment.method == "list"

    def arm(self, name: str | None) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)
