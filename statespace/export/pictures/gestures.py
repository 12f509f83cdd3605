"""Where on a picture each move is made.

Unless the picture says so itself, that is worked out from what the move changes in it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import dist, isclose
from typing import Literal, NamedTuple

from statespace.core.errors import InputError
from statespace.core.pictures import Content, Diagram, Picture, Piece, Place, Point, Tiles
from statespace.core.position import Position
from statespace.export.pictures.of_state import picture_of

Cells = dict[Point, Content]

BLANKS = {"", ".", "·", "_"}
DIRECTIONS = {(0, -1): "up", (0, 1): "down", (-1, 0): "left", (1, 0): "right"}
NAMED_DIRECTIONS = {name: way for way in DIRECTIONS.values() for name in (way, way[0])}


class Spot(NamedTuple):
    """What one click picks: some cells, or the edge between two vertices.

    A click anywhere in a `column` counts as one on its cells.
    """

    points: tuple[Point, ...]
    kind: Literal["cells", "column", "edge"] = "cells"


class Gesture(NamedTuple):
    """A move is made by a click on its spot, or on its source and then on its target.

    A `slide` has just one place to go, so its source is enough. A `pair` goes in either order.
    """

    spots: tuple[Spot, ...]
    kind: Literal["place", "carry", "slide", "pair"] = "place"


def picture_at(position: Position) -> Picture:
    return picture_of(position.state, position.player, position.points)


class Gestures:
    """The gestures of one game. Its start shows whether pieces fall to the foot of a column."""

    def __init__(self, start: Position) -> None:
        self._has_gravity = False
        if isinstance(picture := picture_at(start), Tiles):
            found = [gesture for gesture in self.at(start) if gesture and gesture.kind != "pair"]
            targets = {gesture.spots[-1].points[0] for gesture in found}
            empty = picture.cells().keys() - _occupied(picture).keys()
            self._has_gravity = bool(targets) and all(
                {(x, y), (x, y - 1)} <= empty and (x, y + 1) not in empty for x, y in targets
            )

    def at(self, position: Position) -> list[Gesture | None]:
        """One for each move, or None for a move that has no place."""
        outcomes = [picture_at(position.after(move)) for move in position.state.moves()]
        return self.between(position, picture_at(position), outcomes)

    def between(
        self, position: Position, picture: Picture, outcomes: Sequence[Picture]
    ) -> list[Gesture | None]:
        """The same, given the position's picture and the one after each move."""
        names = list(map(str, position.state.moves()))
        if position.odds:
            return [None] * len(names)
        stated, cells = dict(picture.clicks), picture.cells()
        if _is_prose(picture, outcomes):
            cells = {}
        before = _occupied(picture)
        afters = list(map(_occupied, outcomes))
        changes = [[at for at in cells if before.get(at) != after.get(at)] for after in afters]
        changers = Counter(at for changed in changes for at in changed)

        def gesture_of(index: int) -> Gesture | None:
            if places := stated.get(names[index]):
                spots = tuple(_spot_at(picture, place) for place in places)
                return Gesture(spots, "carry" if len(spots) > 1 else "place")
            if edge := _changed_edge(picture, outcomes[index]):
                return Gesture((Spot(edge, "edge"),))
            if not (changed := changes[index]):
                return None
            if gesture := _displacement(before, afters[index], changed, len(cells)):
                return self._in_columns(gesture)
            if gesture := _placement(before, afters[index], changed):
                return self._in_columns(gesture)
            # Of many changes, the one that the fewest other moves make tells this move apart.
            return Gesture((Spot((min(reversed(changed), key=changers.__getitem__),)),))

        found = list(map(gesture_of, range(len(names))))
        is_useless = len(found) > 1 and len(set(found)) == 1 and not stated
        return [None] * len(found) if is_useless else found

    def _in_columns(self, gesture: Gesture) -> Gesture:
        if not self._has_gravity:
            return gesture
        spots = tuple(spot._replace(kind="column") for spot in gesture.spots)
        return gesture._replace(spots=spots)


def arrow_keys(
    picture: Picture, names: Sequence[str], found: Sequence[Gesture | None]
) -> list[str]:
    """The key for each move, if each goes one step in a direction of its own; or else none."""

    def direction(name: str, gesture: Gesture | None) -> str:
        is_grid = isinstance(picture, Tiles) and picture.shape != "hexagon"
        if not (is_grid and gesture and gesture.kind in ("carry", "slide")):
            return NAMED_DIRECTIONS.get(name.lower(), "")
        ((x, y), *_), ((to_x, to_y), *_) = (spot.points for spot in gesture.spots)
        is_free = gesture.spots[0].kind == "cells"
        return DIRECTIONS.get((int(to_x - x), int(to_y - y)), "") * is_free

    keys = list(map(direction, names, found))
    return keys if all(keys) and len(set(keys)) == len(keys) else []


