"""A search that keeps every layer, and each state's parent, so that it can give a route."""

from collections.abc import Iterator
from typing import Any

from statespace.compiler.program import Program
from statespace.compiler.words import Array
from statespace.native.rounds.search import Search


class Trail:
    """A state is known by its number in its layer."""

    def __init__(self, program: Program) -> None:
        self.search = Search(program)
        self.layers = [self.search.start]
        self._parents: list[list[Array]] = []  # beside all layers but the first

    def advance(self) -> Iterator[tuple[Array, int]]:
        """Add a layer. After each round, yield its new states and its number of pieces."""
        search, first = self.search, 0
        rounds = search.rounds(self.layers[-1])
        self.layers.append([])
        self._parents.append([])
        for pieces in rounds:
            found, parents = search.harvest(pieces, first)
            first += sum(map(len, pieces))
            self.layers[-1].append(found)
            self._parents[-1].append(parents)
            yield found, len(pieces)

    @property
    def width(self) -> int:
        """How many states the last layer has so far."""
        return sum(map(len, self.layers[-1]))

    def path(self, number: int) -> list[Any]:
        """The states from the start to one in the last layer."""
        unpack, rows = self.search.program.rules.unpack, [_item(self.layers[-1], number)]
        assert unpack
        for layer, parents in zip(self.layers[-2::-1], self._parents[::-1], strict=True):
            number = _item(parents, number)
            rows.append(_item(layer, number))
        return [unpack(tuple(row.tolist())) for row in reversed(rows)]


def _item(arrays: list[Array], number: int) -> Array:
    for array in arrays:
        if number < len(array):
            break
        number -= len(array)
    return array[number]
