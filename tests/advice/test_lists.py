import itertools

import pytest

from tests.support.advice import OWNER, TENANT, advised, answer_all, at_home, press, top
from webshop.catalogue import builtin_catalogue
from webshop.designs import BUILTIN

MEASURES = builtin_catalogue().by_id


def card(visitor, measure):
    return " ".join(visitor.page.select_one(f"#m-{measure}").get_text(" ").split())


def create(site, folder, name, *edits):
    design = BUILTIN["advice"].read_text("utf-8")
    for old, new in edits:
        assert old in design
        design = design.replace(old, new)
    (folder / f"{name}.toml").write_text(design, "utf-8")
    site.run("study", "create", folder / f"{name}.toml", "--open")


def test_there_are_three_lists_and_every_card_says_why_it_is_there(local_site):
    visitor = advised(local_site, reply="unsure")
    titles = [heading.text.strip() for heading in visitor.page.select(".list > h2")]
    assert titles == ["Easy wins", "Right for you", "A challenge"]
    assert all(each.select_one(".reason").text.strip() for each in visitor.page.select(".card"))
    assert sorted(top(visitor)) == sorted(visitor.highlighted) and len(top(visitor)) == 5
    assert not visitor.page.select(".more .highlighted")
    assert not visitor.page.select(".match")


def test_cards_give_this_homes_figures_with_both_sides_and_payback(local_site):
    typed = {"use-gas": "2000", "price-gas": "2", "price-electricity": "0.30"}
    visitor = advised(local_site, OWNER | typed, "unsure")
    # All the gas but the hob's: 1,938 m³, which is 17,000 kWh, of which 28.1% returns as power.
    assert "1,900 m³ less gas (€3,900), 4,800 kWh more electricity (€1,400)" in card(
        visitor, "heat-pump"
    )
    assert "Saves about €2,400" in card(visitor, "heat-pump")
    assert "Costs €13,000 to €21,000 For an installer Pays back in 5 to 9 years" in card(
        visitor, "heat-pump"
    )
    assert "of your own power, and feed in" in card(visitor, "solar-panels")


@pytest.mark.parametrize("kind", ["already", "not_for_me"])
def test_setting_aside_redraws_the_advice_and_can_be_undone(site, kind):
    visitor = advised(site, reply="unsure")
    before, offered = top(visitor), visitor.offered
    pressed = visitor.form({"press": f"{kind}:{before[0]}", "add": before[1]})
    visitor.send(pressed).send(pressed)
    assert top(visitor)[:4] == before[1:] and len(top(visitor)) == 5
    assert "Undo" in card(visitor, before[0])
    assert [event["kind"] for event in site.export("advice")["events"]].count(kind) == 1

    press(visitor, f"undo:{before[0]}")
    assert (top(visitor), visitor.offered) == (before, offered)
    assert visitor.values("[name=add][checked]") == [before[1]]


def test_what_is_done_takes_along_what_it_makes_pointless(local_site):
    visitor = advised(local_site, OWNER | {"has": ["single-glazing"]}, "unsure")
    assert "window-film" in visitor.offered
    assert "window-film" not in press(visitor, "already:double-glazing").offered
    assert "window-film" in press(visitor, "undo:double-glazing").offered


def test_search_and_filters_narrow_the_lists_and_lose_no_pick(local_site):
    visitor = advised(local_site, reply="unsure")
    everything = visitor.offered
    press(visitor, "search", add="led-bulbs", q="  SHOWER head ")
    assert "saving-shower-head" in visitor.offered and "led-bulbs" not in visitor.offered
    press(visitor, "search", room="kitchen", budget="0", effort="habit")
    kinds = {(MEASURES[m].room, MEASURES[m].cost_high, MEASURES[m].effort) for m in visitor.offered}
    assert kinds == {("kitchen", 0, "habit")}
    assert "Nothing found" in press(visitor, "search", q='"><b>x').text
    assert visitor.values("#q") == ['"><b>x']
    assert sorted(press(visitor, "clear", q="x").offered) == sorted(everything)
    press(visitor, "search", q="kettle").choose("kettle")
    assert len(visitor.page.select(".card")) == 2


@pytest.mark.parametrize("pressed", ["already:heat-pump", "already:", "not_for_me:\0", "already:x"])
def test_a_measure_that_is_not_on_offer_is_refused(local_site, pressed):
    assert press(advised(local_site, TENANT), pressed).status == 400


def test_the_match_score_is_an_arms_choice(local_site, tmp_path):
    create(local_site, tmp_path, "scored", ("match_score = false", "match_score = true"))
    visitor = advised(local_site, study="scored")
    assert len(visitor.page.select(".match")) == len(visitor.offered)
    assert "100% match" in card(visitor, top(visitor)[0])


def test_the_parts_combine_in_any_design(local_site, tmp_path):
    edits = [
        ('[[steps]]\nkind = "home"\n', ""),
        ("adaptive = true", ""),
        ('"three-lists"', '"list"'),
        ('"expected-saving"', '"tailored-hardest-first"'),
    ]
    mixes = itertools.chain(*(itertools.combinations(edits, n) for n in (1, 2, 3, 4)))
    for number, mix in enumerate(mixes):
        create(local_site, tmp_path, f"mix{number}", *mix)
        visitor = at_home(local_site, study=f"mix{number}")
        if edits[0] not in mix:
            visitor.submit(TENANT)
        visitor.answer() if edits[1] in mix else answer_all(visitor)
        assert ("heat-pump" in visitor.offered) == (edits[0] in mix)
        assert "Your code" in visitor.choose(visitor.highlighted[0]).text


def test_a_view_of_what_another_tab_withdrew_loses_no_pick(local_site):
    visitor = advised(local_site, reply="unsure")
    visitor.open("/s/advice/home").submit(OWNER | {"concern": "cold"})
    reply = visitor.report([("view", "thermostat-19", 2), ("add", "kettle", 1)])
    assert reply.json["count"] == "1"


def test_a_dutch_search_knows_the_usual_words(local_site):
    visitor = advised(local_site, reply="unsure", HTTP_ACCEPT_LANGUAGE="nl")
    for words, measure in {"Dakisolatie": "roof-insulation", "spouwmuur": "cavity-wall"}.items():
        assert press(visitor, "search", q=words).offered == [measure]


def test_a_tenant_with_single_glazing_is_pointed_to_the_landlord(local_site):
    for concern in ("none", "cold"):
        visitor = advised(local_site, TENANT | {"has": "single-glazing", "concern": concern})
        assert "Ask your landlord in writing" in visitor.text
