#!/usr/bin/env python3
"""Times every command and output format on a small, a usual and a ten times larger input. Nothing should grow faster
than its input and output do."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import scale_inputs as inputs
from harness import Bench, print_table, require, time_median


@dataclass(frozen=True)
class Job:
    command: str  # IN is the input. Other files are in a folder of their own for each size, and later jobs read them.
    status: int = 0
    leaves_a_memo: bool = False  # A second run would then do less.


@dataclass(frozen=True)
class Family:
    name: str
    unit: str
    sizes: tuple[int, int, int]
    file: str
    text: Callable[[int], str | dict[str, str]]  # Of `file`, or of several files by their names.
    jobs: list[Job]


def jobs(*commands: str, status: int = 0) -> list[Job]:
    return [Job(command, status) for command in commands]


def reports(options: str = "") -> list[Job]:
    forms = ("", " --json >found.json", " --html out.html", " --sarif out.sarif")
    return [*jobs(*(f"check IN{options}{form}" for form in forms), "simulate IN --replay found.json", status=1)]


def exports(*endings: str) -> list[Job]:
    return jobs(*(f"compose IN -o out.{ending}" for ending in endings))


PROOFS = jobs("check IN --proof p", "recheck p IN", "check IN --reuse p", "savings IN")
MILLION = (1000, 100_000, 1_000_000)
MANY = (100, 10_000, 100_000)
SOME = (10, 1000, 10_000)

FAMILIES = [
    Family("graph", "states of a random .aut, 100 MB at a million", MILLION, "in.aut", inputs.random_graph,
           [*jobs("check IN", "compose IN", "compose IN --minimise"), *exports("aut", "lts", "dot", "pml")]),
    Family("chain", "states in one cycle, every third step silent", MILLION, "in.aut", inputs.chain,
           jobs("compose IN --minimise")),
    Family("grid", "states of two counters with silent steps", MILLION, "in.lts", inputs.grid,
           jobs("compose IN --minimise", "check IN --engine explicit", "check IN --only progress")),
    Family("drawing", "arrows", (10, 100, 1000), "in.aut", inputs.chain, exports("svg")),
    Family("components", "components in a line", SOME, "in.lts", inputs.line,
           [*jobs("check IN", "check IN --html out.html", "check IN --list", "simulate IN --random 1000"), *PROOFS,
            *exports("pml"), Job("check IN -D BUG=1", 1)]),
    Family("properties", "workers, each with a property", SOME, "in.lts", inputs.workers,
           [*jobs("check IN", "check IN --json", "check IN --html out.html", "check IN --sarif out.sarif"), *PROOFS]),
    Family("alphabet", "actions", MANY, "in.lts", inputs.alphabet,
           [*jobs("check IN", "check IN --engine explicit", "check IN --only progress", "check IN --html out.html"),
            *PROOFS, *jobs("assume IN --component STORE", "simulate IN --random 1000", "compose IN --minimise"),
            *exports("aut", "lts", "dot", "pml")]),
    Family("trace", "steps to an error", MANY, "in.lts", inputs.long_trace,
           [*reports(" --only safety"), *jobs("check IN --engine ag", "check IN --engine explicit",
                                              "simulate IN --random 1000000 --save run.json", status=1)]),
    Family("lasso", "steps of a run that violates an assertion", MANY, "in.lts", inputs.long_lasso,
           [*reports(" --only assert")[:-1], Job("simulate IN --replay found.json"),
            Job("check IN --only progress", 1)]),
    Family("text", "lines of FSP", MANY, "in.lts", inputs.long_text,
           jobs("check IN", "check IN --list")),
    Family("targets", "targets in one file", (10, 300, 3000), "in.lts", inputs.targets,
           jobs("check IN --list", "check IN --all", "check IN --all --html out.html")),
    Family("c", "lines of C", (100, 1000, 10_000), "in.c", inputs.c_file,
           jobs("paths IN --function filter0", "paths IN", "paths IN --json", "paths IN --html out.html",
                "paths IN -o out.dot")),
    Family("application", "lines of C in 20 tasks and 5 ISRs", (1000, 5000, 50_000), "app.oil", inputs.application,
           [*jobs("osek IN", "osek IN --html out.html", "osek IN -o out.lts"), Job("osek IN -D BUG=1", 1)]),
    Family("tasks", "tasks of 250 lines", (4, 20, 200), "app.oil", inputs.many_tasks, jobs("osek IN")),
    Family("schedule", "steps to a failed assertion", MANY, "app.oil", inputs.long_schedule,
           jobs("osek IN", "osek IN --full-trace", "osek IN --json", "osek IN --html out.html",
                "osek IN --sarif out.sarif", status=1)),
    Family("log", "rows of CSV", MANY, "in.csv", inputs.log, jobs("synth IN", "synth IN -o out.c")),
    Family("script", "commands of SMT-LIB", SOME, "in.smt2", inputs.script, jobs("solve IN", "solve IN --json")),
    Family("formulas", "formulas to train on for 1,000 episodes", (10, 100, 1000), ".", inputs.formulas,
           [Job("train IN --episodes 1000 -o out.policy", leaves_a_memo=True)]),
]


def measure(bench: Bench, family: Family, job: Job, size: int, limit: float) -> tuple[float, float]:
    """Processor seconds on one thread, and MiB."""
    folder = bench.scratch / f"{family.name}-{size}"
    if not folder.exists():
        folder.mkdir()
        text = family.text(size)
        for name, content in (text if isinstance(text, dict) else {family.file: text}).items():
            (folder / name).write_text(content)
    command, _, saved = job.command.partition(" >")
    words = [str(bench.binary), *command.replace("IN", family.file).split(), "--threads=1", f"--timeout={limit}",
             "--memory=4G"]
    timing = time_median(words, 1 if job.leaves_a_memo else bench.runs, folder)
    if saved:
        (folder / saved).write_text(timing.output)
    if timing.status == 3:
        return float("inf"), timing.mebibytes
    require(timing.status == job.status, f"{job.command} exits with {timing.status} on {family.name} at {size}")
    return timing.cpu_seconds, timing.mebibytes


def rows(bench: Bench, family: Family, limit: float) -> Iterator[list[str]]:
    for job in family.jobs:
        figures = [measure(bench, family, job, size, limit) for size in family.sizes]
        (usual, _), (large, mebibytes) = figures[1:]
        name = job.command.partition(" >")[0].replace(" IN", "")
        yield [f"`{name}`", *(f"{seconds:.3f}".replace("inf", "stopped") for seconds, _ in figures),
               f"{large / usual:.1f}×" if large != float("inf") else "", f"{mebibytes:.0f}"]


def untimed_commands(bench: Bench) -> list[str]:
    manual = subprocess.run([bench.binary, "manual"], capture_output=True, text=True, check=False).stdout
    timed = {job.command.split()[0] for family in FAMILIES for job in family.jobs}
    return [name for name in re.findall(r"^\.SS (\w+)", manual, re.MULTILINE) if name not in timed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--limit", type=float, default=30, help="seconds for one run")
    parser.add_argument("families", nargs="*", help=", ".join(family.name for family in FAMILIES) + " (default: all)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        for family in FAMILIES:
            if family.name in (arguments.families or [family.name]):
                print_table([f"**{family.name}**: {family.unit}", *(f"{size:,}" for size in family.sizes), "Growth",
                             "MiB"], rows(bench, family, arguments.limit))
        print("Not timed here: " + ", ".join(untimed_commands(bench)))


if __name__ == "__main__":
    main()
