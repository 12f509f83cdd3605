"""A state graph as one offline web page. `page.html` holds its layout and its script."""

import json
import re
from importlib.resources import files
from typing import Any

from statespace.export.links import is_over
from statespace.solvers.state_graph import Exploration


def to_page(graph: Exploration[Any], svg: str, players: tuple[str, str] = ("Abe", "Bea")) -> str:
    """A page on which to explore a drawing. `players[0]` is the one to move at the start.

    In `svg`, node k must be the group `state-k`, and the arrow from a to b the group `arrow-a-b`.
    """
    parts = {
        "drawing": svg[svg.index("<svg") :],  # an XML prologue has no place in HTML
        "model": json.dumps(_model(graph, players)).replace("<", r"\u003c"),  # no `</script>`
    }
    template = files("statespace.export").joinpath("page.html").read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], template)


def _model(graph: Exploration[Any], players: tuple[str, str]) -> dict[str, Any]:
    """What the script needs to know."""
    states: list[dict[str, Any]] = [
        {
            "text": str(node.state),
            "value": node.value,
            "note": node.note,
            "over": is_over(node),
            "arrows": [],
        }
        for node in graph.nodes
    ]
    for arrow in graph.arrows:
        states[arrow.source]["arrows"].append(
            {
                "source": arrow.source,
                "target": arrow.target,
                "moves": [str(move) for move in arrow.moves],
                "points": arrow.points,
                "again": arrow.again,
                "value": arrow.value,
                "best": arrow.best,
            }
        )
    return {"states": states, "line": graph.line, "players": players if graph.two_players else None}
