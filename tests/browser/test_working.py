"""A desk form that takes its time says so."""

import re

from playwright.sync_api import expect

# As a form whose answer has not come yet: the event, with no new page.
SEND = "form => form.dispatchEvent(new SubmitEvent('submit', {bubbles: true}))"


def test_a_slow_form_shows_a_clock_until_the_page_is_left(visit, live):
    page = visit(re.search(r"/desk/link/\S+", live.log.read_text())[0])
    page.locator("main form").evaluate(SEND)
    expect(page.get_by_role("timer")).to_contain_text("Working, ")
    expect(page.get_by_role("timer")).to_be_in_viewport()
    page.evaluate("dispatchEvent(new Event('pagehide'))")
    expect(page.get_by_role("timer")).to_have_count(0)
