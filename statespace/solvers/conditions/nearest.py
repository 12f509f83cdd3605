"""The nearest state that meets a condition, by breadth-first search."""

from collections.abc import Callable
from typing import Any

from statespace.core.budget import Budget
from statespace.core.results import Route
from statespace.engines.breadth_first import breadth_first
from statespace.engines.support.routes import RouteSearch, finish
from statespace.solvers.conditions.puzzle import NO_MATCH, ConditionPuzzle, unwrapped
from statespace.solvers.plan.rows import EngineRow, Task, plain_then_native
from statespace.solvers.plan.runner import Runner
from statespace.solvers.promises.equality import auditing_equality
from statespace.solvers.puzzle.replay import replay

Search = RouteSearch[Any]
Engine = Callable[[Task], Search]


def _in_python(task: Task) -> Search:
    return breadth_first(task.model, task.budget)


def _compiled(task: Task) -> Search:
    from statespace.native.breadth_first import route_to_first, shortest_route

    rules = task.rules()
    if rules.solved:
        return shortest_route(task.model.start, rules, task.budget)
    return route_to_first(task.model.is_goal, rules, task.budget)


PLAIN = EngineRow[Engine]("breadth-first", lambda _: _in_python)
NATIVE = EngineRow[Engine]("native-breadth-first", lambda _: _compiled, is_native=True)
NEAREST = plain_then_native(PLAIN, NATIVE)
ENGINES = "auto", "native", PLAIN.name, NATIVE.name


@auditing_equality
def nearest(puzzle: ConditionPuzzle, engine: str, budget: Budget) -> Route[Any]:
    """A route with the fewest moves. Only this search can do without a compiled condition."""
    task, runner = puzzle.task(budget), Runner[Engine](engine)
    NEAREST.check(task, engine)
    answer: dict[str, Any] = {"solvable": None, "lower": 0}

    def keep(lower: float) -> bool:
        answer["lower"] = max(answer["lower"], lower)
        budget.task = f"No route is under {lower:g}"
        return False

    def follow(search: Engine) -> tuple[list[Any] | None, int]:
        before = budget.visited
        return finish(search(task), until=keep), budget.visited - before

    with budget.question(), budget.attempt():
        path, searched = runner.run(task, NEAREST.stages(task, engine), follow)
        if path is None:
            answer = {"solvable": False, "reason": NO_MATCH, "searched": searched}
        else:
            states, moves, _ = replay(task.model, path)
            answer = {"solvable": True, "optimal": True, "moves": moves, "states": states}
            answer |= {"cost": len(moves), "lower": len(moves)}
    return unwrapped(Route(**answer, assumes=puzzle.assumes(task), **budget.effort(runner.name)))
