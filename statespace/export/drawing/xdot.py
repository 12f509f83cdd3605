"""Shapes as PNG or PDF. Graphviz paints them, as the xdot background of an empty graph."""

from math import sqrt

from statespace.core.budget import Budget
from statespace.core.notes import note
from statespace.export.drawing.graphviz import graphviz
from statespace.export.shapes import (
    MONO,
    SANS,
    WHITE,
    Curve,
    Disc,
    Pen,
    Scene,
    Shape,
    polyline,
    printable,
)

CANVAS = 'graph { corner [pos="1,1", shape=point, width=0, style=invis] }'
DPI, MOST_PIXELS, LONGEST_SIDE = 144, 50e6, 32_000
LONGEST_PAGE = 200  # inches; PDF readers take no more


def paint(scene: Scene, form: str, budget: Budget) -> bytes:
    """The content of a `png` or `pdf` file."""
    width, height = scene.size.real, scene.size.imag
    paper = polyline([0, width, scene.size, height * 1j, 0], Pen(WHITE, 0), WHITE)
    shapes = [paper, *(shape for group in scene.groups for shape in group.shapes)]
    operations = " ".join(_operations(shape, height) for shape in shapes)
    limit = {"dpi": f"{_dpi(scene.size / 72):f}"} if form == "png" else {"size": f"{LONGEST_PAGE}"}
    return graphviz(CANVAS, "nop2", form, budget, _background=operations, pad="0", **limit)


def _dpi(inches: complex) -> float:
    width, height = inches.real, inches.imag
    dpi = min(DPI, LONGEST_SIDE / max(width, height), sqrt(MOST_PIXELS / (width * height)))
    if dpi < DPI / 2:
        note("This drawing is too large for a sharp PNG; .svg and .html keep the detail.")
    return dpi


def _operations(shape: Shape, height: float) -> str:
    def xy(place: complex) -> str:
        return f"{place.real:.2f} {height - place.imag:.2f}"

    if isinstance(shape, Curve):
        spline = f"{len(shape.points)} {' '.join(map(xy, shape.points))}"
        return f"{_paint(shape.pen, shape.fill)} {'b' if shape.fill else 'B'} {spline}"
    if isinstance(shape, Disc):
        return f"{_paint(shape.pen, shape.fill)} E {xy(shape.at)} {shape.radius} {shape.radius}"
    if not shape.text.strip():
        return ""
    font = _counted((MONO if shape.mono else SANS) + " Bold" * shape.bold)
    text = f"T {xy(shape.baseline)} {shape.align} 0 {_counted(printable(shape.text))}"
    return f"F {shape.size} {font} c {_counted(shape.colour)} {text}"


def _paint(pen: Pen, fill: str | None) -> str:
    styles = f"setlinewidth({pen.width})", "dashed" if pen.dashed else "solid"
    stroke = " ".join(f"S {_counted(style)}" for style in styles) + f" c {_counted(pen.colour)}"
    return f"{stroke} C {_counted(fill)}" if fill else stroke


def _counted(text: str) -> str:
    return f"{len(text.encode())} -{text}"
