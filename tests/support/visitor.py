"""A household without JavaScript. It checks the HTML of every page that it gets."""

import json
from functools import cached_property
from urllib.parse import urljoin, urlsplit

import html5lib
from bs4 import BeautifulSoup
from lxml import etree

_parsed_strictly = set()


def of_class(name):
    return f"//*[@class][contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"


class Visitor:
    def __init__(self, app, **environ):
        self.client = app.test_client()
        self.client.environ_base.update(environ)

    def open(self, url, method="GET", data=None):
        self.response = self.client.open(url, method=method, data=data)
        self.url = url
        if self.response.location:
            return self.open(self.response.location)
        vars(self).pop("page", None)
        self.tree = etree.HTML(self.response.text)
        self._check_page()
        return self

    @cached_property
    def page(self):
        """A shop takes longer to parse this way than to serve, so common steps use `tree`."""
        return BeautifulSoup(self.response.text, "lxml")

    def _check_page(self):
        assert len(self.tree.xpath("//h1")) == 1
        ids = self.tree.xpath("//@id")
        assert len(ids) == len(set(ids))
        for link in self.tree.xpath("//a/@href[starts-with(., '#')]"):
            assert link[1:] in ids
        kind = (self.tree.find(".//title").text, self.response.status_code)
        if kind not in _parsed_strictly:  # slow, so once for each kind of page
            html5lib.HTMLParser(strict=True).parse(self.response.text)
            _parsed_strictly.add(kind)

    @property
    def status(self):
        return self.response.status_code

    @property
    def step(self):
        return urlsplit(self.url).path.rpartition("/")[2]

    @property
    def text(self):
        return " ".join(self.page.main.get_text(" ").split())

    @property
    def problems(self):
        return [link.text for link in self.page.select(".problems a")]

    def strings(self, xpath):
        return self.tree.xpath(xpath, smart_strings=False)

    def values(self, selector, attribute="value"):
        return [element[attribute] for element in self.page.select(selector)]

    def form(self, fields=(), selector="form"):
        """The page's form as (action, data), to send now or later."""
        if selector == "form":
            form = self.tree.find(".//form")
            boxes = [box.attrib for box in form.iterfind(".//input[@type='hidden']")]
        else:
            form = self.page.select_one(selector)
            boxes = form.select("input[type=hidden]")
        hidden = {box["name"]: box["value"] for box in boxes}
        return form.get("action", self.url), hidden | dict(fields)

    def send(self, form):
        return self.open(form[0], "POST", form[1])

    def submit(self, fields=(), selector="form"):
        return self.send(self.form(fields, selector))

    def switch_language(self):
        button = self.page.select_one("button.language")
        return self.send((button["formaction"], self.form(selector="#language")[1]))

    def follow(self, text):
        [link] = [each for each in self.page("a") if text in each.text]
        return self.open(urljoin(self.url, link["href"]))

    @property
    def radio_names(self):
        return list(dict.fromkeys(self.strings("//input[@type='radio']/@name")))

    def every_radio(self, values):
        names = self.radio_names
        return dict(zip(names, [values] * len(names) if isinstance(values, str) else values))  # noqa: B905

    @property
    def offered(self):
        return self.strings("//@data-measure")

    @property
    def highlighted(self):
        return self.strings(f"{of_class('highlighted')}/@data-measure")

    def consent(self, email="", follow_up=None, study="tailoring"):
        wanted = bool(email) if follow_up is None else follow_up
        fields = {"consent": "yes", "email": email} | ({"follow_up": "yes"} if wanted else {})
        return self.open(f"/s/{study}").submit(fields)

    def answer(self, values="no"):
        return self.submit(self.every_radio(values))

    def choose(self, *measures, already=()):
        return self.submit({"add": list(measures), "already": list(already)})

    def finish(self, *measures):
        return self.choose(*measures).answer("4")

    def report(self, events, page="p1", first=1):
        """Send events as the shop's script does. Each is (kind, measure, age in seconds)."""
        batch = [
            {"page": page, "number": n, "kind": kind, "measure": measure, "age_ms": age * 1000}
            for n, (kind, measure, age) in enumerate(events, first)
        ]
        data = self.form({"events": json.dumps(batch)})[1]
        return self.client.post(self.page.form["data-activity"], data=data)
