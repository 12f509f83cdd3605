"""Confirm answers without promises where that is cheap, and drop the promises that break."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.notes import warn
from statespace.core.promises import PROMISES, BrokenPromise
from statespace.solvers.plan.rows import PLAIN_SECONDS, PLAIN_VISITS, Task

T = TypeVar("T")

MOST_VISITS, MOST_SECONDS = PLAIN_VISITS, PLAIN_SECONDS  # for confirming one answer
LEAST_SHARE = 1 / 32  # of those, which is left however often confirming has failed
HOPELESS_VISITS = 10 * MOST_VISITS  # after so long a search, one without promises will hardly end


class Promises:
    """The promises of one solver's game. `task` lacks those that have proved false.

    `forget` is called when one does, and must discard all that may rest on it.
    """

    def __init__(self, task: Task, forget: Callable[[], None] = lambda: None) -> None:
        self.task, self._forget = task, forget
        self._share, self._first_visit = 1.0, 0

    def keeping(self, search: Callable[[Task], T]) -> T:
        """The result of `search`, which is run again whenever it raises `BrokenPromise`."""
        while True:
            self._first_visit = self.task.budget.visited
            try:
                return search(self.task)
            except BrokenPromise as broken:
                self.drop(broken)

    def drop(self, broken: BrokenPromise) -> None:
        if self.task.model.dropped.issuperset(broken.names):
            raise InputError(f"{broken.evidence}; run `check`.")
        warn(f"{broken} Carrying on without {'them' if broken.names[1:] else 'it'}.")
        self.task = self.task.without(*broken.names)
        self._forget()

    def are_dropped(self, names: Iterable[str]) -> bool:
        """Whether any of these promises has proved false."""
        return not self.task.model.dropped.isdisjoint(names)

    def confirm(self, check: Callable[[Task], object], visits: float = MOST_VISITS) -> bool:
        """Give `check` the task without any promise for a short while, and say whether it ended.

        It raises `BrokenPromise` if it disagrees. Its visits are not counted as the solver's. Each
        failure halves the allowance, so that many questions about a large game waste little.
        """
        if self.task.model.trusted:
            return False
        budget, share = self.task.budget, self._share
        if budget.visited - self._first_visit > HOPELESS_VISITS:
            share = LEAST_SHARE
        seconds = min(share * MOST_SECONDS, budget.seconds_left)
        allowance = self._unaided.budget.trial(
            visits=min(visits, share * MOST_VISITS), seconds=seconds
        )
        try:
            with budget.off_the_clock(), allowance:
                check(self._unaided)
                return True
        except BrokenPromise:
            raise
        except Exception:  # a limit, or an error of the rules in a state that the answer avoids
            pass
        self._share = max(LEAST_SHARE, self._share / 2)
        return False

    @cached_property
    def _unaided(self) -> Task:
        budget = Budget(memory=self.task.budget.memory, threads=1)
        return Task(self.task.model, budget, self.task.max_depth).without(*PROMISES)
