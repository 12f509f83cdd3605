"""Interval iteration: value iteration that keeps a bound on each side of every value.

`bounds[2 * s]` is what the mover in state `s` is proved to get, and `bounds[2 * s + 1]` what the
other side is. The value lies between the first and minus the second. Both start too low and only
rise, and every sum is rounded down, so they are bounds at every moment.

Strongly connected components are solved one at a time, the last first. A *sweep* updates each state
of the component once. Sweeps alone fail in two cases:

- Where a side can keep play going for ever, each state on the cycle only repeats the bound of the
  next one. `inflate` then raises them all at once.
- Where play is expected to go round very often, the bounds rise too slowly, or rounding stops them
  short. Such a component is solved directly, by policy iteration.
"""

from copy import copy
from math import inf
from time import monotonic

from statespace.engines.almost_sure_reachability import (
    END_DECISIVELY,
    REACH_GOAL,
    SCORE_FOR_EVER,
    SURE,
    mark_almost_sure,
)
from statespace.engines.strongly_connected_components import strongly_connected_components
from statespace.engines.support.backend import Backend
from statespace.engines.support.expected_values import EPSILON, ExpectedValue, plus
from statespace.engines.support.graph import Cells, SparseGraph, edges, is_chance, size, target
from statespace.engines.support.intervals import FLOOR, MOVER, OTHER, Intervals, alternating
from statespace.engines.support.slow_components import solve_directly

NEGLIGIBLE = 1e-18  # a bound that rises by less counts as standing still
INFLATE_EVERY = 64  # sweeps
CLOSE = 1e-10  # a gap between bounds that needs no direct solution, as a share of the value
FIRST_PATIENCE, MOST_SWEEPS = 256, 1 << 30  # sweeps before the first try at one, and between tries
LEAST_WORK, MOST_SOLUTIONS = 100_000, 8  # operations for a try; solutions of one component
ROUGH_SWEEPS, ROUGH_SECONDS = 8, 0.5  # for the bounds that are reported after a stop

# The registers: the variables that last from one call of `iterate` to the next.
PLACE = 0  # where the current component begins, in the order of the components
SWEEPS = 1  # how many it has had
PATIENCE = 2  # the sweeps after which a direct solution is tried
SOLUTIONS = 3  # how often it has been solved directly
NEW_PATIENCE = 4  # the patience with which a component starts
IS_STOPPED = 5  # whether a limit has been met, so that rough bounds will do
DONE, PAUSED, SLOW, SWEEPING = -1, -2, -3, -4


