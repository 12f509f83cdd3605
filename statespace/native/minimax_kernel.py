"""The compiled loop of zero-window minimax: is the value at least a target?

The recursion lives in arrays, so the search can pause at any node and go as deep as it likes. A
*frame* is a state being searched; its moves occupy `max_moves` *slots*, and the root has slot 0.

Threads search the same tree and meet in the table. One that finds another at work on a move puts
that move off until last, by when the answer is usually in the table (the ABDADA scheme).
"""

from typing import NamedTuple

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load
from statespace.compiler.words import Array, load, scramble, store
from statespace.core.record import Words
from statespace.core.values import target_after
from statespace.native.table import bucket_of, claim, facts_of, is_claimed, look_up, record

FRAME = np.dtype([(name, np.int64) for name in ("slot", "best", "left", "tried", "entered")])
SLOT = np.dtype([(name, np.int64) for name in ("move", "points", "sign", "target", "hash")])

DEPTH, VISITS, LOWER, UPPER = range(4)  # what a stack's `registers` hold
ANSWERED, PAUSED, TOO_DEEP = range(3)
NOWHERE = -1  # the hash of a state that is kept out of the table
PUT_OFF = 1 << 62
CATCH_UP_EVERY = 256  # visits
CATCH_UP_FRAMES = 64  # counted from the deepest


class Stack(NamedTuple):
    """One thread's search."""

    registers: Array
    frames: Array
    slots: Array
    states: Array  # of each slot
    keys: Array  # of each slot
    queue: Array  # for each frame, the slots that are still open
    ranks: Array  # beside `queue`
    moves: Array  # the buffer that the rules fill


class Shared(NamedTuple):
    """What all threads see."""

    table: Array
    halt: Array
    eager: bool  # whether to look up all children of a state before searching any


def search(
    data: object, like: Words, key_like: Words, shared: Shared, stack: Stack, quota: int
) -> int:
    """Go on from where `stack` paused (depth -1 is a fresh start) for at most `quota` visits."""
    registers, frames, slots = stack.registers, stack.frames, stack.slots
    depth, slot = registers[DEPTH], 0
    last_visit = registers[VISITS] + quota
    if depth < 0:
        root = load(stack.states, 0, like)
        slots[0].hash = NOWHERE
        file_under(data, shared, stack, 0, root)
        lower, upper = hooks.bounds(data, root)
        stored_lower, stored_upper = stored(key_like, shared, stack, 0)
        registers[LOWER], registers[UPPER] = max(lower, stored_lower), min(upper, stored_upper)
        if not registers[LOWER] < slots[0].target <= registers[UPPER]:
            return ANSWERED

    while True:
        if depth >= 0:
            frame = frames[depth]
            if frame.left == 0 or frame.best >= slots[frame.slot].target:
                lower, upper = conclude(key_like, shared, stack, depth)
                if depth == 0:
                    registers[LOWER] = max(registers[LOWER], lower)
                    registers[UPPER] = min(registers[UPPER], upper)
                    return ANSWERED
                depth -= 1
                settle(stack, depth, frame.slot, lower, upper)
                continue
        if registers[VISITS] >= last_visit or atomic_load(shared.halt, 0):
            registers[DEPTH] = depth
            return PAUSED
        if depth + 1 == len(frames):
            registers[DEPTH] = depth
            return TOO_DEEP
        if depth >= 0:
            slot = pick(data, like, key_like, shared, stack, depth)
            if slot < 0:
                continue
        depth += 1
        expand(data, like, key_like, shared, stack, depth, slot)
        if registers[VISITS] % CATCH_UP_EVERY == 0:
            depth = catch_up(key_like, shared, stack, depth)


def expand(
    data: object, like: Words, key_like: Words, shared: Shared, stack: Stack, depth: int, slot: int
) -> None:
    """Open a frame on a slot's state, and queue the moves that are not settled at once."""
    frame, first = stack.frames[depth], 1 + depth * len(stack.moves)
    state, target = load(stack.states, slot, like), stack.slots[slot].target
    frame.slot, frame.best, frame.left, frame.tried = slot, -UNBOUNDED, 0, 0
    frame.entered = stack.registers[VISITS]
    stack.registers[VISITS] += 1

    count = hooks.shortcuts(data, state, stack.moves)
    if count == 0:
        frame.best = hooks.payoff(data, state)
    end = first
    for index in range(count):
        child, move = stack.slots[end], stack.moves[index]
        points, again = hooks.score(data, state, move)
        child.move, child.points, child.sign = move, points, 1 if again else -1
        child.target = target_after(target, points, again)
        after = hooks.apply(data, state, move)
        lower, upper = hooks.bounds(data, after)
        if not settle(stack, depth, end, lower, upper):
            store(stack.states, end, after)
            child.hash = NOWHERE
            if shared.eager:
                file_under(data, shared, stack, end, after)
            end += 1
        elif frame.best >= target:
            return

    for at in range(first, end):
        if not recall(key_like, shared, stack, depth, at):
            stack.queue[first + frame.left] = at
            stack.ranks[first + frame.left] = hooks.rank(data, state, stack.slots[at].move)
            frame.left += 1
        elif frame.best >= target:
            return


