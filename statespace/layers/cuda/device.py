"""A graphics card with a game's rules on it."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba import cuda

from statespace.compiler.diagnosis import why_not_compiled
from statespace.core.arrays import RowArray
from statespace.core.errors import InputError, Stopped
from statespace.layers.cuda import kernels
from statespace.layers.cuda.porting import Ported, Porter
from statespace.layers.indexing import wrong_index
from statespace.layers.steps import Steps
from statespace.layers.unsorted import in_order

THREADS, MOST_BLOCKS = 256, 1 << 13
SHARE_OF_CARD = 0.9  # of its free memory
MOST_ON_SIMULATOR = 1 << 30  # bytes; it claims to have no end of them
COMPARED = 64  # states of each layer, whose children are held against the processor's
# Numba's own errors have a code, but those of `cuda.core` have only a message. All name the cause.
OUT_OF_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation"

DeviceArray = Any  # flat; numba-cuda has no types


class Device:
    """`steps` are the processor's, which are compared with the rules in Python."""

    def __init__(self, steps: Steps) -> None:
        if not cuda.is_available():
            raise InputError("native-cuda needs an NVIDIA card and its driver, and found none.")
        self.steps, self.program, self.shape = steps, steps.program, steps.shape
        self._porter, self._lock = Porter(self.program.rules), threading.RLock()
        with self.in_use():
            self.data = _uploaded(self.program.data)
            self.room = free_memory(self.program.most_moves)
        row_of = kernels.with_key if self.program.has_symmetry else kernels.whole
        nothing = self.empty(0)
        expand = kernels.expanding(self.program.most_moves, row_of)
        self._expand = self.compile(expand, self.data, self.shape, *[nothing] * 3)
        self._clear = self.compile(kernels.clear, nothing)

    def compile(self, kernel: kernels.Kernel, *idle: object) -> Ported:
        """Compile a kernel by running it on arguments that give it nothing to do."""
        ported = self._porter.kernel(kernel)
        try:
            with self.program.budget.off_the_clock():
                self.run(ported, 1, *idle)
        except (Stopped, InputError):
            raise
        except Exception as problem:  # Numba raises many kinds, not all of them its own
            cause = why_not_compiled(problem, self._porter.functions())
            raise InputError(f"the rules do not compile for the card, in {cause}.") from None
        return ported

    def run(self, kernel: Ported, tasks: int, *arguments: object) -> None:
        threads = min(THREADS, max(1, tasks))
        with self.in_use(), warnings.catch_warnings(action="ignore"):  # of small grids
            kernel[min(MOST_BLOCKS, max(1, -(-tasks // threads))), threads](*arguments)

    def append(self, kernel: Ported, tasks: int, most: int, *arguments: object) -> DeviceArray:
        """What a kernel appends, which is at most so many rows."""
        width = len(self.shape.row)
        out, status = self.empty(most * width), self.zeros(2 + len(self.shape.state))
        self.run(kernel, tasks, *arguments, out, status)
        count, fault, *state = status.copy_to_host().tolist()
        if fault == kernels.WRONG_INDEX:
            raise wrong_index(self.program, tuple(state))
        if fault:
            raise InputError(f"the state with the words {state} has more moves than max_moves.")
        return out[: count * width]

    def children(self, rows: RowArray) -> RowArray:
        most = len(rows) * self.program.most_moves
        with self.in_use():
            given = self.data, self.shape, self.upload(rows)
            return self.download(self.append(self._expand, len(rows), most, *given))

    def compare(self, rows: RowArray) -> None:
        """Rules cannot raise on a card, and its arithmetic is its own: check some of a layer."""
        rows = np.ascontiguousarray(rows[:COMPARED])
        if not np.array_equal(in_order(self.steps.children(rows)), in_order(self.children(rows))):
            raise InputError("the rules give other states on the card than on the processor.")

    def empty(self, words: int) -> DeviceArray:
        with self.in_use():
            return cuda.device_array(max(1, words), np.int64)[:words]

    def zeros(self, words: int) -> DeviceArray:
        self.run(self._clear, words, array := self.empty(words))
        return array

    def upload(self, rows: RowArray) -> DeviceArray:
        with self.in_use():
            return cuda.to_device(rows.ravel())

    def download(self, words: DeviceArray) -> RowArray:
        array = words.copy_to_host() if len(words) else np.empty(0, np.int64)
        return array.reshape(-1, len(self.shape.row))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """By one thread at a time, so that its pieces have the card's memory to themselves."""
        try:
            with self._lock:
                yield
        except Exception as problem:
            if not any(name in str(problem) for name in OUT_OF_MEMORY):
                raise
            raise Stopped("memory", "the card ran out of memory") from None


def free_memory(most_moves: int) -> int:
    """The bytes that are left for rows and bitmaps.

    The driver keeps a local array of moves for each thread that the card could run at once.
    """
    context = cuda.current_context()
    if not np.isfinite(free := context.get_memory_info().free):
        return MOST_ON_SIMULATOR
    threads = context.device.MULTIPROCESSOR_COUNT * context.device.MAX_THREADS_PER_MULTIPROCESSOR
    if (room := int(SHARE_OF_CARD * free) - 8 * most_moves * threads) <= 0:
        raise Stopped("memory", f"the card has no room for {most_moves:,} moves in each thread")
    return int(room)


def _uploaded(data: Any) -> Any:
    if isinstance(data, tuple):
        values = map(_uploaded, data)
        return type(data)(*values) if hasattr(data, "_fields") else tuple(values)
    return cuda.to_device(np.array(data)) if isinstance(data, np.ndarray) else data
