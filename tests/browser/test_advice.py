"""The advice in Chromium, and what holds for every household page."""

import pytest
from playwright.sync_api import expect

from tests.support.advice import OWNER
from tests.support.axe import violations
from tests.support.programs import wait_for
from tests.support.site import days_later
from tests.support.smtp import main_link

NARROW = {"viewport": {"width": 320, "height": 640}, "reduced_motion": "reduce"}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}


def go(page, selector="[data-next]"):
    with page.expect_navigation():
        page.locator(selector).first.click()


def describe_home(page, **changes):
    for name, values in (OWNER | changes).items():
        for value in [values] if isinstance(values, str) else values:
            page.check(f"[name='{name}'][value='{value}']")
    go(page)


def to_the_advice(page, **home):
    page.check("#consent")
    go(page)
    describe_home(page, **home)
    return answer_unsure(page)


def answer_unsure(page):
    for _ in range(7):
        with page.expect_navigation():
            page.press("[value=unsure]", "Enter")
    return page


def top(page):
    return page.locator(".top a span").all_inner_texts()


@pytest.mark.parametrize(
    "options",
    [NARROW | {"locale": "nl-NL"}, DESKTOP | {"color_scheme": "dark"}],
    ids=["narrow-dutch", "desktop-dark"],
)
def test_axe_finds_nothing_on_any_household_page(visit, live, mailbox, options):
    faults, pages = [], set()

    def check():
        pages.add(page.title())
        page.evaluate(
            "document.querySelectorAll('details').forEach(d => d.open = !d.closest('.basket'))"
        )
        faults.extend(violations(page))

    def consent():
        check()
        page.fill("#email", "ann@example.org")
        page.check("#follow_up")
        page.check("#consent")
        go(page)
        check()

    live.run("study", "organiser", "advice", "--name", "Energiecoöperatie Noord", "--contact", "14")
    page = visit("/s/advice?shared", **options)
    go(page)
    consent()
    go(page)
    check()
    describe_home(page, concern="bills")
    check()
    answer_unsure(page)
    page.locator("#m-solar-panels [name=add]").evaluate("(box) => box.click()")
    page.locator(".highlighted [data-event=already]").first.click()
    expect(page.locator(".set-aside").first).to_be_visible()
    check()
    go(page)
    check()
    with days_later(29):
        live.run("send-due")
    page.goto(main_link(wait_for(lambda: mailbox.messages[1:])[-1]))
    page.check("[value=partly]")
    check()
    go(page)
    check()
    for path in (
        "/s/advice/plan/stop",
        "/s/advice/plan/data",
        "/s/advice/plan/withdraw",
        "/privacy",
        "/back?sent=1",
        "/nowhere",
    ):
        page.goto(live.url + path)
        check()

    page.goto(live.url)
    consent()
    for _ in range(3):  # the questions, the shop and the questionnaire
        page.evaluate("""() => {
            document.querySelectorAll('[value=no], [value="4"], .highlighted [name=add]')
                .forEach((each) => (each.checked = true));
        }""")
        with page.expect_navigation():
            page.evaluate("document.querySelector('main form').submit()")
        check()
    assert faults == []
    assert len(pages) >= 15


@pytest.mark.parametrize("script", [True, False], ids=["script", "no-script"])
def test_the_journey_by_keyboard_alone_at_320_pixels(visit, live, script):
    page = visit("/s/advice", **NARROW, java_script_enabled=script)

    def tab_to(selector, key="Space"):
        for _ in range(120):
            page.keyboard.press("Tab")
            if page.locator(f":is({selector}):focus").count():
                return page.keyboard.press(key)
        pytest.fail(f"Tab does not reach {selector}")

    def send(selector="[data-next]"):
        with page.expect_navigation():
            tab_to(selector, "Enter")

    tab_to("#consent")
    send()
    for name in ("tenure", "dwelling", "age", "heating", "people"):
        tab_to(f"[name=home-{name}]", "ArrowRight")
    tab_to("[value=none]")
    send()
    for _ in range(7):
        send("[value=no]")
    tab_to("[name=add]")
    tab_to("[data-event=not_for_me]:not(:has(:checked) + div *)", "Enter")
    expect(page.locator(".list .set-aside")).to_be_in_viewport()
    if script:
        expect(page.locator(".list .set-aside button")).to_be_focused()
    send()
    tab_to("select", "ArrowDown")
    tab_to("[name=done]")
    if not script:
        send("#progress button")
    [row] = wait_for(lambda: [r for r in live.export("advice")["choices"] if r["ticked_off_at"]])
    assert row["planned_for"]
    assert live.export("advice")["participants"][0]["n_not_for_me"] == "1"


def test_the_lists_follow_presses_and_filters_without_a_page_load(visit, live):
    page = to_the_advice(visit("/s/advice", **NARROW))
    page.evaluate("window.same = true")
    before = top(page)
    page.check("#m-short-showers [name=add]")
    page.dblclick("#m-led-bulbs [data-event=already]")
    expect(page.locator("#m-led-bulbs")).to_contain_text("You already do this")
    assert "Switch to LED bulbs" in set(before) - set(top(page))

    page.click("#search summary")
    page.fill("#q", "kettle")
    expect(page.locator(".card")).to_have_count(1)
    page.check("#m-kettle [name=add]")
    expect(page.locator(".count")).to_have_text("In your plan: 2")
    page.click(".basket summary")
    page.click(".picked a[href='#m-short-showers']")  # the search hides it
    expect(page.locator("#m-short-showers.card")).to_be_in_viewport()
    page.click("#set-aside summary")
    page.context.set_offline(True)
    page.click("#set-aside button")
    expect(page.get_by_role("alert")).to_contain_text("no connection")
    page.context.set_offline(False)
    page.uncheck("#m-kettle [name=add]")
    expect(page.locator("#m-led-bulbs.card")).to_be_visible()
    assert top(page) == before and page.evaluate("window.same")
    go(page)
    expect(page.locator(".card h2")).to_have_text(["Keep showers to five minutes"])


def test_the_print_has_the_warnings_and_the_code_and_no_buttons(visit):
    page = to_the_advice(visit("/s/advice", **DESKTOP))
    page.check("#m-thermostat-19 [name=add]")
    go(page)
    page.emulate_media(media="print")
    for part in (".warning", ".code", ".total"):
        expect(page.locator(part)).to_be_visible()
    expect(page.locator("button:visible")).to_have_count(0)


@pytest.mark.parametrize("locale", ["en", "nl"])
def test_the_first_page_is_under_34_kb_and_the_advice_under_60(visit, live, locale):
    def kilobytes(page):
        """With an empty cache, headers included."""
        network, loaded = page.context.new_cdp_session(page), []
        network.send("Network.enable")
        network.send("Network.setCacheDisabled", {"cacheDisabled": True})
        network.on("Network.loadingFinished", lambda done: loaded.append(done["encodedDataLength"]))
        page.reload(wait_until="networkidle")
        assert len(loaded) >= 4
        return sum(loaded) / 1000

    page = visit("/s/advice", **NARROW, locale=locale)
    first = kilobytes(page)
    everything = [
        "gas-hob",
        "dishwasher",
        "tumble-dryer",
        "bath",
        "second-fridge",
        "single-glazing",
    ]
    advice = kilobytes(to_the_advice(page, has=everything))
    assert first < 34 and advice < 60
