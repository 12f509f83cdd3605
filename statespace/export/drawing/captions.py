"""The words round each state's picture, and how it stands out. All forms of drawing share these."""

from collections.abc import Iterator
from typing import NamedTuple

from more_itertools import map_reduce

from statespace.core.protocols import S
from statespace.export.look import Look
from statespace.export.numerals import figures_of, numeral, signed
from statespace.solvers.state_graph.records import Exploration

BLANK = "____"
MOST_STEPS = 3  # that are listed for a state which a search visits again and again


class Caption(NamedTuple):
    left: str
    right: str
    below: list[str]
    on_line: bool
    unsearched: bool
    note: str
    dead_end: bool


def captions_of(graph: Exploration[S], look: Look) -> Iterator[Caption]:
    movers, line = _movers(graph, look.mover) if look.turns else {}, set(graph.line)
    steps = map_reduce(range(len(graph.trace)), lambda step: graph.trace[step][0])
    for number, node in enumerate(graph.nodes):
        left, below = "" if graph.trace else f"#{number}", [look.words("chance")] * node.chance
        if number in movers and not node.chance and [*node.state.moves()]:
            seat, *others = movers[number]
            either = look.words(
                "{first} or {second}", first=look.players[0], second=look.players[1]
            )
            below.append(
                look.words("{player} to move", player=either if others else look.players[seat])
            )
        if own := steps.get(number):
            left = ", ".join(str(step + 1) for step in own[:MOST_STEPS])
            left += "…" * (len(own) > MOST_STEPS)
            figures = figures_of(graph.trace[own[0]][1]).items()
            shown = [f"{name} {BLANK[:2] if look.blank else text}" for name, text in figures]
            below += [", ".join(shown)] * bool(shown)
        unsearched = bool(graph.trace) and not own
        on_line = number in line and not (look.blank or unsearched)
        note = "" if look.blank else node.note or ""  # it says why the value is obvious
        dead_end = graph.is_dead_end(node) and not look.blank
        right = look.words("dead end") if dead_end and number else _standing(graph, number, look)
        yield Caption(left, right, below, on_line, unsearched, note, dead_end)


def _standing(graph: Exploration[S], number: int, look: Look) -> str:
    node = graph.nodes[number]
    if graph.two_players and look.blank:
        return look.words("value {value}", value=BLANK)
    if graph.two_players and node.value is not None:
        return look.words("value {value}", value=signed(node.value))
    if graph.true_costs and not node.goal:
        return look.words("{cost} to go", cost=BLANK if look.blank else numeral(node.lower))
    return ", ".join(map(look.words, ["start"] * (number == 0) + ["goal"] * node.goal))


def _movers(graph: Exploration[S], first: int) -> dict[int, set[int]]:
    """The seats that can be on turn in each state. Extra turns can make that both."""
    leaving = map_reduce(graph.arrows, lambda arrow: arrow.source)
    movers, frontier = {0: {first}}, [(0, first)]
    for number, seat in frontier:
        for arrow in leaving.get(number, ()):
            follower = seat if arrow.again else 1 - seat
            if follower not in movers.setdefault(arrow.target, set()):
                movers[arrow.target].add(follower)
                frontier.append((arrow.target, follower))
    return movers if graph.two_players else {}
