"""Value iteration with sound bounds, one knot at a time.

`secured[2 * s]` is what the mover in state `s` is proved to get, and `secured[2 * s + 1]` what the
other side is. The value lies between the first and minus the second. Both start too low and only
rise, and every sum is rounded down, so they are bounds at every moment.

Sweeps alone stall where a side can keep play going for ever: each state on such a cycle only
repeats the next one's bound. `lift` mends that.
"""

from math import inf

from statespace.engines.almost_sure_reachability import FINISHING, SCORING, SURE, WINNING, mark_sure
from statespace.engines.strongly_connected_components import (
    Column,
    Components,
    Graph,
    Values,
    is_chance,
    to_and_fro,
)
from statespace.engines.support.expected_values import EPSILON, plus

FLOOR = -(2.0**62)  # below any value
STIR = 1e-18  # a bound that rises by less stands still
LIFT_EVERY = 64  # sweeps

PLACE, SWEEPS = range(2)  # what `registers` hold: where the current knot begins, and its sweeps
DONE, PAUSED = -1, -2


def iterate(graph: Graph, knots: Components, values: Values, quota: int) -> int:
    """Make about `quota` updates. Return `DONE`, `PAUSED`, or a state that scores for ever."""
    registers = values.registers
    while registers[PLACE] < len(knots.order):
        if quota <= 0:
            return PAUSED
        begin = registers[PLACE]
        state = knots.order[begin]
        end = knots.ends[state]
        quota -= end - begin
        if not is_cyclic(graph, state, end - begin):
            settle(graph, values, state)
        else:
            if registers[SWEEPS] == 0:
                culprit = prepare(graph, knots, values, begin, end)
                if culprit >= 0:
                    return culprit
            has_risen = sweep(graph, knots, values, begin, end)
            if not has_risen or registers[SWEEPS] % LIFT_EVERY == 0:
                has_risen |= lift(graph, knots, values, begin, end)
            if has_risen:
                registers[SWEEPS] += 1
                continue
        mark_sure(graph, knots, values, begin, end, WINNING)
        for at in range(begin, end):
            values.decisive[knots.order[at]] = int(values.marks[knots.order[at]] == SURE)
        registers[PLACE], registers[SWEEPS] = end, 0
    return DONE


def is_cyclic(graph: Graph, state: int, size: int) -> bool:
    """Whether the knot of this state and size has a cycle."""
    has_loop = False
    for edge in range(graph.first[state], graph.first[state + 1]):
        has_loop |= graph.links[edge] >> 1 == state
    return size > 1 or has_loop


def settle(graph: Graph, values: Values, state: int) -> None:
    """Value a state that is on no cycle."""
    values.chosen[state] = graph.first[state]
    if graph.first[state] == graph.first[state + 1]:
        values.secured[2 * state] = graph.endings[state]
        values.secured[2 * state + 1] = -graph.endings[state]
    else:
        for _ in range(2 if is_chance(graph, state) else 1):  # the second mean is rounded less
            update(graph, values, state)


def prepare(graph: Graph, knots: Components, values: Values, begin: int, end: int) -> int:
    """Give a knot its first bounds. Return a state that can score for ever, or else -1."""
    floor, is_puzzle = 0.0, graph.endless < 0
    for at in range(begin, end):
        state = knots.order[at]
        for edge in range(graph.first[state], graph.first[state + 1]):
            if knots.ends[graph.links[edge] >> 1] != end:
                for side in range(2):
                    floor = min(floor, worth(graph, values.secured, edge, side))
            elif graph.gains[edge]:
                floor = FLOOR
    if is_puzzle or floor == FLOOR:
        floor = FLOOR
        mark_sure(graph, knots, values, begin, end, FINISHING if is_puzzle else SCORING)
    for at in range(begin, end):
        state = knots.order[at]
        values.chosen[state] = graph.first[state]
        values.secured[2 * state] = values.secured[2 * state + 1] = floor
        if is_puzzle and values.marks[state] != SURE:
            values.secured[2 * state], values.secured[2 * state + 1] = -inf, inf
        elif not is_puzzle and values.marks[state] == SURE:
            return int(state)
    return -1


def sweep(graph: Graph, knots: Components, values: Values, begin: int, end: int) -> bool:
    has_risen = False
    for at in range(begin, end):
        has_risen |= update(graph, values, knots.order[at])
    return has_risen


