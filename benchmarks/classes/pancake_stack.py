"""Sort a stack of pancakes by flipping the top few at once."""

from itertools import pairwise


class Stack:
    def __init__(self, cakes):
        self.cakes = tuple(cakes)

    def __eq__(self, other):
        return isinstance(other, Stack) and self.cakes == other.cakes

    def __hash__(self):
        return hash(self.cakes)

    def moves(self):
        return range(2, len(self.cakes) + 1)

    def apply(self, count):
        return Stack([*reversed(self.cakes[:count]), *self.cakes[count:]])

    def solved(self):
        return all(upper < lower for upper, lower in pairwise(self.cakes))


def start(size: int = 12):
    return Stack(range(1, size + 1))
