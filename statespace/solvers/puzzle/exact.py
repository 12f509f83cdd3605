"""Cheapest routes in a puzzle without chance, each replayed through the rules."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Generic

from attrs import evolve

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.protocols import Move, P
from statespace.core.results import Route
from statespace.core.trace import UNWATCHED, Visit
from statespace.engines.support.tablebase_entries import NO_ROUTE
from statespace.solvers.plan.route_counts import count_routes
from statespace.solvers.plan.routes import ROUTES, Engine
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.tablebase import Tablebase

MOST_REMEMBERED = 10_000  # states on routes
NO_GOAL = "no reachable state is a goal"
PATIENCE = 5  # seconds
SHORTCUTS = "theorem", "memory", "quick"  # ways to answer without a search

Answer = partial[Route[P]]  # a route that lacks only the effort


class ExactRouter(Generic[P]):
    """Tries the puzzle's `obstacle`, a tablebase and the routes found so far, and then searches."""

    def __init__(self, task: Task, engine: str, table: Tablebase | None) -> None:
        self._task, self._budget, self._table = task, task.budget, table
        self._engine, self._is_quick = "auto" if engine in SHORTCUTS else engine, engine == "quick"
        ROUTES.check(task, self._engine)
        self._runner = Runner[Engine](engine)
        self._routes: dict[P, tuple[list[P], int]] = {}  # a route through a state, and where
        self._lower: float = 0  # what the current search has proved
        self._has_warned = False

    def route(self, state: P, quick: bool, counts: bool) -> Route[P]:
        if (quick := quick or self._is_quick) and counts:
            raise InputError("`count_routes` does not go with `quick`.")
        model, budget, trace = Model.of(state), self._budget, self._task.trace
        self._lower, self._runner.name = 0, "theorem"
        answer: Answer[P] | None = None
        with budget.attempt(), trace.kept():
            if model.obstacle and (reason := model.obstacle(state)):
                answer = partial(Route, solvable=False, reason=reason, assumes=["obstacle"])
            elif quick:
                answer = self._quick(model)
            else:
                answer = self._stored(model) or self._cheapest(model)
                assumes = ROUTES.assumes(evolve(self._task, model=model), self._runner.name)
                answer = partial(answer, assumes=assumes)
            if counts:
                answer = partial(answer, routes=self._count(model, answer))
        answer = answer or partial(Route, solvable=None, lower=self._lower)
        route = answer(**budget.effort(self._runner.name))
        return route if (visits := trace.steps()) is None else _with_trace(route, visits)

    def _count(self, model: Model[P], answer: Answer[P]) -> int:
        if not (route := answer(**self._budget.effort(self._runner.name))).states:
            return 0
        task = evolve(self._task, model=model, trace=UNWATCHED)
        return count_routes(task, self._engine, route.states, route.cost or 0)

    def _stored(self, model: Model[P]) -> Answer[P] | None:
        if not (table := self._table.suiting(model) if self._table else None):
            return None
        if not (fate := table.look_up(model.start)):
            table.note_miss()
            return None
        self._runner.name = "tablebase"
        if fate == NO_ROUTE:
            return partial(Route, solvable=False, reason=NO_GOAL)
        return _optimal(model, *table.route(model.start, fate))

    def _cheapest(self, model: Model[P]) -> Answer[P]:
        whole, at = self._routes.get(model.start, ([], 0))
        # Tuples of two classes can be equal.
        if whole and type(whole[at]) is type(model.start) and self._task.trace is UNWATCHED:
            self._runner.name = "memory"
        else:
            task = evolve(self._task, model=model)
            stages = ROUTES.stages(task, self._engine)
            if (found := self._runner.run(task, stages, partial(self._search, task))) is None:
                return partial(Route, solvable=False, reason=NO_GOAL)
            if len(self._routes) > MOST_REMEMBERED:
                self._routes.clear()
            self._routes.update((passed, (found, at)) for at, passed in enumerate(found))
            whole, at = found, 0
        path = tuple(whole[at:])
        return _optimal(model, path, tuple(_replay(model, path)))

    def _search(self, task: Task, engine: Engine) -> list[P] | None:
        budget, search = self._budget, engine(task, self._lower)
        try:
            with budget.alarm(PATIENCE, partial(self._warn, task.model)):
                while True:
                    self._lower = max(self._lower, next(search))
                    budget.task, budget.fraction = f"No route is under {float(self._lower):g}", None
        except StopIteration as end:
            path: list[P] | None = end.value
            return path

    def _warn(self, model: Model[P]) -> None:
        if model.quick_route and not self._has_warned:
            self._has_warned = True
            text = "Proving a route shortest may take very long; it has at least"
            way_out = " `quick` gives a route at once, without that proof."
            note(
                f"{text} {float(self._lower):g} moves."
                + way_out * (model.quick_route(model.start) is not None)
            )

    def _quick(self, model: Model[P]) -> Answer[P]:
        """The states are not kept: a quick route can be very long."""
        self._runner.name, state, moves, cost = "quick", model.start, [], 0
        if not model.quick_route or (found := model.quick_route(state)) is None:
            raise InputError("there is no quick method for this puzzle, or for this shape of it.")
        lower = self._lower = model.least_cost(model.start)
        for move in found:
            self._budget.tick()
            if move not in state.moves():
                raise InputError(f"the quick route makes the illegal move {move}.")
            moves.append(move)
            state, cost = state.apply(move), cost + model.price(state, move)  # type: ignore[assignment]
        if not state.solved():
            raise InputError("the quick route ends in no goal.")
        return partial(
            Route, solvable=True, moves=tuple(moves), cost=cost, lower=lower, optimal=cost <= lower
        )


def _optimal(model: Model[P], path: tuple[P, ...], moves: tuple[Move, ...]) -> Answer[P]:
    for state in path:
        model.like(state)  # which refuses an unfit phase
    cost = sum(map(model.price, path, moves))
    return partial(
        Route, solvable=True, moves=moves, states=path, cost=cost, lower=cost, optimal=True
    )


def _with_trace(route: Route[P], visits: tuple[Visit[P], ...]) -> Route[P]:
    """Some engines stop on seeing the goal, before it has its turn. It comes last all the same."""
    if route.states and not (visits and visits[-1].state == route.states[-1]):
        visits += (Visit(route.states[-1], route.cost, 0),)
    return evolve(route, trace=visits)


def _replay(model: Model[P], path: tuple[P, ...]) -> Iterator[Move]:
    """The moves along a path, each found again by the rules, whichever engine proposed it."""
    for state, child in pairwise(path):
        moves = [move for move in state.moves() if state.apply(move) == child]
        if not moves:
            raise InputError("the rules do not allow the route that they gave; run `check`.")
        yield min(moves, key=partial(model.price, state))
    if not path[-1].solved():
        raise InputError("the route that the rules gave ends in no goal; run `check`.")
