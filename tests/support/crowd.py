"""Households over real HTTP that cost little CPU, and remember what the server acknowledged."""

import gzip
import html
import re
import time
from collections import defaultdict
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from random import Random
from urllib.parse import urlencode, urlsplit

from sqlalchemy import select

from webshop.models.database import db
from webshop.models.participants import Address

EXPORTED = {"yes": "1", "no": "0", "na": ""}
FIRST_ADDRESS = ip_address("198.18.0.1")  # a range kept for benchmarks; it is only a header


class Browser:
    """Follows no redirect by itself: every status is the expected one, or the test fails."""

    def __init__(self, connection, **headers):
        self.connection, self.cookies, self.page = connection, {}, ""
        self.headers = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64)", "Accept-Encoding": "gzip"}
        self.headers |= headers
        self.cookies_set, self.seconds = [], []

    def request(self, path, body=None, status=200, kind="application/x-www-form-urlencoded"):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = self.headers | {"Cookie": cookie} | ({"Content-Type": kind} if body else {})
        started = time.monotonic()
        self.response, content = self.exchange("POST" if body else "GET", path, body, headers)
        self.seconds.append(time.monotonic() - started)
        if self.response.getheader("Content-Encoding") == "gzip":
            content = gzip.decompress(content)
        self.page = content.decode(errors="replace")
        assert self.response.status == status, f"{path}: {self.response.status}\n{self.page}"
        for line in self.response.headers.get_all("Set-Cookie", []):
            name, value = line.split(";")[0].split("=", 1)
            self.cookies[name] = value
            self.cookies_set.append(line)
        return (self.response.getheader("Location") or "").partition("#")[0]

    def exchange(self, method, path, body, headers):
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        return response, response.read()

    def find(self, pattern):
        return list(dict.fromkeys(map(html.unescape, re.findall(pattern, self.page))))

    @property
    def csrf_token(self):
        return self.find(r'name="csrf_token" value="([^"]+)"')[0]

    def submit(self, path, fields):
        """Returns where the server sends it next, which is its acknowledgement."""
        return self.request(path, urlencode({"csrf_token": self.csrf_token} | fields, True), 303)


class Household(Browser):
    """Walks the four-condition study with answers of its own."""

    def __init__(self, number, connection, **headers):
        super().__init__(connection, **{"X-Forwarded-For": str(FIRST_ADDRESS + number)} | headers)
        self.email, self.random = f"household{number}@example.org", Random(number)
        self.acknowledged = {}

    @classmethod
    def at(cls, url, number):
        return cls(number, HTTPConnection(urlsplit(url).netloc, timeout=60))

    def walk(self, prefix=""):
        for _ in self.steps(prefix):
            pass
        return self

    def steps(self, prefix=""):
        """Yields after each form. It never answers a step again, which would hide a loss."""
        study, pick = f"{prefix}/s/tailoring", self.random

        def send(page, fields, onward, **record):
            assert self.submit(study + page, fields) == study + onward
            self.acknowledged |= record
            self.request(study + onward)

        self.request(study)
        yield send("", {"consent": "yes", "email": self.email, "follow_up": "yes"}, "/questions")

        said = {each: pick.choice(list(EXPORTED)) for each in self.find(r'name="answer-([^"]+)"')}
        fields = {f"answer-{measure}": answer for measure, answer in said.items()}
        answers = {measure: EXPORTED[answer] for measure, answer in said.items()}
        yield send("/questions", fields, "/shop", answers=answers)

        chosen = pick.sample(self.find(r'name="add" value="([^"]+)"'), pick.randint(1, 5))
        yield send("/shop", {"add": chosen}, "/experience", choices=dict.fromkeys(chosen, ""))

        ratings = {item: str(pick.randint(1, 7)) for item in self.find(r'name="item-([^"]+)"')}
        fields = {f"item-{item}": rating for item, rating in ratings.items()}
        yield send("/experience", fields, "/plan", questionnaires=ratings)
        self.connection.close()


class PatientHousehold(Household):
    """Sends a request again when no answer came, as a person presses Reload."""

    cut_off = 0  # requests that a server took and never answered

    def exchange(self, *request):
        deadline = time.monotonic() + 120
        while True:
            try:
                return super().exchange(*request)
            except (ConnectionError, HTTPException) as error:
                assert time.monotonic() < deadline, "the server did not come back"
                self.cut_off += not isinstance(error, ConnectionRefusedError)
                self.connection.close()
                time.sleep(0.1)


def assert_all_stored(site, households):
    """The export holds exactly what each household was told had been saved, and no one else."""
    tables, stored = site.export(), defaultdict(lambda: defaultdict(list))
    with site.app.app_context():
        emails = {str(row.participant_id): row.email for row in db.session.scalars(select(Address))}
    for table, key, value in (
        ("answers", "measure_id", "answer"),
        ("choices", "measure_id", "implemented"),
        ("questionnaires", "item", "value"),
    ):
        for row in tables[table]:
            stored[emails[row["participant_id"]]][table].append((row[key], row[value]))
    assert [row["completed"] for row in tables["participants"]] == ["1"] * len(households)
    for household in households:
        found = {table: sorted(rows) for table, rows in stored[household.email].items()}
        sent = {table: sorted(rows.items()) for table, rows in household.acknowledged.items()}
        assert len(sent) == 3 and found == sent, household.email
