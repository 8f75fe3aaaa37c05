"""A household's own data: seeing what is kept, downloading it, and having it erased."""

from hmac import compare_digest

from flask import Response, current_app, request
from flask.typing import ResponseReturnValue

from webshop.journey.withdraw import withdraw
from webshop.language import _
from webshop.mail.links import owners_key, site_link
from webshop.models.database import db
from webshop.models.participants import Address, Trial
from webshop.views.audience import address_visitor
from webshop.views.current import settings
from webshop.views.errors import message_page
from webshop.views.forms import Form
from webshop.views.privacy import privacy_page


def data_page(trial: Trial) -> ResponseReturnValue:
    link = site_link(settings(), "private.data", token=trial.participant.token)
    return privacy_page(trial.participant.study, trial=trial, key=_owners_key(trial), link=link)


def data_file(trial: Trial) -> ResponseReturnValue:
    from webshop.exports.personal import as_file, personal_data

    data = personal_data(trial.participant, whole=False, with_address=bool(_owners_key(trial)))
    headers = {"Content-Disposition": 'attachment; filename="my-data.json"'}
    return Response(as_file(data), mimetype="application/json", headers=headers)


def withdraw_page(trial: Trial) -> ResponseReturnValue:
    form = Form()
    sure = form.values.getlist("sure") == ["yes"]
    form.require(sure, "sure", _("To erase your data, tick the box"))
    if not form.valid:
        return form.page("household/withdraw.html", trial=trial)
    withdraw(trial, by="the household")
    advice = _("We keep no answers or address for this link, and will send you no more mail.")
    response = current_app.make_response(message_page(_("Your data is erased"), advice, 200))
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


def second_click_page() -> ResponseReturnValue:
    address_visitor()
    advice = _("If you have just withdrawn, your data is erased.")
    return message_page(_("We keep no data for this link"), advice, 200)


def _owners_key(trial: Trial) -> str | None:
    """The next person at a browser can open the last one's plan, but must not see the address."""
    if not (address := db.session.get(Address, trial.participant_id)):
        return None
    key = owners_key(trial.participant.token, address.email)
    return key if compare_digest(request.args.get("k", "").encode(), key.encode()) else None
