"""Runs the benchmarks of speed in turn. Each prints its own ratios, measured in that run.

usage: python -m benchmarks [--otree COMMAND] [--rscript COMMAND] [NAME ...]
"""

import argparse
import subprocess
import sys

PEERS = {
    "journey": "otree",
    **dict.fromkeys(("pages", "desk", "commands", "functions", "backup")),
    **dict.fromkeys(("report", "sem", "calibration"), "rscript"),
}


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description=__doc__.split("\n")[0]
    )
    parser.add_argument("--otree", help="the otree command, in an environment of its own")
    parser.add_argument("--rscript", help="Rscript, with lavaan, MASS, jsonlite and TAM")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(PEERS)}")
    asked = parser.parse_args()
    if unknown := set(asked.names) - PEERS.keys():
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    failed = []
    for name in asked.names or PEERS:
        print(f"\n## {name}\n", flush=True)
        peer = [getattr(asked, PEERS[name])] if PEERS[name] else []
        if None in peer:
            print(f"Not run: it needs --{PEERS[name]}.")
        elif subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *peer]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


main()
