"""Guess how the fields of a state may describe a rectangular board.

A *reading* of a field is Python source for what it holds in the cell `(r, c)`. The same source is
tested and then shown, so what the user pastes is what was tested.
"""

from collections.abc import Collection, Hashable, Iterator, Sized
from functools import cached_property, reduce
from itertools import product
from operator import or_
from typing import Any, NamedTuple

from more_itertools import all_equal, flatten, is_sorted

MOST_CELLS, WIDEST = 400, 20

Cell = tuple[int, int]


class Rectangle(NamedTuple):
    """Where cells are numbered, each row takes `stride` numbers, of which the last may be spare."""

    rows: range
    columns: range
    stride: int

    @property
    def cells(self) -> list[Cell]:
        return list(product(self.rows, self.columns))

    @property
    def numbers(self) -> set[int]:
        return {self.stride * r + c for r, c in self.cells}

    @property
    def number(self) -> str:
        return "c" if len(self.rows) == 1 else f"{self.stride} * r + c"


class Reading(NamedTuple):
    content: str
    guard: str = ""  # a test that fails on a larger board, of which the reading would lose a part


class BoardField:
    """`source` gives the field, and `values` are what it held in the states that were seen."""

    def __init__(self, source: str, values: Collection[Any], is_item: bool = False) -> None:
        self.source, self._values, self._is_item = source, values, is_item

    def rectangles(self) -> Iterator[Rectangle]:
        """The boards that this field suggests."""
        if self._length:
            yield from _rectangles_of(self._length)
        if self._items:
            if width := self._items._length:
                yield Rectangle(range(self._length), range(width), width)
            yield from self._items.rectangles()
        for marks in filter(None, (self._bits, self._members, self._places)):
            if all(type(mark) is int for mark in marks):
                yield from _rectangles_of(max(marks) + 1)
            elif all(map(_is_cell, marks)):
                rows, columns = (
                    range(min(side), max(side) + 1) for side in zip(*marks, strict=True)
                )
                yield Rectangle(rows, columns, len(columns))

    def readings(self, board: Rectangle) -> Iterator[Reading]:
        """Those that lose nothing of any value."""
        field, number, numbers = self.source, board.number, board.numbers
        is_row = self._is_item and len(board.rows) == 1  # of a larger board
        if self._length and board.rows.start == board.columns.start == 0 and not is_row:
            yield from self._readings_by_index(board)
        if self._bits and self._bits <= numbers:
            yield Reading(f"{field} >> ({number}) & 1", f"not {field} >> {max(numbers) + 1}")
        if self._members and self._members <= numbers:
            yield Reading(f"{number} in {field}", f"max({field}, default=0) <= {max(numbers)}")
        if self._members and self._members <= {*board.cells}:
            yield Reading(f"(r, c) in {field}", f"all(cell in cells for cell in {field})")
        for place, all_places in (number, numbers), ("(r, c)", {*board.cells}):
            if len(self._places) > 1 and len(self._places - all_places) <= 1:  # one may mean none
                yield Reading(f"{field} == {place}")
        for content, guard in self._items.readings(board) if self._items else ():
            each = f"for each in {field})"
            yield Reading(f"tuple({content} {each}", guard and f"all({guard} {each}")

    def _readings_by_index(self, board: Rectangle) -> Iterator[Reading]:
        field, height, width = self.source, len(board.rows), len(board.columns)
        guard = f"len({field}) == {self._length}"
        if self._items and (self._length, self._items._length) == (height, width):
            yield Reading(f"{field}[r][c]", f"{guard} and len({field}[0]) == {width}")
        elif max(board.numbers) < self._length and self._varying <= board.numbers:
            yield Reading(f"{field}[{board.number}]", guard)
        elif not self._is_item:
            yield from [Reading(f"{field}[c]", guard)] * (self._length == width)
            yield from [Reading(f"{field}[r]", guard)] * (self._length == height)

    @cached_property
    def _length(self) -> int:
        """That of all values, if they are sequences of one length; or else 0."""
        if not all(isinstance(value, tuple | list | str | bytes) for value in self._values):
            return 0
        lengths = set(map(len, self._values))
        return lengths.pop() if len(lengths) == 1 and max(lengths) > 1 else 0

    @cached_property
    def _varying(self) -> set[int]:
        columns = zip(*self._values, strict=True)
        return {at for at, column in enumerate(columns) if not all_equal(column)}

    @cached_property
    def _items(self) -> "BoardField | None":
        """All the items of a sequence as one field, such as a bitboard for each player."""
        if self._is_item or not self._length:
            return None
        return BoardField("each", list(flatten(self._values)), is_item=True)

    @cached_property
    def _bits(self) -> set[Any]:
        if not all(type(value) is int and value >= 0 for value in self._values):
            return set()
        union = reduce(or_, self._values)
        return {bit for bit in range(union.bit_length()) if union >> bit & 1}

    @cached_property
    def _members(self) -> set[Any]:
        """Of sets, or of tuples that are kept sorted."""
        return set(flatten(self._values)) if all(map(_is_set, self._values)) else set()

    @cached_property
    def _places(self) -> set[Any]:
        """The values, if each may name one cell."""
        is_place = all(v is None or type(v) is int or _is_cell(v) for v in self._values)
        return set(self._values) - {None} if is_place else set()


def _rectangles_of(count: int) -> Iterator[Rectangle]:
    """The boards whose cells may have so many numbers."""
    if 1 < count <= MOST_CELLS:
        yield Rectangle(range(1), range(count), count)
        for stride in range(2, min(count, WIDEST + 1)):
            for width in stride, stride - 1:
                if width > 1:
                    yield Rectangle(range(-(-count // stride)), range(width), stride)


def _is_cell(thing: Hashable) -> bool:
    return isinstance(thing, tuple) and len(thing) == 2 and all(type(n) is int for n in thing)


def _is_set(thing: Sized) -> bool:
    if isinstance(thing, tuple) and (all(map(_is_cell, thing)) or {*map(type, thing)} == {int}):
        return is_sorted(thing, strict=True)
    return isinstance(thing, frozenset | set)
