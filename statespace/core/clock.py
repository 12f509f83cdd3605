"""The time and the visits that a search has used, held against its limit and its trials."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Lock
from time import monotonic

from statespace.core.errors import Stopped
from statespace.core.language import Message

_pausing = Lock()


class _TrialOver(Exception):
    """The allowance of a `trial` is spent."""


class Clock:
    def __init__(self, seconds: float | None) -> None:
        self.seconds, self.visited = seconds, 0
        self._trials: list[tuple[float, float]] = []  # the visit and the moment that end each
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
    def trial(self, *, visits: float = inf, seconds: float = inf) -> Iterator[None]:
        """Run a block, but abandon it quietly after this many visits or seconds."""
        last_visit, end = self.visited + visits, monotonic() + seconds
        self._trials.append((last_visit, end))
        try:
            yield
        except _TrialOver:
            if self.visited <= last_visit and monotonic() <= end:
                raise  # it is an enclosing trial that is over
        finally:
            self._trials.pop()

    @contextmanager
    def excused(self) -> Iterator[None]:
        """Leave a block out of the time limits, or a short limit would forbid compiling."""
        with _pausing:  # any thread may compile
            self._pauses, self._paused = self._pauses + 1, self._now()
        try:
            yield
        finally:
            with _pausing:
                if self._pauses == 1:
                    seconds = monotonic() - self._paused
                    self._deadline += seconds
                    self._trials[:] = [(visit, end + seconds) for visit, end in self._trials]
                self._pauses -= 1

    def _now(self) -> float:
        return self._paused if self._pauses else monotonic()

    @contextmanager
    def untried(self) -> Iterator[None]:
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
        for last_visit, end in self._trials:
            if self.visited > last_visit or now > end:
                raise _TrialOver
        if now > self._deadline:
            template = "the time limit of {seconds} s was reached"
            raise Stopped("time", Message.of(template, seconds=f"{self.seconds:g}"))
        return monotonic() if self._pauses else now

    def _restart(self) -> None:
        self._started, self.visited = monotonic(), 0
        self._deadline = self._started + (inf if self.seconds is None else self.seconds)
