"""An evaluation function that is learnt during the search: an n-tuple network on a state's bits.

Each run of 8 bits that starts at a multiple of 4 picks a weight from a table of its own, so any
field of up to 5 bits lies whole in some run. The sum of these weights estimates the value.
"""

import numpy as np

from statespace.compiler.words import unsigned
from statespace.core.arrays import AnyArray
from statespace.core.record import Words

RUNS, STRIDE, ENTRIES = 15, 4, 256  # runs in a word, bits between them, weights for each
RATE = 0.075  # the share of an error that one step corrects
LARGEST = 2.0**40  # of a value to learn; it keeps the weights finite


def empty_weights(like: Words) -> AnyArray:
    return np.zeros(len(like) * RUNS * ENTRIES, np.float32)


def place_of(state: Words, at: int, run: int) -> int:
    return (at * RUNS + run) * ENTRIES + (state[at] >> STRIDE * run & ENTRIES - 1)


def estimate(weights: AnyArray, state: Words) -> float:
    total = np.float32(0)
    for at in range(len(state)):
        for run in range(RUNS):
            total += weights[unsigned(place_of(state, at, run))]
    return float(total)


def train(weights: AnyArray, state: Words, value: float) -> None:
    """Move the estimate for a state towards a better one."""
    error = max(-LARGEST, min(value, LARGEST)) - estimate(weights, state)
    step = np.float32(error * RATE / (RUNS * len(state)))
    for at in range(len(state)):
        for run in range(RUNS):
            weights[unsigned(place_of(state, at, run))] += step
