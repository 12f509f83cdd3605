"""Packed rules that carry their table indices along, for IDA*.

    | last arc | the label on each cell ... | a word for each pattern ... | (compact indices ...) |

An *arc* is a step of the blank, and is also a move. A pattern's word holds two plain indices: of
the board in its low half, and of the board's mirror image in its high half. Every word is a sum
with a term for each tile, so a move just adds a row of differences that was worked out beforehand.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.sliding.frame import Playfield
from games.sliding.labelling import Labelling
from games.sliding.pattern_databases.partition import Patterns
from games.sliding.pattern_databases.scheme import COMPACT_TILES, Scheme, Symmetry, views
from statespace import Buffer, Rules
from statespace.bits import prefetch, put, wrap

Words = tuple[int, ...]

HALF = (1 << 32) - 1  # as a mask on an index, it spares the check for a negative one


class PatternData(NamedTuple):
    order: int
    bits: int  # of a label
    fanout: int  # the most arcs that can follow one
    goal: Words  # the words of the labels
    offsets: Words  # of each pattern's table
    following: list[int]  # for each arc, a count and the arcs that can follow, but for its undoing
    fields: list[int]  # for each arc, the bit at which the label that slides begins
    changes: list[int]  # for each arc and label, what a move adds to each word
    weights: list[int]  # for `compact_index`
    table: memoryview


def moves(guide: PatternData, state: Words, out: Buffer) -> int:
    row = state[0] * (guide.fanout + 1) & HALF
    for at in range(guide.fanout):  # always as many, so that there is no branch to guess
        out[at] = guide.following[row + 1 + at]
    return guide.following[row]


def slide(guide: PatternData, state: Words, arc: int) -> Words:
    field, word = guide.fields[arc & HALF], state[1]
    for at in range(1, len(guide.goal)):
        word = state[1 + at] if field >> 6 == at else word
    row = (arc * guide.order + (word >> (field & 63) & (1 << guide.bits) - 1)) * len(state) & HALF
    for at in range(1, 1 + len(guide.goal) + len(guide.offsets)):
        state = put(state, at, state[at] + guide.changes[row + at])
    return put(state, 0, arc)


def apply(guide: PatternData, state: Words, arc: int) -> Words:
    return fetching(guide, slide(guide, state, arc))


def apply_compact(guide: PatternData, state: Words, arc: int) -> Words:
    return fetching(guide, with_compact_indices(guide, slide(guide, state, arc)))


def fetching(guide: PatternData, state: Words) -> Words:
    """Ask for what `estimate` will need, so that memory works while other moves are made."""
    for at in range(len(state) - len(guide.offsets), len(state)):
        prefetch(guide.table, state[at] & HALF)
        prefetch(guide.table, state[at] >> 32 & HALF)
    return state


def with_compact_indices(guide: PatternData, state: Words) -> Words:
    count = len(guide.offsets)
    for pattern in range(count):
        cells, first = state[len(state) - 2 * count + pattern], pattern * COMPACT_TILES
        plain = guide.offsets[pattern] + compact_index(cells, guide.weights, first)
        mirrored = guide.offsets[pattern] + compact_index(cells >> 32, guide.weights, first)
        state = put(state, len(state) - count + pattern, mirrored << 32 | plain)
    return state


def compact_index(cells: int, weights: list[int] | NDArray[np.integer], first: int) -> int:
    """Rank cells of four bits each: a tile's digit is its place among the cells not yet taken."""
    places, index = -0x123456789ABCDF0, 0  # the place of each cell, 0 to 15, as digits
    for tile in range(COMPACT_TILES):
        shift = 4 * (cells >> 4 * tile & 15)
        index += (places >> shift & 15) * int(weights[first + tile])
        places = wrap(places - (0x1111111111111110 << shift))
    return index


def estimate(guide: PatternData, state: Words, limit: int) -> int:
    plain = mirrored = 0
    for at in range(len(state) - len(guide.offsets), len(state)):
        plain += guide.table[state[at] & HALF]
        mirrored += guide.table[state[at] >> 32 & HALF]
    return max(plain, mirrored)


