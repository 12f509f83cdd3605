"""Mate search on compiled rules. It answers the questions of `engines/mate_search.py`.

The root is node 0. Each node that is being searched has a *frame*, with room for `max_moves` nodes
as its children. The table is keyed by a state followed by its claim.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import load, mix, whole
from statespace.core.arrays import RecordArray, WordArray
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.core.values import INFINITY
from statespace.engines.mate_search import MOVER, SORTING_DEPTH, Claim
from statespace.native.support import state_index
from statespace.native.support.driver import (
    FOUND,
    FULL,
    PAUSED,
    VISITS,
    Driver,
    must_pause,
    new_registers,
    own_registers,
)
from statespace.native.support.growth import enlarged, extended, index_without_room
from statespace.native.support.shape import words_in
from statespace.native.support.state_index import StateIndex

FRAME = np.dtype([(name, np.int64) for name in ("node", "entry", "count", "tried")])
NODE = np.dtype([(name, np.int64) for name in ("side", "margin", "replies")])
ENTRY = np.dtype([("fails", np.int32), ("holds", np.int32)])  # the best depths known, or 0
HEIGHT, DEPTH, VERDICT, MAX_GAIN = own_registers(4)  # HEIGHT counts frames; DEPTH is the root's
FAILS, HOLDS, OPEN = range(3)  # verdicts
TRIED = 1 << 62  # as a node's replies
ROUND, FIRST_CAPACITY = 1 << 18, 1 << 12


class MateStack(NamedTuple):
    registers: WordArray
    table: StateIndex
    entries: RecordArray
    frames: RecordArray
    nodes: RecordArray
    states: WordArray  # of each node
    moves: WordArray


def search(data: object, like: Words, stack: MateStack, shared: None) -> int:
    """VERDICT is about the node that was entered last, and is OPEN if that got a frame."""
    registers = stack.registers
    while registers[HEIGHT] or registers[VERDICT] == OPEN:
        if must_pause(registers):
            return PAUSED
        if stack.table.size[0] == len(stack.entries):
            return FULL
        node = 0
        if registers[HEIGHT]:
            frame = stack.frames[registers[HEIGHT] - 1]
            # One good attack is enough, and so is one good defence.
            decisive = HOLDS if stack.nodes[frame.node].side == MOVER else FAILS
            if registers[VERDICT] == decisive or frame.tried == frame.count:
                leave(stack)
                continue
            node = pick(stack)
        registers[VERDICT] = enter(data, like, stack, node)
    return FOUND


def enter(data: object, like: Words, stack: MateStack, node: int) -> int:
    """Give a verdict on a node at once, or else open a frame for it."""
    registers, state = stack.registers, load(stack.states, node, like)
    side, margin = stack.nodes[node].side, stack.nodes[node].margin
    registers[VISITS] += 1
    lower, upper = hooks.bounds(data, state)
    is_over = hooks.moves(data, state, stack.moves) == 0
    if is_over:
        lower = upper = whole(hooks.payoff(data, state))
    registers[MAX_GAIN] = max(registers[MAX_GAIN], min(max(-lower, upper), UNBOUNDED))
    depth = registers[DEPTH] - registers[HEIGHT]
    if margin > (upper if side == MOVER else -lower):
        return FAILS
    if is_over or depth == 0:
        return HOLDS if is_over else FAILS
    key = state + (2 * margin + (side == MOVER),)  # noqa: RUF005
    number = state_index.add(stack.table, key, key, mix(key))
    if depth <= stack.entries[number].fails:
        return FAILS
    if 0 < stack.entries[number].holds <= depth:
        return HOLDS

    frame, first = stack.frames[registers[HEIGHT]], 1 + registers[HEIGHT] * len(stack.moves)
    frame.node, frame.entry, frame.tried = node, number, 0
    frame.count = hooks.children(data, state, stack.moves, stack.states, first)
    for at in range(frame.count):
        points, again = hooks.score(data, state, stack.moves[at])
        child = stack.nodes[first + at]
        child.side, child.margin = side if again else -side, margin - side * whole(points)
        child.replies = 0
        registers[MAX_GAIN] = UNBOUNDED if points else registers[MAX_GAIN]
    for at in range(first, first + frame.count if depth >= SORTING_DEPTH else first):
        stack.nodes[at].replies = hooks.moves(data, load(stack.states, at, like), stack.moves)
    registers[HEIGHT] += 1
    return OPEN


def pick(stack: MateStack) -> int:
    """The untried node of the top frame that leaves the fewest replies."""
    top = stack.registers[HEIGHT] - 1
    frame, nodes, first = stack.frames[top], stack.nodes, 1 + top * len(stack.moves)
    chosen = first + frame.tried
    if stack.registers[DEPTH] - top >= SORTING_DEPTH:
        for at in range(first, first + frame.count):
            chosen = at if nodes[at].replies < nodes[chosen].replies else chosen
    frame.tried += 1
    nodes[chosen].replies = TRIED
    return int(chosen)


def leave(stack: MateStack) -> None:
    """The verdict on the last move tried is also that on the top frame."""
    registers = stack.registers
    registers[HEIGHT] -= 1
    entry = stack.entries[stack.frames[registers[HEIGHT]].entry]
    depth = registers[DEPTH] - registers[HEIGHT]
    if registers[VERDICT] == FAILS:
        entry.fails = max(entry.fails, depth)
    elif not 0 < entry.holds < depth:
        entry.holds = depth


class NativeMateSearch:
    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._program = Program(rules, budget)
        self._driver = Driver(
            self._program,
            search,
            None,
            allocate=partial(_new_stack, self._program),
            states_in=partial(_states_in, self._program),
            enlarge=partial(_with_room, self._program),
        )

    @property
    def size(self) -> int:
        return int(self._driver.workspaces[0].table.size[0])

    @property
    def max_gain(self) -> int:
        return INFINITY if (max_gain := self._driver.total(MAX_GAIN)) >= UNBOUNDED else max_gain

    def proves(self, state: object, claim: Claim, depth: int) -> bool:
        driver, pack = self._driver, self._program.rules.pack
        assert pack
        words, [stack] = pack(state), driver.begin(threads=1)
        if depth > len(stack.frames):
            stack = driver.workspaces[0] = _with_frames(self._program, stack, 2 * depth)
        stack.states[: len(words)], stack.nodes[0] = words, (*claim, 0)
        stack.registers[[HEIGHT, DEPTH, VERDICT]] = 0, depth, OPEN
        while driver.advance(ROUND):
            pass
        return driver.total(VERDICT) == HOLDS


def _new_stack(program: Program) -> MateStack:
    moves = np.zeros(program.most_moves, np.int64)
    entries, frames, nodes = (np.zeros(0, kind) for kind in (ENTRY, FRAME, NODE))
    stack = MateStack(new_registers(), index_without_room(), entries, frames, nodes, moves, moves)
    return _with_frames(program, stack, 1)


def _with_frames(program: Program, stack: MateStack, depth: int) -> MateStack:
    nodes = 1 + depth * len(stack.moves)
    states = np.tile(np.array(program.like, np.int64), nodes)
    return stack._replace(frames=np.zeros(depth, FRAME), nodes=np.zeros(nodes, NODE), states=states)


def _with_room(program: Program, stack: MateStack) -> MateStack:
    budget, capacity = program.budget, max(FIRST_CAPACITY, 2 * len(stack.entries))
    table = enlarged(stack.table, capacity, budget, (*program.like, 0))
    return stack._replace(table=table, entries=extended(stack.entries, capacity, budget))


def _states_in(program: Program, stack: MateStack) -> Iterator[Words]:
    """The nodes of the frames, the top one first."""
    used = 1 + int(stack.registers[HEIGHT] + 1) * len(stack.moves)
    yield from words_in(stack.states.reshape(-1, len(program.like))[:used][::-1])
