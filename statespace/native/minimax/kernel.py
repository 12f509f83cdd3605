"""The compiled loop of zero-window minimax: is the value at least a target?

Threads search the same tree and meet in the table. One that finds another at work on a move puts
that move off until last, by when the answer is usually in the table (the ABDADA scheme).
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, atomic_store, bit_length
from statespace.compiler.words import load, mix, store, unsigned, whole
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.core.values import target_after
from statespace.native.minimax import compact_table
from statespace.native.minimax.ordering import Ordering
from statespace.native.minimax.stack import (
    DEFERRED,
    DEPTH,
    HAS_LARGE,
    LOST,
    LOWER,
    UPPER,
    Stack,
    clock,
    first_child,
)
from statespace.native.minimax.transposition_table import (
    TranspositionTable,
    look_up,
    prefetch_entry,
    record,
)
from statespace.native.support.driver import FOUND, FULL, PAUSED, VISITS, must_pause

NOWHERE = -1  # the hash of a state that is kept out of the table
UNHASHED = -2  # and of one whose key is not known yet
CATCH_UP_EVERY = 256  # visits
CATCH_UP_FRAMES = 64  # counted from the deepest
CLAIMS = 1 << 14


class Searcher(NamedTuple):
    """One thread's workspace."""

    stack: Stack
    learner: Any  # of the kind that the ordering takes

    @property
    def registers(self) -> WordArray:
        return self.stack.registers


class Shared(NamedTuple):
    """What all threads see."""

    table: TranspositionTable
    claims: WordArray  # the hashes of states that are being searched; only a hint
    is_parallel: bool
    eager: bool  # whether to look up all children of a state before searching any


@cache
def search_with(ordering: Ordering[Any]) -> Callable[[object, Words, Searcher, Shared], int]:
    """The kernel for one way of ordering moves."""

    def search(data: object, like: Words, searcher: Searcher, shared: Shared) -> int:
        """Go on from the last pause (depth -1 is a fresh start), until the root is decided."""
        stack, learner = searcher
        registers, frames = stack.registers, stack.frames
        depth, node = registers[DEPTH], 0
        if depth < 0 and is_known(data, like, shared, stack):
            return FOUND

        while True:
            if depth >= 0:
                frame = frames[unsigned(depth)]
                if frame.left == 0 or is_met(stack, depth):
                    lower, upper = conclude(shared, stack, depth)
                    if depth == 0:
                        registers[LOWER] = max(registers[LOWER], lower)
                        registers[UPPER] = min(registers[UPPER], upper)
                        return FOUND
                    depth -= 1
                    settle(stack, depth, frame.node, lower, upper)
                    if is_met(stack, depth):
                        ordering.learn(like, stack, learner, depth, frame.node)
                    continue
            if must_pause(registers):
                registers[DEPTH] = depth
                return PAUSED
            if depth + 1 == len(frames):
                registers[DEPTH] = depth
                return FULL
            if depth >= 0:
                node = pick(data, like, shared, stack, depth)
                if node < 0:
                    continue
            depth += 1
            count = expand(data, like, shared, stack, depth, node)
            ordering.rank_moves(data, like, stack, learner, depth, count)
            keep_open(shared, stack, depth, count)
            if shared.is_parallel and registers[VISITS] % CATCH_UP_EVERY == 0:
                depth = catch_up(shared, stack, depth)
            level = ordering.review(data, like, stack, learner, depth)
            depth = drop_frames(shared, stack, level, depth)

    return search


def is_known(data: object, like: Words, shared: Shared, stack: Stack) -> bool:
    """Put the root's bounds in the registers, and say whether they answer its question."""
    root, registers = load(stack.states, 0, like), stack.registers
    hash_node(data, shared, stack, 0, root)
    lower, upper = bounds_of(data, root)
    stored_lower, stored_upper = stored(shared, stack, 0)
    registers[LOWER], registers[UPPER] = max(lower, stored_lower), min(upper, stored_upper)
    return not registers[LOWER] < stack.nodes[0].target <= registers[UPPER]


