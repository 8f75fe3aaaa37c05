"""The Rasch model, ln(P / (1 - P)) = ability - difficulty. Arrays in, results out."""

from rasch.abilities import Abilities, ability
from rasch.adaptive import Adaptive
from rasch.calibration import calibrate
from rasch.fit import dependent_pairs, item_fit, item_rest_correlation, reliability
from rasch.invariance import andersen, dif
from rasch.model import probability
from rasch.responses import Responses
from rasch.scale import Scale
from rasch.screening import attentive
from rasch.selection import stratified
from rasch.simulation import simulate

__all__ = [
    "Abilities",
    "Adaptive",
    "Responses",
    "Scale",
    "ability",
    "andersen",
    "attentive",
    "calibrate",
    "dependent_pairs",
    "dif",
    "item_fit",
    "item_rest_correlation",
    "probability",
    "reliability",
    "simulate",
    "stratified",
]
