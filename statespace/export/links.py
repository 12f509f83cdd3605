"""The lines between states, and the words on lines and states. All forms of output share them."""

from collections import Counter
from enum import Enum
from itertools import pairwise
from typing import Any, NamedTuple

from statespace.export.shapes import ACCENT, GREY, INK, Pen
from statespace.solvers.state_graph import Arrow, Exploration, Node


class Weight(Enum):
    """How much a line stands out. The widths tell them apart in grey print."""

    PLAIN = Pen(GREY, 0.7)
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


def links_of(graph: Exploration[Any]) -> list[Link]:
    reversible = getattr(graph.nodes[0].state, "reversible", False) is True
    moves = {(arrow.source, arrow.target): arrow.moves for arrow in graph.arrows}
    steps, links, seen = set(pairwise(graph.line)), [], Counter[str]()
    for arrow in graph.arrows:
        a, b = arrow.source, arrow.target
        two_way = not graph.two_players and (reversible or moves.get((b, a)) == arrow.moves)
        if two_way and a > b and (b, a) in moves:
            continue
        if ((a, b) in steps and arrow.best) or (two_way and (b, a) in steps):
            weight = Weight.LINE
        else:
            weight = Weight.BEST if arrow.best and graph.two_players else Weight.PLAIN
        name = f"arrow-{min(a, b)}-{max(a, b)}" if two_way else f"arrow-{a}-{b}"
        seen[name] += 1
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        title = ", ".join(map(str, arrow.moves))
        links.append(Link(name, a, b, two_way, weight, _label(graph, arrow), title))
    return links


def heading(graph: Exploration[Any], number: int) -> tuple[str, str]:
    """What is written above a state, at the left and at the right."""
    node = graph.nodes[number]
    if graph.two_players and node.value is not None:
        return f"#{number}", f"value {_signed(node.value)}"
    return f"#{number}", ", ".join(["start"] * (number == 0) + ["goal"] * node.goal)


def is_over(node: Node[Any]) -> bool:
    return not any(True for _ in node.state.moves())


def moves_again(graph: Exploration[Any], arrow: Arrow) -> bool:
    """Whether the mover keeps the turn, and has a move left to use it on."""
    return arrow.again and not is_over(graph.nodes[arrow.target])


def _label(graph: Exploration[Any], arrow: Arrow) -> list[str]:
    first, *others = map(str, arrow.moves)
    lines = [first]
    if others:
        lines.append(f"or {others[0]}" if len(others) == 1 else f"or {len(others)} like it")
    again = moves_again(graph, arrow)
    if outcome := [_signed(arrow.points)] * bool(arrow.points) + ["again"] * again:
        lines.append(", ".join(outcome))
    if arrow.source == 0 and arrow.value is not None:
        lines.append(f"worth {_signed(arrow.value)}")
    return lines


def _signed(number: float) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
