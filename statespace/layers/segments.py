"""Stretches of a bitmap, and the kernel that turns their bits back into states."""

from typing import NamedTuple

import numpy as np

from statespace.bits import lowest
from statespace.compiler import hooks
from statespace.compiler.words import POSITIVE, store, unsigned
from statespace.core.arrays import WordArray


class Segment(NamedTuple):
    """A stretch of a bitmap."""

    words: WordArray
    first: int  # the number of its first bit


def size_of(segment: Segment) -> int:
    """How many of its bits are set."""
    return int(np.bitwise_count(segment.words.view(np.uint64)).sum())


def decode(data: object, segment: Segment, numbers: WordArray, states: WordArray) -> None:
    """Write the number of each bit that is set into `numbers`, and its state into `states`."""
    count = 0
    for at in range(len(segment.words)):
        word = segment.words[at]
        while word:
            numbers[unsigned(count)] = segment.first + 64 * at + lowest(word)
            count, word = count + 1, word & word - 1
    for at in range(count):  # a loop of its own can work on several states at once
        store(states, at, hooks.state_at(data, numbers[at] & POSITIVE))
