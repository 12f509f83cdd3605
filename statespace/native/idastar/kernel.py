"""The step of IDA* on a game's own rules: from a chunk of states to the next level.

It filters the children without a branch on any one of them. So the processor overlaps their table
lookups, and has little to guess.
"""

from typing import NamedTuple

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.words import load, mix, price, scale, store, unsigned
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.native.idastar.passes import GOAL, NEXT_BOUND, depth_first
from statespace.native.idastar.perimeter import Filters, has_radius, insert, may_hold, word_of
from statespace.native.support.driver import VISITS


class TreeLevels(NamedTuple):
    """One thread's `Levels`."""

    registers: WordArray
    heads: WordArray
    ends: WordArray
    totals: WordArray
    visits: WordArray
    states: WordArray  # of each node
    parents: WordArray
    costs: WordArray
    moves: WordArray  # of the chunk
    origins: WordArray  # beside `moves`
    recent: WordArray  # by their hash, some states of this pass
    recent_depths: WordArray  # beside them; 0 where there is none


class Pass(NamedTuple):
    """What all threads see."""

    tasks: WordArray
    bound: int
    split: int
    max_moves: int
    reversible: bool
    at_once: bool  # whether the rules give all children together, as a compiled class does
    perimeter: Filters | None


def descend(
    data: object, like: Words, tree: TreeLevels, shared: Pass, head: int, end: int, depth: int
) -> None:
    """Fill a level with those children of some nodes that are within the bound."""
    first = end_of_level = depth * len(tree.moves)
    for node in range(head, end):
        at = end_of_level - first
        for ahead in range(shared.max_moves):
            tree.origins[unsigned(at + ahead)] = node
        state = load(tree.states, node, like)
        if shared.at_once:
            end_of_level += hooks.children(data, state, tree.moves[at:], tree.states, end_of_level)
        else:  # with `apply` in the loop below, no branch depends on the number of moves
            end_of_level += hooks.moves(data, state, tree.moves[at:])

    last = first
    for at in range(end_of_level - first):
        parent, move = tree.origins[at], tree.moves[at]
        state = load(tree.states, parent, like)
        child = (
            load(tree.states, first + at, like)
            if shared.at_once
            else hooks.apply(data, state, move)
        )
        cost = price(hooks.cost(data, state, move))
        store(tree.states, last, child)
        tree.parents[unsigned(last)] = parent
        tree.costs[unsigned(last)] = tree.costs[unsigned(parent)] + cost
        if not (cost == 0 and returns_for_free(tree, parent, child)):
            before = load(tree.states, tree.parents[unsigned(parent)], like)
            last += not (shared.reversible and child == before)
    tree.registers[VISITS] += last - first
    tree.visits[depth] += last - first

    last = meet_perimeter(like, tree, shared.perimeter, shared, depth, last)
    tree.heads[depth], tree.ends[depth] = first, last
    if is_being_filled(shared.perimeter):
        return
    tree.ends[depth] = last = prune(data, like, tree, shared.bound, first, last)
    for node in range(first, last):
        if hooks.solved(data, load(tree.states, node, like)):
            tree.registers[GOAL] = node
            break


def returns_for_free(tree: TreeLevels, node: int, child: Words) -> bool:
    """Whether a free move from a node closes a circle of free moves, which no bound would end."""
    cost = tree.costs[node]
    while tree.costs[node] == cost:
        if load(tree.states, node, child) == child:
            return True
        if node == 0:
            break
        node = tree.parents[node]
    return False


def is_being_filled(filters: Filters | None) -> bool:
    if filters is None:
        return False
    return filters.is_filling


def meet_perimeter(
    like: Words, tree: TreeLevels, filters: Filters | None, shared: Pass, depth: int, last: int
) -> int:
    """Keep the nodes of a level that may be as far from a goal as the bound allows."""
    if filters is None:
        return last
    first, rest, is_filling = depth * len(tree.moves), shared.bound - depth, filters.is_filling
    radius = shared.bound if is_filling else rest
    if not (rest == 0 if is_filling else has_radius(filters, rest)):
        # Down to the split level, all threads must make the same tree.
        return drop_repeats(like, tree, depth, first, last) if depth > shared.split else last
    keys, kept = tree.moves, first
    for node in range(first, last):
        keys[node - first] = key = mix(load(tree.states, node, like))
        prefetch(filters.words, word_of(filters, radius, key))
    for node in range(first, last):
        if is_filling:
            insert(filters, radius, keys[node - first])
        elif may_hold(filters, radius, keys[node - first]):
            kept = keep(like, tree, node, kept) + 1
    if kept < last:
        tree.registers[NEXT_BOUND] = shared.bound + 1
    return kept


def drop_repeats(like: Words, tree: TreeLevels, depth: int, first: int, last: int) -> int:
    """Drop states that this thread has lately met as near the root. Their first visit will do."""
    kept = first
    for node in range(first, last):
        state = load(tree.states, node, like)
        at = scale(mix(state), len(tree.recent_depths))
        if not (0 < tree.recent_depths[at] <= depth and load(tree.recent, at, like) == state):
            store(tree.recent, at, state)
            tree.recent_depths[at], kept = depth, keep(like, tree, node, kept) + 1
    return kept


def keep(like: Words, tree: TreeLevels, node: int, kept: int) -> int:
    """Copy a node to an earlier one, and return that."""
    store(tree.states, kept, load(tree.states, node, like))
    tree.parents[unsigned(kept)] = tree.parents[unsigned(node)]
    tree.costs[unsigned(kept)] = tree.costs[unsigned(node)]
    return kept


def prune(data: object, like: Words, tree: TreeLevels, bound: int, first: int, last: int) -> int:
    """Keep the nodes whose cost and estimate fit the bound, and return where they end."""
    totals = tree.moves  # a loop of its own has the most lookups under way at once
    for node in range(first, last):
        cost = tree.costs[unsigned(node)]
        estimate = hooks.estimate(data, load(tree.states, node, like), bound - cost)
        totals[unsigned(node - first)] = cost + int(min(max(0, estimate), UNBOUNDED))

    kept, next_bound = first, tree.registers[NEXT_BOUND]
    for node in range(first, last):
        total = totals[unsigned(node - first)]
        kept = keep(like, tree, node, kept) + (total <= bound)
        next_bound = min(next_bound, total + (int(total <= bound) << 61))
    tree.registers[NEXT_BOUND] = next_bound
    return kept


search = depth_first(descend)
