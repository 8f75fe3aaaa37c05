"""The page on which a household's members are invited, and wait for each other."""

from functools import lru_cache

from flask.typing import ResponseReturnValue
from markupsafe import Markup

from webshop.designs.steps import Together
from webshop.journey.entry import host_with_room, invitation_key
from webshop.journey.together import go_on_together, is_ready, members_of
from webshop.mail.links import site_link
from webshop.models.participants import Trial
from webshop.views.current import settings
from webshop.views.forms import Form
from webshop.views.whereabouts import onward


def together_page(trial: Trial, step: Together) -> ResponseReturnValue:
    """Of the others it shows only how many there are."""
    form, study = Form(), trial.participant.study
    if form.posted:
        go_on_together(trial, step)
        return onward(trial)
    members, key = members_of(trial), invitation_key(trial.participant)
    made = next((each for each in members if each.has_list), None)
    link = site_link(settings(), "landing.study", name=study.name, h=key)
    return form.page(
        "household/together.html",
        trial=trial,
        step=step,
        joined=len(members),
        ready=sum(is_ready(each, step) for each in members),
        is_made=bool(made),
        counted=made and trial.participant.number in made.list_facts.members,
        has_room=bool(host_with_room(study, trial.participant.number)),
        link=link,
        qr_code=_qr_code(link),
    )


@lru_cache(maxsize=256)
def _qr_code(link: str) -> Markup:
    """A member who waits asks for the page again every few seconds."""
    import segno

    code = segno.make_qr(link, error="m", mask=0)  # trying all eight masks takes most of the time
    return Markup(code.svg_inline(omitsize=True, light="white"))
