"""Solve a game without chance: its value, a best line, and the worth of each move."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from attrs import Factory, define

from statespace.core.move_mapping import by_move
from statespace.core.promises import Contradiction, blame_all
from statespace.core.protocols import G, Move
from statespace.core.results import Solution, Step
from statespace.core.trace import UNWATCHED
from statespace.core.values import INFINITY, Bounds, worth
from statespace.engines.iterative_deepening import Guess
from statespace.solvers.game.anytime import AnytimeSearch
from statespace.solvers.game.confirmation import ValueConfirmation
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.game.search import GameSearch
from statespace.solvers.game.strategy import Strategy
from statespace.solvers.plan.games import VALUES
from statespace.solvers.plan.mates import PARTNERS
from statespace.solvers.plan.rows import Task, promised_by_model
from statespace.solvers.promises import Promises
from statespace.solvers.tablebase import Tablebase

T = TypeVar("T")


@define
class _Findings(Generic[G]):
    """Each part of a solution is kept as soon as it is known, since a limit may stop the rest."""

    anytime: AnytimeSearch[G]
    moves: list[Move]  # those that are to be valued
    distance: int | None = None
    grundy: int | None = None
    steps: list[Step] = Factory(list)
    is_endless: bool | None = None  # None until the line is whole
    move_values: list[int] = Factory(list)
    move_distances: list[int | None] = Factory(list)


class ExactSearch(GameSearch[G]):
    def __init__(self, task: Task, engine: str, table: Tablebase | None, fastest: bool) -> None:
        self._engine, self._table, self._fastest = engine, table, fastest
        self._promises = Promises(task, self._forget)
        self._confirmation = ValueConfirmation[G](self._promises)
        self._begin(task)

    def _begin(self, task: Task) -> None:
        self._task, self._values = task, MTDf[G](task, self._engine, self._table)
        self._strategy = Strategy(task, self._engine, self._values, self._fastest)

    def _forget(self) -> None:
        is_general = self._engine in ("native", *PARTNERS)
        if not (is_general or VALUES.offers(self._promises.task, self._engine)):
            self._engine = "auto"  # it was one that needs the promise
        if self._table and self._promises.are_dropped(self._table.assumes):
            self._table = None
        self._begin(self._promises.task)

    def value(self, state: G) -> int:
        if stored := self._values.stored(state):  # to confirm it would take far longer
            self.assumes = self._values.assumes
            return stored.known(state).lower
        return self._confirmed(lambda: self._strategy.value(state))

    def best(self, state: G) -> Move | None:
        return next(iter(self._confirmed(lambda: self._strategy.choices(state))), None)

    def distance(self, state: G) -> int | None:
        return self._confirmed(lambda: self._distance(state))

    def solve(self, state: G, line: bool, each_move: bool) -> Solution:
        def nothing_found() -> _Findings[G]:
            anytime = AnytimeSearch(self._task, self._values, state)
            return _Findings(anytime, list(state.moves()) if each_move else [])

        found, budget = nothing_found(), self._task.budget

        def search() -> None:
            nonlocal found
            found = nothing_found()
            self._search(state, line, found)

        with budget.attempt():
            self._confirmed(search)
        best_move, guess = found.steps[0].move if found.steps else None, None
        bounds, distances = self._values.bounds(state), found.move_distances
        if budget.stopped and not found.steps:
            best_move, guess, bounds = self._best_so_far(state, found.anytime)
        return Solution(
            lower=None if bounds.lower == -INFINITY else bounds.lower,
            upper=None if bounds.upper == INFINITY else bounds.upper,
            best_move=best_move,
            line=None if found.is_endless is None else tuple(found.steps),
            endless=bool(found.is_endless),
            distance=found.distance,
            grundy=found.grundy,
            estimate=guess and guess.estimate,
            depth=guess and guess.depth,
            move_values=by_move(found.moves, found.move_values) if each_move else None,
            move_distances=by_move(found.moves, distances) if distances else None,
            trace=self._task.trace.steps(),
            assumes=self.assumes,
            **budget.effort(self._strategy.engine_name(state)),
        )

    def _search(self, state: G, line: bool, found: _Findings[G]) -> None:
        model, budget, trace = self._task.model, self._task.budget, self._task.trace
        values, strategy = self._values, self._strategy
        if budget.seconds is not None and trace is UNWATCHED:
            found.anytime.run(partial(strategy.choices if line else strategy.value, state))
        with trace.kept():
            strategy.value(state)
        found.distance = self._distance(state)
        if line:
            found.is_endless = strategy.play_out(state, found.steps)
        for move in found.moves:
            rest = strategy.value(state.apply(move))
            found.move_values.append(worth(*model.outcome(state, move), rest))
        found.distance = found.distance or self._distance(state)  # the engine may have changed
        if self._fastest or strategy.fate(state):
            for move, value in zip(found.moves, found.move_values, strict=True):
                left = strategy.moves_left(state.apply(move)) if value else None
                found.move_distances.append(None if left is None else left + 1)
        if values.sums:  # last, since it can take much longer than finding the winner
            found.grundy = values.sums.grundy(state)

    def _distance(self, state: G) -> int | None:
        return self._strategy.moves_left(state) if self._strategy.value(state) else None

    def _best_so_far(
        self, state: G, anytime: AnytimeSearch[G]
    ) -> tuple[Move | None, Guess | None, Bounds]:
        """After a stop there is no time to search again, so a contradiction leaves nothing."""
        model, values = self._task.model, self._values
        # What is learnt here stays for later questions, whichever engine answers those.
        values.assume("bounds", promised_by_model("bounds")(self._task))
        self.assumes = values.assumes
        try:
            move, guess = anytime.best_so_far()
            return move, guess, values.learn(state, values.bounds(state).meet(model.limits(state)))
        except Contradiction as problem:
            if not self.assumes:
                raise
            evidence = f"it gives two values for the state {problem.state}"
            self._promises.drop(blame_all(self.assumes, evidence))
            self.assumes = set()
            return None, None, Bounds()

    def _confirmed(self, answer: Callable[[], T]) -> T:
        """An answer that no broken promise is known to have spoilt. It sets `assumes`."""

        def attempt(_: Task) -> T:
            values = self._values
            values.claims.clear()
            try:
                found = answer()
            except Contradiction as problem:
                raise self._confirmation.blame(problem, values.assumes) from None
            finally:
                self.assumes = values.assumes
            claims, confirms = list(values.claims.values()), self._confirmation.confirms
            fate = self._strategy.fate
            if self.assumes and confirms(claims, self.assumes, fate, values.sums):
                self.assumes = set()
            return found

        return self._promises.keeping(attempt)
