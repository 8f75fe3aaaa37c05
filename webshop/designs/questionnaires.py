"""What a questionnaire can ask: scales of statements, and single fields."""

from math import inf
from typing import Annotated

from msgspec import Meta

from webshop.designs.parts import Part, Slug, Variable
from webshop.language import OptionalPhrase, Phrase

Points = Annotated[int, Meta(ge=2, le=9)]
Bound = Annotated[float, Meta(ge=-1e9, le=1e9)]
MAX_TEXT = 2_000
MOST_SCALES, MOST_STATEMENTS, MAX_SOURCE = 15, 50, 200


class Statement(Part, frozen=True):
    text: Phrase
    reversed: bool = False
    place: Annotated[int, Meta(ge=1, le=999)] | None = None  # on the page, to interleave scales


class LikertScale(Part, frozen=True):
    name: Variable
    statements: Annotated[tuple[Statement, ...], Meta(min_length=1, max_length=MOST_STATEMENTS)]
    points: Points = 7
    lowest: OptionalPhrase = ""
    highest: OptionalPhrase = ""
    validated_in: Annotated[str, Meta(max_length=MAX_SOURCE)] = ""
    trait: bool = False  # of personality: consent must name it, and rankers can use it

    @property
    def items(self) -> dict[str, Statement]:
        return {f"{self.name}_{n}": statement for n, statement in enumerate(self.statements, 1)}

    @property
    def validation(self) -> str:
        source = self.validated_in.strip().rstrip(".")
        return f"validated in {source}" if source else "not validated"

    @property
    def about(self) -> str:
        count, turned = len(self.statements), sum(each.reversed for each in self.statements)
        return (
            f"{self.name}: {count} statement{'s' * (count > 1)}, {turned} reversed, "
            f"{self.points} points, {'a trait, ' * self.trait}{self.validation}"
        )

    def score(self, responses: dict[str, int]) -> float | None:
        """The mean, with reversed statements turned round; None unless all are answered."""
        items = self.items
        if not items.keys() <= responses.keys():
            return None
        return sum(
            self.points + 1 - responses[item] if statement.reversed else responses[item]
            for item, statement in items.items()
        ) / len(items)

    def level(self, responses: dict[str, int]) -> float | None:
        """The score from -1 to 1, whatever the points."""
        score = self.score(responses)
        return None if score is None else (2 * score - self.points - 1) / (self.points - 1)


class ChoiceField(Part, frozen=True, tag="choice", tag_field="kind"):
    name: Variable
    text: Phrase
    options: Annotated[tuple[Phrase, ...], Meta(min_length=2, max_length=30)]
    required: bool = True
    must_be: Annotated[int, Meta(ge=1)] | None = None  # any other answer ends the journey

    def __post_init__(self) -> None:
        if self.must_be and not (self.required and self.must_be <= len(self.options)):
            raise ValueError(f"'{self.name}' must be required, and have an option {self.must_be}")


class NumberField(Part, frozen=True, tag="number", tag_field="kind"):
    name: Variable
    text: Phrase
    low: Bound = 0
    high: Bound = 100
    required: bool = True

    def __post_init__(self) -> None:
        if self.low >= self.high:
            raise ValueError(f"The lowest answer to '{self.name}' must be under its highest")


class TextField(Part, frozen=True, tag="text", tag_field="kind"):
    name: Variable
    text: Phrase
    required: bool = False


class AttentionCheck(Part, frozen=True, tag="check", tag_field="kind"):
    name: Variable
    text: Phrase
    expected: Annotated[int, Meta(ge=1)]


Field = ChoiceField | NumberField | TextField | AttentionCheck


class Questionnaire(Part, frozen=True, tag="questionnaire", tag_field="kind"):
    name: Slug
    title: Phrase
    instruction: OptionalPhrase = ""
    scales: Annotated[tuple[LikertScale, ...], Meta(max_length=MOST_SCALES)] = ()
    fields: Annotated[tuple[Field, ...], Meta(max_length=50)] = ()
    once: bool = False  # within subjects: not after every shop, but after the last

    def __post_init__(self) -> None:
        if not (self.scales or self.fields):
            raise ValueError(f"The questionnaire '{self.name}' needs a scale or a question")
        for field in self.fields:
            if isinstance(field, AttentionCheck) and field.expected > self.check_scale.points:
                raise ValueError(f"'{field.name}' expects a higher number than its scale has")

    @property
    def items(self) -> dict[str, Statement]:
        return {item: text for scale in self.scales for item, text in scale.items.items()}

    @property
    def in_order(self) -> list[tuple[str, Statement, LikertScale]]:
        """Each item as it is shown: by its place, and those without one last, scale by scale."""
        items = [(item, each, scale) for scale in self.scales for item, each in scale.items.items()]
        return sorted(items, key=lambda each: each[1].place or inf)

    @property
    def rated(self) -> list[tuple[str, Phrase, LikertScale]]:
        """Form field, text and scale, with the attention checks hidden in the middle."""
        statements = self._statements
        checks = [
            (f"field-{field.name}", field.text, self.check_scale)
            for field in self.fields
            if isinstance(field, AttentionCheck)
        ]
        half = (len(statements) + 1) // 2
        return statements[:half] + checks + statements[half:]

    @property
    def check_scale(self) -> LikertScale:
        """A check looks like the statement before it."""
        statements = self._statements
        return statements[(len(statements) - 1) // 2][2] if statements else LikertScale("check", ())

    @property
    def _statements(self) -> list[tuple[str, Phrase, LikertScale]]:
        return [(f"item-{item}", each.text, scale) for item, each, scale in self.in_order]
