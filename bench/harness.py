"""What the benchmarks share: timing whole processes, building SPIN's verifiers, and printing tables."""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LONG_RUN_SECONDS = 4
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    mebibytes: float
    status: int
    output: str
    cpu_seconds: float = 0

    def json(self) -> Any:
        return json.loads(self.output)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(command: Command, folder: Path | None = None) -> Timing:
    """Wall time and peak memory. GNU time reads the peak, since a child of Python starts with Python's."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start, cpu_before = time.perf_counter(), children_cpu_seconds()
        done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *command], cwd=folder, capture_output=True,
                              text=True, check=False)
        seconds = time.perf_counter() - start
        return Timing(seconds, int(peak.read().split()[-1]) / 1024, done.returncode, done.stdout,
                      children_cpu_seconds() - cpu_before)


def time_median(command: Command, runs: int, folder: Path | None = None) -> Timing:
    """A long run is not repeated, since noise matters little to it."""
    timings = [time_once(command, folder)]
    if timings[0].seconds < LONG_RUN_SECONDS:
        timings += [time_once(command, folder) for _ in range(runs - 1)]
    return sorted(timings, key=lambda timing: timing.seconds)[len(timings) // 2]


def require(condition: bool, what: str) -> None:
    if not condition:
        raise SystemExit(f"wrong result: {what}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("| " + " | ".join(header) + " |\n|---|" + "---:|" * (len(header) - 1))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.binary: Path = arguments.proviso.resolve()
        self.runs: int = arguments.runs
        self.scratch = scratch
        self._yardstick: float | None = None

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--proviso", type=Path, default=ROOT / "build/bin/proviso", help="the program to measure")
        parser.add_argument("--runs", type=int, default=3, help="runs of each short command; the median counts")

    @staticmethod
    def model(family: str, size: int | None = None, bug: bool = False) -> list[str]:
        sized = [] if size is None else ["-D", f"N={size}"]
        return [str(ROOT / "models" / f"{family}.lts"), *sized, *(["-D", "BUG=1"] if bug else [])]

    def proviso(self, *arguments: str | Path, runs: int | None = None) -> Timing:
        return time_median([self.binary, *arguments], runs or self.runs)

    def spin(self, promela: Path, runs: int | None = None, table_bits: int = 24) -> Timing:
        """SPIN's faster mode on these models, breadth-first. Making and compiling the verifier is not timed."""
        subprocess.run(["spin", "-a", promela], cwd=self.scratch, check=True, capture_output=True)
        subprocess.run(["gcc", "-O2", "-w", "-DBFS", "-DSAFETY", "-DNOREDUCE", "-DMEMLIM=8000", "-o", "pan", "pan.c"],
                       cwd=self.scratch, check=True)
        return time_median(["./pan", "-n", f"-w{table_bits}"], runs or self.runs, self.scratch)

    def spin_instance(self, family: str, size: int) -> Timing:
        timing = self.spin(ROOT / "bench/promela" / f"{family}-{size}.pml")
        if (family, size) == ("pipeline", 13):
            self._yardstick = timing.seconds
        return timing

    def yardstick(self) -> float:
        """The seconds that SPIN needs for pipeline at N = 13, on this machine and now."""
        return self._yardstick or self.spin_instance("pipeline", 13).seconds
