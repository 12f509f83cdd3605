"""Both value iterations run the same arithmetic, so neither can vouch for the other.

The reference in `dice` shares nothing with it: it tries every pair of strategies, and solves the
linear equations of each in fractions.
"""

from math import inf

import dice
import pytest
from dice import Table, TableGame, TablePuzzle, random_table

from statespace import GameSolver, PuzzleSolver


def starting_in(table, at):
    """The same table with two states' numbers swapped, since the reference starts in state 0."""
    swap = {0: at, at: 0}
    old = [swap.get(state, state) for state in range(len(table.edges))]
    rows = (tuple(e._replace(child=old[e.child]) for e in table.edges[state]) for state in old)
    return Table(tuple(rows), tuple(table.payoffs[state] for state in old))


def states_of(table, engine, puzzle):
    """The states that have moves, whether or not the first can reach them."""
    inner = [at for at, row in enumerate(table.edges) if row]
    if engine.startswith("native"):
        kind = type(dice.packed(table, puzzle=puzzle))
        return [kind((at,)) for at in inner]
    return [(TablePuzzle if puzzle else TableGame)(table, at) for at in inner]


@pytest.mark.parametrize("engine", ["value-iteration", "native-value-iteration"])
@pytest.mark.parametrize("puzzle", [False, True])
def test_every_state_gets_bounds_round_its_exact_value(engine, puzzle):
    compared = 0
    for seed in range(1000, 1025):
        table = random_table(seed, cycles=True, scores=puzzle or seed % 2, puzzle=puzzle)
        reference = dice.reference_cost if puzzle else dice.reference_value
        try:
            values = [reference(starting_in(table, at)) for at in range(5)]
        except dice.ScoresForEver:
            continue
        states = states_of(table, engine, puzzle)
        solver = (PuzzleSolver if puzzle else GameSolver)(states[0], engine=engine)
        for state, value in zip(states, values, strict=True):
            answer = solver.solve(state)
            assert answer.engine == engine
            if value == inf:
                assert answer.solvable is False, seed
            else:
                assert answer.lower <= value <= answer.upper <= answer.lower + 1e-9, seed
                compared += 1
    assert compared > 50
