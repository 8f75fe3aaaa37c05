"""Numbers as APA style writes them."""

from webshop.analysis.report.estimates import Estimate, Test


def number(value: float, digits: int = 2) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−")


def bounded(value: float, digits: int = 2) -> str:
    """What cannot pass 1 has no leading zero."""
    text = number(value, digits)
    return text.replace("0.", ".", 1) if abs(value) < 1 else text


def percent(share: float) -> str:
    return f"{number(100 * share, 0)}%"


def p_value(p: float) -> str:
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else bounded(p, 3)


def p_is(p: float) -> str:
    text = p_value(p)
    return (
        text.replace(" ", "\N{NO-BREAK SPACE}") if text[0] in "<>" else f"=\N{NO-BREAK SPACE}{text}"
    )


def stars(p: float) -> str:
    return "*" * sum(p < limit for limit in (0.05, 0.01, 0.001))


def interval(estimate: Estimate, digits: int = 2) -> str:
    return f"[{number(estimate.low, digits)}, {number(estimate.high, digits)}]"


def with_interval(estimate: Estimate, digits: int = 2) -> str:
    return f"{number(estimate.value, digits)} {interval(estimate, digits)}"


def degrees(test: Test) -> str:
    each = (f"{df:.1f}".removesuffix(".0") for df in test.df)
    return f"({', '.join(each)})" if test.df else ""
