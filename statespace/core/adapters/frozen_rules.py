"""Try out a game's rules before it is known what they change. Each call gets a private copy."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from statespace.core.adapters.adapted import Foreign, Function, sampled
from statespace.core.adapters.object_graph import ObjectGraph


class MoveEffect(NamedTuple):
    """What one call of `play` has done."""

    position: Foreign  # the copy that it was given
    returned: Foreign
    has_changed: bool  # that copy
    is_snapshot: bool  # whether it has returned the old position, with which to undo the move


class FrozenRules(NamedTuple):
    """Rules for frozen positions. A move may be a part of the copy that lists it, as a piece is,
    so it goes by its index, and is listed again by the copy in which it is made."""

    graph: ObjectGraph
    moves: Function
    play: Function  # of a position and a move; except in `effects`, it must give the next position

    def indices(self, key: Hashable) -> range:
        return range(len(list(self.moves(self.graph.thaw(key)))))

    def child(self, key: Hashable, index: int) -> Hashable:
        return self.graph.freeze(self.play(*self._copy_with_move(key, index)))

    def children(self, key: Hashable) -> list[Hashable]:
        return [self.child(key, index) for index in self.indices(key)]

    def walks(self, first: Foreign, length: int, count: int) -> list[Hashable]:
        """The frozen positions of some random walks."""
        return sampled(self.graph.freeze(first), self.indices, self.child, length, count)

    def effects(self, first: Foreign) -> Iterator[MoveEffect]:
        """Those of each move of a position."""
        freeze = self.graph.freeze
        for index in self.indices(key := freeze(first)):
            position, move = self._copy_with_move(key, index)
            before, returned = freeze(position), self.play(position, move)
            has_changed = freeze(position) != before
            may_be_old = has_changed and isinstance(returned, type(position))
            is_snapshot = may_be_old and freeze(returned) == before
            yield MoveEffect(position, returned, has_changed, is_snapshot)

    def _copy_with_move(self, key: Hashable, index: int) -> tuple[Foreign, Foreign]:
        position = self.graph.thaw(key)
        return position, list(self.moves(position))[index]
