"""A form of a game in which the class compiler, which only knows moves, also compiles `parts`."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from statespace.core.protocols import Move


class Splitting(NamedTuple):
    """Each move in a part leaves a whole position, whose moves lead to its parts."""

    state: Any
    is_whole: bool

    def moves(self) -> list[Move]:
        if not self.is_whole:
            return list(self.state.moves())
        return list(self.state.parts()) if hasattr(self.state, "parts") else [self.state]

    def apply(self, move: Move) -> "Splitting":
        return Splitting(move, False) if self.is_whole else Splitting(self.state.apply(move), True)

    def score(self, move: Move) -> tuple[int, bool]:
        return (0, False) if self.is_whole else self.state.score(move)

    def canonical(self) -> Hashable:
        key: Hashable = self.state.canonical() if hasattr(self.state, "canonical") else self.state
        return key
