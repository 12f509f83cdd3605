"""The compiled loop of IDA*: one depth-first pass, within a bound on the cost.

It takes a *chunk* of states at a time, and filters their children into the next *level* without a
branch on any one of them. So the processor overlaps their table lookups, and has little to guess.
Levels keep the order of moves; with unit costs, the route found is the first in that order.

All threads walk the top of the tree alike. The chunks of the *split* level are numbered tasks, and
each goes to one thread. If several find a route, the one from the lowest task is returned, so the
answer does not depend on which thread finishes first.
"""

from typing import NamedTuple

from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, swap_if
from statespace.compiler.words import load, price, store, unsigned
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.native.support.driver import (
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    VISITS,
    must_pause,
    own_registers,
)
from statespace.native.support.memory import LINE

CHUNK = 96
SHARED_CHUNK = 16  # at the split level, where small pieces even out the work

DEPTH, NEXT_BOUND, TASK, GOAL = own_registers(4)
NEXT_TASK, WINNER = 0, LINE  # what a pass's `tasks` hold, each on a cache line of its own


class TreeLevels(NamedTuple):
    """One thread's search. A level has room for the children of a chunk, in consecutive slots."""

    registers: WordArray
    heads: WordArray  # of each level: the first slot that is not yet expanded
    ends: WordArray
    totals: WordArray  # how many states each level has held in this pass
    states: WordArray  # of each slot
    parents: WordArray
    costs: WordArray
    moves: WordArray  # of the chunk
    origins: WordArray  # beside `moves`


class Pass(NamedTuple):
    """What all threads see."""

    tasks: WordArray
    bound: int
    split: int
    max_moves: int
    reversible: bool
    at_once: bool  # whether the rules give all children together, as a compiled class does


def search(data: object, like: Words, tree: TreeLevels, terms: Pass) -> int:
    """Go on from where `tree` paused, until a goal is found or the tree is exhausted."""
    registers, depth = tree.registers, tree.registers[DEPTH]
    tasks, outcome = terms.tasks, EXHAUSTED
    while depth >= 0 and registers[TASK] <= atomic_load(tasks, WINNER):
        head = tree.heads[depth]
        if head == tree.ends[depth]:
            depth -= 1
            continue
        if must_pause(registers):
            outcome = PAUSED
            break
        if depth + 1 == len(tree.heads):
            outcome = FULL
            break
        end = min(head + (SHARED_CHUNK if depth == terms.split else CHUNK), tree.ends[depth])
        tree.heads[depth] = end
        if depth == terms.split:
            registers[TASK] += 1
            if not swap_if(tasks, NEXT_TASK, registers[TASK] - 1, registers[TASK]):
                continue
        depth += 1
        descend(data, like, tree, terms, head, end, depth)
        if registers[GOAL] >= 0:
            announce_winner(tasks, registers[TASK])
            return FOUND
    registers[DEPTH] = depth
    return outcome


def descend(
    data: object, like: Words, tree: TreeLevels, terms: Pass, head: int, end: int, depth: int
) -> None:
    """Fill a level with those children of some slots that are within the bound."""
    first = end_of_level = depth * len(tree.moves)
    for slot in range(head, end):
        at = end_of_level - first
        for ahead in range(terms.max_moves):
            tree.origins[unsigned(at + ahead)] = slot
        state = load(tree.states, slot, like)
        if terms.at_once:
            end_of_level += hooks.children(data, state, tree.moves[at:], tree.states, end_of_level)
        else:  # with `apply` in the loop below, no branch depends on the number of moves
            end_of_level += hooks.moves(data, state, tree.moves[at:])

    last = first
    for at in range(end_of_level - first):
        parent, move = tree.origins[at], tree.moves[at]
        state = load(tree.states, parent, like)
        child = (
            load(tree.states, first + at, like) if terms.at_once else hooks.apply(data, state, move)
        )
        cost = price(hooks.cost(data, state, move))
        store(tree.states, last, child)
        tree.parents[unsigned(last)] = parent
        tree.costs[unsigned(last)] = tree.costs[unsigned(parent)] + cost
        if not (cost == 0 and returns_for_free(tree, parent, child)):
            before = load(tree.states, tree.parents[unsigned(parent)], like)
            last += not (terms.reversible and child == before)
    tree.registers[VISITS] += last - first

    last = prune(data, like, tree, terms.bound, first, last)
    tree.heads[depth], tree.ends[depth] = first, last
    tree.totals[depth] += last - first
    for slot in range(first, last):
        if hooks.solved(data, load(tree.states, slot, like)):
            tree.registers[GOAL] = slot
            break


def returns_for_free(tree: TreeLevels, slot: int, child: Words) -> bool:
    """Whether a free move from a slot closes a circle of free moves, which no bound would end."""
    cost = tree.costs[slot]
    while tree.costs[slot] == cost:
        if load(tree.states, slot, child) == child:
            return True
        if slot == 0:
            break
        slot = tree.parents[slot]
    return False


def prune(data: object, like: Words, tree: TreeLevels, bound: int, first: int, last: int) -> int:
    """Keep the slots whose cost and estimate fit the bound, and return where they end."""
    totals = tree.moves  # a loop of its own has the most lookups under way at once
    for slot in range(first, last):
        cost = tree.costs[unsigned(slot)]
        estimate = hooks.estimate(data, load(tree.states, slot, like), bound - cost)
        totals[unsigned(slot - first)] = cost + int(min(max(0, estimate), UNBOUNDED))

    kept, next_bound = first, tree.registers[NEXT_BOUND]
    for slot in range(first, last):
        total = totals[unsigned(slot - first)]
        store(tree.states, kept, load(tree.states, slot, like))
        tree.parents[unsigned(kept)] = tree.parents[unsigned(slot)]
        tree.costs[unsigned(kept)] = tree.costs[unsigned(slot)]
        kept += total <= bound
        next_bound = min(next_bound, total + (int(total <= bound) << 61))
    tree.registers[NEXT_BOUND] = next_bound
    return kept


def announce_winner(tasks: WordArray, task: int) -> None:
    """Let the other threads drop the chunks after this one."""
    winner = atomic_load(tasks, WINNER)
    while task < winner and not swap_if(tasks, WINNER, winner, task):
        winner = atomic_load(tasks, WINNER)
