"""Finding every working request of a site, by following its links and filling in its forms."""

import re
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import count, product
from urllib.parse import urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup
from PIL import Image
from sqlalchemy import event
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from tests.support.desk import PASSWORD
from webshop.catalogue import builtin_catalogue
from webshop.designs import BUILTIN
from webshop.models.database import db

MEASURE = re.compile("|".join(sorted(builtin_catalogue().by_id, key=len, reverse=True)))


def shape(name):
    """The same for fields that differ only in their measure or number."""
    return re.sub(r"\d+", "N", MEASURE.sub("M", name))


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    cookies: dict
    fields: tuple = ()  # of (name, value); a file's value is (its name, its bytes)
    boxes: dict = field(default_factory=dict)  # the page's element for each field
    button: str = ""
    multipart: bool = False

    def with_field(self, name, values):
        """In the place of the first of that name."""
        fields = list(self.fields)
        place = next((n for n, each in enumerate(fields) if each[0] == name), len(fields))
        fields[place : place + 1] = [(name, value) for value in values]
        return replace(self, fields=tuple(fields))

    def encoded(self):
        """The Content-Type and the body."""
        if not (self.multipart or any(isinstance(value, tuple) for _, value in self.fields)):
            body = urlencode(self.fields, errors="surrogatepass")
            return "application/x-www-form-urlencoded", body.encode()
        parts = MultiDict(
            (name, FileStorage(BytesIO(v[1]), v[0]) if isinstance(v, tuple) else _masked(v))
            for name, v in self.fields
        )
        body = encode_multipart(parts, "boundary")[1].replace(b"(surrogate)", b"\xed\xa0\x80")
        return "multipart/form-data; boundary=boundary", body

    @property
    def cookie_header(self):
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())


def _masked(text):
    return text.replace("\ud800", "(surrogate)")


