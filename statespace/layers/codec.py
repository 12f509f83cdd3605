"""Sorted words as bytes: each is stored as its difference from the one before, starting from 0.

A difference, taken modulo 2**64, is cut into groups of 7 bits, lowest first. Each group is a byte,
whose top bit says that another follows. Wider rows are in the order of a hash, so their differences
are no smaller than they are; those are stored as they stand, each word's lowest byte first.
"""

import numpy as np

from statespace.bits import shift_right, wrap
from statespace.compiler.kernels import compiled
from statespace.core.arrays import ByteArray, RowArray, WordArray
from statespace.core.budget import Budget

MOST_BYTES = 10  # for one word


def encode(words: WordArray, raw: ByteArray) -> int:
    length = last = 0
    for at in range(len(words)):
        word = words[at]
        gap, last = wrap(word - last), word
        while gap >> 7:
            raw[length] = gap & 127 | 128
            gap, length = shift_right(gap, 7), length + 1
        raw[length] = gap
        length += 1
    return length


def decode(raw: ByteArray, words: WordArray) -> None:
    """Bytes that passed their checksum hold exactly as many words as there is room for."""
    count = word = shift = 0
    for byte in raw:  # written without a branch, since the lengths cannot be guessed
        word = wrap(word + ((int(np.int64(byte)) & 127) << shift))
        words[count] = word
        more = int(np.int64(byte)) >> 7
        count, shift = count + 1 - more, (shift + 7) * more


class Codec:
    def __init__(self, width: int, budget: Budget) -> None:
        self._width = width
        words, raw = np.zeros(0, np.int64), np.zeros(0, np.uint8)
        self._encode = compiled(encode, (words, raw), budget)
        self._decode = compiled(decode, (raw, words), budget)

    def encode(self, rows: RowArray) -> ByteArray:
        if self._width > 1:
            return rows.astype("<i8", copy=False).ravel().view(np.uint8)
        raw = np.empty(MOST_BYTES * len(rows), np.uint8)
        return raw[: self._encode(rows.ravel(), raw)]

    def decode(self, raw: ByteArray, count: int) -> RowArray:
        if self._width > 1:
            return raw.view("<i8").astype(np.int64, copy=False).reshape(count, self._width)
        rows = np.empty((count, 1), np.int64)
        self._decode(raw, rows.ravel())
        return rows
