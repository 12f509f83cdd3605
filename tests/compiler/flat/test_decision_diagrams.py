"""Decision diagrams agree with truth tables, and each table has just one diagram."""

from random import Random

import pytest

from statespace.compiler.flat.decision_diagrams import ALWAYS, NEVER, DecisionDiagrams
from statespace.compiler.ir.builder import TooManyNodes

VARIABLES = 5
ROWS = range(1 << VARIABLES)
ALL = (1 << len(ROWS)) - 1


def truth_table(condition):
    """A bit for each row, in which bit `n - 1` is the value of variable `n`."""

    def holds(at, row):
        while at.variable:
            at = at.yes if row >> at.variable - 1 & 1 else at.no
        return at is ALWAYS

    return sum(holds(condition, row) << row for row in ROWS)


@pytest.mark.parametrize("seed", range(3))
def test_random_formulas_have_the_diagram_of_their_truth_table(seed):
    random, d = Random(seed), DecisionDiagrams(100_000)
    first = [NEVER, ALWAYS, *(d.new_variable() for _ in range(VARIABLES))]
    known = {truth_table(condition): condition for condition in first}
    for _ in range(80):
        (x, a), (y, b), (z, c) = random.choices(list(known.items()), k=3)
        assert truth_table(d.given(a, b)) & y == x & y
        for table, made in [
            (x & y, d.both(a, b)),
            (x | y, d.either(a, b)),
            (x ^ y, d.differ(a, b)),
            (x ^ ALL, d.negated(a)),
            (x & y | ~x & z, d.select(a, b, c)),
        ]:
            assert truth_table(made) == table and known.setdefault(table, made) is made
    assert len(known) > 100


def test_diagrams_that_grow_past_their_limit_are_given_up():
    d, any_pair = DecisionDiagrams(1000), NEVER
    variables = [d.new_variable() for _ in range(24)]
    with pytest.raises(TooManyNodes):
        for one, far_away in zip(variables[:12], variables[12:], strict=True):
            any_pair = d.either(any_pair, d.both(one, far_away))
