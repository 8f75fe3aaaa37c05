"""Getting people to a study: its links, its list of participants, and its organiser."""

from contextlib import nullcontext
from functools import partial
from itertools import zip_longest

from flask import Response, abort, request
from flask.typing import ResponseReturnValue

from webshop.exports.csv_files import csv_text
from webshop.mail.links import public_host, site_url
from webshop.studies import invitations
from webshop.studies.organiser import change_organiser
from webshop.tables import read_table
from webshop.views.current import settings
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import (
    act,
    download,
    page,
    study_or_404,
    typed,
    uploaded,
    whole_number,
)
from webshop.views.forms import ticked


@desk.route("/studies/<word:name>/recruit", methods=["GET", "POST"])
def study_recruit(name: str) -> ResponseReturnValue:
    def upload() -> None:
        with uploaded() as path:
            invitations.upload_list(name, read_table(path))

    def links_file() -> Response:
        return download(
            csv_text(invitations.personal_links(study, settings())), f"{name}-links.csv"
        )

    study = study_or_404(name)
    act(
        {
            "make": (
                lambda: invitations.make_links(name, whole_number("count")),
                "The links are made.",
            ),
            "upload": (upload, "The list is added."),
            "clear": (partial(invitations.clear_list, name), "The list is cleared."),
            "links": (links_file, ""),
            "organiser": (partial(_save_organiser, name), "The organiser is saved."),
        }
    )
    return page(
        "recruit",
        study=study,
        is_public=bool(public_host(site_url(settings()))),
        links=invitations.shared_links(study, settings()),
        follow_up_link=invitations.follow_up_link(study, settings()),
        invited=invitations.count_invitations(study),
    )


@desk.get("/studies/<word:name>/qr/<int:number>.<any(svg, png):kind>")
def study_qr(name: str, number: int, kind: str) -> ResponseReturnValue:
    links = invitations.shared_links(study_or_404(name), settings())
    if number >= len(links):
        abort(404)
    return Response(
        invitations.qr_code(links[number].url, kind),
        mimetype=f"image/{kind.replace('svg', 'svg+xml')}",
    )


def _save_organiser(name: str) -> None:
    changes: dict[str, object] = {"name": typed("name"), "contact": typed("contact")}
    for kind in ("subsidies", "help"):
        rows = zip_longest(
            *(request.form.getlist(f"{kind}-{part}") for part in ("label", "url")), fillvalue=""
        )
        changes[kind] = [
            {"label": label.strip(), "url": url.strip()}
            for label, url in rows
            if (label + url).strip()
        ]
    with uploaded("logo") if request.files.get("logo") else nullcontext() as logo:
        change_organiser(name, changes, logo, clear=ticked("no_logo"))
