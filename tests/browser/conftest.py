from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from tests.support.forked import Forked
from tests.support.programs import program

# Each window would load Chromium's own address bar, as web pages, for twice a test page's cost.
OWN_PAGES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI"
NEW_RENDERERS = "SpareRendererForSitePerProcess,RenderDocument,ProactivelySwapBrowsingInstance"
# The option replaces Playwright's own. These of its list keep Chromium steady and off the network.
AS_PLAYWRIGHT = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,OptimizationHints,"
    "ThirdPartyStoragePartitioning,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
OPTIONS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-site-isolation-trials",
    f"--disable-features={OWN_PAGES},{NEW_RENDERERS},{AS_PLAYWRIGHT}",
]


@pytest.fixture(scope="module")
def browser():
    chromium = program("Chromium", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OPTIONS)


@pytest.fixture(scope="session")
def forked(tmp_path_factory):
    return partial(Forked, templates=tmp_path_factory.mktemp("templates"))


@pytest.fixture
def live(local_site, mailbox, forked):
    site = local_site.with_settings(smtp_url=mailbox.url)
    with site.serve(start=forked) as server:
        site.url, site.log = server.url, server.log
        yield site


@pytest.fixture
def visit(browser, live):
    contexts, faults = [], []

    def new_page(path="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(live.url) or faults.append(r.url))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.goto(live.url + path)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []
