"""Wide layers as bitmaps, for rules with `index` and `state_at`. No state of theirs is stored.

Going through a layer in the order of its indices keeps look-ups near each other. Most layers are
found `top_down`. Once fewer states are left than the last layer has, it is quicker to go
`bottom_up`. This is direction-optimising breadth-first search.
"""

import numpy as np

from statespace.compiler.program import Program
from statespace.core.arrays import RowArray, WordArray
from statespace.core.notes import note
from statespace.core.promises import BrokenPromise, one_way
from statespace.core.record import Words
from statespace.core.rules import text_of
from statespace.layers.bottom_up import MoveBuffers, mark_unseen_neighbours
from statespace.layers.expanding import CHUNK
from statespace.layers.indexing import IndexChecks, wrong_index
from statespace.layers.search import Layer, LayeredSearch
from statespace.layers.segments import Segment, decode, size_of
from statespace.layers.top_down import Marking, marker_for
from statespace.layers.unsorted import Chunks, UnsortedLayers
from statespace.layers.visited import bit
from statespace.native.support.shape import shape_of, words_in
from statespace.native.support.thread_pool import share_out

WORDS_AT_ONCE = 1 << 23  # in the children of a full segment, which is one task
MOST_COPIES = 4  # of a bitmap, so that each thread has its own
SHARE_FOR_COPIES = 0.5  # of the free memory
SAMPLE_STEP = 251  # a prime, so that a sample does not follow a pattern in the indices

Part = Segment | Chunks
Piece = Segment | RowArray  # of a layer, small enough to be one task


