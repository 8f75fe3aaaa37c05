"""Simulated studies, as the tables that a report is made from."""

from datetime import date

from bs4 import BeautifulSoup

from tests.support.desk import design_file
from webshop.analysis.report.page import About, report_page
from webshop.analysis.report.results import analyse
from webshop.studies.lifecycle import find_study
from webshop.studies.reports import study_tables

ORIGINAL = [
    "tailored:perceived_effort=-0.44",
    "perceived_effort:perceived_support=-0.767",
    "perceived_support:choice_satisfaction=0.746",
]


def simulated(site, name, households, effects=(), base="tailoring", edit=None, **sections):
    site.run("study", "create", design_file(site, name, base, edit, **sections))
    options = [word for effect in effects for word in ("--effect", effect)]
    site.run("simulate", name, "--households", households, *options)
    with site.app.app_context():
        study = find_study(name)
        return study_tables(study), study.design


def excluding_the_careless(design):
    design["analysis"]["exclude"] = ["speeder", "straight_liner"]


def page_of(tables, design, model=None):
    model = design.analysis.model if model is None else model
    about = About("trial", design, model, True, False, {}, True, 79, date(2027, 1, 1), "")
    return BeautifulSoup(report_page(about, analyse(tables, design, model)), "lxml")
