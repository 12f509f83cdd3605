"""The public face of the solvers for puzzles."""

from collections.abc import Iterator
from math import inf
from typing import Any, Generic

from attrs import evolve

from statespace.core.arguments import checking_arguments
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.identity import is_same
from statespace.core.model import Model, state_in
from statespace.core.move_mapping import by_move
from statespace.core.protocols import Move, P
from statespace.core.results import Route
from statespace.core.trace import UNWATCHED, Recording
from statespace.solvers.plan.rows import Task
from statespace.solvers.puzzle.chance import ExpectedCostFinder
from statespace.solvers.puzzle.exact import ExactRouteFinder
from statespace.solvers.puzzle.listing import each_route, with_listing
from statespace.solvers.reuse import ReusedSearch
from statespace.solvers.tablebase import Stored, opened

Finder = ExpectedCostFinder[P] | ExactRouteFinder[P]


class PuzzleSolver(Generic[P]):
    """Answers questions about one puzzle, remembering the routes that it has found.

    `value` and `best` raise `Stopped` at a limit; `solve` reports what it proved. `assumes` names
    the promises on which any answer so far has rested.

    >>> from games import sliding
    >>> board = sliding.start(start="1 2 5/3 4 0/6 7 8")
    >>> solver = PuzzleSolver(board)
    >>> solver.value(board), solver.best(board)
    (3, 5)
    """

    @checking_arguments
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

        def finder_for(model: Model[P]) -> Finder[P]:
            nonlocal tablebase  # a file is opened once, and later levels may be missing from it
            task = Task(model, self._budget, trace=Recording() if trace else UNWATCHED)
            tablebase, name = opened(tablebase, model, engine, self._budget)
            kind = ExpectedCostFinder[P] if model.odds else ExactRouteFinder[P]
            return kind(task, name, tablebase)

        self._start = model.start
        self._search = ReusedSearch(model, self._budget, finder_for)
        self.assumes: tuple[str, ...] = ()

    def value(self, state: P) -> float | None:
        """The cost of a cheapest route, or None if there is none. A move costs 1 by default."""
        return self._finished(state).cost

    def best(self, state: P) -> Any:
        """The first move of a cheapest route, or None if there is none to make."""
        route = self._finished(state)
        return route.moves[0] if route.moves else route.best_move

    @checking_arguments
    def solve(
        self,
        state: P,
        *,
        quick: bool = False,
        count_routes: bool = False,
        each_move: bool = False,
        list_routes: int | None = None,
        unique: bool = False,
    ) -> Route[P]:
        """Find a cheapest route, or prove that there is none.

        With `quick`, take its `quick_route` or a beam search instead, with a lower bound beside it.
        With `count_routes`, also count all sequences of moves that are as cheap, and with
        `list_routes` give up to that many. With `unique`, count the solutions that differ in more
        than the order of independent moves, and list only one route of each. With `each_move`,
        find the least cost by each first move.
        """
        if quick and each_move:
            raise InputError("`each_move` does not go with `quick`.")
        state = self._state_in(state)

        def answer(finder: Finder[P]) -> Route[P]:
            if list_routes is None and not unique:
                route = finder.route(state, quick, count_routes)
            else:
                route = (exact := _without_chance(finder)).route(state, quick, count_routes, True)
                if not route.stopped:
                    route = with_listing(route, exact.graph, list_routes, unique, self._budget)
            if each_move and route.solvable is not None:
                route = self._with_each_move(route, state, finder)
            return evolve(route, **self._budget.effort(route.engine))

        return self._noted(self._search.ask(state, answer))

    def _routes(self, state: P, *, unique: bool = False) -> Iterator[Route[P]]:
        """All the cheapest routes, or with `unique` one of each solution.

        The search is done at once, but a route is made only when it is asked for.
        """
        state = self._state_in(state)

        def answer(finder: Finder[P]) -> Iterator[Route[P]]:
            route = (exact := _without_chance(finder)).route(state, False, False, True)
            return each_route(self._noted(route), exact.graph, unique, self._budget)

        return self._search.ask(state, answer)

    def _state_in(self, given: P) -> P:
        state = state_in(given, self._start)
        if not hasattr(state, "solved") and callable(getattr(state, "score", None)):
            raise InputError("this is a game for two, so it needs a GameSolver.")
        return state

    def _with_each_move(self, route: Route[P], state: P, finder: Finder[P]) -> Route[P]:
        model, assumes = Model.of(state), {*route.assumes}

        def least_cost(move: Move) -> float | None:
            if not (route.solvable or model.odds):
                return inf
            if route.optimal and route.moves and is_same(move, route.moves[0]):
                return route.cost
            if self._budget.stopped:
                return None
            rest = finder.route(state.apply(move), False, False)
            if not rest.optimal and rest.solvable is not False:
                return None  # a limit may leave it with some route, but not the cheapest
            assumes.update(rest.assumes)
            return model.price(state, move) + (inf if rest.cost is None else rest.cost)

        values = by_move(moves := list(state.moves()), map(least_cost, moves))
        return evolve(route, move_values=values, assumes=assumes)

    def _noted(self, route: Route[P]) -> Route[P]:
        route = evolve(route, assumes=(*route.assumes, *self._search.assumes))
        self.assumes = tuple(sorted({*self.assumes, *route.assumes}))
        return route

    def _finished(self, state: P) -> Route[P]:
        route = self.solve(state)
        if route.stopped:
            raise route.stopped
        return route


def _without_chance(finder: Finder[P]) -> ExactRouteFinder[P]:
    if not isinstance(finder, ExactRouteFinder):
        raise InputError("with chance there are no routes to list or to compare.")
    return finder
