"""The step of IDA* on tokens: from a chunk of states to the next level.

A *candidate* is a parent's node and an operator. Each filter works out a key for every candidate
and starts to fetch its entry, and only then reads the entries, so the fetches overlap. Few
candidates are left to be made into states.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from statespace.bits import lowest, prefetch, wrap
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.words import unsigned
from statespace.core.arrays import RowArray, WordArray
from statespace.core.record import Words
from statespace.native.factored.building import DEAD
from statespace.native.factored.databases import NO_WAY, Lookups
from statespace.native.factored.lanes import sum_lanes
from statespace.native.factored.pruning import SleepSets
from statespace.native.factored.tokens import LANES, Flags, OperatorArrays
from statespace.native.idastar.passes import GOAL, NEXT_BOUND, depth_first
from statespace.native.idastar.perimeter import Filters, has_radius, insert, may_hold, word_of
from statespace.native.support.driver import VISITS, own_registers

OPERATOR_BITS = 9  # in a candidate
MOST_OPERATORS = 1 << OPERATOR_BITS
CUT_BY_TABLES = own_registers(5)[-1]


class TokenLevels(NamedTuple):
    """One thread's `Levels`."""

    registers: WordArray
    heads: WordArray
    ends: WordArray
    totals: WordArray
    visits: WordArray
    states: NDArray[np.uint16]  # of each node
    asleep: RowArray
    parents: WordArray
    costs: WordArray
    candidates: WordArray  # of the chunk
    keys: WordArray  # beside `candidates`
    sums: WordArray
    lanes: WordArray


class Direction(NamedTuple):
    """What it takes to search forwards, or else backwards."""

    operators: OperatorArrays
    sleep: SleepSets
    hashed: RowArray  # all tokens, as `sum_lanes` takes them
    hashes: RowArray


class Guidance(NamedTuple):
    tables: Lookups
    lanes: RowArray
    sure_depth: int  # down to here, the tables can cut nothing but dead ends
    in_goal: Flags


class TokenPass(NamedTuple):
    """What all threads see."""

    tasks: WordArray
    bound: int
    split: int
    direction: Direction
    perimeter: Filters
    guidance: Guidance


def descend(
    data: object, like: Words, tree: TokenLevels, shared: TokenPass, head: int, end: int, depth: int
) -> None:
    """Fill a level with those children of some nodes that are within the bound."""
    count = list_candidates(tree, shared.direction.operators.legal, head, end)
    tree.registers[VISITS] += count
    tree.visits[depth] += count
    filters, rest = shared.perimeter, shared.bound - depth
    if rest == 0 if filters.is_filling else has_radius(filters, rest):
        count = meet_perimeter(tree, shared, shared.bound if filters.is_filling else rest, count)
    if depth > shared.guidance.sure_depth:
        count = consult_tables(tree, shared, count)
    first = depth * len(tree.candidates)
    tree.heads[depth], tree.ends[depth] = first, first + count
    for at in range(count):
        make_child(tree, shared.direction, tree.candidates[at], unsigned(first + at))
    if not filters.is_filling:
        tree.registers[GOAL] = first_goal(tree, shared.guidance.in_goal, first, first + count)


def list_candidates(tree: TokenLevels, legal: RowArray, head: int, end: int) -> int:
    count = 0
    for node in range(head, end):
        state = tree.states[unsigned(node)]
        for word in range(legal.shape[1]):
            operators = legal[state[0], word] & ~tree.asleep[unsigned(node), word]
            for token in range(1, len(state)):
                operators &= legal[state[token], word]
            first = node << OPERATOR_BITS | 64 * word
            while operators:
                tree.candidates[unsigned(count)] = first + lowest(operators)
                count, operators = count + 1, wrap(operators & operators - 1)
    return count


def key_of(tree: TokenLevels, lanes: RowArray, members: RowArray, at: int) -> int:
    """The key of a candidate. They must be asked for in order, since neighbours share the work."""
    candidate = tree.candidates[unsigned(at)]
    if at == 0 or candidate ^ tree.candidates[unsigned(at - 1)] >= LANES:
        state = tree.states[unsigned(candidate >> OPERATOR_BITS)]
        sum_lanes(tree.lanes, lanes, candidate & MOST_OPERATORS - LANES, members, state)
    return int(tree.lanes[unsigned(candidate & LANES - 1)])


