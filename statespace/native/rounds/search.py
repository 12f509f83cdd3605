"""One layer after another: the rounds, and their three steps."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, store, unsigned
from statespace.core.record import Words
from statespace.native.rounds.brood import SuccessorBatch, Successors
from statespace.native.rounds.reached import Dealt, Reached
from statespace.native.support.shape import shape_of
from statespace.native.support.thread_pool import share_out

WORTH_THREADS = 1 << 14  # children; fewer are dealt with before a thread has started


def hand_on(like: Words, litter: SuccessorBatch, found: Array, parents: Array, first: int) -> None:
    """Fill `found` with the new children. If `parents` has room, fill that too, from `first` up."""
    birth = kept = 0
    while kept < len(found) // len(like):  # an old child is written and overwritten: no branch
        store(found, kept, load(litter.children, birth, like))
        if len(parents):
            parents[unsigned(kept)] = birth
        kept += int(litter.is_new[unsigned(litter.places[unsigned(birth)])])
        birth += 1
    parent = 0
    for at in range(len(parents)):
        while litter.ends[unsigned(parent)] <= parents[at]:
            parent += 1
        parents[at] = first + parent


class Search:
    """A layer is a list of arrays, with a state in each row."""

    def __init__(self, program: Program, drops_repeats: bool = True) -> None:
        """With `drops_repeats`, a child that is met again may be left out of its litter."""
        self.program, self.shape = program, shape_of(program)
        self.budget = budget = program.budget
        self.start = [np.array([program.like], np.int64)]
        self.reached = Reached(self.shape.key, budget)
        # A class's `canonical` costs far more than a look-up, so it is spared a layer's repeats.
        is_dear = program.folds and program.origin.costly_canonical and drops_repeats
        self._met = Reached(program.like, budget) if is_dear else None
        self.brood = brood = Successors(program, self.shape, len(self.reached.shards))
        self._new = np.zeros((len(self.reached.shards), brood.pieces), np.int64)
        litter, words = brood.litters[0], np.zeros(0, np.int64)
        self._hand_on = compiled(hand_on, (program.like, litter, words, words, 0), budget)
        self._children = 0  # in this round

    def after(self, layer: Sequence[Array]) -> list[Array]:
        """The next layer."""
        return [self.harvest(pieces)[0] for pieces in self.rounds(layer)]

    def rounds(self, layer: Sequence[Array]) -> Iterator[list[Array]]:
        """Yield the pieces of each round, once its children are made and the new ones marked."""
        if self._met:
            self._met.clear(columns=0)
        for pieces in self.brood.rounds(layer):
            self._expand(pieces)
            if self._met:
                self._sift(self._met, len(pieces))
            if self.program.folds:
                self._fold(pieces)
            self._sift(self.reached, len(pieces))
            yield pieces

    def harvest(self, pieces: list[Array], first: int | None = None) -> tuple[Array, Array]:
        """The round's new states; and given the number of its first parent, those of theirs."""
        like, litters = self.shape.state, self.brood.litters
        ends = [0, *self._new[:, : len(pieces)].sum(axis=0).cumsum().tolist()]
        firsts = list(accumulate(map(len, pieces), initial=first or 0))
        found = np.empty((ends[-1], len(like)), np.int64)
        parents = np.empty(0 if first is None else ends[-1], np.int64)

        def work(at: int, thread: int) -> None:
            share = slice(ends[at], ends[at + 1])
            self._hand_on(like, litters[at], found[share].ravel(), parents[share], firsts[at])

        self.share(work, range(len(pieces)))
        return found, parents

    def dealt(self, shard: int, pieces: int) -> Dealt:
        litters = self.brood.all
        spans = litters.starts[:pieces, shard : shard + 2].copy()
        return Dealt(litters.keys, spans, litters.is_new, self._new[shard])

    def share(self, work: Callable[[int, int], object], tasks: Sequence[int]) -> None:
        """Do a step of this round, on threads if it is large enough."""
        if self._children >= WORTH_THREADS:
            return share_out(work, tasks, self.budget)
        for task in tasks:
            work(task, 0)

    def _expand(self, pieces: list[Array]) -> None:
        def work(at: int, thread: int) -> None:
            self.brood.expand(at, pieces[at])

        share_out(work, range(len(pieces)), self.budget, lambda at: len(pieces[at]))

    def _fold(self, pieces: list[Array]) -> None:
        def work(at: int, thread: int) -> None:
            self.brood.fold(at, len(pieces[at]), thread)

        share_out(work, range(len(pieces)), self.budget)

    def _sift(self, reached: Reached, pieces: int) -> None:
        starts = self.brood.all.starts[:pieces].sum(axis=0)
        self._children, incoming = starts[-1], starts[1:] - starts[:-1]
        reached.make_room(incoming)
        self._new.fill(0)
        shards = incoming.nonzero()[0].tolist()
        self.share(lambda at, thread: reached.admit(at, self.dealt(at, pieces)), shards)
