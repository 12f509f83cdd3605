"""Layers and steps on the workers of a Dask cluster.

The client only hands out tasks and hears the sizes of parts; states go from worker to worker. If a
worker dies, Dask works out its parts again from the tasks that made them.
"""

import logging
import signal
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any

import numpy as np

from statespace.compiler.program import Program
from statespace.core.arrays import RowArray
from statespace.core.budget import POLL_SECONDS
from statespace.core.errors import InputError, Stopped
from statespace.core.notes import note
from statespace.layers.search import (
    COPIES,
    MOST_CHILDREN,
    PARTS_PER_THREAD,
    Layer,
    LayeredSearch,
    has_key,
)
from statespace.layers.steps import Steps

try:
    import distributed
    from distributed.versions import VersionMismatchWarning

    from statespace.layers import worker
except ImportError:
    raise InputError('a cluster needs Dask; run pip install "dask[distributed]".') from None

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 10
LEAST_PER_WORKER = 1 << 29  # bytes; one that has compiled the rules holds half of this
POLLS_PER_WORKER_CHECK = 40
MOST_STALLED_CHECKS = 15  # half a minute, in which a paused worker may move its data to disk

Future = Any  # Dask has no types


class ClusterLayers(LayeredSearch[Future]):
    parts_for_speed = 1  # each pair of parts is a task, and tasks are dear

    def __init__(self, program: Program, address: str) -> None:
        self._steps = Steps(program)  # rules that do not compile say so here
        super().__init__(program)
        self.most_children, self._cleanup = MOST_CHILDREN, ExitStack()
        try:
            self._cleanup.enter_context(_without_logging())
            with self.budget.off_the_clock():
                self._client = self._connect(address)
            with self._connected():
                self._begin()
        except BaseException:
            self.close()
            raise

    def next_layer(self, parts: int) -> Layer[Future]:
        submit, last = self._submit, self.kept[-1]
        sources = (part for part, size in zip(last.parts, last.sizes, strict=True) if size)
        with self._connected():
            batches = [submit(worker.expand, self._game, source, parts) for source in sources]
            merged = []
            for part in range(parts):
                self.budget.tick(0)
                pieces = [submit(worker.piece, batch, part) for batch in batches]
                known = [layer.covering(part) for layer in self.kept]
                merged.append(submit(worker.merge, self._game, pieces, known))
            del batches, pieces  # so that workers may drop them as soon as they are used
            sizes = self._result(submit(list, [submit(len, part) for part in merged]))
        self.budget.tick(self.sizes[-1])
        return Layer(last.depth + 1, sizes, merged)

    def read(self, part: Future) -> RowArray:
        with self._connected():
            rows: RowArray = self._result(part)
        return rows

    def holds_start(self, layer: Layer[Future]) -> bool:
        key = self._steps.shape.key
        with self._connected():
            found = [self._submit(has_key, part, key) for part in layer.parts]
            return bool(self._result(self._submit(any, found)))

    def close(self) -> None:
        self._cleanup.close()

    def _begin(self) -> None:
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        self.least_parts = PARTS_PER_THREAD * max(1, sum(w["nthreads"] for w in workers))
        for facts in workers:
            if limit := facts["memory_limit"]:
                room = limit // (4 * facts["nthreads"] * COPIES * self.start.nbytes)
                self.most_children = max(1, min(self.most_children, room))
        self._game = self._submit(worker.PickledGame, *worker.pickled_game(self.program))
        self.sizes, self.kept = [1], [Layer(0, [1], [self._submit(np.array, self.start.tolist())])]

    def _submit(self, function: Callable[..., object], *arguments: object) -> Future:
        return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Future) -> Any:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        polls, has_workers, stalls = 0, True, Counter[str]()
        while not done.wait(POLL_SECONDS):
            self.budget.tick(0)
            if self._client.status != "running":
                raise distributed.CancelledError
            if (polls := polls + 1) % POLLS_PER_WORKER_CHECK == 0:
                had_workers, has_workers = has_workers, bool(self._client.nthreads())
                if had_workers and not has_workers:
                    note("The cluster has no workers; waiting for one.")
                self._count_stall(stalls)
        failure = future.exception()
        if isinstance(failure, worker.RulesFailed):
            cause, rows = failure.args
            self._steps.children(rows.copy())  # here the rules can show their line and the state
            raise InputError(f"the rules failed on a worker, but not here: {cause}")
        if isinstance(failure, distributed.KilledWorker):
            raise Stopped("memory", "workers keep dying, perhaps for lack of memory")
        if failure and not isinstance(failure, InputError | MemoryError):
            cause = f"{type(failure).__name__}: {failure}".splitlines()[0]
            raise InputError(f"a worker failed ({cause}); each needs {worker.software()}.")
        return future.result()

    def _count_stall(self, stalls: Counter[str]) -> None:
        """Dask pauses a worker at 80% of its memory, and would wait for ever if that stays so."""
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        is_paused = any(facts["status"] == "paused" for facts in workers)
        is_busy = any(facts["metrics"].get("task_counts", {}).get("executing") for facts in workers)
        if is_busy or not is_paused:
            stalls.clear()
            return
        stalls[waiting := str(self._client.processing())] += 1  # any progress changes this
        if stalls[waiting] > MOST_STALLED_CHECKS:
            raise Stopped(
                "memory", "Dask has paused the workers, since their memory is nearly full"
            )

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask tells of a lost scheduler in many ways, some of them a bare `Exception`."""
        try:
            yield
        except Exception as problem:
            is_cut_off = isinstance(problem, OSError | distributed.CancelledError)
            if is_cut_off or self._client.status != "running":
                raise Stopped("cluster", "the connection to the cluster was lost") from None
            raise

    def _connect(self, address: str) -> Any:
        target: Any = address
        if address == "local":
            workers = max(1, min(self.budget.threads, self.budget.room() // LEAST_PER_WORKER))
            self.budget.reserve(workers * LEAST_PER_WORKER)
            with _children_ignoring_interrupts():
                target = distributed.LocalCluster(
                    n_workers=workers,
                    threads_per_worker=1,
                    memory_limit=self.budget.room() // workers,
                    host=LOOPBACK,
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
                    silence_logs=logging.CRITICAL,
                )
                self._cleanup.enter_context(target)
        try:
            client = distributed.Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as problem:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {problem}.") from None
        return self._cleanup.enter_context(client)


@contextmanager
def _children_ignoring_interrupts() -> Iterator[None]:
    """Processes started in this block ignore Ctrl-C, which is the client's to answer."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def _without_logging() -> Iterator[None]:
    """Dask would log, with tracebacks, all the troubles that the search reports in a line."""
    loggers = list(map(logging.getLogger, ["distributed", "distributed.client", "tornado"]))
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
