"""A portfolio of the plan's engine and a mate search.

Minimax can get lost in an endless line, and retrograde analysis needs the whole game. A mate search
finds a short win in any game, but nothing else. Nobody can tell beforehand which will answer, so
they take turns, each twice as long as the last.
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

# How long a turn of the mate search is, as a multiple of one of the plan's engine.
LEADING = 4  # where a mate is the question, as in chess
EQUAL = 1  # where the fastest win is wanted
MINOR = 1 / 8  # otherwise


class MatePortfolio(Generic[G]):
    """Unless a quick win is wanted, the mate search waits until play is seen to go on and on."""

    def __init__(self, task: Task, engine: str, values: MTDf[G], fastest: bool) -> None:
        self._budget, self._values = task.budget, values
        self.wins = ForcedWins(task, engine, values)
        self._takes_turns = engine in ("auto", "native", *PARTNERS) and task.trace is UNWATCHED
        is_like_chess = getattr(type(task.model.start), "_ends_by_mate", False)
        leads = self._takes_turns and (is_like_chess or engine in PARTNERS)
        self._share = LEADING if leads else EQUAL if fastest else MINOR
        if leads:
            values.count_distances()

    def run(self, state: G, by_plan: Callable[[], T], by_proof: Callable[[], T | None]) -> T:
        """The first answer. `by_proof` gives None as long as the forced wins do not settle it."""
        if not self._takes_turns or self._values.fate(state):
            return by_plan()
        if self.wins.has_proof(state) and (answer := by_proof()) is not None:
            return answer
        budget, turn, too_large = self._budget, FIRST_TURN, None
        is_overdue = self._values.has_gone_deep and not self.wins.has_begun
        is_plans_turn = self._share != LEADING and not is_overdue
        least_visits = budget.visited + FIRST_VISITS * is_plans_turn

        def goes_on() -> bool:
            return self._is_plan_enough() or budget.visited < least_visits

        while True:
            if is_plans_turn:
                try:
                    with budget.trial(seconds=turn, overtime=goes_on):
                        return by_plan()
                except Stopped as stop:
                    if stop.reason not in ("memory", "size") or self._is_plan_enough():
                        raise
                    too_large = stop.with_traceback(None)
                    self._values.free_memory()
            with budget.trial(seconds=inf if too_large else self._share * turn):
                if (answer := self._deepen(state, by_proof)) is not None:
                    return answer
                break
            if budget.room() < budget.memory / 2:  # the plan's engine may need it all
                self.wins.runner.engine = None
            turn, is_plans_turn = turn * (1 + is_plans_turn), True
        self.wins.runner.engine = None
        if too_large:
            raise too_large
        return by_plan()

    def _is_plan_enough(self) -> bool:
        values = self._values
        return self._share == MINOR and not (values.counts_distances or values.has_gone_deep)

    def _deepen(self, state: G, by_proof: Callable[[], T | None]) -> T | None:
        """None if the mate search gives up, or runs out of memory."""
        try:
            for _ in self.wins.deepen(state):
                if self.wins.has_proof(state) and (answer := by_proof()) is not None:
                    return answer
        except Stopped as stop:
            if stop.reason not in ("memory", "size"):
                raise
        return None
