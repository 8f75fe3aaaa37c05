"""Every route, given missing, repeated, huge and malformed fields, answers with a clear 4xx.

The routes come from the app and the fields from its pages, so a new one is covered as it is added.
"""

import json
import re
import socket
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPResponse
from io import BytesIO
from ipaddress import ip_address
from itertools import count
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import flask
import pytest

from tests.space.population import Population, as_csv
from tests.support.crawl import Crawler, Request, picture, shape
from tests.support.desk import link_in, links, opened, researcher, two_arms
from tests.support.rows import rows_of
from tests.support.site import days_later
from tests.support.smtp import body
from webshop.jobs import background
from webshop.views.strict_request import Fields

pytestmark = pytest.mark.slow
HELD_BACK = ("analyse", "evaluate", "export", "simulate", "plan", "recalibrate", "test")
HELD_BACK += ("train", "train-on-table")

EXCHANGES = count()
HUGE = "9" * 100_000
MALFORMED = ["zz\0zz", "zz\ud800", "٧٣٥", "²", "1e999", "nan", "-7351", str(2**64), HUGE]
FILES = [("x.png", b"\x89PNG\0\xff"), ("x.xlsx", b"PK\3\4"), ("x.toml", b"\xff"), ("x.csv", b"")]
# Any value will do for these, since it is not stored.
NOT_STORED = re.compile(
    r"\w+ (q|room|budget|effort|then)"  # say which page comes next
    r"|hidden confirmed-.*"  # counts only if it equals the amount that was queried
    r"|select (copy|who|outcome)"  # count only with a choice or size beside them
    r"|textarea (yes|no|missing|ignore)|text sheet"  # say how to read a table that is not kept
)
INTAKES = [
    {"name": "weights", "intake": "weights", "ranker": "inferred-utility", "layout": "batches"},
    {"name": "choices", "intake": "choices", "ranker": "tastes", "layout": "table"},
    {"name": "ratings", "intake": "ratings", "ranker": "tastes", "rating_help": "exemplars"},
]
SHORT_STEPS = [
    {"kind": "questions", "count": 1},
    {"kind": "preferences", "choices": 2, "choice_size": 2, "ratings": 2, "ask_since": True},
    {"kind": "shop"},
    {"kind": "rate-again", "count": 1},
]
ONE_QUESTION, SHOP = SHORT_STEPS[0], SHORT_STEPS[2]
OF_THE_PERSON = {
    "feeling": [{"kind": "mood"}, {"kind": "feedback", "asks": "feeling", "count": 2}, SHOP],
    "surprise": [{"kind": "feedback", "count": 1}, SHOP, {"kind": "compare-lists"}],
    "returning": [{"kind": "browse"}, {"kind": "come-back"}, SHOP],
    "members": [{"kind": "together"}, SHOP],
}
FIELDS = [
    {"kind": "choice", "name": "pet", "text": "A pet?", "options": ["Cat", "Dog"]},
    {"kind": "number", "name": "rent", "text": "Your rent?", "high": 5000, "low": 100},
    {"kind": "text", "name": "said", "text": "Anything else?", "required": True},
    {"kind": "check", "name": "reads", "text": "Choose 1.", "expected": 1},
]


def with_every_field(design):
    two_arms(design)
    design["steps"][2]["fields"] = FIELDS
    design["steps"].append(
        {"kind": "information", "name": "last", "title": "Why", "paragraphs": ["To learn."]}
    )


