"""Measures `proviso synth` on the functions in bench/synth/: from logs alone, with references, and beside cvc5."""

import argparse
import ctypes
import random
import re
import resource
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Bench, Command, Timing, geometric_mean, print_table, require, time_once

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


def cpu_time(command: Command) -> tuple[float, Timing]:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    before = spent()
    timing = time_once(command)
    return spent() - before, timing


class Subject:
    """A function with its log."""

    def __init__(self, bench: Bench, function: Function, rows: int, seed: str) -> None:
        self.bench, self.function = bench, function
        self.truth = compiled(function.file.read_text(), function.name, len(function.ranges), bench.scratch)
        self.rows = [[*row, self.truth(row)] for row in function.inputs(rows, seed)]
        self.log = bench.scratch / f"{function.name}.csv"
        lines = [",".join([*function.parameters, "result"]), *(",".join(map(str, row)) for row in self.rows)]
        self.log.write_text("\n".join(lines) + "\n")

    def synth(self, *options: str | Path) -> tuple[float, Timing]:
        runs = [cpu_time([self.bench.binary, "synth", self.log, "--json", "--timeout", "30", *options])
                for _ in range(self.bench.runs)]
        require(runs[0][1].status in (0, 3), f"{self.function.name} exits with {runs[0][1].status}")
        return sorted(runs, key=lambda run: run[0])[len(runs) // 2]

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


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}"


def compare_refinements(subjects: Sequence[Subject]) -> None:
    rows, accurate, proved = [], 0, 0
    for subject in subjects:
        alone_time, alone = subject.synth()
        proof_time, proof = subject.synth("--reference", subject.function.file, "--function", subject.function.name)
        accuracy, report = subject.accuracy(alone), proof.json()
        require(not report["proved"] or subject.accuracy(proof) == 1, f"the proof of {subject.function.name}")
        accurate += accuracy >= 0.99
        proved += report["proved"]
        rows.append([subject.function.name, milliseconds(alone_time), str(alone.json()["fitted"]),
                     str(alone.json()["size"]), f"{accuracy:.2%}", milliseconds(proof_time),
                     str(report["counterexamples"]), str(report["size"]), "yes" if report["proved"] else "no"])
    print_table(["Function", "Log: ms", "Rows used", "Size", "Accuracy", "Reference: ms", "Counterexamples", "Size",
                 "Proved"], rows)
    print(f"{accurate} of {len(subjects)} reach 99% on {FRESH:,} fresh inputs; {proved} are proved\n")


def compare_with_cvc5(subjects: Sequence[Subject], limit: int) -> None:
    rows, ratios, solved = [], [], [0, 0]
    for subject in subjects:
        ours, report = subject.synth("--operators", OPERATORS, "--constants", ",".join(map(str, subject.constants())))
        theirs, answer = cpu_time(["prlimit", f"--cpu={limit}", "--core=0", "cvc5", "--lang=sygus2", subject.sygus()])
        fits, answered = report.json()["wrong"] == 0, "define-fun f" in answer.output
        require(answered or theirs > limit * 0.9, f"cvc5 refuses {subject.function.name}: {answer.output}")
        solved = [solved[0] + fits, solved[1] + answered]
        ratios.append(theirs / (ours if fits else limit))
        rows.append([subject.function.name, milliseconds(ours) if fits else "none",
                     milliseconds(theirs) if answered else "none"])
    print_table(["Function", "Proviso: ms", "cvc5: ms"], rows)
    print(f"solved {solved[0]} and {solved[1]}; {geometric_mean(ratios):,.0f} times as fast, "
          f"counting no answer as {limit} s\n")


def measure_growth(bench: Bench, function: Function) -> None:
    rows = []
    for count in (10_000, 100_000, 1_000_000):
        seconds, timing = Subject(bench, function, count, "long").synth()
        require(timing.json()["wrong"] == 0, f"{count} rows of {function.name}")
        rows.append([f"{count:,}", milliseconds(seconds), f"{timing.mebibytes:.0f}"])
    print_table([f"Rows of {function.name}", "ms", "MiB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_options(parser)
    parser.add_argument("part", choices=["refinement", "cvc5", "growth"])
    parser.add_argument("--functions", type=Path, default=ROOT / "bench/synth/twenty.c", help="the file to learn")
    parser.add_argument("--rows", type=int, default=1000, help="rows in each log")
    parser.add_argument("--seed", default="log", help="decides the logged inputs")
    parser.add_argument("--limit", type=int, default=10, help="seconds of processor time for each run of cvc5")
    arguments = parser.parse_args()
    functions = functions_in(arguments.functions)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        if arguments.part == "growth":
            measure_growth(bench, next(function for function in functions if function.name == "limit_rate"))
            return
        subjects = [Subject(bench, function, arguments.rows, arguments.seed) for function in functions]
        if arguments.part == "cvc5":
            compare_with_cvc5(subjects, arguments.limit)
        else:
            compare_refinements(subjects)


if __name__ == "__main__":
    main()
