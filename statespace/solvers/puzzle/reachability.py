"""Find out whether there is any route, beside an IDA* that takes long.

IDA* keeps no states, so it cannot tell when it has seen them all, and would never end if no goal
can be reached. So between its passes, breadth-first search gets a small share of the time.
"""

from contextlib import suppress
from math import inf
from time import monotonic

from statespace.core.errors import NotCompiled, Stopped
from statespace.core.messages.language import Message
from statespace.core.notes import warn
from statespace.engines.support.routes import finish
from statespace.solvers.plan.routes import NATIVE_BREADTH_FIRST
from statespace.solvers.plan.rows import Task

FIRST_SECONDS = 10  # of IDA*, before the first turn
SHARE = 1 / 20  # of the time so far, for each turn
GROWTH = 4  # of the time between turns, which must be few, since each begins anew
MAY_NOT_END = (
    "There are too many states to go through them all. "
    "If no goal can be reached, only a time limit or Ctrl-C will end this search."
)


class ReachabilityTest:
    """It ignores costs. `task` is the one that it searches, which does without `canonical`."""

    def __init__(self, task: Task) -> None:
        self.task, self._started = task.without("canonical"), monotonic()
        self._due: float = FIRST_SECONDS
        self.searched: int | None = None  # the number of states, once none of them is a goal

    def rules_out(self) -> bool:
        """Take a turn, if one is due. Say whether it proved that no goal can be reached."""
        if (seconds := monotonic() - self._started) < self._due:
            return False
        self._due = GROWTH * seconds
        try:
            with self.task.budget.trial(seconds=SHARE * seconds):
                with suppress(NotCompiled):
                    self.task.translation.retrying(self._search)
                self._due = inf
        except Stopped as stop:
            if stop.reason not in ("memory", "size"):
                raise
            self._due = inf
            warn(Message.of(MAY_NOT_END))
        return self.searched is not None

    def _search(self) -> None:
        task, before = self.task, self.task.budget.visited
        if finish(NATIVE_BREADTH_FIRST.build(task)(task, 0), until=lambda _: False) is None:
            self.searched = task.budget.visited - before