def pick(
    data: object, like: Words, key_like: Words, shared: Shared, stack: Stack, depth: int
) -> int:
    """The most promising open slot of a frame, or -1 if that one needs no search just now."""
    frame, first = stack.frames[depth], 1 + depth * len(stack.moves)
    chosen, least = first, stack.ranks[first]
    for at in range(first + 1, first + frame.left):
        if stack.ranks[at] < least:
            chosen, least = at, stack.ranks[at]
    slot = stack.queue[chosen]
    if not shared.eager and least != PUT_OFF:
        file_under(data, shared, stack, slot, load(stack.states, slot, like))
    mixed = stack.slots[slot].hash
    may_wait = frame.tried > 0 and least != PUT_OFF and mixed != NOWHERE
    if may_wait and is_claimed(shared.table, key_like, mixed):
        stack.ranks[chosen] = PUT_OFF
        return -1
    frame.left -= 1
    for at in range(chosen, first + frame.left):
        stack.queue[at], stack.ranks[at] = stack.queue[at + 1], stack.ranks[at + 1]
    if (frame.tried or not shared.eager) and recall(key_like, shared, stack, depth, slot):
        return -1  # answered while its elder siblings were being searched
    frame.tried += 1
    if mixed != NOWHERE:
        claim(shared.table, key_like, mixed, True)
    return int(slot)


def file_under(data: object, shared: Shared, stack: Stack, slot: int, state: Words) -> None:
    """Work out where in the table a slot's state belongs, and start to fetch that place."""
    if not hooks.fleeting(data, state):
        key = hooks.key(data, state)
        store(stack.keys, slot, key)
        stack.slots[slot].hash = scramble(key)
        prefetch(shared.table, bucket_of(shared.table, key, stack.slots[slot].hash))


def stored(key_like: Words, shared: Shared, stack: Stack, slot: int) -> tuple[int, int]:
    """The table's bounds on a slot's state."""
    if stack.slots[slot].hash == NOWHERE:
        return -UNBOUNDED, UNBOUNDED
    return look_up(shared.table, load(stack.keys, slot, key_like), stack.slots[slot].hash)


def recall(key_like: Words, shared: Shared, stack: Stack, depth: int, slot: int) -> bool:
    """Settle a slot from the table, if the table knows enough."""
    lower, upper = stored(key_like, shared, stack, slot)
    return settle(stack, depth, slot, lower, upper)


def settle(stack: Stack, depth: int, slot: int, lower: int, upper: int) -> bool:
    """If these bounds on a slot's state answer its question, pass that up to its frame."""
    child, frame = stack.slots[slot], stack.frames[depth]
    if lower < child.target <= upper:
        return False
    value = child.points + child.sign * (lower if lower >= child.target else upper)
    frame.best = max(frame.best, value)
    return True


def conclude(key_like: Words, shared: Shared, stack: Stack, depth: int) -> tuple[int, int]:
    """Record what a finished frame proved: a lower bound if it met its target, else an upper."""
    frame = stack.frames[depth]
    slot = stack.slots[frame.slot]
    met = frame.best >= slot.target
    lower, upper = frame.best if met else -UNBOUNDED, UNBOUNDED if met else frame.best
    if slot.hash != NOWHERE:
        facts = facts_of(lower, upper, effort_of(stack, depth))
        record(shared.table, load(stack.keys, frame.slot, key_like), slot.hash, facts)
        claim(shared.table, key_like, slot.hash, False)
    return lower, upper


def effort_of(stack: Stack, depth: int) -> int:
    """The number of binary digits in a frame's count of visits."""
    visits, digits = stack.registers[VISITS] - stack.frames[depth].entered, 0
    while visits:
        visits, digits = visits >> 1, digits + 1
    return digits


def catch_up(key_like: Words, shared: Shared, stack: Stack, depth: int) -> int:
    """Drop the frames that another thread has answered."""
    for level in range(max(0, depth - CATCH_UP_FRAMES), depth):
        frame = stack.frames[level]
        slot = stack.slots[frame.slot]
        lower, upper = stored(key_like, shared, stack, frame.slot)
        if not lower < slot.target <= upper:
            for dropped in range(level + 1, depth + 1):
                claim(shared.table, key_like, stack.slots[stack.frames[dropped].slot].hash, False)
            frame.best, frame.left = lower if lower >= slot.target else upper, 0
            return level
    return depth
