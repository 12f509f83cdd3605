"""Cheapest routes in puzzles."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, Generic

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.protocols import Move, P
from statespace.core.results import Route
from statespace.core.trace import UNWATCHED, Recording, Visit
from statespace.engines.fates import NO_ROUTE
from statespace.solvers import route_count
from statespace.solvers.chance import ChanceSolver
from statespace.solvers.plan.routes import ROUTES, Engine
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.tablebase import Stored, opened

MOST_REMEMBERED = 10_000  # states on routes
NO_GOAL = "no reachable state is a goal"
PATIENCE = 5  # seconds
SHORTCUTS = "theorem", "memory", "quick"  # ways to answer without a search

Answer = partial[Route[P]]  # a route that lacks only the effort


class PuzzleSolver(Generic[P]):
    """Answers questions about one puzzle, remembering the routes that it has found.

    `value` and `best` raise `Stopped` at a limit; `solve` reports what it proved.

    >>> from games import sliding
    >>> board = sliding.start(start="1 2 5/3 4 0/6 7 8")
    >>> solver = PuzzleSolver(board)
    >>> solver.value(board), solver.best(board)
    (3, 5)
    """

    def __init__(
        self,
        start: P,
        *,
        engine: str = "auto",
        budget: Budget | None = None,
        trace: bool = False,
        tablebase: Stored = None,
    ) -> None:
        model, self._budget = Model.of(start), budget or Budget()
        if not model.solved:
            raise InputError(f"{type(model.start).__name__} needs solved() to be a puzzle.")
        self._table, engine = opened(tablebase, model, engine)
        self._engine, self._is_quick = "auto" if engine in SHORTCUTS else engine, engine == "quick"
        self._recording = Recording() if trace else None
        self._task = Task(model, self._budget, trace=self._recording or UNWATCHED)
        self._chance = ChanceSolver[P](self._task, engine, self._table) if model.odds else None
        if not self._chance:
            ROUTES.check(self._task, self._engine)
        self._runner = Runner[Engine](engine)
        self._routes: dict[P, tuple[list[P], int]] = {}  # a route through a state, and where
        self._lower: float = 0  # what the current search has proved
        self._has_warned = False

    def value(self, state: P) -> float | None:
        """The cost of a cheapest route, or None if there is none. A move costs 1 by default."""
        return self._finished(state).cost

    def best(self, state: P) -> Any:
        """The first move of a cheapest route, or None if there is none to make."""
        route = self._finished(state)
        return route.moves[0] if route.moves else route.best_move

    def solve(self, state: P, *, quick: bool = False, count_routes: bool = False) -> Route[P]:
        """Find a cheapest route, or prove that there is none.

        With `quick`, take the puzzle's own `quick_route` instead, with a lower bound beside it.
        With `count_routes`, also count all sequences of moves that are as cheap.
        """
        if count_routes and (self._chance or quick or self._is_quick):
            raise InputError("`count_routes` goes with neither chance nor `quick`.")
        if self._chance:
            return self._chance.route(state, quick)
        model, budget = Model.of(state), self._budget
        self._lower, self._runner.name = 0, "theorem"
        answer: Answer[P] | None = None
        with budget.question(), budget.attempt(), self._task.trace.kept():
            if model.obstacle and (reason := model.obstacle(model.start)):
                answer = partial(Route, solvable=False, reason=reason)
            elif quick or self._is_quick:
                answer = self._quick(model)
            else:
                answer = self._stored(model) or self._cheapest(model)
            if count_routes:
                answer = partial(answer, routes=self._count(model, answer))
        answer = answer or partial(Route, solvable=None, lower=self._lower)
        route = answer(**budget.effort(self._runner.name))
        return _with_trace(route, self._recording.visits) if self._recording else route

    def _finished(self, state: P) -> Route[P]:
        route = self.solve(state)
        if route.stopped:
            raise route.stopped
        return route

    def _count(self, model: Model[P], answer: Answer[P]) -> int:
        if not (route := answer(**self._budget.effort(self._runner.name))).states:
            return 0
        task = evolve(self._task, model=model, trace=UNWATCHED)
        return route_count.count_routes(task, self._engine, list(route.states), route.cost or 0)

    def _stored(self, model: Model[P]) -> Answer[P] | None:
        table = self._table
        if not (table and table.suits(model) and (fate := table.look_up(model.start))):
            return None
        self._runner.name = "tablebase"
        if fate == NO_ROUTE:
            return partial(Route, solvable=False, reason=NO_GOAL)
        return _optimal(model, *table.route(model.start, fate))

    def _cheapest(self, model: Model[P]) -> Answer[P]:
        whole, at = self._routes.get(model.start, ([], 0))
        if (
            whole and not self._recording and type(whole[at]) is type(model.start)
        ):  # tuples of two classes can be equal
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
        model.check_phase(state)
    cost = sum(map(model.price, path, moves))
    return partial(
        Route, solvable=True, moves=moves, states=path, cost=cost, lower=cost, optimal=True
    )


def _with_trace(route: Route[P], visits: list[Visit[P]]) -> Route[P]:
    """Some engines stop on seeing the goal, before it has its turn. It comes last all the same."""
    if route.states and not (visits and visits[-1].state == route.states[-1]):
        visits = [*visits, Visit(route.states[-1], route.cost, 0)]
    return evolve(route, trace=tuple(visits))


def _replay(model: Model[P], path: tuple[P, ...]) -> Iterator[Move]:
    """The moves along a path, each found again by the rules, whichever engine proposed it."""
    for state, child in pairwise(path):
        moves = [move for move in state.moves() if state.apply(move) == child]
        if not moves:
            raise InputError("the rules do not allow the route that they gave; run `check`.")
        yield min(moves, key=partial(model.price, state))
    if not path[-1].solved():
        raise InputError("the route that the rules gave ends in no goal; run `check`.")
