#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, checks every result, and prints Markdown. Needs spin, gcc and time."""

import argparse
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean, median

from harness import ROOT, Bench, Timing, print_table, require
from plot import Panel, write_plot

SPIN_INSTANCES = {"scheduler": 17, "pipeline": 13, "relay": 4, "client_server": 11}
LARGE = {"philosophers": 1000, "scheduler": 100, "pipeline": 1000, "relay": 100, "arbiter_tree": 256,
         "client_server": 64}
UNTUNED = {"gas_station": 12, "election": 32, "mesh": 12, "cache": 128}
GROWTH = {"pipeline": [6, 9, 12], "scheduler": [8, 12, 16], "arbiter_tree": [2, 4, 8]}
SAFETY = ["--only", "safety", "--json"]


def seconds(timing: Timing) -> str:
    return f"{timing.seconds:.3f}" if timing.status < 2 else f"> {timing.seconds:.0f}"


def search(bench: Bench) -> None:
    def explore(family: str, size: int, threads: int) -> tuple[Timing, int, int]:
        timing = bench.proviso("check", *bench.model(family, size), "--engine", "explicit", "--json", "--threads",
                               str(threads))
        require(timing.status == 0, family)
        return timing, timing.json()["statistics"]["states"], timing.json()["statistics"]["transitions"]

    rows: list[list[str]] = []
    ratios: list[tuple[float, float]] = []
    for family, size in [*SPIN_INSTANCES.items(), ("philosophers", 12), ("filter_lock", 5)]:
        (one, states, transitions), (two, _, _) = explore(family, size, 1), explore(family, size, 2)
        beside = ["", "", ""]
        if family in SPIN_INSTANCES:
            spin = bench.spin_instance(family, size)
            require(f" {states} states, stored" in spin.output, f"SPIN's states on {family}")
            ratios.append((spin.seconds / one.seconds, spin.seconds / two.seconds))
            beside = [f"{spin.seconds:.1f}", f"{spin.mebibytes:.0f}", "{:.1f}×, {:.1f}×".format(*ratios[-1])]
        rows.append([f"{family}, N = {size}", f"{states:,}", f"{one.seconds:.2f}", f"{two.seconds:.2f}",
                     f"{1e9 * one.seconds / transitions:.1f}", f"{max(one.mebibytes, two.mebibytes):.0f}", *beside])
    means = [geometric_mean(column) for column in zip(*ratios)]
    rows.append(["geometric mean", *[""] * 7, "**{:.1f}×, {:.1f}×**".format(*means)])
    print_table(["Instance", "States", "1 thread, s", "2 threads, s", "ns a transition", "MiB", "SPIN, s", "SPIN, MiB",
                 "Speed-up"], rows)


def startup(bench: Bench) -> None:
    def once(engine: str) -> float:
        start = time.perf_counter()
        subprocess.run([bench.binary, "check", *bench.model("input_output"), "--engine", engine], check=True,
                       stdout=subprocess.DEVNULL)
        return 1000 * (time.perf_counter() - start)

    print_table(["`check models/input_output.lts`", "ms"],
                ([engine, f"{median(once(engine) for _ in range(101)):.1f}"] for engine in ("auto", "ag")))


def savings(bench: Bench) -> None:
    # The automatic cut is learned between reduced clusters; without reduction every component gets a cut of its own.
    large: dict[str, int | None] = dict(LARGE)
    large["filter_lock"] = None
    small: dict[str, int | None] = dict.fromkeys(large)
    no_options: list[str] = []
    for title, sizes, options in [("Large N", large, no_options), ("Default N", small, no_options),
                                  ("Default N, `--no-reduction`", small, ["--no-reduction"])]:
        rows: list[list[str]] = []
        ratios: list[tuple[float, float]] = []
        for family, size in sizes.items():
            modes = bench.proviso("savings", *bench.model(family, size), *options, "--json", runs=1).json()["modes"]
            none, full = modes["none"], modes["full"]
            ratios.append((none["teacher_steps"] / full["teacher_steps"], none["seconds"] / full["seconds"]))
            rows.append([family + (f", N = {size}" if size else ""), f"{none['queries']:,}",
                         *(" / ".join(f"{mode[key]:,}" for mode in modes.values())
                           for key in ("teacher_queries", "teacher_steps")),
                         " / ".join(f"{1000 * mode['seconds']:.2f}" for mode in modes.values()),
                         "{:.1f}×, {:.1f}×".format(*ratios[-1])])
        means = [geometric_mean(column) for column in zip(*ratios)]
        rows.append(["geometric mean", *[""] * 4, "**{:.1f}×, {:.1f}×**".format(*means)])
        print_table([title, "Asked", "To the teacher", "Steps", "ms", "Steps and time saved"], rows)


def shuffled(bench: Bench, family: str, size: int) -> list[str]:
    """The same model with every `forall` of its composites spelt out, and the operands in random order."""
    text = re.sub(r"//.*", "", (ROOT / "models" / f"{family}.lts").read_text())
    head, _, composites = text.partition("\n||")
    operands: list[str] = []
    for body in re.findall(r"=(.*?)\.\s*(?:\|\||$)", composites, re.S):
        operands += spelt_out(body.replace("client[Id]:", "forall [i:0..N-1] client[i]:"), {"N": size})
    operands = [operand for operand in operands if operand != "TABLE"]
    random.Random(size).shuffle(operands)
    path = bench.scratch / f"{family}.lts"
    path.write_text(head + "\n||CHECK = (" + "\n|| ".join(operands) + ").\n")
    return [str(path), "-D", f"N={size}"]


