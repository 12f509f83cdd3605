"""Write a state graph to a file, in the form that its extension names."""

from pathlib import Path
from typing import Any

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.files import replacing
from statespace.export.dot import to_dot
from statespace.export.scene import scene_of
from statespace.export.svg import svg_of_scene
from statespace.export.xdot import paint
from statespace.solvers.state_graph import Exploration

FORMS = ("dot", "gv", "svg", "png", "pdf", "html")


def form_of(path: Path) -> str:
    """The form that a file's extension asks for. A name without one gets DOT."""
    form = path.suffix[1:].lower() or "dot"
    if form not in FORMS:
        known = ", ".join(f".{form}" for form in FORMS)
        raise InputError(f"{path}: cannot write a {path.suffix} file; use one of {known}.")
    return form


def save(graph: Exploration[Any], path: Path, players: tuple[str, str], budget: Budget) -> None:
    form = form_of(path)
    with replacing(path) as file, budget.question():
        file.write(_content(graph, form, players, budget))


def _content(graph: Exploration[Any], form: str, players: tuple[str, str], budget: Budget) -> bytes:
    if form in ("dot", "gv"):
        return to_dot(graph).encode()
    scene = scene_of(graph, budget)
    if form in ("png", "pdf"):
        return paint(scene, form, budget)
    if form == "svg":
        return svg_of_scene(scene).encode()
    from statespace.export.page import to_page

    return to_page(graph, svg_of_scene(scene), players).encode()
