"""Walking through an arm's intake, without script."""

from tests.support.desk import opened
from tests.support.visitor import of_class
from webshop.recommenders.attributes import ATTRIBUTES


def in_arm(site, base, arm, edit=None, **sections):
    """A household at the first page of that arm, in a study named `one` that has no other."""

    def only(design):
        design["arms"] = [each for each in design["arms"] if each["name"] == arm]
        design["assignment"] = {}
        design["analysis"] = {}
        if edit:
            edit(design)

    opened(site, "one", base, only, **sections)
    visitor = site.visitor().consent(study="one").answer()
    return visitor.answer("4") if visitor.step == "knowledge" else visitor


def weights(**given):
    return {f"weight-{name}": str(given.get(name, 0)) for name in ATTRIBUTES}


def subjects(visitor):
    return visitor.strings("//*[@name='page']/@value")[0].split()[1:]


def rate(visitor, rating="4", **fields):
    return visitor.submit({"rating": rating, "since": "0"} | fields)


def pick_first(visitor, **fields):
    return visitor.submit({"pick": subjects(visitor)[0]} | fields)


def through_intake(visitor):
    while visitor.tree.xpath(of_class("intake")):
        pick_first(visitor) if visitor.tree.xpath(of_class("choosing")) else rate(visitor)
    return visitor
