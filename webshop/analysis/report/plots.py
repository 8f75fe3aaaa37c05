"""The report's figures."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from webshop.analysis.report.comparisons import Comparison
from webshop.analysis.report.figures import ACCENT, INK, MUTED, drawing
from webshop.analysis.report.implementation import Implementation

GROUPS = 5


def arm_means(comparison: Comparison, unit: str, *, simulated: bool) -> str:
    arms = comparison.arms
    with drawing(4.6, 0.7 + 0.42 * len(arms), simulated=simulated) as figure:
        axes, means = figure.axes, [arm.mean for arm in arms]
        places = np.arange(len(arms))
        axes.hlines(places, [m.low for m in means], [m.high for m in means], ACCENT, linewidth=2)
        axes.plot([m.value for m in means], places, "o", color=ACCENT, markersize=7)
        axes.set_yticks(places, [fill(arm.name, 22) for arm in arms])
        axes.set_ylim(len(arms) - 0.5, -0.5)
        axes.set_xlabel(fill(unit, 34))
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))
        axes.ticklabel_format(axis="x", style="plain", useOffset=False)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    return figure.source


def chance_by_difficulty(result: Implementation, *, simulated: bool) -> str:
    measures = result.measures
    ability = measures.groupby("participant_id")["ability"].first()
    easiest, hardest = measures["difficulty"].quantile([0.01, 0.99])
    grid = np.linspace(easiest, hardest, 60)
    groups = pd.qcut(measures["difficulty"], GROUPS, duplicates="drop")
    observed = measures.groupby(groups, observed=True)[["difficulty", "implemented"]].mean()
    lines = (("Ability 1 SD higher", 1, "--"), ("Mean ability", 0, "-"), ("1 SD lower", -1, ":"))
    with drawing(4.6, 3.5, simulated=simulated) as figure:
        axes = figure.axes
        for label, sds, style in lines:
            chance = result.chance(grid, ability.mean() + sds * ability.std())
            axes.plot(grid, chance, style, color=MUTED if sds else ACCENT, label=label)
        axes.plot(observed["difficulty"], observed["implemented"], "o", color=INK, label="Observed")
        axes.set(xlabel="Difficulty of the measure (logits)", ylabel="Carried out", ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        axes.figure.legend(loc="outside lower center", ncols=2)
    return figure.source
