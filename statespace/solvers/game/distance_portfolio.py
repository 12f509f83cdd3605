"""A portfolio of two ways to find the fastest win.

A depth-to-mate search finds a short win in any game. Retrograde analysis finds any win in a small
game. Nobody can tell beforehand which is quicker, so they take turns, each twice as long as the
last.
"""

from collections.abc import Callable, Iterator
from math import inf
from typing import Generic, TypeVar

from statespace.core.errors import Stopped
from statespace.core.protocols import G
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.plan.rows import Stage, Task, stage_of
from statespace.solvers.plan.runner import Runner

T = TypeVar("T")

FIRST_TURN = 0.25  # seconds


class DistancePortfolio(Generic[G]):
    def __init__(self, task: Task, engine: str, values: MTDf[G]) -> None:
        self._task, self._values = task, values
        self._turn = FIRST_TURN if engine in ("auto", "native") else inf

    def run(self, state: G, by_depth: Callable[[], T]) -> T | None:
        """What `by_depth` gives, or None if retrograde analysis decides the state first."""

        def by_retrograde() -> T | None:
            return None if self._decides(state) else by_depth()

        def stages() -> Iterator[Stage[Callable[[], T | None]]]:
            while (seconds := self._turn) < inf:
                yield stage_of("depth-to-mate", by_depth, seconds)
                self._turn *= 2
                yield stage_of("retrograde", by_retrograde, seconds)
            yield stage_of("depth-to-mate", by_depth)

        runner = Runner[Callable[[], T | None]]("depth-to-mate")
        return runner.run(self._task, stages(), lambda work: work())

    def _decides(self, state: G) -> bool:
        """False if the game is too large for retrograde analysis, which then gets no more turns."""
        try:
            self._values.decide_by_retrograde(state)
        except Stopped as stop:
            if stop.reason not in ("memory", "size"):
                raise
            self._turn = inf
            return False
        return True
