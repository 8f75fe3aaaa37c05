import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from tests.support.desk import opened
from tests.support.programs import is_listening, wait_for
from tests.support.site import days_later
from tests.support.smtp import main_link

pytestmark = [pytest.mark.slow, pytest.mark.alone]


@pytest.mark.parametrize("workers", ["1", "3"])
def test_forty_households_eight_at_a_time_through_to_the_export(site, mailbox, household, workers):
    site = site.with_settings(base_url="")
    with site.serve("--workers", workers) as server, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda seed: household(seed).walk(server.url), range(40)))
        assert Counter(row["arm"] for row in site.export()["participants"]) == {
            "untailored-ascending": 10,
            "untailored-descending": 10,
            "tailored-ascending": 10,
            "tailored-descending": 10,
        }
        wait_for(lambda: len(mailbox.plans) == 40)
        for days, expected in ((27, 0), (29, 40), (30, 40)):
            with days_later(days):
                site.run("send-due")
            assert len(mailbox.follow_ups) == expected
        links = [main_link(mail) for mail in mailbox.follow_ups]
        list(pool.map(lambda seed: household(seed).walk(links[seed]), range(40)))
    assert len(mailbox.plans) == len({mail["To"] for mail in mailbox.follow_ups}) == 40
    choices = site.export()["choices"]
    assert len(choices) == 120
    assert {row["implemented"] for row in choices} == {"0", "1"}


@pytest.mark.parametrize(("site", "strata"), [("sqlite", 1), ("postgresql", 3)], indirect=["site"])
def test_200_households_16_at_a_time_and_some_leaving_keep_the_arms_even(site, household, strata):
    class Leaving(household):
        def load(self, method, url, fields=None):
            if len(self.pages) == 1 + self.seed % 12:  # a third leave, each at another page
                raise InterruptedError
            return super().load(method, url, fields)

    def walk(seed):
        with suppress(InterruptedError):
            Leaving(seed).walk(f"{server.url}/s/even")

    site = site.with_settings(base_url="")
    opened(site, "even", assignment={"strata": strata})
    with site.serve("--workers", "2") as server, ThreadPoolExecutor(16) as pool:
        list(pool.map(walk, range(200)))
    rows = site.export("even")["participants"]
    arms = Counter(row["arm"] for row in rows if row["arm"])
    assert {row["last_step"] for row in rows} == {"consent", "questions", "shop", "experience"}
    assert len(arms) == 4 and arms.total() == 166
    assert max(arms.values()) - min(arms.values()) <= strata  # one for each unfinished block


def test_the_demo_shows_simulated_studies_and_touches_no_data(local_site):
    with local_site.serve(subcommand="demo") as server:
        assert "admits no real" in requests.get(f"{server.url}/s/simulated-tailoring").text
        assert "/desk/link/" in (log := server.log.read_text())
    assert not local_site.settings.instance.exists()
    assert not Path(re.search(r"Data: (.*)", log)[1]).exists()


def test_a_follow_up_that_fell_due_while_the_site_was_down_goes_at_the_next_start(site, mailbox):
    with days_later(-30):
        site.visitor().consent("ann@example.org")
    with site.serve():
        assert wait_for(lambda: mailbox.follow_ups)[0]["To"] == "ann@example.org"


def test_after_kill_9_the_port_is_free_and_the_household_carries_on(local_site, household):
    with local_site.serve("--workers", "2") as server:
        walked = household(1).walk(server.url)
        server.kill()
        wait_for(lambda: not is_listening(server.port))
    with local_site.serve(port=server.port):
        assert walked.browser.get(server.url).url.endswith("/plan")


def test_a_port_in_use_is_refused(local_site):
    with local_site.serve() as server:
        assert "in use" in local_site.run("serve", "--port", server.port, succeeds=False)
        assert requests.get(server.url).ok


def test_a_public_site_without_smtp_says_so_at_the_start_and_in_its_log(local_site):
    with local_site.with_settings(base_url="https://example.org").serve() as server:
        assert "Mail: NOT SENT" in server.log.read_text()
        wait_for(lambda: "ERROR MAIL IS NOT BEING SENT" in server.log.read_text())
