"""A table that finds a row by its key, and never changes. It may be in memory or in a file.

Rows are sorted into buckets by a hash of their keys. The column `buckets` says at which row each
bucket starts, `keys` holds the words of each row, and any other column has one number a row.
Files depend on all of this, the hash included.
"""

from collections.abc import Mapping
from struct import Struct
from typing import NamedTuple, Protocol

from statespace.bits import shift_right, wrap
from statespace.core.arrays import AnyArray
from statespace.core.record import Words

ROWS_A_BUCKET = 16
MULTIPLIER = -0x61C8864680B583EB  # 2**64 divided by the golden ratio, as in Fibonacci hashing


def bucket_of(key: Words, buckets: int) -> int:
    mixed = 0
    for word in key:
        mixed = wrap((mixed ^ word) * MULTIPLIER)
        mixed ^= shift_right(mixed, 32)
    return shift_right(wrap(mixed * MULTIPLIER), 32) * buckets >> 32


def buckets_for(rows: int) -> int:
    return rows // ROWS_A_BUCKET + 1


class Bytes(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> bytes | memoryview: ...


class StoredColumn(NamedTuple):
    kind: str  # a letter of `struct`; numbers are little-endian
    content: Bytes


def column_of(array: AnyArray) -> StoredColumn:
    """A view of a NumPy array."""
    letters_by_size = {"i": " bh i   q", "u": " BH I   Q", "f": "    f   d"}[array.dtype.kind]
    return StoredColumn(letters_by_size[array.itemsize], array.data.cast("B"))


class StaticHashIndex:
    def __init__(self, columns: Mapping[str, StoredColumn]) -> None:
        self.columns, self._keys = columns, columns["keys"].content
        self._cells = {name: Struct(f"<{column.kind}") for name, column in columns.items()}
        self._buckets = len(columns["buckets"].content) // self._cells["buckets"].size - 1
        self.rows = int(self.cell("buckets", self._buckets))
        self.width = len(self._keys) // (8 * self.rows)
        self._key = Struct(f"<{self.width}q")

    def find(self, key: Words) -> int | None:
        """The row that has this key."""
        if len(key) != self.width:
            return None
        bucket, size = bucket_of(key, self._buckets), self._key.size
        first, end = int(self.cell("buckets", bucket)), int(self.cell("buckets", bucket + 1))
        keys, wanted = bytes(self._keys[first * size : end * size]), self._key.pack(*key)
        at = keys.find(wanted)
        while at > 0 and at % size:
            at = keys.find(wanted, at + 1)
        return first + at // size if at >= 0 else None

    def cell(self, name: str, row: int) -> float:
        cell, content = self._cells[name], self.columns[name].content
        number: float = cell.unpack(content[row * cell.size : (row + 1) * cell.size])[0]
        return number
