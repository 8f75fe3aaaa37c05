from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.desk import PASSWORD, Researcher, link_in, researcher
from tests.support.site import days_later
from webshop.accounts.people import first_link

EXAMPLES = {
    "name": "tailoring",
    "number": 1,
    "kind": "svg",
    "form": "csv",
    "preview": "p",
    "secret": "s",
    "step_name": "experience",
}


def log_in(site, name="ann", password=PASSWORD):
    return Researcher(site.app).open("/desk").press("login", name=name, password=password)


def test_every_desk_route_but_two_needs_a_log_in(local_site):
    app, stranger = local_site.app, Researcher(local_site.app)
    researcher(local_site)
    token = stranger.open("/desk").values("[name=csrf_token]")[0]
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/desk")]
    unguarded = set()
    for rule in rules:
        path = rule.build({name: EXAMPLES[name] for name in rule.arguments})[1]
        for method in rule.methods & {"GET", "POST"}:
            reply = stranger.client.open(path, method=method, data={"csrf_token": token})
            if reply.location != "/desk/login":
                unguarded.add(rule.endpoint)
    assert len(rules) > 20 and unguarded == {"desk.login", "desk.use_link"}


def test_a_change_needs_the_csrf_token(local_site):
    desk = researcher(local_site)
    assert desk.open("/desk/studies/tailoring", "POST", {"action": "close"}).status == 400
    assert "tailoring: open" in local_site.run("study", "list")


def test_the_first_link_works_once_even_when_sent_at_once(site):
    with site.app.app_context():
        link = f"/desk/link/{first_link()}"
    tabs = [Researcher(site.app).open(link) for _ in range(3)]
    assert "12 to 200" in tabs[0].press("password", name="x1", password="a", again="a").refusal

    def create(number):
        return (
            tabs[number].press("password", name=f"u{number}", password=PASSWORD, again=PASSWORD).url
        )

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(create, range(3))).count("/desk/setup") == 1
    assert len(site.run("account", "list").splitlines()) == 1
    with site.app.app_context():
        assert first_link() is None


def test_guessing_is_throttled_alike_for_known_and_unknown_names(site):
    researcher(site)
    for name in ("ann", "nobody"):
        refusals = [log_in(site, name, "guess").refusal for _ in range(6)]
        assert ["Too many" in each for each in refusals] == [False] * 5 + [True]
    assert "Too many" in log_in(site, " ANN ").refusal
    with days_later(16 / 24 / 60):
        assert log_in(site, " ANN ").page.h1.text == "Studies"


@pytest.mark.parametrize("ending", ["reset", "remove", "logout", "time"])
def test_a_log_in_ends(site, ending):
    desk = researcher(site)
    cookie = desk.client.get_cookie("wattnext_desk", path="/desk")
    assert cookie.http_only and desk.open("/desk").page.h1.text == "Studies"
    if ending == "logout":
        desk.submit(selector="header form")
    elif ending != "time":
        site.run("account", ending, "ann")
    with days_later(0.6 if ending == "time" else 0):
        assert desk.open("/desk").url == "/desk/login"


def test_next_household_also_logs_a_coach_out(local_site):
    tablet = researcher(local_site).open("/s/advice?shared").consent(study="advice")
    assert tablet.submit(selector=".next-household").open("/desk").url == "/desk/login"


def test_a_colleague_gets_a_link_and_a_reset_replaces_the_password(site):
    desk = researcher(site).open("/desk/accounts").press("add", name="Bob@example.org")
    bob = Researcher(site.app).open(link_in(desk.text))
    bob.press("password", password=PASSWORD, again=PASSWORD)
    link = link_in(site.run("account", "reset", "bob@example.org"))
    assert "wrong" in log_in(site, "bob@example.org").refusal
    with days_later(4):
        assert "expired" in Researcher(site.app).open(link).refusal
    Researcher(site.app).open(link).press("password", password="n" * 12, again="n" * 12)
    assert log_in(site, "bob@example.org", "n" * 12).page.h1.text == "Studies"


def test_a_public_site_admits_no_one_until_it_names_an_organiser(local_site):
    public = local_site.with_settings(base_url="http://example.org")
    assert "yet to name its organiser" in public.visitor().open("/").text
    desk = researcher(public)
    assert "Give both" in desk.press("save", name="Town", contact=" ").refusal
    desk.press("save", name="Town", contact="14 010", purpose="advice")
    visitor = public.visitor().open("/")
    assert (visitor.url, visitor.status) == ("/s/advice", 200)
    public.run("study", "organiser", "advice", "--name", "Co-op")
    public.run("setup", "--organiser", "City", "--contact", "14 020")
    public.run("study", "create", "calibration", "--open")
    footers = [public.visitor().open(f"/s/{n}").page.footer.text for n in ("advice", "calibration")]
    assert "Co-op. Questions? 14 020" in footers[0] and "City. Questions? 14 020" in footers[1]


def test_changes_and_exports_are_logged_with_who_made_them(site):
    site.visitor().consent()
    desk = researcher(site).open("/desk/studies/tailoring").press("pause")
    site.export()
    desk.open("/desk/studies/tailoring/export").press("export", format="csv").wait()
    assert desk.client.get(desk.values("#job a", "href")[0]).data.startswith(b"PK")
    assert [line.split(" ", 2)[2] for line in site.run("log").splitlines()][2:] == [
        "ann [tailoring]: paused it",
        "command line [tailoring]: exported the data as csv",
        "ann [tailoring]: exported the data as csv",
        "ann [tailoring]: downloaded an export",
    ]
    assert "downloaded an export" in desk.open("/desk/log").text
