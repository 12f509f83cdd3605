"""All the cheapest routes of a puzzle, given one."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from math import inf
from typing import Any, cast

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.promises import BrokenPromise, blame_all
from statespace.core.protocols import P
from statespace.core.results import Route
from statespace.core.values import is_same_cost
from statespace.engines.all_routes import Line, RouteGraph
from statespace.engines.shortest_path_dag import shortest_path_dag
from statespace.solvers.plan.route_graphs import ROUTE_GRAPHS, Engine, OnRoute
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.promises import Promises
from statespace.solvers.puzzle.replay import ILLEGAL_ROUTE, NO_GOAL_AT_END
from statespace.solvers.tablebase import Tablebase


def route_graph(
    task: Task, engine: str, route: Route[P], promises: Promises, table: Tablebase | None
) -> tuple[RouteGraph[P], set[str]]:
    """The graph of all routes as cheap as this one, and the promises on which it rests.

    `engine` is the one asked for to find the route. This is plain or compiled as that is.
    """
    assert route.states and route.cost is not None
    model, cost = task.model, route.cost
    on_route: OnRoute
    if table:
        on_route, assumes = partial(_by_table, table, cost), {*table.assumes}
    else:
        runner = Runner[Engine](engine)
        stages = ROUTE_GRAPHS.stages_like(task, engine)
        on_route = runner.run(task, stages, lambda find: find(cost))
        assumes = ROUTE_GRAPHS.assumes(task, runner.name)
    prices = map(model.price, route.states, route.moves or ())
    for state, spent in zip(route.states[1:], accumulate(prices), strict=True):
        if not on_route(state, spent):
            raise _hidden(state, assumes)
    if assumes and promises.confirm(partial(_confirm, model.start, cost, on_route, assumes)):
        assumes = set()
    return RouteGraph(model, on_route), assumes


def _by_table(table: Tablebase, cost: float, state: object, spent: float) -> bool:
    fate = table.look_up(state)
    return bool(fate and is_same_cost(spent + fate.value, cost))


def _confirm(start: P, cost: float, on_route: OnRoute, assumes: set[str], unaided: Task) -> None:
    task = unaided.from_state(start)
    for key, spent in shortest_path_dag(task.model, task.budget, cost).items():
        if spent and not on_route(state := cast(tuple[P], key)[0], spent):
            raise _hidden(state, assumes)


def _hidden(state: object, assumes: set[str]) -> BrokenPromise | InputError:
    if assumes:
        return blame_all(assumes, f"it hid a cheapest route through the state {state}")
    return InputError(ILLEGAL_ROUTE)


def with_listing(
    route: Route[P], graph: RouteGraph[P] | None, most: int | None, unique: bool, budget: Budget
) -> Route[P]:
    """The route with up to `most` lines; with `unique`, one of each solution.

    A puzzle without a route has no graph. What a limit leaves open is None.
    """
    if not graph:
        route = evolve(route, lines=None if most is None else ())
        return evolve(route, solutions=0, unique=False) if unique else route
    lines, found = graph.routes(), list[Line]()
    with budget.attempt():
        if unique:
            route = evolve(route, unique=False) if graph.has_other_moves(budget) else route
            lines = iter(solutions := graph.solutions(budget))
            route = evolve(route, solutions=len(solutions), unique=len(solutions) == 1)
        for line in islice(lines, None if most == inf else int(most or 0)):
            budget.tick(0)
            found.append(_replayed(route, line).moves or ())
    return route if most is None else evolve(route, lines=tuple(found))


def each_route(
    route: Route[P], graph: RouteGraph[P] | None, unique: bool, budget: Budget
) -> Iterator[Route[P]]:
    """Raises `Stopped` if the search met a limit, since some of the routes would mislead."""
    if route.stopped:
        raise route.stopped
    if not graph:
        return iter(())
    return map(partial(_replayed, route), graph.solutions(budget) if unique else graph.routes())


def _replayed(like: Route[P], line: Line) -> Route[P]:
    """Another route from the same start, played through the rules from there."""
    assert like.states
    states: list[Any] = [like.states[0]]
    for move in line:
        states.append(states[-1].apply(move))
    if not (hasattr(states[-1], "solved") and states[-1].solved()):
        raise InputError(NO_GOAL_AT_END)
    return evolve(like, moves=line, states=tuple(states))
