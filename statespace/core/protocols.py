"""What a game must provide, and what it may. Nobody needs to inherit from these.

Besides the methods below, a state may have optional *abilities*, such as `estimate` and `packed`.
`docs/writing-a-game.md` lists them; engines ask for them through `ability`.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol, Self, TypeVar

from statespace.core.errors import InputError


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


S = TypeVar("S", bound=State[Any])
P = TypeVar("P", bound=Puzzle[Any])
G = TypeVar("G", bound=Game[Any])


def ability(state: object, name: str) -> Callable[..., Any] | None:
    """The optional method `name` of this kind of state, unbound. Ask once per search."""
    method = getattr(type(state), name, None)
    return method if callable(method) else None


def has_two_players(state: object) -> bool:
    """Whether this is a game rather than a puzzle. It is an error to be neither."""
    if not (ability(state, "score") or ability(state, "solved")):
        raise InputError(f"{type(state).__name__} needs score(move) for a game, or solved().")
    return ability(state, "score") is not None


def payoff_of(state: G) -> Callable[[G], int]:
    """The function that values finished states of this kind."""
    return ability(state, "payoff") or (lambda _: 0)


def cost_of(state: S) -> Callable[[S, Any], float]:
    """The function that prices moves in states of this kind."""
    if not (cost := ability(state, "cost")):
        return lambda state, move: 1

    def checked(state: S, move: Any) -> float:
        price: float = cost(state, move)
        if not price >= 0:
            raise InputError(f"the move {move} costs {price}, but costs must be 0 or more.")
        return price

    return checked


def estimate_of(state: S) -> Callable[[S], float]:
    """The function that bounds the distance to a goal from states of this kind."""
    if not (estimate := ability(state, "estimate")):
        return lambda _: 0
    return lambda state: max(0, estimate(state))  # a negative one would let a goal jump the queue


def reachable_of(state: object) -> int | None:
    """How many states can be reached from this one, if the game can tell without search."""
    count = ability(state, "reachable")
    return count(state) if count else None


def identity_of(state: S, up_to_symmetry: bool) -> Callable[[S], Hashable]:
    """The function that says which states of this kind count as one."""
    return (ability(state, "canonical") if up_to_symmetry else None) or (lambda same: same)
