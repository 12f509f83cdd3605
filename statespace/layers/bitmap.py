"""Wide layers as bitmaps, for rules with `index` and `state_at`. No state of theirs is stored.

Going through a layer in the order of its indices keeps look-ups near each other. And once few
states are left, it is quicker to go bottom-up: to ask each of those whether it has a neighbour
that was seen. This is direction-optimising breadth-first search.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from statespace.bits import lowest
from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import POSITIVE, load, store, unsigned
from statespace.core.arrays import RowArray, WordArray
from statespace.core.promises import one_way
from statespace.core.record import Words
from statespace.core.rules import text_of
from statespace.layers.expanding import CHUNK, Generate, generator_for
from statespace.layers.indexing import IndexChecks, indexing, is_inverted, wrong_index
from statespace.layers.search import Layer, LayeredSearch
from statespace.layers.unsorted import Chunks, UnsortedLayers
from statespace.layers.visited import bit, claim
from statespace.native.support.shape import Shape, shape_of, words_in
from statespace.native.support.thread_pool import share_out

WORDS_AT_ONCE = 1 << 22  # in the children of a full segment, which is one task
BROKEN = -1
MOST_COPIES, SHARE_FOR_COPIES = 4, 0.5  # of a bitmap, one to a thread; and of the free memory

number_all = indexing(is_inverted)


class Segment(NamedTuple):
    """A stretch of a bitmap."""

    words: WordArray
    first: int  # the number of its first bit


class Marking(NamedTuple):
    """Where a thread marks children, and its room to work in."""

    found: WordArray
    is_shared: bool  # whether other threads write to `found` too
    numbers: WordArray
    children: WordArray


def decode(data: object, segment: Segment, numbers: WordArray, states: WordArray) -> None:
    count = 0
    for at in range(len(segment.words)):
        word = segment.words[at]
        while word:
            numbers[unsigned(count)] = segment.first + 64 * at + lowest(word)
            count, word = count + 1, word & word - 1
    for at in range(count):  # a loop of its own can work on several states at once
        store(states, at, hooks.state_at(data, numbers[at] & POSITIVE))


def pushing(
    generate: Generate,
) -> Callable[[object, Shape, WordArray, IndexChecks, Marking], int]:
    def push(
        data: object, shape: Shape, rows: WordArray, checks: IndexChecks, marking: Marking
    ) -> int:
        """Mark all children, seen or not. Return the row of one with a wrong index, or -1."""
        most, step = len(marking.numbers) // CHUNK, CHUNK * len(shape.state)
        for first in range(0, len(rows), step):
            chunk = rows[first : first + step]
            count = generate(data, shape, chunk, most, marking.numbers, marking.children)
            wrong = number_all(data, shape.state, marking.children, checks, marking.numbers[:count])
            if wrong >= 0:
                return wrong
            for at in range(count):
                mark(marking, marking.numbers[at])
        return -1

    return push


def push_checked(
    data: object, shape: Shape, rows: WordArray, checks: IndexChecks, marking: Marking
) -> int:
    """The same for checked rules, which take each child through all steps before the next one.

    A check may end a loop, so the compiler could not work on several states at once anyway.
    """
    moves = marking.numbers
    for row in range(len(rows) // len(shape.state)):
        state = load(rows, row, shape.state)
        for at in range(hooks.moves(data, state, moves)):
            child = hooks.apply(data, state, moves[unsigned(at)])
            number = verified_index(data, child, checks.indices)
            if number < 0:
                store(marking.children, 0, child)
                return 0
            mark(marking, number)
    return -1


def verified_index(data: object, state: Words, indices: int) -> int:
    """The index of a state, or -1 if it is out of range or `state_at` does not agree."""
    number = hooks.index(data, state)
    is_in_range = unsigned(number) < unsigned(indices & POSITIVE)
    return number if is_in_range and is_inverted(data, state, number) else -1


def mark(marking: Marking, number: int) -> None:
    if not marking.is_shared:
        marking.found[unsigned(number >> 6)] |= 1 << (number & 63)
    elif not bit(marking.found, number):
        claim(marking.found, number)


class PullRoom(NamedTuple):
    moves: WordArray
    undoing: WordArray  # for each place in a list of moves, that of the move that last took it back


def pull(
    data: object, segment: Segment, checks: IndexChecks, seen: WordArray, room: PullRoom
) -> int:
    """Set the bit of each unseen state that has a move to a seen one: moves can be undone.

    That is verified for all of them, or else for the first in each word. Return a number for which
    it fails, or -1. That may be a number of no real state, if `state_at` makes something of it.
    """
    indices = checks.indices
    for at in range(len(segment.words)):
        first, found = segment.first + 64 * at, 0
        unseen = ~seen[first >> 6] & (-1 if first + 64 <= indices else (1 << indices - first) - 1)
        while unseen and (checks.is_verifying or not found):
            number = (first + lowest(unseen)) & POSITIVE
            outcome = look_for_parent(data, number, indices, seen, room)
            if outcome == BROKEN:
                return number
            found, unseen = found | (unseen & -unseen) * outcome, unseen & unseen - 1
        while unseen:
            state = hooks.state_at(data, (first + lowest(unseen)) & POSITIVE)
            if has_neighbour(data, state, indices, seen, room.moves):
                found |= unseen & -unseen
            unseen &= unseen - 1
        segment.words[at] = found
    return -1


def has_neighbour(
    data: object, state: Words, indices: int, marked: WordArray, moves: WordArray
) -> bool:
    """Whether a move leads to a marked state."""
    for at in range(hooks.moves(data, state, moves)):
        number = hooks.index(data, hooks.apply(data, state, moves[unsigned(at)]))
        if unsigned(number) < unsigned(indices) and bit(marked, number):
            return True
    return False


def look_for_parent(
    data: object, number: int, indices: int, marked: WordArray, room: PullRoom
) -> int:
    """The same with proof: 1 if the first marked neighbour has a move back, and 0 if there is none.

    It is `BROKEN` if that neighbour has no such move, or if an index is wrong.
    """
    state = hooks.state_at(data, number)
    for at in range(hooks.moves(data, state, room.moves)):
        other = hooks.apply(data, state, room.moves[unsigned(at)])
        index = verified_index(data, other, indices)
        if index < 0:
            return BROKEN
        if bit(marked, index):
            back = place_of_move(data, other, state, room.moves, room.undoing[at])
            room.undoing[at] = back
            return 1 if back >= 0 and hooks.index(data, state) == number else BROKEN
    return 0


def place_of_move(data: object, parent: Words, child: Words, moves: WordArray, guess: int) -> int:
    """Where a move to the child stands among the parent's moves, or -1."""
    count = hooks.moves(data, parent, moves)
    for tried in range(count):
        at = tried + guess if tried + guess < count else (tried + guess) % count
        if hooks.apply(data, parent, moves[unsigned(at)]) == child:
            return at
    return -1


