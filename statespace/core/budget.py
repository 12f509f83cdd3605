"""One object that carries a search's limits, its progress and its count of visits."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread

from statespace.core import machine
from statespace.core.arguments import checking_arguments
from statespace.core.clock import Clock
from statespace.core.errors import Stopped
from statespace.core.messages.language import Message
from statespace.core.progress import NotebookBar, in_notebook
from statespace.core.results import Effort

POLL_SECONDS = 0.05
SHARE_OF_FREE_MEMORY = 0.8

abandoned_threads: list[Thread] = []
"""Those whose kernel did not stop at a limit. It may still write to the memory of its engine, so an
engine that was built before this list last grew must not search again."""


class Budget(Clock):
    """Limits for a search. An engine ticks it; it raises `Stopped` when a limit is met.

    `seconds` applies to each question anew. `memory` caps the whole process, in bytes or as in
    "3G"; by default it is most of what is free. `progress` is called with the budget about 20 times
    a second; without it, a notebook shows a progress bar. With `catch_interrupt`, Ctrl-C stops a
    search like any other limit, instead of propagating.

    >>> Budget(seconds=5, memory="1G").seconds_left > 4
    True
    """

    fraction: float | None
    stopped: Stopped | None
    _next_poll: float

    @checking_arguments
    def __init__(
        self,
        *,
        seconds: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
        progress: Callable[["Budget"], object] | None = None,
        catch_interrupt: bool = False,
    ) -> None:
        self.threads = int(threads or machine.cores())
        self._memory = machine.size_in_bytes(memory) if isinstance(memory, str) else memory
        self._progress = progress
        self._bar = NotebookBar() if progress is None and in_notebook() else None
        self._catch_interrupt = catch_interrupt
        self.questions, self._asking = 0, False  # `questions` counts those asked so far
        self._alarm: tuple[float, Callable[[], object]] | None = None
        super().__init__(seconds)

    @property
    def memory(self) -> int:
        """The most bytes that the process may hold."""
        if self._memory is None:
            self._memory = machine.memory_used() + int(SHARE_OF_FREE_MEMORY * machine.memory_free())
        return self._memory

    def tick(self, visits: int = 1) -> None:
        """Count visits, and stop the search if it is past a limit."""
        if (now := self._count(visits)) > self._next_poll:
            self._next_poll = now + POLL_SECONDS
            self.report(self.task, self.fraction)
            if self._alarm and self.elapsed > self._alarm[0]:
                (_, callback), self._alarm = self._alarm, None
                callback()
            self.reserve(0)

    def report(self, task: str, fraction: float | None = None) -> None:
        """Say what is being done and, if known, how much of it is finished."""
        self.task, self.fraction = task, fraction
        if self._progress:
            self._progress(self)
        elif self._bar and self._asking:
            self._bar.show(self.elapsed, task, *self.progress_so_far())

    def progress_so_far(self) -> tuple[float | None, str]:
        """For a progress bar: the share of the task, or else of the time, and the work so far."""
        fraction = self.fraction
        if fraction is None and self.seconds:
            fraction = min(1, 1 - self.seconds_left / self.seconds)
        return fraction, f"{self.visited:,} visited, {self.elapsed:.0f} s"

    def effort(self, engine: str) -> Effort:
        """The fields that every result has."""
        return Effort(
            engine=engine, visited=self.visited, seconds=self.elapsed, stopped=self.stopped
        )

    def room(self) -> int:
        """The bytes that may still be allocated."""
        return self.memory - machine.memory_used()

    def reserve(self, size: int) -> None:
        """Stop the search unless `size` more bytes fit."""
        if size <= self.room():
            return
        gc.collect()  # a solver that is no longer wanted may still hold its tables
        if size > self.room():
            limit, used = map(machine.size_text, (self.memory, machine.memory_used()))
            template = "the memory limit of {limit} was reached, with {used} in use"
            raise Stopped("memory", Message.of(template, limit=limit, used=used))

    @contextmanager
    def question(self) -> Iterator[None]:
        """Start the clock and the count afresh, unless this is part of a larger question."""
        was_asking, self._asking = self._asking, True
        if not was_asking:
            self.questions += 1
            self._restart()
        try:
            yield
        finally:
            self._asking = was_asking
            if self._bar and not was_asking:
                self._bar.close()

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
    def alarm(self, seconds: float, callback: Callable[[], object]) -> Iterator[None]:
        """Call `callback` once, if the block is still running after this long."""
        self._alarm = self.elapsed + seconds, callback
        try:
            yield
        finally:
            self._alarm = None

    def lift_limits(self) -> None:
        """For a copy of the process: drop the limit of time, all trials, and all reporting."""
        self._progress = self._bar = self._alarm = None
        super().__init__(None)

    def _restart(self) -> None:
        super()._restart()
        self.task = "Searching"
        self.fraction = self.stopped = None
        self._next_poll = self._started + POLL_SECONDS
