"""Finding, listing and ruling out the states that meet a condition."""

import runpy
from math import inf
from operator import attrgetter
from typing import NamedTuple

import pytest
from attrs import evolve, field, frozen
from helpers import ROOT, listing
from mazes import Maze
from random_games import random_puzzle

from games import edge_removal, sliding
from statespace import (
    Budget,
    InputError,
    Tablebase,
    build_tablebase,
    check,
    enumerate_states,
    listening,
    shortest_routes,
    solve,
    state_graph,
)
from statespace.compiler.rules_identity import rules_identity
from statespace.core.model import Model
from statespace.solvers.conditions.condition import condition_named
from statespace.solvers.conditions.puzzle import ConditionPuzzle
from statespace.solvers.plan.rows import Task

ENGINES = "breadth-first", "native"
lock = runpy.run_path(str(ROOT / "docs/examples/lock.py"))["start"]
noughts = runpy.run_path(str(ROOT / "docs/examples/tic_tac_toe.py"))["start"]


class Line(NamedTuple):
    """All its promises are true of its own goal, which is either end."""

    at: int = 0

    def moves(self):
        return [step for step in (1, -1) if abs(self.at + step) <= 3]

    def apply(self, step):
        return Line(self.at + step)

    def solved(self):
        return abs(self.at) == 3

    def canonical(self):
        return abs(self.at)

    def estimate(self):
        return 3 - abs(self.at)


@frozen
class Dial:
    """Its `==` ignores the last two moves, and their number."""

    at: int = 0
    last: int = field(default=0, eq=False)
    before: int = field(default=0, eq=False)
    count: int = field(default=0, eq=False)

    def moves(self):
        return [1, 4]

    def apply(self, step):
        return Dial((self.at + step) % 3, step, self.last, self.count + 1)

    def went_far(self):
        return self.last == 4


def test_a_condition_need_not_respect_the_promises():
    route = solve(Line(), until=lambda line: line.at == -2)
    assert (route.moves, route.states[-1], route.assumes) == ((-1, -1), Line(-2), ())
    assert enumerate_states(Line(), where=lambda line: line.at < 0).matches == 3
    assert check(Line(), invariant=lambda line: line.at != -3).faults[0].moves == (-1, -1, -1)
    with pytest.raises(InputError, match="mirror image"):
        enumerate_states(Line(), where=bool, up_to_symmetry=True)


@pytest.mark.parametrize("condition", [Dial.went_far, lambda dial: dial.went_far()])
def test_a_condition_may_read_a_field_that_equality_ignores(condition):
    assert solve(Dial(), until=condition).moves == (4,)
    found = enumerate_states(Dial(), where=condition)
    assert (found.states, found.matches) == (7, 3)  # the start, and 3 places by 2 moves


def test_an_ignored_field_may_come_from_another():
    assert solve(Dial(), until=lambda dial: dial.before == 4).moves == (4, 1)
    assert solve(Dial(), until=lambda dial: attrgetter("count")(dial) == 5).length == 5
    assert check(Dial(), invariant=lambda dial: dial.at < 3).states == 3


def test_an_ignored_field_may_lie_in_a_part_of_the_state():
    class Desk(NamedTuple):
        dials: tuple

        def moves(self):
            return [1, 4]

        def apply(self, step):
            return Desk((self.dials[0].apply(step),))

    assert solve(Desk((Dial(),)), until=lambda desk: desk.dials[0].went_far()).moves == (4,)


def test_a_condition_may_see_an_order_that_equality_ignores():
    class Pair:
        def __init__(self, *items):
            self.items = items

        def moves(self):
            return ["swap"]

        def apply(self, move):
            return Pair(*reversed(self.items))

        def __eq__(self, other):
            return sorted(self.items) == sorted(other.items)

        def __hash__(self):
            return 0

    assert solve(Pair(1, 2), until=lambda pair: pair.items[0] == 2).length == 1


def test_until_takes_the_cheapest_route_and_an_invariant_the_shortest():
    maze = Maze([[(2, 9), (1, 1)], [(2, 1)], []], exits=set())
    assert solve(maze, until=lambda spot: spot.at == 2).moves == (1, 0)
    assert check(maze, invariant=lambda spot: spot.at != 2).counterexample.moves == (0,)
    assert [route.states[-1].at for route in shortest_routes(maze, until=attrgetter("at"))] == [1]


def test_a_move_without_a_chance_breaks_no_invariant():
    class Die(Line):
        def odds(self):
            return [1, 0] if self.at == 0 else None

        def moves(self):
            return [] if self.at else [1, -1]

        def apply(self, step):
            return Die(step)

    assert check(Die(), invariant=lambda die: die.at >= 0).states == 2


def test_a_stopped_search_says_how_far_it_got():
    class Endless(Line):
        def moves(self):
            return [1]

        def apply(self, step):
            return Endless(self.at + 1)

    def limits():
        return {"engine": "breadth-first", "budget": Budget(seconds=0.3)}

    route = solve(Endless(), until=lambda line: line.at < 0, **limits())
    assert (route.solvable, route.stopped.reason) == (None, "time") and route.lower > 1
    report = check(Endless(), invariant=lambda line: line.at >= 0, **limits())
    assert report.stopped and not (report.complete or report.faults)
    assert report.unchecked == (f"states that are {report.states} or more moves from the start",)
    assert check(Endless(), invariant=lambda line: line.at < 9, max_states=5).states == 5
    assert enumerate_states(Endless(), dead_ends=True, **limits()).matches is None


def test_no_invariant_is_proved_of_states_that_change():
    class Counter:
        def __init__(self):
            self.at = 0

        def moves(self):
            return [1]

        def apply(self, step):
            self.at += step
            return self

        def __repr__(self):
            return str(self.at)

    assert (
        check(Counter(), invariant=lambda counter: counter.at < 10**6).faults[0].kind == "mutation"
    )


