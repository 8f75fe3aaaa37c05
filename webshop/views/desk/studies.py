"""The list of studies, and starting a new one."""

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from webshop.designs import BUILTIN, read_design
from webshop.designs.schema import Design
from webshop.errors import UserError
from webshop.models.site import FRONT_STUDY, site_value
from webshop.models.studies import all_studies, materials
from webshop.studies.lifecycle import create_study, find_study
from webshop.studies.setup import site_organiser
from webshop.studies.versions import newest_scale, site_catalogue
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import act, page, typed, uploaded

ABOUT = {
    "tailoring": "An experiment with four arms: tailored or not, easiest or hardest first.",
    "advice": "The best advice for a household's own home, with no experiment attached.",
    "elicitation": "Weights that are set, inferred or both, against a table and a popular list.",
    "diversity": "Three levels of diversity, in lists of five and ten.",
    "choices": "Learning tastes from ten choices against 15 ratings, within subjects.",
    "rating-support": "Rating unaided, with tags or with exemplars, and then rating again.",
    "challenge": "Three lists with and without a match score: are harder measures chosen?",
    "segments": "Rows ordered by popularity, a questionnaire, reading or both, on a second visit.",
    "personality": "Three levels of diversity within subjects, with the Big Five as moderators.",
    "neighbours": "Advice from those with a like personality, against those with like answers.",
    "serendipity": "A random walk against random advice: what is both liked and new?",
    "together": "One list for a household's members: by mean, least misery or conflict style.",
    "mood": "A list with and without regard to mood, and how its measures feel.",
    "calibration": "Many questions and no advice, to calibrate the scale.",
}


@desk.get("", strict_slashes=False)
def studies() -> ResponseReturnValue:
    return page(
        "studies",
        studies=all_studies()[::-1],
        front=site_value(FRONT_STUDY),
        is_set_up=site_organiser().is_complete,
        provisional=materials(newest_scale().id).scale.provisional,
    )


@desk.route("/new", methods=["GET", "POST"])
def new_study() -> ResponseReturnValue:
    def create() -> ResponseReturnValue:
        name = "-".join(typed("name").lower().split())
        create_study(_fitted(_starting_design()), name)
        return redirect(url_for(".study_design", name=name), 303)

    act({"create": (create, "Your study is a draft. Edit it, preview it, and then open it.")})
    designs = {
        name: ABOUT.get(name, "") for name in sorted(BUILTIN, key=lambda n: n != "tailoring")
    }
    return page("new", designs=designs, studies=all_studies())


def _fitted(design: Design) -> Design:
    """A small catalogue must not keep anyone from the form, where they could lower the count."""
    fewer = replace(
        design.questions, count=min(design.questions.count, len(site_catalogue().measures))
    )
    return replace(
        design, steps=tuple(fewer if step == design.questions else step for step in design.steps)
    )


def _starting_design() -> Design:
    kind, _, name = typed("start").partition(":")
    if kind not in ("file", "copy") and name not in BUILTIN:
        raise UserError("Choose what to start from.")
    if kind == "file" or request.files.get("file"):
        with uploaded() as path:
            return read_design(path)
    if kind == "copy":
        return find_study(typed("copy")).design
    return read_design(BUILTIN[name])
