"""Starting, backing up and restoring, beside other real processes."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import requests

from tests.support.programs import wait_for
from tests.support.site import WATTNEXT
from tests.support.storage import everything, small_disk

pytestmark = pytest.mark.slow


def test_processes_that_start_a_new_site_together_make_one(site):
    command, environment = [WATTNEXT, "study", "list"], os.environ | site.environment
    starts = [subprocess.Popen(command, env=environment) for _ in range(6)]
    assert [start.wait(120) for start in starts] == [0] * 6
    assert len(everything(site)["study"]) == 2


def test_an_ordinary_start_does_not_load_alembic(site):
    site.run("study", "list")
    code = "import sys, webshop.app; webshop.app.create_app(); sys.exit('alembic' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], env=os.environ | site.environment, check=True)


def test_each_backup_of_a_busy_site_is_whole_and_has_what_was_acknowledged(site, tmp_path):
    done, finished = Event(), []

    def visit():
        while not done.is_set():
            finished.append(site.visitor().consent().answer().finish("heat-pump").step)

    site.visitor()
    known = []
    with ThreadPoolExecutor() as pool:
        visits = [pool.submit(visit) for _ in range(3)]
        try:
            wait_for(lambda: finished)
            for number in range(4):
                known.append(len(finished))
                command = [WATTNEXT, "backup", tmp_path / f"{number}.backup"]
                subprocess.run(command, env=os.environ | site.environment, check=True)
        finally:
            done.set()
        for each in visits:
            each.result()
    assert set(finished) == {"plan"} and known[-1] > known[0]
    for number, journeys in enumerate(known):
        copy = site.with_settings(instance=tmp_path / f"copy{number}", database_url="")
        copy.run("restore", tmp_path / f"{number}.backup")
        tables = copy.export()
        assert len(tables["choices"]) >= journeys
        assert len(tables["participants"]) == len(everything(copy)["household"])


def test_a_restore_is_refused_under_a_server_even_if_its_database_is_gone(local_site, tmp_path):
    with local_site.serve("--workers", "2"):
        local_site.run("backup", tmp_path / "b")
        assert "in use" in local_site.run("restore", tmp_path / "b", succeeds=False)
        (local_site.settings.instance / "wattnext.sqlite").rename(tmp_path / "moved")
        assert "in use" in local_site.run("restore", tmp_path / "b", succeeds=False)
        (tmp_path / "moved").rename(local_site.settings.instance / "wattnext.sqlite")
    local_site.run("restore", tmp_path / "b")  # a site that was only served holds no data


def test_a_server_and_its_scheduler_outlast_a_full_disk(local_site):
    with small_disk(local_site.settings.instance) as disk, local_site.serve() as server:
        browser, url = requests.Session(), f"{server.url}/s/tailoring"
        page = browser.get(url).text
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page))
        form = hidden | {"consent": "yes"}
        disk.fill()
        assert browser.post(url, form).status_code == 503
        browser.get(url)
        wait_for(lambda: "chore" in server.log.read_text())
        disk.free()
        assert browser.post(url, form).url.endswith("/questions")
        assert len(everything(local_site)["participant"]) == 1
