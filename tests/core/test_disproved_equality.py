"""If `==` proves wrong after states were merged on its word, every question starts again."""

from dataclasses import dataclass, field, replace

import pytest

from statespace import (
    Budget,
    GameSolver,
    InputError,
    PuzzleSolver,
    Stopped,
    build_tablebase,
    check,
    enumerate_states,
    solve,
    state_graph,
)

SIZE = 12


@pytest.fixture(autouse=True)
def every_game_is_too_large_to_explore(monkeypatch):
    monkeypatch.setattr("statespace.core.equality.audit.MOST_WORK", -1)
    monkeypatch.setattr("statespace.core.equality.audit.WALK", 0)
    monkeypatch.setattr("statespace.core.equality.audit.FEW_VALUES", -1)


@dataclass(frozen=True)
class Ring:
    """The goal needs the key, which lies at 6."""

    at: int = 0
    key: bool = False

    def moves(self):
        return [1, -1]

    def apply(self, step):
        at = (self.at + step) % SIZE
        return type(self)(at, self.key or at == 6)

    def solved(self):
        return self.at == 5 and self.key


def forgetful(kind, name="key"):
    """A new class each time, since what is known of a class's `==` is kept."""
    own = field(default=getattr(kind, name), compare=False)
    members = {"__annotations__": {name: int}, name: own}
    return dataclass(frozen=True)(type(kind.__name__, (kind,), members))


class WindyRing(Ring):
    def odds(self):
        return [0.5, 0.5] if self.at == 3 else None


QUESTIONS = {
    "route": lambda start: solve(start).cost,
    "A*": lambda start: solve(start, engine="astar").engine,
    "each move": lambda start: solve(start, each_move=True).move_values,
    "listing": lambda start: solve(start, list_routes=5).lines,
    "layers": lambda start: enumerate_states(start).layers,
    "condition": lambda start: enumerate_states(start, where=lambda state: state.key).matches,
    "dead ends": lambda start: enumerate_states(start, dead_ends=True).states,
    "graph": lambda start: len(state_graph(start).nodes),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_answer_is_that_of_a_right_equality(question):
    assert QUESTIONS[question](forgetful(Ring)()) == QUESTIONS[question](Ring())


def test_with_chance_too():
    route = solve(forgetful(WindyRing)())
    assert (route.cost, route.assumes) == (pytest.approx(solve(WindyRing()).cost), ())


def test_no_tablebase_is_made_of_merged_states(tmp_path):
    with pytest.raises(InputError, match="cannot be stored apart"):
        build_tablebase(forgetful(Ring)(), tmp_path / "ring.tb")


def test_check_names_the_field():
    assert [fault.kind for fault in check(forgetful(Ring)()).faults] == ["equality"]


def visits(start):
    seen = []
    enumerate_states(start, visit=lambda depth, state: seen.append((depth, state.at, state.key)))
    return seen


def test_each_state_is_visited_once():
    assert visits(forgetful(Ring)()) == visits(Ring())


def test_a_listing_that_cannot_be_taken_back_ends_in_an_error(monkeypatch):
    monkeypatch.setattr("statespace.solvers.promises.equality.MOST_HELD", 0)
    with pytest.raises(InputError, match="listed so far may be wrong"):
        visits(forgetful(Ring)())


def test_a_solver_forgets_what_another_has_disproved():
    class Line(Ring):
        """From 7 there is only the way up, on which states with and without a key look alike."""

        def moves(self):
            return {7: [1, 2], 8: [1], 9: [1], 10: [], 0: [5, 6], 6: [-1]}.get(self.at, [])

        def apply(self, step):
            return type(self)(self.at + step, self.key or self.at + step in (6, 8))

    kind = forgetful(Line)
    (solver := PuzzleSolver(start := kind(7))).solve(start, list_routes=1)
    assert solver.solve(start).assumes == ("__eq__",)
    assert solve(kind(0)).cost == 2
    assert solver.solve(start).assumes == ()


def test_two_classes_may_each_prove_wrong():
    first, second = forgetful(Ring), type("Later", (forgetful(Ring),), {})

    def apply(self, step):
        return second() if self.solved() else Ring.apply(self, step)

    first.apply = apply
    result = enumerate_states(first())
    assert (result.states, result.assumes) == (2 * (2 * SIZE - 1), ())


def test_a_class_that_is_kept_apart_does_not_hide_the_promise_of_another():
    class Noting(Ring):
        def solved(self):
            return self.key and self.at < 0

        def apply(self, step):
            return later() if (self.at, step) == (0, 1) else super().apply(step)

    class Later(Ring):
        def apply(self, step):  # its states differ after those of `Noting` have been merged
            return type(self)(min(self.at + 1, 20), self.at >= 19 and step == 1)

        def solved(self):
            return self.key

    later = forgetful(Later)
    assert enumerate_states(forgetful(Noting)()).assumes == ("__eq__",)


@dataclass(frozen=True)
class Tree:
    """The key does not matter at "draw", which the search meets first. It does at "end"."""

    at: str = "root"
    key: bool = False

    def moves(self):
        children = {
            "root": [("inner", False), ("end", True)],
            "inner": [("draw", False), ("draw", True), ("end", False), ("last", False)],
        }
        return children.get(self.at, [])

    def apply(self, move):
        return replace(self, at=move[0], key=move[1])

    def score(self, move):
        return 0, False

    def payoff(self):
        return (-1 if self.key else 1) if self.at == "end" else 0


class StopsAfter(Budget):
    """A time limit that is met at a known moment."""

    def __init__(self, visits):
        super().__init__(seconds=1000, threads=1)
        self.left = visits

    def tick(self, visits=1):
        self.left -= 1
        if self.left < 0:
            raise Stopped("time", "time is up")


def test_wherever_a_time_limit_falls_there_is_an_answer():
    for visits in range(12):
        start = forgetful(Tree)()
        found = GameSolver(start, budget=StopsAfter(visits)).solve(start)
        assert found.assumes or found.value in (None, 1)
    assert solve(forgetful(Tree)()).value == 1
