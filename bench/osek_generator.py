#!/usr/bin/env python3
"""Writes a seeded OSEK application of a given size. Every check holds; `-D BUG=1` leaves one update unlocked."""

import argparse
import random
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

RING = Template("""
/* Samples from $producer, drained by $consumer. */
static uint8_t ${n}_items[$size];
static uint8_t ${n}_head, ${n}_tail, ${n}_count;
static uint16_t ${n}_lost;

void ${n}_put(uint8_t item)
{
    $producer_lock
    if (${n}_count < $size) {
        ${n}_items[${n}_head] = item;
        ${n}_head = (uint8_t)((${n}_head + 1) % $size);
        ${n}_count++;
    } else {
        ${n}_lost++;
    }
    assert(${n}_count <= $size);
    $producer_unlock
}

void ${n}_drain(void)
{
    int turn;

    for (turn = 0; turn < $batch; turn++) {
        int item = -1;

        $lock
        if (${n}_count > 0) {
            item = ${n}_items[${n}_tail];
            ${n}_tail = (uint8_t)((${n}_tail + 1) % $size);
            ${n}_count--;
        }
        $unlock
        if (item < 0)
            break;
        write_port($port, item);
    }
}
""")

WINDOW = Template("""
/* A range that $producer publishes and $consumer reads as a whole. */
static int32_t ${n}_low, ${n}_high = $gap;

void ${n}_publish(int32_t centre)
{
    if (centre < 0)
        centre = 0;
    if (centre > $limit)
        centre = $limit;
$guarded_lock
    ${n}_low = centre;
    ${n}_high = centre + $gap;
$guarded_unlock
}

void ${n}_apply(int32_t value)
{
    int32_t low, high;

    $lock
    low = ${n}_low;
    high = ${n}_high;
    $unlock
    assert(low < high);
    if (value < low)
        value = low;
    if (value > high)
        value = high;
    write_port($port, (value - low) * 100 / (high - low));
}
""")

MACHINE = Template("""
enum ${n}_mode { ${n}_off, ${n}_starting, ${n}_on, ${n}_stopping, ${n}_fault };
static enum ${n}_mode ${n}_state;
static uint8_t ${n}_timer;
static uint8_t ${n}_driven;

void ${n}_step(int32_t demand)
{
    switch (${n}_state) {
    case ${n}_off:
        if (demand > $limit) {
            ${n}_state = ${n}_starting;
            ${n}_timer = $delay;
            ${n}_driven = 1;
        }
        break;
    case ${n}_starting:
        if (--${n}_timer == 0)
            ${n}_state = ${n}_on;
        break;
    case ${n}_on:
        if (demand < 0) {
            ${n}_state = ${n}_fault;
            ${n}_driven = 0;
        } else if (demand < $gap) {
            ${n}_state = ${n}_stopping;
        }
        break;
    case ${n}_stopping:
        ${n}_driven = 0;
        ${n}_state = ${n}_off;
        break;
    default:
        if (demand == 0)
            ${n}_state = ${n}_off;
        break;
    }
    assert(!${n}_driven || (${n}_state != ${n}_off && ${n}_state != ${n}_fault));
    write_port($port, ${n}_driven);
}
""")

AVERAGE = Template("""
static uint16_t ${n}_history[$size];
static uint8_t ${n}_next, ${n}_filled;

void ${n}_step(int32_t sample)
{
    uint32_t sum = 0;
    uint8_t index;

    ${n}_history[${n}_next] = (uint16_t)(sample & 0x3FF);
    if (++${n}_next == $size)
        ${n}_next = 0;
    if (${n}_filled < $size)
        ${n}_filled++;
    for (index = 0; index < ${n}_filled; index++)
        sum += ${n}_history[index];
    write_port($port, (int32_t)(sum / ${n}_filled));
}
""")

CURVE = Template("""
static const int16_t ${n}_curve[9] = {$points};

void ${n}_step(int32_t input)
{
    int32_t segment, rest, output;

    if (input < 0)
        input = 0;
    if (input > 1023)
        input = 1023;
    segment = input / 128;
    rest = input % 128;
    assert(segment < 8);
    output = ${n}_curve[segment];
    output += (${n}_curve[segment + 1] - output) * rest / 128;
    write_port($port, output);
}
""")


