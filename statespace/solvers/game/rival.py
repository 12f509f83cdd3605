"""Retrograde analysis as the other way to the fastest win.

A search by depth finds a short win in any game; deciding every state finds any win in a small
game. Nobody can tell beforehand which is quicker, so they take turns, each twice as long as the
last. After a cycle, only retrograde analysis is left.
"""

from math import inf

from statespace.core.errors import Stopped
from statespace.solvers.plan.games import DISTANCES, RETROGRADE, Engine
from statespace.solvers.plan.rows import Stage, Task
from statespace.solvers.plan.runner import Runner

FIRST_TURN = 0.25  # seconds


class Rival:
    """`patience` is how long the search by depth may take before the next turn."""

    def __init__(self, task: Task, engine: str) -> None:
        self._task, self._engine, self.runner = task, engine, Runner[Engine](RETROGRADE.name)
        self.patience = FIRST_TURN if engine in ("auto", "native") else inf

    def stages(self) -> list[Stage[Engine]]:
        return list(DISTANCES.stages_like(self._task, self._engine))

    def finishes(self, state: object) -> bool:
        """Take a turn, and say whether that decided the state."""
        seconds, self.patience = self.patience, 2 * self.patience
        try:
            with self._task.budget.trial(seconds=seconds):
                self.runner.run(self._task, self.stages(), lambda oracle: oracle.probe(state, 0))
                return True
        except Stopped as stop:
            if stop.reason not in ("memory", "size"):
                raise
            self.runner.engine, self.patience = None, inf
        return False