class IntervalIteration:
    """Solves a graph whose numbers are floats, and in which no edge has odds of 0.

    A puzzle must be given as a game for one: a move earns minus its cost, a goal pays 0, and any
    other end pays minus infinity, as endless play does.
    """

    def __init__(self, graph: SparseGraph, is_puzzle: bool, backend: Backend) -> None:
        count, self._backend = size(graph), backend
        self.game = Intervals(
            graph,
            strongly_connected_components(graph, backend),
            endless=-inf if is_puzzle else 0.0,
            bounds=backend.floats(2 * count, -inf),
            chosen=backend.ints(count),
            decisive=backend.ints(count),
            optimistic=backend.floats(2 * count, 0.0),
            marks=backend.ints(count),
            registers=backend.ints(6),
        )
        self.game.registers[NEW_PATIENCE] = max(FIRST_PATIENCE, backend.steps // 16)
        self._iterate = backend.prepare(iterate, self.game, backend.steps)

    def converge(self) -> int | None:
        """Finish, or go on after a limit. Return a state that can score for ever, if any does."""
        budget = self._backend.budget
        while (outcome := self._iterate(self.game, self._backend.steps)) in (PAUSED, SLOW):
            budget.task = "Working out expected values"
            budget.fraction = self.game.registers[PLACE] / size(self.game.graph)
            budget.tick(0)
            if outcome == SLOW:
                self._try_directly()
        return None if outcome == DONE else outcome

    def _try_directly(self) -> None:
        """A try may take about as long as the sweeps so far, so a failure wastes little."""
        game, registers, backend = self.game, self.game.registers, self._backend
        begin, sweeps = int(registers[PLACE]), int(registers[SWEEPS])
        end = int(game.components.ends[game.components.order[begin]])
        work = max(LEAST_WORK, 2 * sweeps * (end - begin) * Backend.steps / backend.steps)
        if work > 10 * (end - begin) and solve_directly(game, begin, end, work, backend.budget):
            registers[SOLUTIONS] += 1
        elif sweeps < registers[PATIENCE]:  # the sweeps stand still too, so give up
            registers[SOLUTIONS] = MOST_SOLUTIONS
        registers[SWEEPS] = min(sweeps, MOST_SWEEPS // 2)
        registers[PATIENCE] = min(max(2 * sweeps, FIRST_PATIENCE), MOST_SWEEPS)

    def value(self, state: int) -> ExpectedValue:
        return _value_in(self.game, state)

    def value_so_far(self, state: int) -> ExpectedValue:
        """Bounds at any moment. A few sweeps on a copy carry them to the components not begun."""
        game, end = self.game, monotonic() + ROUGH_SECONDS
        game = game._replace(
            bounds=copy(game.bounds), chosen=copy(game.chosen), registers=copy(game.registers)
        )
        game.registers[IS_STOPPED] = 1
        while (outcome := self._iterate(game, self._backend.steps)) == PAUSED and monotonic() < end:
            pass
        return ExpectedValue() if outcome >= 0 else _value_in(game, state)

    def best_link(self, state: int) -> int:
        """The link of a state's best edge, or 0 if it has none."""
        options = edges(self.game.graph, state)
        return self.game.graph.links[options[self.game.chosen[state]]] if options else 0


def _value_in(game: Intervals, state: int) -> ExpectedValue:
    lower, others = (float(game.bounds[2 * state + side]) for side in (MOVER, OTHER))
    return ExpectedValue(lower, -others, bool(game.decisive[state]))


def iterate(game: Intervals, updates: int) -> int:
    """Make about so many updates. Return an outcome, or a state that scores for ever."""
    order, registers = game.components.order, game.registers
    while registers[PLACE] < len(order):
        if updates <= 0:
            return PAUSED
        begin = registers[PLACE]
        state = order[begin]
        end = game.components.ends[state]
        updates -= end - begin
        if end - begin == 1 and not has_loop(game.graph, state):
            evaluate(game, state)
        else:
            outcome = (
                bound_roughly(game, begin, end)
                if registers[IS_STOPPED]
                else advance(game, begin, end)
            )
            if outcome == SWEEPING:
                continue
            if outcome != DONE:
                return outcome
        if not registers[IS_STOPPED]:
            mark_almost_sure(game, begin, end, END_DECISIVELY)
            for place in range(begin, end):
                game.decisive[order[place]] = int(game.marks[order[place]] == SURE)
        registers[PLACE], registers[SWEEPS] = end, 0
    return DONE


def advance(game: Intervals, begin: int, end: int) -> int:
    """Give a component one more sweep, and say how it is doing."""
    registers = game.registers
    if registers[SWEEPS] == 0:
        registers[PATIENCE], registers[SOLUTIONS] = registers[NEW_PATIENCE], 0
        scorer = initialise(game, begin, end)
        if scorer >= 0:
            return scorer
    elif registers[SOLUTIONS] == MOST_SOLUTIONS:
        return DONE
    has_risen = sweep(game, begin, end)
    if not has_risen or registers[SWEEPS] % INFLATE_EVERY == 0:
        has_risen |= inflate(game, begin, end)
    registers[SWEEPS] += 1
    if (not has_risen or registers[SOLUTIONS] > 0) and is_close(game, begin, end):
        return DONE
    return SWEEPING if has_risen and registers[SWEEPS] < registers[PATIENCE] else SLOW


def is_close(game: Intervals, begin: int, end: int) -> bool:
    """Whether a component's bounds have met, as far as those of its exits let them."""
    graph, order, bounds, inherited = game.graph, game.components.order, game.bounds, 0.0
    for place in range(begin, end):
        for edge in edges(graph, order[place]):
            child = target(graph, edge)
            if game.components.ends[child] != end and bounds[2 * child] > -inf:
                inherited = max(inherited, -bounds[2 * child + MOVER] - bounds[2 * child + OTHER])
    for place in range(begin, end):
        lower, upper = bounds[2 * order[place] + MOVER], -bounds[2 * order[place] + OTHER]
        if lower != upper and abs(upper - lower) > CLOSE * max(1, abs(upper)) + 2 * inherited:
            return False
    return True


def bound_roughly(game: Intervals, begin: int, end: int) -> int:
    """Give a component rough bounds, which rest on no `FLOOR`."""
    order, bounds, is_puzzle = game.components.order, game.bounds, game.endless < 0
    if game.registers[SWEEPS] == 0 and not is_puzzle:
        scorer = initialise(game, begin, end)
        if scorer >= 0:
            return scorer
    rests_on_floor = False
    for place in range(2 * begin, 2 * end):
        rests_on_floor |= -inf < bounds[2 * order[place // 2] + place % 2] <= FLOOR
    for place in range(begin, end):
        slot = 2 * order[place]
        if rests_on_floor:
            bounds[slot + MOVER] = -inf
        if is_puzzle:
            bounds[slot + OTHER] = max(bounds[slot + OTHER], 0.0)
        elif rests_on_floor:
            bounds[slot + OTHER] = -inf
    for _ in range(ROUGH_SWEEPS if game.registers[SWEEPS] == 0 else 0):
        sweep(game, begin, end)
    return DONE


def has_loop(graph: SparseGraph, state: int) -> bool:
    found = False
    for edge in edges(graph, state):
        found |= target(graph, edge) == state
    return found


def evaluate(game: Intervals, state: int) -> None:
    """Value a state that is on no cycle."""
    graph = game.graph
    if graph.starts[state] == graph.starts[state + 1]:
        game.bounds[2 * state + MOVER] = graph.payoffs[state]
        game.bounds[2 * state + OTHER] = -graph.payoffs[state]
    else:
        for _ in range(2 if is_chance(graph, state) else 1):  # the second mean is rounded less
            update(game, state)


def initialise(game: Intervals, begin: int, end: int) -> int:
    """Give a component its first bounds. Return a state that can score for ever, or else -1.

    If no move within it scores, neither side can get less than the worst way out, or than 0.
    """
    graph, order, floor, is_puzzle = game.graph, game.components.order, 0.0, game.endless < 0
    for place in range(begin, end):
        for edge in edges(graph, order[place]):
            if game.components.ends[target(graph, edge)] != end:
                for side in range(2):
                    floor = min(floor, worth(graph, game.bounds, edge, side))
            elif graph.points[edge]:
                floor = FLOOR
    if is_puzzle or floor == FLOOR:
        floor = FLOOR
        mark_almost_sure(game, begin, end, REACH_GOAL if is_puzzle else SCORE_FOR_EVER)
    for place in range(begin, end):
        state = order[place]
        game.bounds[2 * state + MOVER] = floor
        game.bounds[2 * state + OTHER] = 0.0 if is_puzzle else floor  # no cost is negative
        if is_puzzle and game.marks[state] != SURE:
            game.bounds[2 * state + MOVER], game.bounds[2 * state + OTHER] = -inf, inf
        elif not is_puzzle and game.marks[state] == SURE:
            return state
    return -1


def sweep(game: Intervals, begin: int, end: int) -> bool:
    """Update each state of a component. Say whether any bound rose."""
    has_risen = False
    for place in range(begin, end):
        has_risen |= update(game, game.components.order[place])
    return has_risen


def update(game: Intervals, state: int) -> bool:
    """The Bellman update of both bounds of a state. Say whether either rose."""
    graph, has_risen = game.graph, False
    for side in range(2):
        if is_chance(graph, state):
            bound, edge = mean(graph, game.bounds, state, side), graph.starts[state]
        else:
            bound, edge = best(graph, game.bounds, state, side)
        has_risen |= raise_bound(game, state, side, bound, edge)
    return has_risen


def raise_bound(game: Intervals, state: int, side: int, bound: float, edge: int) -> bool:
    """Say whether it rose. A tie keeps the old edge, or a winner could choose to go in circles."""
    old = game.bounds[2 * state + side]
    if bound > old:
        game.bounds[2 * state + side] = bound
        if side == MOVER:
            game.chosen[state] = edge - game.graph.starts[state]
    return bound > old + NEGLIGIBLE


def worth(graph: SparseGraph, bounds: Cells[float], edge: int, side: int) -> float:
    """What an edge is sure to give a side. Unless the mover goes again, the two swap places."""
    points, rest = graph.points[edge], bounds[graph.links[edge] ^ 1 ^ side]
    return plus(-points if side == OTHER else points, rest) if points else rest


def best(graph: SparseGraph, bounds: Cells[float], state: int, side: int) -> tuple[float, int]:
    """The mover can count on the best edge, and the other side only on its worst."""
    choice = graph.starts[state]
    bound = worth(graph, bounds, choice, side)
    for edge in range(choice + 1, graph.starts[state + 1]):
        option = worth(graph, bounds, edge, side)
        if option < bound if side == OTHER else option > bound:
            bound, choice = option, edge
    return bound, choice


def mean(graph: SparseGraph, bounds: Cells[float], state: int, side: int) -> float:
    """Sum the differences from the last result, which are smaller, and so are rounded less."""
    first, last = graph.starts[state], graph.starts[state + 1]
    base = bounds[2 * state + side] if abs(bounds[2 * state + side]) < inf else 0.0
    total = magnitude = 0.0
    for edge in range(first, last):
        part = graph.odds[edge] * (worth(graph, bounds, edge, side) - base)
        total, magnitude = total + part, magnitude + abs(part)
    if magnitude == inf:
        return total
    return plus(base, total - (last - first + 3) * EPSILON * magnitude)


def inflate(game: Intervals, begin: int, end: int) -> bool:
    """Raise the bounds of a side that can force endless play, or else some other bound as good.

    This is a greatest fixed point. Suppose that both sides get the worth of endless play
    everywhere, and take back whatever the opponent or the worst of luck can spoil. What is left
    then is proved.
    """
    order, bounds, optimistic = game.components.order, game.bounds, game.optimistic
    for place in range(begin, end):
        slot = 2 * order[place]
        optimistic[slot + MOVER] = max(bounds[slot + MOVER], game.endless)
        optimistic[slot + OTHER] = max(bounds[slot + OTHER], -game.endless)
    lap, has_fallen = 0, True
    while has_fallen:
        has_fallen = False
        for place in range(begin, end):
            state = alternating(game.components, begin, end, place, lap)
            for slot in range(2 * state, 2 * state + 2):
                if optimistic[slot] > bounds[slot]:
                    bound = max(best_optimistic(game, state, slot & 1)[0], bounds[slot])
                    has_fallen |= bound < optimistic[slot]
                    optimistic[slot] = min(optimistic[slot], bound)
        lap += 1
    has_risen = False
    for place in range(begin, end):
        state = order[place]
        for side in range(2):
            if optimistic[2 * state + side] > bounds[2 * state + side]:
                edge = best_optimistic(game, state, side)[1]
                has_risen |= raise_bound(game, state, side, optimistic[2 * state + side], edge)
    return has_risen


def best_optimistic(game: Intervals, state: int, side: int) -> tuple[float, int]:
    """Like `best`, on the optimistic bounds, and with chance as an opponent.

    An edge that loses points gets only the proved bound, or a cycle would sink bit by bit.
    """
    graph, ends = game.graph, game.components.ends
    chooses = side == MOVER and not is_chance(graph, state)
    bound, choice = -inf if chooses else inf, graph.starts[state]
    for edge in edges(graph, state):
        points = -graph.points[edge] if side == OTHER else graph.points[edge]
        may_repeat = points >= 0 and ends[target(graph, edge)] == ends[state]
        option = worth(graph, game.optimistic if may_repeat else game.bounds, edge, side)
        if option > bound if chooses else option < bound:
            bound, choice = option, edge
    return bound, choice
