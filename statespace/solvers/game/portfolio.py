"""A portfolio of the plan's engine, a mate search and retrograde analysis.

Minimax can get lost in an endless line, and a search for the depth to mate in a long win. A mate
search finds a short win in any game, but nothing else. Retrograde analysis finds any win, but needs
the whole game. Nobody can tell beforehand which will answer, so they take turns, each twice as long
as the last.
"""

from collections.abc import Callable
from math import inf
from typing import Generic, TypeVar

from statespace.core.errors import Stopped
from statespace.core.protocols import G
from statespace.core.trace import UNWATCHED
from statespace.solvers.game.forced_wins import ForcedWins
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.plan.mates import PARTNERS
from statespace.solvers.plan.rows import Task

T = TypeVar("T")

FIRST_TURN = 0.25  # seconds for the plan's engine
FIRST_VISITS = 2000  # that it gets in any case, so that a small game has one answer on any machine

# How long a turn of the mate search is, as a multiple of those of the others together.
LEADING = 4  # where a mate is the question, as in chess
EQUAL = 1  # where the fastest win is wanted
MINOR = 1 / 8  # otherwise


class Portfolio(Generic[G]):
    """Unless a quick win is wanted, the mate search waits until play is seen to go on and on."""

    def __init__(self, task: Task, engine: str, values: MTDf[G], fastest: bool) -> None:
        self._budget, self._values = task.budget, values
        self.wins = ForcedWins(task, engine, values)
        self._seeks_mates = engine in ("auto", "native", *PARTNERS) and task.trace is UNWATCHED
        is_like_chess = getattr(type(task.model.start), "_ends_by_mate", False)
        leads = self._seeks_mates and (is_like_chess or engine in PARTNERS)
        self._share = LEADING if leads else EQUAL if fastest else MINOR
        # The longest turn in which retrograde analysis did not end; infinite if it is to get none.
        self._too_short = 0.0 if engine in ("auto", "native") else inf
        if leads:
            values.count_distances()

    def run(
        self,
        state: G,
        by_plan: Callable[[], T],
        by_proof: Callable[[], T | None],
        wants_distance: bool = False,
    ) -> T:
        """The first answer. `by_proof` gives None as long as the forced wins do not settle it.

        Retrograde analysis gets turns only if `by_plan` `wants_distance`, and then answers for it.
        """
        budget, values, turn, too_large = self._budget, self._values, FIRST_TURN, None
        seeks_mate = self._seeks_mates
        if values.fate(state):
            return by_plan()
        if self.wins.has_proof(state) and (answer := by_proof()) is not None:
            return answer
        is_overdue = values.has_gone_deep and not self.wins.has_begun
        is_plans_turn = self._share != LEADING and not is_overdue
        least_visits = budget.visited + FIRST_VISITS * is_plans_turn

        def goes_on() -> bool:
            return self._is_plan_enough() or budget.visited < least_visits

        def tries_retrograde() -> bool:
            return wants_distance and self._too_short < inf and not values.counts_distances

        while seeks_mate or (tries_retrograde() and not too_large):
            seconds = turn
            if is_plans_turn:
                try:
                    with budget.trial(seconds=turn, overtime=goes_on):
                        return by_plan()
                except Stopped as stop:
                    if not _is_too_large(stop) or self._is_plan_enough():
                        raise
                    too_large = stop.with_traceback(None)
                    values.free_memory()
                if tries_retrograde() and turn > self._too_short and not too_large:
                    if self._decides(state, turn):
                        return by_plan()
                    seconds += turn
            if seeks_mate:
                with budget.trial(seconds=inf if too_large else self._share * seconds):
                    if (answer := self._deepen(state, by_proof)) is not None:
                        return answer
                    seeks_mate = False
                if not seeks_mate or budget.room() < budget.memory / 2:  # others may need it all
                    self.wins.runner.engine = None
            turn, is_plans_turn = turn * (1 + is_plans_turn), True
        if too_large:
            raise too_large
        return by_plan()

    def _is_plan_enough(self) -> bool:
        values = self._values
        return self._share == MINOR and not (values.counts_distances or values.has_gone_deep)

    def _decides(self, state: G, seconds: float) -> bool:
        """Give retrograde analysis a turn. If the game is too large for it, it is the last."""
        try:
            with self._budget.trial(seconds=seconds):
                self._values.decide_by_retrograde(state)
                return True
        except Stopped as stop:
            if not _is_too_large(stop):
                raise
            seconds = inf
        self._too_short = seconds
        return False

    def _deepen(self, state: G, by_proof: Callable[[], T | None]) -> T | None:
        """None if the mate search gives up, or runs out of memory."""
        try:
            for _ in self.wins.deepen(state):
                if self.wins.has_proof(state) and (answer := by_proof()) is not None:
                    return answer
        except Stopped as stop:
            if not _is_too_large(stop):
                raise
        return None


def _is_too_large(stop: Stopped) -> bool:
    return stop.reason in ("memory", "size")
