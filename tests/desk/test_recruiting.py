import csv
from io import BytesIO

import pytest
from PIL import Image

from tests.support.desk import links, opened, researcher

PANEL = {
    "via": "panel",
    "id_parameter": "PROLIFIC_PID",
    "completion_code": "DONE42",
    "follow_up_code": "AGAIN7",
}
START = "/s/s?PROLIFIC_PID=5f3a&STUDY_ID=9"
TITLE = "Swap your boiler"


def started(site, link=START, **fields):
    return site.visitor().open(link).submit({"consent": "yes"} | fields)


def everything_reachable(visitor):
    """All that this browser can get to see of its own participant."""
    paths = ("plan", "shop", "questions", "experience", "plan/stop", "plan/calendar.ics")
    seen = [visitor.client.get(f"/s/s/{path}", follow_redirects=True).text for path in paths]
    data = {"csrf_token": token(visitor)}
    return "".join(seen) + visitor.client.post("/s/s/shop/activity", data=data).text


def token(visitor):
    return visitor.open("/back").values("[name=csrf_token]")[0]


def test_a_panel_asks_no_address_and_ends_with_its_code(site):
    opened(site, "s", recruiting=PANEL)
    assert links(site, "s")["Everyone"].endswith("/s/s?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    for unfilled in ("{{%PROLIFIC_PID%}}", "ann@example.org", "\0"):
        assert site.visitor().open(f"/s/s?PROLIFIC_PID={unfilled}").problems
    assert not site.visitor().open(START).page.select("#email")
    visitor = started(site, email="ann@example.org").answer()
    assert "DONE42" not in visitor.choose("heat-pump").text
    assert "DONE42" in visitor.answer("4").text and not visitor.page.select("#email")
    [row] = site.export("s")["participants"]
    assert (row["participant_code"], row["address_given"]) == ("5f3a", "never")


def test_the_same_id_resumes_the_same_journey_even_when_closed(site):
    opened(site, "s", recruiting=PANEL)
    phone = started(site).answer()
    site.run("study", "close", "s")
    laptop = site.visitor().open(START)
    assert phone.open(START).step == "shop"  # looking moves nothing
    assert laptop.submit().offered == phone.offered
    assert TITLE in laptop.finish("heat-pump").text
    assert len(site.export("s")["participants"]) == 1


@pytest.mark.parametrize("stage", ["early", "after the shop", "finished"])
def test_an_id_reveals_neither_plan_nor_address(site, tmp_path, stage):
    opened(site, "s", assignment={"method": "list"})
    (tmp_path / "list.csv").write_text("code,arm\nP1,tailored-ascending\n")
    links(site, "s", "--list", tmp_path / "list.csv")
    owner = started(site, "/s/s?id=P1", email="ann@example.org").answer()
    if stage == "early":  # the stranger gets in first, and waits
        stranger = site.visitor().open("/s/s?id=P1").submit()
    owner.choose("heat-pump")
    if stage == "finished":
        owner.answer("4")
    stranger = stranger if stage == "early" else site.visitor()
    stranger.open("/s/s?id=P1")
    if stage != "early":
        stranger.submit()
    seen = everything_reachable(stranger)
    if stage != "finished":
        seen += stranger.open("/s/s?id=P1").answer("4").response.text + everything_reachable(
            stranger
        )
    assert "Thank you" in seen
    assert not [secret for secret in (TITLE, "heat-pump", "ann@", "/my/") if secret in seen]
    assert TITLE in owner.open("/s/s?id=P1").text


def test_one_who_finishes_by_id_sees_neither_the_picks_so_far_nor_the_address(site, tmp_path):
    opened(site, "s", assignment={"method": "list"})
    (tmp_path / "list.csv").write_text("code,arm\nP1,tailored-ascending\n")
    links(site, "s", "--list", tmp_path / "list.csv")
    started(site, "/s/s?id=P1", email="ann@example.org").answer().report([("add", "heat-pump", 1)])
    other = site.visitor().open("/s/s?id=P1").submit()
    assert "heat-pump" not in other.url + other.page.select_one(".basket").decode()
    assert not other.page.select("[checked]") and not any(other.report([], "p2").json.values())
    assert "ann@" not in other.finish("kettle").response.text and TITLE not in other.text
    assert site.export("s")["participants"][0]["n_chosen"] == "2"


def test_the_follow_up_by_id_is_blind_in_another_browser(site):
    opened(site, "s", recruiting=PANEL)
    link = links(site, "s")["Follow-up by id"].replace("{{%PROLIFIC_PID%}}", "{}")
    own = started(site).answer().finish("heat-pump", "kettle")
    started(site, "/s/s?PROLIFIC_PID=other").answer().finish("led-bulbs", "kettle")
    assert site.visitor().open(link.format("nobody")).problems
    assert site.visitor().open(link.format("5f3a").replace("/s/", "/s/x")).status == 404

    pages = [site.visitor().open(link.format(each)) for each in ("5f3a", "other")]
    assert pages[0].text == pages[1].text
    assert "AGAIN7" in pages[1].submit({"other": ["kettle", "pan-lids"]}).text
    pages[0].submit({"other": "heat-pump"})  # by a slip, and then overruled
    assert len(own.open(link.format("5f3a")).radio_names) == 2
    assert "AGAIN7" in own.answer("partly").text
    columns = ("follow_up_blind", "n_implemented", "n_started", "n_other_done")
    rows = [[row[name] for name in columns] for row in site.export("s")["participants"]]
    assert rows == [["0", "0", "2", "0"], ["1", "1", "", "1"]]


def test_personal_links_admit_only_their_owner_on_any_device(site):
    opened(site, "s", recruiting={"via": "personal"})
    desk = researcher(site).open("/desk/studies/s/recruit").press("make", count="3")
    desk.press("make", count="3")
    action, data = desk.form({"action": "links"}, "main form")
    rows = list(
        csv.DictReader(desk.client.post(action, data=data).data.decode("utf-8-sig").splitlines())
    )
    assert [row["code"] for row in rows] == ["P0001", "P0002", "P0003"]
    for guess in ("/s/s", "/s/s?id=P0001", "/s/s?p=P0001", "/s/s?p=%00"):
        assert site.visitor().open(guess).status == 403
    started(site, rows[1]["link"]).answer().finish("heat-pump")
    assert TITLE in site.visitor().open(rows[1]["link"]).submit().text
    assert [row["participant_code"] for row in site.export("s")["participants"]] == ["P0002"]
    again = rows[1]["follow_up_link"]
    assert site.visitor().open(again.partition("?")[0] + "?id=P0002").status == 403
    assert site.visitor().open(again).radio_names == ["status-heat-pump"]


def test_the_target_counts_those_who_finished_and_are_not_excluded(site):
    opened(site, "s", recruiting={"target": 1})
    slow = started(site, "/s/s")
    started(site, "/s/s").answer().finish()
    assert "enough participants" in site.visitor().open("/s/s").text
    site.run("participant", "exclude", "s", 2, "--reason", "A colleague")
    assert site.visitor().open("/s/s").status == 200
    assert slow.answer().finish().step == "plan"


def test_a_paused_study_asks_people_to_come_back(local_site):
    local_site.run("study", "pause", "tailoring")
    assert "is paused" in local_site.visitor().open("/").text
    local_site.run("study", "open", "tailoring")
    assert local_site.visitor().consent().step == "questions"


def test_the_qr_code_is_the_same_on_the_desk_and_by_command(local_site, tmp_path):
    links(local_site, "tailoring", "--qr", tmp_path / "qr.png")
    desk = researcher(local_site).open("/desk/studies/tailoring/recruit")
    image = desk.client.get(desk.values("a[download]", "href")[0]).data
    assert image == (tmp_path / "qr.png").read_bytes() and Image.open(BytesIO(image)).width > 500
