"""Every built-in design, as a researcher would try it and as an outside driver walks it."""

from urllib.parse import urlsplit

import pytest

from tests.support.desk import researcher
from tests.support.site import days_later
from webshop.designs import BUILTIN, read_design
from webshop.designs.orders import block

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", BUILTIN)
def test_it_can_be_previewed_walked_simulated_and_analysed(local_site, household, name, tmp_path):
    site, arms = local_site, [arm.name for arm in read_design(BUILTIN[name]).arms]
    firsts = [order[0] for order in block(read_design(BUILTIN[name]))] if arms else [""]
    for study, options in (("real", ["--open"]), ("draft", [])):
        assert "does not fit" not in site.run("study", "create", name, "--name", study, *options)
    desk = researcher(site)
    with site.serve() as server:
        for arm in arms:
            preview = desk.open("/desk/studies/draft/preview").press("walk", arm=arm).url
            assert household(0).walk(server.url + preview).pages[-1].url.endswith("/plan")
            assert desk.open("/desk/studies/draft/preview").press("mail", arm=arm).status == 200
        walked = [household(seed).walk(f"{server.url}/s/real") for seed in range(len(firsts))]
        if wait := read_design(BUILTIN[name]).come_back:
            for each in walked:
                with days_later(wait.days + 1):
                    link = each.pages[-1].text.partition('class="link" href="')[2].partition('"')[0]
                    site.visitor().open(urlsplit(link).path).submit()
                each.walk(f"{server.url}/s/real")
    people = site.export("real")["participants"]
    assert sorted(row["arm"] for row in people) == sorted(firsts)
    assert {row["completed"] for row in people} == {"1"}

    site.run("simulate", "draft", "--households", 100)
    for study in ("draft", "real"):
        site.run("analyse", study, "--out", tmp_path / f"{study}.html")
    assert "95%" in (tmp_path / "draft.html").read_text("utf-8")
