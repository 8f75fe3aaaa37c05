"""More mail, or none."""

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from webshop.journey.contact import ask_follow_up, stop_mail
from webshop.models.participants import Trial
from webshop.views.whereabouts import visit_url


def ask_again(trial: Trial) -> ResponseReturnValue:
    ask_follow_up(trial)
    return redirect(visit_url(trial, "plan", _anchor="keep"), 303)


def stop_page(trial: Trial) -> ResponseReturnValue:
    if request.method == "POST":  # also a mail program's one click, which follows no redirect
        stop_mail(trial)
    return render_template("household/stop.html", trial=trial)
