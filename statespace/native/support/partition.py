"""Group rows by the hash of their keys, with a counting sort, so that threads can share them."""

from statespace.bits import shift_right, wrap
from statespace.compiler.words import GOLDEN, load, mix, store, unsigned
from statespace.core.arrays import IntArray, WordArray
from statespace.native.support.shape import Shape, key_in

MOST_PARTS = 1 << 16


def part_of(rows: WordArray, row: int, shape: Shape, parts: int) -> int:
    """Which of a power of two of parts holds a row. Stored layers depend on these formulas.

    With twice as many parts, part `p` splits into `p` and `p + parts`.
    """
    key = key_in(rows, row, shape)
    if len(shape.row) > 1:
        return mix(key) & parts - 1
    return shift_right(wrap((key[0] ^ shift_right(key[0], 32)) * GOLDEN), 48) & parts - 1


def partition(
    shape: Shape, rows: WordArray, out: WordArray, starts: WordArray, places: IntArray
) -> None:
    """Copy rows into `out`, part after part, and keep their order within each part.

    `starts` gets where each part begins, and then the number of rows. `places` gets where each row
    went, unless it is empty.
    """
    parts, count = len(starts) - 1, len(rows) // len(shape.row)
    for part in range(parts + 1):
        starts[part] = 0
    for row in range(count):
        starts[unsigned(part_of(rows, row, shape, parts))] += 1
    for part in range(parts):
        starts[part + 1] += starts[part]
    for row in range(count - 1, -1, -1):
        home = unsigned(part_of(rows, row, shape, parts))
        place = starts[home] = starts[home] - 1
        store(out, place, load(rows, row, shape.row))
        if len(places):
            places[unsigned(row)] = place
