"""What can be made to happen with probability 1. That needs no arithmetic, only the graph."""

from math import inf

from statespace.engines.strongly_connected_components import (
    Components,
    Graph,
    Values,
    is_chance,
    to_and_fro,
)

LOST, OPEN, SURE = range(3)  # marks

FINISHING = 0  # the aim of reaching a puzzle's goal
WINNING = 1  # of ending in a plain win or loss, by the chosen edges alone
SCORING = 2  # of staying in the knot and scoring again and again, with both players' help


def mark_sure(
    graph: Graph, knots: Components, values: Values, begin: int, end: int, aim: int
) -> None:
    """Mark the states of a knot from which an aim can be met with probability 1.

    Drop the states that cannot get there, or where chance may lead to a dropped one, and repeat.
    """
    marks, lap, has_dropped = values.marks, 0, True
    for at in range(begin, end):
        marks[knots.order[at]] = OPEN
    while has_dropped:
        has_dropped, has_news = False, True
        while has_news:
            has_news = False
            for at in range(begin, end):
                state = to_and_fro(knots, begin, end, at, lap)
                if marks[state] != LOST:
                    mark = judge(graph, knots, values, state, aim)
                    if mark != OPEN and mark != marks[state]:
                        marks[state], has_news = mark, end - begin > 1
                        has_dropped |= mark == LOST
            lap += 1
        for at in range(begin, end):
            if marks[knots.order[at]] == OPEN:
                marks[knots.order[at]], has_dropped = LOST, True
        for at in range(begin, end):
            if has_dropped and marks[knots.order[at]] == SURE:
                marks[knots.order[at]] = OPEN


def judge(graph: Graph, knots: Components, values: Values, state: int, aim: int) -> int:
    """The mark that a state's edges earn it."""
    first, last = graph.first[state], graph.first[state + 1]
    if first == last:
        return SURE if abs(graph.endings[state]) == 1 else LOST
    if aim == WINNING and not is_chance(graph, state):
        first, last = values.chosen[state], values.chosen[state] + 1
    most = LOST
    for edge in range(first, last):
        child = graph.links[edge] >> 1
        if aim == WINNING and graph.gains[edge]:
            mark = LOST
        elif knots.ends[child] == knots.ends[state]:
            mark = values.marks[child]
            mark = SURE if aim == SCORING and mark != LOST and graph.gains[edge] else mark
        elif aim == WINNING:
            mark = SURE if values.decisive[child] else LOST
        else:
            mark = SURE if aim == FINISHING and values.secured[2 * child] > -inf else LOST
        if mark == LOST and is_chance(graph, state):
            return LOST
        most = max(most, mark)
    return most
