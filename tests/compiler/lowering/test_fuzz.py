"""Random programs give the same results compiled as in CPython. FUZZ_SEEDS asks for more.

Compiled code may give up, since Python then takes over. That is no agreement, and nor is it one
when a program raises. So most runs must give a result both ways.
"""

import os
from random import Random

import pytest
from compiler.lowering.harness import Compiled, Failure, result_of
from compiler.lowering.random_programs import THEMES, random_program

from statespace.compiler.backend import machine_code

LEAST_COMPARED = 0.5  # of all runs


def random_cases(random):
    def numbers():
        return tuple(random.randint(-2, 6) for _ in range(random.randint(0, 6)))

    return [
        (
            random.randint(-3, 6),
            random.randint(-3, 6),
            numbers(),
            numbers(),
            text,
            frozenset(numbers()),
        )
        for text in ["", "a", "ab", "banana", "a long string"] * 6
    ]


def returning_program(random, theme, cases):
    """A program that raises in under a third of the cases."""
    while True:
        program = random_program(random, theme)
        if 3 * sum(result_of(program, case) is None for case in cases) < len(cases):
            return program


def compiled_for(seed):
    random = Random(seed)
    cases = random_cases(random)
    programs = [returning_program(random, theme, cases) for theme in THEMES]
    universe = range(seed % 3 * 40 - 38, 4)
    return Compiled(programs, cases, known=seed % 2 == 0, universe=universe)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 2))))
def test_random_programs(seed):
    assert machine_code.OPTIMISATION > 0
    outcomes = list(compiled_for(seed).outcomes())
    compared = [outcome for outcome in outcomes if not isinstance(outcome[-1], Failure)]
    for program, case, wanted, got in compared:
        assert got == wanted, f"{program.__doc__}\non {case}"
    assert len(compared) >= LEAST_COMPARED * len(outcomes)
