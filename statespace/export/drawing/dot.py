"""A state graph in Graphviz's DOT language. The text needs no other file."""

import html
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import sqrt
from textwrap import fill, wrap

from statespace.core.pictures import Content, Diagram, Piece, Tiles
from statespace.core.position import Position
from statespace.core.protocols import S
from statespace.export.drawing.captions import Caption, captions_of
from statespace.export.drawing.links import Link, links_of
from statespace.export.look import Look
from statespace.export.pictures.of_state import own_picture
from statespace.export.pictures.pieces import colour_of, ink_on
from statespace.export.positions import positions_of
from statespace.export.shapes import ACCENT, GREY, LILAC, PALE, RED, ROSE, SAND, TINT, printable
from statespace.solvers.state_graph.records import Exploration

CROWDED = 500  # with more links than this, dot's usual layout takes minutes
QUICK_LAYOUT = "graph [splines=line, nslimit=3, mclimit=0.5, remincross=false];"


def to_dot(graph: Exploration[S], look: Look) -> str:
    links, captions = links_of(graph, look), list(captions_of(graph, look))
    positions = positions_of(graph, look)
    label = "headlabel" if len(links) > CROWDED else "label"

    def link_look(link: Link) -> str:
        text, pen = _quoted("\n".join(link.label)), link.weight.value
        dashes = ", style=dashed" * pen.dashed
        return f'{label}={text}, color="{pen.colour}", penwidth={pen.width}{dashes}'

    def node_look(number: int) -> str:
        return _node_look(graph, number, positions[number], captions[number])

    return document(graph, links, look, node_look, link_look)


def document(
    graph: Exploration[S],
    links: list[Link],
    look: Look,
    node_look: Callable[[int], str],
    link_look: Callable[[Link], str],
    extras: Iterable[str] = (),
) -> str:
    """The levels and components of a graph, with the attributes that the two functions give."""
    nodes = graph.nodes
    bundles = Counter((nodes[link.source].component, nodes[link.source].depth) for link in links)
    gap = min(8, max(0.5, sqrt(max(bundles.values(), default=0)) / 3 - 0.6))  # room to fan out
    lines = [
        f"graph [fontname=Helvetica, nodesep=0.22, ranksep={gap:.1f}, newrank=true];",
        *["graph [rankdir=LR];"] * look.left_to_right,
        *[QUICK_LAYOUT] * (len(links) > CROWDED),
        f'node [shape=box, style=rounded, color="{GREY}", fontname=Helvetica, fontsize=11];',
        "edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];",
    ]
    for component, numbers in groupby(range(len(nodes)), lambda number: nodes[number].component):
        members = [f'{n} [id="state-{n}", {node_look(n)}];' for n in numbers]
        if nodes[-1].component:
            title = look.words("Component {number}", number=component + 1)
            members = [
                f"subgraph cluster_{component} {{",
                f'  graph [label="{title}", style=rounded, color="{PALE}"];',
                *(f"  {member}" for member in members),
                "}",
            ]
        lines += members
    for link in links:
        source, target = nodes[link.source], nodes[link.target]
        # Only the moves to the next level decide a state's height, so that height is depth.
        descends = (target.component, target.depth) == (source.component, source.depth + 1)
        how = link_look(link) + ", dir=none" * link.two_way + ", constraint=false" * (not descends)
        if descends and len(links) > CROWDED:  # a straight line must stay between the levels
            how += ", tailport=e, headport=w" if look.left_to_right else ", tailport=s, headport=n"
        lines.append(f'{link.source} -> {link.target} [id="{link.id}", {how}];')
    return "\n".join(["digraph states {", *(f"  {line}" for line in [*lines, *extras]), "}", ""])


def _node_look(graph: Exploration[S], number: int, position: Position, caption: Caption) -> str:
    node = graph.nodes[number]
    above = f"{caption.left}  {caption.right}".strip()
    below = [*caption.below, *wrap(caption.note, 24)]
    match own_picture(node.state, position.player, position.points):
        case Tiles(rows, shape) if rows and all(rows) and shape not in ("hexagon", "text"):
            look = f"label={_table(above, rows, below, PALE if caption.unsearched else SAND)}"
        case Diagram():
            look = "label=" + _quoted("\n".join([above, fill(str(node.state), 24), *below]))
        case _:
            lines = "".join(f"{_escaped(line)}\\l" for line in str(node.state).splitlines())
            text = f"{_escaped(above)}\\n{lines}" + _escaped("\n".join(below))
            look = f'label="{text}", fontname=Courier'
    if caption.unsearched:
        return f'{look}, color="{PALE}", fontcolor="{GREY}"'
    if caption.dead_end:
        return f'{look}, style="rounded,filled", fillcolor="{ROSE}", color="{RED}"'
    if node.chance:
        look += f', shape=ellipse, style=filled, fillcolor="{LILAC}"'
    elif number == 0 or node.goal:
        look += f', style="rounded,filled", fillcolor="{TINT}"' + ", peripheries=2" * node.goal
    elif node.note:
        look += ', style="rounded,dashed"'
    return look + f', color="{ACCENT}", penwidth=2' * caption.on_line


def _table(
    above: str, rows: Sequence[Sequence[Content | None]], below: list[str], fill: str
) -> str:
    def cell(text: str, look: str, ink: str | None = None) -> str:
        text = html.escape(printable(text)).replace("\\", "\\\\")
        return f"<td {look}>" + (f'<font color="{ink}">{text}</font>' if ink else text) + "</td>"

    def tile(content: Content | None) -> str:
        if isinstance(content, Piece):
            look = f'border="1" bgcolor="{colour_of(content)}" width="20"'
            return cell(content.text or " ", look, ink_on(colour_of(content)))
        is_empty = not (content or "").strip()
        return cell(content or "", f'border="1" bgcolor="{fill}" ' * (not is_empty) + 'width="20"')

    wide = f'colspan="{max(map(len, rows))}"'
    tiles = ("".join(map(tile, row)) for row in rows)
    body = [cell(above, wide), *tiles, *(cell(line, wide) for line in below)]
    return '<<table border="0">' + "".join(f"<tr>{row}</tr>" for row in body) + "</table>>"


def _quoted(text: str) -> str:
    return f'"{_escaped(text)}"'


def _escaped(text: str) -> str:
    text = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return text.replace("\n", "\\n")
