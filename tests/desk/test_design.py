from io import BytesIO

import pytest

from tests.support.desk import design_file, opened, researcher
from webshop.designs import BUILTIN, read_design, ready_made_steps, with_ready_made
from webshop.journey.arrivals import store_arrivals
from webshop.models.studies import study_named
from webshop.recommenders import RANKERS
from webshop.views.desk.design_words import OPTIONS

HOSTILE = "=1+1 </textarea><script>x</script>\"'><img src=x> {{7*7}} %(a)s é€"


def stored(site, name):
    with site.app.app_context():
        return study_named(name).design


def draft(site, start="builtin:tailoring"):
    return researcher(site).open("/desk/new").press("create", name="My Pilot", start=start)


@pytest.mark.parametrize("name", BUILTIN)
def test_a_design_comes_through_its_form_and_its_file_unchanged(local_site, name):
    desk, expected = draft(local_site, f"builtin:{name}"), read_design(BUILTIN[name])
    for step in ready_made_steps():
        desk.edit(change=f"ready:steps:{step}")
        expected = with_ready_made(expected, step)
    assert "saved" in desk.edit().text
    assert stored(local_site, "my-pilot") == expected
    file = desk.client.get("/desk/studies/my-pilot/design.toml").data
    desk.open("/desk/new").press("create", name="again", file=(BytesIO(file), "d.toml"))
    assert stored(local_site, "again") == expected


def test_the_form_offers_every_ranker():
    assert OPTIONS["ranker"].keys() == RANKERS.keys()


def test_every_fault_is_named_at_once_and_nothing_typed_is_lost(local_site):
    typed = {
        "arms.1.name": "What?",
        "arms.0.weight": "1.5",
        "arms.0.factors": "tailoring",
        "follow_up.days": "0",
        "recruiting.target": "1.000",
        "consent.statement.en": "Mine",
    }
    desk = draft(local_site).edit(typed)
    assert desk.status == 400 and len(desk.problems) == 5
    assert "Arm what?, Name: use up to 40" in desk.refusal
    assert desk.values("[name='recruiting.target']") == ["1.000"] and "Mine" in desk.text
    assert stored(local_site, "my-pilot") == read_design(BUILTIN["tailoring"])


def test_a_fault_between_fields_is_explained(local_site):
    desk = draft(local_site).edit({"recruiting.via": "panel"})
    assert desk.problems == ["A panel needs a completion code or link."]


def test_removing_waits_for_save_and_a_stale_tab_overwrites_nothing(site):
    desk = draft(site)
    other = researcher(site, "bob").open(desk.url)
    desk.edit(change="remove:arms:3").edit(change="remove:arms:1")
    assert len(stored(site, "my-pilot").arms) == 4
    desk.edit(change="ready:steps:debriefing")
    assert len(stored(site, "my-pilot").arms) == 4
    desk.edit({"arms.0.name": "Control Group"})
    assert stored(site, "my-pilot").arms[0].name == "control-group"
    assert "changed meanwhile" in other.edit({"follow_up.days": "7"}).refusal
    assert [arm.ranker for arm in stored(site, "my-pilot").arms] == [
        "easiest-first",
        "tailored-easiest-first",
    ]


@pytest.mark.parametrize(
    "change",
    [
        "add",
        "add:arms:x",
        "remove:arms:9",
        "up:consent:0",
        "add:steps.x:",
        "ready:arms:debriefing",
        "eat:arms:0",
    ],
)
def test_a_malformed_change_is_a_400(local_site, change):
    assert draft(local_site).edit(change=change).status == 400


