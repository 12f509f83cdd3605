"""A field counts even if the rules read it only through an operator or a built-in function."""

from dataclasses import dataclass

import pytest

from statespace import enumerate_states, from_moves, from_successors, solve


class Count:
    def __init__(self, total):
        self.total = total

    def successors(self):
        return [type(self)(self.total + 1)]

    def __eq__(self, other):
        return self.total == other.total

    def __hash__(self):
        return self.total

    def __index__(self):
        return self.total

    def __abs__(self):
        return self.total

    def __rtruediv__(self, number):
        return number / (1 + self.total)


THREE = Count(3)


@pytest.mark.parametrize(
    "is_goal",
    [
        lambda count: count == THREE,
        lambda count: count in [THREE],
        lambda count: [THREE].count(count),
        lambda count: {THREE: True}.get(count),
        lambda count: len({count, THREE}) == 1,
        lambda count: len({count: 0, THREE: 0}) == 1,
        lambda count: hash(count) == 3,
        lambda count: (0, 0, 0, 1)[count],
        lambda count: int(count) == 3,
        lambda count: abs(count) == 3,
        lambda count: 8 / count == 2,
    ],
)
def test_a_goal_may_be_known_by_a_special_method_alone(is_goal):
    start = from_successors(Count(0), Count.successors, is_goal)
    assert solve(start, engine="breadth-first").cost == 3


class Hashed(Count):
    def __init__(self, total):
        self.total, self._hash = total, hash((total,))

    def __hash__(self):
        return self._hash


GOALS = {Hashed(3)}


@pytest.mark.parametrize(
    "is_goal", [lambda at: at in GOALS, lambda at: hasattr(at, "total") and at in GOALS]
)
def test_a_stored_hash_is_kept_if_the_rules_look_a_position_up(is_goal):
    start = from_successors(Hashed(0), Hashed.successors, is_goal)
    assert solve(start, engine="breadth-first").cost == 3


def test_an_inner_object_keeps_its_stored_hash():
    def moves(pair):
        return [
            at for at in (0, 1) if pair[at].total < 3 and Hashed(pair[at].total + 1) not in {*pair}
        ]

    def play(pair, at):
        pair[at].total += 1
        pair[at]._hash = hash((pair[at].total,))

    start = from_moves([Hashed(0), Hashed(1)], moves, play, is_goal=lambda pair: False)
    assert enumerate_states(start).states == 6


@dataclass
class Node:
    """Its `==` compares its parent too."""

    at: int
    parent: object = None
    depth: int = 0

    def successors(self):
        depth = self.depth + 1 if self.parent != None else 1  # noqa: E711
        children = [Node((self.at + step) % 8, self, depth) for step in (0, 1, -1)]
        children.pop(0)
        return list(children)


def test_an_equality_that_decides_nothing_keeps_no_parent():
    start = from_successors(Node(0), Node.successors, lambda node: node.at == 4)
    assert enumerate_states(start, max_depth=9).states == 8