def meet_perimeter(tree: TokenLevels, shared: TokenPass, distance: int, count: int) -> int:
    """Keep the candidates that may be at this distance from a goal; or insert them as such."""
    filters, direction, kept = shared.perimeter, shared.direction, 0
    for at in range(count):
        tree.keys[unsigned(at)] = key = key_of(tree, direction.hashes, direction.hashed, at)
        prefetch(filters.words, word_of(filters, distance, key))
    for at in range(count):
        if filters.is_filling:
            insert(filters, distance, tree.keys[unsigned(at)])
        elif may_hold(filters, distance, tree.keys[unsigned(at)]):
            tree.candidates[unsigned(kept)], kept = tree.candidates[unsigned(at)], kept + 1
    if kept < count:
        tree.registers[NEXT_BOUND] = shared.bound + 1
    return kept


def consult_tables(tree: TokenLevels, shared: TokenPass, count: int) -> int:
    """Keep the candidates whose cost and estimate fit the bound."""
    tables, before = shared.guidance.tables, count
    for at in range(count):
        tree.sums[unsigned(at)] = 0
    last = len(tables.ends) - 2
    for table in range(max(0, last) + 1):
        if table <= last:
            members = tables.members[tables.ends[table] : tables.ends[table + 1]]
            for at in range(count):
                tree.keys[unsigned(at)] = key = key_of(tree, shared.guidance.lanes, members, at)
                prefetch(tables.values, key)
            for at in range(count):
                entry = tables.values[unsigned(tree.keys[unsigned(at)])]
                tree.sums[unsigned(at)] += NO_WAY if entry == DEAD else entry * tables.resolution
        # Part of a sum could cut too, but the next bound would then rise by too little.
        if table >= last or not tables.is_additive:
            count = cut(tree, shared, tables.shares, count)
    tree.registers[CUT_BY_TABLES] += before - count
    return count


def cut(tree: TokenLevels, shared: TokenPass, shares: int, count: int) -> int:
    """Keep the candidates whose sums, in shares of a unit, fit the bound. Clear their sums."""
    kept, least, costs = 0, UNBOUNDED, shared.direction.operators.costs
    for at in range(count):
        candidate = tree.candidates[unsigned(at)]
        cost = tree.costs[unsigned(candidate >> OPERATOR_BITS)]
        cost += costs[unsigned(candidate & MOST_OPERATORS - 1)]
        total = cost * shares + tree.sums[unsigned(at)]
        fits = total <= shared.bound * shares
        tree.candidates[unsigned(kept)], tree.sums[unsigned(kept)] = candidate, 0
        kept, least = kept + fits, min(least, total + (int(fits) << 61))
    if least < NO_WAY:
        tree.registers[NEXT_BOUND] = min(tree.registers[NEXT_BOUND], -(-least // shares))
    return kept


def make_child(tree: TokenLevels, direction: Direction, candidate: int, node: np.uint64) -> None:
    parent = unsigned(candidate >> OPERATOR_BITS)
    operator = unsigned(candidate & MOST_OPERATORS - 1)
    step, state, child = direction.operators.step[operator], tree.states[parent], tree.states[node]
    for token in range(len(state)):
        child[token] = step[state[token]]
    for word in range(tree.asleep.shape[1]):
        still_asleep = tree.asleep[parent, word] & direction.sleep.commuting[operator, word]
        tree.asleep[node, word] = still_asleep | direction.sleep.redundant[operator, word]
    tree.parents[node] = parent
    tree.costs[node] = tree.costs[parent] + direction.operators.costs[operator]


def first_goal(tree: TokenLevels, in_goal: Flags, first: int, end: int) -> int:
    for node in range(first, end):
        state = tree.states[unsigned(node)]
        for goal in range(len(in_goal)):
            token = 0
            while token < len(state) and in_goal[goal, state[unsigned(token)]]:
                token += 1
            if token == len(state):
                return node
    return -1


search = depth_first(descend)