def update(graph: Graph, values: Values, state: int) -> bool:
    """Raise a state's two bounds to what its edges secure, and say whether either rose."""
    has_risen = False
    for side in range(2):
        if is_chance(graph, state):
            bound, edge = mean(graph, values.secured, state, side), graph.first[state]
        else:
            bound, edge = best(graph, values.secured, state, side)
        has_risen |= secure(values, state, side, bound, edge)
    return has_risen


def secure(values: Values, state: int, side: int, bound: float, edge: int) -> bool:
    """An edge is chosen only when it does better, so chosen edges never just go round in a win."""
    old = values.secured[2 * state + side]
    if bound > old:
        values.secured[2 * state + side] = bound
        if side == 0:
            values.chosen[state] = edge
    return bool(bound > old + STIR)


def worth(graph: Graph, bounds: Column, edge: int, side: int) -> float:
    """What an edge secures for the side that makes it (0), or for the other (1)."""
    gain, rest = graph.gains[edge], bounds[graph.links[edge] ^ side]
    return plus(-gain if side else gain, rest) if gain else float(rest)


def best(graph: Graph, secured: Column, state: int, side: int) -> tuple[float, int]:
    """The mover can count on the best edge, and the other side only on its worst."""
    choice = graph.first[state]
    bound = worth(graph, secured, choice, side)
    for edge in range(choice + 1, graph.first[state + 1]):
        option = worth(graph, secured, edge, side)
        if option < bound if side else option > bound:
            bound, choice = option, edge
    return bound, choice


def mean(graph: Graph, secured: Column, state: int, side: int) -> float:
    """Sum the differences from the last result, which are smaller, and so are rounded less."""
    base = secured[2 * state + side] if abs(secured[2 * state + side]) < inf else 0.0
    total = size = 0.0
    for edge in range(graph.first[state], graph.first[state + 1]):
        part = graph.odds[edge] * (worth(graph, secured, edge, side) - base)
        total, size = total + part, size + abs(part)
    if size == inf:
        return total
    return plus(base, total - (graph.first[state + 1] - graph.first[state] + 3) * EPSILON * size)


def lift(graph: Graph, knots: Components, values: Values, begin: int, end: int) -> bool:
    """Raise the bounds of a side that can force endless play, or else some other bound as good.

    Hope for the worth of endless play everywhere, and give up what the opponent or the worst of
    luck can spoil. Whatever hope is left is secured.
    """
    secured, hoped = values.secured, values.hoped
    for at in range(begin, end):
        slot = 2 * knots.order[at]
        hoped[slot] = max(secured[slot], graph.endless)
        hoped[slot + 1] = max(secured[slot + 1], -graph.endless)
    lap, has_fallen = 0, True
    while has_fallen:
        has_fallen = False
        for at in range(begin, end):
            state = to_and_fro(knots, begin, end, at, lap)
            for slot in range(2 * state, 2 * state + 2):
                if hoped[slot] > secured[slot]:
                    bound = max(hope(graph, knots, values, state, slot & 1)[0], secured[slot])
                    has_fallen |= bound < hoped[slot]
                    hoped[slot] = min(hoped[slot], bound)
        lap += 1
    has_risen = False
    for at in range(begin, end):
        state = knots.order[at]
        for side in range(2):
            if hoped[2 * state + side] > secured[2 * state + side]:
                edge = hope(graph, knots, values, state, side)[1]
                has_risen |= secure(values, state, side, hoped[2 * state + side], edge)
    return has_risen


def hope(
    graph: Graph, knots: Components, values: Values, state: int, side: int
) -> tuple[float, int]:
    """An edge that loses points carries no hope, or a cycle would lower it bit by bit."""
    is_free = side == 0 and not is_chance(graph, state)
    bound, choice = -inf if is_free else inf, graph.first[state]
    for edge in range(graph.first[state], graph.first[state + 1]):
        gain = -graph.gains[edge] if side else graph.gains[edge]
        is_hopeful = gain >= 0 and knots.ends[graph.links[edge] >> 1] == knots.ends[state]
        option = worth(graph, values.hoped if is_hopeful else values.secured, edge, side)
        if option > bound if is_free else option < bound:
            bound, choice = option, edge
    return bound, choice