class Crawler:
    """Calls `found` with each new request that works, in the state in which it works."""

    def __init__(self, site, rows, found):
        self.app, self.rows, self.found = site.app, rows, found
        self.client = self.app.test_client(use_cookies=False)
        self.routes = self.app.url_map.bind("localhost")
        self.seen, self.reached, self.broken = set(), set(), []
        self.sent, self.wrote = count(), False
        self.examples = {
            "name": ["pilot", "ann"],
            "email": ["bo@example.org"],
            "password": [PASSWORD],
            "again": [PASSWORD],
            "contact": ["lab@example.org"],
            "who": ["bo@example.org"],
            "reason": ["A colleague"],
            "recruiting.target": ["100"],
            "file": [
                ("design.toml", BUILTIN["advice"].read_bytes()),
                ("codes.csv", b"code,arm\nP9,tailored-ascending\n"),
                ("codes.csv", b"code\nP9\n"),
                ("answers.csv", b"a,b,c,d,e\n" + b"1,0,1,0,1\n0,1,1,0,0\n" * 25),
            ],
            "logo": [("logo.png", picture())],
        }
        with self.app.app_context():
            event.listen(db.engine, "before_cursor_execute", self._note_write)

    def _note_write(self, _connection, _cursor, statement, *_):
        self.wrote |= not statement.startswith(("SELECT", "BEGIN"))

    def send(self, request):
        kind, body = request.encoded() if request.method == "POST" else (None, None)
        number = next(self.sent)  # from many addresses, or a rate limit would answer for the view
        return self.client.open(
            request.url,
            method=request.method,
            data=body,
            content_type=kind,
            headers={"Cookie": request.cookie_header},
            environ_base={"REMOTE_ADDR": f"127.1.{number // 250 % 250}.{number % 250 + 1}"},
            buffered=True,
        )

    def attempt(self, request, saved):
        """The reply and what it changed, which is then undone."""
        self.wrote = False
        reply = self.send(request)
        return reply, self.rows.put_back(saved) if self.wrote else {}

    def route(self, request):
        return self.routes.match(urlsplit(request.url).path, request.method, return_rule=True)

    @property
    def unreached(self):
        return {
            (rule.rule, method)
            for rule in self.app.url_map.iter_rules()
            for method in rule.methods - {"HEAD", "OPTIONS"}
        } - self.reached

    def walk(self, scene, url, cookies=None):
        """Explores each page of a journey, and goes on by its main button. Returns the cookies."""
        request = Request("GET", url, cookies or {})
        for _ in range(40):
            request, page = self._explore(scene, request)
            main = page.select_one("form[method=post] button[data-next]")
            if not main:
                return request.cookies
            request = self._working(request, page, main)
            assert request, self.broken
        raise AssertionError(f"{scene} does not end")

    def _is_new(self, scene, request, *more):
        query = re.sub("=[^&]*", "", urlsplit(request.url).query)
        rule, parts = self.route(request)
        key = (scene, rule.rule, parts.get("step_name"), request.method, query, *more)
        return key not in self.seen and not self.seen.add(key)

    def _explore(self, scene, request, *, roam=True):
        """Sends it for good, and looks at all that the page it ends on offers."""
        while True:
            is_new = request.method == "GET" and self._is_new(scene, request)
            reply = self.send(request)
            works = reply.status_code < 400 or request.url == "/health"  # which may report trouble
            if is_new and works:
                self._report(request)
            cookies = dict(re.match("(.*?)=(.*?);", each).groups() for each in _set_cookies(reply))
            request = replace(request, cookies=request.cookies | cookies)
            if not reply.location:
                break
            request = Request("GET", _resolve(request, reply.location), request.cookies)
        if reply.status_code >= 500 and not works:
            self.broken.append(f"{reply.status}: {request.url}")
        page = BeautifulSoup(reply.text if reply.mimetype == "text/html" else "", "lxml")
        saved = self.rows.read()
        for offer in self._offers(scene, request, page, roam):
            # After a side button, only its own result is new.
            self._explore(scene, offer, roam=roam and offer.method == "GET")
            self.rows.put_back(saved)
        return request, page

    def _offers(self, scene, request, page, roam):
        for button in page.select("button:not([type=button])"):
            form = _form_of(page, button)
            if form.get("method") != "post":
                query = urlencode([(box["name"], "1") for box in form.select("[name]")])
                page.body.append(page.new_tag("a", href=f"{form.get('action', '')}?{query}"))
                continue
            target = Request("POST", _target(request, form, button), request.cookies)
            names = frozenset(shape(box["name"]) for box in _boxes(page, form))
            pressed = re.split("[:.]", button.get("value", ""))[0]
            where = "" if button.has_attr("formaction") else scene  # the language switch
            if self._is_new(where, target, names if len(names) < 30 else "long", pressed) and (
                working := self._working(request, page, button)
            ):
                self._report(working)
                yield working
        for form in page.select("[data-activity]"):  # as the shop's script sends it
            batch = '[{"page": "p", "number": 1, "age_ms": 0, "kind": "enter"}]'
            boxes = {box["name"]: box for box in form.select("[name=csrf_token], [name=events]")}
            fields = tuple((name, box["value"] or batch) for name, box in boxes.items())
            script = Request("POST", form["data-activity"], request.cookies, fields, boxes)
            if self._is_new(scene, script) and self.send(script).status_code == 200:
                self._report(script.with_field("events", [batch.replace("1", "2")]))
        for link in page.select("a[href], [src]" if roam else "[src]"):
            url = _resolve(request, link.get("href", link.get("src")))
            offer = Request("GET", url, request.cookies)
            where = scene if url.startswith(("/s/", "/my/")) else ""
            if url.startswith("/") and self._is_new(where, offer, "link"):
                yield offer

    def _report(self, request):
        self.reached.add((self.route(request)[0].rule, request.method))
        self.found(self, request)

    def _working(self, request, page, button):
        """The form, filled with the first examples that it takes."""
        form, saved = _form_of(page, button), self.rows.read()
        boxes, options, groups = {}, [], {}
        for box in _boxes(page, form):
            groups.setdefault(box["name"], []).append(box)
        for box in _boxes(page, form):
            if values := self._fillings(box, groups[box["name"]]):
                options.append([(box["name"], value) for value in values])
            boxes.setdefault(box["name"], box)
        if button.has_attr("name"):
            boxes[button["name"]] = button
            options.append([(button["name"], button["value"])])
        url, multipart = _target(request, form, button), form.has_attr("enctype")
        for fields in product(*options):
            filled = Request(
                "POST", url, request.cookies, fields, boxes, button.get("value", ""), multipart
            )
            if (reply := self.attempt(filled, saved)[0]).status_code < 400:
                return filled
        said = BeautifulSoup(reply.text, "lxml").main.get_text(" ").split()[:40]
        self.broken.append(f"Add an example for {url} {filled.button}: {' '.join(said)}")
        return None

    def _fillings(self, box, group):
        name, kind = box["name"], box.get("type")
        if box.name == "select":
            option = box.select_one("[selected]") or box.option
            return [option.get("value", option.text)]
        if kind in ("radio", "checkbox"):
            ticked = [each for each in group if each.has_attr("checked")]
            if not ticked and (kind == "radio" or box.has_attr("value")) and "." not in name:
                # An option that leaves the most to come: no "I do it all", nor one card twice.
                plain = [each for each in group if each["value"] in ("no", "intend")]
                ticked = plain or [group[-(name == "already")]]
            return [box.get("value", "on")] * any(each is box for each in ticked)
        value = box.text if box.name == "textarea" else box.get("value", "")
        if value or kind == "hidden":
            return [value]
        return self.examples.get(name) or [box.get("min", "Words" * box.has_attr("required"))]


def _set_cookies(reply):
    return reply.headers.getlist("Set-Cookie")


def _resolve(request, link):
    url = urljoin(request.url, link).removeprefix("http://localhost")
    return url.partition("#")[0]


def _form_of(page, element):
    return (
        page.find(id=element["form"]) if element.has_attr("form") else element.find_parent("form")
    )


def _target(request, form, button):
    return _resolve(request, button.get("formaction", form.get("action", "")))


def _boxes(page, form):
    kinds = ("input", "select", "textarea")
    boxes = form(kinds) + (page(kinds, form=form["id"]) if form.has_attr("id") else [])
    return [box for box in boxes if box.has_attr("name") and not box.has_attr("disabled")]


def picture():
    Image.new("RGB", (8, 8)).save(file := BytesIO(), "PNG")
    return file.getvalue()
