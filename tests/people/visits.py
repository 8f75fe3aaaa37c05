"""Small designs that learn from people, and households that go through them without pages."""

from itertools import count

from tests.support.desk import design_file
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.steps import Questions, Shop
from webshop.journey.answer import answer_questions
from webshop.journey.choose import save_form
from webshop.journey.enrol import enrol
from webshop.journey.entry import Entry
from webshop.journey.events import Batch
from webshop.journey.pages import open_page
from webshop.journey.preferences import judge
from webshop.journey.questionnaire import answer_questionnaire
from webshop.models.judgements import Reply
from webshop.models.plans import current_profile
from webshop.models.records import Mark
from webshop.models.studies import study_named
from webshop.recommenders.listing import Asked

BROWSERS = count()


def create(site, name, *rankers, opened=True, statement="I like to tinker.", **sections):
    def edit(design):
        scales = [
            {"name": trait, "trait": True, "points": 5, "statements": [{"text": statement}]}
            for trait in ("handy", "thrifty")
        ]
        design["steps"] = [
            {"kind": "questionnaire", "name": "you", "title": "You", "scales": scales},
            {"kind": "questions", "count": 2},
            {"kind": "browse"},
            {"kind": "mood"},
            {"kind": "shop"},
        ]
        design["arms"] = [{"name": ranker, "ranker": ranker} for ranker in rankers]
        design["consent"]["statement"] = "I agree, also to questions on my personality and mood."
        design["languages"], design["analysis"] = ["en"], {}

    path = design_file(site, name, edit=edit, **sections)
    return site.run("study", "create", path, *["--open"] * opened)


def visit(name, trait=3, opens=(), mood=3, chooses=()):
    """To the shop, and past it if it chooses. Call it in an app context."""
    study = study_named(name)
    trial = enrol(study, f"key{next(BROWSERS)}", None, None, Entry(), simulated=study.simulated)
    while not isinstance(step := trial.current_step, Shop):
        if isinstance(step, Questionnaire):
            answer_questionnaire(trial, step, dict.fromkeys(step.items, trait), {})
        elif isinstance(step, Questions):
            answer_questions(trial, step, dict.fromkeys(trial.questions, False))
        else:
            page = open_page(trial, step, current_profile(trial))
            [asked] = page.asks
            values = [int(m in opens) if asked == Asked.READ else mood for m in page.subjects]
            keys = ((asked, subject) for subject in page.subjects)
            judge(trial, step, Reply(page, dict(zip(keys, values, strict=True))))
    if chooses:
        save_form(trial, dict.fromkeys(chooses, Mark.CHOSEN), set(), Batch())
    return trial
