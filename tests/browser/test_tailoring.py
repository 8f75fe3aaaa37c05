"""The journey in Chromium, against the production server."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import opened, two_arms
from tests.support.programs import wait_for
from tests.support.site import days_later
from tests.support.smtp import main_link

PHONE = {"viewport": {"width": 360, "height": 700}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
SEND_ANSWERS = """(answers) => {
    document.querySelectorAll("fieldset").forEach((question, n) => {
        question.querySelector(`[value=${answers[n % answers.length]}]`).checked = true;
    });
    document.querySelector("main form").submit();
}"""


def onward(page, step):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.click("[data-next]")
    page.wait_for_url(f"**/{step}*")


def answer_all(page, *values):
    for number, question in enumerate(page.locator("fieldset").all()):
        question.locator(f"[value='{values[number % len(values)]}']").click()


def to_the_shop(page, *answers, by_hand=False):
    """Tapping through the questions takes ten seconds, so most tests send them all at once."""
    page.get_by_label("I agree").check()
    onward(page, "questions")
    if by_hand:
        answer_all(page, *answers)
        onward(page, "shop")
    else:
        page.evaluate(SEND_ANSWERS, list(answers))
        page.wait_for_url("**/shop*")
    return page


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("script", [True, False], ids=["script", "no-script"])
def test_from_the_first_question_to_the_follow_up(visit, live, mailbox, screen, script):
    page = visit(**screen, java_script_enabled=script)
    page.get_by_label("E-mail address").fill("ann@example.org")
    page.get_by_label("Also e-mail me").check()
    to_the_shop(page, "yes", "no", "na", by_hand=True)

    cards = page.locator(".highlighted")
    expect(cards.first).to_be_in_viewport(ratio=0.9)
    titles = cards.locator("h2").all_inner_texts()
    cards.first.locator("summary").click()
    for card in cards.all():
        card.get_by_role("checkbox").first.check()
        expect(card.get_by_text("Added", exact=True)).to_be_visible()
    cards.last.get_by_role("checkbox").first.uncheck()
    expect(cards.last.get_by_text("Add", exact=True)).to_be_in_viewport()
    expect(page.locator(".basket")).to_be_in_viewport(ratio=1)
    if script:
        expect(page.locator(".basket")).to_contain_text("for a typical home")
    onward(page, "experience")
    answer_all(page, "5")
    onward(page, "plan")
    assert sorted(page.locator(".card h2").all_inner_texts()) == sorted(titles[:2])

    wait_for(lambda: mailbox.plans)  # by the scheduler
    with days_later(29):
        live.run("send-due")
    other_device = visit(**screen, java_script_enabled=script)
    other_device.goto(main_link(mailbox.follow_ups[0]))
    answer_all(other_device, "done", "before")
    other_device.click("[data-next]")
    expect(other_device.locator("h1")).to_have_text("Thank you")

    row = live.participant()
    assert (row["n_chosen"], row["n_implemented"]) == ("2", "1")
    assert (row["script_ran"], row["clicks"]) == (("1", "5") if script else ("0", ""))


def test_without_script_each_arm_opens_in_its_place_with_the_list_both_ways(visit, live):
    pages = [to_the_shop(visit(**PHONE, java_script_enabled=False), "yes", "no") for _ in range(4)]
    for page, row in zip(pages, live.export()["participants"], strict=True):
        expect(page.locator("#start")).to_be_in_viewport(ratio=1)
        assert (page.evaluate("scrollY") > 1000) == row["arm"].startswith("tailored")
        assert page.evaluate("document.body.scrollHeight - scrollY") > 3000


def test_picks_and_place_survive_a_reload_back_and_a_new_visit(visit, live):
    page = to_the_shop(visit(**PHONE), "no")
    card = page.locator("[data-measure]").nth(40)
    card.get_by_label("I already do this").check()
    card.get_by_role("checkbox").first.check()
    expect(card.get_by_label("I already do this")).not_to_be_checked()
    expect(page.locator(".basket")).to_contain_text("a year")

    def go_on_and_back():
        onward(page, "experience")
        page.go_back()

    for leave_and_return in (page.reload, lambda: page.goto(live.url), go_on_and_back):
        leave_and_return()
        expect(card.get_by_role("checkbox").first).to_be_checked()
        expect(card).to_be_in_viewport()


def test_cards_that_were_seen_are_logged_with_their_position(visit, live):
    page = to_the_shop(visit(**PHONE), "no")
    card = page.locator("[data-measure]").nth(50)
    card.evaluate("card => card.scrollIntoView({block: 'center'})")
    measure = card.get_attribute("data-measure")
    page.wait_for_timeout(1000)
    page.goto("about:blank")  # leaving sends what is queued

    def views():
        events = live.export()["events"]
        return {(e["measure_id"], e["position"]) for e in events if e["kind"] == "view"}

    assert (measure, "51") in wait_for(views)
    assert len(views()) < 8


def test_picks_made_while_offline_arrive_with_the_form(visit, live):
    page = to_the_shop(visit(**PHONE), "no")
    page.context.set_offline(True)
    page.locator(".highlighted [name=add]").first.check()
    expect(page.locator("[data-live=total]")).to_be_hidden()
    page.context.set_offline(False)
    onward(page, "experience")
    row = live.participant()
    assert (row["n_chosen"], row["clicks"]) == ("1", "1")


def test_stepping_survives_a_double_click_a_reload_and_the_keyboard(visit):
    page = visit(**PHONE)
    page.get_by_label("I agree").check()
    onward(page, "questions")
    showing = page.locator("fieldset:visible")
    showing.get_by_label("Yes").hover()
    clock = page.context.new_cdp_session(page)
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})  # the next question stays new
    for _ in range(2):  # a slow double tap
        page.mouse.down()
        page.mouse.up()
        expect(showing).to_contain_text("Question 2 of 13")
    expect(page.locator(":checked")).to_have_count(1)
    clock.send("Animation.setPlaybackRate", {"playbackRate": 1})
    page.reload()
    expect(showing).to_contain_text("Question 2 of 13")
    page.click("[data-next]")
    expect(page.get_by_role("alert")).to_have_text("Choose an answer to go on")
    showing.get_by_label("Yes").focus()
    page.keyboard.press("ArrowRight")
    page.wait_for_timeout(400)
    expect(showing.get_by_label("No", exact=True)).to_be_checked()
    page.keyboard.press("Enter")
    expect(showing).to_contain_text("Question 3 of 13")
    page.go_back()
    expect(showing.get_by_label("No", exact=True)).to_be_checked()


def test_add_takes_a_double_tap_or_enter_and_the_basket_leads_back_to_it(visit):
    page = to_the_shop(visit(**PHONE), "no")
    first, second = page.locator("[name=add]").nth(5), page.locator("[name=add]").nth(60)
    first.dblclick()
    second.press("Enter")
    page.click(".basket summary")
    expect(page.locator(".picked a")).to_have_count(2)
    page.click(f".picked a[href='#m-{first.get_attribute('value')}']")
    expect(first).to_be_in_viewport()

    onward(page, "experience")
    answer_all(page, "3")
    page.get_by_text("Change my measures").click()
    onward(page, "experience")
    expect(page.locator(":checked")).to_have_count(12)


def test_an_error_moves_focus_to_its_summary(visit):
    page = visit(**PHONE)
    page.click("[data-next]")
    expect(page.locator(".problems")).to_be_focused()
    page.click(".problems a")
    expect(page.get_by_label("I agree")).to_be_focused()
    page.keyboard.press("Space")
    onward(page, "questions")
    page.go_back()
    expect(page.locator(".masthead")).to_be_visible()  # not the browser's "resend the form?"


def test_within_subjects_back_does_not_carry_picks_into_the_next_shop(visit, live):
    opened(live, "s", edit=two_arms, assignment={"within_subjects": True})
    page = visit("/s/s", **PHONE, java_script_enabled=False)
    to_the_shop(page, "no").check("#m-kettle [name=add]")
    onward(page, "experience")
    answer_all(page, "3")
    onward(page, "shop")
    page.go_back()
    page.go_back()
    expect(page.locator(".steps")).to_contain_text("Step 4 of 5")
    expect(page.locator(":checked")).to_have_count(0)