def is_met(stack: Stack, depth: int) -> bool:
    """Whether a frame has a move that reaches its target."""
    frame = stack.frames[unsigned(depth)]
    return bool(frame.best >= stack.nodes[unsigned(frame.node)].target)


def expand(data: object, like: Words, shared: Shared, stack: Stack, depth: int, node: int) -> int:
    """Open a frame on a node's state. Queue and count the moves that bounds do not settle."""
    frame, first = stack.frames[unsigned(depth)], first_child(stack, depth)
    state, target = load(stack.states, node, like), stack.nodes[unsigned(node)].target
    frame.node, frame.best, frame.left, frame.tried = node, -UNBOUNDED, 0, 0
    frame.entered, frame.reviewed = clock(stack), 0
    stack.registers[VISITS] += 1

    count, left = hooks.children(data, state, stack.moves, stack.states, first), 0
    if count == 0:
        frame.best = whole(hooks.payoff(data, state))
    for at in range(first, first + count):
        child, move = stack.nodes[unsigned(at)], stack.moves[unsigned(at - first)]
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
                hash_node(data, shared, stack, at, after)
        elif frame.best >= target:
            return 0
    return left


def keep_open(shared: Shared, stack: Stack, depth: int, count: int) -> None:
    """Keep the queued moves that the table does not settle. Its entries have had time to arrive."""
    frame, first = stack.frames[unsigned(depth)], first_child(stack, depth)
    target = stack.nodes[unsigned(frame.node)].target
    for at in range(first, first + count):
        open_node = stack.queue[unsigned(at)]
        if not (shared.eager and settle_from_table(shared, stack, depth, open_node)):
            stack.queue[unsigned(first + frame.left)] = open_node
            frame.left += 1
        elif frame.best >= target:
            return


def pick(data: object, like: Words, shared: Shared, stack: Stack, depth: int) -> int:
    """The most promising open node of a frame, or -1 if that one needs no search just now."""
    frame, first = stack.frames[unsigned(depth)], first_child(stack, depth)
    chosen = most_promising(stack, first, frame.left, first - 1)
    node = stack.queue[unsigned(chosen)]
    child = stack.nodes[unsigned(node)]
    if not shared.eager:
        hash_ahead(data, like, shared, stack, depth, chosen)
    if frame.tried and child.rank != DEFERRED and is_claimed(shared, child.hash):
        child.rank = DEFERRED
        return -1
    frame.left -= 1
    for at in range(chosen, first + frame.left):
        stack.queue[unsigned(at)] = stack.queue[unsigned(at + 1)]
    if (frame.tried or not shared.eager) and settle_from_table(shared, stack, depth, node):
        return -1  # known already, or answered while earlier moves were being searched
    frame.tried += 1
    claim(shared, child.hash, True)
    return int(node)


def most_promising(stack: Stack, first: int, count: int, but: int) -> int:
    """The place in the queue, other than `but`, with the least rank; `first` if there is none."""
    chosen, least = first, DEFERRED + 1
    for at in range(first, first + count):
        rank = DEFERRED + 1 if at == but else stack.nodes[unsigned(stack.queue[unsigned(at)])].rank
        chosen, least = at if rank < least else chosen, min(rank, least)
    return chosen


def hash_ahead(
    data: object, like: Words, shared: Shared, stack: Stack, depth: int, chosen: int
) -> None:
    """Hash the chosen node and the next, so that one's entry arrives during the other's key."""
    left, first = stack.frames[unsigned(depth)].left, first_child(stack, depth)
    for at in (chosen, most_promising(stack, first, left, chosen)):
        node = stack.queue[unsigned(at)]
        if stack.nodes[unsigned(node)].hash == UNHASHED:
            hash_node(data, shared, stack, node, load(stack.states, node, like))


