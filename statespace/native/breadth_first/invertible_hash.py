"""A hash that loses nothing, so that a table can store it in place of a key's first word.

Keys are taken *relative* to the start's, so a bit that never varies is 0. The first word's other
bits are moved together, and mixed by steps that can be undone. So the hash has only as many bits
as vary, however the layout pads its fields. They are the top bits of a word.
"""

from typing import NamedTuple

from statespace.bits import put, shift_right, wrap
from statespace.compiler.words import GOLDEN, mix
from statespace.core.record import Words

INVERSE = wrap(pow(GOLDEN, -1, 1 << 64))
FEWEST_BITS = 16
FEWEST_WITH_MORE_WORDS = 40  # which must spread the keys even if the first word hardly varies


class InvertibleHash(NamedTuple):
    origin: Words
    varying: Words  # the bits of a relative key that may be set
    shifted: Words  # the bits that move down 1 place; then those that move 2, 4, ... 32 places
    spare: int  # bits below the hash


def hash_for(origin: Words, varying: Words) -> InvertibleHash:
    places = [at for at in range(64) if varying[0] >> at & 1]
    shifted = [0] * 6
    for rank, place in enumerate(places):
        for step in range(6):
            if place - rank >> step & 1:
                shifted[step] |= 1 << place
                place -= 1 << step
    width = max(len(places), FEWEST_BITS if len(origin) == 1 else FEWEST_WITH_MORE_WORDS)
    return InvertibleHash(origin, varying, tuple(map(wrap, shifted)), 64 - width)


def relative(key: Words, origin: Words) -> Words:
    """This is its own inverse."""
    for at in range(len(key)):
        key = put(key, at, key[at] ^ origin[at])
    return key


def hashed(function: InvertibleHash, key: Words) -> int:
    """The hash of a relative key. The shifts are "compress", from Warren's Hacker's Delight."""
    word, places = key[0], 1
    for mask in function.shifted:
        word, places = word & ~mask | shift_right(word & mask, places), 2 * places
    word = wrap(word << function.spare) ^ _salt(function, key)
    return _fold(function, wrap(_fold(function, wrap(word * GOLDEN)) * GOLDEN))


def unhashed(function: InvertibleHash, word: int, rest: Words) -> Words:
    """The relative key that has this hash, and all but the first word of `rest`."""
    word = wrap(_fold(function, wrap(_fold(function, word) * INVERSE)) * INVERSE)
    word, places = shift_right(word ^ _salt(function, rest), function.spare), 32
    for mask in function.shifted[::-1]:
        word, places = word & ~mask | wrap(word << places) & mask, places >> 1
    return put(rest, 0, word & function.varying[0])


def _salt(function: InvertibleHash, key: Words) -> int:
    """What the other words add."""
    return mix(put(key, 0, 0)) & -1 << function.spare if len(key) > 1 else 0


def _fold(function: InvertibleHash, word: int) -> int:
    """Mix the upper half into the lower. This is its own inverse."""
    return word ^ shift_right(word, 65 - function.spare >> 1) & -1 << function.spare
