"""More room for the tables of a kernel that has returned FULL."""

import numpy as np

from statespace.core.arrays import AnyArray
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.native.support import state_index
from statespace.native.support.state_index import StateIndex


def extended(array: AnyArray, length: int, budget: Budget) -> AnyArray:
    """A longer copy, which ends in zeros."""
    budget.reserve(length * array.itemsize)
    longer = np.zeros(length, array.dtype)
    longer[: len(array)] = array
    return longer


def index_without_room() -> StateIndex:
    return state_index.empty_index(np.zeros(0, np.int64), np.zeros(0, np.int64), is_shared=False)


def enlarged(
    index: StateIndex, capacity: int, budget: Budget, like: Words, key_like: Words | None = None
) -> StateIndex:
    """The same states, with room for so many. Without `key_like`, each is its own key."""
    state_index.check_size(capacity, "memory")
    states = extended(index.states, capacity * len(like), budget)
    keys = extended(index.keys, capacity * len(key_like), budget) if key_like else states
    index = index._replace(states=states, keys=keys)
    return state_index.rehashed(index, key_like or like, capacity * 3 // 2, budget)