def crawl(site, mailbox, monkeypatch, found):
    """Households in each state of each kind of study, their mail, and then the desk."""
    folder = site.settings.instance.parent
    (folder / "list.csv").write_text("code,arm\nP1,tailored-ascending\n")
    opened(site, "panel", recruiting={"via": "panel", "completion_code": "DONE"})
    opened(site, "list", assignment={"method": "list"})
    opened(site, "personal", recruiting={"via": "personal"})
    opened(site, "within", edit=with_every_field, assignment={"within_subjects": True})
    for arm in INTAKES:
        opened(site, arm["name"], steps=SHORT_STEPS, arms=[arm | {"length": 2}], analysis={})
    for name, steps in OF_THE_PERSON.items():
        layout = "list" if name == "members" else "rows"
        arms = [{"name": n, "ranker": "shuffled", "length": 2, "layout": layout} for n in "ab"]
        within = {"within_subjects": name == "surprise"}
        opened(site, name, steps=[ONE_QUESTION, *steps], arms=arms, analysis={}, assignment=within)
    site.run("study", "create", folder / "within.toml", "--name", "draft")
    links(site, "list", "--list", folder / "list.csv")
    (folder / "survey.csv").write_bytes(survey := as_csv(Population(0.9).table(200)))
    site.run("space", "train", folder / "survey.csv")
    desk = researcher(site)
    desk.open("/desk/setup").press("save", name="The lab", contact="14 010")
    desk.open("/desk/studies/personal/recruit").press("make", count="2")
    desk.open("/desk/studies/within/recruit").press("organiser", logo=(BytesIO(picture()), "a.png"))
    preview = desk.open("/desk/studies/advice/preview").press("mail").url
    job = desk.open("/desk/studies/tailoring/export").press("export").wait().url
    [result] = (site.settings.instance / "exports").glob("*.zip")
    exported = result.read_bytes()
    monkeypatch.setattr(background, "WATTNEXT", ("true",))  # a job would outlive its undoing
    cookies = {"wattnext_desk": desk.client.get_cookie("wattnext_desk", path="/desk").value}

    with rows_of(site) as rows:
        crawler = Crawler(site, rows, found)
        sheet = crawler.send(Request("GET", "/desk/measures.csv", cookies)).data
        crawler.examples["file"].append(("measures.csv", sheet.replace(b"Boil only", b"Boil just")))
        crawler.examples["file"].append(("survey.csv", survey))
        scales = Request("GET", "/desk/studies/draft/questionnaires/experience.csv", cookies)
        own_words = crawler.send(scales).data.replace(b"Choosing here", b"Picking here")
        crawler.examples["questionnaire"] = [("scales.csv", own_words)]
        site.visitor().consent(study="advice")
        crawler.examples["code"] = [min(_column(rows, "participant", "code"))]
        crawler.walk("privacy", "/privacy")
        advised = crawler.walk("advice", "/s/advice")
        crawler.walk("tailoring", "/")
        crawler.walk("within", "/s/within")
        for arm in INTAKES:
            crawler.walk(arm["name"], f"/s/{arm['name']}")
        for name in OF_THE_PERSON:
            crawler.walk(name, f"/s/{name}")
        host = site.visitor().consent(study="members").answer().page.select_one("#invitation")
        crawler.walk("invited", host.text.removeprefix("http://localhost"))
        crawler.walk("list", "/s/list?id=P1")
        own = crawler.walk("panel", "/s/panel?id=5f3a")
        crawler.walk("by id", "/s/panel?id=5f3a")
        again = re.search("/again/[^?]*", links(site, "panel")["Follow-up by id"])[0]
        crawler.walk("blind", f"{again}?id=5f3a")
        crawler.walk("again", f"{again}?id=5f3a", own)
        with days_later(29):
            site.run("send-due")
        for mail in mailbox.plans + mailbox.follow_ups:
            for link in re.findall(r"http://localhost(\S+)", body(mail)):
                crawler.walk("mail", link)
        crawler.walk("next round", "/s/advice/plan", advised)
        newcomer = link_in(site.run("account", "add", "bo"))
        for url in (
            "draft/design",
            "draft",
            "draft/simulate",
            "draft/power",
            "list",
            "list/participants",
            "list/recruit",
            "personal/recruit",
        ):
            crawler.walk("desk", f"/desk/studies/{url}", cookies)
        result.parent.mkdir(exist_ok=True)
        result.write_bytes(exported)  # each erasure deletes it, and only rows are put back
        for url in (job, "/desk/studies/panel/design", preview, newcomer):
            crawler.walk("desk", url, cookies)
    assert not crawler.broken, "\n".join(crawler.broken)
    assert not crawler.unreached, "give crawl() a way to each of these"
    return crawler


def _column(rows, table, name):
    return [value for (value,) in rows.connection.execute(f"SELECT {name} FROM {table}") if value]


def unclear(status, text):
    """What is wrong with a reply to any request at all."""
    if status == 503 and '"troubles"' in text:  # the health check, doing its job
        return None
    if status >= 500 or status == 429:
        return f"answered {status}"
    if status >= 400 and not ("<h1" in text and re.search("<p|<li", text)):
        return f"answered {status} without a page"
    return None


