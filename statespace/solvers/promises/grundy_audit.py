"""Check `parts` against Grundy values that are worked out without any promise."""

from collections.abc import Hashable
from functools import reduce
from operator import xor
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import G
from statespace.engines.sprague_grundy import SpragueGrundy, parts_of


class GrundyAudit(Generic[G]):
    """In a sum, `canonical` must keep the Grundy value as well as the winner."""

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._key = model, model.identity(up_to_symmetry=model.can_use_symmetry())
        self.value = SpragueGrundy(model.without("parts", "canonical"), budget).value
        self._first_with: dict[Hashable, G] = {}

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
