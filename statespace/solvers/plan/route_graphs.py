"""The engines that find all the states on a puzzle's cheapest routes, once the cost is known."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from statespace.core.identity import identity
from statespace.core.messages.language import Message
from statespace.core.notes import warn
from statespace.core.values import is_same_cost
from statespace.engines.shortest_path_dag import shortest_path_dag
from statespace.solvers.plan.routes import refuses_costs
from statespace.solvers.plan.rows import (
    EngineRow,
    Task,
    plain_then_native,
    promised_by_model,
    promised_by_rules,
)

OnRoute = Callable[[Any, float], bool]  # whether a cheapest route passes a state at a cost
Engine = Callable[[float], OnRoute]  # of the cost of those routes

PATIENCE = 2  # seconds
STAYS_IN_PYTHON = "Routes are listed in Python, since the moves have costs."


def _in_python(task: Task, cost: float) -> OnRoute:
    def explain() -> None:
        if task.model.cost:
            warn(Message.of(STAYS_IN_PYTHON))

    with task.budget.alarm(PATIENCE, explain):
        dag = shortest_path_dag(task.model, task.budget, cost)
    return lambda state, spent: is_same_cost(dag.get(identity(state), inf), spent)


def _compiled(task: Task, cost: float) -> OnRoute:
    from statespace.native.all_routes import on_shortest_routes

    return on_shortest_routes(task.rules(), task.budget, int(cost))


PLAIN = EngineRow[Engine](
    "breadth-first", lambda task: partial(_in_python, task), assumes=promised_by_model("estimate")
)
NATIVE = EngineRow[Engine](
    "native-breadth-first",
    lambda task: partial(_compiled, task),
    (refuses_costs,),
    assumes=promised_by_rules("estimate"),
    is_native=True,
)
ROUTE_GRAPHS = plain_then_native(PLAIN, NATIVE)
