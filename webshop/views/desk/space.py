"""The latent space: its map, its training and its versions."""

from hashlib import sha256

from flask.typing import ResponseReturnValue

from webshop.analysis.space_map import space_map
from webshop.jobs.tasks import TrainSpace
from webshop.labels import CATEGORIES
from webshop.models.spaces import stock
from webshop.studies import evidence
from webshop.studies.spaces import all_spaces, use_space
from webshop.studies.table_evidence import table_evidence
from webshop.studies.versions import newest_scale, site_catalogue
from webshop.views.desk.answer_table import uploaded_answers
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, whole_number


@desk.route("/space", methods=["GET", "POST"])
def space() -> ResponseReturnValue:
    def from_table() -> ResponseReturnValue:
        found = table_evidence(*uploaded_answers(), site_catalogue())
        evidence.refuse_too_little(found)
        digest = sha256(found.answers.asked.tobytes() + found.answers.yes.tobytes()).hexdigest()
        return begin(TrainSpace(found.file, digest), found.pack())

    act(
        {
            "train": (lambda: begin(TrainSpace()), ""),
            "train-on-table": (from_table, ""),
            "use": (
                lambda: use_space(whole_number("version") or None),
                "New studies now get this space.",
            ),
        }
    )
    versions = all_spaces()[::-1]
    chosen = next(each for each in versions if each.is_chosen)
    used = stock(newest_scale().id, chosen.id)
    return page(
        "space",
        versions=versions,
        chosen=chosen,
        points=space_map(used.space),
        measures=used.catalogue.by_id,
        categories=CATEGORIES,
        limits=evidence,
        needed=evidence.households_needed(len(used.catalogue.measures)),
    )
