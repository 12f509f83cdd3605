"""The compiled loop of zero-window minimax: is the value at least a target?

The recursion lives in arrays, so the search can pause at any node and go as deep as it likes. A
*frame* is a state being searched; its moves occupy `max_moves` *slots*, and the root has slot 0.

Threads search the same tree and meet in the table. One that finds another at work on a move puts
that move off until last, by when the answer is usually in the table (the ABDADA scheme).
"""

from typing import NamedTuple

import numpy as np

from statespace.bits import shift_right
from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, atomic_store, bit_length
from statespace.compiler.words import GOLDEN, load, mix, store, unsigned, whole
from statespace.core.arrays import RecordArray, WordArray
from statespace.core.record import Words
from statespace.core.values import target_after
from statespace.native.minimax import compact_table
from statespace.native.minimax.transposition_table import (
    TranspositionTable,
    look_up,
    prefetch_entry,
    record,
)
from statespace.native.support.driver import FOUND, FULL, PAUSED, VISITS, must_pause, own_registers

FRAME_FIELDS = "slot", "best", "left", "tried", "entered"
SLOT_FIELDS = "move", "points", "sign", "target", "hash", "rank"
FRAME, SLOT = (np.dtype([(n, np.int64) for n in names]) for names in (FRAME_FIELDS, SLOT_FIELDS))

# LOST is the work that the table has forgotten. HAS_LARGE is 1 once a value fits no compact entry.
DEPTH, LOWER, UPPER, LOST, HAS_LARGE = own_registers(5)
NOWHERE = -1  # the hash of a state that is kept out of the table
UNHASHED = -2  # and of one whose key is not known yet
DEFERRED = 1 << 62
CATCH_UP_EVERY = 256  # visits
CATCH_UP_FRAMES = 64  # counted from the deepest
CLAIMS = 1 << 14
HISTORY_BITS = 12


class Stack(NamedTuple):
    """One thread's search."""

    registers: WordArray
    frames: RecordArray
    slots: RecordArray
    states: WordArray  # of each slot
    keys: WordArray  # of each slot
    queue: WordArray  # for each frame, the slots that are still open
    moves: WordArray  # the buffer that the rules fill
    history: WordArray  # by the hash of a move: how often it has refuted, weighted by the effort


class Shared(NamedTuple):
    """What all threads see."""

    table: TranspositionTable
    claims: WordArray  # the hashes of states that are being searched; only a hint
    has_company: bool
    eager: bool  # whether to look up all children of a state before searching any
    learns: bool  # whether moves are ordered by `history`, for want of a rank
    label_shift: int  # the bits of a move from here up tell it from others


def search(data: object, like: Words, stack: Stack, shared: Shared) -> int:
    """Go on from where `stack` paused (depth -1 is a fresh start), until the root is decided."""
    registers, frames, slots = stack.registers, stack.frames, stack.slots
    depth, slot = registers[DEPTH], 0
    if depth < 0:
        root = load(stack.states, 0, like)
        hash_slot(data, shared, stack, 0, root)
        lower, upper = bounds_of(data, root)
        stored_lower, stored_upper = stored(shared, stack, 0)
        registers[LOWER], registers[UPPER] = max(lower, stored_lower), min(upper, stored_upper)
        if not registers[LOWER] < slots[0].target <= registers[UPPER]:
            return FOUND

    while True:
        if depth >= 0:
            frame = frames[unsigned(depth)]
            if frame.left == 0 or frame.best >= slots[unsigned(frame.slot)].target:
                lower, upper = conclude(shared, stack, depth)
                if depth == 0:
                    registers[LOWER] = max(registers[LOWER], lower)
                    registers[UPPER] = min(registers[UPPER], upper)
                    return FOUND
                depth -= 1
                settle(stack, depth, frame.slot, lower, upper)
                if shared.learns:
                    update_history(shared, stack, depth, frame.slot)
                continue
        if must_pause(registers):
            registers[DEPTH] = depth
            return PAUSED
        if depth + 1 == len(frames):
            registers[DEPTH] = depth
            return FULL
        if depth >= 0:
            slot = pick(data, like, shared, stack, depth)
            if slot < 0:
                continue
        depth += 1
        expand(data, like, shared, stack, depth, slot)
        if shared.has_company and registers[VISITS] % CATCH_UP_EVERY == 0:
            depth = catch_up(shared, stack, depth)


