import re
import socket
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import pairwise
from threading import Thread
from urllib.parse import urlsplit

import pytest

from tests.support.crowd import Browser, Household, assert_all_stored
from tests.support.desk import PASSWORD, link_in
from tests.support.nginx import CLIENT, Nginx
from tests.support.programs import free_port, wait_for
from tests.support.site import days_later
from tests.support.smtp import body, main_link

pytestmark = [pytest.mark.slow, pytest.mark.alone]

PREFIX = "/energy"


@pytest.fixture
def nginx(tmp_path):
    return Nginx(tmp_path / "nginx", PREFIX)


def public(site, nginx):
    site = site.with_settings(base_url=nginx.base_url)
    site.run("setup", "--organiser", "Our university", "--contact", "study@example.org")
    return site


def ports_that_served(nginx, requests):
    wait_for(lambda: len(nginx.access_log) >= requests)
    return [int(re.search(r"port=(\d+)", line)[1]) for line in nginx.access_log]


def assert_logs_are_clean(folder, *secrets):
    logs = list(folder.rglob("*.log"))
    assert {"main-error.log", "main-access.log", "wattnext.log"} <= {log.name for log in logs}
    for log in logs:
        text = log.read_text()
        assert [each for each in (CLIENT, "198.18.", *secrets) if each in text] == [], text


def test_a_household_moves_between_two_servers_under_a_prefix(site, mailbox, nginx, tmp_path):
    site = other = public(site, nginx)
    site.run("account", "add", "ann")
    if site.settings.database_url:  # then they share nothing else
        other = site.with_settings(instance=tmp_path / "other")
    with site.serve() as one, other.serve() as two, nginx.before(one.port, two.port):
        moving = Household(0, nginx.connection()).walk(PREFIX)
        ports = ports_that_served(nginx, len(moving.seconds))
        assert set(ports) == {one.port, two.port}
        assert all(port != next_port for port, next_port in pairwise(ports))
        assert moving.cookies_set
        for cookie in moving.cookies_set:
            assert {"Secure", "HttpOnly", f"Path={PREFIX}"} <= set(cookie.split("; "))
        links = moving.find(r'(?:href|src|action)="(/[^"]*)"')
        assert links and all(link.startswith(f"{PREFIX}/") for link in links)
        moving.request(moving.find(r'rel="stylesheet" href="([^"]+)"')[0])
        assert moving.request(PREFIX, status=301) == f"{PREFIX}/"
        assert moving.request(f"{PREFIX}/", status=302) == f"{PREFIX}/s/tailoring"

        # nginx drops a forged Host, so one household also takes it to a server directly.
        forging = [
            Household(1, nginx.connection(), Host="forged.example"),
            Household(2, HTTPConnection("127.0.0.1", one.port), Host="forged.example"),
        ]
        for household in forging:
            for _ in household.steps(PREFIX):
                assert "forged.example" not in household.page + str(household.response.headers)
        wait_for(lambda: len(mailbox.plans) == 3)

        stranded = Household(3, nginx.connection())
        for number, _ in enumerate(stranded.steps(PREFIX)):
            if number == 1:
                two.terminate()
                two.wait(30)
        assert any("tries=502, " in line for line in nginx.access_log)
        assert_all_stored(site, [moving, *forging, stranded])

        wait_for(lambda: len(mailbox.plans) == 4)
        with days_later(29):
            wait_for(lambda: site.run("send-due") and len(mailbox.follow_ups) == 4)
        tokens = set()
        for mail in mailbox.messages:
            text = f"{body(mail)} {body(mail, 'html')} {mail['List-Unsubscribe']}"
            for link in set(re.findall(r'https?://[^\s"<>]+', text)):
                assert link.startswith(f"{nginx.base_url}/")
                Browser(nginx.connection()).request(urlsplit(link).path)
            tokens.add(main_link(mail).rpartition("/")[2])

        # What makes nginx write an error: no such file, too large, no server, and plain HTTP.
        private = urlsplit(main_link(mailbox.plans[0])).path
        Browser(nginx.connection()).request(private.removeprefix(PREFIX), status=404)
        Browser(nginx.connection(), **{"Content-Length": "99000000"}).request(private, "a", 413)
        one.terminate()
        one.wait(30)
        Browser(nginx.connection()).request(private, status=502)
        Browser(HTTPConnection("127.0.0.1", nginx.port, 30, (CLIENT, 0))).request(
            private, status=400
        )
        plain = Browser(
            HTTPConnection("127.0.0.1", nginx.plain_port, 30, (CLIENT, 0)), Host="forged.example"
        )
        assert plain.request(private, status=301) == f"https://localhost{private}"
        plain.request(f"/.well-known/acme-challenge{private}", status=404)
        for port in (nginx.port, nginx.plain_port):
            with nginx.socket(port) as garbled:
                garbled.sendall(f"\x16\x03\x01\x00\x05 {private}\r\n\r\n".encode())
                garbled.recv(1000)
    assert_logs_are_clean(tmp_path, *tokens, "household0@", moving.cookies["wattnext"])


