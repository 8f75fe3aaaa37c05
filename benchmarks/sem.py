"""CPU time of a structural equation model's fit, beside lavaan's, on the same data.

usage: python benchmarks/sem.py PATH_TO_RSCRIPT [HOUSEHOLDS ...]

Each figure is the median of three fits on one thread, after one fit to warm up. Ours includes
standardised estimates and fit indices; lavaan's is the call to `sem` alone.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import pandas as pd

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT))

from tests.sem.generated import ITEMS, STUDY, study  # noqa: E402
from webshop.analysis import sem  # noqa: E402

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
LAVAAN = """
suppressMessages(library(lavaan)); a <- commandArgs(TRUE)
model <- readLines(a[1]); data <- read.csv(a[2]); ordered <- if (length(a) > 2) a[-(1:2)]
fit <- function() suppressWarnings(sem(model, data, ordered = ordered, bad.marker.crit = 0))
stopifnot(lavInspect(fit(), "converged"))
cat(median(replicate(3, sum(system.time(fit())[1:2]))))
"""


def cases(sizes):
    for file in sorted((PROJECT.parent / "shared/reference").glob("sem_*.json")):
        reference = json.loads(file.read_text())
        table = pd.read_csv(file.with_name(reference["data"]))
        ordered = re.findall(r"\b[CN]\d\b", reference["model"])
        yield file.stem.removeprefix("sem_"), reference["model"], table, ordered
    for size in sizes:
        yield "study", STUDY, study(size), ITEMS


def ours(model, table, ordered):
    seconds = timeit.repeat(partial(sem, model, table, ordered), "", time.process_time, 4, 1)
    return statistics.median(seconds[1:])


def lavaan(rscript, model, table, ordered):
    with tempfile.TemporaryDirectory() as folder:
        script, text, data = (Path(folder, name) for name in ("fit.R", "model.txt", "data.csv"))
        script.write_text(LAVAAN)
        text.write_text(model + "\n")
        table.to_csv(data, index=False)
        command = [rscript, script, text, data, *ordered]
        return float(subprocess.check_output(command, env=os.environ | ONE_THREAD))


def main(rscript, *sizes):
    print("| Model | Rows | Wattnext, ms | lavaan, ms | Ratio |\n|---|--:|--:|--:|--:|")
    for name, *case in cases([int(size) for size in sizes] or [200, 2_000, 20_000]):
        mine, theirs = 1000 * ours(*case), 1000 * lavaan(rscript, *case)
        print(f"| {name} | {len(case[1]):,} | {mine:,.0f} | {theirs:,.0f} | {mine / theirs:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
