"""Fill pattern tables, by uniform-cost search backwards from the goals.

An entry's index reads the places of the pattern's tokens as the digits of a number. The table is
its own queue: it is scanned once for each distance. What a free operator reaches behind the scan
goes on a stack.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from statespace.bits import lowest, wrap
from statespace.compiler.analysis.factored import BLOCKED, Facts
from statespace.compiler.intrinsics import atomic_load
from statespace.compiler.kernels import compiled
from statespace.compiler.words import unsigned
from statespace.core.arrays import ByteArray, RowArray, WordArray
from statespace.core.budget import Budget
from statespace.native.factored.lanes import sum_lanes
from statespace.native.factored.patterns import EVERYWHERE, GROUND, Partition, Pattern, entries_of
from statespace.native.factored.tokens import LANES, OperatorArrays, Tokens, lanes_of
from statespace.native.support.memory import private_words
from statespace.native.support.thread_pool import run_together
from statespace.native.support.unaligned import VECTOR, equal_bytes

DEAD, FARTHEST = 255, 254  # the entry for no way to a goal, and for any that is this far or more
DEAREST = 8  # the most that a table counts for one operator


class Digits(NamedTuple):
    """How some patterns' tokens make an index. A token adds `weights[row + fact]`."""

    members: RowArray  # a token and its row
    weights: WordArray


class Construction(NamedTuple):
    """One table that is being filled. Its tokens are numbered from 0."""

    values: ByteArray
    stack: NDArray[np.uint32]
    members: RowArray
    lanes: RowArray
    places: RowArray  # of each token: its first fact, and how many it has
    state: NDArray[np.uint16]
    occupied: WordArray  # for each variable, whether a token is in it
    keys: WordArray
    work: WordArray  # the entries that are done, and the operators that were followed


class Charges(NamedTuple):
    variable_of: WordArray
    payers: NDArray[np.int64]  # `payers[operator, share]` is two variables


def fill(back: OperatorArrays, charges: Charges, table: Construction, halt: WordArray) -> None:
    farthest = 0
    for distance in range(FARTHEST + 1):
        if distance > farthest:
            return
        for first in range(0, len(table.values), VECTOR):
            found, height = equal_bytes(table.values, first, distance), 0
            while found:
                table.stack[height], height = first + lowest(found), height + 1
                found &= found - 1
            while height:
                if atomic_load(halt, 0):
                    return
                height, far = expand(back, charges, table, distance, first + VECTOR, height - 1)
                farthest = max(farthest, far)


