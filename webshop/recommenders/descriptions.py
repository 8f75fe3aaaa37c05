"""How related two measures are by their words, once background knowledge has added to those."""

import re
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from rasch.model import Floats
from webshop.catalogue import Catalogue
from webshop.catalogue.measures import Measure

SPREADS = 0.5  # the share of a word's weight that reaches each idea that it belongs to
SATURATION, LENGTH_PENALTY = 1.2, 0.75  # BM25's usual k1 and b


def relatedness(catalogue: Catalogue) -> Floats:
    """Measures x measures: the cosine of their BM25 weights."""
    counts = [enriched(_words(measure), _ideas()) for measure in catalogue.measures]
    terms = sorted({term for each in counts for term in each})
    weights = bm25(np.array([[each.get(term, 0) for term in terms] for each in counts], float))
    weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-12)
    return weights @ weights.T


def enriched(words: list[str], ideas: dict[str, set[str]]) -> dict[str, float]:
    """Activation spreads to each idea that has the word, and from there to its other words."""
    found: dict[str, float] = dict(Counter(words))
    for members in ideas.values():
        if active := SPREADS * sum(word in members for word in words):
            for word in members.difference(words):
                found[word] = found.get(word, 0) + active / len(members) ** 0.5
    return found


def bm25(counts: Floats) -> Floats:
    having, lengths = (counts > 0).sum(axis=0), counts.sum(axis=1, keepdims=True)
    rarity = np.log(1 + (len(counts) - having + 0.5) / (having + 0.5))
    length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / (lengths.mean() or 1)
    weights: Floats = rarity * counts * (SATURATION + 1) / (counts + SATURATION * length)
    return weights


def _words(measure: Measure) -> list[str]:
    text = " ".join((measure.title, measure.title, measure.keywords, measure.why, measure.how))
    ignored = set(_stems(_knowledge()["ignored"]["words"]))
    return [word for word in _stems(text) if word not in ignored]


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W\d_]{3,}", text.casefold())]


@cache
def _knowledge() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("knowledge.toml").read_text("utf-8"))


@cache
def _ideas() -> dict[str, set[str]]:
    return {idea: set(_stems(words)) for idea, words in _knowledge()["ideas"].items()}
