"""The key below a drawing. It explains only what the drawing holds."""

from textwrap import wrap

from statespace.core.protocols import S
from statespace.export.drawing.links import Link, Weight, moves_again, shows_worth
from statespace.export.look import Look
from statespace.export.numerals import figures_of
from statespace.export.shapes import INK, Figure, Shape, Text, polyline, width_of
from statespace.solvers.state_graph.records import Arrow, Exploration

SIZE, ROW, SAMPLE = 9.5, 13, 22
ON_PROOF = (
    "Only the moves that prove the value are drawn: for a player, one move at each turn, "
    "and every reply to it."
)
ON_CHANCE = (
    "In a state with round corners chance moves, with the odds on the arrows, "
    "and values are averages."
)


def legend(graph: Exploration[S], links: list[Link], look: Look, width: float) -> Figure:
    """The key for a drawing of this width."""
    route = "a cheapest route" if graph.model.cost else "a shortest route"
    meanings = {
        Weight.LINE: "a best line" if graph.two_players or graph.model.odds else route,
        Weight.BEST: "other optimal move",
        Weight.PLAIN: "worse move" if graph.two_players and not look.blank else "move",
        Weight.CHANCE: "chance",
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

    def is_slower(arrow: Arrow) -> bool:
        source = nodes[arrow.source]
        keeps_value = bool(arrow.value) and arrow.value == source.value
        return keeps_value and not (arrow.best or source.chance)

    has_points = any(arrow.points for arrow in arrows)
    has_extra_turns = any(moves_again(graph, arrow) for arrow in arrows)
    has_slow_moves = not look.blank and any(map(is_slower, arrows))
    has_dead_ends = not look.blank and any(map(graph.is_dead_end, nodes))
    remarks = [
        (graph.trace, "States are numbered in the order searched."),
        ("α" in figures, "α and β are the window of a state's first visit."),
        ("g" in figures, "g is the cost so far, h the estimate of the rest, and f their sum."),
        (graph.only == "proof", ON_PROOF),
        (graph.two_players, "Value: the mover's future points minus the other's, with best play."),
        (arrows and shows_worth(graph, look), "Worth: the value of a first move to its player."),
        (has_points, "A number such as +1 on an arrow is what the move scores."),
        (has_extra_turns, "The turn passes unless it says “again”."),
        (has_slow_moves, "An optimal move also hurries a win, or delays a loss."),
        (any(node.chance for node in nodes), ON_CHANCE),
        (has_dead_ends, "From a red state, no goal can be reached."),
        (graph.merged, "States that are the same up to symmetry are drawn once."),
        (any(node.note for node in nodes), "Dashed states are not expanded."),
        (any(link.two_way for link in links), "A line is a move and its reverse."),
    ]
    return [remark for applies, remark in remarks if applies]
