"""The public face of the solvers for two-player games."""

from typing import Any, Generic

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model, state_in
from statespace.core.notes import note
from statespace.core.protocols import G, Move
from statespace.core.results import Solution
from statespace.core.trace import UNWATCHED, Recording
from statespace.core.values import worth
from statespace.solvers.game.analyst import Analyst
from statespace.solvers.game.chance import ChanceAnalyst
from statespace.solvers.game.exact import ExactAnalyst
from statespace.solvers.game.sampling import SamplingAnalyst
from statespace.solvers.plan.chance import SAMPLERS
from statespace.solvers.plan.rows import Task
from statespace.solvers.tablebase import Stored, opened


class GameSolver(Generic[G]):
    """Answers questions about `start` and the states after it, keeping its table between them.

    `value`, `best` and `move_value` raise `Stopped` at a limit; `solve` reports what it proved.
    With `fastest`, the winner hurries and the loser delays, as they always do in a `tablebase`.

    >>> from games import edge_removal
    >>> path = edge_removal.start(graph="path:3")
    >>> solver = GameSolver(path)
    >>> solver.value(path), str(solver.best(path))
    (3, '(0,1)')
    """

    def __init__(
        self,
        start: G,
        *,
        engine: str = "auto",
        budget: Budget | None = None,
        trace: bool = False,
        fastest: bool = False,
        tablebase: Stored = None,
        seed: int = 0,
        simulations: int | None = None,
    ) -> None:
        self._model, self._budget = Model.of(start), budget or Budget()
        if not self._model.two_players:
            raise InputError("this is a puzzle, so it needs a PuzzleSolver.")
        task = Task(self._model, self._budget, trace=Recording() if trace else UNWATCHED)
        self._analyst: Analyst[G]
        if engine in SAMPLERS:
            self._analyst = SamplingAnalyst(task, engine, seed, simulations)
            _note_unused("to Monte Carlo search", fastest=fastest, tablebase=tablebase)
            return
        table, engine = opened(tablebase, self._model, engine)
        if self._model.odds:
            self._analyst = ChanceAnalyst(task, engine, table)
            _note_unused("with chance", fastest=fastest)
        else:
            self._analyst = ExactAnalyst(task, engine, table, fastest)

    def value(self, state: G) -> float:
        """The mover's future points minus the opponent's, under best play."""
        with self._budget.question():
            return self._analyst.value(state_in(state))

    def move_value(self, state: G, move: Move) -> float:
        """What a move is worth to the player who makes it."""
        state = state_in(state)
        return worth(*self._model.outcome(state, move), self.value(state.apply(move)))

    def distance(self, state: G) -> int | None:
        """The moves left if the winner hurries and the loser delays.

        None in a draw, and if neither `fastest` was asked for nor the engine keeps count.
        """
        with self._budget.question():
            return self._analyst.distance(state_in(state))

    def best(self, state: G) -> Any:
        """The first best move in the state's own order, or None when no player chooses."""
        with self._budget.question():
            return self._analyst.best(state_in(state))

    def solve(self, state: G, *, line: bool = True, each_move: bool = False) -> Solution:
        """Find the value and, if asked, a full best line and the value of every move."""
        with self._budget.question():
            return self._analyst.solve(state_in(state), line, each_move)


def _note_unused(where: str, **given: object) -> None:
    for name in filter(given.get, given):
        note(f"`{name}` does not apply {where}.")
