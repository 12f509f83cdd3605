"""Named tuples of two classes are two things, wherever in a state they stand."""

from dataclasses import dataclass, field
from typing import NamedTuple

import attrs
import pytest

from statespace.core.identity import identity


class Left(NamedTuple):
    n: int


class Right(NamedTuple):
    n: int


@dataclass(frozen=True)
class Data:
    phase: object
    last: object = field(default=None, compare=False)


@attrs.frozen
class Slotted:
    phase: object


class ByKey:
    def __init__(self, phase, last=None):
        self.phase, self.last = phase, last

    @property
    def key(self):
        return [self.phase]

    def __eq__(self, other):
        return self.key == other.key

    def __hash__(self):
        return 0


class ByDict(ByKey):
    __hash__ = ByKey.__hash__

    def __eq__(self, other):
        return vars(self) == vars(other)


PLACES = [
    lambda phase: phase,
    lambda phase: (1, (phase, 2)),
    lambda phase: frozenset({phase, 5}),
    lambda phase: ByKey({"now": phase}),
    lambda phase: ByKey({phase: 1}),
    Data,
    Slotted,
    ByKey,
    ByDict,
]


@pytest.mark.parametrize("holding", PLACES)
def test_two_classes_are_two_states(holding):
    assert holding(Left(3)) == holding(Right(3))
    assert len({identity(holding(phase)) for phase in (Left(3), Right(3), Left(3), Left(4))}) == 3


@pytest.mark.parametrize("holding", PLACES)
def test_a_bare_tuple_still_equals_a_named_one(holding):
    assert identity(holding(Left(3))) == identity(holding((3,)))


@pytest.mark.parametrize("kind", [Data, ByKey])
def test_a_field_that_equality_ignores_tells_nothing_apart(kind):
    assert identity(kind(1, Left(3))) == identity(kind(1, Right(3)))
