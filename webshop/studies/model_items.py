"""Keeping a structural model in step with scales whose statements are replaced."""

import re
from collections.abc import Iterator, Sequence

from webshop.analysis.report.variables import products
from webshop.designs.notation import NAME, parse_model
from webshop.designs.questionnaires import LikertScale
from webshop.designs.schema import Design
from webshop.language import say

PLAIN_LOADINGS = re.compile(rf"(=\s?~\s*)({NAME}(?:\s*\+\s*{NAME})*)(?![\w.]|\s*\*)")


def with_new_items(model: str, old: Sequence[LikertScale], new: Sequence[LikertScale]) -> str:
    """A factor that all of a scale's statements measured is measured by all of its new ones."""
    items = {scale.name: list(scale.items) for scale in new}

    def rewritten(line: re.Match[str]) -> str:
        names = written = re.findall(NAME, line[2])
        for scale in old:
            had, has = scale.items, items.get(scale.name)
            if has and len(has) != len(had) and had.keys() <= set(names):
                first = min(map(names.index, had))
                names = [*names[:first], *has, *(n for n in names[first:] if n not in had)]
        return line[0] if names == written else line[1] + " + ".join(names)

    return PLAIN_LOADINGS.sub(rewritten, model)


def lost_names(old: Design, new: Design) -> list[str]:
    """Those that the new design's model uses, and that only the old scales gave."""
    lost = _names(old) - _names(new)
    used = parse_model(new.analysis.model).observed if new.analysis.model else ()
    return [name for name in used if name in lost]


def model_remarks(old: Design, new: Design) -> Iterator[str]:
    if not new.analysis.model:
        return
    if new.analysis.model != old.analysis.model:
        yield "The structural model's =~ lines now have the new statements."
    terms, before = parse_model(new.analysis.model).terms, {s.name: s for s in old.scales}
    singled_out = []
    for scale in new.scales:
        own = [term for term in terms if scale.items.keys() & {term.lhs, term.rhs}]
        plain = all(term.op == "=~" and term.fixed is None for term in own)
        whole = plain and sorted(term.rhs for term in own) == sorted(scale.items)
        if own and not whole and _words(before.get(scale.name, scale)) != _words(scale):
            singled_out.append(scale.name)
    if singled_out:
        yield (
            f"The structural model picks out single statements of {', '.join(singled_out)}, "
            "which have changed. Check those lines."
        )


def _words(scale: LikertScale) -> list[str]:
    return [say(statement.text) for statement in scale.statements]


def _names(design: Design) -> set[str]:
    scores = {name for scale in design.scales for name in (*scale.items, f"{scale.name}_score")}
    return scores | set(products(design))
