"""Run kernels on threads, while the calling thread minds the budget and takes Ctrl-C."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from statespace.compiler.words import Array
from statespace.core.budget import POLL_SECONDS, Budget

T = TypeVar("T")


def run_together(jobs: Sequence[Callable[[], T]], halt: Array, poll: Callable[[], None]) -> list[T]:
    """Run each job on a thread, and call `poll` now and then until all have returned.

    Jobs must return soon after `halt[0]` is set, which happens if one of them or `poll` raises.
    """
    halt[0] = 0
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            futures = [pool.submit(job) for job in jobs]
            while True:
                done, running = wait(futures, POLL_SECONDS, FIRST_EXCEPTION)
                if not running:
                    return [future.result() for future in futures]
                for future in done:
                    future.result()
                poll()
        finally:
            halt[0] = 1


def share_out(
    work: Callable[[T, int], object],
    tasks: Iterable[T],
    budget: Budget,
    visits: Callable[[T], int] = lambda task: 0,
) -> None:
    """Call `work(task, thread)` for each of some short tasks, on all of the budget's threads."""
    halt, waiting, finished = [0], deque(tasks), deque[T]()

    def job(thread: int) -> None:
        while not halt[0]:
            try:
                task = waiting.popleft()
            except IndexError:
                return
            work(task, thread)
            finished.append(task)

    def poll() -> None:
        budget.tick(sum(visits(finished.popleft()) for _ in range(len(finished))))

    threads = range(min(budget.threads, len(waiting)))
    if len(threads) > 1:
        run_together([partial(job, thread) for thread in threads], halt, poll)
    while waiting:
        work(task := waiting.popleft(), 0)
        budget.tick(visits(task))
    poll()
