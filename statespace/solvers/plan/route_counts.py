"""The engines that count a puzzle's cheapest routes, once one is known."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from statespace.engines import route_count
from statespace.solvers.plan.routes import refuses_costs
from statespace.solvers.plan.rows import (
    EngineRow,
    Task,
    plain_then_native,
    promised_by_model,
    promised_by_rules,
)
from statespace.solvers.plan.runner import Runner

Engine = Callable[[Sequence[Any], float], int]  # of a cheapest route's states, and its cost


def _in_python(task: Task) -> Engine:
    return lambda route, cost: route_count.count_routes(task.model, task.budget, cost)


def _compiled(task: Task) -> Engine:
    from statespace.native.route_count import count_routes

    count = partial(count_routes, task.rules(), task.budget)
    return lambda route, cost: count(route)


PLAIN = EngineRow("breadth-first", _in_python, assumes=promised_by_model("estimate"))
NATIVE = EngineRow(
    "native-breadth-first",
    _compiled,
    (refuses_costs,),
    assumes=promised_by_rules("canonical"),
    is_native=True,
)
COUNTS = plain_then_native(PLAIN, NATIVE)


def count_routes(
    task: Task, engine: str, route: Sequence[Any], cost: float
) -> tuple[int, set[str]]:
    """How many routes cost as little as this one, and the promises on which that rests.

    `engine` is the one asked for to find the route. The count is plain or compiled as that is.
    """
    runner = Runner[Engine](engine)
    routes = runner.run(task, COUNTS.stages_like(task, engine), lambda count: count(route, cost))
    return routes, COUNTS.assumes(task, runner.name)
