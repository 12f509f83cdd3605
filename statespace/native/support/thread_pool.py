"""Run kernels on other threads, while the calling thread checks the budget and takes Ctrl-C.

Machine code cannot be interrupted, and a game's rule may loop for ever. So a kernel with rules in
it never runs on the calling thread, and one that ignores the request to stop is *abandoned*: the
caller goes on without it. Its thread keeps its arrays alive, but does not keep the process alive.
"""

import ctypes
import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TypeVar

from more_itertools import chunked

from statespace.core.arrays import WordArray
from statespace.core.budget import POLL_SECONDS, Budget, abandoned_threads

T = TypeVar("T")

PATIENCE = 1.0  # seconds that a job has to return, once it is asked to
TASKS_IN_A_ROW = 8  # for a single thread; to wake it for each would take too long


class _PooledThread(Thread):
    """Runs what is put in its inbox, until that is None. To wake it is quicker than to start it."""

    def __init__(self) -> None:
        super().__init__(name="statespace-kernel", daemon=True)
        self.inbox = SimpleQueue[Callable[[], None] | None]()
        self.start()

    def run(self) -> None:
        while job := self.inbox.get():
            job()
            del job  # it may hold large arrays

    def abandon(self) -> None:
        """If the kernel ever returns, the rest of its job is skipped and the thread ends."""
        abandoned_threads.append(self)
        identity, error = ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, error)
        self.inbox.put(None)


_idle: list[_PooledThread] = []


def _idle_thread() -> _PooledThread:
    try:
        return _idle.pop()
    except IndexError:
        return _PooledThread()


def _end_idle_threads() -> None:
    with suppress(IndexError):
        while thread := _idle.pop():
            thread.inbox.put(None)
            thread.join()


if hasattr(os, "register_at_fork"):  # a child process inherits the list, but not its threads
    os.register_at_fork(before=_end_idle_threads, after_in_child=_idle.clear)


def run_jobs(
    jobs: Sequence[Callable[[], T]],
    halt: Callable[[], None],
    poll: Callable[[], None],
    interval: float = POLL_SECONDS,
) -> list[T]:
    """Run each job on a thread, and call `poll` at intervals until all have returned.

    If a job or `poll` raises, `halt` is called, which must make the other jobs return soon.
    """
    results: dict[int, T] = {}
    running: dict[int, _PooledThread] = {}
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def run(number: int, job: Callable[[], T], thread: _PooledThread) -> None:
        ending = None
        try:
            results[number] = job()
        except BaseException as error:
            ending = error
        if running.pop(number, None):  # or else it has been abandoned
            _idle.append(thread)
        endings.put(ending)

    try:
        for number, job in enumerate(jobs):
            running[number] = thread = _idle_thread()
            thread.inbox.put(partial(run, number, job, thread))
        for _ in jobs:
            if error := _next_ending(endings, poll, interval):
                raise error
        return [results[number] for number in range(len(jobs))]
    except BaseException:
        try:
            halt()
            deadline = monotonic() + PATIENCE
            while running and monotonic() < deadline:
                with suppress(Empty):
                    endings.get(timeout=POLL_SECONDS)
        finally:
            for number in range(len(jobs)):
                if late := running.pop(number, None):
                    late.abandon()
        raise


def _next_ending(
    endings: SimpleQueue[BaseException | None], poll: Callable[[], None], interval: float
) -> BaseException | None:
    while True:
        try:
            return endings.get(timeout=interval)
        except Empty:
            pass
        poll()


def run_briefly(job: Callable[[], T], budget: Budget) -> T:
    """Run a job that should take a moment. The limits are looked at only if it takes longer."""
    return run_jobs([job], lambda: None, partial(budget.tick, 0), PATIENCE)[0]


def run_together(
    jobs: Sequence[Callable[[], T]], halt: WordArray | list[int], poll: Callable[[], None]
) -> list[T]:
    """Run each job on a thread, and call `poll` now and then until all have returned.

    Jobs must return soon after `halt[0]` is set, which happens if one of them or `poll` raises.
    """

    def raise_flag() -> None:
        halt[0] = 1

    halt[0] = 0
    return run_jobs(jobs, raise_flag, poll)


def share_out(
    work: Callable[[T, int], object],
    tasks: Iterable[T],
    budget: Budget,
    visits: Callable[[T], int] = lambda task: 0,
) -> None:
    """Call `work(task, thread)` for each of some short tasks, on all of the budget's threads."""
    waiting, finished = deque[T](), deque[T]()

    def job(thread: int) -> None:
        while True:
            try:
                task = waiting.popleft()
            except IndexError:
                return
            work(task, thread)
            finished.append(task)

    def count_visits() -> None:
        budget.tick(sum(visits(finished.popleft()) for _ in range(len(finished))))

    # A single thread's visits are counted at fixed places, so that a limit on them is repeatable.
    is_alone = budget.threads == 1
    poll = partial(budget.tick, 0) if is_alone else count_visits
    for group in chunked(tasks, TASKS_IN_A_ROW) if is_alone else [tasks]:
        waiting.extend(group)
        threads = range(min(budget.threads, len(waiting)))
        run_jobs([partial(job, thread) for thread in threads], waiting.clear, poll)
        count_visits()
