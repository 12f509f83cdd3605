"""Equal states may hold dicts whose entries come in different orders."""

from dataclasses import dataclass

import pytest

from statespace import enumerate_states
from statespace.core.equality.likeness import Likeness, likeness


@pytest.mark.parametrize(
    ("one", "other", "wanted"),
    [
        ({(0, 1): "a", (2, "b"): "c"}, {(0, int("1")): "a", (2, "b"): "c"}, Likeness.COPIES),
        ({(0, 1): "a", (2, 3): "b"}, {(2, 3): "b", (0, 1): "a"}, Likeness.UNKNOWN),
        ({(0, 1): "a"}, {(0, True): "a"}, Likeness.UNKNOWN),
        ({((0,), (0.0,))}, {((0,), (-0.0,))}, Likeness.UNKNOWN),
        ({(0, 1): 1}, {(0, 1): 1.0}, Likeness.UNKNOWN),
    ],
)
def test_keys_that_are_tuples_are_copies_only_if_all_their_items_are(one, other, wanted):
    assert likeness(one, other) is wanted


def marks_with(is_goal):
    @dataclass(frozen=True)
    class Marks:
        marks: dict
        solved = is_goal

        def __hash__(self):
            return hash(frozenset(self.marks))

        def moves(self):
            return [(at, 0) for at in range(4) if (at, 0) not in self.marks]

        def apply(self, square):
            return Marks({**self.marks, square: "x"})

    return Marks({})


@pytest.mark.parametrize(
    ("is_goal", "states", "assumes"),
    [
        (lambda self: len(self.marks) == 4, 16, ("__eq__",)),
        (lambda self: [*self.marks] == [(1, 0), (0, 0)], 1 + 4 + 12 + 24 + 24, ()),
    ],
)
def test_each_merge_on_a_promise_compares_the_endings(monkeypatch, is_goal, states, assumes):
    monkeypatch.setattr("statespace.core.equality.audit.MOST_WORK", -1)
    monkeypatch.setattr("statespace.core.equality.audit.WALK", 0)
    counted = enumerate_states(marks_with(is_goal), engine="breadth-first")
    assert (counted.states, counted.assumes) == (states, assumes)
