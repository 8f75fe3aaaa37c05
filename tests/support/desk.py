"""A researcher at the desk, without script, and studies made from edited built-in designs."""

import re
import tomllib
from urllib.parse import urlsplit

import tomli_w

from tests.support.programs import wait_for
from tests.support.visitor import Visitor
from webshop.designs import BUILTIN

PASSWORD = "correct horse battery"


def link_in(text):
    return urlsplit(re.search(r"http\S+/desk/link/[\w-]+", text)[0]).path


def researcher(site, name="ann"):
    desk = Researcher(site.app).open(link_in(site.run("account", "add", name)))
    return desk.press("password", password=PASSWORD, again=PASSWORD)


class Researcher(Visitor):
    def press(self, action, **fields):
        """The form that has this button, filled as the page shows it."""
        button = self.page.select_one(f"[name=action][value='{action}']")
        return self._send(button.find_parent("form"), {"action": action} | fields)

    def edit(self, fields=(), change=""):
        return self._send(self.page.select_one("#design"), dict(fields) | {"change": change})

    def _send(self, form, changes):
        data = {}
        for box in form.select("[name]:not(button, [disabled], [type=file])"):
            if box.name == "select":
                option = box.select_one("[selected]") or box.option
                value = option.get("value", option.text)
            elif box.get("type") in ("checkbox", "radio") and not box.has_attr("checked"):
                continue
            else:
                value = (
                    box.text
                    if box.name == "textarea"
                    else box.get("value", "on" if box.get("type") == "checkbox" else "")
                )
            data.setdefault(box["name"], []).append(value)
        return self.send((form.get("action", self.url), data | changes))

    @property
    def refusal(self):
        return " ".join(self.page.select_one(".problems").get_text(" ").split())

    def wait(self):
        """For the job whose page this is."""
        wait_for(lambda: not self.open(self.url).page.select("[data-running]"), 60)
        return self


def design_file(site, name, base="tailoring", edit=None, **sections):
    design = tomllib.loads(BUILTIN[base].read_text("utf-8")) | sections
    if edit:
        edit(design)
    path = site.settings.instance.parent / f"{name}.toml"
    path.write_text(tomli_w.dumps(design), "utf-8")
    return path


def opened(site, name, base="tailoring", edit=None, **sections):
    site.run("study", "create", design_file(site, name, base, edit, **sections), "--open")


def two_arms(design):
    del design["arms"][2:]


def links(site, name, *options):
    lines = site.run("study", "links", name, *options).splitlines()
    return {label: url for label, _, url in (line.partition(": ") for line in lines)}
