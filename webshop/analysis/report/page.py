"""The results as one self-contained HTML page."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from itertools import count

from webshop.analysis.pages import report_templates
from webshop.analysis.report import described, numbers, paths, plots, sentences, thresholds
from webshop.analysis.report.by_arm import ALPHA
from webshop.analysis.report.figures import as_source
from webshop.analysis.report.members import has_members
from webshop.analysis.report.outcomes import has_follow_up, has_one_intake
from webshop.analysis.report.results import Results
from webshop.analysis.report.terms import factors_of, terms_of
from webshop.analysis.report.variables import moderators, products
from webshop.designs.procedure import FLAGS
from webshop.designs.schema import Design
from webshop.language import say


@dataclass(frozen=True)
class About:
    name: str
    design: Design
    model: str
    simulated: bool
    still_open: bool
    withdrawn: dict[str, int]
    provisional: bool
    measures: int
    made_on: date
    provenance: str
    spaces: list[str]  # a note on each latent space
    rankers: Sequence[str] = ()  # a note on each that learns from other households


def report_page(about: About, results: Results) -> str:
    templates = report_templates()
    helpers = ("number", "bounded", "percent", "p_value", "p_is", "interval", "with_interval")
    templates.filters.update({name: getattr(numbers, name) for name in (*helpers, "degrees")})
    templates.filters["say"] = say
    templates.globals.update(
        about=about,
        design=about.design,
        results=results,
        factors=factors_of(about.design),
        terms=terms_of(about.design),
        moderators=moderators(about.design),
        products=products(about.design),
        followed_up=has_follow_up(about.design),
        members=has_members(about.design),
        one_intake=has_one_intake(about.design),
        tables=count(1),
        figures=count(1),
        flags=FLAGS,
        version=version("wattnext"),
        alpha=ALPHA,
        next=next,
        zip=zip,
        as_source=as_source,
        described=described,
        paths=paths,
        plots=plots,
        thresholds=thresholds,
        sentences=sentences,
    )
    return templates.get_template("reports/study/page.html").render()
