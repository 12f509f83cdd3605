"""Positions whose `==` is coarser than their fields, and copies and stamps that compile."""

import pickle
import time
from copy import deepcopy

import pytest
from adapters.test_common_habits import little_sampling, require_same_children  # noqa: F401

from statespace import enumerate_states, from_moves, from_successors, solve
from statespace.core.model import Model


class Tokens:
    """Two tokens on a ring. It does not matter which is which."""

    def __init__(self, places, steps=0):
        self.places, self.steps = places, steps

    def __eq__(self, other):
        if not isinstance(other, Tokens):
            return NotImplemented
        return sorted(self.places) == sorted(other.places)

    def __hash__(self):
        return hash(frozenset(self.places))

    def next_places(self):
        a, b = self.places
        moved = [[(a + 1) % 5, b], [(a - 1) % 5, b], [a, (b + 1) % 5], [a, (b - 1) % 5]]
        return [places for places in moved if places[0] != places[1]]


def is_goal(tokens):
    return sorted(tokens.places) == [2, 3]


def test_an_equality_that_ignores_an_order_is_a_symmetry_and_compiles():
    start = from_successors(Tokens([0, 1]), lambda t: [Tokens(p) for p in t.next_places()], is_goal)
    assert enumerate_states(start).states == 20 and solve(start).cost == 3
    assert enumerate_states(start, up_to_symmetry=True).states == 10
    require_same_children(start, [start])


@pytest.mark.parametrize(
    "count",
    [lambda t, p: t.steps + 1, lambda t, p: t.steps + (p[0] == 0), lambda t, p: t.steps - 1],
)
def test_an_equality_that_ignores_a_counter_still_identifies_the_positions(count):
    def successors(t):
        return [Tokens(p, count(t, p)) for p in t.next_places() if t.steps is not None]

    start = from_successors(Tokens([0, 1]), successors, is_goal)
    layer = {start}
    for _ in range(10):
        layer |= {state.apply(move) for state in layer for move in state.moves()}
    assert len(layer) == 10


def test_a_field_that_equality_wrongly_ignores_counts_and_is_no_symmetry():
    def successors(t):
        return [Tokens(p, int(p[0] == 4 or (t.steps and p[0] != 1))) for p in t.next_places()]

    start = from_successors(Tokens([0, 1]), successors, lambda t: t.steps and t.places == [0, 1])
    assert not Model.of(start).canonical and solve(start).cost == 2


def test_a_field_that_stops_growing_is_no_counter():
    def successors(t):
        return [Tokens(p, min(t.steps + 1, 3)) for p in t.next_places() if t.steps >= 0]

    assert not isinstance(from_successors(Tokens([0, 1]), successors, is_goal).key, Tokens)


class Stamped:
    def __init__(self, rows):
        self.rows = rows
        self.id = id(self)
        self.made = time.time()

    def raised(self, row):
        rows = [row[:] for row in self.rows]
        rows[row][0] += 1
        return Stamped(rows)


class Pickled:
    def __init__(self, rows):
        self.rows = rows

    def __copy__(self):
        return Pickled([[9], [9]])

    def raised(self, row):
        twin = pickle.loads(pickle.dumps(self, -1)) if row else deepcopy(self)
        twin.rows[row][0] += 1
        return twin


@pytest.mark.parametrize("kind", [Stamped, Pickled])
def test_stamps_that_nothing_reads_and_copies_by_pickle_compile(kind):
    moves = lambda at: [row for row in (0, 1) if at.rows[row][0] < 2]  # noqa: E731
    start = from_moves(kind([[0], [0]]), moves, kind.raised, is_goal=lambda at: False)
    assert enumerate_states(start).states == 9
    require_same_children(start, [start])


@pytest.mark.parametrize("turn", [None, lambda pile: "ab"[pile % 2]])
def test_the_winner_is_asked_for_only_at_the_end(turn):
    def winner(pile):
        return {0: "b"}[pile]

    rules = {"players": "ab", "turn": turn, "is_over": lambda pile: pile == 0, "winner": winner}
    assert solve(from_moves(4, lambda pile: [1], lambda pile, n: pile - n, **rules)).value == -1
