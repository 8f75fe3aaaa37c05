"""Headers, cookies, links and rates."""

import re

import pytest
from limits import parse

from tests.support.desk import researcher
from tests.support.stored import on_disk, took_part
from webshop.views import rates

STARTS = rates.LIMITS["landing.study"].amount


def test_behind_https_every_answer_has_strict_headers_and_secure_cookies(local_site):
    site = local_site.with_settings(base_url="https://example.org")
    site.run("setup", "--organiser", "Town", "--contact", "0123")
    client = site.app.test_client()
    for path in ("/s/tailoring", "/desk/login", "/privacy", "/health", "/no", "/static/site.css"):
        headers = client.get(path).headers
        assert "default-src 'self'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "no-referrer"
        assert headers["Strict-Transport-Security"]
    desk = researcher(site)
    for cookie in (
        client.get_cookie("wattnext"),
        desk.client.get_cookie("wattnext_desk", path="/desk"),
    ):
        assert cookie.secure and cookie.http_only and cookie.same_site == "Lax"


def test_no_link_or_redirect_follows_the_host_header(local_site):
    visitor = took_part(local_site)
    client = local_site.app.test_client()
    link = visitor.values("a.link", "href")[0].removeprefix("http://localhost")
    forged = {"Host": "evil.example", "X-Forwarded-Host": "evil.example"}
    for path in ("/", "/s//tailoring", "/desk", "/desk/", link, f"{link}/plan/data", "/privacy/"):
        response = client.get(path, headers=forged)
        assert "evil" not in response.text + str(response.headers)
    assert not re.search(r'href="/[/\\]', client.get("/%5Cevil.example").text)


def test_no_ip_address_or_user_agent_is_stored(local_site):
    visitor = local_site.visitor(
        REMOTE_ADDR="203.0.113.7", HTTP_X_FORWARDED_FOR="203.0.113.8", HTTP_USER_AGENT="Zebra/1"
    )
    visitor.consent("ann@example.org").answer().finish()
    assert not re.search(rb"203\.0\.113|Zebra", on_disk(local_site))


def test_300_students_behind_one_address_start_in_the_same_minute(local_site):
    for _ in range(300):
        client = local_site.app.test_client()
        token = re.search(r'csrf_token" value="(.*?)"', client.get("/s/tailoring").text)[1]
        form = {"csrf_token": token, "consent": "yes"}
        assert client.post("/s/tailoring", data=form).status_code == 303
    assert STARTS >= 10 * 300


@pytest.mark.parametrize(
    ("first", "second", "the_same"),
    [
        (("127.0.0.1", "8.8.8.8"), ("127.0.0.1", "9.9.9.9"), False),
        (("127.0.0.1", "8.8.8.8"), ("127.0.0.1", "9.9.9.9, 8.8.8.8"), True),
        (("8.8.8.8", ""), ("8.8.8.8", "9.9.9.9"), True),
        (("2a00:1::1", ""), ("2a00:1::2", ""), True),
        (("::ffff:8.8.8.8", ""), ("::ffff:9.9.9.9", ""), False),
    ],
)
def test_past_the_limit_only_that_client_is_refused(
    local_site, monkeypatch, first, second, the_same
):
    def visitor(peer, forwarded):
        return local_site.visitor(REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)

    monkeypatch.setitem(rates.LIMITS, "landing.study", parse("1 per 10 minutes"))
    started = visitor(*first).consent()
    other = visitor(*second).consent()
    assert other.status == (429 if the_same else 200)
    assert ("try again in ten minutes" in other.text) == the_same
    assert started.answer().step == "shop"  # whoever has started can finish


def test_a_proxy_without_a_base_url_is_trouble(local_site):
    response = local_site.app.test_client().get("/health", headers={"X-Forwarded-For": "8.8.8.8"})
    assert response.status_code == 503 and "WATTNEXT_BASE_URL" in response.text
