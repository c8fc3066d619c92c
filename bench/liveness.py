#!/usr/bin/env python3
"""Deadlock at scale against SPIN's yardstick, and progress and liveness against SPIN's cycle search and LTSA."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Bench, print_table, require, time_median


@dataclass(frozen=True)
class Instance:
    """One of the actions recurs on every run, so every tool must search the whole state space."""

    size: int
    actions: list[str]


INSTANCES = {
    "pipeline": Instance(12, ["link.12.0"]),
    "scheduler": Instance(15, ["start.0"]),
    "philosophers": Instance(11, [f"phil.{i}.eat" for i in range(11)]),
}
LARGE = {"philosophers": 1000, "pipeline": 1000, "arbiter_tree": 256, "scheduler": 100, "relay": 100,
         "client_server": 64}


def write_model(bench: Bench, family: str, size: int, declarations: str = "") -> Path:
    text = (ROOT / "models" / f"{family}.lts").read_text()
    path = bench.scratch / f"{family}.lts"
    path.write_text(re.sub(r"const N = \d+", f"const N = {size}", text) + declarations)
    return path


def deadlock_rows(bench: Bench) -> Iterator[list[str]]:
    def row(name: str, size: int, model: Path, verdict: str) -> list[str]:
        timing = bench.proviso("check", model, "--json", "--threads", "1")
        result = timing.json()
        deadlock = next(check for check in result["checks"] if check["kind"] == "deadlock")
        require(result["verdict"] == deadlock["verdict"] == verdict, name)
        return [name, str(size), verdict, deadlock["engine"], f"{timing.seconds:.2f} s",
                f"{timing.seconds / bench.yardstick():.2f}"]

    for family, size in LARGE.items():
        yield row(family, size, write_model(bench, family, size), "holds")
    model = write_model(bench, "philosophers", 1000)
    model.write_text(model.read_text().replace("I % 2 == 0", "1").replace("I % 2 == 1", "0"))
    yield row("philosophers, all left first", 1000, model, "violated")


def spin_seconds(bench: Bench, model: Path, actions: list[str]) -> float:
    """The search for an accepting cycle on the exported model. Making and compiling the verifier is not timed."""
    promela = bench.scratch / "model.pml"
    observed = [word for action in actions for word in ("--observe", action)]
    require(bench.proviso("compose", model, "-o", promela, *observed, runs=1).status == 0, "the export")
    recurring = " || ".join("did_" + action.replace(".", "_") for action in actions)
    promela.write_text(promela.read_text() + f"ltl live {{ []<>({recurring}) }}\n")
    subprocess.run(["spin", "-a", promela], cwd=bench.scratch, check=True, capture_output=True)
    subprocess.run(["gcc", "-O2", "-w", "-DNOREDUCE", "-DNOFAIR", "-DMEMLIM=8000", "-o", "pan", "pan.c"],
                   cwd=bench.scratch, check=True)
    timing = time_median(["./pan", "-a", "-n", "-w24", "-m4000000"], bench.runs, bench.scratch)
    require("errors: 0" in timing.output and "too small" not in timing.output, "SPIN's search")
    return timing.seconds


def against_ltsa(bench: Bench, options: argparse.Namespace, model: Path, check: list[str], seconds: float) -> list[str]:
    if options.ltsa is None:
        return ["", ""]
    command = ["java", "-Xmx4g", "-cp", f"{options.ltsa}:{bench.scratch}", "LtsaCheck", str(model), "CHECK", *check]
    try:
        verdict, taken = subprocess.run(command, capture_output=True, text=True, check=True,
                                        timeout=options.ltsa_limit + 1).stdout.split()
    except subprocess.TimeoutExpired:
        return [f"> {options.ltsa_limit:.0f} s", f"> {options.ltsa_limit / seconds:.0f}×"]
    require(verdict == "holds", "LTSA's check")
    return [f"{float(taken):.1f} s", f"{float(taken) / seconds:.0f}×"]


def liveness_rows(bench: Bench, options: argparse.Namespace) -> Iterator[list[str]]:
    for family in options.family or INSTANCES:
        instance = INSTANCES[family]
        labels = "{" + ", ".join(re.sub(r"\.(\d+)", r"[\1]", action) for action in instance.actions) + "}"
        model = write_model(bench, family, instance.size, f"progress GOES = {labels}\nassert LIVE = []<>{labels}\n")
        spin = spin_seconds(bench, model, instance.actions)
        for kind, ltsa_check in (("progress", ["progress"]), ("assert", ["unfair", "LIVE"])):
            timing = bench.proviso("check", model, "--only", kind, "--no-fair-choice", "--json", "--threads", "1")
            require(timing.json()["verdict"] == "holds", f"{kind} of {family}")
            yield [f"{family}, N = {instance.size}", f"{timing.json()['statistics']['states']:,}", kind,
                   f"{timing.seconds:.2f} s", f"{timing.mebibytes:.0f} MiB", f"{spin:.1f} s",
                   f"{spin / timing.seconds:.1f}×", *against_ltsa(bench, options, model, ltsa_check, timing.seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--only", choices=["deadlock", "liveness"])
    parser.add_argument("--family", action="append", choices=list(INSTANCES), help="for liveness; may be repeated")
    parser.add_argument("--ltsa", type=Path, help="LTSA 3.0's ltsa.jar, with ltl2buchi.jar beside it")
    parser.add_argument("--ltsa-limit", type=float, default=300, help="seconds after which LTSA is stopped")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        if options.only != "liveness":
            print(f"SPIN, pipeline at N = 13: {bench.yardstick():.2f} s\n")
            print_table(["Model", "N", "Deadlock check", "Engine", "Plain `check`", "Of SPIN's time"],
                        deadlock_rows(bench))
        if options.only != "deadlock":
            if options.ltsa is not None:
                subprocess.run(["javac", "-cp", options.ltsa, "-d", scratch, ROOT / "bench/LtsaCheck.java"], check=True)
            print_table(["Model", "States", "Check", "Proviso", "Memory", "SPIN", "Speed-up", "LTSA", "Speed-up"],
                        liveness_rows(bench, options))


if __name__ == "__main__":
    main()