def test_the_desk_takes_large_uploads_and_its_exports_are_found(local_site, nginx, tmp_path):
    def upload(size, status):
        fields = {
            '"csrf_token"': token,
            '"action"': "upload",
            '"file"; filename="a.csv"': "x" * size,
        }
        parts = [
            f"--b\r\nContent-Disposition: form-data; name={k}\r\n\r\n{v}\r\n"
            for k, v in fields.items()
        ]
        form = "".join([*parts, "--b--\r\n"])
        desk.request(f"{PREFIX}/desk/measures", form, status, "multipart/form-data; boundary=b")

    site = public(local_site, nginx)
    link = link_in(site.run("account", "add", "ann"))
    # Its second server would refuse every desk page, had it been asked.
    with site.serve() as server, nginx.before(server.port, free_port()):
        desk = Browser(nginx.connection())
        desk.request(link)
        desk.submit(link, {"action": "password", "password": PASSWORD, "again": PASSWORD})
        assert all("Secure" in cookie.split("; ") for cookie in desk.cookies_set)
        desk.request(export := f"{PREFIX}/desk/studies/tailoring/export")
        token = desk.csrf_token
        job = desk.submit(export, {"action": "export", "format": "csv"})
        wait_for(lambda: desk.request(job) or "data-running" not in desk.page, 60)
        desk.request(f"{job}/result")
        assert desk.page.startswith("PK")

        upload(9_990_000, 400)  # read, and found to be no catalogue
        assert "a.csv" in desk.page
        upload(10_000_000, 413)
    assert not any("tries=502" in line for line in nginx.access_log)
    assert_logs_are_clean(tmp_path, link.rpartition("/")[2])


def test_slow_clients_hold_up_no_one(local_site, nginx):
    with (
        public(local_site, nginx).serve() as server,
        nginx.before(server.port),
        ExitStack() as slow,
    ):
        for _ in range(20):  # five times a worker's threads
            slow.callback((connection := nginx.connection()).close)
            headers = {"Content-Length": "999", "Content-Type": "application/x-www-form-urlencoded"}
            connection.request("POST", f"{PREFIX}/s/tailoring", "consent=", headers)
        time.sleep(0.2)
        assert max(Household(0, nginx.connection()).walk(PREFIX).seconds) < 10


def test_a_post_that_a_dying_server_took_is_not_sent_again(nginx):
    def take_and_hang_up(listener):
        with listener.accept()[0] as connection:
            received.append(connection.recv(10_000).decode())

    received = []
    with (
        socket.create_server(("127.0.0.1", 0)) as dying,
        socket.create_server(("127.0.0.1", 0)) as spare,
        nginx.before(dying.getsockname()[1], spare.getsockname()[1]),
    ):
        Thread(target=take_and_hang_up, args=(dying,), daemon=True).start()
        browser = Browser(nginx.connection(), **{"X-Forwarded-For": "198.18.0.1"})
        browser.request(f"{PREFIX}/s/tailoring", "consent=yes", 502)
        spare.setblocking(False)
        with pytest.raises(BlockingIOError):
            spare.accept()
    assert re.findall(r"X-Forwarded-For: (.*)\r", received[0]) == [CLIENT]


def test_a_body_that_the_site_refuses_unread_gets_the_sites_own_answer(local_site, nginx):
    with public(local_site, nginx).serve() as server, nginx.before(server.port):
        for _ in range(30):
            Browser(nginx.connection()).request(f"{PREFIX}/nothing", "a" * 490_000, 404)
            Browser(nginx.connection()).request(f"{PREFIX}/desk/measures", "a" * 5_000_000, 413)
