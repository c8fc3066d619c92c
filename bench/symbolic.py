#!/usr/bin/env python3
"""Measures the figures of docs/symbolic.md, checks every verdict, and prints Markdown. Needs spin, gcc and time."""

import argparse
import tempfile
from pathlib import Path

from harness import Bench, print_table, require

MODELS = ("tank", "ledger", "product")


def verdicts(bench: Bench) -> None:
    yardstick = bench.yardstick()
    print(f"SPIN needs {yardstick:.1f} s for pipeline at N = 13.\n")
    rows = []
    for model in MODELS:
        for bug in (False, True):
            timing = bench.proviso("check", "--json", *bench.model(model, bug=bug))
            result = timing.json()
            found = [check["verdict"] for check in result["checks"]]
            require(found == ["violated" if bug else "holds", "holds"], f"the verdicts of {model}")
            counts = [str(result["statistics"][key])
                      for key in ("solver_calls", "policy_path_queries", "policy_reachability_queries")]
            rows.append([model + (", `BUG=1`" if bug else ""), result["verdict"], f"{timing.seconds:.3f}",
                         f"{yardstick / timing.seconds:.0f}×", *counts])
    print_table(["Model", "Verdict", "Seconds", "SPIN's time over it", "Solver calls", "Policy: path",
                 "Policy: reachability"], rows)


def savings(bench: Bench) -> None:
    rows = []
    for model, bug in (("tank", False), ("tank", True), ("ledger", True)):
        modes = bench.proviso("savings", "--json", *bench.model(model, bug=bug), runs=1).json()["modes"]
        cells = [f"{cost['teacher_queries']} / {cost['solver_calls']} / {cost['seconds']:.3f}"
                 for cost in modes.values()]
        rows.append([model + (", `BUG=1`" if bug else ""), *cells])
    print_table(["Path queries / solver calls / seconds", "`none`", "`prefix`", "`full`"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(parser.parse_args(), Path(scratch))
        verdicts(bench)
        savings(bench)


if __name__ == "__main__":
    main()
