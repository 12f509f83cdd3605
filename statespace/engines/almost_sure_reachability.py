"""Almost-sure reachability: from which states can an objective be met with probability 1?

That depends on which edges exist, and not on their odds, so no rounding can spoil it. Drop the
states that cannot meet the objective at all, and those where chance may lead to a dropped state.
Repeat until nothing more is dropped. From whatever is left, trying again and again must succeed.
"""

from math import inf

from statespace.engines.support.graph import is_chance, target
from statespace.engines.support.intervals import Intervals, alternating

DROPPED, OPEN, SURE = range(3)  # marks

# Objectives
REACH_GOAL = 0  # in a puzzle
END_DECISIVELY = 1  # in a payoff of 1 or -1, with no points, by the chosen edges alone
SCORE_FOR_EVER = 2  # within the component, with both players' help


def mark_almost_sure(game: Intervals, begin: int, end: int, objective: int) -> None:
    """Mark the states of the component from `begin` to `end`. Earlier ones must have values."""
    order, marks, lap, has_dropped = game.components.order, game.marks, 0, True
    for place in range(begin, end):
        marks[order[place]] = OPEN
    while has_dropped:
        has_dropped, has_changed = False, True
        while has_changed:
            has_changed = False
            for place in range(begin, end):
                state = alternating(game.components, begin, end, place, lap)
                if marks[state] != DROPPED:
                    mark = mark_of(game, state, objective)
                    if mark != OPEN and mark != marks[state]:
                        marks[state], has_changed = mark, end - begin > 1
                        has_dropped |= mark == DROPPED
            lap += 1
        for place in range(begin, end):
            if marks[order[place]] == OPEN:
                marks[order[place]], has_dropped = DROPPED, True
        for place in range(begin, end):
            if has_dropped and marks[order[place]] == SURE:  # its way may have been dropped
                marks[order[place]] = OPEN


def mark_of(game: Intervals, state: int, objective: int) -> int:
    """The mark that follows from those of a state's children."""
    graph, ends = game.graph, game.components.ends
    first, last = graph.starts[state], graph.starts[state + 1]
    if first == last:
        return SURE if abs(graph.payoffs[state]) == 1 else DROPPED
    if objective == END_DECISIVELY and not is_chance(graph, state):
        first, last = first + game.chosen[state], first + game.chosen[state] + 1
    best = DROPPED
    for edge in range(first, last):
        child = target(graph, edge)
        if objective == END_DECISIVELY and graph.points[edge]:
            mark = DROPPED
        elif ends[child] == ends[state]:
            scores = objective == SCORE_FOR_EVER and graph.points[edge] != 0
            mark = SURE if scores and game.marks[child] != DROPPED else game.marks[child]
        elif objective == END_DECISIVELY:
            mark = SURE if game.decisive[child] else DROPPED
        else:
            is_solvable = game.bounds[graph.links[edge] & ~1] > -inf
            mark = SURE if objective == REACH_GOAL and is_solvable else DROPPED
        if mark == DROPPED and is_chance(graph, state):
            return DROPPED
        best = max(best, mark)
    return best
