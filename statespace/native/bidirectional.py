"""Search from both ends on compiled rules whose moves are reversible.

It takes states in the order of the plain engine, and finds its route. Where all moves cost 1, that
order is the order of the rows, so the heap is not used.
"""

from typing import Any

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, mix, price, scale
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native import frontier
from statespace.native.frontier import COUNT, CURRENT, LOWER, ROW, WAITING, Search


def advance(
    data: object, like: Words, ahead: Search, behind: Search, weighs: bool, meeting: Array
) -> int:
    """Go on for a while. `meeting` holds the cost of the best route so far, and its two rows."""
    for _ in range(frontier.SLICE):
        lower = ahead.registers[LOWER] = radius(ahead, weighs) + radius(behind, weighs)
        if lower >= meeting[0]:  # any route not seen yet must cross both frontiers
            return frontier.FOUND
        if frontier.is_full(ahead) or frontier.is_full(behind):
            break
        is_ahead = ahead.registers[WAITING] <= behind.registers[WAITING]
        side, other = (ahead, behind) if is_ahead else (behind, ahead)
        row = take(side, weighs)
        if row >= 0:
            expand(data, load(side.states, row, like), side, other, is_ahead, weighs, meeting)
    return frontier.PAUSED


def radius(side: Search, weighs: bool) -> int:
    """All states nearer than this have been expanded."""
    waiting = side.registers[WAITING]
    if waiting == 0:
        return UNBOUNDED
    return int(side.heap[0] if weighs else side.trails[2 * (side.registers[COUNT] - waiting)])


def take(side: Search, weighs: bool) -> int:
    """The row of the nearest state that waits, or -1 if a cheaper way to it was found since."""
    if weighs:
        so_far, _, ticket = frontier.pop(side)
        if so_far != side.trails[2 * (ticket & ROW)]:
            return -1
        side.registers[CURRENT] = ticket & ROW
    else:
        side.registers[CURRENT] = side.registers[COUNT] - side.registers[WAITING]
        side.registers[WAITING] -= 1
    return int(side.registers[CURRENT])


def expand(
    data: object,
    state: Words,
    side: Search,
    other: Search,
    is_ahead: bool,
    weighs: bool,
    meeting: Array,
) -> None:
    here, count = side.registers[CURRENT], frontier.list_children(data, side, state)
    for at in range(count):
        prefetch(other.index, scale(mix(load(side.children, at, state)), len(other.index)))
    for at in range(count):
        child = load(side.children, at, state)
        if weighs and not is_ahead:  # the way there need not cost what the way back does
            cost = cost_between(data, child, state, other)
        else:
            cost = price(hooks.cost(data, state, side.moves[at]))
        so_far, row = side.trails[2 * here] + cost, frontier.row_of(side, child)
        if so_far < side.trails[2 * row]:
            side.trails[2 * row], side.trails[2 * row + 1] = price(so_far), here
            if weighs:
                frontier.push(side, so_far, 0, row)
            else:
                side.registers[WAITING] += 1
            twin = (other.index[frontier.place_of(other, child)] & ROW) - 1
            if twin >= 0 and so_far + other.trails[2 * twin] < meeting[0]:
                meeting[0] = so_far + other.trails[2 * twin]
                meeting[1], meeting[2] = (row, twin) if is_ahead else (twin, row)


def cost_between(data: object, state: Words, child: Words, spare: Search) -> int:
    """The least that a move from one state to another costs. It borrows a search's buffers."""
    least = UNBOUNDED
    for at in range(hooks.children(data, state, spare.moves, spare.children, 0)):
        if load(spare.children, at, state) == child:
            least = min(least, price(hooks.cost(data, state, spare.moves[at])))
    return least


def route_from_both_ends(rules: AnyRules, goals: list[Words], budget: Budget) -> RouteSearch[Any]:
    """Find a cheapest route to one of the goals."""
    program, weighs = Program(rules, budget), rules.cost is not None
    sides = [frontier.begun(program, ends) for ends in ([rules.start], list(dict.fromkeys(goals)))]
    if rules.start in goals:
        return frontier.path_to(program, sides[0], 0)
    meeting = np.array([UNBOUNDED, 0, 0])
    kernel = program.compile(advance, program.data, program.like, *sides, weighs, meeting)
    while True:
        with program.replaying(frontier.latest(program, *sides[: 1 + bool(goals)])):
            outcome = kernel(program.data, program.like, *sides, weighs, meeting)
        program.count(sum(int(side.registers[frontier.VISITS]) for side in sides))
        if outcome == frontier.FOUND:
            break
        yield int(sides[0].registers[LOWER])
        sides = [frontier.with_room(program, side) for side in sides]
    if meeting[0] == UNBOUNDED:
        return None
    there, back = map(frontier.path_to, [program] * 2, sides, meeting[1:])
    return there + back[-2::-1]
