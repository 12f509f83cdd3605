"""A node's history must not make a count of positions into a count of paths."""

from copy import deepcopy

import pytest

from statespace import enumerate_states, from_successors, solve

RING = [1, 2, 2, 2, 1]  # the layers of a ring of 8


class Ring:
    def __init__(self):
        self.at, self.moves = 0, "LR"


class Node:
    """Its `moves` is a history, but that of its ring lists what may be played."""

    def __init__(self, ring, parent=None, move=""):
        self.ring, self.parent = ring, parent
        self.moves = parent.moves + move if parent else ""

    def successors(self):
        children = []
        for move in self.ring.moves:
            ring = deepcopy(self.ring)
            ring.at = (ring.at + (1 if move == "R" else -1)) % 8
            children.append(Node(ring, self, move))
        return children


class Unhashable:
    """Its depth goes through a text together with its place, so no slice can part the two."""

    def __init__(self, text):
        self.at, self.depth = map(int, text.split())

    def __eq__(self, other):
        return self.at == other.at

    def successors(self):
        return [Unhashable(f"{(self.at + step) % 8} {self.depth + 1}") for step in (-1, 1)]


@pytest.mark.parametrize("engine", ["breadth-first", "native"])
def test_a_history_is_dropped_although_an_inner_object_needs_a_field_of_its_name(engine):
    start = from_successors(Node(Ring()), Node.successors, lambda node: node.ring.at == 4)
    assert list(enumerate_states(start, max_depth=9, engine=engine).layers) == RING


def test_an_equality_without_a_hash_may_ignore_a_depth():
    start = from_successors(Unhashable("0 0"), Unhashable.successors, lambda node: node.at == 4)
    counted = enumerate_states(start, max_depth=9)
    assert (list(counted.layers), list(counted.assumes)) == (RING, ["__eq__"])
    assert solve(start).length == 4
