"""What a solver needs from an engine for two-player games."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple

from statespace.core.protocols import G

INFINITY = 1 << 62


class Cycle(Exception):
    """A search met a state again on its own path, where minimax has no answer."""


class Bounds(NamedTuple):
    """The least and the most that a value can be."""

    lower: int = -INFINITY
    upper: int = INFINITY

    def meet(self, other: tuple[int, int]) -> "Bounds":
        """What both bounds prove together."""
        return Bounds(max(self.lower, other[0]), min(self.upper, other[1]))

    def before(self, points: int, again: bool) -> "Bounds":
        """The bounds on a move with this score, given these on the state that it leads to."""
        lower, upper = self if again else (-self.upper, -self.lower)
        return Bounds(
            lower if lower == -INFINITY else points + lower,
            upper if upper == INFINITY else points + upper,
        )


def target_after(target: int, points: int, again: bool) -> int:
    """The target whose answer, in the next state, says whether a move reaches `target`."""
    return target - points if again else points - target + 1


class Oracle(ABC, Generic[G]):
    """An engine that proves bounds on values, and remembers what it can."""

    name: str

    @abstractmethod
    def probe(self, state: G, target: int) -> Bounds:
        """Search until the bounds say whether the value is at least `target`."""

    @abstractmethod
    def known(self, state: G) -> Bounds:
        """The bounds that can be had at once, also when the budget is spent."""

    def choice(self, state: G) -> Any:
        """The best move of a state just probed, or None to leave that to the solver."""
        return None
