"""Sliding on machine words. A state holds the vertex of each label, in fields of equal width:

    word 0:  | ... | label 2 | label 1 | blank |

A move is the vertex that the blank goes to.
"""

from itertools import combinations
from math import perm
from typing import NamedTuple

from games.sliding.distances import distances_from
from games.sliding.frame import Labels
from games.sliding.labelling import Labelling
from statespace import Buffer, Rules
from statespace.bits import lowest, put, shift_right, wrap

Words = tuple[int, ...]

MOST_RANKED = 12  # labels in an index; any more, and no memory would hold a bit for each state
PLACES = -0x123456789ABCDF0  # 0 to 15, as digits
ONE = 1 << 58  # in fixed point


class PackedCells(NamedTuple):
    bits: int  # in a field
    ones: int  # the lowest bit of every field
    tops: Words  # the highest bit of every field that is in use
    fanout: int  # the largest degree
    degrees: list[int]
    near: list[int]  # for each vertex, its neighbours, padded to `fanout`
    goal: Words
    weights: Words  # of the labels' digits in `index`
    order: int
    tied: int  # on a bipartite graph, the lowest bits of the last two fields; else 0
    odd: int  # there, a bit for each vertex: whether states with the blank on it are odd


def blank_of(layout: PackedCells, state: Words) -> int:
    return state[0] & (1 << layout.bits) - 1


def moves(layout: PackedCells, state: Words, out: Buffer) -> int:
    blank = blank_of(layout, state)
    for at in range(layout.fanout):  # always as many, so that there is no branch to guess
        out[at] = layout.near[blank * layout.fanout + at]
    return layout.degrees[blank]


def apply(layout: PackedCells, state: Words, vertex: int) -> Words:
    change = blank_of(layout, state) ^ vertex
    for word in range(len(state)):
        # The field that holds `vertex` becomes zero here, and is the first to borrow below.
        others = state[word] ^ wrap(vertex * layout.ones)
        found = wrap(others - layout.ones) & ~others & layout.tops[word]
        shift = lowest(found) + 1 - layout.bits
        state = put(state, word, state[word] ^ (change << (shift & 63) if found else 0))
    return put(state, 0, state[0] ^ change)


def solved(layout: PackedCells, state: Words) -> bool:
    return state == layout.goal


def index(layout: PackedCells, state: Words) -> int:
    """Each label's digit is its vertex's place among those not yet taken."""
    places, number = PLACES, 0
    for label in range(len(layout.weights)):
        shift = 4 * (state[0] >> 4 * label & 15)
        # A weight of 32 bits lets the compiler work on several states at once.
        number += (shift_right(places, shift) & 15) * (layout.weights[label] & 0xFFFFFFFF)
        places = wrap(places - (0x1111111111111110 << shift))
    return number


def state_at(layout: PackedCells, number: int) -> Words:
    """The digits are read off a fraction by multiplying, which is much quicker than dividing."""
    fraction = int((number + 0.5) * (ONE / max(1, layout.weights[0] * layout.order)))
    free, word, digits = PLACES, 0, 0
    for label in range(MOST_RANKED + 2):
        fraction = (fraction & ONE - 1) * max(0, layout.order - label)
        shift = fraction >> 56 & 60  # four times the digit
        word |= (shift_right(free, shift) & 15) << 4 * label
        free ^= (free ^ shift_right(free, 4)) & wrap(-1 << shift)
        digits ^= shift
    # A state is as odd as the sum of its digits. If that is wrong, the last two labels swap.
    is_wrong = (digits >> 2 ^ layout.odd >> (word & 15)) & 1
    swap = ((word ^ word >> 4) >> 4 * (layout.order - 2) & 15) * layout.tied
    return ((word ^ swap & -is_wrong) & (1 << 4 * layout.order) - 1,)


def rules_for(start: Labelling) -> Rules[PackedCells, Words]:
    """Packed rules for every board in the frame of `start`. `state_at` keeps to its parity."""
    frame, order = start.frame, len(start.labels)
    bits = max(1, (order - 1).bit_length())
    per_word = 64 // bits

    def words_of(fields: list[int]) -> Words:
        return tuple(
            wrap(sum(value << bits * at for at, value in enumerate(fields[first:][:per_word])))
            for first in range(0, len(fields), per_word)
        )

    def pack_labels(labels: Labels) -> Words:
        return words_of(sorted(range(order), key=labels.__getitem__))

    def unpack(words: Words) -> Labelling:
        labels = [0] * order
        for label in range(order):
            word, field = divmod(label, per_word)
            labels[words[word] >> bits * field & (1 << bits) - 1] = label
        return start.relabelled(labels)

    neighbours = frame.graph.neighbours
    fanout = max(map(len, neighbours))
    odd = _odd_vertices(start) if bits == 4 else 0
    ranked = order - 1 - bool(odd) if bits == 4 else 0
    is_indexed = 0 < ranked <= MOST_RANKED
    weights = [perm(order - 1 - at, ranked - 1 - at) for at in range(ranked)]
    layout = PackedCells(
        bits=bits,
        ones=words_of([1] * per_word)[0],
        tops=words_of([1 << bits - 1] * order),
        fanout=fanout,
        degrees=list(map(len, neighbours)),
        near=[vertex for near in neighbours for vertex in (*near, *[0] * (fanout - len(near)))],
        goal=pack_labels(frame.goal),
        weights=(*weights, *[0] * MOST_RANKED)[:MOST_RANKED],
        order=order,
        tied=wrap(0x11 << 4 * ranked) if odd else 0,
        odd=odd,
    )
    return Rules(
        data=layout,
        start=pack_labels(start.labels),
        max_moves=fanout,
        checked=False,
        moves=moves,
        apply=apply,
        index=index if is_indexed else None,
        index_count=perm(order, ranked),
        state_at=state_at if is_indexed else None,
        solved=solved,
        reversible=True,
        pack=lambda board: pack_labels(board.labels),
        unpack=unpack,
    )


def _odd_vertices(start: Labelling) -> int:
    """A bit for each vertex where the blank is in odd states, or 0 if the graph is not bipartite.

    Each move is one swap. So the blank's vertex fixes the parity, and that the last two labels.
    """
    graph, labels = start.frame.graph, start.labels
    far = distances_from(graph, labels.index(0))
    if any(far[u] == far[v] for u, v in graph.edges):
        return 0
    swaps = sum(one > other for one, other in combinations(labels, 2))
    return sum((swaps + far[vertex]) % 2 << vertex for vertex in range(graph.order))
