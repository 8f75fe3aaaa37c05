"""A comparison as one self-contained HTML page."""

from webshop.analysis.evaluation import words
from webshop.analysis.evaluation.fitting import ALL
from webshop.analysis.evaluation.sample import Sample
from webshop.analysis.evaluation.tuning import TRIALS
from webshop.analysis.pages import report_templates


def evaluation_page(sample: Sample, results: words.Results) -> str:
    template = report_templates().get_template("reports/evaluation.html")
    return template.render(sample=sample, results=results, words=words, learners=ALL, trials=TRIALS)
