"""Logging in and out, and the one-time link that sets a password."""

from flask import g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from webshop.accounts import people, tickets
from webshop.accounts.login import log_in
from webshop.errors import UserError
from webshop.studies.setup import site_organiser
from webshop.views.desk.guard import COOKIE, desk, logged_in
from webshop.views.desk.pages import act, page, typed


@desk.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    def enter() -> ResponseReturnValue:
        secret = log_in(typed("name")[:200], request.form.get("password", "")[:1000])
        return logged_in(secret, url_for(".studies"))

    act({"login": (enter, "")})
    return page("login", has_accounts=any(a.password_hash for a in people.all_accounts()))


@desk.post("/logout")
def logout() -> ResponseReturnValue:
    tickets.log_out(request.cookies[COOKIE])
    return redirect(url_for(".login"), 303)


@desk.route("/link/<word:secret>", methods=["GET", "POST"])
def use_link(secret: str) -> ResponseReturnValue:
    def set_password() -> ResponseReturnValue:
        password = request.form.get("password", "")
        if password != request.form.get("again"):
            raise UserError("The two passwords are not the same.")
        login = people.use_link(secret, typed("name"), password)
        return logged_in(login, url_for(".studies" if site_organiser().is_complete else ".setup"))

    if not (ticket := tickets.valid(tickets.Kind.LINK, secret)):
        g.refusal = "That link has been used, or has expired."
        return page("login", has_accounts=any(a.password_hash for a in people.all_accounts()))
    account = ticket.account_name
    act({"password": (set_password, "")})
    return page("password", account=account, shortest=people.SHORTEST_PASSWORD)
