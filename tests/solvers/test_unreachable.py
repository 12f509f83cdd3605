"""IDA* cannot tell that no goal can be reached, so `auto` finds that out beside it."""

from importlib import import_module

import numpy as np
import pytest
import random_games as tables

from statespace import Budget, Rules, Stopped, listening, solve
from statespace.solvers.plan import routes
from statespace.solvers.puzzle import reachability

RING = 7


def ring(goal):
    """Its moves go round, at a cost of 2 each. The node after the ring cannot be reached."""
    nodes = range(RING + 1)
    table = tables.Table(
        [1] * len(nodes),
        tables.flat([(node + 1) % RING] for node in nodes),
        tables.flat([2] for _ in nodes),
        [],
        [int(node == goal) for node in nodes],
        np.zeros(len(nodes), np.int64),
    )
    names = "moves", "apply", "solved", "cost", "estimate"
    rules = {name: getattr(tables, name) for name in names}
    return Rules(data=table, start=(0,), max_moves=tables.WIDTH, **rules)


def out_of_memory(*_):
    raise Stopped("memory", "it is full")


@pytest.fixture(autouse=True)
def only_idastar_fits(monkeypatch):
    monkeypatch.setattr(routes, "_native_astar", out_of_memory)
    monkeypatch.setattr(reachability, "FIRST_SECONDS", 0)
    monkeypatch.setattr(reachability, "SHARE", 1e9)


def test_an_unsolvable_start_ends_as_unreachable():
    route = solve(ring(goal=RING), engine="native", budget=Budget(seconds=20))
    assert (route.solvable, route.stopped, route.searched) == (False, None, RING)
    assert (route.engine, route.assumes) == ("native-breadth-first", ())


def test_a_solvable_start_is_left_to_idastar():
    route = solve(ring(goal=5), engine="native")
    assert (route.cost, route.optimal, route.engine) == (10, True, "native-idastar")


def test_a_search_that_may_never_end_says_so_once(monkeypatch):
    engines = import_module("statespace.native.breadth_first")
    monkeypatch.setattr(engines, "shortest_route", out_of_memory)
    with listening((notes := []).append):
        route = solve(ring(goal=RING), engine="native", budget=Budget(seconds=0.2))
    assert (route.solvable, route.stopped.reason) == (None, "time") and route.lower > 0
    assert notes == [reachability.MAY_NOT_END]
