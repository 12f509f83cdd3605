"""What `GameSolver` needs from a way of judging a game."""

from abc import ABC, abstractmethod
from collections.abc import Set
from typing import Generic

from statespace.core.protocols import G, Move
from statespace.core.results import Solution


class GameSearch(ABC, Generic[G]):
    """Each method is as in `GameSolver`, and is called inside one question of the budget."""

    assumes: Set[str] = frozenset()  # the promises on which the last answer rests

    @abstractmethod
    def value(self, state: G) -> float: ...

    @abstractmethod
    def best(self, state: G) -> Move | None: ...

    @abstractmethod
    def solve(self, state: G, line: bool, each_move: bool) -> Solution: ...

    def distance(self, state: G) -> int | None:
        return None
