"""The lines between states, and the words on them. All forms of drawing share these."""

from collections import Counter
from enum import Enum
from itertools import pairwise
from typing import NamedTuple, cast

from statespace.core.odds import odds_text
from statespace.core.protocols import S
from statespace.export.look import Look
from statespace.export.numerals import numeral, signed
from statespace.export.shapes import ACCENT, GREY, INK, PALE, VIOLET, Pen
from statespace.solvers.state_graph.records import Arrow, Exploration


class Weight(Enum):
    """How much a line stands out. Widths and dashes tell them apart in grey print."""

    UNSEARCHED = Pen(PALE, 1, dashed=True)
    PLAIN = Pen(GREY, 0.7)
    CHANCE = Pen(VIOLET, 1.1, dashed=True)
    BEST = Pen(INK, 1.7)
    LINE = Pen(ACCENT, 3.4)


class Link(NamedTuple):
    """An arrow as it is drawn. A two-way link also stands for the move back."""

    id: str
    source: int
    target: int
    two_way: bool
    weight: Weight
    label: list[str]
    title: str


def links_of(graph: Exploration[S], look: Look) -> list[Link]:
    ways = {(arrow.source, arrow.target): (arrow.moves, arrow.cost) for arrow in graph.arrows}
    steps, unsearched = set(pairwise(graph.line)), _unsearched(graph)
    links, seen = [], Counter[str]()
    for arrow in graph.arrows:
        a, b = arrow.source, arrow.target
        moves_back, cost_back = ways.get((b, a), ((), arrow.cost))
        returns = (graph.model.reversible or moves_back == arrow.moves) and cost_back == arrow.cost
        two_way = returns and not (graph.two_players or graph.only or graph.model.odds)
        if two_way and a > b and (b, a) in ways:
            continue
        if arrow in unsearched:
            weight = Weight.UNSEARCHED
        elif arrow.odds is not None:
            weight = Weight.CHANCE
        elif look.blank:
            weight = Weight.PLAIN
        elif ((a, b) in steps and arrow.best) or (two_way and (b, a) in steps):
            weight = Weight.LINE
        else:
            weight = Weight.BEST if arrow.best and graph.two_players else Weight.PLAIN
        name = f"arrow-{min(a, b)}-{max(a, b)}" if two_way else f"arrow-{a}-{b}"
        seen[name] += 1
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        title = ", ".join(map(str, arrow.moves))
        links.append(Link(name, a, b, two_way, weight, _label(graph, arrow, look), title))
    return links


def moves_again(graph: Exploration[S], arrow: Arrow) -> bool:
    """Whether the mover keeps the turn, and has a move left to use it on."""
    return arrow.again and bool([*graph.nodes[arrow.target].state.moves()])


def shows_worth(graph: Exploration[S], look: Look) -> bool:
    """Whether the first moves are there to be compared."""
    return graph.two_players and graph.only != "line" and not look.blank


def _unsearched(graph: Exploration[S]) -> set[Arrow]:
    """The arrows that a traced search never followed."""
    if not graph.trace:
        return set()
    always_cut: dict[int, set[object]] = {}
    for number, visit in graph.trace:
        always_cut[number] = always_cut.get(number, {*visit.cut}) & {*visit.cut}
    return {
        arrow
        for arrow in graph.arrows
        if arrow.target not in always_cut or always_cut.get(arrow.source, set()) >= {*arrow.moves}
    }


def _label(graph: Exploration[S], arrow: Arrow, look: Look) -> list[str]:
    first, *others = map(str, arrow.moves)
    lines = [first]
    if others:
        phrase = "or {move}" if len(others) == 1 else "or {count} like it"
        lines.append(look.words(phrase, move=others[0], count=len(others)))
    outcome = [signed(arrow.points)] * bool(arrow.points)
    outcome += [look.words("again")] * moves_again(graph, arrow)
    if arrow.odds is not None:
        lines.append(f"p = {odds_text(cast(float, arrow.odds))}")
    if outcome:
        lines.append(", ".join(outcome))
    if graph.model.cost and not graph.two_players:
        lines.append(look.words("costs {cost}", cost=numeral(arrow.cost)))
    if arrow.source == 0 and arrow.value is not None and shows_worth(graph, look):
        lines.append(look.words("worth {value}", value=signed(arrow.value)))
    return lines
