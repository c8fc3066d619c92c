#!/usr/bin/env python3
"""Measures the figures of docs/osek.md, checks every verdict, and prints Markdown. Needs spin, gcc and time."""

import argparse
import shlex
import tempfile
from collections import Counter
from pathlib import Path

from harness import ROOT, Bench, print_table, require, time_once
from osek_generator import generate

# The kind of check that each faulty twin must violate.
MODELS = {"power_window": "race", "follower": "bounds", "platoon": "service"}
OUTCOMES = ("holds", "violated", "unknown", "refused")


def rows_of(bench: Bench, name: str, oil: Path, fault: str, timeout: float) -> list[list[str]]:
    properties = [word for file in oil.parent.glob("*.lts") for word in ("--property", str(file))]
    lines = sum(len(file.read_text().splitlines()) for file in oil.parent.glob("*.[ch]"))
    rows = []
    for bug in (0, 1):
        timing = bench.proviso("osek", "--json", oil, *properties, "-D", f"BUG={bug}", "--timeout", str(timeout))
        result = timing.json()
        violated = {check["kind"] for check in result["checks"] if check["verdict"] == "violated"}
        unknown = sum(check["verdict"] == "unknown" for check in result["checks"])
        require((fault in violated or unknown > 0) if bug else not violated, f"the verdicts of {name}")
        verdict = result["verdict"] + (f" ({', '.join(sorted(violated))})" if violated else "")
        rows.append([name + (", `BUG=1`" if bug else ""), f"{lines:,}", verdict, str(unknown), f"{timing.seconds:.2f}",
                     f"{timing.seconds / bench.yardstick():.2f}", f"{timing.mebibytes:.0f}"])
    return rows


def survey(bench: Bench, listing: Path) -> list[str]:
    """Counts how the runs of a list end."""
    outcomes: Counter[str] = Counter()
    lines = listing.read_text().splitlines()
    for line in lines:
        timing = time_once([bench.binary, "osek", "--json", *shlex.split(line)], listing.parent)
        outcomes["refused" if timing.status == 2 else timing.json()["verdict"]] += 1
    return [listing.stem, str(len(lines)), *(str(outcomes[outcome]) for outcome in OUTCOMES)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--scale", type=float, default=1, help="of 20 tasks, 5 ISRs and 5,000 lines; 0 for none")
    parser.add_argument("--seed", type=int, default=1, help="of the generated application")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each run")
    parser.add_argument("--survey", type=Path, action="append", default=[], metavar="LIST",
                        help="a file with the arguments of one run of `proviso osek` on each line")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        print(f"SPIN needs {bench.yardstick():.1f} s for pipeline at N = 13.\n")
        applications = [(name, ROOT / "models/osek" / name / "app.oil", fault) for name, fault in MODELS.items()]
        if arguments.scale > 0:
            tasks, isrs, lines = (max(2, round(size * arguments.scale)) for size in (20, 5, 5000))
            oil = generate(Path(scratch, "generated"), tasks, isrs, lines, arguments.seed)
            applications.append((f"generated, {tasks} tasks and {isrs} ISRs", oil, "race"))
        print_table(["Application", "Lines of C", "Verdict", "Unknown checks", "Seconds", "Over SPIN's time", "MiB"],
                    (row for application in applications for row in rows_of(bench, *application, arguments.timeout)))
        if arguments.survey:
            print_table(["Set", "Runs", *map(str.capitalize, OUTCOMES)],
                        (survey(bench, listing) for listing in arguments.survey))


if __name__ == "__main__":
    main()
