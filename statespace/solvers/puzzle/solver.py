"""The public face of the solvers for puzzles."""

from typing import Any, Generic

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model, state_in
from statespace.core.protocols import P
from statespace.core.results import Route
from statespace.core.trace import UNWATCHED, Recording
from statespace.solvers.plan.rows import Task
from statespace.solvers.puzzle.chance import ExpectedCostFinder
from statespace.solvers.puzzle.exact import ExactRouteFinder
from statespace.solvers.reuse import ReusedSearch
from statespace.solvers.tablebase import Stored, opened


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

        def finder_for(model: Model[P]) -> ExpectedCostFinder[P] | ExactRouteFinder[P]:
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

    def solve(self, state: P, *, quick: bool = False, count_routes: bool = False) -> Route[P]:
        """Find a cheapest route, or prove that there is none.

        With `quick`, take the puzzle's own `quick_route` instead, with a lower bound beside it.
        With `count_routes`, also count all sequences of moves that are as cheap.
        """
        with self._search.question(state := state_in(state, self._start)) as finder:
            route = finder.route(state, quick, count_routes)
        self.assumes = tuple(sorted({*self.assumes, *route.assumes}))
        return route

    def _finished(self, state: P) -> Route[P]:
        route = self.solve(state)
        if route.stopped:
            raise route.stopped
        return route
