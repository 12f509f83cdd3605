"""Everything in the documented subset gives Python's result, class for class."""

from pathlib import Path
from random import Random

import pytest
from compiler.lowering import statements
from compiler.lowering.harness import Compiled, Failure, differences

from statespace.compiler.backend import machine_code

IMPORTS = """
import bisect, math, operator
from collections import Counter
from functools import partial, reduce
from itertools import *
from operator import itemgetter
"""
PROGRAMS = Path(__file__).with_name("expressions.txt").read_text().split("\n\n")
UNIVERSE = [*range(5), "a", (0, 1), (1, 1)]  # so that sets have members with and without a bit


@pytest.fixture(autouse=True)
def unoptimised(monkeypatch):
    """These programs are long. The fuzzer and the games go through the optimiser."""
    monkeypatch.setattr(machine_code, "OPTIMISATION", 0)


def cases(count=60):
    random = Random(0)

    def numbers():
        return tuple(random.randint(-2, 6) for _ in range(random.randint(0, 7)))

    def text():
        return "".join(
            random.choices(random.choice(["ab", "aB. 1", "012"]), k=random.randint(0, 9))
        )

    def case():
        pairs = tuple((random.randint(0, 3), random.randint(0, 2)) for _ in numbers())
        a, b = random.randint(-4, 7), random.randint(-3, 5)
        return a, b, numbers(), numbers(), text(), text()[:2], frozenset(numbers()), pairs

    return [case() for _ in range(count)]


def functions_of(lines):
    """Made by `eval`, so they have no source."""
    exec(IMPORTS, scope := {})
    functions = [eval(f"lambda a, b, t, u, s, w, f, g: {line}", scope) for line in lines]
    for function, line in zip(functions, lines, strict=True):
        function.__doc__ = line
    return functions


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize("number", range(len(PROGRAMS)))
def test_expressions(number, known):
    lines = [line for line in PROGRAMS[number].splitlines() if line[0] != "#"]
    compiled = Compiled(functions_of(lines), cases(), known=known, universe=UNIVERSE)
    assert not (found := differences(compiled, may_give_up=["int() of such text"])), "\n".join(
        found
    )


@pytest.mark.parametrize("known", [False, True])
def test_statements(known):
    compiled = Compiled(statements.FUNCTIONS, cases(), known=known, universe=UNIVERSE)
    assert not (found := differences(compiled)), "\n".join(found)


LARGE = [0, 1, -1, 7, -9, 2**31, 2**61, 2**62 - 1, -(2**62), 3**39]
OPERATIONS = [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a // b]
OPERATIONS += [lambda a, b: a << b % 80, lambda a, b: (abs(a), -a), lambda a, b: a ** (b % 3)]


def test_ints_never_wrap():
    compiled = Compiled(OPERATIONS, [(a, b) for a in LARGE for b in LARGE], known=True)
    assert not differences(compiled, may_give_up=["an int too large for compiled code"])
    assert isinstance(compiled.run(2, len(LARGE) ** 2 - 1), Failure)


def test_wide_ints_are_exact():
    numbers = [*LARGE, 2**62, 2**64 - 1, -(2**64), 5**40]
    more = [
        lambda a, b: (a % b, a & b, a | b, a ^ b, ~a, a >> b % 90, a < b, a == b, {a: 1}.get(b))
    ]
    more += [lambda a, b: (a.bit_length(), a.bit_count(), str(a), bool(a), isinstance(a, int))]
    compiled = Compiled(OPERATIONS + more, [(a, b) for a in numbers for b in numbers], wide=True)
    assert not (found := differences(compiled)), "\n".join(found)
