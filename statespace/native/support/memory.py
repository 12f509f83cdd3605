"""Arrays that one thread writes, kept apart from those of the others."""

import numpy as np

from statespace.core.arrays import WordArray

LINE = 8  # words in a cache line


def private_words(size: int) -> WordArray:
    """Zeros that share no cache line with any other array. Pages take memory once written."""
    return np.zeros(size + 4 * LINE, np.int64)[2 * LINE : -2 * LINE]


def aligned_zeros(size: int) -> WordArray:
    """Words that begin at a cache line. Pages take memory once written."""
    block = np.zeros(size + LINE, np.int64)
    return block[-block.ctypes.data // 8 % LINE :][:size]
