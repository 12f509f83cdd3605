"""Kernels that find a layer bottom-up: they ask each unseen state for a move to a seen one.

If every move can be taken back, that seen state is a parent, so the unseen one is in the next
layer. The first such move settles it, and most children are never made.
"""

from typing import NamedTuple

from statespace.bits import lowest
from statespace.compiler import hooks
from statespace.compiler.words import POSITIVE, unsigned
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.layers.indexing import IndexChecks, verified_index
from statespace.layers.segments import Segment
from statespace.layers.visited import bit

FOUND, NOT_FOUND, DOUBTFUL = 1, 0, -1


class MoveBuffers(NamedTuple):
    """A thread's room to work in."""

    moves: WordArray
    inverses: WordArray  # the nth move of a state was last taken back by move `inverses[n]`


def mark_unseen_neighbours(
    data: object, segment: Segment, checks: IndexChecks, seen: WordArray, buffers: MoveBuffers
) -> int:
    """Set just the bits of those unseen states in the segment that have a move to a seen one.

    Each find is verified, or without checks the first in each word. Return -1, or else a number
    that casts doubt on the promises. It may be that of a state that can never be reached.
    """
    indices = checks.indices
    for at in range(len(segment.words)):
        first, found = segment.first + 64 * at, 0
        unseen = ~seen[first >> 6] & (-1 if first + 64 <= indices else (1 << indices - first) - 1)
        while unseen and (checks.is_verifying or not found):
            number = (first + lowest(unseen)) & POSITIVE
            outcome = look_for_parent(data, number, checks, seen, buffers)
            if outcome == DOUBTFUL:
                return number
            found, unseen = found | (unseen & -unseen) * outcome, unseen & unseen - 1
        while unseen:
            state = hooks.state_at(data, (first + lowest(unseen)) & POSITIVE)
            if has_seen_neighbour(data, state, indices, seen, buffers.moves):
                found |= unseen & -unseen
            unseen &= unseen - 1
        segment.words[at] = found
    return -1


def has_seen_neighbour(
    data: object, state: Words, indices: int, seen: WordArray, moves: WordArray
) -> bool:
    for at in range(hooks.moves(data, state, moves)):
        number = hooks.index(data, hooks.apply(data, state, moves[unsigned(at)]))
        if unsigned(number) < unsigned(indices) and bit(seen, number):
            return True
    return False


def look_for_parent(
    data: object, number: int, checks: IndexChecks, seen: WordArray, buffers: MoveBuffers
) -> int:
    """`FOUND` if the state has a seen neighbour, and the first of those has a move back to it.

    `DOUBTFUL` if there is no move back, or an index is wrong. With checks, so is a dead end: if a
    move does lead there, as to a goal that ends the puzzle, only a top-down search can tell.
    """
    state, is_dead_end = hooks.state_at(data, number), True
    for at in range(hooks.moves(data, state, buffers.moves)):
        other = hooks.apply(data, state, buffers.moves[unsigned(at)])
        index = verified_index(data, other, checks.indices)
        if index < 0:
            return DOUBTFUL
        if bit(seen, index):
            back = place_of_move(data, other, state, buffers.moves, buffers.inverses[at])
            buffers.inverses[at] = back
            return FOUND if back >= 0 and hooks.index(data, state) == number else DOUBTFUL
        is_dead_end &= index == number
    return DOUBTFUL if is_dead_end and checks.is_verifying else NOT_FOUND


def place_of_move(data: object, parent: Words, child: Words, moves: WordArray, guess: int) -> int:
    """Where a move to the child stands among the parent's moves, or -1. `guess` is tried first."""
    count = hooks.moves(data, parent, moves)
    for tried in range(count):
        at = tried + guess if tried + guess < count else (tried + guess) % count
        if hooks.apply(data, parent, moves[unsigned(at)]) == child:
            return at
    return -1
