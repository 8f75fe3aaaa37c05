from collections import Counter
from itertools import pairwise

import pytest

from tests.support.desk import design_file, links, opened, two_arms
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from webshop.designs.orders import williams_square

ARMS = ["untailored-ascending", "untailored-descending"]
QUIET = {"drop-out": 0, "responds": 0, "gives-address": 0}


def simulated(site, households, edit=two_arms, **assignment):
    site.run("study", "create", design_file(site, "s", edit=edit, assignment=assignment))
    site.run("simulate", "s", "--households", households, *(f"--{k}={v}" for k, v in QUIET.items()))
    return site.export("s")["participants"]


def weighted(design):
    two_arms(design)
    design["arms"][0]["weight"], design["arms"][1]["weight"] = 4, 2


def test_every_block_has_each_arm_as_often_as_its_weight(local_site):
    arms = [row["arm"] for row in simulated(local_site, 30, weighted)]
    blocks = [arms[n : n + 3] for n in range(0, 30, 3)]
    assert all(Counter(block) == {ARMS[0]: 2, ARMS[1]: 1} for block in blocks)
    assert len(set(map(tuple, blocks))) == 3


def test_strata_keep_the_arms_even_among_the_able_and_the_less_able(site):
    gaps = Counter()
    for row in simulated(site, 40, strata=2):
        stratum = float(row["ability"]) >= 0
        gaps[stratum] += 1 if row["arm"] == ARMS[0] else -1
        assert abs(gaps[stratum]) <= 1
    assert len(gaps) == 2


def test_simple_random_follows_the_weights_but_no_blocks(local_site):
    arms = [row["arm"] for row in simulated(local_site, 120, weighted, method="random")]
    assert 65 <= arms.count(ARMS[0]) <= 95
    assert any(arms[n : n + 3].count(ARMS[0]) != 2 for n in range(0, 120, 3))


def test_a_link_for_each_arm_does_not_name_it(site):
    opened(site, "s", edit=two_arms, assignment={"method": "link"})
    assert "needs your link" in site.visitor().open("/s/s?k=guess").text
    for arm in (ARMS[1], ARMS[1], ARMS[0]):
        link = links(site, "s")[arm]
        visitor = site.visitor().open(link).follow("Nederlands").submit({"consent": "yes"}).answer()
        assert "scending" not in link + visitor.url + visitor.response.text
    assert [row["arm"] for row in site.export("s")["participants"]] == [ARMS[1], ARMS[1], ARMS[0]]


def test_a_list_gives_each_code_its_arm(site, tmp_path):
    opened(site, "s", edit=two_arms, assignment={"method": "list"})
    rows = "Lab list\n\nParticipant Code;Condition\n"
    rows += "0012;Untailored Descending\nae\N{COMBINING DIAERESIS}-7;untailored-ascending\n"
    (tmp_path / "list.csv").write_text(rows, "utf-16")
    links(site, "s", "--list", tmp_path / "list.csv")
    lab = site.visitor()
    assert "Your participant code" in lab.open("/s/s").text
    assert lab.open("/s/s?id=12").problems
    for code in ("0012", "AË-7"):  # in turn, at one computer
        lab.open(f"/s/s?id={code}").submit({"consent": "yes"}).answer().finish()
        for slip in ("/s/s", "/s/s?id=AB7"):
            assert "Your participant code" in lab.open(slip).text
    people = [(row["participant_code"], row["arm"]) for row in site.export("s")["participants"]]
    assert people == [("0012", ARMS[1]), ("aë-7", ARMS[0])]


def test_a_faulty_list_adds_no_one(local_site, tmp_path):
    opened(local_site, "s", edit=two_arms, assignment={"method": "list"})
    (tmp_path / "a.csv").write_text(f"code,arm\nA,{ARMS[0]}\n")
    links(local_site, "s", "--list", tmp_path / "a.csv")
    rows = [f"B,{ARMS[0]}", f"b,{ARMS[0]}", "C,third", f"d@example.org,{ARMS[0]}", f"A,{ARMS[1]}"]
    (tmp_path / "b.csv").write_text("\n".join(["code,arm", *rows]))
    output = local_site.run("study", "links", "s", "--list", tmp_path / "b.csv", succeeds=False)
    assert [f"row {n}" in output for n in range(2, 7)] == [False, True, True, True, True]
    assert links(local_site, "s")["On the list"] == "1"


def test_a_list_left_over_cannot_replace_the_randomisation(local_site, tmp_path):
    def design(method):
        return design_file(
            local_site, "s", assignment={"method": method}, recruiting={"via": "personal"}
        )

    local_site.run("study", "create", design("list"))
    (tmp_path / "a.csv").write_text(f"code,arm\nA,{ARMS[0]}\n")
    links(local_site, "s", "--list", tmp_path / "a.csv")
    assert "Clear the list" in local_site.run(
        "study", "update", "s", design("blocks"), succeeds=False
    )


@pytest.mark.parametrize("size", range(2, 7))
def test_orders_balance_position_and_what_came_before(size):
    rows = williams_square(size)
    places = Counter(place for row in rows for place in enumerate(row))
    pairs = Counter(pair for row in rows for pair in pairwise(row))
    assert (len(places), len(pairs)) == (size * size, size * (size - 1))
    assert len(set(places.values())) == len(set(pairs.values())) == 1


def within(design):
    two_arms(design)
    age = {"kind": "number", "name": "age", "text": "Age?"}
    about = {
        "kind": "questionnaire",
        "name": "about",
        "title": "You",
        "once": True,
        "fields": [age],
    }
    design["steps"].append(about)


def test_within_subjects_from_consent_to_export(site, mailbox):
    opened(site, "s", edit=within, assignment={"within_subjects": True})
    visitor = site.visitor().consent("ann@example.org", study="s").answer()
    first_list, first_shop = visitor.offered, visitor.form({"add": ["kettle", "led-bulbs"]})
    rating = visitor.send(first_shop).form(visitor.every_radio("2"))
    visitor.send(rating).send(rating).send(first_shop)  # double clicks, and Back
    assert visitor.offered == first_list[::-1] and not visitor.page.select("[checked]")
    assert "Step 4 of 6" in visitor.page.header.text
    visitor.choose("kettle", "heat-pump", already=["led-bulbs"]).answer("6").submit(
        {"field-age": "41"}
    )
    assert len(visitor.page.select(".card")) == 3
    site.visitor().consent(study="s").answer().choose().answer("4")
    with days_later(29):
        site.run("send-due")
    assert len(mailbox.messages) == 2 and "heat pump" in body(mailbox.follow_ups[0])
    survey = site.visitor().open(main_link(mailbox.follow_ups[0]))
    survey.submit(survey.every_radio("done") | {"status-led-bulbs": "dropped", "other": "pan-lids"})

    tables = site.export("s")
    one, two = tables["participants"]
    assert one["arm_order"].split() == two["arm_order"].split()[::-1]
    assert (one["completed"], one["q_age"], two["completed"]) == ("1", "41.0", "0")
    columns = ("turn", "n_chosen", "n_implemented", "n_other_done", "perceived_support_score")
    assert [[row[name] for name in columns] for row in tables["trials"][:2]] == [
        ["1", "2", "1", "1", "3.0"],
        ["2", "2", "2", "1", "5.0"],
    ]
    assert len(tables["other_measures"]) == 1
    status = site.run("study", "status", "s")
    assert status.count("2 assigned, 1 finished, 0 excluded, 1 follow up agreed, 1 follow up") == 2
    assert "Stopped at shop: 1\nStopped at experience: 0\nStopped at about: 0" in status
