"""The site as a whole: who runs it, who may use the desk, and what they did."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from webshop.accounts import people
from webshop.errors import UserError
from webshop.mail.links import site_link
from webshop.mail.probe import send_test
from webshop.models.database import db
from webshop.models.desk import LogEntry, actor
from webshop.models.site import FRONT_STUDY, site_value
from webshop.studies.setup import Purpose, set_up, site_organiser
from webshop.views.current import settings
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import act, page, typed
from webshop.watch.health import retrying

LOG_PAGE = 100
PURPOSES: dict[str, Purpose] = {"research": "research", "advice": "advice"}


@desk.route("/setup", methods=["GET", "POST"])
def setup() -> ResponseReturnValue:
    def save() -> ResponseReturnValue:
        if typed("purpose") not in PURPOSES:
            raise UserError("Choose what the site is for.")
        set_up(typed("name"), typed("contact"), PURPOSES[typed("purpose")])
        return redirect(url_for(".studies"), 303)

    act({"save": (save, "Saved. Studies now name this organiser, unless they have their own.")})
    purpose = "advice" if site_value(FRONT_STUDY) == "advice" else "research"
    return page("setup", organiser=site_organiser(), purpose=purpose)


@desk.route("/accounts", methods=["GET", "POST"])
def accounts() -> ResponseReturnValue:
    def hand_over(secret: str) -> None:
        link = site_link(settings(), "desk.use_link", secret=secret)
        flash(f"Give this link to {typed('name')}. It works once, for three days: {link}")

    def other() -> str:
        if typed("name").casefold() == actor():
            raise UserError("Ask a colleague to do that to your own account, or use the command.")
        return typed("name")

    act(
        {
            "add": (lambda: hand_over(people.add_account(typed("name"))), ""),
            "reset": (lambda: hand_over(people.reset_account(other())), ""),
            "remove": (lambda: people.remove_account(other()), "The account is removed."),
        }
    )
    return page("accounts", accounts=people.all_accounts())


@desk.route("/mail", methods=["GET", "POST"])
def health() -> ResponseReturnValue:
    act({"test": (lambda: flash(send_test(settings(), typed("email"))), "")})
    return page("health", retrying=retrying(), has_smtp=bool(settings().smtp_url))


@desk.get("/log")
def log() -> ResponseReturnValue:
    entries = select(LogEntry).order_by(LogEntry.id.desc()).limit(LOG_PAGE)
    if 0 < (before := request.args.get("before", 0, int)) < 2**31:
        entries = entries.where(LogEntry.id < before)
    return page("log", entries=db.session.scalars(entries).all(), full_page=LOG_PAGE)
