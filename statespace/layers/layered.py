"""The search itself: one layer after another, wherever the layers are kept."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from statespace.compiler.words import Array
from statespace.core.budget import Budget
from statespace.core.rules import AnyRules
from statespace.layers.steps import MOST_PARTS

CHILDREN_IN_CACHE = 1 << 19  # a part with this many sorts fastest
PARTS_PER_THREAD = 2
MOST_CHILDREN = 1 << 24  # in a part, so that a step takes well under a second
BYTES_PER_CHILD = 48  # while a part is expanded or merged
UNPACKED_AT_ONCE = 1 << 14


class Layer(NamedTuple):
    """The states at one distance. What a part is depends on the place."""

    depth: int
    sizes: Sequence[int]
    parts: Sequence[Any]

    def covering(self, part: int) -> Any:
        """The part that would hold the states of this part of a later layer."""
        return self.parts[part % len(self.parts)]


class Place(ABC):
    """Where the layers are kept and the steps are run. It starts with the start as layer 0."""

    name: str
    sizes: list[int]  # of all layers so far
    kept: list[Layer]  # the last of them
    parts_for_speed = 128  # more than this only if memory asks for it, as pieces get small
    complete = False
    resumed_from: int | None = None

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self.rules, self.budget = rules, budget
        self.least_parts = PARTS_PER_THREAD * budget.threads
        room = budget.room() // (2 * budget.threads * BYTES_PER_CHILD)
        self.most_children = max(1 << 14, min(room, MOST_CHILDREN))

    @abstractmethod
    def next_layer(self, parts: int) -> Layer:
        """Expand the last layer, and merge its children against all the `kept` layers."""

    @abstractmethod
    def read(self, part: Any) -> Array:
        """The states in a part."""

    def settle(self) -> None:  # noqa: B027
        """Called when `sizes`, `kept` and `complete` have moved on by a layer."""

    def close(self) -> None:  # noqa: B027
        """Let go of files and workers."""

    @property
    def slice_size(self) -> int:
        """The most states whose children surely fit in memory."""
        return max(1, self.most_children // max(1, self.rules.max_moves))

    def slices(self, states: Array) -> list[Array]:
        step = self.slice_size
        return [states[at : at + step] for at in range(0, len(states), step)]

    def layers(self) -> Iterator[Collection[Any]]:
        """Yield the states at each distance. Layers that were only counted have none to show."""
        for size in self.sizes[:-1]:
            yield _Counted(size)
        yield _States(self, self.kept[-1])
        while not self.complete:
            layer = self.next_layer(self._next_parts())
            if not sum(layer.sizes):
                self.complete, self.kept = True, self.kept[-1:]
            else:
                # If every move can be taken back, a child is at most one layer behind its parent.
                self.kept = [*(self.kept[-1:] if self.rules.reversible else self.kept), layer]
                self.sizes.append(sum(layer.sizes))
            self.settle()
            if not self.complete:
                yield _States(self, layer)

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


class _Counted(Collection[Any]):
    def __init__(self, size: int) -> None:
        self._size = size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __contains__(self, state: object) -> bool:
        return state in iter(self)


class _States(_Counted):
    """A layer, read and unpacked a little at a time, and only if someone looks."""

    def __init__(self, place: Place, layer: Layer) -> None:
        super().__init__(sum(layer.sizes))
        self._place, self._layer = place, layer

    def __iter__(self) -> Iterator[Any]:
        unpack = self._place.rules.unpack
        assert unpack
        for size, part in zip(self._layer.sizes, self._layer.parts, strict=True):
            states: Array = self._place.read(part) if size else None
            for at in range(0, size, UNPACKED_AT_ONCE):
                yield from map(unpack, zip(states[at : at + UNPACKED_AT_ONCE].tolist()))