def spelt_out(body: str, values: dict[str, int]) -> Iterator[str]:
    depth, start = 0, 0
    body = body.strip()
    for at, character in enumerate(body):
        depth += (character == "(") - (character == ")")
        if depth == 0 and body.startswith("||", at):
            yield from spelt_out(body[start:at], values)
            start = at + 2
    if start != 0:
        yield from spelt_out(body[start:], values)
    elif loop := re.match(r"forall \[(\w):(.*?)\.\.(.*?)\](.*)", body, re.S):
        low, high = (int(eval(bound, {}, values)) for bound in loop.group(2, 3))  # Sums over N, from our own models.
        for value in range(low, high + 1):
            yield from spelt_out(re.sub(rf"\b{loop[1]}\b", str(value), loop[4]), values)
    elif body.startswith("("):
        yield from spelt_out(body[1:-1], values)
    else:
        yield body


def scale(bench: Bench) -> None:
    limit = ["--timeout", f"{2 * bench.yardstick():.1f}"]
    print(f"SPIN needs {bench.yardstick():.1f} s for pipeline at N = 13.\n")

    def row(family: str, size: int) -> list[str]:
        proof = bench.scratch / "proof"
        model, faulty, mixed = bench.model(family, size), bench.model(family, size, True), shuffled(bench, family, size)
        runs = [bench.proviso("check", *arguments, *SAFETY, *limit) for arguments in
                (model, [*model, "--engine", "ag"], mixed, faulty, [*faulty, "--engine", "ag"])]
        require(all(run.status in (expected, 3) for run, expected in zip(runs, (0, 0, 0, 1, 1))), family)
        proving = bench.proviso("check", *model, *SAFETY, *limit, "--proof", proof)
        recheck = bench.proviso("recheck", proof, *model) if proving.status == 0 else proving
        require(recheck.status == proving.status, f"the proof of {family}")
        return [f"{family}, N = {size}", *map(seconds, (*runs, proving, recheck)),
                f"{max(run.mebibytes for run in runs):.0f}"]

    print_table(["Seconds", "`auto`", "`ag`", "Shuffled", "Bug, `auto`", "Bug, `ag`", "`--proof`", "`recheck`", "MiB"],
                (row(family, size) for family, size in {**LARGE, **UNTUNED}.items()))


def contributions(bench: Bench) -> None:
    def row(family: str, size: int) -> list[str]:
        command = ["check", *bench.model(family, size), *SAFETY, "--engine", "ag", "--timeout", "3"]
        both = bench.proviso(*command, runs=1)
        counts = both.json()["statistics"]
        return [f"{family}, N = {size}", seconds(both), f"{counts['reductions']:,} + {counts['reused']:,}",
                f"{counts['conjectures']:,}",
                *(seconds(bench.proviso(*command, switch, runs=1))
                  for switch in ("--no-reduction", "--no-learning", "--no-cone", "--no-memo"))]

    print_table(["Seconds", "`ag`", "Reductions + reused", "Conjectures", "`--no-reduction`", "`--no-learning`",
                 "`--no-cone`", "`--no-memo`"], (row(family, size) for family, size in LARGE.items()))


def overhead(bench: Bench, more: list[str]) -> None:
    def row(name: str, model: list[str], runs: int) -> list[str]:
        cells = [name]
        for threads in "12":
            auto, plain = (bench.proviso("check", *model, *SAFETY, "--threads", threads, "--engine", engine, runs=runs)
                           for engine in ("auto", "explicit"))
            cells.append(f"{auto.seconds:.3f} / {plain.seconds:.3f} = {auto.seconds / plain.seconds:.2f}")
        return cells

    models = [("filter_lock, N = 4", bench.model("filter_lock", 4), 15),
              ("filter_lock, N = 5", bench.model("filter_lock", 5), 1),
              *((Path(path).stem, [path], 15) for path in more)]
    print_table(["`auto` / `explicit`, seconds", "1 thread", "2 threads"], (row(*model) for model in models))


def growth(bench: Bench) -> None:
    panels: list[Panel] = []
    for family, small in GROWTH.items():
        spin = []
        for size in small:
            bench.proviso("compose", *bench.model(family, size), "-o", bench.scratch / "model.pml", runs=1)
            spin.append((size, bench.spin(bench.scratch / "model.pml", runs=1, table_bits=22).seconds))
        sizes = [*small, *(size for size in (32, 64, 128, 256, 512, 1024) if size <= 1.3 * LARGE[family])]
        ours = [(size, bench.proviso("check", *bench.model(family, size), *SAFETY).seconds) for size in sizes]
        panels.append(Panel(family, {"SPIN": spin, "Proviso": ours}))
    write_plot(ROOT / "docs/images/growth.svg", panels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="search, startup, savings, scale, contributions, overhead, growth")
    parser.add_argument("--model", action="append", default=[], help="another FSP file for the overhead table")
    Bench.add_options(parser)
    arguments = parser.parse_args()
    parts: dict[str, Callable[[Bench], None]] = {
        "search": search, "startup": startup, "savings": savings, "scale": scale, "contributions": contributions,
        "overhead": lambda bench: overhead(bench, arguments.model), "growth": growth}
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        for name in arguments.parts or parts:
            print(f"## {name}\n", flush=True)
            parts[name](bench)


if __name__ == "__main__":
    main()
