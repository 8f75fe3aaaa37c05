"""The catalogue as a spreadsheet, and the scale with its versions."""

from typing import Literal

from flask import abort, make_response, request
from flask.typing import ResponseReturnValue

from webshop.analysis.scale_figures import stored_wright_map
from webshop.catalogue.upload import Upload
from webshop.jobs.tasks import Recalibrate
from webshop.models.studies import all_studies, materials
from webshop.studies import measures as catalogue
from webshop.studies.attempts import last_attempt
from webshop.studies.versions import all_scales, scale_and_previous, site_catalogue
from webshop.tables import read_table
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, download, page, typed, uploaded

VERSIONS_SHOWN = 50
GOOD_FIT = (0.7, 1.3)


@desk.route("/measures", methods=["GET", "POST"])
def measures() -> ResponseReturnValue:
    def preview(upload: Upload) -> ResponseReturnValue:
        return make_response(
            page("changes", changes=catalogue.changes(upload), key=catalogue.hold(upload))
        )

    def from_file() -> ResponseReturnValue:
        with uploaded() as path:
            return preview(catalogue.read_upload(read_table(path)))

    act(
        {
            "upload": (from_file, ""),
            "reset": (lambda: preview(catalogue.builtin_upload()), ""),
            "use": (lambda: catalogue.use_held(typed("key")), "The site now has these measures."),
        }
    )
    return page("measures", catalogue=site_catalogue())


@desk.get("/measures.<any(xlsx, csv):form>")
def measures_file(form: Literal["xlsx", "csv"]) -> ResponseReturnValue:
    return download(catalogue.spreadsheet(form), f"measures.{form}")


@desk.route("/scale", methods=["GET", "POST"])
def scale() -> ResponseReturnValue:
    act({"recalibrate": (lambda: begin(Recalibrate()), "")})
    versions = all_scales()[::-1]
    wanted = request.args.get("version", versions[0].id, int)
    version = next((each for each in versions if each.id == wanted), None) or abort(404)
    _, shown, previous = scale_and_previous(version.id)
    return page(
        "scale",
        version=version,
        versions=versions[:VERSIONS_SHOWN],
        scale=shown,
        previous=previous,
        measures=materials(version.id).catalogue.by_id,
        wright=stored_wright_map(shown),
        good_fit=GOOD_FIT,
        in_use={study.name: study.current_scale_id() for study in all_studies() if study.opened_at},
        refused=last_attempt().refusal_since(versions[0].created_at),
    )
