"""Write a state graph to a file, in the form that its extension names."""

from pathlib import Path
from typing import cast

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.files import replacing
from statespace.core.messages.wording import Wording
from statespace.core.position import Playable
from statespace.core.protocols import S
from statespace.export.drawing.dot import to_dot
from statespace.export.drawing.scene import printed_size, scene_of
from statespace.export.drawing.xdot import paint
from statespace.export.look import Look
from statespace.export.page.offline import page_of
from statespace.export.svg import svg_of_scene
from statespace.solvers.state_graph.records import Exploration

FORMS = ("dot", "gv", "svg", "png", "pdf", "html")


def form_of(path: Path) -> str:
    """The form that a file's extension asks for. A name without one gets DOT."""
    form = path.suffix[1:].lower() or "dot"
    if form not in FORMS:
        known = ", ".join(f".{form}" for form in FORMS)
        raise InputError(f"{path}: cannot write a {path.suffix} file; use one of {known}.")
    return form


def save(
    graph: Exploration[S], path: Path, look: Look, budget: Budget, words: Wording | None = None
) -> float | None:
    """Returns the font size that a picture's labels would have on A4.

    `words` may hold the game's own phrases, for a page.
    """
    form = form_of(path)
    with replacing(path) as file, budget.question():
        if form == "html":
            played = cast(Exploration[Playable], graph)
            file.write(page_of(played, look, words or look.wording, budget).encode())
            return None
        if form in ("dot", "gv"):
            file.write(to_dot(graph, look).encode())
            return None
        scene = scene_of(graph, look, budget)
        file.write(svg_of_scene(scene).encode() if form == "svg" else paint(scene, form, budget))
        return printed_size(scene)
