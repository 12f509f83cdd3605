"""One object that carries a search's limits, its progress and its count of visits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from numbers import Real
from time import monotonic

from statespace.core import machine
from statespace.core.errors import InputError, Stopped

POLL_SECONDS = 0.05
SHARE_OF_FREE_MEMORY = 0.8


class _TrialOver(Exception):
    """The allowance of a `Budget.trial` is spent."""


class Budget:
    """Limits for a search. An engine ticks it; it raises `Stopped` when a limit is met.

    `seconds` applies to each question anew. `memory` caps the whole process, in bytes; by default
    it is most of what is free. `progress` is called with the budget about 20 times a second. With
    `catch_interrupt`, Ctrl-C stops a search like any other limit, instead of propagating.
    """

    def __init__(
        self,
        *,
        seconds: float | None = None,
        memory: int | None = None,
        threads: int | None = None,
        progress: Callable[["Budget"], object] | None = None,
        catch_interrupt: bool = False,
    ) -> None:
        for name, limit in ("seconds", seconds), ("memory", memory), ("threads", threads):
            if limit is not None and not (isinstance(limit, Real) and limit >= 0):
                raise InputError(f"{name} must be a number from 0 up, not {limit!r}.")
        self.seconds = seconds
        self.threads = threads or machine.cores()
        self.visited = 0
        self.task = "Searching"
        self.fraction: float | None = None
        self.stopped: Stopped | None = None
        self._memory = memory
        self._progress = progress
        self._catch_interrupt = catch_interrupt
        self._asking = False
        self._alarm: tuple[float, Callable[[], object]] | None = None
        self._trials: list[tuple[float, float]] = []  # the visit and the moment that end each
        self._started = self._deadline = self._next_poll = 0.0
        self._restart()

    @property
    def elapsed(self) -> float:
        """Seconds since the current question was asked."""
        return monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        """Until the time limit; infinite if there is none."""
        return self._deadline - monotonic()

    @property
    def memory(self) -> int:
        """The most bytes that the process may hold."""
        if self._memory is None:
            self._memory = machine.memory_used() + int(SHARE_OF_FREE_MEMORY * machine.memory_free())
        return self._memory

    def tick(self, visits: int = 1) -> None:
        """Count visits, and stop the search if it is past a limit."""
        self.visited += visits
        now = monotonic()
        for last_visit, end in self._trials:
            if self.visited > last_visit or now > end:
                raise _TrialOver
        if now > self._deadline:
            raise Stopped("time", f"the time limit of {self.seconds:g} s was reached")
        if now > self._next_poll:
            self._next_poll = now + POLL_SECONDS
            self.report(self.task, self.fraction)
            if self._alarm and now > self._alarm[0]:
                (_, ring), self._alarm = self._alarm, None
                ring()
            self.reserve(0)

    def report(self, task: str, fraction: float | None = None) -> None:
        """Say what is being done and, if known, how much of it is finished."""
        self.task, self.fraction = task, fraction
        if self._progress:
            self._progress(self)

    def room(self) -> int:
        """The bytes that may still be allocated."""
        return self.memory - machine.memory_used()

    def reserve(self, size: int) -> None:
        """Stop the search unless `size` more bytes fit."""
        if size > self.room():
            limit, used = map(machine.size_text, (self.memory, machine.memory_used()))
            raise Stopped("memory", f"the memory limit of {limit} was reached, with {used} in use")

    @contextmanager
    def question(self) -> Iterator[None]:
        """Start the clock and the count afresh, unless this is part of a larger question."""
        was_asking, self._asking = self._asking, True
        if not was_asking:
            self._restart()
        try:
            yield
        finally:
            self._asking = was_asking

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Run a block until it ends or meets a limit, which is then kept in `stopped`."""
        try:
            yield
        except Stopped as stop:
            self.stopped = stop.with_traceback(None)  # the traceback would keep the tables alive
        except MemoryError:
            self.stopped = Stopped("memory", "the machine ran out of memory")
        except KeyboardInterrupt:
            if not self._catch_interrupt:
                raise
            self.stopped = Stopped("interrupt", "the search was interrupted")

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
    def alarm(self, seconds: float, ring: Callable[[], object]) -> Iterator[None]:
        """Call `ring` once, if the block is still running after this long."""
        self._alarm = monotonic() + seconds, ring
        try:
            yield
        finally:
            self._alarm = None

    @contextmanager
    def excused(self) -> Iterator[None]:
        """Leave a block out of the time limits, or a short limit would forbid compiling."""
        started = monotonic()
        try:
            yield
        finally:
            seconds = monotonic() - started
            self._deadline += seconds
            self._trials[:] = [(visit, end + seconds) for visit, end in self._trials]

    def _restart(self) -> None:
        self._started = monotonic()
        self.visited, self.stopped = 0, None
        self.task, self.fraction = "Searching", None
        self._deadline = self._started + (inf if self.seconds is None else self.seconds)
        self._next_poll = self._started + POLL_SECONDS
