"""The public face of the solvers for two-player games."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from attrs import evolve

from statespace.core.arguments import checking_arguments
from statespace.core.brief import Transient
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.identity import is_same
from statespace.core.model import Model, state_in
from statespace.core.notes import note, one_line
from statespace.core.protocols import G, Move
from statespace.core.results import Solution
from statespace.core.trace import UNWATCHED, Recording
from statespace.core.values import worth
from statespace.solvers.game.chance import ExpectedValueSearch
from statespace.solvers.game.exact import ExactSearch
from statespace.solvers.game.monte_carlo import SamplingSearch
from statespace.solvers.game.search import GameSearch
from statespace.solvers.plan.chance import SAMPLERS
from statespace.solvers.plan.rows import Task
from statespace.solvers.reuse import ReusedSearch
from statespace.solvers.tablebase import Stored, opened

T = TypeVar("T")

IS_PUZZLE = "this is a puzzle, so it needs a PuzzleSolver."


class GameSolver(Generic[G]):
    """Answers questions about `start` and the states after it, keeping its table between them.

    `value`, `best` and `move_value` raise `Stopped` at a limit; `solve` reports what it proved.
    With `fastest`, play is for the fastest win or the slowest loss, as in a `tablebase`.
    `assumes` names the promises on which any answer so far has rested.

    >>> from games import edge_removal
    >>> path = edge_removal.start(graph="path:3")
    >>> solver = GameSolver(path)
    >>> solver.value(path), str(solver.best(path))
    (3, '(0,1)')
    """

    @checking_arguments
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
            raise InputError(IS_PUZZLE)

        def search_for(model: Model[G]) -> GameSearch[G]:
            nonlocal tablebase  # a file is opened once, and later levels may be missing from it
            task = Task(model, self._budget, trace=Recording() if trace else UNWATCHED)
            if engine in SAMPLERS:
                return SamplingSearch(task, engine, seed, simulations)
            tablebase, name = opened(tablebase, model, engine, self._budget)
            if model.odds:
                return ExpectedValueSearch(task, name, tablebase)
            return ExactSearch(task, name, tablebase, fastest)

        self._search = ReusedSearch(self._model, self._budget, search_for)
        self.assumes: tuple[str, ...] = ()
        if engine in SAMPLERS:
            _note_unused("to Monte Carlo search", fastest=fastest, tablebase=tablebase)
        elif self._model.odds:
            _note_unused("with chance", fastest=fastest)

    def value(self, state: G) -> float:
        """The mover's future points minus the opponent's, under best play."""
        return self._ask(state, lambda search, state: search.value(state))

    def move_value(self, state: G, move: Move) -> float:
        """What a move is worth to the player who makes it. An illegal one raises `InputError`."""
        if not _is_legal(state := self._state_in(state), move):
            raise InputError(f"{one_line(move)} is no legal move in the state {one_line(state)}.")
        return worth(*self._model.outcome(state, move), self.value(state.apply(move)))

    def distance(self, state: G) -> int | None:
        """The moves left with the fastest win and the slowest loss.

        None in a draw, and if neither `fastest` was asked for nor the engine keeps count.
        """
        return self._ask(state, lambda search, state: search.distance(state))

    def best(self, state: G) -> Any:
        """The first best move in the state's own order, or None when no player chooses."""
        return self._ask(state, lambda search, state: search.best(state))

    def solve(self, state: G, *, line: bool = True, each_move: bool = False) -> Solution:
        """Find the value and, if asked, a full best line and the value of every move."""
        state = self._state_in(state)
        solution = self._ask(state, lambda search, state: search.solve(state, line, each_move))
        assumes = *solution.assumes, *self._search.assumes
        return evolve(solution, start=Transient(state), assumes=assumes)

    def _state_in(self, given: G) -> G:
        """A class for finished games needs no `score`."""
        state = state_in(given, self._model.start)
        has_score = callable(getattr(state, "score", None))
        if not has_score and (hasattr(state, "solved") or any(True for _ in state.moves())):
            raise InputError(IS_PUZZLE)
        return state

    def _ask(self, state: G, ask: Callable[[GameSearch[G], G], T]) -> T:
        state = self._state_in(state)
        answer, assumes = self._search.ask(state, lambda it: (ask(it, state), it.assumes))
        self.assumes = tuple(sorted({*self.assumes, *assumes, *self._search.assumes}))
        return answer


def _is_legal(state: G, move: Move) -> bool:
    """The rules may take a move in another form than they list, such as a pair for an edge."""
    moves = list(state.moves())
    if any(is_same(move, legal) for legal in moves):
        return True
    try:
        score, child = state.score(move), state.apply(move)
    except Exception:  # the rules need not cope with a move that they do not offer
        return False
    return any(state.score(each) == score and is_same(state.apply(each), child) for each in moves)


def _note_unused(where: str, **given: object) -> None:
    for name in filter(given.get, given):
        note(f"`{name}` does not apply {where}.")
