"""What a state's optional `picture()` returns. A state without one is drawn as its `str`."""

from collections.abc import Iterable
from typing import Any

from attrs import field, frozen

Point = tuple[float, float]


def _kept(things: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(things)


def _texts(things: Iterable[object]) -> tuple[str, ...]:
    return tuple("" if thing is None else str(thing) for thing in things)


def _table(rows: Iterable[Iterable[object]]) -> tuple[tuple[str, ...], ...]:
    return tuple(map(_texts, rows))


def _captions(captions: Iterable[tuple[Point, object]]) -> tuple[tuple[Point, str], ...]:
    return tuple((point, str(text)) for point, text in captions)


@frozen
class Tiles:
    """A board, row by row. A cell shows its `str`; None, "" and " " are empty.

    >>> Tiles(["X O", " X ", "  O"]).rows[0]
    ('X', ' ', 'O')
    """

    rows: tuple[tuple[str, ...], ...] = field(converter=_table)


@frozen
class Diagram:
    """A graph whose vertex `v` lies at `places[v]`, in any unit, with y downwards.

    `edges` may hold loops and repeats. `labels` is empty, or has a text for each vertex.
    The vertices in `faint` are drawn pale. `captions` are texts, each with the point of its middle.

    >>> Diagram(places=[(0, 0), (1, 0)], edges=[(0, 1)], labels=[7, None]).labels
    ('7', '')
    """

    places: tuple[Point, ...] = field(converter=_kept)
    edges: tuple[tuple[int, int], ...] = field(converter=_kept)
    labels: tuple[str, ...] = field(default=(), converter=_texts)
    faint: tuple[int, ...] = field(default=(), converter=_kept)
    captions: tuple[tuple[Point, str], ...] = field(default=(), converter=_captions)

    def __attrs_post_init__(self) -> None:
        order = len(self.places)
        if len(self.labels) not in (0, order):
            raise ValueError(f"{order} places need as many labels, not {len(self.labels)}")
        if not all(0 <= end < order for edge in self.edges for end in edge):
            raise ValueError(f"an edge has an end outside 0 to {order - 1}")


Picture = Tiles | Diagram
