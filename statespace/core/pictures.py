"""What a state's optional `picture()` returns.

A state that does not hold whose turn it is, or the score, may ask for them by name:
`picture(self, player=0, points=(0, 0))`. Player 0 is the one who moved first.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar, get_args

from attrs import field, frozen

from statespace.core.arguments import PAIR, SEQUENCE, check_argument

T = TypeVar("T")
Point = tuple[float, float]  # across and down
Place = int | Point
CellShape = Literal["square", "round", "hexagon", "stack", "text"]


def _text(thing: object) -> str:
    return str(thing)


@frozen
class Piece:
    """A disc that shows `text`, in the colour of `player` 0 or 1, or in a `colour` as `#rrggbb`.

    With a `width`, up to 1, it is a block that takes that share of its cell.

    >>> str(Piece("X", player=0))
    'X'
    """

    text: str = field(default="", converter=_text)
    player: int | None = None
    colour: str | None = None
    width: float | None = None

    def __attrs_post_init__(self) -> None:
        if self.player not in (None, 0, 1):
            raise ValueError(f"a piece's player is 0 or 1, not {self.player!r}")
        if self.colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", str(self.colour)):
            raise ValueError(f"a colour is written as #rrggbb, not {self.colour!r}")
        if self.width is not None and not self.width > 0:
            raise ValueError(f"a piece's width is above 0, not {self.width!r}")

    def __str__(self) -> str:
        return self.text


Content = str | Piece
Captions = tuple[tuple[Point, Content], ...]
Clicks = tuple[tuple[str, tuple[Place, ...]], ...]


def _content(thing: object) -> Content:
    return "" if thing is None else thing if isinstance(thing, Piece) else str(thing)


def _contents(things: Iterable[object]) -> tuple[Content, ...]:
    return tuple(map(_content, things))


def _table(rows: Iterable[Iterable[object]]) -> tuple[tuple[Content | None, ...], ...]:
    check_argument("rows", rows, SEQUENCE)
    for row in (table := list(rows)):
        check_argument("each of the rows", row, SEQUENCE)
    return tuple(tuple(None if cell is ... else _content(cell) for cell in row) for row in table)


def _pairs(name: str, pairs: Iterable[tuple[T, T]]) -> tuple[tuple[T, T], ...]:
    check_argument(name, pairs, SEQUENCE)
    for pair in (listed := list(pairs)):
        check_argument(f"each of the {name}", pair, PAIR)
    return tuple((first, second) for first, second in listed)


def _points(points: Iterable[Point]) -> tuple[Point, ...]:
    return _pairs("places", points)


def _edges(edges: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    return _pairs("edges", edges)


def _vertices(vertices: Iterable[int]) -> tuple[int, ...]:
    return tuple(vertices)


def _captions(captions: Iterable[tuple[Point, object]]) -> Captions:
    check_argument("captions", captions, SEQUENCE)
    return tuple(((x, y), _content(text)) for (x, y), text in captions)


def _clicks(clicks: Mapping[Any, object] | Clicks) -> Clicks:
    """A mapping's keys are moves, or their names."""
    if not isinstance(clicks, Mapping):
        return clicks
    listed = {move: tuple(at) if isinstance(at, list) else (at,) for move, at in clicks.items()}
    if any(len(places) not in (1, 2) for places in listed.values()):
        raise ValueError("a move takes one click, or a list of two")
    return tuple((str(move), places) for move, places in listed.items())


@frozen
class Tiles:
    """A board, row by row. A cell shows a `Piece` or its `str`; None, "" and " " are empty.

    `...` leaves a cell out. `captions` are texts, each with a point as (column, row). `borders`
    gives the top and bottom to player 0, and the sides to player 1. `clicks` says where a move is
    made, by its name: at a point, in a column, or from one of those to another, as a list of two.

    >>> Tiles(["X O", " X ", "  O"]).rows[0]
    ('X', ' ', 'O')
    """

    rows: tuple[tuple[Content | None, ...], ...] = field(converter=_table)
    shape: CellShape = "square"
    captions: Captions = field(default=(), converter=_captions)
    borders: bool = False
    clicks: Clicks = field(default=(), converter=_clicks)

    def __attrs_post_init__(self) -> None:
        if self.shape not in (shapes := get_args(CellShape)):
            raise ValueError(f"the shape is one of {', '.join(shapes)}, not {self.shape!r}")

    def cells(self) -> dict[Point, Content]:
        rows = enumerate(self.rows)
        return {(x, y): cell for y, row in rows for x, cell in enumerate(row) if cell is not None}


@frozen
class Diagram:
    """A graph whose vertex `v` lies at `places[v]`, in any unit, with y downwards.

    `edges` may hold loops and repeats. `labels` is empty, or has a text or a `Piece` for each
    vertex. The vertices in `faint` are drawn pale. `captions` are texts or pieces, each with the
    point of its middle. `clicks` is as in `Tiles`, with a vertex in place of a column.

    >>> Diagram(places=[(0, 0), (1, 0)], edges=[(0, 1)], labels=[7, None]).labels
    ('7', '')
    """

    places: tuple[Point, ...] = field(converter=_points)
    edges: tuple[tuple[int, int], ...] = field(converter=_edges)
    labels: tuple[Content, ...] = field(default=(), converter=_contents)
    faint: tuple[int, ...] = field(default=(), converter=_vertices)
    captions: Captions = field(default=(), converter=_captions)
    clicks: Clicks = field(default=(), converter=_clicks)

    def __attrs_post_init__(self) -> None:
        order = len(self.places)
        if len(self.labels) not in (0, order):
            raise ValueError(f"{order} places need as many labels, not {len(self.labels)}")
        if not all(0 <= end < order for edge in self.edges for end in edge):
            raise ValueError(f"an edge has an end outside 0 to {order - 1}")

    def cells(self) -> dict[Point, Content]:
        """A faint vertex is empty, and any other holds something."""
        return {
            place: "" if vertex in self.faint else (self.labels and self.labels[vertex]) or "•"
            for vertex, place in enumerate(self.places)
        }


Picture = Tiles | Diagram
