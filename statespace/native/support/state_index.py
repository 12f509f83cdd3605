"""The one index of states: it numbers them in the order found. Threads share it without locks.

States stand in one array, and a hash table with linear probing leads from a key to its number. An
empty slot of that table is 0, and any other is

    | the top half of the key's hash | the number plus 1, or PENDING while that is being written |

A state's key is the state itself, unless symmetric states count as one.
"""

from typing import NamedTuple

import numpy as np

from statespace.bits import prefetch
from statespace.compiler.intrinsics import atomic_load, atomic_store, swap_if
from statespace.compiler.kernels import compiled
from statespace.compiler.words import load, mix, scale, store, unsigned
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.core.errors import Reason, Stopped
from statespace.core.record import Words
from statespace.native.support.atomics import fetch_add
from statespace.native.support.memory import private_words
from statespace.native.support.thread_pool import share_out

MOST_STATES = (1 << 31) - 1
NUMBER = PENDING = (1 << 32) - 1
ABSENT = -1
AHEAD = 16  # keys whose slots are on their way into the cache
REHASHED_AT_ONCE = 1 << 18


class StateIndex(NamedTuple):
    """Whoever adds to it must see that the arrays have room."""

    size: WordArray  # one number: how many states there are
    states: WordArray
    keys: WordArray  # the same array as `states`, unless there is symmetry
    slots: WordArray
    is_shared: bool  # whether several threads add to it, which needs the slower atomic instructions


def home_of(index: StateIndex, hashed: int) -> int:
    return scale(hashed, len(index.slots))


def slot_after(index: StateIndex, at: int) -> int:
    return at + 1 if at + 1 < len(index.slots) else 0


def prefetch_slot(index: StateIndex, hashed: int) -> None:
    prefetch(index.slots, home_of(index, hashed))


def prefetch_key(index: StateIndex, like: Words, hashed: int) -> None:
    """Once a slot has arrived, start to fetch the key that will have to be compared."""
    slot = index.slots[unsigned(home_of(index, hashed))]
    if slot >> 32 == hashed >> 32:
        prefetch(index.keys, ((slot & NUMBER) - 1) * len(like))


def holds(index: StateIndex, slot: int, key: Words, hashed: int) -> bool:
    return slot >> 32 == hashed >> 32 and load(index.keys, (slot & NUMBER) - 1, key) == key


def find(index: StateIndex, key: Words) -> int:
    """The number of a key, or ABSENT. No thread may be adding. Python can call this too."""
    hashed = mix(key)
    at = home_of(index, hashed)
    while True:
        slot = int(index.slots[unsigned(at)])
        if slot == 0 or holds(index, slot, key, hashed):
            return (slot & NUMBER) - 1
        at = slot_after(index, at)


def add(index: StateIndex, state: Words, key: Words, hashed: int) -> int:
    """The number of a key. If it has none, it gets the next, with this state to stand for it."""
    at, mark = home_of(index, hashed), hashed & ~NUMBER
    while True:
        slot = int(atomic_load(index.slots, at))
        if slot == 0:
            if claim(index, at, mark | PENDING):
                number = next_number(index)
                store(index.states, number, state)
                store(index.keys, number, key)
                atomic_store(index.slots, at, mark | number + 1)
                return number
        elif slot != mark | PENDING:  # or else wait for the thread that is writing it
            if holds(index, slot, key, hashed):
                return (slot & NUMBER) - 1
            at = slot_after(index, at)


def claim(index: StateIndex, at: int, slot: int) -> bool:
    """Fill a slot that was seen to be empty, unless another thread has done so since."""
    if index.is_shared:
        return bool(swap_if(index.slots, at, 0, slot))
    index.slots[unsigned(at)] = slot
    return True


def next_number(index: StateIndex) -> int:
    if index.is_shared:
        return int(fetch_add(index.size, 0, 1))
    index.size[0] += 1
    return int(index.size[0]) - 1


def rehash(index: StateIndex, like: Words, first: int, end: int) -> None:
    """Give slots to some of the numbered keys."""
    for number in range(first, end):
        prefetch_slot(index, mix(load(index.keys, min(number + AHEAD, end - 1), like)))
        hashed = mix(load(index.keys, number, like))
        at = home_of(index, hashed)
        while index.slots[unsigned(at)] or not claim(index, at, hashed & ~NUMBER | number + 1):
            at = slot_after(index, at)


def empty_index(states: WordArray, keys: WordArray, is_shared: bool) -> StateIndex:
    """An index without slots, which `rehashed` must give it."""
    return StateIndex(private_words(1), states, keys, np.zeros(0, np.int64), is_shared)


def rehashed(index: StateIndex, like: Words, slots: int, budget: Budget) -> StateIndex:
    """The same states in a new hash table. It is made from the keys, not from the old table."""
    size, step = int(index.size[0]), REHASHED_AT_ONCE
    budget.reserve(8 * slots)
    index = index._replace(slots=np.zeros(slots, np.int64))
    filling = index._replace(is_shared=budget.threads > 1 and size > step)
    kernel = compiled(rehash, (filling, like, 0, 0), budget)

    def fill(first: int, thread: int) -> None:
        kernel(filling, like, first, min(first + step, size))

    share_out(fill, range(0, size, step), budget)
    return index


def check_size(states: int, reason: Reason) -> None:
    if states >= MOST_STATES:
        raise Stopped(reason, f"the search passed the limit of {MOST_STATES:,} states")
