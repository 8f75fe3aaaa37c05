"""Walking through the built-in design `advice`, without script."""

from tests.support.site import days_later
from tests.support.smtp import main_link
from tests.support.visitor import of_class

OWNER = {
    "home-tenure": "own",
    "home-dwelling": "terrace",
    "home-age": "1930-1974",
    "home-heating": "gas-boiler",
    "home-people": "3",
    "has": ["gas-hob", "dishwasher"],
    "concern": "none",
}
TENANT = OWNER | {"home-tenure": "rent", "home-dwelling": "flat", "home-heating": "district"}


def at_home(site, email="", study="advice", **environ):
    return site.visitor(**environ).consent(email, study=study)


def asked(visitor):
    return visitor.strings("//*[@name='measure']/@value")[0]


def answer_all(visitor, reply="no"):
    """`reply` is one answer, or gives one for a measure."""
    while visitor.step == "questions":
        visitor.submit({"answer": reply(asked(visitor)) if callable(reply) else reply})
    return visitor


def advised(site, home=OWNER, reply="no", email="", study="advice", **environ):
    return answer_all(at_home(site, email, study, **environ).submit(home), reply)


def top(visitor):
    return [link.removeprefix("#m-") for link in visitor.strings(f"{of_class('top')}//a/@href")]


def press(visitor, what, **fields):
    added = visitor.strings("//*[@name='add'][@checked]/@value")
    return visitor.submit({"press": what, "add": added} | fields)


def follow_up(site, mailbox, days=29):
    """The newest follow-up's page, on another device."""
    with days_later(days):
        site.run("send-due")
    return site.visitor().open(main_link(mailbox.follow_ups[-1]))
