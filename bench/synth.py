#!/usr/bin/env python3
"""Measures `proviso synth` on the functions in bench/synth/: from logs alone, with references, and beside cvc5."""

import argparse
import ctypes
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean

from harness import ROOT, Bench, Timing, print_table, require, time_once

Row = list[int]
FRESH = 20_000
OPERATORS = "+ - * / % & | ^ ~ << >> min max abs popcount parity bit_length if"


@dataclass(frozen=True)
class Function:
    file: Path
    name: str
    parameters: list[str]
    ranges: list[tuple[int, int]]
    source: str

    def inputs(self, count: int, seed: str) -> list[Row]:
        generator = random.Random(f"{self.name} {seed}")
        return [[generator.randint(low, high) for low, high in self.ranges] for _ in range(count)]


def functions_in(file: Path) -> list[Function]:
    found = []
    for source in file.read_text().split("// log: ")[1:]:
        head = re.match(r"(.*)\n\w+ (\w+)\((.*?)\)", source)
        assert head, source
        ranges = [(int(low), int(high)) for low, high in re.findall(r"(-?\d+)\.\.(-?\d+)", head[1])]
        found.append(Function(file, head[2], [part.split()[-1] for part in head[3].split(",")], ranges, source))
    return found


def compiled(code: str, name: str, arity: int, scratch: Path) -> Callable[[Row], int]:
    arguments = ", ".join(f"a[{i}]" for i in range(arity))
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "f.c").write_text(f"{code}\nlong long call(const long long *a) {{ return {name}({arguments}); }}\n")
    subprocess.run(["gcc", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-w", "-o", "f.so", "f.c"], cwd=folder, check=True)
    call = ctypes.CDLL(str(folder / "f.so")).call
    call.restype = ctypes.c_longlong
    return lambda row: int(call((ctypes.c_longlong * arity)(*row)))


class Subject:
    """A function with its log."""

    def __init__(self, bench: Bench, function: Function, rows: int, seed: str) -> None:
        self.bench, self.function = bench, function
        self.truth = compiled(function.file.read_text(), function.name, len(function.ranges), bench.scratch)
        self.rows = [[*row, self.truth(row)] for row in function.inputs(rows, seed)]
        self.log = bench.scratch / f"{function.name}.csv"
        lines = [",".join([*function.parameters, "result"]), *(",".join(map(str, row)) for row in self.rows)]
        self.log.write_text("\n".join(lines) + "\n")

    def synth(self, *options: str | Path) -> Timing:
        timing = self.bench.proviso("synth", self.log, "--json", "--timeout", "30", *options)
        require(timing.status in (0, 3), f"{self.function.name} exits with {timing.status}")
        return timing

    def accuracy(self, timing: Timing) -> float:
        learned = compiled(timing.json()["code"], "f", len(self.function.ranges), self.bench.scratch)
        return sum(learned(row) == self.truth(row) for row in self.function.inputs(FRESH, "fresh")) / FRESH

    def constants(self) -> list[int]:
        body = self.function.source.split("\n", 1)[1]
        return sorted({0, 1, *(int(number, 0) for number in re.findall(r"\b(?:0x[0-9A-F]+|\d+)\b", body))})

    def sygus(self) -> Path:
        """The same rows and operators on 32 bits, with every constant of the reference as a leaf."""
        def literal(value: int) -> str:
            return f"#x{value % 2**32:08x}"

        def folded(operator: str) -> str:
            bits = (f"(bvand (bvlshr a {literal(i)}) {literal(1)})" for i in range(32))
            return f"({operator} {' '.join(bits)})"
        word = "(_ BitVec 32)"
        length = literal(0)
        for place in range(32):
            length = f"(ite (bvuge a {literal(1 << place)}) {literal(place + 1)} {length})"
        unary = {"absolute": f"(ite (bvslt a {literal(0)}) (bvneg a) a)", "popcount": folded("bvadd"),
                 "parity": folded("bvxor"), "bit_length": length}
        binary = {"least": "(ite (bvslt a b) a b)", "greatest": "(ite (bvslt a b) b a)"}
        names = [f"x{i}" for i in range(len(self.function.ranges))]
        operators = ["bvadd", "bvsub", "bvmul", "bvsdiv", "bvsrem", "bvand", "bvor", "bvxor", "bvshl", "bvashr"]
        rules = [*names, *map(literal, self.constants()), *(f"({name} T)" for name in ["bvneg", "bvnot", *unary]),
                 *(f"({name} T T)" for name in [*operators, *binary]), "(ite B T T)"]
        lines = ["(set-logic BV)",
                 *(f"(define-fun {name} ((a {word})) {word} {body})" for name, body in unary.items()),
                 *(f"(define-fun {name} ((a {word}) (b {word})) {word} {body})" for name, body in binary.items()),
                 f"(synth-fun f ({' '.join(f'({name} {word})' for name in names)}) {word} ((T {word}) (B Bool))",
                 f"  ((T {word} ({' '.join(rules)})) (B Bool ((bvslt T T) (bvsle T T) (= T T) (not B) (and B B) "
                 "(or B B)))))",
                 *(f"(constraint (= (f {' '.join(map(literal, row[:-1]))}) {literal(row[-1])}))" for row in self.rows),
                 "(check-synth)"]
        path = self.log.with_suffix(".sy")
        path.write_text("\n".join(lines) + "\n")
        return path


@dataclass(frozen=True)
class Attempt:
    """What one function gives from its log alone, and with its reference."""

    subject: Subject
    alone: Timing
    accuracy: float
    proof: Timing


def attempt(subject: Subject) -> Attempt:
    alone = subject.synth()
    proof = subject.synth("--reference", subject.function.file, "--function", subject.function.name)
    require(not proof.json()["proved"] or subject.accuracy(proof) == 1, f"the proof of {subject.function.name}")
    return Attempt(subject, alone, subject.accuracy(alone), proof)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}"


def summary(title: str, attempts: Sequence[Attempt]) -> list[list[str]]:
    def cost(timings: Sequence[Timing]) -> list[str]:
        return [milliseconds(geometric_mean(timing.cpu_seconds for timing in timings)),
                f"{mean(timing.json()['size'] for timing in timings):.1f}"]

    proofs = [each.proof for each in attempts]
    return [[f"{title} alone", *cost([each.alone for each in attempts]), "",
             f"{sum(each.accuracy >= 0.99 for each in attempts)} of {len(attempts)} reach 99%"],
            [f"{title} and the reference", *cost(proofs), str(sum(proof.json()["counterexamples"] for proof in proofs)),
             f"{sum(proof.json()['proved'] for proof in proofs)} of {len(attempts)} proved"]]


def compare_with_cvc5(attempts: Sequence[Attempt], limit: int) -> None:
    rows, ratios, both_solve = [], [], []
    for each in attempts:
        subject = each.subject
        ours = subject.synth("--operators", OPERATORS, "--constants", ",".join(map(str, subject.constants())))
        theirs = time_once(["prlimit", f"--cpu={limit}", "--core=0", "cvc5", "--lang=sygus2", subject.sygus()])
        fits, answers = ours.json()["wrong"] == 0, "define-fun f" in theirs.output
        require(answers or theirs.cpu_seconds > limit * 0.9, f"cvc5 refuses {subject.function.name}: {theirs.output}")
        ratios.append(theirs.cpu_seconds / (ours.cpu_seconds if fits else limit))
        if fits and answers:
            both_solve.append(ratios[-1])
        rows.append([subject.function.name, str(each.alone.json()["size"]), f"{each.accuracy:.1%}",
                     milliseconds(each.alone.cpu_seconds), milliseconds(each.proof.cpu_seconds),
                     *(milliseconds(run.cpu_seconds) if solves else "no answer"
                       for run, solves in ((ours, fits), (theirs, answers)))])
    print_table(["Function", "Size", "Accuracy", "Log alone", "With the proof", "Same grammar", "cvc5"], rows)
    print(f"{geometric_mean(ratios):,.0f} times as fast as cvc5, counting no answer as {limit} s; "
          f"{geometric_mean(both_solve):,.0f} times on the {len(both_solve)} that both solve.\n")


def measure_growth(bench: Bench, function: Function) -> None:
    rows = []
    for count in (10_000, 100_000, 1_000_000):
        timing = Subject(bench, function, count, "long").synth()
        require(timing.json()["wrong"] == 0, f"{count} rows of {function.name}")
        rows.append([f"{count:,}", milliseconds(timing.cpu_seconds), f"{timing.mebibytes:.0f}"])
    print_table([f"Rows of `{function.name}`", "Time", "MiB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("--functions", type=Path, default=ROOT / "bench/synth/twenty.c", help="the file to learn")
    parser.add_argument("--seed", default="log", help="decides the logged inputs")
    parser.add_argument("--limit", type=int, default=10, help="seconds of processor time for each run of cvc5")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))

        def attempts(file: Path, rows: int) -> list[Attempt]:
            return [attempt(Subject(bench, function, rows, arguments.seed)) for function in functions_in(file)]

        usual, later = attempts(arguments.functions, 1000), attempts(ROOT / "bench/synth/later.c", 1000)
        compare_with_cvc5(usual, arguments.limit)
        print_table(["Refinement", "Time, geometric mean", "Mean size", "Counterexamples, in all", "Result"],
                    [*summary("1,000 rows", usual), *summary("10 rows", attempts(arguments.functions, 10)),
                     *summary("`later.c`: 1,000 rows", later)])
        for each in later:
            if each.accuracy < 0.99:
                print(f"{each.subject.function.name} reaches {each.accuracy:.0%} with {each.alone.json()['size']} "
                      f"nodes after {each.alone.cpu_seconds:.0f} s.\n")
        measure_growth(bench, next(function for function in functions_in(ROOT / "bench/synth/twenty.c")
                                   if function.name == "limit_rate"))


if __name__ == "__main__":
    main()
