"""A plan as one self-contained HTML page."""

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from webshop.analysis.report.figures import ACCENT, MUTED, drawing
from webshop.settings import ROOT
from webshop.simulation.planning import words
from webshop.simulation.planning.power import Power


def power_page(study: str, power: Power) -> str:
    templates = Environment(
        loader=FileSystemLoader(ROOT / "templates"), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("reports/power.html").render(
        study=study,
        power=power,
        words=words,
        wide=_curve(power, 7, 4),
        narrow=_curve(power, 3.6, 4),
    )


def _curve(power: Power, width: float, height: float) -> str:
    points, corrects = power.corrected.points, power.judge.family_size > 1
    sizes, shares = np.array([(each.households, each.power) for each in points]).T
    reach = np.abs(np.array([each.interval for each in points]).T - shares)
    with drawing(width, height, simulated=True) as made:
        axes = made.axes
        label = "With Holm's correction, as in the report" if corrects else "As in the report"
        axes.errorbar(sizes, shares, reach, color=ACCENT, marker="o", ms=4, capsize=3, label=label)
        if corrects:
            alone = [each.power for each in power.uncorrected.points]
            axes.plot(sizes, alone, "--", color=MUTED, linewidth=1.2, label="If not corrected")
        for goal, size in power.corrected.needed.items():
            axes.axhline(goal, color=MUTED, linewidth=0.6, linestyle=":")
            if size:
                axes.vlines(size.households, 0, goal, color=MUTED, linewidth=0.8, linestyle=":")
                axes.annotate(
                    f"{goal:.0%} at {size.households:,}",
                    (size.households, 0.03),
                    xytext=(-2, 0),
                    textcoords="offset points",
                    rotation=90,
                    ha="right",
                )
        axes.set(xlim=(0, None), ylim=(0, 1.02), yticks=[0, 0.2, 0.4, 0.6, 0.8, 0.9, 1])
        axes.set(xlabel="Households that consent", ylabel="Power")
        axes.locator_params(axis="x", nbins=int(width * 1.2), integer=True)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.figure.legend(loc="outside lower center", ncols=2 if width > 5 else 1)
    return made.source
