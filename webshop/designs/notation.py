"""Reading a structural model in lavaan's notation. Standard library only."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from webshop.errors import UserError

MAX_CHARACTERS, MAX_TERMS, MAX_OBSERVED, MAX_LATENT = 20_000, 500, 80, 30
MAX_DEFINITIONS, MAX_FORMULA = 100, 500

NAME = r"[^\W\d][\w.]*"
NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
OPERATOR = re.compile(r"(:=|=\s?~|~~|~)")
OTHER_OPERATORS = {
    "~*~": "a scaling factor",
    "<~": "a composite",
    "|~": "an instrument",
    "==": "an equality constraint; give both parameters one label instead",
    "<": "an inequality constraint",
    ">": "an inequality constraint",
    "|": "a threshold",
    "%": "a class weight",
    "?": "a starting value",
    '"': "a quoted name",
    "'": "a quoted name",
}
ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
FUNCTIONS = ("sqrt", "exp", "log", "abs")

# A number, a label, or an operator or function followed by its operands.
Formula = float | str | tuple[str, "Formula"] | tuple[str, "Formula", "Formula"]


class ModelError(UserError):
    """A model that cannot be read, or that gives no trustworthy result on these data."""


@dataclass(frozen=True)
class Term:
    lhs: str
    op: str
    rhs: str
    label: str = ""
    fixed: float | None = None
    freed: bool = False  # by NA*

    def __str__(self) -> str:
        return f"{self.lhs} {self.op} {self.rhs}"

    @property
    def place(self) -> tuple[str, str, str]:
        """The same for every way to write one parameter: `f =~ y` is `y ~ f`."""
        if self.op == "~~":
            return "~~", min(self.lhs, self.rhs), max(self.lhs, self.rhs)
        return ("~", self.rhs, self.lhs) if self.op == "=~" else ("~", self.lhs, self.rhs)


@dataclass(frozen=True)
class Definition:
    name: str
    text: str
    formula: Formula


@dataclass(frozen=True)
class Model:
    terms: tuple[Term, ...]
    definitions: tuple[Definition, ...]
    latent: tuple[str, ...]
    observed: tuple[str, ...]


def parse_model(text: str) -> Model:
    if len(text) > MAX_CHARACTERS:
        raise ModelError(f"The model is longer than {MAX_CHARACTERS:,} characters.")
    terms: dict[tuple[str, str, str], Term] = {}
    formulas = []
    for line, statement in _statements(text):
        left, op, right = _sides(line, statement)
        if op == ":=":
            formulas.append((line, left, right))
            continue
        for term in _terms(line, left, op, right):
            terms[term.place] = _merged(line, terms.get(term.place), term)
            _at_most(MAX_TERMS, len(terms), "loadings, paths and covariances")
    if not terms:
        raise ModelError("The model is empty: it needs a line with =~, ~ or ~~.")
    latent, observed = _variables(list(terms.values()))
    _at_most(MAX_LATENT, len(latent), "latent variables")
    _at_most(MAX_OBSERVED, len(observed), "observed variables")
    _at_most(MAX_DEFINITIONS, len(formulas), "definitions")
    known = {term.label for term in terms.values()}
    definitions = []
    for line, name, formula in formulas:
        if not re.fullmatch(NAME, name):
            raise _fault(line, f"'{name}' cannot be the name of a definition")
        if name in known:
            raise _fault(line, f"'{name}' is already a label or a definition")
        definitions.append(
            Definition(name, "".join(formula.split()), _formula(line, formula, known))
        )
        known.add(name)
    return Model(tuple(terms.values()), tuple(definitions), latent, observed)


def _fault(line: int, what: str) -> ModelError:
    return ModelError(f"Line {line} of the model: {what}.")


def _unsupported(line: int, notation: str, meaning: str = "") -> ModelError:
    return _fault(line, f"`{notation}` is not supported" + f" ({meaning})" * bool(meaning))


def _at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise ModelError(f"The model has more than {limit} {what}, which is the limit.")


def _statements(text: str) -> list[tuple[int, str]]:
    """With their first lines. One continues over a sign at a line's end or start."""
    statements: list[tuple[int, str]] = []
    for line, content in enumerate(text.replace("\N{SMALL TILDE}", "~").splitlines(), 1):
        for part in re.split("[#!]", content)[0].split(";"):
            part = " ".join(part.split())
            _refuse_other_notation(line, part)
            start, before = statements[-1] if statements else (line, "")
            is_open = before.endswith(tuple("+-*/^(~=")) or part.startswith(tuple("+-*/^)~=:"))
            if before and is_open and not (OPERATOR.search(part) and OPERATOR.search(before)):
                statements[-1] = start, f"{before} {part}".strip()
            elif part:
                statements.append((line, part))
    return statements