class Sweep:
    def __init__(self, monkeypatch):
        self.faults, self.swept, self.asked = {}, set(), set()
        for method in ("get", "getlist", "__contains__"):
            monkeypatch.setattr(Fields, method, self.noting(getattr(Fields, method)))

    def noting(self, read):
        """Finds the query parameters that a view looks for, whether or not a link has them."""

        def noted(fields, name, *arguments, **options):
            if flask.has_request_context() and fields is vars(flask.request).get("args"):
                self.asked.add(name)
            return read(fields, name, *arguments, **options)

        return noted

    def __call__(self, crawler, request):
        rule, parts = crawler.route(request)
        saved = crawler.rows.read()
        self.asked.clear()
        changed = crawler.attempt(request, saved)[1]
        if changed and request.method == "GET" and rule.endpoint != "desk.job_result":  # logged
            self.faults.setdefault(f"GET {rule.rule} changed the database", [])
        if request.method == "POST" and "/desk" not in rule.rule:
            self.replay(crawler, request, saved, changed)
        for label, variant, verdict in [
            *self.addresses(rule, parts, request, self.asked),
            *self.forms(rule, request),
        ]:
            reply, changed = crawler.attempt(variant, saved)
            changed.pop("login_attempt", None)
            fault = unclear(reply.status_code, reply.data.decode(errors="replace"))
            if changed and not fault:
                fault = "refused, yet stored" if reply.status_code >= 400 else verdict(changed)
            elif reply.status_code < 400 and verdict is refused:
                fault = "accepted"
            if fault:
                key = f"{request.method} {rule.rule} [{request.button}] {label[0]}: {fault}"
                self.faults.setdefault(key, []).append(ascii(label[1])[:24])

    def replay(self, crawler, request, saved, once):
        """Back or a double click leaves one record."""
        crawler.send(request)
        crawler.send(request)
        twice = crawler.rows.put_back(saved)
        if more := [table for table, new in twice.items() if len(new) > len(once.get(table, ()))]:
            self.faults[f"POST {request.url} [{request.button}] is stored twice"] = more

    def is_new(self, *key):
        return key not in self.swept and not self.swept.add(key)

    def addresses(self, rule, parts, request, asked):
        url = urlsplit(request.url)
        verdict = anything if "lang=" in url.query else nothing  # any page switches the language
        for name, value in parts.items():
            if value is not None and self.is_new(rule.rule, request.method, name):
                for bad in ("zz\0", "\ud800", "٧٣٥", "-1", str(2**64), "9" * 5000, "unknown"):
                    head, _, tail = url.path.rpartition(f"{value}")
                    path = head + quote(bad, errors="surrogatepass") + tail
                    yield (f"<{name}>", bad), replace(request, url=f"{path}?{url.query}"), verdict
        query = dict(parse_qsl(url.query))
        for name in sorted({*query, *asked}):
            if self.is_new(rule.endpoint.replace("private", "visit"), request.method, "?", name):
                for bad in ([], [query.get(name, "1"), "2"], *([v] for v in ["", *MALFORMED])):
                    changed = urlencode(query | {name: bad}, True, errors="surrogatepass")
                    variant = replace(request, url=f"{url.path}?{changed}")
                    # In a household's form, these say who sends it and which round it is for.
                    counts = name in query and "lang" not in query and "/desk" not in rule.rule
                    verdict = nothing if len(bad) > 1 else as_typed(bad[0]) if bad else anything
                    yield (f"?{name}", bad), variant, verdict if counts else anything

    def forms(self, rule, request):
        sent, page = dict(reversed(request.fields)), rule.endpoint.replace("private", "visit")
        for name, box in request.boxes.items():
            kind = box.get("type", box.name)
            # The design's form is long, and reads all the controls of one kind with the same code.
            is_long = len(set(map(shape, request.boxes))) > 30
            known_as = re.sub(r".*\.", "", shape(name)) if is_long else shape(name)
            button = request.button if kind == "button" or len(request.boxes) < 9 else ""
            unread = kind == "file" and request.button == "reset"
            if name == "csrf_token" or unread or (is_long and request.button and kind != "button"):
                continue
            if not self.is_new(rule.rule, shape(button), known_as, kind):
                continue
            in_full = self.is_new(page, known_as, kind)
            for values, verdict in variants(name, box, kind, sent.get(name), in_full):
                yield (name, values), request.with_field(name, values), verdict


