#!/usr/bin/env python3
"""Writes seeded SMT-LIB formulas for `proviso train`, in families of which too few public ones are large enough."""

import argparse
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Polynomial = dict[tuple[str, ...], int]  # Each sorted product of unknowns has a coefficient.
LinearForm = dict[str, Polynomial]  # Each variable of a rule, and "" for the constant part, has a polynomial.


def script(logic: str, sorts: dict[str, str], assertions: Iterable[str]) -> str:
    lines = [f"(set-logic {logic})", *(f"(declare-fun {name} () {sort})" for name, sort in sorts.items())]
    return "\n".join([*lines, *(f"(assert {assertion})" for assertion in assertions), "(check-sat)\n"])


def join(operator: str, operands: list[str], neutral: str) -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else operands[0] if operands else neutral


def times(polynomial: Polynomial, unknowns: tuple[str, ...]) -> Polynomial:
    return {tuple(sorted(product + unknowns)): factor for product, factor in polynomial.items()}


def plus(left: Polynomial, right: Polynomial, sign: int = 1) -> Polynomial:
    total = {product: left.get(product, 0) + sign * right.get(product, 0) for product in left | right}
    return {product: factor for product, factor in total.items() if factor != 0}


def polynomial_text(polynomial: Polynomial) -> str:
    def monomial(product: tuple[str, ...], factor: int) -> str:
        number = str(factor) if factor > 0 else f"(- 0 {-factor})"
        return join("*", ([] if factor == 1 else [number]) + ([join("*", list(product), "")] if product else []), "1")

    return join("+", [monomial(product, factor) for product, factor in polynomial.items()], "0")


@dataclass(frozen=True)
class Term:
    head: str
    arguments: tuple["Term", ...] = ()
    is_variable: bool = False

    def subterms(self) -> list["Term"]:
        return [self, *(part for argument in self.arguments for part in argument.subterms())]


class Termination:
    """Is there a linear polynomial interpretation under which a random set of dependency pairs decreases, one of
    them strictly, and no usable rule increases? A 0-1 unknown says whether a function's rules are usable.

    Most such problems are solved by ignoring nearly every argument. A tight one has no such way out: its terms grow
    more, and a share of its coefficients must be positive, as when a prover needs a monotone order."""

    def __init__(self, rng: random.Random, is_tight: bool, scale: int) -> None:
        self.rng = rng
        self.is_tight = is_tight
        self.scale = scale
        arities = rng.choice([[1], [1, 1, 2], [1, 2, 2], [1, 2, 2, 3]])
        self.constructors = {f"c{i}": rng.choice(arities) for i in range(rng.randint(1, 4))}
        self.constants = [f"k{i}" for i in range(rng.randint(1, 3))]
        self.functions = {f"f{i}": rng.choice(arities) for i in range(scale * rng.choice([1, 2, 2, 3, 4, 5, 7, 10]))}
        self.marked = {f"F{i}": rng.choice(arities) for i in range(rng.choice([1, 1, 2, 3, 5]))}
        self.growth = rng.choice([0.3, 0.4, 0.5, 0.7] if is_tight else [0.15, 0.3, 0.5, 0.7])
        self.depth = rng.choice([2, 2, 3])
        self.fresh = itertools.count()
        self.unknowns: defaultdict[tuple[str, int], str] = defaultdict(lambda: f"a{len(self.unknowns)}")
        self.constraints: list[str] = []

    def pattern(self, depth: int) -> Term:
        if depth == 0 or self.rng.random() < 0.4:
            if self.rng.random() < 0.2:
                return Term(self.rng.choice(self.constants))
            return Term(f"x{next(self.fresh)}", is_variable=True)
        head = self.rng.choice(list(self.constructors))
        return Term(head, tuple(self.pattern(depth - 1) for _ in range(self.constructors[head])))

    def built_from(self, pieces: list[Term], depth: int) -> Term:
        if depth == 0 or self.rng.random() > self.growth:
            return self.rng.choice(pieces)
        head, arity = self.rng.choice([*self.functions.items(), *self.functions.items(), *self.constructors.items()])
        return Term(head, tuple(self.built_from(pieces, depth - 1) for _ in range(arity)))

    def left_side(self, head: str, arity: int) -> Term:
        return Term(head, tuple(self.pattern(self.rng.randint(1, 2)) for _ in range(arity)))

    def pair(self) -> tuple[Term, Term]:
        left = self.left_side(*self.rng.choice(list(self.marked.items())))
        head, arity = self.rng.choice(list(self.marked.items()))
        sources = [left.arguments[i % len(left.arguments)].subterms() for i in range(arity)]
        return left, Term(head, tuple(self.built_from(pieces + pieces[1:] * 2, self.depth) for pieces in sources))

    def meaning(self, term: Term) -> LinearForm:
        if term.is_variable:
            return {term.head: {(): 1}}
        form: LinearForm = {"": {(self.unknowns[term.head, 0],): 1}}
        for place, argument in enumerate(term.arguments, 1):
            for variable, part in self.meaning(argument).items():
                form[variable] = plus(form.get(variable, {}), times(part, (self.unknowns[term.head, place],)))
        return form

    def orient(self, left: Term, right: Term, guard: tuple[str, ...]) -> Polynomial:
        """Demands left >= right where the guard is 1, and returns the difference of their constant parts."""
        above, below = self.meaning(left), self.meaning(right)
        gaps = {name: plus(above.get(name, {}), below.get(name, {}), -1) for name in above | below}
        self.constraints += [f"(>= {polynomial_text(times(gap, guard))} 0)" for gap in gaps.values() if gap]
        self.mark_usable(right, guard)
        return gaps.get("", {})

    def mark_usable(self, term: Term, path: tuple[str, ...]) -> None:
        if term.head in self.functions and path != ("u" + term.head,):
            context = times({(): 1}, path)
            self.constraints.append(f"(= {polynomial_text(plus(times(context, ('u' + term.head,)), context, -1))} 0)")
        for place, argument in enumerate(term.arguments, 1):
            self.mark_usable(argument, (*path, self.unknowns[term.head, place]))

    def formula(self) -> str:
        gaps = [self.orient(*self.pair(), ()) for _ in range(self.scale * self.rng.choice([1, 1, 2, 3, 4, 6, 10, 16]))]
        for head, arity in self.functions.items():
            for _ in range(self.rng.randint(1, 4)):
                left = self.left_side(head, arity)
                pieces = left.subterms()[1:] + [Term(self.rng.choice(self.constants))]
                self.orient(left, self.built_from(pieces, self.depth), ("u" + head,))
        if len(gaps) == 1:
            self.constraints.append(f"(>= {polynomial_text(plus(gaps[0], {(): -1}))} 0)")
        else:
            self.constraints.append(f"(not {join('and', [f'(= {polynomial_text(gap)} 0)' for gap in gaps], '')})")
        flags = ["u" + head for head in self.functions]
        names = flags + list(self.unknowns.values())
        bounds = [f"(>= 1 {name})" for name in flags] + [f"(>= {name} 0)" for name in names]
        if self.is_tight:
            share = self.rng.choice([0.1, 0.3, 0.6, 1])
            coefficients = [name for (_, place), name in self.unknowns.items() if place > 0]
            bounds += [f"(> {name} 0)" for name in coefficients if self.rng.random() < share]
        conjuncts = list(dict.fromkeys(self.constraints + bounds))
        return script("QF_NIA", dict.fromkeys(names, "Int"), [join("and", conjuncts, "true")])


