"""Drawings, tablebases, chance and `check` neither believe a false promise nor confuse states."""

from fractions import Fraction
from typing import NamedTuple

import pytest

from statespace import Budget, build_tablebase, check, listening, solve, state_graph


class Left(NamedTuple):
    """Nim in which this player takes 1 or 4, and the other 2 or 3. As tuples, the two are equal."""

    n: int

    def moves(self):
        return [k for k in (1, 4) if k <= self.n]

    def apply(self, k):
        return Right(self.n - k)

    def score(self, k):
        return 0, False

    def payoff(self):
        return -1


class Right(Left):
    def moves(self):
        return [k for k in (2, 3) if k <= self.n]

    def apply(self, k):
        return Left(self.n - k)


class Call(NamedTuple):
    """Toss for three points, n times. Each call leads to a toss with the same n."""

    n: int

    def moves(self):
        return ["toss"] * (self.n > 0)

    def apply(self, move):
        return Toss(self.n)

    def score(self, move):
        return 0, True

    def odds(self):
        return None


class Toss(Call):
    def moves(self):
        return [0, 3]

    def apply(self, move):
        return Call(self.n - 1)

    def score(self, move):
        return move, True

    def odds(self):
        return [Fraction(1, 2)] * 2


def negamax(state):
    return max((-negamax(state.apply(move)) for move in state.moves()), default=-1)


def test_phases_that_are_equal_as_tuples_are_two_states():
    for n in range(1, 15):
        assert solve(Left(n), engine="retrograde").value == negamax(Left(n))
    assert all(node.value == negamax(node.state) for node in state_graph(Left(14)).nodes)
    report = check(Left(14))
    assert not report.faults and report.states == len(state_graph(Left(14)).nodes) > 15


@pytest.mark.parametrize("engine", ["expectiminimax", "value-iteration"])
def test_phases_of_chance_that_are_equal_as_tuples_are_two_states(engine):
    solution = solve(Call(4), engine=engine)
    assert solution.value == pytest.approx(6) and solution.assumes == ()


class Line(NamedTuple):
    """Walk to 6."""

    at: int = 0

    def moves(self):
        return [step for step in (-1, 1) if abs(self.at + step) <= 6]

    def apply(self, step):
        return type(self)(self.at + step)

    def solved(self):
        return self.at == 6


class Mirrored(Line):
    """The first state of each class is the negative one, so the goal is never seen."""

    def canonical(self):
        return abs(self.at)


class BothEnds(Mirrored):
    def solved(self):
        return abs(self.at) == 6


def test_a_drawing_drops_a_symmetry_that_hides_the_goal():
    with listening((notes := []).append):
        graph = state_graph(Mirrored())
    assert [node.value for node in graph.nodes] == [6 - node.state.at for node in graph.nodes]
    assert (graph.merged, graph.assumes) == (False, ()) and "canonical is broken" in notes[0]
    graph = state_graph(BothEnds())
    assert (graph.merged, len(graph.nodes), graph.assumes) == (True, 7, ())


class Careless(Left):
    def apply(self, k):
        return Careless(self.n - k)

    def canonical(self):
        return self.n // 2


class Rolling(Mirrored):
    def odds(self):
        return [0.5, 0.5] if self.at == 0 else None


@pytest.mark.parametrize("start", [Careless(13), Mirrored(), Rolling()])
def test_a_tablebase_is_built_without_a_symmetry_that_is_false(start, tmp_path):
    with listening((notes := []).append):
        built = build_tablebase(start, path := tmp_path / "table")
    assert not built.symmetric and "canonical" in notes[0]
    stored, searched = solve(start, tablebase=path), solve(start)
    assert stored.engine == "tablebase" and stored.lower == pytest.approx(searched.lower)


def test_an_expected_cost_from_a_symmetric_tablebase_rests_on_canonical(tmp_path):
    class Fair(BothEnds):
        def odds(self):
            return [1 / len(self.moves())] * len(self.moves())

    build_tablebase(Fair(), path := tmp_path / "table")
    route = solve(Fair(), tablebase=path)
    assert (route.cost, route.assumes) == (pytest.approx(36), ("canonical",))


class Endless(BothEnds):
    def moves(self):
        return [-1, 1]

    def estimate(self):
        return abs(6 - abs(self.at))


def test_a_drawing_names_the_promises_that_it_could_not_confirm():
    graph = state_graph(Endless(), max_depth=3)
    assert (graph.nodes[0].lower, graph.assumes) == (6, ("canonical", "estimate"))


def test_a_drawing_drops_an_estimate_that_its_own_route_refutes():
    class Pessimist(Line):
        def estimate(self):
            return 50

    with listening((notes := []).append):
        graph = state_graph(Pessimist(4), max_depth=3)
    assert all(node.lower <= 6 - node.state.at for node in graph.nodes)
    assert graph.assumes == () and "estimate is broken" in notes[0]


def test_check_says_which_promises_it_could_not_hold_against_values():
    report = check(Endless(), max_states=100)
    assert not report.faults
    assert [phrase.split(",")[0] for phrase in report.unchecked] == ["estimate", "canonical"]
    assert check(BothEnds()).unchecked == ()


def test_a_check_that_was_stopped_says_so():
    report = check(Endless(), max_states=10**9, budget=Budget(seconds=0.01))
    assert report.stopped and not report.complete and "cut short" in report.unchecked[-1]


def test_check_finds_values_on_a_cycle_that_it_has_seen_whole_in_an_endless_game():
    class Trap(NamedTuple):
        at: int = 0

        def moves(self):
            return [-3 - self.at] if self.at < 0 else [-1, self.at + 1]

        def apply(self, to):
            return Trap(to)

        def score(self, to):
            return 0, False

        def bounds(self):
            return (1, 1) if self.at == -2 else (-1, 1)

    [fault] = check(Trap(), max_states=50).faults
    assert (fault.kind, fault.moves) == ("bounds", (-1, -2))


def test_check_finds_a_false_count_obstacle_and_goal():
    class Defeatist(Line):
        def obstacle(self):
            return "too far" if self.at == -1 else None

        def reachable(self):
            return 14

        def goals(self):
            return [Defeatist(6), Defeatist(99)]

    assert [(f.kind, f.moves) for f in check(Defeatist()).faults] == [
        ("reachable", ()),
        ("obstacle", (-1,)),
        ("goals", ()),
    ]
