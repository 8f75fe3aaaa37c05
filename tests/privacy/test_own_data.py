"""Downloading one's data, and being erased."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.desk import opened, researcher
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from tests.support.storage import stop
from tests.support.stored import filled_tables, on_disk, took_part

ABOUT_THE_SITE = {"study", "site_value", "scale_version", "catalogue_version", "log_entry", "wish"}
WITHDRAW = "/s/tailoring/plan/withdraw"


def data_link(mail):
    return re.findall(r"https?://\S+", body(mail))[-1]


def download(visitor):
    return visitor.client.get(visitor.values("a[href*='data.json']", "href")[0]).json


def test_a_household_downloads_all_its_own_data_and_no_one_elses(site, mailbox):
    browser = took_part(site)
    took_part(site, "bob@example.org")
    site.run("send-due")
    mailed = download(site.visitor().open(data_link(mailbox.plans[0])))
    exported = site.export()
    assert mailed["email"] == "ann@example.org" and "bob@" not in json.dumps(mailed)
    for table in ("answers", "choices", "events", "questionnaires"):
        assert len(mailed[table]) == len(exported[table]) / 2 > 0
        assert {row["participant_id"] for row in mailed[table]} == {1}
    assert mailed["measures"][mailed["answers"][0]["measure_id"]]["question"].endswith("?")
    assert "tailored" not in json.dumps(mailed)  # its arm

    # The next person at that browser gets to the plan, but not to the address.
    at_browser = download(browser.follow("Privacy and your data"))
    assert at_browser | {"email": "ann@example.org", "mail": mailed["mail"]} == mailed
    assert "ann@" not in json.dumps(at_browser) and "mail" not in at_browser
    with_plans_link = site.visitor().open(main_link(mailbox.plans[0]) + "/plan/data?k=guess")
    assert "ann@" not in json.dumps(download(with_plans_link))


@pytest.mark.parametrize("study", ["tailoring", "advice", "calibration"])
def test_it_works_from_the_first_step_and_leads_back_there(local_site, study):
    if study == "calibration":
        local_site.run("study", "create", study, "--open")
    visitor = local_site.visitor().consent(study=study)
    step = visitor.step
    assert download(visitor.follow("Privacy and your data"))["visits"][0]["last_step"] == "consent"
    assert visitor.follow("Back to where I was").step == step
    visitor.follow("Privacy and your data").follow("Withdraw").submit({"sure": "yes"})
    assert filled_tables(local_site) <= ABOUT_THE_SITE


def test_withdrawing_leaves_only_a_count(site, mailbox):
    took_part(site)
    arm = site.participant()["arm"]
    site.run("participant", "exclude", "tailoring", 1, "--reason", "Is my zymurgist")
    with days_later(29):
        site.run("send-due")
    follow_up = site.visitor().open(main_link(mailbox.follow_ups[0]))
    follow_up.submit(follow_up.every_radio("done") | {"other_text": "Our xylophone"})
    visitor = site.visitor().open(data_link(mailbox.follow_ups[0])).follow("Withdraw")
    assert visitor.submit().problems and site.participant()
    form = visitor.form({"sure": "yes"})
    for _ in range(2):
        assert "your data is erased" in visitor.send(form).text.lower()
    assert filled_tables(site) == ABOUT_THE_SITE | {"address_use"}
    assert "erased participant 1" in site.run("log")
    assert not re.search(b"ann@|xylophone|zymurgist", on_disk(site))
    assert {site.visitor().open(main_link(mail)).status for mail in mailbox.messages} == {404}
    assert f"1 in {arm}" in site.run("study", "status", "tailoring")
    assert f"1 in {arm}" in researcher(site).open("/desk/studies/tailoring").text

    took_part(site, "bob@example.org")
    assert site.participant()["participant_id"] == "2"
    assert (
        f"1 in {arm}"
        in (site.settings.instance.parent / "export/about_this_export.txt").read_text()
    )


def test_withdrawing_leaves_others_and_other_studies_whole(site):
    took_part(site, "bob@example.org")
    before = site.export()
    visitor = took_part(site).consent(study="advice")
    took_part(site, "eve@example.org").open(WITHDRAW).submit({"sure": "yes"})
    form = visitor.open(WITHDRAW).form({"sure": "yes"})

    def post(_):
        client = site.app.test_client()
        client.set_cookie("wattnext", visitor.client.get_cookie("wattnext").value)
        return client.post(form[0], data=form[1]).status_code

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(post, range(4))) == {200}
    assert site.export() == before
    assert "tailoring: open, 1 consented" in site.run("study", "list")
    assert visitor.open("/s/advice").step == "home"


def test_withdrawing_while_its_mail_is_on_its_way_costs_no_one_else_theirs(site, mailbox):
    visitor = took_part(site)

    def meanwhile():
        mailbox.while_receiving = None
        visitor.open(WITHDRAW).submit({"sure": "yes"})
        took_part(site, "bob@example.org")

    mailbox.while_receiving = meanwhile
    with days_later(0):
        site.run("send-due")
    with days_later(29):
        site.run("send-due")
    assert [mail["To"][:3] for mail in mailbox.messages] == ["ann", "bob", "bob"]


def test_withdrawing_deletes_mail_that_was_written_as_a_file(local_site):
    visitor = took_part(local_site)
    took_part(local_site, "bob@example.org")
    local_site.run("send-due")
    visitor.open(WITHDRAW).submit({"sure": "yes"})
    assert b"ann@" not in on_disk(local_site)
    assert len(list((local_site.settings.instance / "mail").iterdir())) == 1


def test_an_export_on_the_desk_goes_when_someone_in_it_withdraws(local_site):
    visitor = took_part(local_site)
    desk = researcher(local_site).open("/desk/studies/tailoring/export")
    link = desk.press("export", format="csv").wait().values("a[href$='/result']", "href")[-1]
    assert desk.client.get(link).status_code == 200
    visitor.open(WITHDRAW).submit({"sure": "yes"})
    assert desk.client.get(link).status_code == 404
    assert "since been deleted" in desk.open(desk.url).text


def test_a_restore_brings_back_no_one_who_asked_to_go(site, mailbox, tmp_path):
    for name in ("ann", "bob", "eve"):
        took_part(site, f"{name}@example.org")
    site.run("backup", tmp_path / "old")
    site.run("participant", "erase", "Ann <ann@example.org>", "--yes")
    site.run("participant", "stop-mail", "bob@example.org")
    stop(site)
    assert "1 erased again" in site.run("restore", tmp_path / "old", "--replace")
    site.run("send-due")
    assert [mail["To"] for mail in mailbox.messages] == ["eve@example.org"]
    assert [row["participant_id"] for row in site.export()["participants"]] == ["2", "3"]


def test_a_mistyped_folder_is_not_taken_for_a_site_without_that_person(local_site):
    refusal = local_site.run("participant", "erase", "ann@example.org", "--yes", succeeds=False)
    assert "no site in" in refusal and "no site in" in local_site.run("send-due")
    assert not local_site.settings.instance.exists()


def test_an_id_alone_opens_no_data_and_erases_nothing(local_site):
    opened(local_site, "panel", recruiting={"via": "panel", "completion_code": "DONE"})
    owner = local_site.visitor().open("/s/panel?id=P1").submit({"consent": "yes"}).answer()
    owner.choose(owner.offered[0])
    stranger = local_site.visitor().open("/s/panel?id=P1").submit()
    assert stranger.values("footer a", "href") == ["/privacy/panel"]
    token = stranger.form()[1]
    for page in ("data", "data.json"):
        assert stranger.open(f"/s/panel/plan/{page}").step == "experience"
    assert stranger.send(("/s/panel/plan/withdraw", token | {"sure": "yes"})).step == "experience"
    assert len(local_site.export("panel")["participants"]) == 1


def test_a_researcher_does_the_same_from_an_address(site, mailbox):
    for email in ("ann@example.org", "bob@example.org", "eve@example.org"):
        took_part(site, email)
    site.visitor().consent("Ann@Example.org", study="advice")
    desk = researcher(site).open("/desk/requests")
    assert "No participant has" in desk.press("find", who="nobody@example.org").refusal
    assert "2 participants found" in desk.press("find", who=" ANN@example.org ").text
    form = desk.form({"who": "ann@example.org", "action": "data"}, "main form")
    data = desk.client.post(form[0], data=form[1]).json
    assert [(each["study"], each["email"].lower()) for each in data] == [
        ("tailoring", "ann@example.org"),
        ("advice", "ann@example.org"),
    ]
    assert "Nothing was erased" in desk.press("erase").refusal
    desk.press("find", who="ann@example.org").press("erase", sure="yes")
    desk.press("find", who="bob@example.org").press("stop")
    site.run("send-due")
    assert [mail["To"] for mail in mailbox.messages] == ["eve@example.org"]
    assert [row["participant_id"] for row in site.export()["participants"]] == ["2", "3"]
    log = site.run("log")
    assert "erased participant 4" in log and "@" not in log


def test_the_commands_do_too_and_a_number_reveals_no_address(local_site, tmp_path):
    took_part(local_site)
    local_site.run("participant", "data", "1", "--out", tmp_path / "1.json")
    text = (tmp_path / "1.json").read_text("utf-8")
    assert "ann@" not in text and json.loads(text)[0]["visits"][0]["arm"]
    local_site.run("participant", "stop-mail", "ann@example.org")
    assert b"ann@" not in on_disk(local_site)
    local_site.run("participant", "erase", "1", succeeds=False)  # it asks first
    assert local_site.participant()["mail_stopped_at"]
    local_site.run("participant", "erase", "1", "--yes")
    assert filled_tables(local_site) <= ABOUT_THE_SITE


def test_a_closed_study_can_be_erased_whole(site):
    opened(site, "old")
    site.visitor().consent("ann@example.org", study="old").answer()
    command = ("study", "delete", "old", "--with-participants", "--yes")
    assert "close it" in site.run(*command, succeeds=False)
    site.run("study", "close", "old")
    site.run("participant", "exclude", "old", 1, "--reason", "Is my zymurgist")
    site.run(*command)
    assert "zymurgist" not in site.run("log")
    assert filled_tables(site) <= ABOUT_THE_SITE
