"""Hold random programs, compiled in both forms, against CPython.

From the folder `tests`, `python -m compiler.lowering.fuzzer FIRST STOP` tries a range of seeds.

Compiled code may give up, since Python then takes over. That is no agreement, and nor is it one
when a program raises. So only the runs in which compiled code gave a result are counted.
"""

import ctypes
import gc
import os
import signal
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import contextmanager, suppress
from random import Random
from unittest.mock import patch

from compiler.flat.symbolic import real
from compiler.lowering.harness import Compiled, Failure, described, result_of
from compiler.lowering.random_programs import SCOPE, THEMES, random_program

from statespace.compiler.backend.entries import Sizes, module_text
from statespace.compiler.backend.instruction_selection import width_of
from statespace.compiler.backend.machine_code import MachineCode, object_code
from statespace.compiler.flat import context, packing
from statespace.compiler.flat.calls import Caller
from statespace.compiler.flat.values import NotFlat, PathEnds
from statespace.compiler.ir import builder
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node
from statespace.compiler.ir.passes import optimised
from statespace.compiler.ir.routine import Output, Routine
from statespace.compiler.lowering import building, functions
from statespace.compiler.lowering.memory import Stream
from statespace.compiler.lowering.parts import Choice, Mask, Record, Row, Span
from statespace.compiler.lowering.world import World

PROGRAMS = 100  # for each seed. They share a module, and so the run-time library
MOST_SECONDS = 2  # for all the cases of a program in CPython
TEXTS = "", "a", "ab", "banana", "a long string"


def random_cases(random, shortest, longest):
    def numbers(length):
        return tuple(random.randint(-2, 5) for _ in range(length))

    return [
        (
            random.randint(-3, 4),
            random.randint(-3, 4),
            numbers(random.randint(shortest, longest)),
            numbers(random.randint(shortest, longest)),
            text,
            frozenset(numbers(random.randint(0, 6))),
        )
        for text in TEXTS * 6
    ]


def layout_of_cases(shortest, longest):
    number, row = Span(-3, 3), Row(tuple, Span(-2, 3), shortest, longest)
    members = Mask(tuple(range(-2, 6)), frozenset)
    return Record(tuple, (number, number, row, row, Choice(TEXTS), members))


class Endless(BaseException):
    """A program may extend a list with a generator that reads the same list."""


@contextmanager
def processor_limit(seconds):
    def stop(*_):
        raise Endless

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def returning_program(random, theme, cases):
    """A program that always ends, and raises in under a third of the first cases."""
    while True:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            program = random_program(random, theme)
        with suppress(Endless), processor_limit(MOST_SECONDS):
            if sum(result_of(program, case) is None for case in cases[:9]) < 3:
                for case in cases[9:]:
                    result_of(program, case)
                return program


class NodeRecorder:
    """Stands in for an interpreter, and notes the nodes that are asked for."""

    def __init__(self, interpreter):
        self.interpreter, self.nodes = interpreter, {}

    def __getitem__(self, value):
        self.nodes |= {value: None} if isinstance(value, Node) else {}
        return self.interpreter[value]


def machine_columns(ir, source, numbers, nodes, is_cold):
    """What machine code gives for each of some nodes, for each value of the source."""
    outputs = tuple(Output(1, (node, 0)) for node in nodes)
    routine = optimised(Routine("children", source, 0, outputs), ir)
    size = width_of(source, *nodes) // 8
    text = module_text([routine], 0, Sizes(size // 8, 1, len(nodes) + 1))
    code = MachineCode(object_code(text, is_cold=is_cold))
    labels, rows = (ctypes.create_string_buffer(n * (len(nodes) + 1)) for n in (8, size))
    columns = {node: [] for node in nodes}
    for number in numbers:
        words = ctypes.create_string_buffer(number.to_bytes(size, "little"))
        state, *arrays = map(ctypes.addressof, (words, labels, rows))
        assert code.function("children", 5)(0, state, -1, *arrays) == len(nodes)
        for at, column in enumerate(columns.values()):
            column.append(int.from_bytes(rows[at * size : (at + 1) * size], "little", signed=True))
    return columns


@context.deep_recursion()
@patch.object(context, "MOST_STEPS", 5000)
@patch.object(builder, "MOST_NODES", 2500)
def flat_outcomes(program, layout, cases, is_cold):
    """Each case for which the machine code of the flat form gives a result, with that result."""
    ir, numbers = builder.Builder(), list(map(layout.number, cases))
    source = ir.input((1 << layout.width) - 1)
    e = context.Context(ir, Interpreter({source: numbers}))
    Caller(e, None)

    def outcomes():
        failed = e.samples[e.failed]
        return [(case, real(e, result, at)) for at, case in enumerate(cases) if not failed[at]]

    try:
        result = e.call(program, *(value for _, value in packing.read(e, layout, source).slots))
        e.samples = recorder = NodeRecorder(e.samples)
        outcomes()
        columns = machine_columns(ir, source, numbers, list(recorder.nodes), is_cold)
    except (NotFlat, PathEnds, builder.TooManyNodes):
        return []
    e.samples = Interpreter({source: numbers, **columns})
    return outcomes()


def foresee(world, themes):
    """Many programs together need all of these. To say so saves compiling them twice."""
    world.catches = True
    for cls in set, slice, Stream:
        world.number(cls)
    for name in ("Side", "Point", "Far", "Pair", "Box") if "classes" in themes else ():
        world.number(SCOPE[name])


@patch.object(building, "SECONDS", 3600)
@patch.object(functions, "MOST_TEXT", 10**9)
def trial(seed, themes):
    """Try a program of each theme. Return counts of what was compared, and the differences."""
    random = Random(seed)
    lengths = random.choice([(0, 6), (0, 3), (3, 3)])
    cases, layout = random_cases(random, *lengths), layout_of_cases(*lengths)
    programs = [returning_program(random, theme, cases) for theme in themes]
    world, is_cold = World(range(random.choice([-38, 2, 42]), 4)), seed % 5 != 0
    if len(programs) == PROGRAMS:
        foresee(world, themes)
    general = Compiled(programs, cases, known=seed % 3 != 0, cold=is_cold, world=world)
    counts, differences = Counter(), []
    for number, program in enumerate(programs):
        runs = ((case, general.run(number, at)) for at, case in enumerate(cases))
        flat = flat_outcomes(program, layout, cases, is_cold)
        forms = {
            "general": [(case, got) for case, got in runs if not isinstance(got, Failure)],
            "flat": [(case, described(got)) for case, got in flat],
        }
        counts.update({"programs": 1, "runs": len(cases)})
        for form, outcomes in forms.items():
            counts.update({f"{form} programs": bool(outcomes), f"{form} runs": len(outcomes)})
            differences += [
                f"Seed {seed}, {form} form:\n{program.__doc__}on {case}\ngives {got}\nnot {wanted}"
                for case, got in outcomes
                if got != (wanted := result_of(program, case))
            ][:1]
    return counts, differences


def main(first, stop):
    """A seed keeps to one theme, so that its code is specialised for the few classes of that."""
    total = Counter(differences=0)
    gc.set_threshold(1_000_000)
    for seed in range(first, stop):
        with tempfile.TemporaryDirectory() as os.environ["STATESPACE_CACHE"]:
            counts, differences = trial(seed, [list(THEMES)[seed % len(THEMES)]] * PROGRAMS)
        total.update(counts, differences=len(differences))
        summary = ", ".join(f"{count:,} {name}" for name, count in total.items())
        print(*differences, f"Up to seed {seed}: {summary}", sep="\n\n", flush=True)
    return total["differences"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
