"""The level at which the threads of IDA* share out a pass."""

from types import SimpleNamespace

import numpy as np

from statespace import Budget
from statespace.native.idastar.passes import STATES_TO_SHARE, Passes

THREADS = 16
WIDE = STATES_TO_SHARE * THREADS


def split_after(split, totals):
    """`totals` are those of one thread. The levels below the split are divided evenly."""
    passes = Passes(None, Budget(threads=THREADS), None)
    passes.split = split
    return passes._split_after([SimpleNamespace(totals=np.array(totals))] * THREADS)


def test_a_level_that_is_too_narrow_for_many_threads_gives_way_to_a_deeper_one():
    assert split_after(2, [1, 18, 243, 200, WIDE // THREADS, WIDE]) == 4


def test_the_split_moves_up_once_a_higher_level_is_wide_enough():
    assert split_after(3, [1, WIDE - 1, WIDE, 9 * WIDE, WIDE]) == 2
