"""Layers and steps on the workers of a Dask cluster.

The client only hands out tasks and hears the sizes of parts; states go from worker to worker. If a
worker dies, Dask works out its parts again from the tasks that made them.
"""

import logging
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from multiprocessing import resource_tracker
from typing import Any

import numpy as np

from statespace.compiler.records import native_data
from statespace.compiler.words import Array
from statespace.core.blame import blame, is_users_own
from statespace.core.budget import POLL_SECONDS, Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.notes import note
from statespace.core.rules import AnyRules, PackedState, Rules
from statespace.layers.layered import BYTES_PER_CHILD, MOST_CHILDREN, PARTS_PER_THREAD, Layer, Place
from statespace.layers.steps import Children, Steps

try:
    import cloudpickle
    import distributed
except ImportError:
    raise InputError('a cluster needs Dask; install it with pip install ".[cluster]".') from None

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 10
LEAST_PER_WORKER = 1 << 28  # bytes
POLLS_PER_ROLL_CALL = 40


class _RulesFailed(Exception):
    """Its argument is the state that the rules failed on, so that the client can run them again."""


class OnCluster(Place):
    name = "native-dask"
    parts_for_speed = 1  # each pair of parts is a task, and tasks are dear

    def __init__(self, rules: AnyRules, budget: Budget, address: str) -> None:
        self._program = Steps(rules, budget).program  # rules that do not compile say so here
        super().__init__(rules, budget)
        self.most_children, self._cleanup = MOST_CHILDREN, ExitStack()
        try:
            with budget.excused():
                self._client = self._connect(address)
        except BaseException:
            self.close()
            raise
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        self.least_parts = PARTS_PER_THREAD * max(1, sum(w["nthreads"] for w in workers))
        for worker in workers:
            if limit := worker["memory_limit"]:
                room = limit // (4 * worker["nthreads"] * BYTES_PER_CHILD)
                self.most_children = max(1, min(self.most_children, room))
        self._rules = self._submit(bytes, _pickled(rules))
        self.sizes, self.kept = [1], [Layer(0, [1], [self._submit(np.array, list(rules.start))])]

    def next_layer(self, parts: int) -> Layer:
        submit, last = self._submit, self.kept[-1]
        sources = (part for part, size in zip(last.parts, last.sizes, strict=True) if size)
        batches = [submit(_expand, self._rules, source, parts) for source in sources]
        merged = []
        for part in range(parts):
            self.budget.tick(0)
            pieces = [submit(_piece, batch, part) for batch in batches]
            known = [layer.covering(part) for layer in self.kept]
            merged.append(submit(_merge, self._rules, pieces, known))
        del batches, pieces  # so that workers may drop them as soon as they are used
        sizes = self._result(submit(list, [submit(len, part) for part in merged]))
        self.budget.tick(self.sizes[-1])
        return Layer(last.depth + 1, sizes, merged)

    def read(self, part: Any) -> Array:
        return self._result(part)

    def close(self) -> None:
        self._cleanup.close()

    def _submit(self, function: Any, *arguments: Any) -> Any:
        return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Any) -> Any:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        polls, has_workers = 0, True
        while not done.wait(POLL_SECONDS):
            self.budget.tick(0)
            if (polls := polls + 1) % POLLS_PER_ROLL_CALL == 0 and self._client.status == "running":
                had_workers, has_workers = has_workers, bool(self._client.nthreads())
                if had_workers and not has_workers:
                    note("The cluster has no workers; waiting for one.")
        try:
            if isinstance(failure := future.exception(), _RulesFailed):
                with self._program.replaying([failure.args]):
                    raise failure
            return future.result()
        except distributed.KilledWorker:
            raise Stopped("memory", "workers keep dying, perhaps for lack of memory") from None
        except distributed.CancelledError:
            raise Stopped("cluster", "the connection to the cluster was lost") from None

    def _connect(self, address: str) -> Any:
        target: Any = address
        if address == "local":
            workers = self.budget.threads
            self.budget.reserve(workers * LEAST_PER_WORKER)
            with _deaf_children():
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
def _deaf_children() -> Iterator[None]:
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


def _pickled(rules: AnyRules) -> bytes:
    """The rules that the steps need. A user's own modules go along, as workers do not have them."""
    needed = Rules(
        data=native_data(rules.data),
        start=rules.start,
        max_moves=rules.max_moves,
        moves=rules.moves,
        apply=rules.apply,
    )
    with ExitStack() as registered:
        for name, module in list(sys.modules.items()):
            path = vars(module).get("__file__") if hasattr(module, "__dict__") else None
            if path and is_users_own(path) and getattr(module, "__name__", None) == name:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(needed))


@lru_cache(maxsize=4)
def _steps(pickled: bytes) -> Steps:
    return Steps(cloudpickle.loads(pickled), Budget())


def _expand(pickled: bytes, states: Array, parts: int) -> Children:
    steps, states = _steps(pickled), _writable(states)
    try:
        return steps.expand(states, parts)
    except MemoryError:
        raise
    except Exception as problem:
        if not isinstance(state := blame(problem).state, PackedState):
            raise
        raise _RulesFailed(*state.words) from None


def _piece(children: Children, part: int) -> Array:
    return children.piece(part).copy()


def _merge(pickled: bytes, pieces: Sequence[Array], known: Sequence[Array]) -> Array:
    steps = _steps(pickled)
    return steps.merge(steps.gather(pieces), map(_writable, known))


def _writable(states: Array) -> Array:
    """An array from the network may be read-only or unaligned, which is another type to Numba."""
    return np.require(states, requirements=["C", "A", "W"])
