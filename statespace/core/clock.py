"""Count the time and the visits of a search, and end it, or a part of it, when they are up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from threading import Lock
from time import monotonic

from attrs import define

from statespace.core.errors import Stopped
from statespace.core.messages.language import Message

_pausing = Lock()


@define(eq=False)
class _Trial:
    last_visit: float
    end: float
    overtime: Callable[[], bool]


class _TrialOver(Exception):
    """The allowance of a `trial` is spent."""


class Clock:
    """The limit ends a whole search, with `Stopped`. A `trial` ends only its own block."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds, self.visited = seconds, 0
        self._trials: list[_Trial] = []
        self._pauses, self._paused = 0, 0.0
        self._restart()

    @property
    def elapsed(self) -> float:
        """Seconds since the current question was asked."""
        return monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        """Until the time limit; infinite if there is none."""
        return self._deadline - monotonic()

    @contextmanager
    def trial(
        self, *, visits: float = inf, seconds: float = inf, overtime: Callable[[], bool] = bool
    ) -> Iterator[None]:
        """Run a block, but abandon it quietly after this many visits or seconds.

        From then on `overtime` is asked at each visit, and the block goes on as long as it says so.
        """
        self._trials.append(trial := _Trial(self.visited + visits, monotonic() + seconds, overtime))
        try:
            yield
        except _TrialOver as over:
            if over.args[0] is not trial:
                raise  # it is an enclosing trial that is over
        finally:
            self._trials.pop()

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """Stop the clock during a block. Otherwise a short time limit would forbid compiling."""
        with _pausing:  # any thread may compile
            self._pauses, self._paused = self._pauses + 1, self._now()
        try:
            yield
        finally:
            with _pausing:
                if self._pauses == 1:
                    seconds = monotonic() - self._paused
                    self._deadline += seconds
                    for trial in self._trials:
                        trial.end += seconds
                self._pauses -= 1

    def _now(self) -> float:
        return self._paused if self._pauses else monotonic()

    @contextmanager
    def outside_trials(self) -> Iterator[None]:
        """Let no trial end inside a block, which must not be left half done. Limits still hold."""
        trials, self._trials = self._trials, []
        try:
            yield
        finally:
            self._trials = trials

    def _count(self, visits: int) -> float:
        """Count visits, and return the time unless it is up."""
        self.visited += visits
        now = self._now()
        for trial in self._trials:
            if (self.visited > trial.last_visit or now > trial.end) and not trial.overtime():
                raise _TrialOver(trial)
        if now > self._deadline:
            template = "the time limit of {seconds} s was reached"
            raise Stopped("time", Message.of(template, seconds=f"{self.seconds:g}"))
        return monotonic() if self._pauses else now

    def _restart(self) -> None:
        self._started, self.visited = monotonic(), 0
        self._deadline = self._started + (inf if self.seconds is None else self.seconds)
