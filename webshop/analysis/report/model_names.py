"""Whether a model's names fit a study, and what was probably meant where they do not."""

from collections.abc import Collection
from difflib import get_close_matches

from webshop.analysis.report.outcomes import PER_HOUSEHOLD
from webshop.analysis.report.variables import TIMES, dummies, moderators, products
from webshop.designs.notation import ModelError, parse_model
from webshop.designs.schema import Design
from webshop.errors import with_faults


def check_model(text: str, design: Design, columns: Collection[str]) -> None:
    """`columns` are those of the export's participants table."""
    arms = [*dummies(design), *products(design)]
    known = [*columns, *PER_HOUSEHOLD.values(), *arms]
    try:
        model = parse_model(text)
    except ModelError as error:
        raise ModelError("\n".join([str(error), *_hints(text, design)])) from None
    faults = [_unknown(name, known, design) for name in model.observed if name not in known]
    for term in model.terms:
        if term.label in known:
            faults.append(
                f"In `{term.label}*{term.rhs}`, {term.label} would only be a label for the path. "
                f"Write both variables with + between them, and any interaction with {TIMES}."
            )
        if term.op == "~" and term.lhs in arms:
            faults.append(f"Nothing can explain {term.lhs}: it was assigned. Put it after the ~.")
    if faults:
        raise ModelError(with_faults("The model does not fit this study.", faults, shown=5))


def _unknown(name: str, known: list[str], design: Design) -> str:
    if any(name == scale.name for scale in design.scales):
        return f"Measure {name} with =~ and its statements, or use {name}_score."
    scale = name.rpartition(TIMES)[2].removesuffix("_score")
    if TIMES in name and scale in {each.name for each in design.scales} - {*moderators(design)}:
        return f"{name} needs {scale} to be asked before assignment, in a design with several arms."
    turned = TIMES.join(part.removesuffix("_score") for part in name.split(TIMES)[::-1])
    near = (
        [turned]
        if TIMES in name and turned in known
        else get_close_matches(name.lower(), known, n=1)
    )
    return f"This study has no {name}." + "".join(f" Is {each} meant?" for each in near)


def _hints(text: str, design: Design) -> list[str]:
    code = "\n".join(line.partition("#")[0] for line in text.splitlines())
    crossed = [name for name in dummies(design) if TIMES in name]
    examples = " or ".join(crossed[-1:] + list(products(design))[-1:])
    hints = {
        "Paste only what stands between the quotes in R.": "<-" in code,
        "Write an arm's name with _ in place of -.": any(
            "-" in arm.name and arm.name in code for arm in design.arms
        ),
        f"An interaction is a variable, such as {examples}.": examples
        and ":" in code.replace(":=", ""),
    }
    return [hint for hint, applies in hints.items() if applies]
