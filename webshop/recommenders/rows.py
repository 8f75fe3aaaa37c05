"""Any ranker's list, dealt into a row for each category."""

from statistics import correlation

from webshop.catalogue import Catalogue


def deal(best_first: list[str], catalogue: Catalogue) -> dict[str, list[str]]:
    """The rows come in the order of their best measures."""
    rows: dict[str, list[str]] = {}
    for measure in best_first:
        rows.setdefault(catalogue.by_id[measure].category, []).append(measure)
    return rows


def as_read(rows: dict[str, list[str]]) -> list[str]:
    return [measure for row in rows.values() for measure in row]


def rank_correlation(one: list[str], other: list[str]) -> float | None:
    """Spearman's, of the measures that are in both."""
    both = set(one) & set(other)
    place = {measure: n for n, measure in enumerate(m for m in other if m in both)}
    ranks = [place[measure] for measure in one if measure in both]
    return correlation(list(range(len(ranks))), ranks) if len(ranks) > 1 else None
