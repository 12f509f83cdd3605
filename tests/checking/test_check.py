"""`check` finds each kind of fault in a game broken on purpose, and none in sound games."""

from itertools import count

import pytest
from attrs import evolve, frozen
from helpers import graphs
from hypothesis import given, settings
from piles import Piles

from games.edge_removal import ListState, MatrixState
from statespace import Rules, check


class Walk:
    """Sound: from 0 to 6, in steps of 1 or 2."""

    def __init__(self, at=0):
        self.at = at

    def moves(self):
        return [step for step in (1, 2) if self.at + step <= 6]

    def apply(self, move):
        return type(self)(self.at + move)

    def solved(self):
        return self.at == 6

    def __eq__(self, other):
        return self.at == other.at

    def __hash__(self):
        return self.at

    def __repr__(self):
        return f"at {self.at}"


class Mutates(Walk):
    def apply(self, move):
        if self.at == 2:
            self.at += move
            return self
        return super().apply(move)


class Unhashable(Walk):
    __hash__ = None


class NoEquality(Walk):
    __eq__, __hash__ = object.__eq__, object.__hash__


class HashesTheWay(Walk):
    last = 0

    def apply(self, move):
        child = super().apply(move)
        child.last = move
        return child

    def __hash__(self):
        return hash((self.at, self.last))


class EqualsTooMuch(Walk):
    def __eq__(self, other):
        return hash(self) == hash(other)

    def __hash__(self):
        return min(self.at, 4)


class Fickle(Walk):
    calls = count()

    def moves(self):
        return super().moves()[:: -1 if self.at == 3 and next(self.calls) % 2 else 1]


class Pessimist(Walk):
    def estimate(self):
        return 2 if self.at == 4 else 0


class Merges(Walk):
    def canonical(self):
        return 2 if self.at == 4 else self.at


class OneWay(Walk):
    reversible = True


class MissesAGoal(Walk):
    def goals(self):
        return []


class Forgets(Walk):
    def predecessors(self):
        return [Forgets(self.at - 1)]


class Raises(Walk):
    def apply(self, move):
        return super().apply(move) if self.at < 4 else 1 // 0


class ReturnsNothing(Walk):
    def apply(self, move):
        super().apply(move)


class Nim(Walk):
    def score(self, move):
        return 0, False

    def payoff(self):
        return -1


class MergesWinAndLoss(Nim):
    def canonical(self):
        return min(self.at, 5)


class Boasts(Nim):
    def bounds(self):
        return (1, 1) if self.at == 3 else (-1, 1)


class ScoresBadly(Nim):
    def score(self, move):
        return 1


class ScoresForEver(Nim):
    def apply(self, move):
        return self

    def score(self, move):
        return 1, False


@pytest.mark.parametrize(
    ("game", "kind", "moves"),
    [
        (Mutates, "mutation", (2, 1)),
        (Unhashable, "hash", ()),
        (NoEquality, "equality", (1,)),
        (HashesTheWay, "equality", (1, 1)),
        (EqualsTooMuch, "equality", (1, 2, 2)),
        (Fickle, "moves", (1, 2)),
        (Pessimist, "estimate", (2, 2)),
        (Merges, "canonical", (2, 2)),
        (OneWay, "reversible", (1,)),
        (MissesAGoal, "goals", (2, 2, 2)),
        (Forgets, "predecessors", (2,)),
        (Raises, "exception", (2, 2, 1)),
        (ReturnsNothing, "protocol", (1,)),
        (MergesWinAndLoss, "canonical", (2, 2, 2)),
        (Boasts, "bounds", (1, 2)),
        (ScoresBadly, "protocol", (1,)),
        (ScoresForEver, "cycle", ()),
    ],
)
def test_a_fault_is_found_with_the_moves_that_show_it(game, kind, moves):
    assert [(fault.kind, fault.moves) for fault in check(game()).faults] == [(kind, moves)]


def test_a_fault_far_from_the_start_of_an_endless_game_is_found():
    @frozen
    class Deep:
        way: tuple = ()

        def moves(self):
            return range(4)

        def apply(self, move):
            return Deep((*self.way, move) if len(self.way) < 30 else [])

    [fault] = check(Deep(), max_states=1000).faults
    assert (fault.kind, len(fault.moves)) == ("hash", 31)


def first_move(limits, state, out):
    out[0] = 2
    return int(state[0] + (1 << 62) >= 2)


@pytest.mark.parametrize(
    ("wrong", "kind", "cause"),
    [
        ({"moves": first_move}, "packed", "no packed move has the result of the move 3"),
        ({"score": lambda *_: (7, False)}, "packed", "score"),
        ({"payoff": lambda *_: 99}, "packed", "payoff is 99"),
        ({"solved": lambda *_: True}, "packed", "solved"),
        ({"apply": lambda *_: (1 << 63, 0)}, "packed", "64-bit"),
        ({"unpack": lambda _: Piles(0, 0)}, "packed", "unpack"),
        ({"pack": None, "shortcuts": first_move}, "packed", "need pack"),
        ({"max_moves": 1}, "exception", "IndexError"),
        ({"shortcuts": first_move}, "shortcuts", "do not keep the value"),
    ],
)
def test_packed_rules_are_held_against_the_state(wrong, kind, cause):
    class Mispacked(Piles):
        def packed(self):
            return evolve(super().packed(), **wrong)

    [fault] = check(Mispacked(5, 4)).faults
    assert fault.kind == kind
    assert cause in fault.message


def test_rules_that_overflow_only_when_compiled_are_found():
    def moves(data, state, out):
        out[0] = 1
        return int(state[0] < 9)

    def apply(data, state, move):
        return ((state[0] + move << 61) >> 61,)

    [fault] = check(Rules(start=(0,), max_moves=1, moves=moves, apply=apply)).faults
    assert (fault.kind, fault.moves) == ("compile", (1, 1, 1))


@pytest.mark.parametrize(("start", "states"), [(Walk(), 7), (Nim(), 7), (Piles(5, 4), 20)])
def test_a_sound_game_passes(start, states):
    report = check(start)
    assert (report.faults, report.states, report.complete) == ((), states, True)


@pytest.mark.parametrize(
    "game",
    [
        "edge-removal --graph complete:4",
        "edge-removal --graph wheel:4 --representation list",
        "edge-removal --graph petersen",
        "edge-removal --graph boxes:1x2",
        "sliding --grid 2x3",
        "sliding --grid 4x4",
        "sliding --graph cycle:5 --start '0 2 1 3 4'",
    ],
)
def test_the_built_in_games_pass(ss, game):
    outcome = ss(f"check {game} --max-states 400")
    assert outcome.out.startswith("No faults"), outcome
    assert outcome.status == 0


@pytest.mark.parametrize("kind", [MatrixState, ListState])
@settings(max_examples=20)
@given(graph=graphs(max_order=5, max_edges=7, multi=True))
def test_edge_removal_passes_with_loops_and_parallel_edges(kind, graph):
    assert not check(kind.of(graph)).faults
