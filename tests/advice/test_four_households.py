"""Four lists that were read as an energy adviser would read them (by a model, not an adviser).

Each household answers in character. Which questions it gets is a matter of chance, so each walks
through several times: every top five must keep to what is sensible, and have what matters most.
"""

import pytest

from tests.support.advice import advised, top
from webshop.catalogue import builtin_catalogue
from webshop.models.database import db, transaction
from webshop.models.studies import study_named

MEASURES = builtin_catalogue().by_id
EVERYONE = "lights-off windows-shut hot-tap-off pan-lids wear-again full-loads dishwasher-full "
WALKS = 6


def home(tenure, dwelling, age, heating, people, has, concern="none", **typed):
    names = ("tenure", "dwelling", "age", "heating", "people")
    picked = zip(names, (tenure, dwelling, age, heating, people), strict=True)
    fields = {f"home-{name}": value for name, value in picked}
    return fields | {"has": has.split(), "concern": concern} | typed


HOUSEHOLDS = {
    "student in a rented room": {
        "home": home("rent", "room", "before-1930", "other", "1", "gas-hob"),
        "does": EVERYONE + "small-oven computer-sleep tv-off",
        "sensible": "short-showers saving-shower-head basin-wash jumper-first washing-up-bowl "
        "led-bulbs standby-strip kettle draught-strips close-curtains cold-tap wash-at-30",
        "always": "short-showers",
    },
    "tenant family with district heating": {
        "home": home("rent", "flat", "1975-1991", "district", "4", "dishwasher tumble-dryer"),
        "does": EVERYONE + "dryer-filter close-doors close-curtains computer-sleep unused-rooms",
        "sensible": "short-showers saving-shower-head basin-wash line-dry led-bulbs thermostat-19 "
        "standby-strip away-setback night-setback dishwasher-eco washing-up-bowl jumper-first",
        "always": "short-showers led-bulbs",
    },
    "frugal pensioner in an old gas-heated house": {
        "home": home("own", "terrace", "1930-1974", "gas-boiler", "1", "gas-hob single-glazing")
        | {"concern": "frail", "use-gas": "1.100"},
        "does": EVERYONE + "short-showers basin-wash kettle washing-up-bowl close-curtains tv-off "
        "unplug-chargers cold-tap wash-at-30 track-use standby-strip outside-light bleed-radiators "
        "defrost-freezer radiators-clear condensing-boiler",
        "sensible": "double-glazing cavity-wall roof-insulation floor-insulation boiler-flow-60 "
        "led-bulbs draught-strips boiler-eco-mode saving-shower-head solar-panels",
        "always": "double-glazing",
    },
    "owner with a heat pump and solar panels": {
        "home": home(
            "own", "detached", "from-1992", "heat-pump", "3",
            "dishwasher tumble-dryer second-fridge own-panels",
        ),
        "does": EVERYONE + "led-bulbs thermostat-19 track-use dishwasher-eco wash-at-30 tv-off "
        "upgrade-double-glazing heat-recovery-ventilation computer-sleep efficient-fridge "
        "outside-light dryer-filter scrape-plates",
        "sensible": "one-fridge short-showers saving-shower-head line-dry standby-strip basin-wash "
        "led-bulbs thermostat-19 jumper-first dishwasher-eco plug-meter tv-eco kettle",
        "always": "one-fridge",
    },
}  # fmt: skip


@pytest.mark.parametrize("name", HOUSEHOLDS)
def test_the_top_five(local_site, name):
    household = HOUSEHOLDS[name]
    with local_site.app.app_context(), transaction():
        study_named("advice").seed = 1
        db.session.flush()
    for _ in range(WALKS):
        does = household["does"].split()
        five = top(
            advised(local_site, household["home"], lambda m, d=does: "yes" if m in d else "no")
        )
        assert len(five) == 5
        # Seven questions cannot find all that is done already; one tap sets such a card aside.
        new = set(five) - set(does)
        assert len(new) >= 3
        assert set(household["always"].split()) <= new <= set(household["sensible"].split())
        assert len({MEASURES[measure].end_uses for measure in five}) >= 2
