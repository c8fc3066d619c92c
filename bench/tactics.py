#!/usr/bin/env python3
"""Compares tactic policies with Z3's default solver, and checks every answer. Prints a Markdown table.

Each cell is the geometric mean of plain Z3's time over the policy's, and the number of formulas solved. A time is the
processor time of all that follows parsing, in a fresh process; an unsolved formula counts as the limit. Plain Z3 is not
charged for the check of its model, the policies are. The contenders take turns file by file, so that a noisy machine
treats them alike.
"""

import argparse
import csv
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, print_table, time_once

PLAIN = "plain Z3"
# Runs of `check` whose queries the built-in policy was not trained on.
THROUGH_Z3 = "--engine smt --only safety"
UNSEEN = ["ledger.lts", "ledger.lts -D BUG=1", *(f"{family}.lts {THROUGH_Z3}" for family in
                                                 ("relay", "filter_lock", "scheduler", "arbiter_tree", "philosophers"))]
QUERIES_A_RUN = 20
PARSING_SECONDS = 0.15


@dataclass(frozen=True)
class Run:
    answer: str
    seconds: float


def set_of(logic: str, family: str) -> str:
    if logic == "QF_NIA":
        return "AProVE" if family.startswith("paper") else "QF_NIA, other"
    if logic == "QF_NRA":
        if family.startswith("paper"):
            return "hycomp, the paper's"
        return "hycomp, wider" if family == "hycomp" else "QF_NRA, satisfiable"
    return logic


def public_sets(folder: Path, split: str) -> dict[str, dict[Path, str]]:
    """The files that the folder's status.tsv lists, by set, with their known answers."""
    sets: dict[str, dict[Path, str]] = defaultdict(dict)
    with open(folder / "status.tsv", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            logic, part, _ = row["file"].split("/")
            if split in (part, "all"):
                sets[set_of(logic, row["family"])][folder / row["file"]] = row["status"]
    return dict(sorted(sets.items()))


def unseen_queries(proviso: str, scratch: Path) -> dict[Path, str]:
    """Their names are hashes, so the first few of each run are a fair sample."""
    files: list[Path] = []
    for number, arguments in enumerate(UNSEEN):
        folder = scratch / str(number)
        time_once([proviso, "check", *arguments.split(), "--dump-queries", folder, "--timeout", "5"], ROOT / "models")
        files += sorted(folder.glob("*.smt2"))[:QUERIES_A_RUN]
    return dict.fromkeys(files, "unknown")


def whole_run(proviso: str, arguments: str) -> list[str]:
    def best(options: list[str]) -> str:
        command = [proviso, "check", *arguments.split(), "--threads", "1", *options]
        return f"{1000 * min(time_once(command, ROOT / 'models').cpu_seconds for _ in range(3)):.0f} ms"

    return [f"`{arguments}`", best(["--plain"]), best([])]


def solve(proviso: str, options: list[str], file: Path, limit: float) -> Run:
    command = [proviso, "solve", "--json", *options, str(file)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.1)
                break
            except subprocess.TimeoutExpired:  # The limit is on processor time, which --timeout does not count.
                if int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9 > limit + PARSING_SECONDS:
                    process.kill()
                    return Run("unknown", limit)
    if process.returncode not in (0, 3):
        sys.exit(f"{shlex.join(command)} ended with status {process.returncode}")
    result = json.loads(output)["results"][0]
    seconds = result["cpu_seconds"] - (result["model_check_seconds"] if "--plain" in options else 0)
    return Run("unknown", limit) if result["answer"] == "unknown" or seconds > limit else Run(result["answer"], seconds)


def race(proviso: str, contenders: dict[str, list[str]], file: Path, limit: float, repeats: int) -> dict[str, Run]:
    """The best of several runs for each contender. Only short runs are repeated: noise matters most to them."""
    best: dict[str, Run] = {}
    for _ in range(repeats):
        for name, options in contenders.items():
            if name not in best or best[name].seconds < limit / 20:
                run = solve(proviso, options, file, limit)
                best[name] = min(run, best.get(name, run), key=lambda each: each.seconds)
    return best


def contenders_for(file: Path, against: list[str]) -> dict[str, list[str]]:
    contenders = {PLAIN: ["--plain"]}
    for text in against:
        label, _, options = text.partition("=")
        name, _, part_of_path = label.partition("@")
        if part_of_path in str(file):
            contenders[name] = shlex.split(options)
    return contenders | {"built-in": []}


def table_row(name: str, races: list[dict[str, Run]]) -> str:
    cells = [name, str(len(races))]
    for contender in races[0]:
        solved = sum(runs[contender].answer != "unknown" for runs in races)
        mean = statistics.geometric_mean(runs[contender].seconds for runs in races)
        plain_mean = statistics.geometric_mean(runs[PLAIN].seconds for runs in races)
        figure = f"{mean * 1000:.1f} ms" if contender == PLAIN else f"{plain_mean / mean:.2f}×"
        cells.append(f"{figure} ({solved})")
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--proviso", default=str(ROOT / "build/bin/proviso"))
    parser.add_argument("--public", type=Path, metavar="DIR", help="LOGIC/{train,test}/*.smt2 and their status.tsv")
    parser.add_argument("--split", choices=["test", "train", "all"], default="test")
    parser.add_argument("--queries", type=Path, metavar="DIR", action="append", default=[], help="one more set")
    parser.add_argument("--against", metavar="NAME=OPTIONS", action="append", default=[],
                        help="one more contender, such as 'random=--random 1'; "
                             "a later NAME@TEXT=OPTIONS changes its options for the paths that contain TEXT")
    parser.add_argument("--limit", type=float, default=2, metavar="SECONDS")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--log", type=argparse.FileType("w"), metavar="FILE", help="write each time, tab-separated")
    arguments = parser.parse_args()
    arguments.proviso = str(Path(arguments.proviso).resolve())

    sets = public_sets(arguments.public, arguments.split) if arguments.public else {}
    sets |= {folder.name: dict.fromkeys(sorted(folder.rglob("*.smt2")), "unknown") for folder in arguments.queries}
    if not all(sets.values()):
        parser.error("each folder of --queries needs .smt2 files")
    scratch = tempfile.TemporaryDirectory()
    sets["checker queries, unseen models"] = unseen_queries(arguments.proviso, Path(scratch.name))

    names = list(contenders_for(Path(), arguments.against))
    print(f"| Set | Formulas | {' | '.join(names)} |\n|---|{'--:|' * (len(names) + 1)}")
    wrong = 0
    for name, files in sets.items():
        races = []
        for file, status in files.items():
            contenders = contenders_for(file, arguments.against)
            runs = race(arguments.proviso, contenders, file, arguments.limit, arguments.repeats)
            races.append(runs)
            if {"sat", "unsat"} <= {status, *(run.answer for run in runs.values())}:
                wrong += 1
                print(f"wrong answer on {file}, whose status is {status}: {runs}", file=sys.stderr)
            if arguments.log:
                for contender, run in runs.items():
                    print(name, file, contender, run.answer, run.seconds, sep="\t", file=arguments.log, flush=True)
        print(table_row(name, races), flush=True)
    print(f"\nFiles with a wrong answer: {wrong}\n")
    print_table(["Arguments", "`--plain`", "Built-in policy"],
                (whole_run(arguments.proviso, each) for each in (*UNSEEN[:2], f"scheduler.lts {THROUGH_Z3}")))
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
