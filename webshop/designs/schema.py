"""What a study is: its consent, steps, arms and follow-up. See docs/reference/designs.md."""

from hashlib import sha256
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from webshop.designs.arms import Arm
from webshop.designs.outcomes import NEEDS, outcomes_for
from webshop.designs.parts import Part
from webshop.designs.procedure import Analysis, Assignment, Recruiting
from webshop.designs.questionnaires import Field, LikertScale, Questionnaire
from webshop.designs.rules import check
from webshop.designs.steps import (
    AboutHome,
    ComeBack,
    Feedback,
    Paragraphs,
    Preferences,
    Questions,
    RateAgain,
    Shop,
    Step,
    Together,
    kind_of,
)
from webshop.language import SOURCE, Language, Phrase

S = TypeVar("S")


class Consent(Part, frozen=True):
    information: Paragraphs
    statement: Phrase

    @property
    def version(self) -> str:
        """Derived from the words, so that no edit can go unversioned."""
        return "v" + sha256(msgspec.json.encode(self)).hexdigest()[:8]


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
        check(self)

    @property
    def kinds(self) -> set[str]:
        """Of its steps."""
        return {kind_of(step) for step in self.steps}

    def step(self, kind: type[S]) -> S | None:
        return next((step for step in self.steps if isinstance(step, kind)), None)

    @property
    def home(self) -> AboutHome | None:
        return self.step(AboutHome)

    @property
    def questions(self) -> Questions:
        return next(step for step in self.steps if isinstance(step, Questions))

    @property
    def shop(self) -> Shop:
        """Only a design with arms has one."""
        return next(step for step in self.steps if isinstance(step, Shop))

    @property
    def preferences(self) -> Preferences | None:
        return self.step(Preferences)

    @property
    def come_back(self) -> ComeBack | None:
        return self.step(ComeBack)

    @property
    def rate_again(self) -> RateAgain | None:
        return self.step(RateAgain)

    @property
    def assigns_at(self) -> int:
        """The first step that can differ between arms. Past the last, if there are none."""
        return self._first(Preferences, Together, Feedback, Shop)

    @property
    def for_each_arm(self) -> range:
        """What is repeated within subjects: the steps to the shop, and questions right after."""
        if not self.assignment.within_subjects:
            return range(0)
        end = self.steps.index(self.shop) + 1
        for step in self.steps[end:]:
            if not (
                isinstance(step, RateAgain) or (isinstance(step, Questionnaire) and not step.once)
            ):
                break
            end += 1
        once = self.preferences and self.preferences.once
        return range(self._first(Feedback, Shop) if once else self.assigns_at, end)

    def _first(self, *kinds: type) -> int:
        found = (n for n, step in enumerate(self.steps) if isinstance(step, kinds))
        return next(found, len(self.steps))

    @property
    def parts(self) -> set[str]:
        """What any of its arms or steps has, and so what there is to export and to report."""
        return {part for arm in self.arms for part in self._parts_of(arm)}

    @property
    def shared_parts(self) -> set[str]:
        """What every arm has, and so what they can be compared on."""
        return {p for p in self.parts if all(p in self._parts_of(arm) for arm in self.arms)}

    def _parts_of(self, arm: Arm) -> set[str]:
        own, kinds, feedback = arm.parts, self.kinds, self.step(Feedback)
        steps = kinds & {"browse", "come-back", "mood", "together", "compare-lists"}
        if "ratings" in own:
            steps |= kinds & {"rate-again"}
        return own | steps | ({feedback.asks} if feedback else set())

    @property
    def questionnaires(self) -> list[Questionnaire]:
        return [step for step in self.steps if isinstance(step, Questionnaire)]

    @property
    def scales(self) -> list[LikertScale]:
        return [scale for step in self.questionnaires for scale in step.scales]

    @property
    def traits(self) -> list[LikertScale]:
        return [scale for scale in self.scales if scale.trait]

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
