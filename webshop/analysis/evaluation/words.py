"""A comparison in sentences and tables, for the command and the page alike."""

from collections.abc import Iterable

import numpy as np

from webshop.analysis.evaluation.hiding import FEW
from webshop.analysis.evaluation.results import LOG_LOSS, NEW_AUC, Result
from webshop.analysis.evaluation.sample import Sample

Results = dict[str, Result]
BASELINE = "popular"
HEADINGS = {
    "auc": "AUC",
    "precision_at_5": "Precision at 5",
    "precision_at_10": "Precision at 10",
    "ndcg_at_10": "NDCG at 10",
    "diversity": "Diversity",
    "coverage": "Coverage",
    LOG_LOSS: "Log loss",
    NEW_AUC: "AUC when new",
}
COMPARED = ("auc", "ndcg_at_10", LOG_LOSS, NEW_AUC)
HOW_TO_READ = (
    "Higher is better, except for log loss. AUC is how often a person's hidden yes ranks above "
    "one of their noes; 0.5 is chance. Precision and NDCG say how well the top of a list finds the "
    "hidden yeses. Diversity is 1 minus the mean correlation within a top ten, and coverage the "
    "share of items that reach anyone's. Log loss is for predicting a person's other answers from "
    f"{FEW}; a dash means that the model gives no chances, or that no one answered more."
)
UNCERTAINTY = (
    "Each ± gives a 95% interval, from the differences person by person. A difference smaller "
    "than its ± may be chance. The intervals leave out that other training people would give "
    "other models, and are not corrected for the number of comparisons."
)


def how_to_read(results: Results) -> str:
    when_new = " AUC when new ranks all of a person's yeses and noes from their traits alone."
    return HOW_TO_READ + when_new * (NEW_AUC in results[BASELINE].by_person)


def overview(sample: Sample) -> str:
    people, items = sample.answers.shape
    return (
        f"{sample.name}: {people:,} people, {items} items and "
        f"{np.count_nonzero(~np.isnan(sample.answers)):,} answers, in five folds."
    )


def verdict(results: Results) -> str:
    best, second, *_ = sorted(results, key=lambda name: -(results[name].metrics["auc"] or 0))
    if best == BASELINE or not _leads(results[best], results[BASELINE]):
        return "By AUC, no recommender is clearly better than the same popular list for everyone."
    found, baseline = (results[name].metrics["auc"] for name in (best, BASELINE))
    lead, margin = results[best].lead_over(results[second], "auc") or (0, 0)
    return (
        f"“{best}” has the highest AUC: {found:.3f}, against {baseline:.3f} for “{BASELINE}”. "
        f"Its lead over the next, “{second}”, {'is beyond' if lead > margin else 'may be'} chance: "
        f"{lead:+.3f} ±{margin:.3f}."
    )


def figures(results: Results) -> list[list[str]]:
    keys = _measured(results, HEADINGS)

    def row(metrics: dict[str, float | None]) -> list[str]:
        return ["-" if metrics[key] is None else f"{metrics[key]:.3f}" for key in keys]

    rows = ([name, *row(result.metrics)] for name, result in results.items())
    return [["Recommender", *(HEADINGS[key] for key in keys)], *rows]


def by_metric(results: Results) -> list[list[str]]:
    (_, *names), *rows = map(list, zip(*figures(results), strict=True))
    return [["Metric", *names], *rows]


def differences(results: Results) -> list[list[str]]:
    keys = _measured(results, COMPARED)

    def row(result: Result) -> list[str]:
        leads = (result.lead_over(results[BASELINE], key) for key in keys)
        return [f"{lead[0]:+z.3f} ±{lead[1]:.3f}" if lead else "-" for lead in leads]

    rows = ([name, *row(result)] for name, result in results.items() if name != BASELINE)
    return [[f"Against {BASELINE}", *(HEADINGS[key] for key in keys)], *rows]


def tuned(result: Result) -> str:
    def span(name: str) -> str:
        values = [settings[name] for settings in result.settings]
        ends = dict.fromkeys(f"{float(f'{end:.3g}'):g}" for end in (min(values), max(values)))
        return f"{name.replace('_', ' ')} {' to '.join(ends)}"

    spans = ", ".join(map(span, result.settings[0]))
    return spans and f"As tuned in the five folds: {spans}."


def _measured(results: Results, keys: Iterable[str]) -> list[str]:
    return [key for key in keys if key in results[BASELINE].metrics]


def _leads(result: Result, other: Result) -> bool:
    lead = result.lead_over(other, "auc")
    return lead is not None and lead[0] > lead[1]
