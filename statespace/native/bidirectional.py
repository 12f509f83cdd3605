"""Search from both ends on compiled rules whose moves are reversible.

It takes states in the order of the plain engine, and finds its route. Where all moves cost 1, that
is the order of their numbers, so the heap is not used. It checks each state that it expands for
a breach of the promises `reversible` and `goals`.
"""

from typing import NamedTuple

from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import load, mix, price, words_at
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.core.promises import one_way, unlisted_goal
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native.support import frontier as frontiers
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
from statespace.native.support.frontier import CURRENT, NO_BETTER, WAITING, Frontier
from statespace.native.support.state_index import ABSENT, find, prefetch_slot

# BEST is the cost of the best route so far, whose halves meet in a state that has two numbers.
LOWER, BEST, NUMBER_AHEAD, NUMBER_BEHIND, IS_AHEAD, FAULT, CHILD = own_registers(7)
# Faults in the state that was last expanded: it has no move back to its parent, its CHILD has no
# move back to it, or it is a goal that was not listed.
ONE_WAY_IN, ONE_WAY_OUT, UNLISTED_GOAL = 1, 2, 3


class BothEnds(NamedTuple):
    registers: WordArray
    ahead: Frontier  # from the start
    behind: Frontier  # from the goals


def search(data: object, like: Words, ends: BothEnds, weighs: bool) -> int:
    """Expand the side on which fewer states wait, until no better route can be left."""
    registers, ahead, behind = ends
    while not registers[FAULT]:
        registers[LOWER] = radius(ahead, weighs) + radius(behind, weighs)
        if registers[LOWER] >= registers[BEST]:  # any route not seen yet must cross both frontiers
            break
        if must_pause(registers):
            return PAUSED
        if frontiers.is_full(ahead) or frontiers.is_full(behind):
            return FULL
        is_ahead = registers[IS_AHEAD] = ahead.registers[WAITING] <= behind.registers[WAITING]
        side, other = (ahead, behind) if is_ahead else (behind, ahead)
        if take_nearest(side, weighs):
            state = load(side.reached.states, side.registers[CURRENT], like)
            expand(data, state, side, other, registers, weighs)
    return FOUND


def radius(side: Frontier, weighs: bool) -> int:
    """All states nearer than this have been expanded."""
    waiting = side.registers[WAITING]
    if waiting == 0:
        return UNBOUNDED
    return int(side.heap[0] if weighs else side.costs[side.reached.size[0] - waiting])


def take_nearest(side: Frontier, weighs: bool) -> bool:
    """Make the nearest state that waits CURRENT. False if a cheaper way to it was found since."""
    if weighs:
        so_far, _, side.registers[CURRENT] = frontiers.pop(side)
        return bool(so_far == side.costs[side.registers[CURRENT]])
    side.registers[CURRENT] = side.reached.size[0] - side.registers[WAITING]
    side.registers[WAITING] -= 1
    return True


def expand(
    data: object, state: Words, side: Frontier, other: Frontier, registers: WordArray, weighs: bool
) -> None:
    registers[VISITS] += 1
    count, is_ahead = frontiers.list_children(data, side, state), registers[IS_AHEAD]
    for at in range(count):
        prefetch_slot(other.reached, mix(load(side.children, at, state)))
    if not leads_back(side, state, count):
        registers[FAULT] = ONE_WAY_IN
    if is_ahead and hooks.solved(data, state) and not is_root(other, find(other.reached, state)):
        registers[FAULT] = UNLISTED_GOAL
    for at in range(count):
        child, cost = load(side.children, at, state), side.costs[side.registers[CURRENT]]
        if weighs and not is_ahead:  # the way there need not cost what the way back does
            cost += cost_between(data, child, state, other)
        else:
            cost += price(hooks.cost(data, state, side.moves[at]))
        if cost >= UNBOUNDED:
            registers[FAULT], registers[CHILD] = ONE_WAY_OUT, at
            return
        number = frontiers.relax(side, child, price(cost))
        if number != NO_BETTER:
            if weighs:
                frontiers.push(side, cost, 0, number)
            else:
                side.registers[WAITING] += 1
            met = find(other.reached, child)
            if met != ABSENT and cost + other.costs[met] < registers[BEST]:
                registers[BEST] = cost + other.costs[met]
                registers[NUMBER_AHEAD] = number if is_ahead else met
                registers[NUMBER_BEHIND] = met if is_ahead else number


def is_root(side: Frontier, number: int) -> bool:
    return number != ABSENT and side.parents[number] == number


def leads_back(side: Frontier, state: Words, count: int) -> bool:
    """Whether the CURRENT state has its parent among its children, or is a root."""
    parent = load(side.reached.states, side.parents[side.registers[CURRENT]], state)
    is_found = parent == state
    for at in range(count):
        is_found |= load(side.children, at, state) == parent
    return is_found


def cost_between(data: object, state: Words, child: Words, spare: Frontier) -> int:
    """The least that a move from one state to another costs. It borrows a frontier's buffers."""
    least = UNBOUNDED
    for at in range(hooks.children(data, state, spare.moves, spare.children, 0)):
        if load(spare.children, at, state) == child:
            least = min(least, price(hooks.cost(data, state, spare.moves[at])))
    return least


def route_from_both_ends(
    rules: AnyRules, goals: list[Words], budget: Budget
) -> RouteSearch[Puzzle[Move]]:
    """Find a cheapest route to one of the goals."""
    program, roots = Program(rules, budget), ([rules.start], list(dict.fromkeys(goals)))
    if rules.start in goals:
        assert rules.unpack
        return [rules.unpack(rules.start)]
    driver = Driver(
        program,
        search,
        rules.cost is not None,
        allocate=lambda: BothEnds(
            new_registers(), *(frontiers.frontier_of(program, states) for states in roots)
        ),
        states_in=lambda ends: frontiers.current_states(program, ends.ahead, ends.behind),
        enlarge=lambda ends: BothEnds(
            ends.registers, *(frontiers.with_room(program, side) for side in ends[1:])
        ),
    )
    driver.begin(threads=1)[0].registers[BEST] = UNBOUNDED
    while driver.advance(frontiers.ROUND):
        yield driver.total(LOWER)
    return _route_in(program, *driver.finders)


def _route_in(program: Program, ends: BothEnds) -> list[Puzzle[Move]] | None:
    registers, ahead, behind = ends
    if registers[FAULT]:
        side = ahead if registers[IS_AHEAD] else behind
        path = frontiers.path_to(program, side, side.registers[CURRENT])
        if registers[FAULT] == UNLISTED_GOAL:
            raise unlisted_goal(path[-1])
        if registers[FAULT] == ONE_WAY_OUT:
            assert program.rules.unpack
            child = words_at(side.children, registers[CHILD], len(program.like))
            path.append(program.rules.unpack(child))
        raise one_way(*path[-2:])
    if registers[BEST] == UNBOUNDED:
        return None
    there = frontiers.path_to(program, ahead, registers[NUMBER_AHEAD])
    back = frontiers.path_to(program, behind, registers[NUMBER_BEHIND])
    return there + back[-2::-1]
