"""A state's picture: its own, or else one made from its fields or its text."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import isqrt
from textwrap import wrap

import attrs
from more_itertools import chunked

from statespace.core.pictures import Picture, Piece, Tiles
from statespace.core.protocols import is_state

COLUMNS = 24  # of a line of text
MOST_CELLS, LONGEST_CELL = 400, 6
ONE_ROW = re.compile(rf"[!-/:-~·]{{3,{COLUMNS}}}")  # letters and marks, as in XX_OO


def own_picture(state: object, player: int = 0, points: tuple[int, int] = (0, 0)) -> Picture | None:
    """What `picture()` gives. It is told the player to move and the points only if it asks."""
    if not callable(draw := getattr(type(state), "picture", None)):
        return None
    known = {"player": player, "points": points}
    picture = draw(state, **{name: known[name] for name in _parameters(draw) if name in known})
    return picture if isinstance(picture, Picture) else None


def picture_of(state: object, player: int = 0, points: tuple[int, int] = (0, 0)) -> Picture:
    if picture := own_picture(state, player, points):
        return picture
    if fields := _fields(state):
        return _from_fields(state, fields)
    lines = str(state).expandtabs().splitlines()
    rows = str(state).split("/")
    if len(lines) == 1 and len(rows) > 2 and len(set(map(len, rows))) == 1 and " " not in lines[0]:
        lines = rows  # a board on one line, as in X../.O./...
    is_board = len(lines) > 1 or ONE_ROW.fullmatch(str(state))
    return Tiles(lines, "text") if is_board else _prose(lines)


def text_of(state: object) -> str:
    """The state's `str`, unless that is only the `repr` of a record."""
    fields = _fields(state)
    return ", ".join(_field_texts(fields, named=len(fields) > 1)) if fields else str(state)


@cache
def _parameters(function: Callable[..., object]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def _fields(state: object) -> dict[str, object]:
    """Those of an object that has no text of its own."""
    if str(state) == object.__repr__(state):
        slots = [name for kind in type(state).__mro__ for name in getattr(kind, "__slots__", ())]
        names = [*getattr(state, "__dict__", ()), *slots]
        public = [name for name in names if name[0] != "_"] or names
        return {name: _frozen(getattr(state, name)) for name in public if hasattr(state, name)}
    if not str(state).startswith((f"{type(state).__name__}(", f"{type(state).__qualname__}(")):
        return {}
    if dataclasses.is_dataclass(state):
        names = [field.name for field in dataclasses.fields(state) if field.repr]
    elif attrs.has(kind := type(state)):
        names = [field.name for field in attrs.fields(kind) if field.repr]
    else:
        names = getattr(state, "_fields", [])
    return {name: _frozen(getattr(state, name)) for name in names}


def _frozen(value: object) -> object:
    """Lists and arrays as tuples, and sets as frozen ones."""
    items = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(items, list) or type(items) is tuple:
        return tuple(map(_frozen, items))
    return frozenset(items) if isinstance(items, set) else items


def _from_fields(state: object, fields: dict[str, object]) -> Tiles:
    """Sequences become rows of tiles, and the other fields are written below them."""
    [(name, sizes), *others] = fields.items()
    if not others and isinstance(sizes, tuple) and _is_stack(state, name, sizes):
        widest = max(map(abs, sizes))
        bars = ([Piece(size, width=0.2 + 0.8 * abs(size) / widest)] for size in sizes)
        return Tiles(bars, "stack")
    tables = {name: table for name, value in fields.items() if (table := _table(value))}
    rest = _field_texts({name: fields[name] for name in fields if name not in tables}, named=True)
    if not (rows := [row for table in tables.values() for row in table]):
        return _prose(rest)
    middle = (max(map(len, rows)) - 1) / 2
    lines = enumerate(line for text in rest for line in wrap(text, COLUMNS))
    return Tiles(rows, captions=[((middle, len(rows) + 0.6 * at), line) for at, line in lines])


def _is_stack(state: object, name: str, sizes: tuple[int, ...]) -> bool:
    """Whether these are distinct sizes, which moves only put in another order or turn over."""

    def in_order(sizes: object) -> list[int]:
        if isinstance(sizes, tuple) and all(type(size) is int for size in sizes):
            return sorted(map(abs, sizes))
        return []

    own = in_order(sizes)
    if not (is_state(state) and own and own[0] > 0 and len(set(own)) == len(own)):
        return False
    children = [state.apply(move) for move in state.moves()]  # type: ignore[attr-defined]
    return bool(children) and all(in_order(_fields(c).get(name)) == own for c in children)


def _table(value: object) -> list[Sequence[object]]:
    """A sequence of short items as rows. As many as fill a square are taken for one."""
    if not isinstance(value, tuple | str):
        return []
    side = isqrt(len(value))
    is_square = side > 2 and side * side == len(value)
    rows: list[Sequence[object]]
    if isinstance(value, str):
        rows = list(chunked(value, side)) if is_square else []
    elif all(isinstance(row, tuple) or (isinstance(row, str) and len(row) > 1) for row in value):
        rows = list(value)
    elif is_square and all(n in value for n in range(len(value))):  # numbered tiles and a blank
        rows = list(chunked((tile or None for tile in value), side))
    else:
        rows = list(chunked(value, side if is_square else 16))
    cells = [str(cell) for row in rows for cell in row]
    return rows if 0 < len(cells) <= MOST_CELLS and max(map(len, cells)) <= LONGEST_CELL else []


def _field_texts(fields: dict[str, object], named: bool) -> list[str]:
    def plain(value: object) -> str:
        if isinstance(value, frozenset):
            return " ".join(sorted(str(item).replace(", ", ",") for item in value))
        if isinstance(value, tuple) and not hasattr(value, "_fields"):
            return " ".join(map(str, value))
        return str(value)

    return [f"{name.replace('_', ' ')}: " * named + plain(value) for name, value in fields.items()]


def _prose(texts: Iterable[str]) -> Tiles:
    """Text that is no board: it may wrap, and each line is one cell."""
    unbroken = {"break_long_words": False, "break_on_hyphens": False}
    lines = (line for text in texts for line in wrap(text, COLUMNS, **unbroken))  # type: ignore[arg-type]
    return Tiles(([line] for line in lines), "text")
