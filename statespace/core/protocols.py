"""What a game must provide, and what it may. Nobody needs to inherit from these.

Besides the methods below, a state may have optional *abilities*, such as `estimate` and `packed`.
`abilities.py` lists them.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Protocol, Self, TypeVar


class Move(Hashable, Protocol):
    """Anything hashable; its `str` is what people read and type. Ints and strings qualify."""

    def __str__(self) -> str: ...


M = TypeVar("M", bound=Move)


class State(Hashable, Protocol[M]):
    """An immutable position. Equal states have the same future."""

    def moves(self) -> Iterable[M]:
        """The legal moves, in the same order on every call."""

    def apply(self, move: M, /) -> Self:
        """The state after a legal move."""


class Puzzle(State[M], Protocol[M]):
    """A state in a game for one player."""

    def solved(self) -> bool:
        """Whether this is a goal."""


class Game(State[M], Protocol[M]):
    """A state in a game for two. Its value is the mover's future points minus the opponent's."""

    def score(self, move: M, /) -> tuple[int, bool]:
        """The points that the mover earns, and whether the mover goes again."""


AnyState = State[Any]  # whatever its moves are

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Puzzle[Any])
G = TypeVar("G", bound=Game[Any])


def is_state(thing: object) -> bool:
    return all(callable(getattr(type(thing), name, None)) for name in ("moves", "apply"))
