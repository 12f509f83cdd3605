"""A binary heap in an array. An entry is three words, and the least in their order comes first."""

from statespace.bits import prefetch
from statespace.compiler.words import load, store
from statespace.core.arrays import WordArray
from statespace.core.record import Words

ENTRY = 0, 0, 0


def precedes(one: Words, other: Words) -> bool:
    """The order of tuples, without a branch that the processor would have to guess."""
    rest = (one[1] < other[1]) | (one[1] == other[1]) & (one[2] < other[2])
    return (one[0] < other[0]) | (one[0] == other[0]) & rest


def sift_up(heap: WordArray, at: int, entry: Words) -> None:
    """Put an entry in the gap at `at`, or as far above it as it belongs."""
    while at and precedes(entry, load(heap, at - 1 >> 1, entry)):
        store(heap, at, load(heap, at - 1 >> 1, entry))
        at = at - 1 >> 1
    store(heap, at, entry)


def take_first(heap: WordArray, size: int) -> Words:
    """Take the first entry, let the gap sink to the bottom, and fill it with the last entry."""
    first, at, last = load(heap, 0, ENTRY), 0, size - 1
    while 2 * at + 2 < last:
        prefetch(heap, len(ENTRY) * (4 * at + 3))
        right = precedes(load(heap, 2 * at + 2, ENTRY), load(heap, 2 * at + 1, ENTRY))
        store(heap, at, load(heap, 2 * at + 1 + right, ENTRY))
        at = 2 * at + 1 + right
    if 2 * at + 1 < last:
        store(heap, at, load(heap, 2 * at + 1, ENTRY))
        at = 2 * at + 1
    sift_up(heap, at, load(heap, last, ENTRY))
    return first
