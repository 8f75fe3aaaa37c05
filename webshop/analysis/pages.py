"""Templates for the reports, which need no web app."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from webshop.settings import ROOT


def report_templates() -> Environment:
    return Environment(
        loader=FileSystemLoader(ROOT / "templates"),
        autoescape=lambda name: bool(name and name.endswith(".html")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
