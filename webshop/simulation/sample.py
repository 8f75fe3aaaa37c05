"""A simulated household for a preview, whose mail and follow-up can then be shown."""

from webshop.models.database import now
from webshop.models.participants import Trial
from webshop.models.studies import Study
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.respondent import Respondent
from webshop.simulation.stored import StoredVisit, own_clocks, population_of
from webshop.simulation.walk import finish, walk


def sample_household(preview: Study) -> Trial:
    """One that finishes with a few measures."""
    eager = Assumptions(drop_out=0, careless=0, gives_address=0)
    person = Respondent(population_of(preview, eager), number=0)
    person.fewest_chosen = 3
    with own_clocks():
        finish(walk(visit := StoredVisit(preview, person, now()), person, follow_up=False))
    return visit.trial
