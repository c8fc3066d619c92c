"""The inputs of scale.py. Each function gives the text of one file, or of several by their names. Its size
or meaning grows in step with `n`."""

import math
import random

from osek_generator import application_files


def aut(states: int, transitions: list[tuple[int, str, int]]) -> str:
    return f"des (0,{len(transitions)},{states})\n" + "".join(f'({s},"{a}",{t})\n' for s, a, t in transitions)


def random_graph(n: int) -> str:
    """Four transitions for each state, one of them along a cycle through all. One in twenty is silent."""
    dice = random.Random(n)
    labels = ["tau", *(f"signal.{i}" for i in range(19))]
    return aut(n, [(state, dice.choice(labels), dice.randrange(n) if way else (state + 1) % n)
                   for state in range(n) for way in range(4)])


def chain(n: int) -> str:
    """Only the distance to `wrap` tells states apart, so refining round by round takes as many rounds as states."""
    return aut(n, [(i, "wrap" if i == n - 1 else "tau" if i % 3 == 1 else "step", (i + 1) % n) for i in range(n)])


def grid(n: int) -> str:
    return f"""const N = {math.isqrt(n) // 2}
COUNT = AT[0], AT[i:0..N-1] = (when (i < N-1) up -> think -> AT[i+1] | when (i == N-1) wrap -> think -> AT[0]).
||GRID = (x:COUNT || y:COUNT) \\ {{x.think, y.think}}.
"""


def line(n: int) -> str:
    return f"""const N = {n}
const BUG = 0
SOURCE = (hop[0].even -> hop[0].odd -> SOURCE).
RELAY(I=0) = (hop[I][p:{{even, odd}}] -> if (BUG && I == N/2) then (hop[I+1].odd -> RELAY) else (hop[I+1][p] -> RELAY)).
property TURNS = (hop[N].even -> hop[N].odd -> TURNS).
||LINE = (SOURCE || forall [i:0..N-1] RELAY(i) || TURNS).
"""


def workers(n: int) -> str:
    return f"""WORKER = (ask -> grant -> work -> done -> WORKER).
OWNER = (ask -> grant -> done -> OWNER).
property FAIR = (grant -> work -> done -> FAIR).
||SHOP = (forall [i:1..{n}] w[i]:(WORKER || OWNER || FAIR)).
"""


def alphabet(n: int) -> str:
    return f"""range Value = 1..{n // 2}
WRITER = (put[Value] -> ack -> WRITER).
STORE = (put[v:Value] -> begin -> get[v] -> end -> ack -> STORE).
READER = (get[Value] -> READER).
property PAIRED = (begin -> end -> PAIRED).
||SYSTEM = (WRITER || STORE || READER || PAIRED) / {{fetch/get}}.
"""


def long_trace(n: int) -> str:
    return f"""const N = {n // 2}
CLOCK = (tick -> tock -> CLOCK).
FUSE = LEFT[N], LEFT[i:0..N] = (when (i > 0) tick -> LEFT[i-1] | when (i == 0) tick -> ERROR).
||BOMB = (CLOCK || FUSE).
"""


def long_lasso(n: int) -> str:
    return f"""const N = {n // 2}
RUN = STEM[0], STEM[i:0..N] = (when (i < N) walk -> STEM[i+1] | when (i == N) turn -> LOOP[0]),
LOOP[i:0..N] = (spin -> LOOP[(i+1) % N]).
assert RETURNS = []<>walk
"""


def long_text(n: int) -> str:
    """Half constants, and half the local processes that use them."""
    half = n // 2
    constants = "".join(f"const C{i} = {i % 7}\n" for i in range(half))
    return constants + "LONG = S0" + "".join(f",\nS{i} = (go[C{i}] -> S{(i + 1) % half})" for i in range(half)) + ".\n"


def targets(n: int) -> str:
    return "".join(f"P{i} = (a{i} -> b -> P{i}).\n||C{i} = (P{i} || P{i // 2}).\n" for i in range(n // 2))


def script(n: int) -> str:
    return "(declare-const x Int)\n" + "".join(f"(push)\n(assert (> (* 2 x) {i}))\n(check-sat)\n(pop)\n"
                                               for i in range(n // 4))


def c_file(n: int) -> str:
    """Functions of ten lines. The last one decides on its input, and then calls all the others."""
    count = n // 11
    functions = "".join(f"""static unsigned level{i} = {i};
static unsigned filter{i}(unsigned sample)
{{
    unsigned sum = level{i} / 2;
    unsigned gain = {i % 13} + 1;
    sum += sample * gain;
    sum ^= sum >> 3;
    level{i} = sum;
    return sum & 0xFF;
}}
""" for i in range(count))
    calls = "".join(f"    total += filter{i}(x);\n" for i in range(count))
    return f"""{functions}unsigned run(unsigned x)
{{
    unsigned total = 0;
    if (x > 100) x = 100;
    if (x == 200) return 0;
{calls}    return total;
}}
"""


def application(n: int) -> dict[str, str]:
    return application_files(tasks=20, isrs=5, lines=n, seed=8)


def many_tasks(n: int) -> dict[str, str]:
    return application_files(tasks=n, isrs=n // 4, lines=250 * n, seed=8)


def long_schedule(n: int) -> dict[str, str]:
    """Each round of the loop takes about ten steps."""
    return {"app.oil": """CPU ecu {
  OS os { BUILD = TRUE { APP_SRC = "app.c"; }; };
  TASK Main { PRIORITY = 1; AUTOSTART = TRUE; };
  TASK Count { PRIORITY = 2; };
};
""", "app.c": f"""#include "os.h"
static int count;
TASK(Count) {{ count++; TerminateTask(); }}
TASK(Main) {{ while (count < {n // 10}) ActivateTask(Count); assert(count == 0); TerminateTask(); }}
"""}


def formulas(n: int) -> dict[str, str]:
    return {f"{i}.smt2": f"(declare-const x Int)\n(declare-const y Int)\n(assert (< y x))\n"
                         f"(assert (< {i} (+ x (* {i % 7 + 2} y)) {i + 9}))\n(check-sat)\n" for i in range(n)}


def log(n: int) -> str:
    dice = random.Random(n)
    pairs = [(dice.randrange(1000), dice.randrange(1000)) for _ in range(n)]
    return "speed,limit,excess\n" + "".join(f"{speed},{limit},{max(speed - limit, 0)}\n" for speed, limit in pairs)
