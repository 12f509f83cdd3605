"""A* on compiled rules. It takes states in the order of the plain engine, and finds its route."""

from typing import Any

from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import load, price
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native import frontier
from statespace.native.frontier import CURRENT, EXHAUSTED, FOUND, LOWER, ROW, VISITS, Search


def advance(data: object, like: Words, search: Search) -> int:
    """Expand the most promising states, for a while."""
    registers = search.registers
    for _ in range(frontier.SLICE):
        if registers[frontier.WAITING] == 0:
            return EXHAUSTED
        if frontier.is_full(search):
            break
        total, negated, ticket = frontier.pop(search)
        row = ticket & ROW
        if -negated == search.trails[2 * row]:  # or else a cheaper way here was found since
            registers[CURRENT], registers[LOWER] = row, total
            state = load(search.states, row, like)
            if hooks.solved(data, state):
                return FOUND
            expand(data, search, state, row)
    return frontier.PAUSED


def expand(data: object, search: Search, state: Words, row: int) -> None:
    trails = search.trails
    for at in range(frontier.list_children(data, search, state)):
        child = load(search.children, at, state)
        so_far = price(trails[2 * row] + price(hooks.cost(data, state, search.moves[at])))
        other = frontier.row_of(search, child)
        if so_far < trails[2 * other]:
            trails[2 * other], trails[2 * other + 1] = so_far, row
            rest = hooks.estimate(data, child, UNBOUNDED)
            if rest < UNBOUNDED:
                frontier.push(search, so_far + int(max(0, rest)), -so_far, other)


def cheapest_route(rules: AnyRules, budget: Budget) -> RouteSearch[Any]:
    """Find a cheapest route. It keeps every state that it reaches."""
    program = Program(rules, budget)
    search = frontier.begun(program, [rules.start])
    kernel = program.compile(advance, program.data, program.like, search)
    while True:
        with program.replaying(frontier.latest(program, search)):
            outcome = kernel(program.data, program.like, search)
        program.count(int(search.registers[VISITS]))
        if outcome == EXHAUSTED:
            return None
        if outcome == FOUND:
            return frontier.path_to(program, search, search.registers[CURRENT])
        yield int(search.registers[LOWER])
        search = frontier.with_room(program, search)
