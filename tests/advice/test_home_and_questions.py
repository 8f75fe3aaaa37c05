from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.advice import OWNER, TENANT, advised, answer_all, asked, at_home
from webshop.catalogue import builtin_catalogue
from webshop.views.amounts import readings

MEASURES = builtin_catalogue().by_id


def exported(site, table="participants"):
    return site.export("advice")[table]


@pytest.mark.parametrize("language", ["en", "nl"])
def test_typed_numbers_mean_what_was_meant_in_either_language(local_site, language):
    uses = ["1200", "1.200", "1,200", "1 200", "1\N{NO-BREAK SPACE}200", "1.200,0", "ca. 1200 kuub"]
    prices = ["1,25", "1.25", "€ 1,25", "1,250", "1.250", "125 cent", "€1.25/m³"]
    for use, price in zip(uses, prices, strict=True):
        typed = {"use-gas": use, "price-gas": price, "price-electricity": "0,21", "use-heat": "0"}
        visitor = at_home(local_site, HTTP_ACCEPT_LANGUAGE=language).submit(OWNER | typed)
        assert visitor.step == "questions"
    for row in exported(local_site):
        assert float(row["home_gas_kwh"]) == pytest.approx(1200 * 8.792)
        assert float(row["home_gas_price"]) == pytest.approx(1.25 / 8.792, abs=1e-6)
        assert (row["home_electricity_price"], row["home_heat_kwh"]) == ("0.21", "")


@given(st.integers(0, 9_999_999))
def test_a_whole_number_is_among_the_readings_of_any_grouping(number):
    for separator in ("", ".", ",", " ", "'"):
        assert number in readings(f"{number:,}".replace(",", separator))


@pytest.mark.parametrize(
    ("field", "typed", "question"),
    [
        ("price-electricity", "21", "from 0.05 to 1.2"),
        ("use-gas", "120", "for a whole year"),
        ("use-gas", "1,2", "from 10 to 9,000"),
        ("use-gas", "12 00", "from 10 to 9,000"),
        ("use-gas", "1200 kWh", "in m³"),
        ("use-gas", "-900", "from 10"),
        ("use-gas", "nan", "from 10"),
        ("use-gas", "1e3", "from 10"),
        ("use-heat", "30", "nothing uses district heat"),
        ("home-people", "0", "How many people"),
        ("concern", "", "None of these"),
    ],
)
def test_what_is_unclear_gets_a_question_and_the_rest_is_kept(local_site, field, typed, question):
    visitor = at_home(local_site).submit(OWNER | {"price-gas": "1,30", field: typed})
    assert visitor.status == 400
    assert len(visitor.problems) == 1 and question in visitor.problems[0]
    assert {"own", "terrace", "gas-hob"} <= set(visitor.values("[checked]"))
    assert visitor.values("details[open] #price-gas") == ["1,30"]


def test_seven_questions_follow_the_answers_and_all_apply(site):
    for reply in ("yes", "no") * 3:
        assert advised(site, TENANT, reply).step == "shop"
    answers = exported(site, "answers")
    assert len(answers) == 6 * 7
    for row in answers:
        measure = MEASURES[row["measure_id"]]
        assert measure.tenants != "no" and "boiler" not in " ".join(measure.needs)
    late = [row for row in answers if int(row["position"]) > 3]
    after_yes, after_no = (
        [float(row["difficulty"]) for row in late if row["answer"] == answer] for answer in "10"
    )
    assert sum(after_yes) / 12 > sum(after_no) / 12


def test_an_answer_sent_again_or_at_once_does_not_answer_the_next_question(site):
    visitor = at_home(site).submit(OWNER)
    action, data = visitor.form({"answer": "yes"})
    cookie = visitor.client.get_cookie("wattnext").value

    def send(_):
        client = site.app.test_client()
        client.set_cookie("wattnext", cookie)
        return client.post(action, data=data).status_code

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, range(4))) == {303}
    assert "Question 2 of 7" in visitor.send((action, data | {"answer": "no"})).text
    assert [row["answer"] for row in exported(site, "answers")] == ["1"]


def test_back_reopens_one_question_however_often_it_is_sent(site):
    visitor = at_home(site).submit(OWNER).submit({"answer": "no"})
    second = asked(visitor)
    assert "back" in visitor.values("[name=answer]")
    back = visitor.submit({"answer": "yes"}).form({"answer": "back"})
    assert asked(visitor.send(back).send(back)) == second
    answer_all(visitor, "no")
    assert [row["answer"] for row in exported(site, "answers")] == ["0"] * 7


def test_not_sure_leaves_a_measure_on_offer_and_does_not_apply_removes_it(local_site):
    visitor = at_home(local_site).submit(OWNER)
    unsure = asked(visitor)
    inapplicable = asked(visitor.submit({"answer": "unsure"}))
    answer_all(visitor.submit({"answer": "na"}), "unsure")
    assert unsure in visitor.offered and inapplicable not in visitor.offered
    assert [row["unsure"] for row in exported(local_site, "answers")][:2] == ["1", "0"]
    assert exported(local_site)[0]["ability_se"] == "1.0"


def test_a_corrected_home_changes_the_figures_and_takes_harm_out_of_the_plan(site):
    visitor = advised(site, OWNER | {"use-gas": "1.500", "price-gas": "1,42"}, "unsure")
    visitor.choose("thermostat-19", "heat-pump", "led-bulbs")
    visitor.follow("Change my plan").follow("Change my home")
    assert visitor.values("#use-gas, #price-gas") == ["1500", "1.42"]
    visitor.submit(TENANT | {"concern": "cold"})
    assert [row["measure_id"] for row in exported(site, "choices")] == ["led-bulbs"]
    assert "Geldfit" in visitor.text


def test_a_home_corrected_midway_is_not_asked_what_cannot_apply(local_site):
    for _ in range(12):
        visitor = at_home(local_site).submit(OWNER).follow("Change my home")
        visitor.submit(TENANT | {"home-dwelling": "room", "has": []})
        measure = MEASURES[asked(visitor)]
        assert measure.tenants == "yes" and "thermostat" not in measure.needs


def test_the_outside_driver_gets_through(local_site, household):
    with local_site.serve() as server:
        for seed in range(4):
            assert household(seed).walk(f"{server.url}/s/advice").pages[-1].url.endswith("/plan")
    assert [row["n_chosen"] for row in exported(local_site)] == ["3"] * 4


def test_a_very_low_use_is_taken_once_it_is_confirmed(local_site):
    low = OWNER | {"use-gas": "120"}
    assert at_home(local_site).submit(low).submit(low).step == "questions"