def _is_prose(picture: Picture, outcomes: Sequence[Picture]) -> bool:
    """Whether this is text that is no board. One row is a board only if moves keep its length."""
    if not (isinstance(picture, Tiles) and picture.shape == "text"):
        return False
    if len(picture.rows) == 1:
        cells = picture.cells().keys()
        return len(cells) < 2 or any(after.cells().keys() != cells for after in outcomes)
    return all(len(row) < 2 for row in picture.rows)


def _occupied(picture: Picture) -> Cells:
    """The cells that are not empty."""
    cells = picture.cells()
    return {at: c for at, c in cells.items() if isinstance(c, Piece) or c.strip() not in BLANKS}


def _spot_at(picture: Picture, place: Place) -> Spot:
    """A point stands for the nearest cell, or for all that are equally near."""
    cells = picture.cells()
    if not isinstance(place, int):
        nearest = min((dist(at, place) for at in cells), default=0)
        spot = Spot(tuple(at for at in cells if isclose(dist(at, place), nearest)))
    elif isinstance(picture, Diagram):
        spot = Spot(tuple(at for vertex, at in enumerate(picture.places) if vertex == place))
    else:
        spot = Spot(tuple(at for at in cells if at[0] == place), "column")
    if not spot.points:
        raise InputError(f"a picture has a click at {place}, where it has no cell or vertex.")
    return spot


def _changed_edge(before: Picture, after: Picture) -> tuple[Point, ...]:
    """The ends of the one edge that comes or goes."""
    if not (isinstance(before, Diagram) and isinstance(after, Diagram)):
        return ()
    if before.edges == after.edges or before.places != after.places:
        return ()
    old, new = (Counter((min(e), max(e)) for e in each.edges) for each in (before, after))
    changed = list((old - new) + (new - old))
    return tuple(before.places[vertex] for vertex in changed[0]) if len(changed) == 1 else ()


def _displacement(before: Cells, after: Cells, changed: list[Point], size: int) -> Gesture | None:
    """A piece leaves one cell and arrives in another."""
    left = [at for at in changed if _has_gone(before.get(at), after.get(at))]
    for source, target in _sources_and_targets(before, after, left, changed):
        is_slide = len(before) == len(after) == size - 1
        return Gesture((Spot(source), Spot((target,))), "slide" if is_slide else "carry")
    return None


def _sources_and_targets(
    before: Cells, after: Cells, left: list[Point], changed: list[Point]
) -> Iterator[tuple[tuple[Point, ...], Point]]:
    """The likeliest come first."""
    for vacated in left:  # all cells that show the same may be one block
        old, new = (
            sorted(at for at in cells if cells[at] == before[vacated]) for cells in (before, after)
        )
        steps = {(b[0] - a[0], b[1] - a[1]) for a, b in zip(old, new, strict=False)}
        if len(old) == len(new) and len(steps) == 1:
            [(x, y)] = steps
            yield tuple(old), max(new, key=lambda at: at[0] * x + at[1] * y)
    pairs = [(a, b) for a in left for b in changed if _is_alike(before[a], after.get(b))]
    pairs.sort(key=lambda pair: -dist(*pair))  # a piece that is jumped over lies nearer
    for source, target in pairs:
        yield (source,), target


def _placement(before: Cells, after: Cells, changed: list[Point]) -> Gesture | None:
    """One cell gets a piece, whatever else happens; or just two do, as under a domino."""
    filled = [at for at in changed if _has_gone(after.get(at), before.get(at))]
    if len(filled) == 1:
        return Gesture((Spot((filled[0],)),))
    if len(filled) == len(changed) == 2:
        return Gesture(tuple(Spot((at,)) for at in filled), "pair")
    return None


def _has_gone(old: Content | None, new: Content | None) -> bool:
    """A text that takes the place of a piece is only the name of the cell."""
    return old is not None and (new is None or (isinstance(old, Piece) and isinstance(new, str)))


def _is_alike(one: Content, other: Content | None) -> bool:
    if isinstance(one, Piece) and isinstance(other, Piece) and one.player is not None:
        return one.player == other.player
    return one == other
