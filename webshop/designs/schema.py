"""What a study is: its consent, steps, arms and follow-up. docs/studies.md describes each field."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webshop.language import SOURCE, Language, Phrase
from webshop.recommenders import RANKERS

Slug = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,39}\Z")]
Variable = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]{0,39}\Z")]
LIKERT_POINTS = 7


class Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Consent(Part, frozen=True):
    information: Annotated[tuple[Phrase, ...], Meta(min_length=1)]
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


class Shop(Part, frozen=True, tag="shop", tag_field="kind"):
    name: Slug = "shop"
    highlight: Annotated[int, Meta(ge=0, le=10)] = 3
    show_order_name: bool = True


class Statement(Part, frozen=True):
    text: Phrase
    reversed: bool = False


class LikertScale(Part, frozen=True):
    name: Variable
    statements: Annotated[tuple[Statement, ...], Meta(min_length=1, max_length=50)]

    @property
    def items(self) -> dict[str, Statement]:
        return {f"{self.name}_{n}": statement for n, statement in enumerate(self.statements, 1)}

    def score(self, responses: dict[str, int]) -> float | None:
        """The mean, with reversed statements turned round; None unless all are answered."""
        items = self.items
        if not items.keys() <= responses.keys():
            return None
        return sum(
            LIKERT_POINTS + 1 - responses[item] if statement.reversed else responses[item]
            for item, statement in items.items()
        ) / len(items)


class Questionnaire(Part, frozen=True, tag="questionnaire", tag_field="kind"):
    name: Slug
    title: Phrase
    scales: Annotated[tuple[LikertScale, ...], Meta(min_length=1, max_length=15)]

    @property
    def items(self) -> dict[str, Statement]:
        return {item: text for scale in self.scales for item, text in scale.items.items()}


Step = AboutHome | Questions | Shop | Questionnaire


class Arm(Part, frozen=True):
    name: Slug
    ranker: str
    order_name: str | dict[Language, str] = ""
    factors: dict[Variable, Slug] = msgspec.field(default_factory=dict)
    layout: Literal["list", "three-lists"] = "list"
    match_score: bool = False

    def __post_init__(self) -> None:
        if self.ranker not in RANKERS:
            raise ValueError(f"Unknown ranker '{self.ranker}'; choose from {', '.join(RANKERS)}")
        if self.match_score and self.layout != "three-lists":
            raise ValueError("match_score needs layout = 'three-lists'")


class Plan(Part, frozen=True):
    interactive: bool = False


class FollowUp(Part, frozen=True):
    days: Annotated[int, Meta(ge=1, le=365)] = 28
    reminder_days: Annotated[int, Meta(ge=1, le=60)] | None = None
    ask_barriers: bool = False
    next_round: bool = False


class Design(Part, frozen=True):
    consent: Consent
    steps: tuple[Step, ...]
    arms: Annotated[tuple[Arm, ...], Meta(min_length=1)]
    follow_up: FollowUp = FollowUp()
    follows_latest_scale: bool = False
    keeps_learning: bool = False
    plan: Plan = Plan()
    languages: Annotated[tuple[Language, ...], Meta(min_length=1)] = (SOURCE,)

    def __post_init__(self) -> None:
        if self.keeps_learning and not self.follows_latest_scale:
            raise ValueError("keeps_learning needs follows_latest_scale = true")
        if self.follow_up.next_round and not self.plan.interactive:
            raise ValueError("follow_up.next_round needs plan.interactive = true")
        if self.plan.interactive and any(step.name == "stop" for step in self.steps):
            raise ValueError("No step can be named 'stop': that link stops a household's mail")
        core = [type(step) for step in self.steps if not isinstance(step, Questionnaire)]
        if core not in ([Questions, Shop], [AboutHome, Questions, Shop]):
            raise ValueError(
                "The steps must include one 'questions' and, after it, one 'shop'. "
                "A 'home' comes before both"
            )
        if any(step.name == "plan" for step in self.steps):
            raise ValueError("No step can be named 'plan': that is the journey's last page")
        _refuse_repeats("step", (step.name for step in self.steps))
        _refuse_repeats("language", self.languages)
        _refuse_repeats("arm", (arm.name for arm in self.arms))
        _refuse_repeats("scale", (scale.name for scale in self.scales))

    @property
    def home(self) -> AboutHome | None:
        return next((step for step in self.steps if isinstance(step, AboutHome)), None)

    @property
    def questions(self) -> Questions:
        return next(step for step in self.steps if isinstance(step, Questions))

    @property
    def shop(self) -> Shop:
        return next(step for step in self.steps if isinstance(step, Shop))

    @property
    def scales(self) -> list[LikertScale]:
        return [s for step in self.steps if isinstance(step, Questionnaire) for s in step.scales]

    def arm(self, name: str | None) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)


def _refuse_repeats(what: str, names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f"More than one {what} is named '{name}'")