def expand(data: object, like: Words, shared: Shared, stack: Stack, depth: int, slot: int) -> None:
    """Open a frame on a slot's state, and queue the moves that are not settled at once."""
    frame, first = stack.frames[unsigned(depth)], 1 + depth * len(stack.moves)
    state, target = load(stack.states, slot, like), stack.slots[unsigned(slot)].target
    frame.slot, frame.best, frame.left, frame.tried = slot, -UNBOUNDED, 0, 0
    frame.entered = stack.registers[VISITS]
    stack.registers[VISITS] += 1

    count, left = hooks.children(data, state, stack.moves, stack.states, first), 0
    if count == 0:
        frame.best = whole(hooks.payoff(data, state))
    for at in range(first, first + count):
        child, move = stack.slots[unsigned(at)], stack.moves[unsigned(at - first)]
        points, again = hooks.score(data, state, move)
        child.move, child.points, child.sign = move, whole(points), 1 if again else -1
        child.target = target_after(target, child.points, again)
        after = load(stack.states, at, like)
        lower, upper = bounds_of(data, after)
        if not settle(stack, depth, at, lower, upper):
            stack.queue[unsigned(first + left)] = at
            left += 1
            child.hash = UNHASHED
            if shared.eager:
                hash_slot(data, shared, stack, at, after)
        elif frame.best >= target:
            return

    for at in range(first, first + left):
        child = stack.slots[unsigned(stack.queue[unsigned(at)])]
        child.rank = 0 if left == 1 else hooks.rank(data, state, child.move)
        if shared.learns:
            child.rank = -stack.history[place_in_history(shared, depth, child.move)]
    for at in range(first, first + left):  # by now, the table's entries have had time to arrive
        open_slot = stack.queue[unsigned(at)]
        if not (shared.eager and settle_from_table(shared, stack, depth, open_slot)):
            stack.queue[unsigned(first + frame.left)] = open_slot
            frame.left += 1
        elif frame.best >= target:
            return


def pick(data: object, like: Words, shared: Shared, stack: Stack, depth: int) -> int:
    """The most promising open slot of a frame, or -1 if that one needs no search just now."""
    frame, first = stack.frames[unsigned(depth)], 1 + depth * len(stack.moves)
    chosen = most_promising(stack, first, frame.left)
    slot = stack.queue[unsigned(chosen)]
    child = stack.slots[unsigned(slot)]
    if not shared.eager:
        hash_ahead(data, like, shared, stack, depth, chosen)
    if frame.tried and child.rank != DEFERRED and is_claimed(shared, child.hash):
        child.rank = DEFERRED
        return -1
    frame.left -= 1
    for at in range(chosen, first + frame.left):
        stack.queue[unsigned(at)] = stack.queue[unsigned(at + 1)]
    if (frame.tried or not shared.eager) and settle_from_table(shared, stack, depth, slot):
        return -1  # known already, or answered while earlier moves were being searched
    frame.tried += 1
    claim(shared, child.hash, True)
    return int(slot)


def most_promising(stack: Stack, first: int, count: int, but: int = -1) -> int:
    """The place in the queue, other than `but`, with the least rank; `first` if there is none."""
    chosen, least = first, DEFERRED + 1
    for at in range(first, first + count):
        rank = DEFERRED + 1 if at == but else stack.slots[unsigned(stack.queue[unsigned(at)])].rank
        chosen, least = at if rank < least else chosen, min(rank, least)
    return chosen


def hash_ahead(
    data: object, like: Words, shared: Shared, stack: Stack, depth: int, chosen: int
) -> None:
    """Hash the chosen slot and the next, so that one's entry arrives during the other's key."""
    left, first = stack.frames[unsigned(depth)].left, 1 + depth * len(stack.moves)
    for at in (chosen, most_promising(stack, first, left, chosen)):
        slot = stack.queue[unsigned(at)]
        if stack.slots[unsigned(slot)].hash == UNHASHED:
            hash_slot(data, shared, stack, slot, load(stack.states, slot, like))


def bounds_of(data: object, state: Words) -> tuple[int, int]:
    lower, upper = hooks.bounds(data, state)
    return int(max(lower, -UNBOUNDED)), int(min(upper, UNBOUNDED))


