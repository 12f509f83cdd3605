"""Kalah with six pits as packed rules, by Irving's rule: a capture needs no seeds opposite.

A state is two words, the mover's row and the opponent's, with a byte for each pit. Pit 0 is the
farthest from its store. Stored seeds are points, and no part of the state.
"""

from statespace import InputError, Rules

PITS, RING = 6, 13
ONES = 0x010101010101


def sum_of(row):
    row += row >> 24
    return row + (row >> 8) + (row >> 16) & 255


def first(count):
    """A seed in each of the first pits of a row."""
    return ONES & (1 << 8 * max(0, min(count, PITS))) - 1


def sow(state, pit):
    """The two rows afterwards, the seeds stored, and whether the last fell in the store."""
    mine, theirs = state
    seeds = mine >> 8 * pit & 255
    laps, end = seeds // RING, pit + seeds % RING
    mine += laps * ONES + first(end + 1) - first(pit + 1) + first(end - 12) - (seeds << 8 * pit)
    theirs += laps * ONES + first(end - PITS)
    stored, last = laps + (end >= PITS), end % RING
    if last < PITS and mine >> 8 * last & 255 == 1:
        opposite = 8 * (PITS - 1 - last)
        stored += 1 + (theirs >> opposite & 255)
        mine, theirs = mine - (1 << 8 * last), theirs & ~(255 << opposite)
    return mine, theirs, stored, last == PITS


def moves(data, state, out):
    count = 0
    for pit in range(PITS - 1, -1, -1):
        out[count] = pit
        count += state[0] >> 8 * pit & 255 != 0
    return count if state[1] else 0


def apply(data, state, pit):
    mine, theirs, _, again = sow(state, pit)
    return (mine, theirs) if again else (theirs, mine)


def score(data, state, pit):
    _, _, stored, again = sow(state, pit)
    return stored, again


def payoff(data, state):
    return sum_of(state[0]) - sum_of(state[1])


def bounds(data, state):
    if state[0] == 0 or state[1] == 0:
        return payoff(data, state), payoff(data, state)
    seeds = sum_of(state[0]) + sum_of(state[1])
    return -seeds, seeds


def rank(data, state, pit):
    """Extra turns first, then captures. Among equals, the pit nearest to the store comes first."""
    stored, again = score(data, state, pit)
    return -1000 if again else -stored


def key(data, state):
    """Each pit as a 1, and then a 0 for each of its seeds."""
    word = 0
    for row in state:
        for pit in range(PITS):
            word = (2 * word + 1) << (row >> 8 * pit & 255)
    return (word,)


def start(seeds: int = 4):
    if not 1 <= seeds <= 4:
        raise InputError("--seeds takes a number from 1 to 4, so that a key fits a word.")
    rules = {rule.__name__: rule for rule in (moves, apply, score, payoff, bounds, rank, key)}
    return Rules(start=(seeds * ONES,) * 2, max_moves=PITS + 1, checked=False, **rules)
