"""Python hands on whatever a class's own comparison gives. Compiled code does too, or gives up."""

import pytest
from compiler.flat.symbolic import FAILED, flat_results
from compiler.lowering.harness import Compiled, Failure, described, result_of
from compiler.lowering.test_lowered import unoptimised  # noqa: F401

from statespace.compiler.lowering.parts import Record, Span

CASES = [(0,), (2,)]


class Vague:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n

    def __bool__(self):
        return self.n

    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__


class Odd:
    def __init__(self, n):
        self.n = n

    def __le__(self, other):
        return self.n

    def __lt__(self, other):
        return False

    def __len__(self):
        return self.n - 1


FUNCTIONS = [
    lambda n: Vague(n) == 1,
    lambda n: Vague(n) != 1,
    lambda n: Vague(n) < 1,
    lambda n: Vague(n) <= 1,
    lambda n: Vague(n) > 1,
    lambda n: Vague(n) >= 1,
    lambda n: (Odd(n),) <= (Odd(1),),
    lambda n: not Vague(n),
    lambda n: not Odd(n),
    lambda n: len(Odd(n)),
]


def test_the_general_form():
    for _, _, wanted, got in Compiled(FUNCTIONS, CASES).outcomes():
        assert isinstance(got, Failure) or got == wanted


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_flat_form(function):
    results = flat_results(function, Record(tuple, (Span(0, 2),)), CASES) or [FAILED] * len(CASES)
    for case, got in zip(CASES, results, strict=True):
        assert got is FAILED or described(got) == result_of(function, case)
