"""The report's figures."""

from itertools import cycle
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from webshop.analysis.report.comparisons import Comparison
from webshop.analysis.report.described import TIMES
from webshop.analysis.report.fading import NEVER, Fading
from webshop.analysis.report.figures import ACCENT, INK, LINE, MUTED, drawing
from webshop.analysis.report.implementation import Implementation
from webshop.analysis.report.moderation import Moderation

GROUPS = 5
# Lines differ in their markers too, for black and white.
COLOURS = (ACCENT, "#b4500f", "#2a5fa5", INK, "#8c3d87", "#8a7410")
MARKERS = "osD^vPX"
STARS = ("#8f3f0c", "#e0a878", LINE, "#7fb8a2", ACCENT)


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


def slopes(result: Moderation, scale: str, unit: str, *, simulated: bool) -> str:
    scores, rows = np.linspace(*result.span, 31), (len(result.lines) + 1) // 2
    with drawing(4.6, 3.1 + 0.22 * rows, simulated=simulated) as figure:
        axes = figure.axes
        for line, colour, marker in zip(result.lines, cycle(COLOURS), cycle(MARKERS)):
            fitted = line.at((scores - result.mean) / result.sd)
            axes.plot(scores, fitted, color=colour, marker=marker, markevery=30, label=line.arm)
        axes.set(xlabel=fill(f"Score on {scale}", 44), ylabel=fill(unit, 30))
        axes.grid(axis="y")
        axes.figure.legend(loc="outside lower center", ncols=2)
    return figure.source


def stars_by_time(result: Fading, *, simulated: bool) -> str:
    shares = result.counts.div(result.counts.sum(axis=1), axis=0)
    times = ["Never" if since == NEVER else TIMES[since] for since in shares.index]
    with drawing(4.6, 1.2 + 0.38 * len(times), simulated=simulated) as figure:
        axes, before = figure.axes, shares.cumsum(axis=1) - shares
        for stars, colour in zip(shares, STARS, strict=True):
            axes.barh(times, shares[stars], left=before[stars], color=colour, ec="w", label=stars)
        axes.invert_yaxis()
        axes.set(xlim=(0, 1), xlabel="Share of the ratings")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0)
        axes.figure.legend(loc="outside lower center", ncols=5, columnspacing=1, handlelength=1)
    return figure.source


def ratings_by_standing(result: Fading, *, simulated: bool) -> str:
    with drawing(4.6, 3.2, simulated=simulated) as figure:
        axes = figure.axes
        for n, (high, label) in enumerate(((True, "High-rated"), (False, "Low-rated"))):
            axes.plot(result.means[high], color=COLOURS[n], marker=MARKERS[n], label=label)
        axes.set_xticks(list(TIMES), [fill(time, 6) for time in TIMES.values()])
        axes.set(ylim=(1, 5), yticks=range(1, 6), ylabel="Mean rating")
        axes.grid(axis="y")
        axes.figure.legend(loc="outside lower center", ncols=2)
    return figure.source
