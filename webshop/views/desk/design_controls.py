"""The control for each field of a design: its kind from the schema, and its words."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

import msgspec
from msgspec import inspect

from webshop.designs import as_data
from webshop.designs.schema import Design
from webshop.views.desk.design_words import OPTIONS, PATTERNS, WORDS


class Kind(StrEnum):
    GROUP = auto()
    LIST = auto()
    PHRASE = auto()
    TEXT = auto()
    CODE = auto()
    WHOLE = auto()
    NUMBER = auto()
    TICK = auto()
    TICKS = auto()
    SELECT = auto()
    PAIRS = auto()


SIMPLE: dict[type, Kind] = {
    inspect.StrType: Kind.TEXT,
    inspect.IntType: Kind.WHOLE,
    inspect.FloatType: Kind.NUMBER,
    inspect.BoolType: Kind.TICK,
    inspect.LiteralType: Kind.SELECT,
    inspect.DictType: Kind.PAIRS,
}


@dataclass(frozen=True)
class Control:
    kind: Kind
    key: str
    label: str
    help: str
    rules: Any  # msgspec's description of the type
    optional: bool = False
    default: Any = msgspec.NODEFAULT
    tag: str = ""
    parts: dict[str, "Control"] = field(default_factory=dict)  # a group's fields; a list's kinds
    options: dict[str, str] = field(default_factory=dict)

    def item(self, value: Any) -> "Control":
        return self.parts[value.get("kind", "") if isinstance(value, dict) else ""]

    def blank(self) -> Any:
        if self.default is not msgspec.NODEFAULT:
            return as_data(self.default)
        match self.kind:
            case Kind.GROUP:
                parts = {key: part.blank() for key, part in self.parts.items()}
                return parts | ({"kind": self.tag} if self.tag else {})
            case Kind.LIST:
                return [self.parts[""].blank() for _ in range(self.rules.min_length or 0)]
            case Kind.PAIRS:
                return {}
        return next(iter(self.options), "")

    def problem(self, value: Any) -> str | None:
        """In plainer words than the schema's own, and for every field at once."""
        rules = self.rules
        if value is None or (self.kind == Kind.PHRASE and not rules.pattern):
            return None
        match self.kind:
            case Kind.PHRASE:
                texts = value.values() if isinstance(value, dict) else [value]
                if max(map(len, texts)) > rules.max_length:
                    return f"use at most {rules.max_length:,} characters."
                return None if value else "fill this in."
            case Kind.TEXT if rules.pattern and not re.search(rules.pattern, value):
                return PATTERNS[rules.pattern]
            case Kind.PAIRS:
                pairs = ((rules.key_type, value), (rules.value_type, value.values()))
                if not all(
                    re.search(rule.pattern, text) for rule, texts in pairs for text in texts
                ):
                    return "write as factor=level, with commas between, in lower case."
            case Kind.WHOLE | Kind.NUMBER:
                high = 10**9 if rules.le is None else rules.le
                if isinstance(value, str) or not rules.ge <= value <= high:
                    what = "a whole number" if self.kind == Kind.WHOLE else "a number"
                    return (
                        f"enter {what} from {rules.ge:.0f} to {high:.0f}, with no thousands mark."
                    )
            case Kind.LIST | Kind.TICKS:
                if len(value) < (rules.min_length or 0):
                    return f"needs at least {rules.min_length}."
                if rules.max_length and len(value) > rules.max_length:
                    return f"can have at most {rules.max_length}."
        return None


def _control(described: Any, owner: str, key: str) -> Control:
    label, help_text = WORDS[f"{owner}.{key}" if key else owner]
    base = Control(Kind.TEXT, key, label, help_text, described, options=OPTIONS.get(key, {}))
    match described:
        case inspect.StructType():
            name = described.cls.__name__
            parts = {
                each.name: replace(_control(each.type, name, each.name), default=each.default)
                for each in described.fields
            }
            return replace(base, kind=Kind.GROUP, parts=parts, tag=str(described.tag or ""))
        case inspect.VarTupleType(item_type=inspect.LiteralType()):
            return replace(base, kind=Kind.TICKS)
        case inspect.VarTupleType(item_type=item):
            kinds: Any = item.types if isinstance(item, inspect.UnionType) else [item]
            if not isinstance(kinds[0], inspect.StructType):
                return replace(
                    base, kind=Kind.LIST, parts={"": _control(item, owner, f"{key}.item")}
                )
            items = (_control(each, each.cls.__name__, "") for each in kinds)
            return replace(base, kind=Kind.LIST, parts={each.tag: each for each in items})
        case inspect.UnionType(types=(first, inspect.NoneType())):
            return replace(_control(first, owner, key), optional=True)
        case inspect.UnionType(types=(first, _)):
            return replace(base, kind=Kind.PHRASE, rules=first)
    if key == "model":
        return replace(base, kind=Kind.CODE)
    chosen = base.options or key == "primary_outcome"
    return replace(base, kind=Kind.SELECT if chosen else SIMPLE[type(described)])


DESIGN = _control(inspect.type_info(Design), "Design", "")