def termination(rng: random.Random, is_tight: bool = False, scale: int = 1) -> str:
    while len(text := Termination(rng, is_tight, scale).formula()) > 60_000 * scale:
        pass
    return text


@dataclass(frozen=True)
class Theory:
    logic: str
    sort: str
    numeral: str
    add: str
    subtract: str
    multiply: str
    at_most: str
    less: str


BITS = Theory("QF_BV", "(_ BitVec 32)", "(_ bv{} 32)", "bvadd", "bvsub", "bvmul", "bvsle", "bvslt")
INTEGERS = Theory("QF_NIA", "Int", "{}", "+", "-", "*", "<=", "<")


def unrolling(theory: Theory, rng: random.Random) -> str:
    """Some steps of a random guarded automaton, as a bounded search or an induction step."""
    word = theory.numeral.format
    top = rng.choice([8, 100, 40_000, 1_000_000, 1_000_000_000])
    variables = [f"v{i}" for i in range(rng.randint(1, 3))]
    locations, steps = rng.randint(2, 6), rng.choice([1, 2, 3, 4, 6, 8])
    operators = [theory.add] * 2 + [theory.subtract] * 2 + ([theory.multiply] if rng.random() < 0.25 else [])

    def value() -> str:
        leaves = [rng.choice([name + "@" for name in variables] + ["in@", word(rng.randint(0, top))]) for _ in "ab"]
        return leaves[0] if rng.random() < 0.4 else f"({rng.choice(operators)} {leaves[0]} {leaves[1]})"

    def guard() -> str:
        return f"({rng.choice([theory.at_most, theory.at_most, theory.less, '='])} {value()} {value()})"

    def in_range(name: str) -> str:
        return f"(and ({theory.at_most} {word(0)} {name}) ({theory.at_most} {name} {word(top)}))"

    edges = []
    for source in [*range(locations), *(rng.randrange(locations) for _ in range(locations))]:
        updates = [f"(= {name}' {value() if rng.random() < 0.4 else name + '@'})" for name in variables]
        target = (source + 1) % locations if rng.random() < 0.7 else rng.randrange(locations)
        condition = guard() if rng.random() < 0.6 else "true"
        edges.append(join("and", [f"(= pc@ {word(source)})", condition, f"(= pc' {word(target)})", *updates], ""))
    relation = join("and", [join("or", edges, ""), in_range("in@"), *(in_range(name + "'") for name in variables)], "")
    bad = f"(and (= pc@ {word(rng.randrange(locations))}) {guard()} {guard()})"

    def at(text: str, step: int) -> str:
        return text.replace("@", f"_{step}").replace("'", f"_{step + 1}")

    if rng.random() < 0.5:
        start = [f"(= {name}_0 {word(rng.choice([0, top]))})" for name in variables] + [f"(= pc_0 {word(0)})"]
    else:
        start = [in_range(name + "_0") for name in variables] + [f"(not {at(bad, step)})" for step in range(steps)]
    sorts = {f"{name}_{step}": theory.sort for step in range(steps + 1) for name in ["pc", "in", *variables]}
    return script(theory.logic, sorts, [*start, *(at(relation, step) for step in range(steps)), at(bad, steps)])


FAMILIES: dict[str, Callable[[random.Random], str]] = {
    "termination": termination,
    "tight-termination": partial(termination, is_tight=True),
    "large-termination": partial(termination, scale=5),
    "unrolling": partial(unrolling, BITS),
    "integer-unrolling": partial(unrolling, INTEGERS),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    for family in FAMILIES:
        parser.add_argument(f"--{family}", dest=family, type=int, default=0, metavar="COUNT")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for family, generate in FAMILIES.items():
        for index in range(getattr(options, family)):
            text = generate(random.Random(f"{family} {options.seed} {index}"))
            (options.folder / f"{family}_{options.seed}_{index:04}.smt2").write_text(text)


if __name__ == "__main__":
    main()