Part = Segment | Chunks


class BitmapLayers(LayeredSearch[Part]):
    """A wide layer's parts are the segments of its bitmap. A thin one is a list of states."""

    def __init__(self, program: Program, may_pull: bool) -> None:
        self._thin = UnsortedLayers(program)
        super().__init__(program)
        self.visited, words = self._thin.visited, np.zeros(0, np.int64)
        self.sizes, self.kept = [1], [Layer(0, [1], [[self.start]])]
        self._may_pull, self._has_pulled = may_pull, False
        self._decode = program.compile(decode, program.data, Segment(words, 0), words, words)
        self._checks = checks = IndexChecks(int(self.rules.index_count), self.rules.checked)
        given = shape_of(program), words, checks, Marking(words, True, words, words)
        push = push_checked if self.rules.checked else pushing(generator_for(program))
        self._push = program.compile(push, program.data, *given)
        if may_pull:
            segment, room = Segment(words, 0), PullRoom(words, words)
            self._pull = program.compile(pull, program.data, segment, checks, words, room)

    def next_layer(self, parts: int) -> Layer[Part]:
        self.kept, seen = [last := self.kept[-1]], self.visited.seen
        if self.sizes[-1] * self.program.most_moves * len(self.program.like) < len(seen):
            tasks = self._tasks(last)
            states = [self.read(task) if isinstance(task, Segment) else task for task, _ in tasks]
            fresh = self._thin.new_children(states)
            return Layer(last.depth + 1, [sum(map(len, fresh))], [fresh])
        self.budget.reserve(seen.nbytes)
        are_few_left = self.rules.index_count - sum(self.sizes) < self.sizes[-1]
        found = self._pulled() if are_few_left and self._may_pull else []
        return self._merged(found or self._pushed(last), last.depth + 1)

    def holds_start(self, layer: Layer[Part]) -> bool:
        return False  # the bitmap forgets no state

    def read(self, part: Part) -> RowArray:
        if not isinstance(part, Segment):
            return self._thin.read(part)
        states = np.empty((_count(part), len(self.program.like)), np.int64)
        self._decode(self.program.data, part, np.empty(len(states), np.int64), states.ravel())
        return states

    def _tasks(self, layer: Layer[Part]) -> list[tuple[Segment | RowArray, int]]:
        """The pieces of a layer, each with its number of states."""
        tasks: list[tuple[Segment | RowArray, int]] = []
        for part, size in zip(layer.parts, layer.sizes, strict=True):
            if not isinstance(part, Segment):
                tasks += [(rows, len(rows)) for chunk in part for rows in self._thin.slices(chunk)]
            elif size:
                tasks.append((part, size))
        return tasks

    def _pushed(self, last: Layer[Part]) -> list[WordArray]:
        """Bitmaps of a layer's children. A few threads get one each, and need no locks."""
        program, budget, seen = self.program, self.budget, self.visited.seen
        fitting = SHARE_FOR_COPIES * budget.room() / seen.nbytes
        is_shared = budget.threads > min(MOST_COPIES, fitting)
        found = [np.zeros(len(seen), np.int64) for _ in range(1 if is_shared else budget.threads)]
        shape, most = shape_of(program), CHUNK * program.most_moves

        def expand(task: tuple[Segment | RowArray, int], thread: int) -> None:
            part, size = task
            states = self.read(part) if isinstance(part, Segment) else part
            numbers = np.empty(most, np.int64)
            children = np.empty((most, len(program.like)), np.int64)
            marking = Marking(found[thread % len(found)], is_shared, numbers, children.ravel())
            checks = self.visited.checker.checks_for(size)
            with program.replaying(words_in(states)):
                wrong = self._push(program.data, shape, states.ravel(), checks, marking)
            if wrong >= 0:
                raise wrong_index(program, tuple(children[wrong].tolist()))

        share_out(expand, self._tasks(last), budget, lambda task: task[1])
        return found

    def _pulled(self) -> list[WordArray]:
        """A bitmap of the next layer, found from the unseen side, unless the rules forbid that."""
        program, seen, one_way_moves = self.program, self.visited.seen, list[tuple[Words, Words]]()

        def work(segment: Segment, thread: int) -> None:
            room = PullRoom(*np.zeros((2, program.most_moves), np.int64))
            given = segment, self._checks, seen, room
            try:
                if self._may_pull and (number := self._pull(program.data, *given)) >= 0:
                    self._may_pull = False
                    one_way_moves.extend(self._one_way_moves(number))
            except Exception:  # on no real state, or else going forward will meet it too
                self._may_pull = False

        share_out(work, self._segments(found := np.empty_like(seen)), self.budget)
        if one_way_moves and self._has_pulled:  # then an earlier layer may lack states
            raise one_way(*(text_of(self.rules, state) for state in one_way_moves[0]))
        if not self._may_pull:
            return []
        self._has_pulled = True
        self.budget.tick(self.sizes[-1])
        return [found]

    def _one_way_moves(self, number: int) -> Iterator[tuple[Words, Words]]:
        assert self.rules.state_at
        state, children = (
            self.rules.state_at(self.program.plain_data, number),
            self.program.children,
        )
        return ((state, child) for child in children(state) if state not in children(child))

    def _merged(self, found: list[WordArray], depth: int) -> Layer[Part]:
        """Join what was found into the first bitmap, and keep there only what is new."""
        (segments, *others), seen = map(self._segments, found), self._segments(self.visited.seen)
        sizes = [0] * len(segments)

        def work(at: int, thread: int) -> None:
            fresh, known = segments[at].words, seen[at].words
            for other in others:
                fresh |= other[at].words
            fresh &= ~known
            known |= fresh
            sizes[at] = _count(segments[at])

        share_out(work, range(len(segments)), self.budget)
        return Layer(depth, sizes, segments)

    def _segments(self, bitmap: WordArray) -> list[Segment]:
        step = max(1, WORDS_AT_ONCE // (64 * self.program.most_moves * len(self.program.like)))
        return [Segment(bitmap[at : at + step], 64 * at) for at in range(0, len(bitmap), step)]


def _count(segment: Segment) -> int:
    return int(np.bitwise_count(segment.words.view(np.uint64)).sum())