class BitmapLayers(LayeredSearch[Part]):
    """A wide layer's parts are the segments of its bitmap. A thin one is a list of states."""

    def __init__(self, program: Program, may_go_bottom_up: bool) -> None:
        self._thin = UnsortedLayers(program)
        super().__init__(program)
        self.visited, self.unused_promises = self._thin.visited, self._thin.unused_promises
        self.sizes, self.kept = [1], [Layer(0, [1], [[self.start]])]
        self._may_go_bottom_up, self._has_gone_bottom_up = may_go_bottom_up, False
        self._checks = checks = IndexChecks(self.rules.index_count, self.rules.checked)
        data, words = program.data, np.zeros(0, np.int64)
        self._decode = program.compile(decode, data, Segment(words, 0), words, words)
        given = shape_of(program), words, checks, Marking(words, True, words, words)
        self._mark_children = program.compile(marker_for(program), data, *given)
        if may_go_bottom_up:
            others = Segment(words, 0), checks, words, MoveBuffers(words, words)
            self._mark_unseen_neighbours = program.compile(mark_unseen_neighbours, data, *others)

    def next_layer(self, parts: int) -> Layer[Part]:
        self.kept, seen = [last := self.kept[-1]], self.visited.seen
        if self.sizes[-1] * self.program.most_moves * len(self.program.like) < len(seen):
            fresh = self._thin.new_children([self._rows(piece) for piece, _ in self._pieces(last)])
            return Layer(last.depth + 1, [sum(map(len, fresh))], [fresh])
        self.budget.reserve(seen.nbytes)
        unseen = self.rules.index_count - sum(self.sizes)
        found = self._bottom_up() if self._may_go_bottom_up and unseen < self.sizes[-1] else []
        if not found:
            return self._merged(self._top_down(last), last.depth + 1)
        layer = self._merged(found, last.depth + 1)
        if self.rules.checked and sum(layer.sizes) < unseen:
            self._check_none_missed(last)
        return layer

    def holds_start(self, layer: Layer[Part]) -> bool:
        return False  # the bitmap forgets no state

    def read(self, part: Part) -> RowArray:
        return self._rows(part) if isinstance(part, Segment) else self._thin.read(part)

    def _rows(self, piece: Piece) -> RowArray:
        if not isinstance(piece, Segment):
            return piece
        states = np.empty((size_of(piece), len(self.program.like)), np.int64)
        self._decode(self.program.data, piece, np.empty(len(states), np.int64), states.ravel())
        return states

    def _pieces(self, layer: Layer[Part]) -> list[tuple[Piece, int]]:
        """The pieces of a layer, each with its number of states."""
        pieces: list[tuple[Piece, int]] = []
        for part, size in zip(layer.parts, layer.sizes, strict=True):
            if not isinstance(part, Segment):
                pieces += [(rows, len(rows)) for chunk in part for rows in self._thin.slices(chunk)]
            elif size:
                pieces.append((part, size))
        return pieces

    def _top_down(self, last: Layer[Part]) -> list[WordArray]:
        """Bitmaps of a layer's children. A few threads get one each, and need no locks."""
        program, budget, seen = self.program, self.budget, self.visited.seen
        fitting = SHARE_FOR_COPIES * budget.room() / seen.nbytes
        is_shared = budget.threads > min(MOST_COPIES, fitting)
        found = [np.zeros(len(seen), np.int64) for _ in range(1 if is_shared else budget.threads)]
        shape, most = shape_of(program), CHUNK * program.most_moves

        def expand(task: tuple[Piece, int], thread: int) -> None:
            states, numbers = self._rows(task[0]), np.empty(most, np.int64)
            children = np.empty((most, len(program.like)), np.int64)
            marking = Marking(found[thread % len(found)], is_shared, numbers, children.ravel())
            checks = self.visited.checker.checks_for(len(states))
            with program.replaying(words_in(states)):
                wrong = self._mark_children(program.data, shape, states.ravel(), checks, marking)
            if wrong >= 0:
                raise wrong_index(program, tuple(children[wrong].tolist()))

        share_out(expand, self._pieces(last), budget, lambda task: task[1])
        return found

    def _bottom_up(self) -> list[WordArray]:
        """One bitmap of the next layer, or none if the search has to go top-down from now on."""
        program, seen = self.program, self.visited.seen
        doubts: list[str] = []
        one_way_moves: list[tuple[str, Words]] = []

        def work(segment: Segment, thread: int) -> None:
            if doubts:
                return
            buffers = MoveBuffers(*np.zeros((2, program.most_moves), np.int64))
            try:
                given = segment, self._checks, seen, buffers
                if (number := self._mark_unseen_neighbours(program.data, *given)) >= 0:
                    state = f"state_at({number})"  # `show` may fail on a state that is not real
                    doubts.append(f"{state} is a dead end, or has a one-way move or a wrong index")
                    one_way_moves.extend((state, child) for child in self._one_way_children(number))
            except Exception:  # if the state is a real one, the top-down search will raise it again
                doubts.append("the rules fail on some number below index_count")

        share_out(work, self._segments(found := np.empty_like(seen)), self.budget)
        if one_way_moves and self._has_gone_bottom_up:  # then an earlier layer may lack states
            state, child = one_way_moves[0]
            raise one_way(state, text_of(self.rules, child))
        if doubts:
            self._may_go_bottom_up = False
            if self.rules.checked:
                note(f"The count cannot speed up by going bottom-up, since {doubts[0]}.")
            return []
        self._has_gone_bottom_up, self.unused_promises = True, frozenset()
        self.budget.tick(self.sizes[-1])
        return [found]

    def _one_way_children(self, number: int) -> list[Words]:
        """The seen states to which the state of this number has a move, with no move back."""
        rules, data, children = self.rules, self.program.plain_data, self.program.children
        assert rules.index and rules.state_at
        state = rules.state_at(data, number)
        return [
            child
            for child in children(state)
            if 0 <= (index := rules.index(data, child)) < rules.index_count
            and bit(self.visited.seen, index)
            and state not in children(child)
        ]

    def _check_none_missed(self, last: Layer[Part]) -> None:
        """After a step bottom-up, all children of the layer before must be seen. Try a sample."""
        program = self.program

        def expand(task: tuple[Piece, int], thread: int) -> None:
            states = self._rows(_sample_of(task[0]))
            room = np.empty((max(1, len(states) * program.most_moves), len(program.like)), np.int64)
            if len(missed := self.visited.new_children(states, room)):
                state = text_of(self.rules, tuple(missed[0].tolist()))
                evidence = f"no move takes back the one that first reaches {state}"
                raise BrokenPromise("reversible", evidence)

        share_out(expand, self._pieces(last), self.budget)

    def _merged(self, found: list[WordArray], depth: int) -> Layer[Part]:
        """Join what was found into the first bitmap, keep only what is new, and mark that seen."""
        (segments, *others), seen = map(self._segments, found), self._segments(self.visited.seen)
        sizes = [0] * len(segments)

        def work(at: int, thread: int) -> None:
            fresh, known = segments[at].words, seen[at].words
            for other in others:
                fresh |= other[at].words
            fresh &= ~known
            known |= fresh
            sizes[at] = size_of(segments[at])

        share_out(work, range(len(segments)), self.budget)
        return Layer(depth, sizes, segments)

    def _segments(self, bitmap: WordArray) -> list[Segment]:
        step = max(1, WORDS_AT_ONCE // (64 * self.program.most_moves * len(self.program.like)))
        return [Segment(bitmap[at : at + step], 64 * at) for at in range(0, len(bitmap), step)]


def _sample_of(piece: Piece) -> Piece:
    """One in every `SAMPLE_STEP` of its rows, or of the whole bitmap's words."""
    if not isinstance(piece, Segment):
        return piece[::SAMPLE_STEP].copy()
    words, skipped = np.zeros_like(piece.words), -(piece.first // 64) % SAMPLE_STEP
    words[skipped::SAMPLE_STEP] = piece.words[skipped::SAMPLE_STEP]
    return Segment(words, piece.first)
