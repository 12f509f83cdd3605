"""Layers in memory, behind a sieve. Nothing is met twice, so nothing needs sorting."""

from collections.abc import Iterator

import numpy as np
from more_itertools import constrained_batches

from statespace.compiler.words import Array
from statespace.core.budget import Budget
from statespace.core.rules import AnyRules
from statespace.layers.layered import Layer, Place
from statespace.layers.sieve import Sieve
from statespace.native.crew import share_out

CHILDREN_AT_ONCE = 1 << 19

Task = tuple[Array, ...]


class InBitmap(Place):
    """A layer has one part: a list of arrays, in whatever order the threads made them."""

    name = "native-bitmap"

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._sieve = Sieve(rules, budget)
        super().__init__(rules, budget)
        self.most_children = max(rules.max_moves, min(self.most_children, CHILDREN_AT_ONCE))
        self._rooms = np.empty((budget.threads, self.most_children), np.int64)
        self._sieve.mark(np.array(rules.start))
        self.sizes, self.kept = [1], [Layer(0, [1], [[np.array(rules.start)]])]

    def next_layer(self, parts: int) -> Layer:
        last, fresh = self.kept[-1], []
        self.kept = [last]  # the sieve remembers the others
        self.budget.reserve(8 * self.sizes[-1])

        def expand(task: Task, thread: int) -> None:
            fresh.append(self._sieve.new_children(np.concatenate(task), self._rooms[thread]).copy())

        share_out(expand, self._tasks(last.parts[0]), self.budget, lambda t: sum(map(len, t)))
        return Layer(last.depth + 1, [sum(map(len, fresh))], [fresh])

    def read(self, part: list[Array]) -> Array:
        self.budget.reserve(sum(array.nbytes for array in part))
        states = np.concatenate(part)
        states.sort()  # so that a listing does not depend on the timing of threads
        return states

    def _tasks(self, arrays: list[Array]) -> Iterator[Task]:
        """Small arrays are joined. Cutting alone would leave ever more, ever smaller ones."""
        pieces = (piece for array in arrays for piece in self.slices(array))
        return constrained_batches(pieces, self.slice_size)
