"""A researcher in Chromium, from the first start to the export."""

import csv
import io
import re
from zipfile import ZipFile

import msgspec
from playwright.sync_api import expect

from tests.support.axe import violations
from tests.support.desk import PASSWORD, links, opened
from webshop.designs import ready_made_steps

NARROW = {"viewport": {"width": 320, "height": 640}, "reduced_motion": "reduce"}
ANSWER_ALL_AND_SEND = """() => {
    document.querySelectorAll("[type=radio], #consent").forEach((box) => (box.checked = true));
    document.querySelector("main form").submit();
}"""


def test_from_the_first_start_to_the_export(visit, live, household):
    faults = []

    def press(name, within=None):
        """Each page that it leaves must be accessible."""
        faults.extend(violations(page))
        with page.expect_navigation():
            (within or page).get_by_text(name, exact=True).first.click()

    def tab(name):
        press(name, page.locator(".tabs"))

    page = visit(re.search(r"/desk/link/\S+", live.log.read_text())[0], reduced_motion="reduce")
    page.get_by_label("User name").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    press("Save and log in")
    page.get_by_label("Organiser").fill("Psychology Lab")
    page.get_by_label("Contact").fill("lab@example.org")
    press("Save")
    press("New study")
    page.get_by_label("Name", exact=True).fill("pilot")
    press("Create a draft")

    for _ in range(2):
        arm = page.locator("[id='arms.0']")
        arm.locator("summary").click()
        with page.expect_navigation():
            arm.get_by_text("Remove this arm").click()
    press("Add: questionnaire")
    step = page.locator("[id='steps.3']")
    step.get_by_label("Name", exact=True).fill("mood")
    step.get_by_label("Title (English)").fill("Today")
    for button in ("Add: Likert scale", "Add: statement"):
        with page.expect_navigation():
            step.get_by_text(button).click()
    expect(step.get_by_label("Statement 2 (English)")).to_be_in_viewport()
    step.get_by_label("Name", exact=True).last.fill("mood")
    step.get_by_label("Statement 1 (English)").fill("I feel fine.")
    step.get_by_label("Statement 2 (English)").fill("I feel low.")
    step.get_by_label("Reversed").last.check()
    with page.expect_navigation():
        step.get_by_label("Points").press("Enter")
    expect(page.get_by_role("status")).to_have_text("The design is saved.")

    tab("Preview")
    press("Mail and follow-up")
    expect(page.frame_locator("iframe").first.get_by_text("Open my plan")).to_be_visible()
    tab("Preview")
    press("Walk through")
    expect(page.locator(".not-real")).to_contain_text("nothing counts")
    page.check("#consent")
    press("Start")
    press("Back to the desk")
    tab("Watch")
    press("Open and freeze")
    link = page.locator(".copy").inner_text()
    for seed in range(4):
        household(seed).walk(link)

    tab("Watch")
    expect(page.locator(".arm strong")).to_have_text(["2", "2"])
    tab("Participants")
    row = page.locator("tr").last
    row.locator("summary").click()
    row.get_by_placeholder("Reason").fill("That was me")
    press("Exclude", row)
    tab("Export")
    page.get_by_label("CSV").check()
    press("Export", page.locator("main form"))
    with page.expect_download() as download:
        page.get_by_text("Download").click()
    with ZipFile(download.value.path()) as files:
        rows = list(csv.DictReader(io.StringIO(files.read("participants.csv").decode("utf-8-sig"))))
    assert [row["exclusion_reason"] for row in rows] == ["That was me", "", "", ""]
    assert all(1 <= float(row["mood_score"]) <= 7 for row in rows)
    for name in ("Measures", "Scale", "Evaluate", "Accounts", "Log", "Log out"):
        press(name, page.locator("header"))
    assert faults == []


def test_the_pages_that_a_design_adds_are_accessible_on_a_phone(visit, live):
    def extend(design):
        ready = msgspec.to_builtins(ready_made_steps())
        for field in (field for step in ready.values() for field in step.get("fields", ())):
            if field.get("must_be", 1) is None:
                del field["must_be"]
        ready["demographics"]["fields"] += ({"kind": "text", "name": "said", "text": "More?"},)
        design["steps"] += [ready["demographics"], ready["debriefing"]]

    def check_and_go():
        faults.extend(violations(page))
        seen.append(page.locator("h1").inner_text())
        if page.locator("[data-next]").count():
            with page.expect_navigation():
                page.evaluate(ANSWER_ALL_AND_SEND)

    faults, seen = [], []
    recruiting = {"via": "panel", "completion_code": "DONE", "completion_url": live.url}
    opened(live, "s", "calibration", extend, recruiting=recruiting)
    opened(live, "t", recruiting=recruiting)
    page = visit("/s/s", **NARROW)
    page.fill("#id", "p1")
    for _ in range(6):
        check_and_go()
    page = visit("/s/t?id=p1", **NARROW)
    while "Your plan" not in seen:
        check_and_go()
    page = visit("/s/t?id=p1", **NARROW)
    check_and_go()
    page.goto(links(live, "t")["Follow-up by id"].replace("[ID]", "p1"))
    check_and_go()
    assert faults == []
    assert {
        "Your participant code",
        "About you",
        "Thank you",
        "Welcome back",
        "How did it go?",
    } <= set(seen)
