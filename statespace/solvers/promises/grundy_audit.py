"""Check `parts` against Grundy values that are worked out without any promise."""

from collections import deque
from collections.abc import Hashable
from functools import reduce
from operator import xor
from random import Random
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import G
from statespace.core.random_walk import random_walks
from statespace.engines.sprague_grundy import SpragueGrundy, parts_of

WALKS, LONGEST_WALK, ENDGAME = 8, 10_000, 5  # random games, their moves, and the states to check


class GrundyAudit(Generic[G]):
    """In a sum, `canonical` must keep the Grundy value as well as the winner."""

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._key = model, model.identity(up_to_symmetry=model.can_use_symmetry())
        self.value = SpragueGrundy(model.without("parts", "canonical"), budget).value
        self._first_with: dict[Hashable, G] = {}
        self._budget, self._walks_left = budget, WALKS

    def check_endgames(self) -> None:
        """Check the last states of some random games, once.

        A search splits a large start at once, and may then never meet a small sum of several parts.
        """
        while self._walks_left:
            self._walks_left -= 1
            last, random = deque[G](maxlen=ENDGAME), Random(self._walks_left)
            for state in random_walks([self._model.start], LONGEST_WALK, random=random):
                self._budget.tick(0)
                last.append(state)
            for state in reversed(last):
                self.check_state(state)

    def check_state(self, state: G) -> None:
        """Raise `BrokenPromise` if a state is not the sum of its parts."""
        parts = parts_of(self._model, state)
        if (whole := self.value(state)) != (total := reduce(xor, map(self.value, parts), 0)):
            evidence = f"the state {state} has the Grundy value {whole}, but its parts give {total}"
            raise BrokenPromise("parts", evidence)
        for part in parts:
            other = self._first_with.setdefault(self._key(part), part)
            if (one := self.value(part)) != (two := self.value(other)):
                merged = f"the part {part}, of Grundy value {one}, with {other}, of value {two}"
                raise BrokenPromise("canonical", f"it merges {merged}")