def expand(
    back: OperatorArrays,
    charges: Charges,
    table: Construction,
    distance: int,
    scanned: int,
    height: int,
) -> tuple[int, int]:
    """Take the entry at this height of the stack. Return the new height, and the most written."""
    values, state, occupied = table.values, table.state, table.occupied
    index, farthest, block = table.stack[unsigned(height)], 0, -1
    for token in range(len(state)):
        base = np.uint32(table.places[token, 1])  # a short division is quicker
        rest = np.uint32(index // base)
        state[token], index = table.places[token, 0] + np.int64(index - rest * base), rest
        occupied[unsigned(charges.variable_of[state[token]])] = 1
    for word in range(back.legal.shape[1]):
        legal, moving = -1, 0
        for token in range(len(state)):
            legal &= back.legal[state[token], word]
            moving |= back.moving[state[token], word]
        operators = legal & moving
        while operators:
            operator, operators = 64 * word + lowest(operators), wrap(operators & operators - 1)
            if block != operator & -LANES:
                block = operator & -LANES
                sum_lanes(table.keys, table.lanes, block, table.members, state)
            before, total = table.keys[operator & LANES - 1], distance
            for share in range(charges.payers.shape[1]):
                payer = charges.payers[unsigned(operator), share]
                total += back.costs[unsigned(operator)] * (occupied[payer[0]] & occupied[payer[1]])
            total = min(total, FARTHEST)
            if total < values[unsigned(before)]:
                values[unsigned(before)], farthest = total, max(farthest, total)
                if total == distance and before < scanned:
                    table.stack[unsigned(height)], height = before, height + 1
            table.work[1] += 1
    for token in range(len(state)):
        occupied[unsigned(charges.variable_of[state[token]])] = 0
    table.work[0] += 1
    return height, farthest


def resolution_of(tokens: Tokens) -> int:
    """What 1 in a table is worth. Costs are rounded down to that, so that distances fit a byte."""
    return max(1, -(-int(tokens.costs.max()) // DEAREST))


def offsets_of(tokens: Tokens, partition: Partition) -> list[int]:
    """Where each table begins, and at last the total size."""
    sizes = (entries_of(tokens, pattern) for pattern in partition.patterns)
    return [0, *accumulate(size + -size % VECTOR for size in sizes)]


def digits_of(tokens: Tokens, patterns: Sequence[Pattern], offsets: Sequence[int]) -> Digits:
    """The first token of each pattern also adds the offset of its table."""
    members, weights = list[tuple[int, int]](), list[int]()
    for pattern, offset in zip(patterns, offsets, strict=False):
        worth = 1
        for token in (token for token in pattern if token != GROUND):
            places = tokens.places[token]
            members.append((token, len(weights) - places.start))
            weights += range(offset, offset + worth * len(places), worth)
            worth, offset = worth * len(places), 0
    return Digits(np.array(members, np.int64).reshape(-1, 2), np.array(weights, np.int64))


def lanes_for(tokens: Tokens, digits: Digits, step: Facts) -> RowArray:
    """The rows for `sum_lanes`. A blocked operator's lane is never read."""
    columns = [np.zeros((len(step), 0), np.int64)]
    for token, row in digits.members:
        images = step[:, tokens.places[token]]
        columns.append(np.where(images == BLOCKED, 0, row + images))
    return lanes_of(digits.weights, np.hstack(columns))


def build(tokens: Tokens, partition: Partition, budget: Budget) -> tuple[ByteArray, int]:
    """A partition's tables, end to end, and the work done. Each thread takes a table at a time."""
    offsets = offsets_of(tokens, partition)
    budget.reserve(offsets[-1])
    values = np.full(offsets[-1], DEAD, np.uint8)
    tables = [
        _begin(tokens, pattern, values[offsets[at] : offsets[at + 1]])
        for at, pattern in enumerate(partition.patterns)
    ]
    back = tokens.operators(tokens.back)._replace(costs=tokens.costs // resolution_of(tokens))
    charges = Charges(tokens.variable_of.astype(np.int64), np.array(partition.payers, np.int64))
    waiting, halt = iter(tables), private_words(1)

    def work() -> None:
        for table in waiting:
            kernel(back, charges, table, halt)

    def poll() -> None:
        budget.report("Building pattern tables", sum(t.work[0] for t in tables) / len(values))
        budget.tick(0)

    if tables:
        kernel = compiled(fill, (back, charges, tables[0], halt), budget)
        run_together([work] * min(budget.threads, len(tables)), halt, poll)
    return values, sum(int(table.work[1]) for table in tables)


def _begin(tokens: Tokens, pattern: Pattern, values: ByteArray) -> Construction:
    """A table in which the goals are 0. That includes some with two tokens in one variable."""
    digits, entries = digits_of(tokens, [pattern], [0]), entries_of(tokens, pattern)
    places = [tokens.places[token] for token in digits.members[:, 0]]
    grid = values[:entries].reshape([len(each) for each in reversed(places)])
    for box in tokens.in_goal:
        grid[np.ix_(*(box[each] for each in reversed(places)))] = 0
    occupied = private_words(len(tokens.places) + 3)
    occupied[[GROUND, EVERYWHERE]] = GROUND in pattern, 1
    return Construction(
        values=values,
        stack=np.empty(len(values), np.uint32),
        members=np.column_stack([np.arange(len(places)), digits.members[:, 1]]),
        lanes=lanes_for(tokens, digits, tokens.back),
        places=np.array([(each.start, len(each)) for each in places], np.int64),
        state=private_words(len(places)).view(np.uint16)[: len(places)],
        occupied=occupied,
        keys=private_words(LANES),
        work=private_words(2),
    )
