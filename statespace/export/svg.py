"""Shapes as SVG."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from statespace.export.pictures.figures import figure_of
from statespace.export.pictures.of_state import picture_of
from statespace.export.shapes import MONO, SANS, Curve, Disc, Pen, Scene, Shape, Text, printable

ANCHORS = {-1: "start", 0: "middle", 1: "end"}


def svg_of_state(state: object, player: int = 0, points: tuple[int, int] = (0, 0)) -> str:
    """One state's picture alone."""
    figure = figure_of(picture_of(state, player, points))
    sheet = _sheet(figure.size + 8 + 8j)
    _fill(sheet, str(state), figure.at(4 + 4j))
    return tostring(sheet, "unicode") + "\n"


def svg_of_scene(scene: Scene) -> str:
    sheet = _sheet(scene.size)
    for group in scene.groups:
        element = SubElement(sheet, "g", {"id": group.id, "class": group.kind})
        element.tail = "\n"
        _fill(element, group.title, group.shapes)
    return tostring(sheet, "unicode") + "\n"


def visible(shapes: Iterable[Shape]) -> Iterator[Shape]:
    return (shape for shape in shapes if not isinstance(shape, Text) or shape.text.strip())


def element_of(shape: Shape) -> Element:
    if isinstance(shape, Curve):
        return Element("path", {"d": path_of(shape)} | _paint(shape.pen, shape.fill))
    if isinstance(shape, Disc):
        circle = _lengths(cx=shape.at.real, cy=shape.at.imag, r=shape.radius)
        return Element("circle", circle | _paint(shape.pen, shape.fill))
    text = Element("text", _lengths(x=shape.baseline.real, y=shape.baseline.imag))
    text.text = printable(shape.text)
    text.attrib |= {"font-size": f"{shape.size}", "fill": shape.colour}
    text.attrib |= {"text-anchor": ANCHORS[shape.align]}
    text.attrib |= {"font-weight": "bold"} if shape.bold else {}
    text.attrib |= {"font-family": MONO, "xml:space": "preserve"} if shape.mono else {}
    return text


def path_of(curve: Curve) -> str:
    start, *rest = (f"{point.real:.1f},{point.imag:.1f}" for point in curve.points)
    return f"M{start}C{' '.join(rest)}"


def _sheet(size: complex) -> Element:
    width, height = f"{size.real:.0f}", f"{size.imag:.0f}"
    sheet = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    sheet.attrib |= {"width": f"{width}pt", "height": f"{height}pt", "font-family": SANS}
    SubElement(sheet, "rect", width=width, height=height, fill="white").tail = "\n"
    return sheet


def _fill(parent: Element, title: str, shapes: list[Shape]) -> None:
    if title:
        SubElement(parent, "title").text = printable(title)
    parent.extend(map(element_of, visible(shapes)))


def _lengths(**lengths: float) -> dict[str, str]:
    return {name: f"{length:.1f}" for name, length in lengths.items()}


def _paint(pen: Pen, fill: str | None) -> dict[str, str]:
    paint = {"fill": fill or "none", "stroke": pen.colour, "stroke-width": f"{pen.width}"}
    return paint | {"stroke-dasharray": "6"} if pen.dashed else paint
