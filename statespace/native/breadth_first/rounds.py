"""From one layer to the next, in *rounds* of three steps that threads share without a lock.

1. Each piece of the layer is expanded, and its children's keys are grouped by shard.
2. Each shard of the hash set takes its keys, piece after piece, and marks those that are new.
3. Each piece hands on its new children, in the order in which they were made.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import inf, prod

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import load, store, unsigned
from statespace.core.arrays import RowArray, WordArray
from statespace.core.record import Words
from statespace.native.breadth_first.buckets import IncomingKeys
from statespace.native.breadth_first.hash_set import ShardedSet
from statespace.native.breadth_first.successors import SuccessorBatch, Successors
from statespace.native.support.shape import shape_of
from statespace.native.support.thread_pool import share_out

WORTH_THREADS = 1 << 14  # children; fewer are dealt with before a thread has woken
LEAST_FORESEEN = 1 << 12  # states in a layer
FORESEEN, MOST_GROWTH = 6, 12  # a forecast is for at most so many layers, and times the states


def collect_new(
    like: Words, batch: SuccessorBatch, found: WordArray, parents: WordArray, first: int
) -> None:
    """Fill `found` with the new children. If `parents` has room, fill that too, from `first` up."""
    child = kept = 0
    while kept < len(found) // len(like):  # an old child is written and overwritten: no branch
        store(found, kept, load(batch.children, child, like))
        if len(parents):
            parents[unsigned(kept)] = child
        kept += int(batch.is_new[unsigned(batch.places[unsigned(child)])])
        child += 1
    parent = 0
    for at in range(len(parents)):
        while batch.ends[unsigned(parent)] <= parents[at]:
            parent += 1
        parents[at] = first + parent


class LayerExpander:
    """A layer is a list of arrays, with a state in each row."""

    def __init__(self, program: Program, drops_repeats: bool = True) -> None:
        """With `drops_repeats`, a child that is met again may be left out of its batch."""
        self.program, self.shape = program, shape_of(program)
        self.budget = budget = program.budget
        self.start: list[RowArray] = [np.array([program.like], np.int64)]
        self.reached = ShardedSet(self.shape.key, budget)
        self.reached.add_one(self.shape.key)
        # A class's `canonical` costs far more than a look-up, so it is spared a layer's repeats.
        is_costly = program.has_symmetry and program.origin.costly_canonical and drops_repeats
        self._met = ShardedSet(program.like, budget) if is_costly else None
        self.successors = Successors(program, self.shape, len(self.reached.shards), drops_repeats)
        self._new = np.zeros((len(self.reached.shards), self.successors.pieces), np.int64)
        batch, words = self.successors.batches[0], np.zeros(0, np.int64)
        self._collect_new = compiled(collect_new, (program.like, batch, words, words, 0), budget)
        self._children, self._branching = 0, 1.0  # in this round: in all, and of a state
        self.layers_left = FORESEEN + 1  # the caller may know better
        self._totals = [0, 0]  # the number of states reached, after each of the last layers

    def after(self, layer: Sequence[RowArray]) -> list[RowArray]:
        """The next layer."""
        return [self.new_states(pieces)[0] for pieces in self.rounds(layer)]

    def count_after(self, layer: Sequence[RowArray]) -> int:
        """The size of the next layer, whose states are not kept."""
        return sum(int(self._new.sum()) for _ in self.rounds(layer))

    def rounds(self, layer: Sequence[RowArray]) -> Iterator[list[RowArray]]:
        """Yield the pieces of each round, once its children are made and the new ones marked."""
        self._foresee(sum(self.reached.counts.tolist()))
        if self._met:
            self._met.clear(columns=0)
        for pieces in self.successors.rounds(layer, self._branching):
            self._expand(pieces)
            if self._met:
                self._mark_new(self._met, len(pieces))
            if self.program.has_symmetry:
                self._reduce_by_symmetry(pieces)
            self._mark_new(self.reached, len(pieces))
            self._branching = max(1, self._children / sum(map(len, pieces)))
            yield pieces

    def new_states(
        self, pieces: list[RowArray], first: int | None = None
    ) -> tuple[RowArray, WordArray]:
        """The round's new states; and given the number of its first parent, those of theirs."""
        like, batches = self.shape.state, self.successors.batches
        ends = [0, *self._new[:, : len(pieces)].sum(axis=0).cumsum().tolist()]
        firsts = list(accumulate(map(len, pieces), initial=first or 0))
        found = np.empty((ends[-1], len(like)), np.int64)
        parents = np.empty(0 if first is None else int(ends[-1]), np.int64)

        def work(at: int, thread: int) -> None:
            share = slice(ends[at], ends[at + 1])
            self._collect_new(like, batches[at], found[share].ravel(), parents[share], firsts[at])

        self.share(work, range(len(pieces)))
        return found, parents

    def incoming(self, shard: int, pieces: int) -> IncomingKeys:
        successors = self.successors
        spans = successors.starts[:pieces, shard : shard + 2].copy()
        beside_keys = successors.is_new, successors.slots
        return IncomingKeys(successors.keys, spans, *beside_keys, self._new[shard])

    def share(self, work: Callable[[int, int], object], tasks: Sequence[int]) -> None:
        """Do a step that calls no rule of the game. A small one is done on the calling thread."""
        if self._children >= WORTH_THREADS and self.budget.threads > 1:
            return share_out(work, tasks, self.budget)
        for task in tasks:
            work(task, 0)

    def _foresee(self, total: int) -> None:
        """Tell the set how many states to expect, if growth goes on slowing as it has.

        That is at the end of the search if the end is near, or else after the next layer.
        """
        self._totals = earlier, last, now = [*self._totals[-2:], total]
        if earlier and now - last >= LEAST_FORESEEN:
            growth, slowing = now / last, min(1, now * earlier / last**2)
            factors = [max(1, growth * slowing**ahead) for ahead in range(1, FORESEEN + 1)]
            in_all = prod(factors[: self.layers_left]) if self.layers_left <= FORESEEN else inf
            factor = in_all if in_all < MOST_GROWTH else min(factors[0], MOST_GROWTH)
            self.reached.expect(now * factor)

    def _expand(self, pieces: list[RowArray]) -> None:
        def work(at: int, thread: int) -> None:
            self.successors.expand(at, pieces[at], thread)

        share_out(work, range(len(pieces)), self.budget, lambda at: len(pieces[at]))

    def _reduce_by_symmetry(self, pieces: list[RowArray]) -> None:
        def work(at: int, thread: int) -> None:
            self.successors.reduce_by_symmetry(at, len(pieces[at]), thread)

        share_out(work, range(len(pieces)), self.budget)

    def _mark_new(self, known: ShardedSet, pieces: int) -> None:
        starts = self.successors.starts[:pieces].sum(axis=0)
        self._children, counts = starts[-1], starts[1:] - starts[:-1]
        known.make_room(counts)
        self._new.fill(0)
        shards = counts.nonzero()[0].tolist()
        self.share(lambda at, thread: known.add(at, self.incoming(at, pieces)), shards)
