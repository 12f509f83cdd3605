"""The search itself: one layer after another, wherever the layers are kept."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from statespace.compiler.program import Program
from statespace.core.arrays import RowArray, WordArray
from statespace.core.promises import BrokenPromise
from statespace.core.record import Words
from statespace.core.rules import text_of
from statespace.native.support.listing import States
from statespace.native.support.partition import MOST_PARTS, part_of
from statespace.native.support.shape import shape_of

CHILDREN_IN_CACHE = 1 << 19  # a part with this many sorts fastest
PARTS_PER_THREAD = 2
MOST_CHILDREN = 1 << 24  # in a part, so that a step takes well under a second
COPIES = 6  # of a child's row, while a part is expanded or merged

Part = TypeVar("Part")  # some rows, or what says where they are


class Layer(NamedTuple, Generic[Part]):
    """The states at one distance."""

    depth: int
    sizes: Sequence[int]
    parts: Sequence[Part]

    def covering(self, part: int) -> Part:
        """The part that would hold the states of this part of a later layer."""
        return self.parts[part % len(self.parts)]


class LayeredSearch(ABC, Generic[Part]):
    """Subclasses say where layers are kept and steps are run. The start is layer 0."""

    sizes: list[int]  # of all layers so far
    kept: list[Layer[Part]]  # the last of them
    parts_for_speed = 128  # more than this only if memory asks for it, as pieces get small
    complete = False
    resumed_from: int | None = None
    unused_promises = frozenset[str]()  # on which the layers so far do not rest

    def __init__(self, program: Program) -> None:
        self.program, self.rules, self.budget = program, program.rules, program.budget
        self.start, budget = np.array([shape_of(program).row], np.int64), program.budget
        self.least_parts = PARTS_PER_THREAD * budget.threads
        room = budget.room() // (2 * budget.threads * COPIES * self.start.nbytes)
        self.most_children = max(1 << 14, min(room, MOST_CHILDREN))

    @abstractmethod
    def next_layer(self, parts: int) -> Layer[Part]:
        """Expand the last layer, and merge its children against all the `kept` layers."""

    @abstractmethod
    def read(self, part: Part) -> RowArray:
        """The rows in a part."""

    def save_progress(self) -> None:
        """Called when `sizes`, `kept` and `complete` have moved on by a layer."""

    def close(self) -> None:
        """Let go of files and workers."""

    @property
    def slice_size(self) -> int:
        """The most states whose children surely fit in memory."""
        return max(1, self.most_children // self.program.most_moves)

    def slices(self, states: RowArray) -> list[RowArray]:
        step = self.slice_size
        return [states[at : at + step] for at in range(0, len(states), step)]

    def layers(self) -> Iterator[Collection[Any]]:
        """Yield the states at each distance. Layers that were only counted have none to show."""
        for size in self.sizes[:-1]:
            yield States(self.rules, size)
        yield self._states(self.kept[-1])
        while not self.complete:
            layer = self.next_layer(self._next_parts())
            if not sum(layer.sizes):
                self.complete, self.kept = True, self.kept[-1:]
            else:
                self._check_reversible(layer)
                # If every move can be taken back, a child is at most one layer behind its parent.
                self.kept = [*(self.kept[-1:] if self.rules.reversible else self.kept), layer]
                self.sizes.append(sum(layer.sizes))
            self.save_progress()
            if not self.complete:
                yield self._states(layer)

    def holds_start(self, layer: Layer[Part]) -> bool:
        shape = shape_of(self.program)
        part = part_of(cast(WordArray, shape.row), 0, shape, len(layer.parts))
        return has_key(self.read(layer.parts[part]), shape.key)

    def _check_reversible(self, layer: Layer[Part]) -> None:
        """After a move that cannot be taken back, the search would go round for ever."""
        if self.rules.reversible and self.holds_start(layer):
            evidence = (
                f"{text_of(self.rules, self.rules.start)} is met again at depth {layer.depth}"
            )
            raise BrokenPromise("reversible", f"the start {evidence}")

    def _states(self, layer: Layer[Part]) -> States:
        parts = list(compress(layer.parts, layer.sizes))
        return States(self.rules, sum(layer.sizes), lambda: map(self.read, parts))

    def _next_parts(self) -> int:
        """How many parts the next layer gets. Never fewer, so that `Layer.covering` holds."""
        parts, children = len(self.kept[-1].parts), self.sizes[-1] * self.rules.max_moves
        wanted = max(
            min(children / CHILDREN_IN_CACHE, self.parts_for_speed),
            children / self.most_children,
            min(self.least_parts, self.sizes[-1] / 1000),
        )
        while parts < min(wanted, MOST_PARTS):
            parts *= 2
        return parts


def has_key(rows: RowArray, key: Words) -> bool:
    return bool((rows[:, : len(key)] == key).all(axis=1).any())
