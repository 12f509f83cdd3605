"""The key below a drawing. It explains only what the drawing holds."""

from textwrap import wrap
from typing import Any

from statespace.export.links import Link, Weight, moves_again
from statespace.export.shapes import INK, Figure, Shape, Text, polyline, width_of
from statespace.solvers.state_graph import Exploration

SIZE, ROW, SAMPLE = 9.5, 13, 22


def legend(graph: Exploration[Any], links: list[Link], width: float) -> Figure:
    """The key for a drawing of this width."""
    meanings = {
        Weight.LINE: "a best line" if graph.two_players else "a shortest route",
        Weight.BEST: "other optimal move",
        Weight.PLAIN: "worse move" if graph.two_players else "move",
    }
    shapes: list[Shape] = []
    x = 0.0
    for weight, meaning in meanings.items():
        if any(link.weight is weight for link in links):
            at = complex(x, ROW / 2)
            shapes.append(polyline([at, at + SAMPLE], weight.value))
            shapes.append(Text(at + SAMPLE + 5, meaning, SIZE, INK, align=-1))
            x += SAMPLE + width_of(meaning, SIZE) + 18
    lines = wrap(" ".join(_remarks(graph, links)), int(min(max(width, x, 200), 620) / 5.2))
    for row, line in enumerate(lines, 1):
        shapes.append(Text(complex(0, (row + 0.7) * ROW), line, SIZE, INK, align=-1))
    widest = max([x, *(width_of(line, SIZE) for line in lines)])
    return Figure(complex(widest, (len(lines) + 1.2) * ROW), shapes)


def _remarks(graph: Exploration[Any], links: list[Link]) -> list[str]:
    arrows, nodes = graph.arrows, graph.nodes
    remarks = {
        "Value: the mover's future points minus the other's, with best play.": graph.two_players,
        "Worth: the value of a first move to its player.": graph.two_players and arrows,
        "A number such as +1 on an arrow is what the move scores.": any(a.points for a in arrows),
        "The turn passes unless it says “again”.": any(moves_again(graph, a) for a in arrows),
        "States that are the same up to symmetry are drawn once.": graph.merged,
        "Dashed states are not expanded.": any(node.note for node in nodes),
        "A line is a move and its reverse.": any(link.two_way for link in links),
    }
    return [remark for remark, applies in remarks.items() if applies]
