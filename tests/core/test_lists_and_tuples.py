"""Rules can tell a list from a tuple with the same items, also where `==` of states does not."""

from statespace import enumerate_states, solve
from statespace.core.equality import audit


class Ring:
    """The goal needs the tuple, which comes only by way of square 3."""

    def __init__(self, at, marks):
        self.at, self.marks = at, marks

    def __eq__(self, other):
        return self.at == other.at

    def __hash__(self):
        return self.at

    def moves(self):
        return [1]

    def apply(self, step):
        at = (self.at + step) % 4
        return type(self)(at, tuple(self.marks) if at == 3 else self.marks)

    def solved(self):
        return self.at == 1 and self.marks == (1, 2)


def test_an_ignored_list_is_not_a_tuple():
    assert solve(Ring(0, [1, 2]), engine="breadth-first").length == 5


def test_a_list_in_the_start_alone_needs_no_promise(monkeypatch):
    class Swaps:
        def __init__(self, row):
            self.row = row

        def __eq__(self, other):
            return tuple(self.row) == tuple(other.row)

        def __hash__(self):
            return hash(tuple(self.row))

        def moves(self):
            return [0, 1]

        def apply(self, at):
            row = list(self.row)
            row[at], row[at + 1] = row[at + 1], row[at]
            return Swaps(tuple(row))

        def solved(self):
            return tuple(self.row) == (3, 2, 1)

    monkeypatch.setattr(audit, "MOST_WORK", -1)
    route = solve(Swaps([1, 2, 3]), engine="breadth-first")
    assert (route.length, [*route.assumes]) == (3, [])
    assert enumerate_states(Swaps([1, 2, 3])).states == 6