@dataclass
class Thread:
    name: str
    priority: int
    kind: str  # periodic, waiting, chained or isr
    calls: list[str] = field(default_factory=list)
    code: str = ""
    resources: set[str] = field(default_factory=set)

    def body(self) -> str:
        if self.kind == "waiting":
            calls = "".join(f"        {call}\n" for call in self.calls)
            return (f"\nTASK({self.name})\n{{\n    for (;;) {{\n        WaitEvent({self.name}Work);\n"
                    f"        ClearEvent({self.name}Work);\n{calls}    }}\n}}\n")
        calls = "".join(f"    {call}\n" for call in self.calls)
        if self.kind == "isr":
            return f"\nISR({self.name})\n{{\n{calls}}}\n"
        return f"\nTASK({self.name})\n{{\n{calls}    TerminateTask();\n}}\n"

    def oil(self, period: int) -> str:
        uses = "".join(f" RESOURCE = {resource};" for resource in sorted(self.resources))
        if self.kind == "isr":
            return f"  ISR {self.name} {{ CATEGORY = 2; PRIORITY = {self.priority}; }};\n"
        start = f"TRUE {{ APPMODE = Normal; }}; EVENT = {self.name}Work" if self.kind == "waiting" else "FALSE"
        text = (f"  TASK {self.name} {{ PRIORITY = {self.priority}; SCHEDULE = FULL; ACTIVATION = 1; "
                f"AUTOSTART = {start};{uses} }};\n")
        if self.kind == "waiting":
            text += f"  EVENT {self.name}Work {{ MASK = AUTO; }};\n"
        if self.kind == "periodic":
            text += (f"  ALARM {self.name}Alarm {{ COUNTER = Clock; ACTION = ACTIVATETASK {{ TASK = {self.name}; }}; "
                     f"AUTOSTART = TRUE {{ APPMODE = Normal; ALARMTIME = {period}; CYCLETIME = {period}; }}; }};\n")
        return text


