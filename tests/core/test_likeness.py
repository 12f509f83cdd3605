"""Only things that no rule could tell apart pass for copies."""

from array import array
from collections import OrderedDict, deque, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction

import pytest

from statespace.core.equality.likeness import Likeness, likeness

Cell = namedtuple("Cell", "row column")


@dataclass
class Holder:
    note: object = field(compare=False)


class Name(str):
    """Its text is ignored, and its attribute is the same."""

    def __init__(self, text):
        self.size = len(text)

    def __eq__(self, other):
        return self.size == other.size


@pytest.mark.parametrize(
    "make",
    [
        lambda: [[0.5, "a"], {1: deque([2])}],
        lambda: frozenset({Cell(1, 2), Cell(300, 4)}),
        lambda: Fraction(1, 3),
        lambda: Holder(Holder(None)),
    ],
)
def test_copies_are_known_in_an_ignored_field(make):
    assert likeness(Holder(make()), Holder(make())) is Likeness.COPIES


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([1], [1, 2]),
        (0.0, -0.0),
        ({1}, {2}),
        ({1: 0}, {1.0: 0}),
        ({1: 0, 2: 0}, {2: 0, 1: 0}),
        (OrderedDict(a=1), OrderedDict(a=2)),
        (deque(maxlen=1), deque(maxlen=2)),
        (array("i", [1]), array("i", [2])),
        (Cell(1, 2), namedtuple("Other", "a b")(1, 2)),
        (Name("a"), Name("b")),
        (object(), object()),
        (lambda: 1, lambda: 2),
    ],
)
def test_a_difference_in_an_ignored_field_is_never_missed(one, other):
    assert likeness(Holder(one), Holder(other)) is Likeness.UNKNOWN


def test_a_field_that_leads_back_to_its_state_ends_the_walk():
    one, other = Holder(None), Holder(None)
    one.note, other.note = [one], [other]
    assert likeness(one, other) is Likeness.UNKNOWN


@dataclass
class Compared:
    value: object


@pytest.mark.parametrize(
    ("one", "other", "wanted"),
    [
        ((Cell(1, 300),), (Cell(1, int("300")),), Likeness.COPIES),
        (((0, 1),), ((0, True),), Likeness.UNKNOWN),
        (Holder(1), Holder(2), Likeness.UNKNOWN),
        (Cell(1, 2), namedtuple("Other", "a b")(1, 2), Likeness.OTHER_CLASSES),
    ],
)
def test_a_difference_in_a_compared_field_is_never_missed(one, other, wanted):
    assert likeness(Compared(one), Compared(other)) is wanted
