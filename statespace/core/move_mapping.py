"""A result for each move, even where two different moves are equal as tuples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

from statespace.core.identity import identity
from statespace.core.protocols import Move

V = TypeVar("V")


def by_move(moves: Sequence[Move], results: Iterable[V]) -> Mapping[Move, V | None]:
    """Pair moves with their results, or with None where those run out. It is a dict if it can be.

    >>> from collections import namedtuple
    >>> Take, Put = namedtuple("Take", "n"), namedtuple("Put", "n")
    >>> by_move([Take(1), Take(2)], [5])
    {Take(n=1): 5, Take(n=2): None}
    >>> by_move([Take(1), Put(1)], [5, 7])[Take(1)]
    5
    """
    pairs = list(zip_longest(moves, results))
    return dict(pairs) if len(set(moves)) == len(set(map(identity, moves))) else MoveMapping(pairs)


class MoveMapping(Mapping[Move, V]):
    def __init__(self, pairs: Iterable[tuple[Move, V]]) -> None:
        self._pairs = {identity(move): (move, result) for move, result in pairs}

    def __getitem__(self, move: Move) -> V:
        return self._pairs[identity(move)][1]

    def __iter__(self) -> Iterator[Move]:
        return (move for move, _ in self._pairs.values())

    def __len__(self) -> int:
        return len(self._pairs)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{move!r}: {result!r}" for move, result in self.items()) + "}"
