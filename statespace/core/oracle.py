"""What a solver needs from an engine for two-player games."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from statespace.core.protocols import Move
from statespace.core.values import Bounds

T = TypeVar("T")


class Oracle(ABC, Generic[T]):
    """An engine that proves bounds on values, and remembers what it can."""

    name: str

    @abstractmethod
    def probe(self, state: T, target: int) -> Bounds:
        """Search until the bounds say whether the value is at least `target`."""

    @abstractmethod
    def known(self, state: T) -> Bounds:
        """The bounds that can be had at once, also when the budget is spent."""

    def guess(self, state: T, target: int) -> int:
        """A target that is likely to be nearer the value than this one, or else the same."""
        return target

    def distance(self, state: T) -> int | None:
        """The moves left in a state just probed, with the fastest win and the slowest loss.

        None in a draw, and from an engine that does not keep count.
        """
        return None

    def choices(self, state: T) -> list[Move]:
        """The best move of a state just probed, or nothing to leave that to the solver."""
        return []
