"""Positions with `__slots__` are stored by their fields, and compile, like any others."""

from dataclasses import dataclass

import attrs
import pytest
from compiler.flat.flat_only import flat_children

from statespace import enumerate_states, from_moves, solve
from statespace.compiler.lowering import sampling


@dataclass(slots=True)
class Data:
    at: int = 0
    steps: int = 0


@dataclass(frozen=True, slots=True)
class Frozen:
    at: int = 0
    steps: int = 0


@attrs.define
class Attrs:
    at: int = 0
    steps: int = 0


class Base:
    __slots__ = "at"

    def __init__(self, at=0, steps=0):
        self.at, self.steps = at, steps


class Inherited(Base):
    __slots__ = ("never_set", "steps")


class WithDict(Base):
    pass


class SetLate(Base):
    __slots__ = ("has_leapt", "steps")


def moves(position):
    """With `getattr`, the adapter cannot know which fields the rules use."""
    name = "at"
    most = 1 if isinstance(position, SetLate) and hasattr(position, "has_leapt") else 2
    return [step for step in (1, 2) if step <= most and getattr(position, name) + step <= 6]


def play(position, step):
    child = type(position)(position.at + step, position.steps + 1)
    if isinstance(child, SetLate) and (step == 2 or hasattr(position, "has_leapt")):
        child.has_leapt = True
    return child


def walk(kind):
    return from_moves(kind(), moves, play, is_goal=lambda position: position.at == 6)


@pytest.mark.parametrize("kind", [Data, Frozen, Attrs, Inherited, WithDict])
def test_each_form_of_slots_has_a_flat_form(kind):
    states, children = flat_children(walk(kind))
    assert len(set(states)) == 16
    for state in sampling.spread(states, 30):
        assert children(state) == [state.apply(move) for move in state.moves()]


def test_a_slot_that_is_set_late_is_part_of_the_position():
    assert solve(walk(SetLate)).cost == 5
    assert enumerate_states(walk(SetLate)).states == 12
    states, children = flat_children(walk(SetLate))
    for state in set(states):
        assert children(state) == [state.apply(move) for move in state.moves()]


class Trail(list):
    __slots__ = ("limit",)


def test_a_list_with_slots_is_copied_with_them():
    first = Trail()
    first.limit = 3
    game = from_moves(first, lambda _: [0], list.append, is_goal=lambda t: len(t) == t.limit)
    assert solve(game).cost == 3
