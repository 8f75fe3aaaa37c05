"""A study's report, beside its exported R script on the same data.

usage: python -m benchmarks.report PATH_TO_RSCRIPT [HOUSEHOLDS ...]
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import SIMULATED, WATTNEXT, multiply, wattnext
from webshop.cli.simulate import ORIGINAL


def cost(command, folder):
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, command
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main(rscript, sizes):
    for households in sizes:
        with TemporaryDirectory() as folder:
            os.environ.update(WATTNEXT_INSTANCE=folder, OMP_NUM_THREADS="1")
            effects = [word for effect in ORIGINAL for word in ("--effect", effect)]
            wattnext("simulate", "tailoring", "--households", str(SIMULATED), *effects)
            multiply(Path(folder) / "wattnext.sqlite", households // SIMULATED)
            ours, memory = cost([WATTNEXT, "analyse", "tailoring"], folder)
            export, _ = cost([WATTNEXT, "export", "tailoring", "--out", "."], folder)
            in_r, r_memory = cost([rscript, "analysis.R"], folder)
        print(
            f"{households:,}: report {ours:.1f} s, {memory:.0f} MiB; R {in_r:.1f} s, "
            f"{r_memory:.0f} MiB, after an export of {export:.1f} s; ratio {in_r / ours:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [int(n) for n in sys.argv[2:]] or [500, 5_000, 50_000])
