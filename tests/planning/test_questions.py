"""What a plan tests, and what it refuses."""

import pytest

from tests.support.desk import researcher
from tests.support.studies import KNOWING, PLAUSIBLE
from webshop.designs import BUILTIN, read_design
from webshop.simulation.assumptions import read_assumptions
from webshop.simulation.planning.question import example_effect, read_question

DESIGN = read_design(BUILTIN["tailoring"])


@pytest.mark.parametrize(
    ("effect", "outcome", "term"),
    [
        ("tailored:perceived_effort=-0.4", "perceived_effort_score", "tailoring"),
        ("descending:chosen=0.2", "n_chosen", "order"),
        ("untailored:difficulty=1", "mean_difficulty", "tailoring"),
        ("tailored-ascending:implemented=1", "n_implemented", "tailoring × order"),
    ],
)
def test_the_outcome_and_term_follow_from_the_first_effect_of_an_arm(effect, outcome, term):
    assumed = read_assumptions(DESIGN, {}, ["perceived_effort:perceived_support=0.5", effect])
    asked = read_question(DESIGN, assumed)
    assert (asked.outcome, asked.term) == (outcome, term)
    assert read_question(DESIGN, assumed, "clicks", "tailoring:order").term == "tailoring × order"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("advice --effect=advice:chosen=1", "no arms to compare"),
        ("tailoring", "Give the size of an effect"),
        ("tailoring --effect=perceived_effort:chosen=1", "not for paths"),
        ("tailoring --outcome=joy", "does not compare 'joy'"),
        ("tailoring --outcome=clicks --term=colour", "none of: tailoring, order, tailoring:order"),
        ("tailoring --outcome=clicks --drop-out=1", "No one has this outcome"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(local_site, arguments, message):
    assert message in local_site.run("power", *arguments.split(), succeeds=False)


@pytest.mark.parametrize("name", PLAUSIBLE | KNOWING)
def test_the_desks_example_is_an_effect_on_the_primary_outcome(name):
    design = read_design(BUILTIN[name])
    assumed = read_assumptions(design, {}, [str(example_effect(design))])
    assert read_question(design, assumed).outcome == design.analysis.primary_outcome


def test_the_desk_asks_how_alike_members_are(local_site):
    local_site.run("study", "create", "together")
    desk = researcher(local_site).open("/desk/studies/together/power")
    assert "one member's answers correlate" in desk.text
    assert "shares from 0 to 1" in desk.press("plan", consistency="2").refusal


def test_the_desk_keeps_what_was_typed_when_it_refuses(local_site):
    desk = researcher(local_site)
    assert "no arms to compare" in desk.open("/desk/studies/advice/power").text
    desk.open("/desk/studies/tailoring").follow("Plan size")
    desk.press("plan", size="9", tested="clicks", careless="10%")
    assert "from -3 to 3" in desk.refusal
    assert desk.values("[name=size], [name=careless]", "value") == ["9", "10%"]
    assert desk.values("#tested [selected]", "value") == ["clicks"]
