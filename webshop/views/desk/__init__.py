"""The researchers' desk. Importing a module adds its pages to the one guarded blueprint."""

from webshop.views.desk import (
    access,
    analyse,
    data,
    design,
    evaluate,
    jobs,
    measures,
    power,
    previews,
    recruit,
    requests,
    site,
    space,
    studies,
    watch,
)
from webshop.views.desk.guard import desk

__all__ = [
    "access",
    "analyse",
    "data",
    "design",
    "desk",
    "evaluate",
    "jobs",
    "measures",
    "power",
    "previews",
    "recruit",
    "requests",
    "site",
    "space",
    "studies",
    "watch",
]
