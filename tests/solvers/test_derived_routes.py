"""`auto` gives large puzzles of tokens to the engines that derive their own estimates."""

from itertools import pairwise
from random import Random

import pytest
from token_puzzles import PUZZLES, Numbered, Pancakes

from statespace import Budget, InputError, PuzzleSolver, solve
from statespace.core.errors import Declined
from statespace.core.model import Model
from statespace.solvers.plan import derived_routes, rows
from statespace.solvers.plan.routes import ROUTES
from statespace.solvers.plan.rows import Task


def gaps(sizes):
    return sum(abs(a - b) > 1 for a, b in pairwise([*sizes, len(sizes) + 1]))


def shuffled(count, seed):
    return tuple(Random(seed).sample(range(1, count + 1), count))


def plan_for(start):
    stages = ROUTES.stages(Task(Model.of(start), Budget()), "auto")
    return [stage.row.name.removeprefix("native-") for stage in stages][1:]


@pytest.fixture(autouse=True)
def no_wait(monkeypatch):
    monkeypatch.setattr(rows, "PLAIN_SECONDS", 0)


def test_a_batch_of_large_stacks_is_sorted_by_one_engine():
    solver = PuzzleSolver(Pancakes(shuffled(16, 0)))
    for seed in range(4):
        route = solver.solve(Pancakes(sizes := shuffled(16, seed)))
        assert (route.engine, route.optimal, route.assumes) == ("native-derived-idastar", True, ())
        assert gaps(sizes) <= route.cost <= gaps(sizes) + 2
    assert solver.value(Pancakes((2, 1, *range(3, 18)))) == 1  # these have other operators


def test_the_route_is_that_of_breadth_first_search():
    start = Pancakes(shuffled(7, 1))
    ours, plain = (solve(start, engine=e) for e in ("native-derived-idastar", "breadth-first"))
    assert ours.moves == plain.moves


@pytest.mark.parametrize(("last", "length"), [((14, None, 15), 1), ((15, 14, None), None)])
def test_a_board_of_the_wrong_parity_is_unsolvable(last, length):
    route = solve(Numbered((*range(1, 14), *last), 4), engine="native-derived-idastar")
    assert (route.solvable, route.cost) == (length is not None, length)


def test_the_plan_suits_the_operators():
    assert plan_for(PUZZLES["pancakes"](False))[0] == "breadth-first"
    assert plan_for(PUZZLES["pancakes"](True))[0] == "derived-idastar"
    assert plan_for(PUZZLES["nibbles"](True))[:2] == ["breadth-first", "derived-idastar"]
    assert plan_for(PUZZLES["heavy_pancakes"](True))[:2] == ["astar", "derived-astar"]


class Guided(Pancakes):
    def estimate(self):
        return 0


def test_tables_race_the_estimate_of_the_class():
    start = Guided(shuffled(12, 0))
    assert plan_for(start)[:2] == ["astar", "derived-idastar"]
    task = Task(Model.of(start), Budget())

    def search():
        for bound in range(9):
            task.budget.tick(100)
            yield bound

    assert list(derived_routes._racing(search(), task, 2, 450)) == list(range(9))
    with pytest.raises(Declined):
        list(derived_routes._racing(search(), task, 7, 450))
    assert not any("derived" in stage.row.name for stage in ROUTES.stages(task, "auto"))


class Counting(Pancakes):
    def apply(self, count):
        return Counting((sum(self.sizes[:count]), *self.sizes[1:]))


@pytest.mark.parametrize(
    ("engine", "cause"), [("native-derived-idastar", "operators"), ("bidirectional", "goals")]
)
def test_rules_without_operators_are_refused_by_name(engine, cause):
    with pytest.raises(InputError, match=f"needs .*{cause}"):
        solve(Counting((2, 1, 3)), engine=engine)


def test_a_named_engine_serves_starts_with_other_tokens():
    solver = PuzzleSolver(Pancakes((2, 1, 4, 3)), engine="native-derived-idastar")
    for sizes in (2, 1, 4, 3), (3, 1, 2, 5, 4), (3, 1, 1, 2):
        assert solver.value(Pancakes(sizes)) == solve(Pancakes(sizes), engine="breadth-first").cost
