"""Simulated studies, as the tables that a report is made from."""

import tomllib
from datetime import date

import msgspec
from bs4 import BeautifulSoup

from tests.support.desk import design_file
from webshop.analysis.report.page import About, report_page
from webshop.analysis.report.results import analyse
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.designs import BUILTIN
from webshop.designs.schema import Design
from webshop.recommenders.listing import Stock
from webshop.simulation.assumptions import read_assumptions
from webshop.simulation.respondent import Population
from webshop.studies.lifecycle import find_study
from webshop.studies.reports import study_tables

ORIGINAL = [
    "tailored:perceived_effort=-0.44",
    "perceived_effort:perceived_support=-0.767",
    "perceived_support:choice_satisfaction=0.746",
]

# Effects along each built-in model's paths. Their sizes are assumed.
PLAUSIBLE = {
    "elicitation": [
        "explicit_x_knowledge:system_satisfaction=0.5",
        "hybrid_x_knowledge:system_satisfaction=0.4",
        "knowledge:system_satisfaction=-0.2",
        "system_satisfaction:choice_satisfaction=0.6",
        "system_satisfaction:chosen=0.2",
    ],
    "diversity": [
        "medium:perceived_diversity=0.4",
        "high:perceived_diversity=0.8",
        "long:choice_difficulty=0.3",
        "perceived_diversity:attractiveness=0.5",
        "perceived_diversity:choice_difficulty=-0.3",
        "attractiveness:choice_satisfaction=0.5",
        "choice_difficulty:choice_satisfaction=-0.3",
    ],
    "choices": [
        "choice:perceived_effort=-0.5",
        "perceived_effort:usability=-0.6",
        "choice:choice_difficulty=-0.4",
        "choice_difficulty:choice_satisfaction=-0.5",
    ],
    "rating-support": [
        "exemplars:noise=-0.5",
        "exemplars:rating_ease=0.4",
        "rating_ease:choice_satisfaction=0.4",
    ],
    "challenge": [
        "scored:perceived_support=0.4",
        "scored:feasibility=0.3",
        "perceived_support:feasibility=0.3",
        "feasibility:difficulty=0.3",
        "perceived_support:choice_satisfaction=0.4",
        "feasibility:choice_satisfaction=0.3",
    ],
}
KNOWING = {  # likewise, for the designs that know the person
    "segments": ["survey:perceived_personalisation=0.5"],
    "personality": [
        "high:perceived_diversity=0.8",
        "perceived_diversity:attractiveness=0.4",
        "attractiveness:list_satisfaction=0.6",
        "high_x_conscientiousness:list_satisfaction=0.5",
    ],
    "neighbours": [
        "by-personality:perceived_personalisation=0.4",
        "perceived_personalisation:choice_satisfaction=0.5",
    ],
    "serendipity": ["walk:liking=0.4", "perceived_novelty:choice_satisfaction=0.4"],
    "together": [
        "least-misery:perceived_fairness=0.5",
        "perceived_fairness:choice_satisfaction=0.5",
    ],
    "mood": ["with-mood:liking=0.3", "perceived_personalisation:choice_satisfaction=0.5"],
}
TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")


def with_traits(design):
    """Five moderators of three arms within subjects, on a count. An edit of `challenge`."""
    scales = [{"name": name, "statements": [{"text": "I am."}] * 3} for name in TRAITS]
    asked = {"kind": "questionnaire", "name": "you", "title": "You", "scales": scales}
    design["steps"].insert(1, asked)
    design["arms"].append({"name": "one-list", "ranker": "expected-saving"})
    design["assignment"] = {"within_subjects": True}
    model = "n_chosen ~ scored + one_list + openness_score + scored_x_openness"
    design["analysis"] = {"primary_outcome": "n_chosen", "model": model}


def edited(base, edit=None):
    design = tomllib.loads(BUILTIN[base].read_text("utf-8"))
    if edit:
        edit(design)
    return msgspec.convert(design, Design)


def population(design, effects=(), **values):
    assumed, catalogue = read_assumptions(design, values, list(effects)), builtin_catalogue()
    return Population(design, Stock(catalogue, starting_scale(catalogue)), assumed)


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
    about = About("trial", design, model, True, False, {}, True, 79, date(2027, 1, 1), "", [])
    return BeautifulSoup(report_page(about, analyse(tables, design, model)), "lxml")
