"""The pack for an ethics board: every question and mail, the data held, and for how long."""

from flask import render_template

from webshop.designs.procedure import FLAGS
from webshop.designs.steps import kind_of
from webshop.exports.participants import trial_tables
from webshop.exports.records import long_tables
from webshop.journey.contact import choose_language
from webshop.journey.retention import address_kept_for
from webshop.language import Language
from webshop.mail.samples import Sample, sample_mails
from webshop.models import address_uses
from webshop.models.database import now
from webshop.models.records import FollowUp
from webshop.models.studies import Study, materials
from webshop.settings import Settings
from webshop.simulation.sample import sample_household
from webshop.studies.previews import end_preview, start_preview


def ethics_pack(study: Study, settings: Settings) -> str:
    """One page that needs nothing else, to print or to attach."""
    design, preview = study.design, start_preview(study.name, None)
    mails: dict[Language, dict[str, Sample]] = {}
    try:
        catalogue = materials(preview.current_scale_id()).catalogue
        trial = sample_household(preview)
        for language in design.languages:
            choose_language(trial, language)
            mails[language] = sample_mails(trial, FollowUp(token="EXAMPLE"), settings)
    finally:
        end_preview(preview)
    return render_template(
        "reports/ethics.html",
        study=study,
        design=design,
        catalogue=catalogue,
        mails=mails,
        tables=[trial_tables(design, [catalogue.homes])[0], *long_tables(design)],
        flags=FLAGS,
        kind_of=kind_of,
        address_days=address_kept_for(design).days,
        fingerprint_days=address_uses.KEPT.days,
        today=now().date(),
    )
