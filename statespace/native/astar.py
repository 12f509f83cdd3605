"""A* on compiled rules. It takes states in the order of the plain engine, and finds its route."""

from functools import partial

from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import load, price
from statespace.core.budget import Budget
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native.support import frontier as frontiers
from statespace.native.support.driver import (
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    VISITS,
    Driver,
    must_pause,
)
from statespace.native.support.frontier import CURRENT, LOWER, NO_BETTER, WAITING, Frontier


def search(data: object, like: Words, frontier: Frontier, shared: None) -> int:
    """Expand the most promising states, until one is a goal."""
    registers = frontier.registers
    while registers[WAITING]:
        if must_pause(registers):
            return PAUSED
        if frontiers.is_full(frontier):
            return FULL
        total, negated_cost, number = frontiers.pop(frontier)
        frontiers.prefetch_next(frontier, like)
        if -negated_cost == frontier.costs[number]:  # or else a cheaper way here was found since
            registers[CURRENT], registers[LOWER] = number, total
            state = load(frontier.reached.states, number, like)
            if hooks.solved(data, state):
                return FOUND
            expand(data, frontier, state, -negated_cost)
    return EXHAUSTED


def expand(data: object, frontier: Frontier, state: Words, so_far: int) -> None:
    frontier.registers[VISITS] += 1
    for at in range(frontiers.list_children(data, frontier, state)):
        child = load(frontier.children, at, state)
        cost = price(so_far + price(hooks.cost(data, state, frontier.moves[at])))
        number = frontiers.relax(frontier, child, cost)
        if number != NO_BETTER:
            rest = hooks.estimate(data, child, UNBOUNDED)
            if rest < UNBOUNDED:
                frontiers.push(frontier, cost + int(max(0, rest)), -cost, number)


def cheapest_route(rules: AnyRules, budget: Budget) -> RouteSearch[Puzzle[Move]]:
    """Find a cheapest route. It keeps every state that it reaches."""
    program = Program(rules, budget)
    driver = Driver(
        program,
        search,
        None,
        allocate=partial(frontiers.frontier_of, program, [rules.start]),
        states_in=partial(frontiers.current_states, program),
        enlarge=partial(frontiers.with_room, program),
    )
    driver.begin(threads=1)
    while driver.advance(frontiers.ROUND):
        yield driver.total(LOWER)
    for frontier in driver.finders:
        return frontiers.path_to(program, frontier, frontier.registers[CURRENT])
    return None