def bounds_of(data: object, state: Words) -> tuple[int, int]:
    lower, upper = hooks.bounds(data, state)
    return int(max(lower, -UNBOUNDED)), int(min(upper, UNBOUNDED))


def claim(shared: Shared, hashed: int, wanted: bool) -> None:
    """Say that a state is being searched, or no longer is."""
    if shared.is_parallel:
        atomic_store(shared.claims, hashed & CLAIMS - 1, hashed if wanted else 0)


def is_claimed(shared: Shared, hashed: int) -> bool:
    is_possible = shared.is_parallel and hashed != NOWHERE
    return is_possible and atomic_load(shared.claims, hashed & CLAIMS - 1) == hashed


def hash_node(data: object, shared: Shared, stack: Stack, node: int, state: Words) -> None:
    """Work out where in the table a node's state belongs, and start to fetch that place."""
    stack.nodes[unsigned(node)].hash = NOWHERE
    if not hooks.fleeting(data, state):
        key = hooks.key(data, state)
        store(stack.keys, node, key)
        hashed = stack.nodes[unsigned(node)].hash = mix(key)
        prefetch_entry(shared.table, hashed)


def stored(shared: Shared, stack: Stack, node: int) -> tuple[int, int]:
    """The table's bounds on a node's state."""
    hashed = stack.nodes[unsigned(node)].hash
    if hashed == NOWHERE:
        return -UNBOUNDED, UNBOUNDED
    return look_up(shared.table, load(stack.keys, node, shared.table.key_like), hashed)


def settle_from_table(shared: Shared, stack: Stack, depth: int, node: int) -> bool:
    """Settle a node from the table, if the table knows enough."""
    lower, upper = stored(shared, stack, node)
    return settle(stack, depth, node, lower, upper)


def settle(stack: Stack, depth: int, node: int, lower: int, upper: int) -> bool:
    """If these bounds on a node's state answer its question, pass that up to its frame."""
    child, frame = stack.nodes[unsigned(node)], stack.frames[unsigned(depth)]
    if lower < child.target <= upper:
        return False
    value = child.points + child.sign * (lower if lower >= child.target else upper)
    frame.best = max(frame.best, value)
    return True


def conclude(shared: Shared, stack: Stack, depth: int) -> tuple[int, int]:
    """Record what a finished frame proved: a lower bound if it met its target, else an upper."""
    frame, registers = stack.frames[unsigned(depth)], stack.registers
    node, best = stack.nodes[unsigned(frame.node)], whole(frame.best)
    met = best >= node.target
    lower, upper = best if met else -UNBOUNDED, UNBOUNDED if met else best
    if node.hash != NOWHERE:
        key = load(stack.keys, frame.node, shared.table.key_like)
        lost = record(shared.table, key, node.hash, lower, upper, effort_of(stack, depth))
        registers[LOST] += 1 << lost >> 1
        registers[HAS_LARGE] |= abs(best) > compact_table.LARGEST
        claim(shared, node.hash, False)
    return lower, upper


def effort_of(stack: Stack, depth: int) -> int:
    """The number of binary digits in a frame's count of visits."""
    return int(bit_length(clock(stack) - stack.frames[unsigned(depth)].entered))


def catch_up(shared: Shared, stack: Stack, depth: int) -> int:
    """Drop the frames that another thread has answered."""
    for level in range(max(0, depth - CATCH_UP_FRAMES), depth):
        frame = stack.frames[level]
        node = stack.nodes[frame.node]
        lower, upper = stored(shared, stack, frame.node)
        if not lower < node.target <= upper:
            frame.best, frame.left = lower if lower >= node.target else upper, 0
            return drop_frames(shared, stack, level, depth)
    return depth


def drop_frames(shared: Shared, stack: Stack, level: int, depth: int) -> int:
    """Give up the frames below a level, which is then the depth."""
    for dropped in range(level + 1, depth + 1):
        claim(shared, stack.nodes[stack.frames[dropped].node].hash, False)
    return level