def _refuse_other_notation(line: int, part: str) -> None:
    if block := re.match(r"(group|level|block|class) ?:(?!=)", part, re.IGNORECASE):
        raise _unsupported(line, f"{block[1]}:", "a model in several groups or levels")
    for function in re.findall(rf"(?<![\w.])({NAME}) ?\(", part):
        if function not in FUNCTIONS or "~" in part:
            raise _unsupported(line, f"{function}()")
    for operator, meaning in OTHER_OPERATORS.items():
        if operator in part:
            raise _unsupported(line, operator, meaning)
    if re.search(r"(?<!:)=(?! ?~)", part):
        raise _unsupported(line, "=", "loadings take =~ and definitions :=")
    if re.search(":(?!=)", part):
        raise _unsupported(line, ":", "an interaction; use a column that holds the product")


def _sides(line: int, statement: str) -> tuple[str, str, str]:
    parts = [part.strip() for part in OPERATOR.split(statement)]
    if len(parts) != 3:
        raise _fault(line, f"'{statement}' needs exactly one of =~, ~, ~~ and :=")
    if not (parts[0] and parts[2]):
        raise _fault(line, f"`{parts[1]}` needs something on both sides")
    return parts[0], parts[1].replace(" ", ""), parts[2]


def _terms(line: int, left: str, op: str, right: str) -> Iterator[Term]:
    # The plus in 1e+3*x separates nothing.
    right = re.sub(r"(?<![\w.])([\d.]+[eE])\+(?=\d)", r"\1", right)
    for lhs in left.split("+"):
        for part in right.split("+"):
            *modifiers, rhs = (each.strip() for each in part.split("*"))
            if rhs in ("0", "1") and op == "~":
                raise _unsupported(line, f"~{rhs}", "an intercept")
            term = Term(_name(line, lhs.strip()), op, _name(line, rhs))
            if term.lhs == term.rhs and op != "~~":
                raise _fault(line, f"'{rhs}' is on both sides of `{op}`")
            changed = term
            for modifier in modifiers:
                changed = _merged(line, changed, _modified(line, term, modifier))
            yield changed


def _name(line: int, text: str) -> str:
    if not text:
        raise _fault(line, "a name is missing beside a `+` or `*`")
    if not re.fullmatch(NAME, text):
        raise _fault(line, f"'{text}' is not the name of one variable; join names with `+`")
    return text


def _modified(line: int, term: Term, modifier: str) -> Term:
    if modifier == "NA":
        return replace(term, freed=True)
    if re.fullmatch(NAME, modifier):
        return replace(term, label=modifier)
    number = re.fullmatch(rf"(-? ?{NUMBER})|\( ?(-? ?{NUMBER}) ?\)", modifier)
    if number and abs(value := float((number[1] or number[2]).replace(" ", ""))) < 1e100:
        return replace(term, fixed=value)
    raise _fault(line, f"'{modifier}' before `*` is not a label, a usable number or NA")


def _merged(line: int, old: Term | None, new: Term) -> Term:
    """A term may be repeated to give it both a label and a value, as in `NA*x + a*x`."""
    if old is None:
        return new
    values = [term for term in (old, new) if term.freed or term.fixed is not None]
    if old == new or old.op != new.op or (old.label and new.label) or len(values) == 2:
        raise _fault(line, f"`{new}` is stated twice")
    return replace(values[0] if values else old, label=old.label or new.label)


def _variables(terms: list[Term]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The latent and the observed, in lavaan's order."""
    latent = dict.fromkeys(term.lhs for term in terms if term.op == "=~")
    names = [term.rhs for term in terms if term.op == "=~"]
    for op in ("~", "~~"):
        names += [term.lhs for term in terms if term.op == op]
        names += [term.rhs for term in terms if term.op == op]
    return tuple(latent), tuple(name for name in dict.fromkeys(names) if name not in latent)


def _formula(line: int, text: str, known: set[str]) -> Formula:
    if len(text) > MAX_FORMULA:
        raise _fault(line, f"the formula is longer than {MAX_FORMULA} characters")
    unreadable = _fault(line, f"'{text}' is not arithmetic on labels and numbers")
    # R's names and numbers are not all Python's, so each is parsed as its position.
    word = re.compile(f"{NUMBER}|{NAME}")
    words = word.findall(text)
    positions = iter(range(len(words)))
    source = word.sub(lambda _: f" _{next(positions)} ", text).replace("^", "**").strip()

    def read(node: ast.expr) -> Formula:
        match node:
            case ast.Name(position):
                name: str = words[int(position[1:])]
                if re.fullmatch(NUMBER, name) and math.isfinite(float(name)):
                    return float(name)
                if name not in known:
                    raise _fault(line, f"'{name}' is neither a label nor an earlier definition")
                return name
            case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
                return ARITHMETIC[type(op)], read(left), read(right)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return "-" if isinstance(sign, ast.USub) else "+", 0.0, read(operand)
            case ast.Call(ast.Name(position), [operand], []):
                if (function := words[int(position[1:])]) in FUNCTIONS:
                    return function, read(operand)
        raise unreadable

    if not re.fullmatch(r"[_0-9+\-*/() ]*", source):
        raise unreadable
    try:
        return read(ast.parse(source, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise unreadable from None
