import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from webshop import wording
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.savings import plan_saving

CATALOGUE = builtin_catalogue()
HOME = CATALOGUE.reference_home
HEATING = HOME.homes.end_uses["space-heating"].kwh
plans = st.lists(st.sampled_from(CATALOGUE.measures), unique_by=lambda m: m.id, max_size=79)


def heating(name, share, **more):
    fields = {"alternatives": "", "end_uses": ("space-heating",)} | more
    return replace(CATALOGUE.measures[0], id=name, share=share, **fields)


def test_two_halves_save_three_quarters():
    assert plan_saving([heating("a", 0.5), heating("b", 0.5)], HOME).kwh == 0.75 * HEATING


def test_of_alternatives_only_the_best_counts():
    plan = [heating("a", 0.1, alternatives="x"), heating("b", 0.3, alternatives="x")]
    assert plan_saving(plan, HOME).kwh == pytest.approx(0.3 * HEATING)


def test_a_heat_pump_supplies_only_what_insulation_leaves():
    saving = plan_saving([heating("pump", 1, electricity_added=0.25), heating("roof", 0.2)], HOME)
    gas, power = HOME.homes.carriers["gas"], HOME.homes.carriers["electricity"]
    assert saving.money == pytest.approx(HEATING * (gas.price - 0.8 * 0.25 * power.price))
    assert saving.co2 == pytest.approx(HEATING * (gas.co2 - 0.8 * 0.25 * power.co2))


@given(plans)
def test_a_total_is_at_most_its_parts_and_at_most_what_the_home_uses_and_generates(plan):
    total = plan_saving(plan, HOME)
    assert 0 <= total.money <= sum(plan_saving([m], HOME).money for m in plan) + 1e-6
    used = sum(use.kwh for use in HOME.homes.end_uses.values())
    assert total.kwh <= used + sum(measure.generates_kwh for measure in plan)
    assert plan_saving(plan[::-1], HOME).money == pytest.approx(total.money)


@given(plans, st.sampled_from(CATALOGUE.measures))
def test_adding_a_measure_never_lowers_the_money_saved(plan, extra):
    before = plan_saving([measure for measure in plan if measure != extra], HOME)
    assert plan_saving({*plan, extra}, HOME).money >= before.money - 1e-6


@pytest.mark.parametrize(
    ("value", "shown"), [(0, "0"), (0.4, "0.40"), (3.4, "3"), (117.9, "120"), (12454, "12,000")]
)
def test_figures_are_rounded_to_two_significant_digits(value, shown):
    assert wording.about(value) == shown
