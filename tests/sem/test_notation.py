import re
import subprocess
import sys

import pytest

from webshop.designs.notation import ModelError, Term, parse_model


def test_reads_statements_however_they_are_laid_out():
    model = parse_model("""
        f =~ NA*x.1 + a*x.1 +  # ends in a plus; has a ~ in its comment
             -0.5*x2
           + 1e+0*x3 ! starts with one
        y + z ~ f; z~~0*y
    """)
    assert model.terms == (
        Term("f", "=~", "x.1", "a", freed=True),
        Term("f", "=~", "x2", fixed=-0.5),
        Term("f", "=~", "x3", fixed=1),
        Term("y", "~", "f"),
        Term("z", "~", "f"),
        Term("z", "~~", "y", fixed=0),
    )
    assert (model.latent, model.observed) == (("f",), ("x.1", "x2", "x3", "y", "z"))


def test_a_label_may_be_any_name_that_r_allows():
    (definition,) = parse_model("y ~ lambda*x + b.1*z\nq := -lambda^2 / sqrt(b.1)").definitions
    assert definition.formula == ("/", ("-", 0, ("^", "lambda", 2)), ("sqrt", "b.1"))


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("y ~ 1", "`~1`"),
        ("y ~ z + 0*1", "`~1`"),
        ("y | t1", "`|`"),
        ("y ~*~ y", "`~*~`"),
        ("f <~ x + z", "`<~`"),
        ("a == 2*b", "`==`"),
        ("a < 1", "`<`"),
        ("a > 0", "`>`"),
        ("y ~ x:z", "`:`"),
        ("y ~ start(1)*z", "`start()`"),
        ("y ~ 0.5?z", "`?`"),
        ("y ~ c(a, b)*z", "`c()`"),
        ("y ~ log(z)", "`log()`"),
        ("group: 1", "`group:`"),
        ("level: within", "`level:`"),
        ('efa("e")*f =~ x + z', "`efa()`"),
        ("q := __import__('os')", "`__import__()`"),
        ("q := a*b", "'b' is neither a label"),
        ("q := q", "'q' is neither a label"),
        ("q := a a", "not arithmetic"),
        ("q := a[1]", "not arithmetic"),
        ("q := " + "(" * 240 + "a" + ")" * 240, "not arithmetic"),
        ("a := 2", "already a label"),
        ("y ~ b*x", "stated twice"),
        ("y ~ y", "both sides"),
        ("y ~", "both sides"),
        ("y ~ z +", "a name is missing"),
        ("y ~ z w", "'z w'"),
        ("y ~ z ~ w", "exactly one"),
        ("y ~ 1e999*z", "usable number"),
        ("f = z + w", "`=`"),
        ("z - w", "exactly one"),
    ],
)
def test_refuses_by_name_and_line(line, named):
    with pytest.raises(ModelError, match=f"^Line 3 .*{re.escape(named)}"):
        parse_model(f"y ~ a*x\n\n{line}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "empty"),
        ("y ~ x\n" * 4000, "20,000 characters"),
        ("y ~ " + "+".join(f"x{i}" for i in range(80)), "80 observed"),
        ("\n".join(f"f{i} =~ x" for i in range(31)), "30 latent"),
        ("~".join("+".join(f"{v}{i}" for i in range(1500)) for v in "xy"), "500 loadings"),
        ("+".join("y" * 4000) + "~" + "+".join("x" * 4000), "stated twice"),
    ],
    ids=range(6),
)
def test_refuses_an_empty_or_oversized_model(text, message):
    with pytest.raises(ModelError, match=message):
        parse_model(text)


def test_the_web_process_can_read_a_model_without_pandas_or_scipy():
    code = "import sys, webshop.analysis, webshop.designs.notation; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy"} & set(loaded)
