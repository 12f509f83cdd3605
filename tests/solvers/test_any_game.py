"""The engines know no game: they run a two-word toy, also thousands of moves deep."""

from contextlib import nullcontext
from itertools import product

import pytest
from helpers import listing
from hypothesis import given
from hypothesis import strategies as st
from piles import Piles

from statespace import Budget, InputError, PuzzleSolver, enumerate_states, solve

LONG = Piles(6000, 3, most=2)  # every game takes 3,001 moves
SEARCHES = ["breadth-first", "native"]


def table_of_move_values(start):
    """For each state, what each move is worth; worked out from the smallest piles up."""
    table = {}
    for left, right in product(range(start.left + 1), range(start.right + 1)):
        state = Piles(left, right, start.most)
        table[state] = {}
        for move in state.moves():
            (points, again), child = state.score(move), state.apply(move)
            rest = max(table[child].values(), default=child.payoff())
            table[state][move] = points + rest if again else points - rest
    return table


@pytest.mark.parametrize("engine", ["brute-force", "minimax", "native"])
@given(start=st.builds(Piles, st.integers(0, 10), st.integers(0, 10), st.integers(2, 4)))
def test_extra_turns_and_payoffs_count(engine, start):
    table, state, player = table_of_move_values(start), start, 0
    solution = solve(start, engine=engine, each_move=True)
    assert solution.value == max(table[start].values(), default=start.payoff())
    assert solution.move_values == table[start]
    for step in solution.line:
        points, again = state.score(step.move)
        assert step == (player, max(table[state], key=table[state].get), points)
        state, player = state.apply(step.move), player if again else 1 - player
    assert not state.moves()


def test_native_layers_tell_states_apart_by_either_word():
    start = Piles(30, 40)
    found = listing(start, "native")
    assert found == listing(start, "breadth-first")
    assert len(found) == 30 * 40  # each pile takes every size but the one just below its start


@pytest.mark.parametrize("engine", SEARCHES)
def test_a_route_empties_both_words(engine):
    route = PuzzleSolver(Piles(31, 8), engine=engine).solve(Piles(31, 8))
    assert (route.length, route.states[-1]) == (11 + 3, Piles(0, 0))
    assert PuzzleSolver(Piles(31, 1), engine=engine).value(Piles(31, 1)) is None


@pytest.mark.parametrize(("engine", "threads"), [("minimax", 1), ("native", 1), ("native", 3)])
def test_minimax_outlasts_the_recursion_limit(engine, threads):
    solution = solve(LONG, engine=engine, budget=Budget(threads=threads))
    assert solution.value == max(table_of_move_values(LONG)[LONG].values())
    assert len(solution.line) == 3001


@pytest.mark.parametrize("engine", SEARCHES)
def test_layers_and_routes_outlast_the_recursion_limit(engine):
    assert enumerate_states(LONG, engine=engine).layers == (1, *[2] * 3000, 1)
    start = LONG._replace(right=2)
    assert PuzzleSolver(start, engine=engine).value(start) == 3001


def test_brute_force_gives_up_on_a_long_game_without_crashing():
    solution = solve(LONG, engine="brute-force")
    assert (solution.value, solution.stopped.reason) == (None, "size")


def test_a_large_game_that_does_not_compile_stays_in_plain_python():
    class Unpacked(Piles):
        packed = None

        def apply(self, move):
            with nullcontext():
                return Unpacked(*super().apply(move))

    result = enumerate_states(Unpacked(200, 200))
    assert (result.states, result.engine) == (200 * 200, "breadth-first")
    with pytest.raises(InputError, match="does not compile"):
        solve(Unpacked(4, 4), engine="native")
