"""A household without script that costs little CPU itself. It answers at random and adds three."""

from random import Random
from urllib.parse import urljoin

import lxml.html

ONWARD = "//form//*[@data-next or contains(@class, 'otree-btn-next')]"
PICKS = 3


def walk(load, url, seed):
    """`load(url, fields)` gets, or posts if there are fields, and returns the last URL and page."""
    random, pages = Random(seed), 1
    url, html = load(url, None)
    while buttons := (page := lxml.html.fromstring(html)).xpath(ONWARD):
        button = random.choice(buttons)
        form = next(button.iterancestors("form"))
        fields = _filled(form, random, f"household{seed}@example.org")
        if name := button.get("name"):
            fields.append((name, button.get("value")))
        url, html = load(urljoin(url, form.get("action", "")), fields)
        pages += 1
        assert pages < 100, f"{url} leads nowhere: {page.xpath('string(//h1)')}"
    return pages


def _filled(form, random, address):
    fields, radios, boxes = [], {}, []
    for box in form.xpath(".//input[@name]"):
        name, kind, value = box.get("name"), box.get("type"), box.get("value")
        if kind == "radio" or name == "concern":
            radios.setdefault(name, []).append(value)
        elif kind == "checkbox" and name != "already":
            boxes.append((name, value or "on"))
        elif name == "email":
            fields.append((name, address))
        elif kind != "checkbox":
            fields.append(
                (name, value or (box.get("min", "1") if "required" in box.attrib else ""))
            )
    for box in form.xpath(".//select[@name]"):
        fields.append((box.get("name"), random.choice(box.value_options)))
    fields += random.sample(boxes, min(PICKS, len(boxes)))
    return fields + [(name, random.choice(values)) for name, values in radios.items()]
