"""The kinds of page that a design can have, and the order that they keep."""

from typing import Annotated, Literal

from msgspec import Meta

from webshop.designs.parts import Part, Slug
from webshop.designs.questionnaires import Questionnaire
from webshop.language import Phrase

Paragraphs = Annotated[tuple[Phrase, ...], Meta(min_length=1)]


class AboutHome(Part, frozen=True, tag="home", tag_field="kind"):
    name: Slug = "home"


class Questions(Part, frozen=True, tag="questions", tag_field="kind"):
    name: Slug = "questions"
    count: Annotated[int, Meta(ge=1)] = 13
    adaptive: bool = False


class Browse(Part, frozen=True, tag="browse", tag_field="kind"):
    """A look at every measure, with no advice, to see what the household opens."""

    name: Slug = "browse"


class ComeBack(Part, frozen=True, tag="come-back", tag_field="kind"):
    name: Slug = "come-back"
    days: Annotated[int, Meta(ge=1, le=90)] = 14


class Mood(Part, frozen=True, tag="mood", tag_field="kind"):
    name: Slug = "mood"


class Preferences(Part, frozen=True, tag="preferences", tag_field="kind"):
    """Each arm's own intake. An arm without one passes it by."""

    name: Slug = "preferences"
    choices: Annotated[int, Meta(ge=1, le=20)] = 10
    choice_size: Annotated[int, Meta(ge=2, le=15)] = 10
    ratings: Annotated[int, Meta(ge=1, le=30)] = 15
    ask_since: bool = False
    once: bool = False  # within subjects: for all the arms, which then have the same intake


class Together(Part, frozen=True, tag="together", tag_field="kind"):
    """Where a household's members are invited, and wait for each other."""

    name: Slug = "together"


class Feedback(Part, frozen=True, tag="feedback", tag_field="kind"):
    """The top of the list, one at a time, before it is seen in the shop."""

    name: Slug = "feedback"
    asks: Literal["surprise", "feeling"] = "surprise"
    count: Annotated[int, Meta(ge=1, le=20)] = 5


class Shop(Part, frozen=True, tag="shop", tag_field="kind"):
    name: Slug = "shop"
    highlight: Annotated[int, Meta(ge=0, le=10)] = 3
    show_order_name: bool = True


class RateAgain(Part, frozen=True, tag="rate-again", tag_field="kind"):
    name: Slug = "rate-again"
    count: Annotated[int, Meta(ge=1, le=30)] = 5


class CompareLists(Part, frozen=True, tag="compare-lists", tag_field="kind"):
    """Within subjects, a manipulation check: the lists side by side, to order by variety."""

    name: Slug = "compare-lists"


class Information(Part, frozen=True, tag="information", tag_field="kind"):
    name: Slug
    title: Phrase
    paragraphs: Paragraphs


Judging = Browse | Mood | Preferences | Feedback | RateAgain | CompareLists
Step = AboutHome | Questions | Judging | ComeBack | Together | Shop | Questionnaire | Information
IN_ORDER = (
    *(AboutHome, Questions, Browse, ComeBack, Mood, Preferences, Together, Feedback),
    *(Shop, RateAgain, CompareLists),
)
KINDS = [str(each.__struct_config__.tag) for each in IN_ORDER]


def kind_of(step: Step) -> str:
    return str(step.__struct_config__.tag)
