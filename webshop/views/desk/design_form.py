"""A design as a form. Its controls follow from the schema, so the two cannot drift apart.

Each control is named by its path, such as steps.2.scales.0.name.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from flask import abort
from werkzeug.datastructures import MultiDict

from webshop.designs import as_data, ready_made_place, ready_made_steps
from webshop.designs.outcomes import outcomes_for
from webshop.designs.schema import Design
from webshop.designs.steps import KINDS
from webshop.language import NAMES, SOURCE
from webshop.views.desk.design_controls import DESIGN, Control, Kind
from webshop.views.desk.design_words import JOINERS
from webshop.views.forms import all_among, ticked

Data = Any  # a design or a part of one, as JSON would hold it


class DesignForm:
    def __init__(self, design: Design, editable: set[str] | None) -> None:
        """`editable` is the paths that can change, or None for all."""
        self.data: Data = as_data(design)
        self.editable, self.root = editable, DESIGN
        self.problems: dict[str, str] = {}
        self.focus = ""

    def read(self, sent: MultiDict[str, str]) -> None:
        data = _read(DESIGN, "", sent)
        if self.editable is None:
            self.data = data
        for path in self.editable or ():
            section, key = path.split(".")
            self.data[section][key] = data[section][key]

    def change(self, command: str) -> None:
        """add:PATH:KIND, ready:steps:NAME, remove:PATH:N or up:PATH:N."""
        if not command or self.editable is not None:
            return
        try:
            verb, path, argument = command.split(":")
            control, items = self._find(path)
            place = _apply(verb, control, items, argument)
        except (ValueError, LookupError, TypeError, AttributeError):
            abort(400)
        self.focus = path if place is None else f"{path}.{place}"

    def checked(self) -> Design | None:
        self._check(DESIGN, "", self.data, [])
        if self.problems:
            return None
        try:
            return msgspec.convert(self.data, Design)
        except msgspec.ValidationError as error:
            message, _, where = str(error).partition(" - at `$")
            self.problems[".".join(re.findall(r"\w+", where)) or "design"] = f"{message}."
            return None

    def options(self, control: Control) -> Mapping[str, str]:
        if control.key != "primary_outcome":
            return control.options
        scales = (scale["name"] for step in self.data["steps"] for scale in step.get("scales", ()))
        return outcomes_for(list(scales), has_shop=bool(self.data["arms"]))

    def needs_showing(self, path: str) -> bool:
        return any(f"{each}.".startswith(f"{path}.") for each in (self.focus, *self.problems))

    def _find(self, path: str) -> tuple[Control, list[Data]]:
        control, value = DESIGN, self.data
        for key in path.split("."):
            if control.kind == Kind.LIST:
                value = value[int(key)]
                control = control.item(value)
            else:
                control, value = control.parts[key], value[key]
        if control.kind != Kind.LIST:
            raise ValueError(path)
        return control, value

    def _check(self, control: Control, path: str, value: Data, within: list[str]) -> None:
        if problem := control.problem(value):
            self.problems[path] = f"{', '.join([*within, control.label])}: {problem}"
        if control.kind == Kind.GROUP:
            for key, part in control.parts.items():
                self._check(part, _join(path, key), value[key], within)
        elif control.kind == Kind.LIST:
            for number, item in enumerate(value):
                kind = control.item(item)
                name = item.get("name") if kind.kind == Kind.GROUP else None
                label = f"{kind.label} {name or number + 1}" if kind.kind == Kind.GROUP else ""
                self._check(kind, _join(path, number), item, [*within, *filter(None, [label])])


def _apply(verb: str, control: Control, items: list[Data], argument: str) -> int | None:
    """Returns the place that the page should show next."""
    if verb == "add":
        place = _new_steps_place(argument, items) if control.key == "steps" else len(items)
        items.insert(place, control.parts[argument].blank())
        return place
    if verb == "ready" and control.key == "steps":
        place = ready_made_place(argument, [step["kind"] for step in items])
        items.insert(place, as_data(ready_made_steps()[argument]))
        return place
    if verb not in ("remove", "up"):
        raise ValueError(verb)
    item = items.pop(place := int(argument))
    if verb == "remove":
        return None
    items.insert(place := max(place - 1, 0), item)
    return place


def _new_steps_place(kind: str, steps: list[Data]) -> int:
    """Some kinds have their order; the rest goes before a debriefing."""
    kinds = [step["kind"] for step in steps]
    later = KINDS[KINDS.index(kind) + 1 :] if kind in KINDS else []
    return next((n for n, each in enumerate(kinds) if each in later), ready_made_place(kind, kinds))


def _join(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)


def _read(control: Control, path: str, sent: MultiDict[str, str]) -> Data:
    """What cannot be read stays as it was typed, so that the page can show it again."""
    text = "" if control.kind == Kind.TICKS else sent.get(path, "").strip()
    match control.kind:
        case Kind.GROUP:
            parts = {
                key: _read(part, _join(path, key), sent) for key, part in control.parts.items()
            }
            return parts | ({"kind": control.tag} if control.tag else {})
        case Kind.LIST:
            items: list[Data] = []
            while (kind := sent.get(f"{path}.{len(items)}:kind")) is not None:
                items.append(
                    _read(control.parts.get(kind) or abort(400), _join(path, len(items)), sent)
                )
            rest = (f"{path}.{len(items)}.", f"{path}.{len(items) + 1}:")
            if any(name.startswith(rest) for name in sent):
                abort(400)  # an item without its kind would end the list, and lose the rest
            return items
        case Kind.PHRASE:
            typed = {
                each: sent.get(_join(path, each), "").replace("\r\n", "\n").strip()
                for each in NAMES
            }
            texts = {language: text for language, text in typed.items() if text}
            return texts if texts.keys() - {SOURCE} else typed[SOURCE]
        case Kind.TICK:
            return ticked(path)
        case Kind.TICKS:
            return all_among(sent.getlist(path), control.options)
        case Kind.PAIRS:
            pairs = (pair.partition("=") for pair in re.split("[,;]", text) if pair.strip())
            return {name.strip(): level.strip() for name, _, level in pairs}
        case Kind.WHOLE | Kind.NUMBER if text.isascii() and not re.fullmatch(
            r"-?[1-9]\d{0,2}[.,]\d{3}", text
        ):  # 1.000: which?
            with suppress(ValueError):
                return int(text) if control.kind == Kind.WHOLE else float(text.replace(",", "."))
        case Kind.TEXT if control.rules.pattern in JOINERS:  # "Control Group" is control-group
            return (
                re.sub(r"[\s_-]+", JOINERS[control.rules.pattern], text.lower())
                if not re.match(control.rules.pattern, text)
                else text
            )
    return None if control.optional and not text else text
