"""Make sure of a move to report, in case the time does not reach to the value."""

from itertools import takewhile
from time import monotonic
from typing import Generic

from statespace.core.protocols import G, Move
from statespace.core.values import INFINITY, Bounds
from statespace.engines.iterative_deepening import Guess, deepen
from statespace.solvers.game.prover import Prover
from statespace.solvers.game.strategy import Strategy
from statespace.solvers.plan.rows import Task

SHARE_FOR_BOUNDS = 0.1  # of a time limit
SHARE_FOR_GUESSING = 0.5  # of a time limit, spent on looking ahead if the game can be evaluated
SECONDS_AFTER_A_STOP = 0.5  # for looking up the first moves, of which there may be thousands


class Hedge(Generic[G]):
    """For one question about one state."""

    def __init__(self, task: Task, prover: Prover[G], state: G) -> None:
        self._model, self._budget = task.model, task.budget
        self._prover, self._state = prover, state
        self._guess: Guess | None = None

    def prepare(self, strategy: Strategy[G], seconds: float) -> None:
        """Spend a part of the time limit on bounds and, unless those meet, a part on a guess."""
        state = self._state
        with self._budget.trial(seconds=SHARE_FOR_BOUNDS * seconds):
            self._prover.close_in(state)
            strategy.choices(state)
            return
        if self._model.evaluate and (moves := list(state.moves())):
            with self._budget.trial(seconds=SHARE_FOR_GUESSING * seconds):
                for guess in deepen(self._model, state, moves, self._budget):
                    self._guess = guess

    def best_so_far(self) -> tuple[Move | None, Guess | None]:
        """The move that looks best, or else has the best proved guarantee; None if all tie.

        The prover learns what the moves prove together.
        """
        prover, state = self._prover, self._state
        known, end = dict.fromkeys(state.moves(), Bounds()), monotonic() + SECONDS_AFTER_A_STOP
        for move in takewhile(lambda _: monotonic() < end, known):
            known[move] = prover.bounds(state.apply(move)).before(*state.score(move))
        if not known:
            return None, None
        best = max(known, key=known.__getitem__)
        sure, most = known[best].lower, max(bounds.upper for bounds in known.values())
        secures = -INFINITY < prover.proved.get(state, Bounds()).lower <= sure
        prover.proved[state] = prover.bounds(state).meet((sure, most))
        guess = self._guess
        if guess and known[guess.move].upper > sure and (sure < 0 or guess.estimate >= sure):
            return guess.move, guess  # no proof speaks against it
        return best if secures or len(known) == 1 or len(set(known.values())) > 1 else None, None
