"""Corners where either form could differ from Python. It agrees, or it leaves the state alone."""

import copy
from collections import Counter, UserDict, UserList
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from functools import cache, cached_property, partialmethod
from itertools import count, product
from typing import NamedTuple

import numpy as np
import pytest
from compiler.flat.symbolic import FAILED, flat_results
from compiler.flat.test_flat_form import assert_same_children, compiled
from compiler.lowering.harness import Compiled, Failure

from statespace.compiler.backend import machine_code
from statespace.compiler.lowering.parts import Record, Span


class Board(Mapping):
    def __init__(self, cell):
        self.cell = cell

    def __getitem__(self, cell):
        return 5

    def __iter__(self):
        yield self.cell

    def __len__(self):
        return 1


class Code(tuple):
    def __bytes__(self):
        return b"code"


class Card(NamedTuple):
    """Only `==` and `<` are its own. The other comparisons are those of a tuple."""

    suit: int
    rank: int

    def __eq__(self, other):
        return self.rank == other[1]

    def __lt__(self, other):
        return self.rank < other[1]

    def __radd__(self, other):
        return self


class Cell(NamedTuple):
    row: int
    column: int


class Piece:
    is_king = False

    def __init__(self, is_king):
        if is_king:
            self.is_king = True

    def __eq__(self, other):
        return isinstance(other, Piece)

    def __hash__(self):
        return 0


class Contrary:
    def __ne__(self, other):
        return "never"


class Pile:
    def __init__(self, size):
        self.size = size

    @cache  # noqa: B019
    def __len__(self):
        return self.size

    def has(self, name, other):
        return getattr(self, name) == getattr(other, name)

    __eq__ = partialmethod(has, "size")
    __hash__ = object.__hash__


class Shape:
    def __new__(cls, size):
        return object.__new__(Square)

    def __init__(self, size):
        self.area = size


class Square(Shape):
    def __init__(self, size):
        self.area = size * size


class Player(IntEnum):
    X = 1


class Mark(str, Enum):  # noqa: UP042
    X = "x"


class Letter(StrEnum):
    X = "x"


class Direction(tuple, Enum):
    UP = (0, 1)


class Suit(Enum):
    HEARTS = 1

    def __repr__(self):
        return "H"


class Pawn:
    def __init__(self, at):
        self.at = at


@dataclass(frozen=True)
class Race:
    first: int = 0
    second: int = 1

    @cached_property
    def pawns(self):
        return Pawn(self.first), Pawn(self.second)

    def moves(self):
        return [n for n, pawn in enumerate(self.pawns) if pawn.at < 7 > rival(self.pawns, pawn)]

    def apply(self, n):
        return Race(self.first + 1 - n, self.second + n)


def rival(pawns, own):
    return sum(pawn.at for pawn in pawns if pawn != own)


def is_third_visit(cell):
    VISITS[cell] = VISITS.get(cell, 0) + 1
    return VISITS[cell] > 2


def added(target, more):
    target += more
    return target


def assigned(target, more):
    target[:] = more
    return target


def updated(table, more):
    table.update(more)
    return table


def names(**named):
    return list(named)


def caught(function):
    try:
        return function()
    except TypeError:
        return "caught"


BOARD, TOKEN, KING = Board((0, 1)), Contrary(), Piece(True)
VISITS = {}

