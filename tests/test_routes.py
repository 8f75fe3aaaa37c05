"""What holds for every route. tests/slow/test_bad_requests.py tries each field of each."""

import re
from io import BytesIO
from itertools import product

import pytest

from tests.support.advice import advised, top
from tests.support.crawl import picture
from tests.support.desk import link_in, links, opened, researcher
from tests.support.rows import rows_of
from tests.support.site import days_later
from tests.support.smtp import body
from webshop.jobs import background
from webshop.models.outbox import MailKind

# A secret in the path does a CSRF token's job.
HAVE_A_SECRET = ("/my/<word:token>", "/follow-up/<word:token>", "/again/<word:name>/<word:key>")
URLENCODED = "application/x-www-form-urlencoded"


def test_every_post_without_a_secret_in_its_path_needs_this_browsers_csrf_token(local_site):
    desk = researcher(local_site).consent()
    own, foreign = (
        each.open("/back").values("[name=csrf_token]")[0] for each in (desk, local_site.visitor())
    )
    rules = [rule for rule in local_site.app.url_map.iter_rules() if "POST" in rule.methods]
    guarded = [rule for rule in rules if not rule.rule.startswith(HAVE_A_SECRET)]
    assert len(guarded) > 20

    def is_refused(rule, **data):
        reply = desk.client.post(re.sub("<.*?>", "tailoring", rule.rule), data=data)
        return reply.status_code == 400 and "could not recognise your browser" in reply.text

    for rule in guarded:
        assert is_refused(rule) and is_refused(rule, csrf_token=foreign), rule
    for rule in sorted(guarded, key=lambda rule: rule.endpoint == "landing.next_household"):
        assert not is_refused(rule, csrf_token=own), rule


def test_get_and_head_change_nothing_on_any_route_or_mailed_link(local_site, mailbox, monkeypatch):
    site = local_site.with_settings(smtp_url=mailbox.url, base_url="http://localhost")
    monkeypatch.setattr(background, "WATTNEXT", ("true",))  # quicker to run the job here
    opened(site, "panel", recruiting={"via": "panel", "completion_code": "DONE"})
    household = advised(site, email="ann@example.org")
    household.choose(*top(household)[:2])
    site.visitor().consent("bo@example.org").answer().finish("kettle")
    opened(site, "segments", "segments")
    site.visitor().consent("cy@example.org", study="segments").answer().answer("3").submit()
    for days in (29, 37):
        with days_later(days):
            site.run("send-due")
    desk = researcher(site)
    desk.open("/desk/studies/advice/recruit").press("organiser", logo=(BytesIO(picture()), "a.png"))
    preview = desk.open("/desk/studies/advice/preview").press("mail").step
    desk.open("/desk/studies/advice/export").press("export")
    site.run("run-job", 1)

    mailed = {
        link
        for mail in mailbox.messages
        for text in (body(mail), body(mail, "html"), mail["List-Unsubscribe"] or "")
        for link in re.findall(r'http://localhost(/[^\s"<>]*)', text)
    }
    examples = {
        "name": ["advice", "panel"],
        "token": {link.split("/")[2] for link in mailed if link.count("/") > 1},
        "step_name": ["home", "questions", "shop", "experience", "come-back"],
        "key": re.findall(r"/again/panel/(\w+)", links(site, "panel")["Follow-up by id"]),
        "secret": [link_in(site.run("account", "add", "bo")).rpartition("/")[2]],
        "preview": [preview],
        "kind": ["svg", "plan"],
        "number": [0, 1],
        "form": ["csv"],
        "filename": ["site.css"],
    }
    with rows_of(site) as rows:
        before = rows.read()
        assert {kind for (kind,) in rows.connection.execute("SELECT kind FROM mail")} == {*MailKind}
        for link in mailed:
            for method in ("HEAD", "GET"):
                reply = site.app.test_client().open(link, method=method, follow_redirects=True)
                assert reply.status_code == 200 and rows.read() == before, link
        for rule in site.app.url_map.iter_rules():
            if "GET" not in rule.methods:
                continue
            client, names = (desk if "/desk" in rule.rule else household).client, rule.arguments
            paths = (
                re.sub(r"<[^>]*?(\w+)>", r"{\1}", rule.rule).format(**dict(values))
                for values in product(*([(name, v) for v in examples[name]] for name in names))
            )
            found = [path for path in paths if client.head(path).status_code != 404]
            assert found and rows.read() == before, rule
            assert client.get(found[0], buffered=True).status_code < 500, rule
            # The desk's log says who downloaded an export.
            expected = ["log_entry"] * (rule.endpoint == "desk.job_result")
            assert list(rows.put_back(before)) == expected, rule


def test_mailed_links_start_with_the_base_url_whatever_host_was_asked(local_site, mailbox):
    base = "http://localhost:8080/energy"
    site = local_site.with_settings(smtp_url=mailbox.url, base_url=base)
    visitor = site.visitor().open("http://upstream.example/energy/s/tailoring")
    action, data = visitor.form({"consent": "yes", "email": "ann@example.org", "follow_up": "yes"})
    visitor.client.post(f"http://upstream.example{action}", data=data)
    with days_later(29):
        site.run("send-due")
    [mail] = mailbox.follow_ups
    text = body(mail) + body(mail, "html") + mail["List-Unsubscribe"]
    found = re.findall(r'https?://[^\s"<>]+', text)
    assert len(found) > 3 and all(link.startswith(f"{base}/") for link in found)


@pytest.mark.parametrize(
    ("rest", "headers", "status"),
    [
        ("consent=no", {}, 400),
        ("consent=yes&email=a@example.org&email=b@example.org", {}, 400),
        ("consent=yes&email=a@example.org&follow_up=no", {}, 400),
        ("consent=yes&note=%ff", {}, 400),
        ("consent=yes", {"Content-Type": "text/plain"}, 415),
        ("consent=yes", {"Transfer-Encoding": "chunked"}, 411),
    ],
)
def test_a_form_that_can_be_read_in_two_ways_or_none_enrols_no_one(
    local_site, rest, headers, status
):
    visitor = local_site.visitor().open("/")
    action, hidden = visitor.form()
    sent = f"csrf_token={hidden['csrf_token']}&{rest}"
    reply = visitor.client.post(action, data=sent, headers={"Content-Type": URLENCODED} | headers)
    assert reply.status_code == status and "<h1" in reply.text
    assert visitor.open("/").step == "tailoring"


def test_a_repeated_parameter_that_the_site_does_not_read_turns_no_one_away(local_site):
    visitor = local_site.visitor().open("/?utm_source=a&utm_source=b&lang=nl&lang=en")
    assert visitor.submit({"consent": "yes"}).step == "questions"