def test_opening_freezes_all_but_the_target_and_the_codes(site):
    desk = draft(site)
    desk.open("/desk/studies/my-pilot").press("open").open("/desk/studies/my-pilot/design")
    desk.edit({"recruiting.target": "80", "analysis.primary_outcome": "n_chosen"}, "remove:arms:0")
    desk.edit({"recruiting.target": "80"})
    design = stored(site, "my-pilot")
    assert (design.recruiting.target, len(design.arms)) == (80, 4)
    for analysis in ({"primary_outcome": "n_chosen"}, {"exclude": ["speeder"]}):
        path = design_file(site, "edited", analysis=analysis)
        assert "frozen" in site.run("study", "update", "my-pilot", path, succeeds=False)
    assert (
        stored(site, "my-pilot").analysis
        == design.analysis
        == read_design(BUILTIN["tailoring"]).analysis
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"consent = ", "line 1"),
        (BUILTIN["advice"].read_bytes().replace(b"= 7", b"= 0"), "steps[1].count"),
    ],
    ids=["line", "field"],
)
def test_a_bad_file_names_its_line_or_field(local_site, content, message):
    assert (
        message
        in draft(local_site).press("import", file=(BytesIO(content + b"\n"), "d.toml")).refusal
    )


def test_only_a_study_without_real_households_can_be_deleted(site):
    opened(site, "used")
    site.visitor().consent(study="used")
    assert "has real participants" in site.run("study", "delete", "used", succeeds=False)
    assert "front page" in site.run("study", "delete", "tailoring", succeeds=False)
    site.run("simulate", "advice", "--households", 5)
    site.run("study", "delete", "advice")
    assert "advice" not in site.run("study", "list")
    assert len(site.export("used")["participants"]) == 1


def test_hostile_text_stays_text_on_every_page_and_in_the_export(site, mailbox):
    site.run("setup", "--organiser", HOSTILE, "--contact", HOSTILE)
    desk = (
        draft(site).edit(change="add:steps.2.fields:text").edit(change="add:steps.2.fields:choice")
    )
    texts = dict.fromkeys(desk.values("textarea", "name"), HOSTILE)
    texts["analysis.model"] = f"n_chosen ~ ability # {HOSTILE}"
    names = {"steps.2.fields.0.name": "said", "steps.2.fields.1.name": "pick"}
    desk.edit(texts | names | {"analysis.keep_for": HOSTILE})
    site.run("study", "open", "my-pilot")
    visitor, pages = site.visitor(), []
    pages.append(visitor.open("/s/my-pilot").page)
    pages.append(visitor.consent("ann@example.org", study="my-pilot").answer().page)
    pages.append(visitor.choose("kettle").page)
    pages.append(visitor.submit(visitor.every_radio("1") | {"field-said": HOSTILE}).page)
    site.run("participant", "exclude", "my-pilot", 1, "--reason", HOSTILE)
    for tab in (
        "",
        "/design",
        "/preview",
        "/recruit",
        "/participants",
        "/mail",
        "/results",
        "/export",
        "/simulate",
        "/ethics",
    ):
        pages.append(desk.open(f"/desk/studies/my-pilot{tab}").page)
    pages += [desk.open(f"/desk{path}").page for path in ("", "/setup", "/log")]
    pages.append(desk.open("/desk/studies/my-pilot/preview").press("mail").page)
    pages.append(desk.open(desk.values("iframe", "src")[0]).page)
    assert sum(HOSTILE in page.text for page in pages) >= 10
    assert not [tag for page in pages for tag in page.select("script:not([src]), img[src=x]")]
    [row] = site.export("my-pilot")["participants"]
    assert (row["q_said"], row["exclusion_reason"]) == ("'" + HOSTILE,) * 2


def test_a_form_from_before_the_study_was_opened_is_refused_and_not_dropped(site):
    desk = draft(site)
    site.run("study", "open", "my-pilot")
    assert "frozen" in desk.edit({"consent.statement.en": "Mine"}).refusal and "Mine" in desk.text


def test_arrivals_are_counted_once_a_browser(site):
    site.visitor().open("/").open("/")
    site.visitor().consent()
    with site.app.app_context():
        store_arrivals()
    text = researcher(site).open("/desk/studies/tailoring").text
    assert "2 arrived 1 did not start 1 consented" in text
