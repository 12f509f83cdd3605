"""The key below a drawing. It explains only what the drawing holds."""

from textwrap import wrap

from statespace.core.protocols import S
from statespace.export.drawing.links import Link, Weight, moves_again, shows_worth
from statespace.export.look import Look
from statespace.export.numerals import figures_of
from statespace.export.shapes import INK, Figure, Shape, Text, polyline, width_of
from statespace.solvers.state_graph.records import Arrow, Exploration

SIZE, ROW, SAMPLE = 9.5, 13, 22


def legend(graph: Exploration[S], links: list[Link], look: Look, width: float) -> Figure:
    """The key for a drawing of this width."""
    route = "cheapest route" if graph.model.cost else "shortest route"
    meanings = {
        Weight.LINE: "best line" if graph.two_players or graph.model.odds else route,
        Weight.BEST: "optimal move",
        Weight.PLAIN: "worse move" if graph.two_players and not look.blank else "move",
        Weight.CHANCE: "chance move",
        Weight.UNSEARCHED: "not searched",
    }
    shapes: list[Shape] = []
    x = 0.0
    for weight, phrase in meanings.items():
        if any(link.weight is weight for link in links):
            at, meaning = complex(x, ROW / 2), look.words(phrase)
            shapes.append(polyline([at, at + SAMPLE], weight.value))
            shapes.append(Text(at + SAMPLE + 5, meaning, SIZE, INK, align=-1))
            x += SAMPLE + width_of(meaning, SIZE) + 18
    text = " ".join(map(look.words, _remarks(graph, links, look)))
    lines = wrap(text, int(min(max(width, x, 200), 620) / 5.2))
    for row, line in enumerate(lines, 1):
        shapes.append(Text(complex(0, (row + 0.7) * ROW), line, SIZE, INK, align=-1))
    widest = max([x, *(width_of(line, SIZE) for line in lines)])
    return Figure(complex(widest, (len(lines) + 1.2) * ROW), shapes)


def _remarks(graph: Exploration[S], links: list[Link], look: Look) -> list[str]:
    arrows, nodes = graph.arrows, graph.nodes
    figures = figures_of(graph.trace[0][1]) if graph.trace else {}

    def dawdles(arrow: Arrow) -> bool:
        source = nodes[arrow.source]
        keeps_value = bool(arrow.value) and arrow.value == source.value
        return keeps_value and not (arrow.best or source.chance)

    remarks = {
        "on order": graph.trace,
        "on windows": "α" in figures,
        "on estimates": "g" in figures,
        "on proof": graph.only == "proof",
        "on values": graph.two_players,
        "on worth": arrows and shows_worth(graph, look),
        "on points": any(arrow.points for arrow in arrows),
        "on turns": any(moves_again(graph, arrow) for arrow in arrows),
        "on distances": not look.blank and any(map(dawdles, arrows)),
        "on chance": any(node.chance for node in nodes),
        "on symmetry": graph.merged,
        "on dashes": any(node.note for node in nodes),
        "on lines": any(link.two_way for link in links),
    }
    return [remark for remark, applies in remarks.items() if applies]
