"""One contract for every ranker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.recommenders import RANKERS
from webshop.recommenders.listing import Profile

CATALOGUE = builtin_catalogue()
SCALE = starting_scale(CATALOGUE)
HOME = CATALOGUE.reference_home
EVERYTHING = frozenset(SCALE.difficulty)
some = st.frozensets(st.sampled_from(sorted(EVERYTHING)))
profiles = st.builds(
    Profile, st.floats(-9, 9), some | some.map(EVERYTHING.difference), st.just(HOME)
)


@pytest.mark.parametrize("name", RANKERS)
@given(profiles)
def test_lists_everything_and_highlights_the_first_three_on_offer_where_it_opens(name, profile):
    listing = RANKERS[name](profile, CATALOGUE, SCALE, 3)
    assert sorted(listing.order) == sorted(EVERYTHING)
    assert len(listing.highlighted) == min(3, len(EVERYTHING - profile.skipped))
    onward = [m for m in listing.order[listing.opens_at :] if m not in profile.skipped]
    assert listing.highlighted == onward[:3]


@given(profiles)
def test_tailoring_highlights_the_same_measures_in_both_directions(profile):
    up = RANKERS["tailored-easiest-first"](profile, CATALOGUE, SCALE, 3)
    down = RANKERS["tailored-hardest-first"](profile, CATALOGUE, SCALE, 3)
    assert (up.order, up.highlighted) == (down.order[::-1], down.highlighted[::-1])


def test_tailoring_without_highlights_still_opens_at_the_households_place():
    listing = RANKERS["tailored-easiest-first"](Profile(2, frozenset(), HOME), CATALOGUE, SCALE, 0)
    assert listing.highlighted == []
    assert SCALE.difficulty[listing.order[listing.opens_at]] == pytest.approx(2, abs=0.15)