def variants(name, box, kind, good, in_full):
    """Each is the values to send for one field, and what may come of it."""
    if kind == "file":
        for bad in ([], ["text"], *([file] for file in FILES), [("x" * 999 + "\0.csv", b"a")]):
            yield bad, anything if bad in ([], ["text"]) else refused
        yield [good, FILES[0]], refused
        return
    form = box.find_parent("form")
    free = kind in ("text", "textarea", "email", "search", "password")
    optional = NOT_STORED.fullmatch(f"{kind} {name}")
    required = (
        kind == "radio"
        or box.has_attr("required")
        or (kind == "button" and form and not form.select("button:not([name])"))
        or (kind == "hidden" and good and name not in ("ever_ticked", "as_draft", "events"))
    ) and not (optional or name.endswith((".en", ".nl")))
    yield [], refused if required else anything
    yield [""], refused if required else anything
    in_rows = form and len(form(attrs={"name": name})) > 1 and kind not in ("radio", "button")
    if good is not None and kind != "checkbox" and not in_rows:
        others = [each.get("value") for each in (form or box)(attrs={"name": name}) + box("option")]
        other = next((each for each in others if each not in (good, None)), f"{good}1")
        yield [good, other], anything if optional else refused
    yield [FILES[0]], refused if required else anything
    for bad in MALFORMED if in_full else ["1e999", HUGE]:
        if optional or kind == "password":
            yield [bad], anything
        else:
            yield [bad], as_typed(bad) if free or name.endswith((".en", ".nl")) else refused


def anything(changed):
    return None


def nothing(changed):
    return "stored something"


def refused(changed):
    return "accepted"


def as_typed(text):
    def verdict(changed):
        stored = " ".join(str(cell) for rows in changed.values() for row in rows for cell in row)
        kept = text.replace("\0", "")
        found = kept in stored or json.dumps(kept)[1:-1] in stored
        return None if found else "stored as something else"

    return verdict


def test_every_field_of_every_route(site, mailbox, monkeypatch):
    crawler = crawl(site, mailbox, monkeypatch, sweep := Sweep(monkeypatch))
    print(f"{len(crawler.reached)} routes and methods, {next(crawler.sent)} requests")
    assert not sweep.faults, "\n".join(f"{key} {v}" for key, v in sweep.faults.items())


def exchange(port, line, headers, content=b""):
    # From many addresses, as a proxy would say, or a rate limit would answer for the view.
    headers = {"X-Forwarded-For": str(ip_address("127.1.0.0") + next(EXCHANGES))} | headers
    head = [line + " HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items() if v is not None)]
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
        with suppress(ConnectionError):  # the server may answer before it has read it all
            connection.sendall("\r\n".join([*head, "", ""]).encode("latin-1") + content)
            if int(str(headers.get("Content-Length") or 0).strip("-x")) > len(content):
                with suppress(OSError):  # and may have hung up by now
                    connection.shutdown(socket.SHUT_WR)
        reply = HTTPResponse(connection, method=line.split()[0])
        try:
            reply.begin()
            return reply.status, reply.read().decode(errors="replace")
        except ConnectionError:
            return None, ""


def chunked(content):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(content), content) if content else b"0\r\n\r\n"


ODD_HEADERS = [
    {"Cookie": 'wattnext=\xff\xfe.; wattnext_desk="\\377\\000; =;;'},
    {"Cookie": "wattnext=a\0b"},
    {"Host": "\xff:x"},
    {"Range": "bytes=999999999-"},
    {"Range": "bytes=5-2,x", "If-Range": "\xff", "If-Modified-Since": "1 Jan 99999999999 0:0"},
    {"Range": "bytes=0-1", "If-Range": "1 Jan 99999999999 0:0"},
    {"Range": "bytes=0-0", "Accept-Encoding": "gzip", "If-None-Match": '"\xff'},
    {
        "Accept-Language": "\xff;q=nan,;q=1e999,*;q=-1",
        "Accept": "/;;q",
        "User-Agent": "\xff" * 9000,
    },
    {"Accept-Encoding": "gzip;q=x, ;q=, br;q=nan;q", "X-Forwarded-For": "\xff, ,", "Origin": "["},
]


