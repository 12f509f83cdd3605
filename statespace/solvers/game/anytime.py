"""Search under a time limit, so that there is a move to report even if the value is not reached.

Proving the value comes first, and gets most of the time. Bounds and a guess get a moment at the
start, in case the search is interrupted, and their real share only at the end.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from math import sqrt
from time import monotonic
from typing import Generic

from more_itertools import first, locate

from statespace.core.identity import is_same
from statespace.core.protocols import G, Move
from statespace.core.values import INFINITY, Bounds
from statespace.engines.iterative_deepening import Guess, deepen
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.plan.rows import Stage, Task, stage_of
from statespace.solvers.plan.runner import Runner

FIRST_SHARE, FIRST_SECONDS = 0.04, 0.5  # of the time limit, and at most
SHARE_FOR_BOUNDS, SHARE_FOR_GUESSING = 0.1, 0.3
SHORT_LIMIT = 10  # seconds; past it those shares shrink, as more time hardly improves a guess
SECONDS_AFTER_A_STOP = 0.5  # for looking up the first moves, of which there may be thousands

Work = Callable[[], object]


class AnytimeSearch(Generic[G]):
    """For one question about one state."""

    def __init__(self, task: Task, values: MTDf[G], state: G) -> None:
        self._task, self._values, self._state = task, values, state
        self._guess: Guess | None = None

    def run(self, prove: Work) -> None:
        """Return once `prove` has. Each stage goes on to that when it has done its own part."""

        def ask(prepare: Work) -> None:
            prepare()
            prove()

        Runner[Work]("proof").run(self._task, self._stages(), ask)

    def _stages(self) -> Iterator[Stage[Work]]:
        limit, can_guess = self._task.budget.seconds_left, self._task.model.evaluate is not None
        moment = min(FIRST_SHARE * limit, FIRST_SECONDS)
        shared = min(limit, sqrt(SHORT_LIMIT * max(0, limit)))
        kept_back = (SHARE_FOR_BOUNDS + can_guess * SHARE_FOR_GUESSING) * shared
        narrow = partial(self._values.close_in, self._state)
        yield stage_of("first bounds", narrow, moment)
        if can_guess:
            yield stage_of("first guess", self._look_ahead, moment)
        yield stage_of("proof", lambda: None, self._task.budget.seconds_left - kept_back)
        if can_guess:
            yield stage_of("bounds", narrow, SHARE_FOR_BOUNDS * shared)
        yield stage_of("rest", self._look_ahead if can_guess else narrow)

    def _look_ahead(self) -> None:
        model, budget, moves = self._task.model, self._task.budget, list(self._state.moves())
        for guess in deepen(model, self._state, moves, budget) if moves else ():
            if not self._guess or guess.depth > self._guess.depth:
                self._guess = guess

    def best_so_far(self) -> tuple[Move | None, Guess | None]:
        """The move that looks best, or else has the best proved guarantee.

        None if all tie, or if it is not known which move gets what the state is proved to be worth.
        What the moves prove together is added to the state's own bounds.
        """
        model, values, state, guess = self._task.model, self._values, self._state, self._guess
        if not (moves := list(state.moves())):
            return None, None
        known, end = [Bounds()] * len(moves), monotonic() + SECONDS_AFTER_A_STOP
        for at, move in enumerate(takewhile(lambda _: monotonic() < end, moves)):
            known[at] = values.bounds(state.apply(move)).before(*model.outcome(state, move))
        sure, most = max(known).lower, max(bounds.upper for bounds in known)
        secures = -INFINITY < values.proved(state).lower <= sure
        least = values.learn(state, Bounds(sure, most).meet(values.bounds(state))).lower
        least = max(least, model.limits(state).lower)
        if guess and (sure < 0 or guess.estimate >= sure):
            guessed = known[first(locate(moves, partial(is_same, guess.move)))]
            if guessed.upper > sure and guessed.upper >= least:
                return guess.move, guess  # no proof speaks against it
        if sure < least:
            hopeful = [at for at, bounds in enumerate(known) if bounds.upper >= least]
            return moves[hopeful[0]] if len(hopeful) == 1 else None, None
        stands_out = secures or len(known) == 1 or len(set(known)) > 1
        return moves[known.index(max(known))] if stands_out else None, None
