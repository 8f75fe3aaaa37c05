"""How a column is described to SPSS: its name, labels, measure level and format."""

import re
from dataclasses import dataclass

from webshop.exports.columns import Column
from webshop.exports.spool import Contents

# In UTF-8 bytes.
MAX_NAME, MAX_LABEL, MAX_VALUE_LABEL = 64, 255, 120
RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_CODE = re.compile(r"(-?[0-9]+) = (.+)")


@dataclass(frozen=True)
class Variable:
    name: str
    label: str
    text: bool
    width: int
    value_labels: dict[int, str]
    measure: str
    format: str  # of a number


def variables(columns: list[Column], contents: list[Contents]) -> list[Variable]:
    taken = set(RESERVED)
    described = []
    for column, held in zip(columns, contents, strict=True):
        name = _name(column.name, taken)
        taken.add(name.lower())
        label = column.description
        if name != column.name:
            label = f"{column.name}: {label}"  # the codebook knows it by that name
        text = str in held.types
        labels = {} if text else value_labels(column)
        decimals = 3 if float in held.types else 0
        described.append(
            Variable(
                name=name,
                label=_cut(label, MAX_LABEL),
                text=text,
                width=held.widest,
                value_labels={code: _cut(each, MAX_VALUE_LABEL) for code, each in labels.items()},
                measure="nominal" if text else _measure(column, labels),
                format=f"F{min(max(held.widest + decimals, 8), 40)}.{decimals}",
            )
        )
    return described


def value_labels(column: Column) -> dict[int, str]:
    if column.labels is not None:
        return column.labels
    first_sentence = column.coding.partition(". ")[0]
    codes = [_CODE.fullmatch(each) for each in first_sentence.split("; ")]
    labels = {int(code[1]): code[2] for code in codes if code}
    return labels if len(labels) > 1 else {}  # "1 = top" only says where counting starts


def without_nul(text: str) -> str:
    """pyreadstat would end the text there."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def _measure(column: Column, labels: dict[int, str]) -> str:
    if not labels:
        return "nominal" if column.name.endswith(("_id", "_version")) else "scale"
    only_the_ends = max(labels) - min(labels) >= len(labels)
    return "ordinal" if only_the_ends and column.labels is None else "nominal"


def _name(wanted: str, taken: set[str]) -> str:
    """pyreadstat passes reserved words and names that differ only in case; SPSS has neither."""
    plain = re.sub(r"[^A-Za-z0-9_]", "_", wanted)
    if not plain[:1].isalpha():
        plain = f"v{plain}"
    name, number = plain[:MAX_NAME], 1
    while name.lower() in taken:
        number += 1
        name = f"{plain[: MAX_NAME - len(str(number)) - 1]}_{number}"
    return name


def _cut(text: str, limit: int) -> str:
    encoded = without_nul(text).encode()
    if len(encoded) <= limit:
        return encoded.decode()
    return encoded[: limit - 3].decode(errors="ignore") + "..."
