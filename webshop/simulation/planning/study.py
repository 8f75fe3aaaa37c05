"""Planning for a stored study. It only reads the design and the scale."""

from webshop.exports.stream import Progress
from webshop.models.studies import materials
from webshop.simulation.planning.power import Power, find_power
from webshop.simulation.planning.question import Question, read_question
from webshop.simulation.respondent import Population
from webshop.studies.lifecycle import find_study, latest_scale_for


def plan_study(name: str, asked: Question, progress: Progress) -> Power:
    study = find_study(name)
    design = study.design
    question = read_question(design, asked.assumptions, asked.outcome, asked.term)
    used = materials(study.current_scale_id() if study.opened_at else latest_scale_for(design))
    population = Population(design, used.scale, question.assumptions)
    return find_power(population, used.catalogue, question, progress)
