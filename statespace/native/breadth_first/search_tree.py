"""Every layer of a search, with each state's parent, so that it can give a route."""

from collections.abc import Iterator, Sequence

from statespace.compiler.program import Program
from statespace.core.arrays import AnyArray, RowArray, WordArray
from statespace.core.protocols import Move, Puzzle
from statespace.native.breadth_first.rounds import LayerExpander


class BreadthFirstTree:
    """A state is known by its number in its layer."""

    def __init__(self, program: Program) -> None:
        self.expander = LayerExpander(program)
        self.layers = [self.expander.start]
        self._parents: list[list[WordArray]] = []  # beside all layers but the first

    def advance(self) -> Iterator[tuple[RowArray, int]]:
        """Add a layer. After each round, yield its new states and its number of pieces."""
        expander, first = self.expander, 0
        rounds = expander.rounds(self.layers[-1])
        self.layers.append([])
        self._parents.append([])
        for pieces in rounds:
            found, parents = expander.new_states(pieces, first)
            first += sum(map(len, pieces))
            self.layers[-1].append(found)
            self._parents[-1].append(parents)
            yield found, len(pieces)

    @property
    def width(self) -> int:
        """How many states the last layer has so far."""
        return sum(map(len, self.layers[-1]))

    def path(self, number: int) -> list[Puzzle[Move]]:
        """The states from the start to one in the last layer."""
        unpack, rows = self.expander.program.rules.unpack, [_item(self.layers[-1], number)]
        assert unpack
        for layer, parents in zip(self.layers[-2::-1], self._parents[::-1], strict=True):
            [number] = _item(parents, number)
            rows.append(_item(layer, number))
        return [unpack(tuple(row)) for row in reversed(rows)]


def _item(arrays: Sequence[AnyArray], number: int) -> list[int]:
    """The numbers in one row of some arrays, as if those stood end to end."""
    for array in arrays:
        if number < len(array):
            break
        number -= len(array)
    return list(map(int, array[number : number + 1].flat))
