"""Planning for a stored study. It only reads the design, the scale and the space."""

from webshop.exports.stream import Progress
from webshop.models.people import current_people_id
from webshop.models.spaces import current_space_id, latest_space_for, stock
from webshop.simulation.planning.power import Power, find_power
from webshop.simulation.planning.question import Question, read_question
from webshop.simulation.respondent import Population
from webshop.studies.lifecycle import find_study, latest_scale_for


def plan_study(name: str, asked: Question, progress: Progress) -> Power:
    study = find_study(name)
    design = study.design
    question = read_question(design, asked.assumptions, asked.outcome, asked.term)
    if study.opened_at:
        used = stock(study.current_scale_id(), current_space_id(study), current_people_id(study))
    else:
        used = stock(latest_scale_for(design), latest_space_for(design))
    return find_power(Population(design, used, question.assumptions), question, progress)
