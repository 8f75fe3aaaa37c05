"""Asking real lavaan."""

import json
import subprocess
from pathlib import Path

import pandas as pd

from tests.support.programs import program

KEYS = ["lhs", "op", "rhs"]


def rscript(*arguments):
    subprocess.run([program("Rscript", "Rscript"), *arguments], check=True)


def r_table(name, folder):
    """A data set that ships with R or a package, as in `MASS::Boston`."""
    rscript("-e", f"write.csv({name}, commandArgs(TRUE), row.names = FALSE)", folder / "r.csv")
    return pd.read_csv(folder / "r.csv")


def lavaan(cases, folder):
    """`cases` holds the arguments of `sem` by name."""
    listed = {}
    for number, (name, (model, table, ordered)) in enumerate(cases.items()):
        table.to_csv(folder / f"{number}.csv", index=False)
        listed[name] = {"model": model, "data": f"{number}.csv", "ordered": list(ordered)}
    (folder / "cases.json").write_text(json.dumps(listed))
    rscript(Path(__file__).with_name("lavaan.R"), folder)
    return json.loads((folder / "results.json").read_text())
