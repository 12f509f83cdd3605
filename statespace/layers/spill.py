"""Where children wait between the two steps: in memory while it lasts, and then in a file."""

import errno
import os
import threading
from collections.abc import Callable, Iterable
from typing import IO

import numpy as np

from statespace.core.arrays import AnyArray, RowArray
from statespace.core.budget import Budget
from statespace.layers.steps import PartitionedRows


class SharedFile:
    """A file that threads append to, and read from, at once."""

    def __init__(self, file: IO[bytes]) -> None:
        self._descriptor, self._end, self._lock = file.fileno(), 0, threading.Lock()

    def append(self, array: AnyArray) -> int:
        """Write an array at the end, and return its offset."""
        rest = array.ravel().view(np.uint8).data
        with self._lock:
            offset = at = self._end
            self._end += len(rest)
        while rest:
            written = os.pwrite(self._descriptor, rest, at)
            rest, at = rest[written:], at + written
        return offset

    def read_into(self, array: AnyArray, spans: Iterable[tuple[int, int]]) -> None:
        """Fill an array with these ranges of bytes, end to end."""
        rest = array.ravel().view(np.uint8).data
        for start, end in spans:
            while start < end:
                if not (count := os.preadv(self._descriptor, [rest[: end - start]], start)):
                    raise OSError(errno.EIO, "a temporary file was cut short")
                rest, start = rest[count:], start + count


class Spill:
    """Takes a known number of batches of children, from any thread, and gives them back by part."""

    def __init__(
        self, file: IO[bytes], batches: int, parts: int, budget: Budget, keep: int
    ) -> None:
        """`keep` is how many bytes of children may stay in memory."""
        budget.reserve(4 * batches * parts)
        self._file, self._lock = SharedFile(file), threading.Lock()
        self._keep, self._spilled = keep - 4 * batches * parts, 0
        self._held: list[PartitionedRows] = []
        self._offsets = np.empty(batches, np.int64)
        self._starts = np.empty((parts + 1, batches), np.int32)

    def add(self, children: PartitionedRows) -> None:
        with self._lock:
            self._keep -= children.rows.nbytes + children.starts.nbytes
            if self._keep >= 0:
                return self._held.append(children)
            batch, self._spilled = self._spilled, self._spilled + 1
        self._offsets[batch] = self._file.append(children.rows)
        self._starts[:, batch] = children.starts

    def gather(self, part: int, room: Callable[[int], RowArray]) -> RowArray:
        """A part's children, in an array that `room` gives for their number."""
        starts = self._starts[part : part + 2, : self._spilled].astype(np.int64)
        begins, ends = self._offsets[: self._spilled] + 8 * room(0).shape[1] * starts
        pieces, from_file = [c.piece(part) for c in self._held], int((starts[1] - starts[0]).sum())
        children = room(from_file + sum(map(len, pieces)))
        self._file.read_into(children, zip(begins.tolist(), ends.tolist(), strict=True))
        if pieces:
            np.concatenate(pieces, out=children[from_file:])
        return children