class Generator:
    def __init__(self, tasks: int, isrs: int, seed: int) -> None:
        self.random = random.Random(seed)
        kinds = ["periodic", "periodic", "waiting", "periodic", "chained"]
        self.tasks = [Thread(f"Task{n}", n + 1, kinds[n % len(kinds)]) for n in range(tasks)]
        self.isrs = [Thread(f"Irq{n}", n + 1, "isr") for n in range(isrs)]
        self.prototypes = ["int32_t read_port(int port)", "void write_port(int port, int32_t value)"]
        self.parts = 0

    def settings(self, stem: str) -> dict[str, object]:
        self.parts += 1
        pick = self.random
        return {"n": f"{stem}{self.parts}", "port": self.parts, "size": pick.choice([4, 6, 8, 16]),
                "batch": pick.randint(1, 4), "limit": pick.randint(200, 900), "gap": pick.randint(5, 100),
                "delay": pick.randint(2, 20), "points": ", ".join(map(str, sorted(pick.sample(range(4000), 9))))}

    def locking(self, producer: Thread, consumer: Thread) -> dict[str, object]:
        """An ISR is kept out by masking, and a task by a resource that the consumer shares with its producers."""
        lock, unlock = "SuspendOSInterrupts();", "ResumeOSInterrupts();"
        if producer.kind != "isr":
            resource = f"{consumer.name}Lock"
            producer.resources.add(resource)
            consumer.resources.add(resource)
            lock, unlock = f"GetResource({resource});", f"ReleaseResource({resource});"
        return {"producer": producer.name, "consumer": consumer.name, "lock": lock, "unlock": unlock,
                "producer_lock": lock, "producer_unlock": unlock}

    def add_ring(self, producer: Thread, consumer: Thread) -> None:
        values = self.settings("ring") | self.locking(producer, consumer)
        name = values["n"]
        consumer.code += RING.substitute(values)
        producer.calls.append(f"{name}_put((uint8_t)read_port({self.parts}));")
        consumer.calls.append(f"{name}_drain();")
        self.prototypes += [f"void {name}_put(uint8_t item)", f"void {name}_drain(void)"]

    def add_window(self, producer: Thread, consumer: Thread, has_bug: bool = False) -> None:
        values = self.settings("window") | self.locking(producer, consumer)
        for key in ("lock", "unlock"):
            values[f"guarded_{key}"] = f"#if !BUG\n    {values[key]}\n#endif" if has_bug else f"    {values[key]}"
        name = values["n"]
        consumer.code += WINDOW.substitute(values)
        producer.calls.append(f"{name}_publish(read_port({self.parts}));")
        consumer.calls.append(f"{name}_apply(read_port({self.parts}));")
        self.prototypes += [f"void {name}_publish(int32_t centre)", f"void {name}_apply(int32_t value)"]

    def add_private(self, task: Thread) -> None:
        stem, template = self.random.choice([("machine", MACHINE)] * 2 + [("average", AVERAGE), ("curve", CURVE)])
        values = self.settings(stem)
        task.code += template.substitute(values)
        task.calls.append(f"{values['n']}_step(read_port({self.parts}));")

    def connect(self) -> None:
        """A chained task outranks the only task that activates it, so no activation is lost."""
        periodic = [task for task in self.tasks if task.kind == "periodic"]
        waiting = [task for task in self.tasks if task.kind == "waiting"]
        for number, isr in enumerate(self.isrs):
            self.add_ring(isr, (waiting or periodic)[number % len(waiting or periodic)])
        for number, task in enumerate(waiting):
            for waker in [self.random.choice(periodic), *self.isrs[number::len(waiting)]]:
                waker.calls.append(f"if (read_port(0) > 0) SetEvent({task.name}, {task.name}Work);")
        for task in self.tasks:
            if task.kind == "chained":
                caller = self.random.choice([other for other in periodic if other.priority < task.priority])
                caller.calls.append(f"if (read_port(0) > 0) ActivateTask({task.name});")
        low, high = sorted(self.random.sample(periodic, 2), key=lambda task: task.priority)
        self.add_window(low, high, has_bug=True)

    def files(self) -> dict[str, str]:
        includes = '#include <assert.h>\n#include <stdint.h>\n\n#include "os.h"\n\n'
        threads = self.tasks + self.isrs
        return {"app.h": includes + "".join(f"{prototype};\n" for prototype in self.prototypes),
                "main.c": '#include "app.h"\n\nint main(void)\n{\n    StartOS(Normal);\n    return 0;\n}\n',
                **{f"{thread.name.lower()}.c": f'#include "app.h"\n{thread.code}{thread.body()}' for thread in threads}}

    def oil(self, sources: list[str]) -> str:
        build = "".join(f'      APP_SRC = "{source}";\n' for source in sources)
        resources = sorted({resource for task in self.tasks for resource in task.resources})
        return ('OIL_VERSION = "2.5";\n\nCPU ecu {\n'
                f"  OS os {{\n    STATUS = EXTENDED;\n    BUILD = TRUE {{\n{build}    }};\n  }};\n"
                "  APPMODE Normal {};\n  COUNTER Clock { MAXALLOWEDVALUE = 65535; TICKSPERBASE = 1; MINCYCLE = 1; };\n"
                + "".join(f"  RESOURCE {name} {{ RESOURCEPROPERTY = STANDARD; }};\n" for name in resources)
                + "".join(thread.oil(self.random.choice([5, 10, 20, 50, 100])) for thread in self.tasks + self.isrs)
                + "};\n")


def application_files(tasks: int, isrs: int, lines: int, seed: int) -> dict[str, str]:
    """By name. The APP_SRC of app.oil names the C files, which have at least `lines` lines."""
    generator = Generator(tasks, isrs, seed)
    generator.connect()
    while sum(text.count("\n") for text in generator.files().values()) < lines:
        producer, consumer = generator.random.sample(generator.tasks, 2)
        choice = generator.random.random()
        if choice < 0.2:
            generator.add_ring(producer, consumer)
        elif choice < 0.45:
            generator.add_window(producer, consumer)
        else:
            generator.add_private(consumer)
    files = generator.files()
    files["app.oil"] = generator.oil([name for name in files if name.endswith(".c")])
    return files


def generate(folder: Path, tasks: int, isrs: int, lines: int, seed: int) -> Path:
    """Returns the OIL file."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in application_files(tasks, isrs, lines, seed).items():
        (folder / name).write_text(text)
    return folder / "app.oil"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in (("tasks", 20), ("isrs", 5), ("lines", 5000), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    arguments = parser.parse_args()
    if arguments.tasks < 2:
        parser.error("the planted bug needs two tasks")
    print(generate(**vars(arguments)))


if __name__ == "__main__":
    main()