def solved(guide: PatternData, state: Words) -> bool:
    differences = 0
    for at in range(len(guide.goal)):
        differences |= state[1 + at] ^ guide.goal[at]
    return differences == 0


def guided_rules(
    goal: Labelling, scheme: Scheme, patterns: Patterns, table: memoryview
) -> Rules[PatternData, Words]:
    """Rules for the boards with this goal, with a scheme's tables as their estimate."""
    frame = goal.frame
    order, near = frame.graph.order, frame.graph.neighbours
    bits = max(1, (order - 1).bit_length())
    per_word = 64 // bits
    fields = [64 * (cell // per_word) + bits * (cell % per_word) for cell in range(order)]
    label_words, count = fields[-1] // 64 + 1, len(patterns)
    width = 1 + label_words + count * (2 if scheme.compact else 1)
    seats = {
        home: (at, scheme.base**digit)
        for at, homes in enumerate(patterns)
        for digit, home in enumerate(homes)
    }
    both_views = _two_views(frame, patterns)

    def term(label: int, cell: int) -> list[int]:
        """What a label on a cell adds to each word."""
        words = [0] * width
        if label:
            words[1 + fields[cell] // 64] = label << fields[cell] % 64
            for half, view in enumerate(both_views):
                pattern, weight = seats[view[frame.homes[label]]]
                words[1 + label_words + pattern] += view[cell] * weight << 32 * half
        return words

    terms = [[term(label, cell) for cell in range(order)] for label in range(order)]
    # The first arcs go nowhere: a state starts with the one on its blank.
    arcs = [(cell, cell) for cell in range(order)] + [(u, v) for u in range(order) for v in near[u]]
    leaving = [[at for at, (u, v) in enumerate(arcs) if u == cell != v] for cell in range(order)]
    fanout, following = max(map(len, near)), []
    for u, v in arcs:
        onward = [arc for arc in leaving[v] if arcs[arc][1] != u]
        following += [len(onward), *onward] + [0] * (fanout - len(onward))
    base = [0] * width
    if not scheme.compact:
        base[-count:] = [offset << 32 | offset for offset in scheme.offsets[:-1]]

    def sums(labels: Sequence[int]) -> Words:
        rows = (terms[label][cell] for cell, label in enumerate(labels))
        _, *words = (wrap(sum(column)) for column in zip(base, *rows, strict=True))
        return labels.index(0), *words

    guide = PatternData(
        order=order,
        bits=bits,
        fanout=fanout,
        goal=sums(frame.goal)[1 : 1 + label_words],
        offsets=tuple(scheme.offsets[:-1]),
        following=following,
        fields=[fields[v] for _, v in arcs],
        changes=[
            wrap(new - old)
            for u, v in arcs
            for rows in terms
            for new, old in zip(rows[u], rows[v], strict=True)
        ],
        weights=[weight for size in scheme.sizes for weight in scheme.weights(size)],
        table=memoryview(table).toreadonly(),
    )

    def pack(board: Labelling) -> Words:
        words = sums(board.labels)
        return with_compact_indices(guide, words) if scheme.compact else words

    def unpack(words: Words) -> Labelling:
        mask = (1 << bits) - 1
        return goal.relabelled([words[1 + (at >> 6)] >> (at & 63) & mask for at in fields])

    return Rules(
        data=guide,
        start=pack(goal),
        max_moves=fanout,
        checked=False,
        moves=moves,
        apply=apply_compact if scheme.compact else apply,
        solved=solved,
        estimate=estimate,
        pack=pack,
        unpack=unpack,
    )


def _two_views(frame: Playfield, patterns: Patterns) -> tuple[Symmetry, Symmetry]:
    """Two symmetries that group the tiles differently, or else the same one twice."""

    def groups(view: Symmetry) -> set[frozenset[int]]:
        return {frozenset(map(view.index, homes)) for homes in patterns}

    first, *others = views(frame)
    return first, next((view for view in others if groups(view) != groups(first)), first)