ANSWERED = [
    lambda a, b: dict({(0, 1): a} if b else {(1, 2): a}),
    lambda a, b: updated({}, {(0, 1): a} if b else [(1, a)]),
    lambda a, b: bytes([a] if b else [a, b]),
    lambda a, b: (Card(a, b) != Card(b, b), Card(a, b) != (0, 1), Cell(a, b) == Card(0, 1)),
    lambda a, b: (Card(a, b) > Card(b, a), Card(a, b) >= Card(b, a), Cell(a, b) > Card(b, a)),
    lambda a, b: ((a, b) == Card(0, 1), (a, b) > Card(b, a), [Card(a, b)] > [Card(b, a)]),
    lambda a, b: (tuple(max(Card(a, b), Card(b, a))), tuple(min(Card(a, b), Card(b, a)))),
    lambda a, b: (Piece(a) != Piece(b), Piece(a) != Contrary(), Piece(a) != b),
    lambda a, b: (Card(a, b) != Card(b, b), Card(a, b) > Card(b, a), Card(a, b) >= Card(b, a)),
    lambda a, b: tuple(Card(a, b) + Card(b, a)),
    lambda a, b: ~(np.int8(a) == np.int8(b)),
    lambda a, b: (np.int8(a) != np.int8(b)) + (np.int8(a) != b / 2),
    lambda a, b: Shape(a).area,
    lambda a, b: (list(enumerate("xy", a > b)), list(enumerate([b], np.int8(a)))),
    lambda a, b: list(range(a, b, np.int8(1))),
    lambda a, b: KING in copy.deepcopy({KING: a}),
    lambda a, b: added([a, b], np.array([a, 1])),
    lambda a, b: (bytes(np.array([a, -b], np.int8)), bytearray(np.array([[a], [b]]))),
    lambda a, b: np.where(np.array([a, b]), Player.X, 0).tolist(),
    lambda a, b: np.array([a, b / 2], "U3").tolist(),
    lambda a, b: assigned(np.zeros(1, "U5"), np.float32(a / 10)).tolist(),
    lambda a, b: assigned(np.array(["o" if a else "."]), Letter.X).tolist(),
    lambda a, b: (str(Direction.UP if a else [b]), str(Suit.HEARTS if a else [b])),
]
OTHERS = [
    lambda a, b: dict(Board((a, b))),
    lambda a, b: updated({0: a}, BOARD),
    lambda a, b: Counter(Board(a))[0],
    lambda a, b: Counter({0: a} if b else {1: a})[0],
    lambda a, b: bytes(np.array([a, b])),
    lambda a, b: bytearray(np.array([a, b]) if a else [b]),
    lambda a, b: bytes(Code((a, b))),
    lambda a, b: caught(lambda: added(bytearray([a]), [b])),
    lambda a, b: caught(lambda: assigned(bytearray([a, a]), np.array([a, b]))),
    lambda a, b: caught(lambda: list(range(a, b, 1.0))),
    lambda a, b: (bool(UserList([0] * a)), UserList([a]) == UserList([b])),
    lambda a, b: bool(UserDict()) + a,
    lambda a, b: bool(Pile(a)),
    lambda a, b: Pile(a) == Pile(b),
    lambda a, b: (hasattr(Piece(a), "is_king"), getattr(Piece(a), "is_king", None)),
    lambda a, b: next(count(a > b)),
    lambda a, b: TOKEN in copy.deepcopy({TOKEN: a}),
    lambda a, b: sorted([(*{9, 2},), (5, a)])[0][0] if {9, 2} != {a} else 0,
    lambda a, b: sorted([(*{2, 9},), (5, a)], key=lambda row: row).index((5, a)),
    lambda a, b: list(frozenset({9, 1, 17} - {a}).__iter__()),
    lambda a, b: names(**{name: len(name) for name in {"x", "y", "z", "w"} | {"v"}}),
    lambda a, b: assigned(np.array([a, b], str), "abc").tolist(),
    lambda a, b: np.array([x for x in (1, 2.5) if x < a + 2]).tolist(),
    lambda a, b: assigned(np.array(["o" * 6 if a else "." * 6]), Mark.X).tolist(),
    lambda a, b: (np.array(["x" if a else "o"]) == Mark.X).tolist(),
    lambda a, b: caught(lambda: np.concatenate([x] for x in (a, b)).tolist()),
    lambda a, b: caught(lambda: ("x" * a + "o" * b).replace("x", 5)),
]


def answered(function):
    cases = list(product(range(4), repeat=2))
    results = flat_results(function, Record(tuple, (Span(0, 2), Span(0, 2))), cases) or ()
    answers = [(case, got) for case, got in zip(cases, results, strict=False) if got is not FAILED]
    for case, got in answers:
        assert repr(got) == repr(function(*case)), case
    return len(answers)


@pytest.mark.parametrize("function", ANSWERED)
def test_the_flat_form_gives_pythons_answer(function):
    assert answered(function) == 16


@pytest.mark.parametrize("function", OTHERS)
def test_any_answer_is_pythons(function):
    answered(function)


def test_the_general_form_gives_pythons_answer_or_none(monkeypatch):
    monkeypatch.setattr(machine_code, "OPTIMISATION", 0)
    general = Compiled([*ANSWERED, *OTHERS], [(0, 0), (0, 1), (2, 1), (1, 0)])
    answers = [row for row in general.outcomes() if not isinstance(row[3], Failure)]
    assert len(answers) > 60
    assert [
        (f.__code__.co_firstlineno, got) for f, _, wanted, got in answers if got != wanted
    ] == []


def test_a_count_of_visits_is_not_taken_for_a_memo():
    assert not answered(lambda a, b: is_third_visit(a))
    assert isinstance(Compiled([is_third_visit], [(1,)]).run(0, 0), Failure)


def test_an_object_that_is_passed_twice_is_not_copied_for_the_general_form():
    rules, listing = compiled(Race())
    assert listing and "is rival" not in listing
    assert_same_children(rules, [Race(3, 5), Race(7, 2)])
