"""Share a long run of small positions over the cores, in forked processes that keep the solver."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from cli.printing.terminal import bar
from cli.verbs.solve.answer import CaseAnswer
from cli.verbs.solve.cases import Case
from statespace import Budget, listening
from statespace.core.machine import memory_used

SMALL = 0.25  # seconds; a position that takes longer is left to the caller, with all the cores
CHUNK = 16
PR_SET_PDEATHSIG = 1  # Linux's request for a signal when the parent dies

WorkerAnswer = tuple[CaseAnswer, list[str]]  # with the notes that it gave

_work: list[tuple[Callable[[Case], CaseAnswer], Sequence[Case], Budget]] = []  # a fork inherits it


def workers_for(budget: Budget) -> int:
    """Only on Linux is it safe to fork, and each copy may come to need all that this one holds."""
    return min(budget.threads, budget.room() // memory_used()) if sys.platform == "linux" else 0


def shared_out(
    answer: Callable[[Case], CaseAnswer], cases: Sequence[Case], budget: Budget
) -> Iterator[WorkerAnswer | None]:
    """The cases' answers in order, as far as a worker found them quickly and without a fault."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    _work[:] = [(answer, cases, budget)]
    sys.stdout.flush()  # or each copy would print it again
    bar.close()
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(max(1, workers_for(budget)), context, _begin, (os.getpid(),))
    others = set(multiprocessing.active_children())
    try:
        with suppress(BrokenExecutor):
            yield from pool.map(_try, range(len(cases)), chunksize=CHUNK)
    except BaseException:  # such as Ctrl-C; a worker may be in a rule that never returns
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(parent: int) -> None:
    from ctypes import CDLL

    CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if os.getppid() != parent:  # it died before we asked
        os._exit(1)
    gc.freeze()  # a collection would copy every page that it looks at
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process takes Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    bar.enabled, _work[0][2].threads = False, 1


def _try(number: int) -> WorkerAnswer | None:
    answer, cases, budget = _work[0]
    notes: list[str] = []
    with (
        suppress(Exception),
        listening(notes.append),
        budget.question(),
        budget.trial(seconds=SMALL),
    ):
        found = answer(cases[number])
        return None if found.stopped else (found, notes)
    return None