def claim(shared: Shared, hashed: int, wanted: bool) -> None:
    """Say that a state is being searched, or no longer is."""
    if shared.has_company:
        atomic_store(shared.claims, hashed & CLAIMS - 1, hashed if wanted else 0)


def is_claimed(shared: Shared, hashed: int) -> bool:
    is_possible = shared.has_company and hashed != NOWHERE
    return is_possible and atomic_load(shared.claims, hashed & CLAIMS - 1) == hashed


def place_in_history(shared: Shared, depth: int, move: int) -> int:
    """Where turns alternate, the two players get a place each."""
    return shift_right((2 * (move >> shared.label_shift) + (depth & 1)) * GOLDEN, 64 - HISTORY_BITS)


def update_history(shared: Shared, stack: Stack, depth: int, slot: int) -> None:
    """The history heuristic: a move that refutes here will likely do so nearby."""
    frame = stack.frames[unsigned(depth)]
    if frame.best >= stack.slots[unsigned(frame.slot)].target:
        effort = effort_of(stack, depth)
        place = place_in_history(shared, depth, stack.slots[unsigned(slot)].move)
        stack.history[place] += effort * effort


def hash_slot(data: object, shared: Shared, stack: Stack, slot: int, state: Words) -> None:
    """Work out where in the table a slot's state belongs, and start to fetch that place."""
    stack.slots[unsigned(slot)].hash = NOWHERE
    if not hooks.fleeting(data, state):
        key = hooks.key(data, state)
        store(stack.keys, slot, key)
        hashed = stack.slots[unsigned(slot)].hash = mix(key)
        prefetch_entry(shared.table, hashed)


def stored(shared: Shared, stack: Stack, slot: int) -> tuple[int, int]:
    """The table's bounds on a slot's state."""
    hashed = stack.slots[unsigned(slot)].hash
    if hashed == NOWHERE:
        return -UNBOUNDED, UNBOUNDED
    return look_up(shared.table, load(stack.keys, slot, shared.table.key_like), hashed)


def settle_from_table(shared: Shared, stack: Stack, depth: int, slot: int) -> bool:
    """Settle a slot from the table, if the table knows enough."""
    lower, upper = stored(shared, stack, slot)
    return settle(stack, depth, slot, lower, upper)


def settle(stack: Stack, depth: int, slot: int, lower: int, upper: int) -> bool:
    """If these bounds on a slot's state answer its question, pass that up to its frame."""
    child, frame = stack.slots[unsigned(slot)], stack.frames[unsigned(depth)]
    if lower < child.target <= upper:
        return False
    value = child.points + child.sign * (lower if lower >= child.target else upper)
    frame.best = max(frame.best, value)
    return True


def conclude(shared: Shared, stack: Stack, depth: int) -> tuple[int, int]:
    """Record what a finished frame proved: a lower bound if it met its target, else an upper."""
    frame, registers = stack.frames[unsigned(depth)], stack.registers
    slot, best = stack.slots[unsigned(frame.slot)], whole(frame.best)
    met = best >= slot.target
    lower, upper = best if met else -UNBOUNDED, UNBOUNDED if met else best
    if slot.hash != NOWHERE:
        key = load(stack.keys, frame.slot, shared.table.key_like)
        lost = record(shared.table, key, slot.hash, lower, upper, effort_of(stack, depth))
        registers[LOST] += 1 << lost >> 1
        registers[HAS_LARGE] |= abs(best) > compact_table.LARGEST
        claim(shared, slot.hash, False)
    return lower, upper


def effort_of(stack: Stack, depth: int) -> int:
    """The number of binary digits in a frame's count of visits."""
    return int(bit_length(stack.registers[VISITS] - stack.frames[unsigned(depth)].entered))


def catch_up(shared: Shared, stack: Stack, depth: int) -> int:
    """Drop the frames that another thread has answered."""
    for level in range(max(0, depth - CATCH_UP_FRAMES), depth):
        frame = stack.frames[level]
        slot = stack.slots[frame.slot]
        lower, upper = stored(shared, stack, frame.slot)
        if not lower < slot.target <= upper:
            for dropped in range(level + 1, depth + 1):
                claim(shared, stack.slots[stack.frames[dropped].slot].hash, False)
            frame.best, frame.left = lower if lower >= slot.target else upper, 0
            return level
    return depth