def over_the_wire(request):
    """Each is a name, what to send, and whether the form in it is damaged."""
    kind, content = request.encoded() if request.method == "POST" else (None, b"")
    line, path = f"{request.method} {request.url}", urlsplit(request.url).path
    plain = {"Host": "localhost", "Cookie": request.cookie_header, "Connection": "close"}
    headers = plain | {"Content-Type": kind, "Content-Length": len(content)}
    for odd in ODD_HEADERS:
        yield ascii(odd)[:40], (line, headers | odd, content), False
    for end in ("\xff", "%ff%00", "?\xff=\xfe", "?\xc3\xa9&lang=%ff%00&%", "?" + "a" * 70_000):
        yield ascii(end[:20]), (f"{request.method} {path}{end}", headers, content), False
    for method in ("PUT", "TRACE", "OPTIONS", "BREW"):
        yield method, (f"{method} {request.url}", plain), False
    if not request.fields or request.method != "POST":
        return
    streamed = headers | {"Content-Length": None, "Transfer-Encoding": "chunked"}
    parts_kind, parts = replace(request, multipart=True).encoded()
    padded = content + b"&pad=" + b"a" * (10_000_000 if path.startswith("/desk") else 500_000)

    def sized(kind, content):
        return plain | {"Content-Type": kind, "Content-Length": len(content)}, content

    damaged = {
        "cut short": (headers | {"Content-Length": len(content) + 9}, content),
        "negative length": (headers | {"Content-Length": "-1"}, content),
        "vast length": (headers | {"Content-Length": 2**62}, content),
        "chunked": (streamed, chunked(content)),
        "broken chunk": (streamed, chunked(content)[:-5] + b"zz\r\n"),
        "too long": sized(kind, padded),
        "no type": (headers | {"Content-Type": None}, content),
        "JSON": (headers | {"Content-Type": "application/json"}, content),
        "no boundary": (headers | {"Content-Type": "multipart/form-data"}, content),
        "not UTF-8": sized(kind, content.replace(b"=", b"=\xff")),
        "half the parts": sized(parts_kind, parts[:-30]),
        "nameless part": sized(parts_kind, parts.replace(b"Content-Disposition", b"X", 1)),
    }
    for name, rest in damaged.items():
        yield name, (line, *rest), True
    yield "no length", (line, headers | {"Content-Length": None}, content), False
    yield "sound", (line, *sized(parts_kind, parts)), False


def test_what_only_a_real_server_sees(site, mailbox, monkeypatch):
    faults, statuses, done = {}, Counter(), set()

    def found(crawler, request):
        rule = crawler.route(request)[0].rule
        # A job that the server starts cannot be undone, and it has no way to send a test mail.
        held_back = request.button in HELD_BACK
        if (key := (rule, request.method, request.multipart)) in done:
            return
        done.add(key)
        saved = crawler.rows.read()
        for name, sent, is_damaged in over_the_wire(
            request.with_field("action", ["none"]) if held_back else request
        ):
            for _ in range(3):  # the server's scheduler writes too, but not each time
                status, text = exchange(server.port, *sent)
                changed = sent[0].startswith("POST") and crawler.rows.put_back(saved)
                if not (changed and is_damaged):
                    break
            statuses[status and status // 100] += 1
            # Granian itself refuses what is not HTTP, with no page; a browser cannot send that.
            fault = status and (text or status >= 500) and unclear(status, text)
            if status is None and not is_damaged and len(sent[0]) < 65_000 and "x00" not in name:
                fault = "no answer"
            if is_damaged and (changed or (status and status < 400)):
                fault = f"accepted with {status}"
            if name == "sound" and not held_back and not (status and status < 400):
                fault = f"a sound form got {status}"
            if fault:
                faults.setdefault(f"{name}: {fault}", []).append(f"{request.method} {rule}")

    # Public and without SMTP, it leaves the outbox to the test.
    public = site.with_settings(base_url="http://site.example", smtp_url="")
    with public.serve("--workers", "1") as server:
        crawl(site, mailbox, monkeypatch, found)
        print(f"{len(done)} requests damaged; replies by class: {dict(statuses)}")
        assert not faults, "\n".join(f"{key} {len(v)} {v[:4]}" for key, v in faults.items())
