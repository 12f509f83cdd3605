"""States as rows of an array, for kernels."""

import numpy as np

from statespace.bits import put, shift_right, wrap
from statespace.core.arrays import IntArray, WordArray
from statespace.core.errors import OutOfRange
from statespace.core.record import Words

LARGEST = 1 << 52
POSITIVE = (1 << 62) - 1  # as a mask, it spares a later division or slice a look at the sign
GOLDEN = -0x61C8864680B583EB  # 2**64 divided by the golden ratio

unsigned = np.uint64  # as an index, it spares the check for a negative one


def load(rows: WordArray, row: int, like: Words) -> Words:
    """The state in a row. `like` is any state of the same width, which gives Numba the type."""
    for at in range(len(like)):
        like = put(like, at, rows[unsigned(row * len(like) + at)])
    return like


def store(rows: WordArray, row: int, words: Words) -> None:
    for at in range(len(words)):
        rows[unsigned(row * len(words) + at)] = words[at]


def words_at(rows: WordArray, row: int, width: int) -> Words:
    """`load` for Python."""
    return tuple(rows[row * width : (row + 1) * width].tolist())


def narrowed(numbers: IntArray) -> IntArray:
    """Whole numbers, in the narrowest signed type that holds them all."""
    return numbers.astype(np.min_scalar_type(-int(np.abs(numbers).max()) - 1))


def whole(number: int) -> int:
    """Points or a cost from the rules, which must be whole and leave room for sums."""
    if not -LARGEST <= number <= LARGEST or number != int(number):
        raise OutOfRange("score, payoff or cost, whose sums must be whole and within 2**52")
    return int(number)


def price(cost: int) -> int:
    if cost < 0:
        raise OutOfRange("cost, which must be 0 or more")
    return whole(cost)


def mix(words: Words) -> int:
    """A hash, all of whose bits are well mixed."""
    mixed = 0
    for word in words:
        mixed = wrap((mixed ^ word) * GOLDEN)
        mixed ^= shift_right(mixed, 32)
    mixed = wrap(mixed * GOLDEN)
    return mixed ^ shift_right(mixed, 32)


def scale(mixed: int, count: int) -> int:
    """Map a hash evenly onto `range(count)`, for counts up to 2**32."""
    return shift_right(shift_right(mixed, 32) * count, 32)
