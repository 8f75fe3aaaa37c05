"""A calibration as one self-contained HTML page."""

from math import ceil, floor

import rasch
from webshop.analysis.calibration import METHODS, Calibration
from webshop.analysis.pages import report_templates
from webshop.analysis.scale_figures import item_curves, wright_map


def scale_report(calibration: Calibration) -> str:
    scale, bands = calibration.scale, wright_map(calibration)
    low, high = floor(bands[-1].centre - 0.5), ceil(bands[0].centre + 0.5)
    try:
        andersen = rasch.andersen(scale.responses)
    except ValueError:
        andersen = None
    return (
        report_templates()
        .get_template("reports/scale.html")
        .render(
            calibration=calibration,
            scale=scale,
            method=METHODS[scale.method],
            bands=bands,
            low=low,
            high=high,
            curves=item_curves(calibration, low, high),
            andersen=andersen,
            pairs=rasch.dependent_pairs(scale.responses, scale.difficulty),
        )
    )