def test_an_edited_condition_is_compiled_again():
    def digest(limit):
        class Limited(Line):
            def is_far(self):
                return self.at > limit

        puzzle = ConditionPuzzle(Model.of(Limited()), condition_named("is_far", Limited()))
        return rules_identity(Model.of(puzzle.start)).digest

    assert digest(1) == digest(1) != digest(2)


def test_a_compiled_condition_agrees_with_python():
    def is_exclusive(threads):
        return threads.exclusive()

    with listening((notes := []).append):
        plain, native = (check(lock(), invariant=is_exclusive, engine=name) for name in ENGINES)
    assert native.engine == "native-breadth-first" and not any("Python" in text for text in notes)
    assert (native.states, native.faults) == (plain.states, plain.faults)
    assert native.counterexample.length == 7 and not native.counterexample.states[-1].exclusive()


def test_compiled_rules_do_not_serve_a_condition_whose_field_they_drop():
    class Noting(Dial):
        __slots__ = ()

        def apply(self, step):
            return Noting((self.at + step) % 3, step)

    model = Model.of(Noting())
    rules = Task(model, Budget()).rules()
    assert ConditionPuzzle(model, lambda dial: dial.at == 2).is_kept_by(rules)
    assert not ConditionPuzzle(model, Dial.went_far).is_kept_by(rules)


def without_costs(seed):
    return evolve(random_puzzle(seed, 1)[0], cost=None, estimate=None).state()


def test_rules_stay_compiled_if_the_condition_is_not():
    def is_odd(state):
        return state.words[0] % 2

    for start in map(without_costs, range(10)):
        with listening((notes := []).append):
            native = solve(start, until=is_odd, engine="native")
        assert native.engine == "native-breadth-first" and "tested in Python" in "".join(notes)
        assert native.states == solve(start, until=is_odd, engine="breadth-first").states
        due = [(depth, state) for depth, state in listing(start, "breadth-first") if is_odd(state)]
        assert listing(start, "native-breadth-first", where=is_odd) == due


@pytest.mark.parametrize("engine", ENGINES)
def test_dead_ends_are_the_states_without_a_route(engine):
    shares = set()
    for start in map(without_costs, range(20)):
        everything = listing(start, "breadth-first")
        due = [(depth, state) for depth, state in everything if not solve(state).solvable]
        assert listing(start, engine, dead_ends=True) == due
        shares.add(len(due) / len(everything))
    assert {0, 1} < shares


def test_dead_ends_and_a_condition_must_both_hold():
    maze = Maze([[(1, 1), (2, 1), (3, 1)], [], [], []], exits={1})
    assert listing(maze, "auto", dead_ends=True, where=lambda spot: spot.at % 2) == [
        (1, maze.apply(2))
    ]


def test_dead_ends_stand_out_only_where_they_are_proved():
    maze = Maze([[(1, 1), (2, 1)], [], [(3, 1)], []], exits={1})
    assert state_graph(maze).to_dot().count("dead end") == 2
    assert "From a red state" in state_graph(maze).to_svg()
    assert "dead end" not in state_graph(maze, max_depth=1).to_dot()
    assert "dead end" not in state_graph(lock()).to_dot()


@pytest.mark.parametrize("engine", ["retrograde", "native"])
def test_a_tablebase_gives_its_states_by_value_and_distance(engine, tmp_path):
    for start in map(without_costs, range(10)):
        build_tablebase(start, tmp_path / "t", engine=engine)
        table = Tablebase(tmp_path / "t", start)
        everything = listing(start, "breadth-first")
        costs = {state: solve(state).cost for _, state in everything}
        assert len(list(table)) == len(table) and set(table) == set(costs)
        assert set(table.states(value=inf)) == {s for s, cost in costs.items() if cost is None}
        assert set(table.states(distance=0)) == {s for s, cost in costs.items() if cost == 0}
        due = [(depth, state) for depth, state in everything if costs[state] in (1, 2)]
        for other in ENGINES:
            assert listing(start, other, tablebase=table, distance=range(1, 3)) == due


def test_a_symmetric_tablebase_gives_one_state_of_each_kind(tmp_path):
    start = noughts().apply(5).apply(1)
    built = build_tablebase(start, tmp_path / "t", engine="retrograde")
    table = Tablebase(tmp_path / "t", start)
    assert built.symmetric and len(list(table.states(value=0))) == built.undecided
    for distance, won, lost in built.tallies:
        assert len(list(table.states(distance=distance))) == won + lost
    with listening((notes := []).append):
        assert len(list(Tablebase(tmp_path / "t", start.apply(2)))) < len(table)
    assert "left out" in notes[0]
    with pytest.raises(InputError, match="lacks this position"):
        enumerate_states(noughts(), tablebase=table, value=1)


def test_built_in_games_take_conditions():
    board = sliding.start(grid="2x2")
    assert solve(board, until=lambda other: other.labels == (3, 2, 1, 0)).length == 6
    assert check(edge_removal.start(graph="cycle:4"), invariant=lambda _: True).states == 16


def test_a_condition_on_a_field_that_an_adapter_drops_is_refused():
    class Foreign:
        def __init__(self):
            self.at = self.steps = 0

        def legal_moves(self):
            return [1, 2]

        def make_move(self, move):
            self.at = (self.at + move) % 5
            self.steps += 1

        def is_solved(self):
            return self.at == 4

    assert solve(Foreign(), until=lambda state: state.original.at == 3).length == 2
    with pytest.raises(InputError, match="the condition reads steps"):
        solve(Foreign(), until=lambda state: state.original.steps == 3)
