"""A table key for a small simple graph: its edges, with the vertices sorted by their surroundings.

A vertex's *colour* is a hash of its neighbours' colours, and 0 if it has none. Its *place* is the
number of greater colours. While two vertices share a place, the first is singled out. So a key is
always the graph under some relabelling, and nearly always the same for isomorphic graphs.

The loops over vertices have a fixed length and no branch, so they run in vector registers.
"""

from games.edge_removal.chains import ChainData
from games.edge_removal.packed import Words, words_of
from games.edge_removal.skeleton import Chain
from statespace import Buffer
from statespace.bits import lowest, put, scratch, shift_right, wrap

MOST_VERTICES = 16
MOST_VERTICES_IN_A_WORD = 11
MIXER = 0x2545F4914F6CDD1D


def join_table(edges: list[Chain], width: int) -> list[int]:
    """For each word of a state and each two vertices, the bit of the edge between them."""
    table = [0] * (width * MOST_VERTICES**2)
    for number, (u, v, _) in enumerate(edges):
        for word, bit in enumerate(words_of([number], width)):
            table[(word * MOST_VERTICES + u) * MOST_VERTICES + v] = bit
            table[(word * MOST_VERTICES + v) * MOST_VERTICES + u] = bit
    return table


def in_one_word(data: ChainData, state: Words) -> Words:
    return relabelled(data, state[:-1], (0,))


def in_two_words(data: ChainData, state: Words) -> Words:
    return relabelled(data, state[:-1], (0, 0))


def relabelled(data: ChainData, edges: Words, key: Words) -> Words:
    colours, older, places = scratch(MOST_VERTICES), scratch(MOST_VERTICES), scratch(MOST_VERTICES)
    for v in range(MOST_VERTICES):
        older[v] = 1
    recolour(data, edges, key, older, colours)
    recolour(data, edges, key, colours, older)
    recolour(data, edges, key, older, colours)
    while True:
        shared = place_by(colours, key, places)
        if shared < 0:
            return edges_between(data, edges, key, places)
        single_out(data, edges, key, shared, places, colours)


def sum_around(data: ChainData, edges: Words, key: Words, weights: Buffer, v: int) -> int:
    """The sum of the weights of a vertex's neighbours. `key` only tells how many there may be."""
    total = 0
    for u in range(room_in(key)):
        edge = 0
        for word in range(len(edges)):
            edge |= edges[word] & data.joins[(word * MOST_VERTICES + u) * MOST_VERTICES + v]
        total += weights[u] & -int(edge != 0)
    return total


def recolour(data: ChainData, edges: Words, key: Words, old: Buffer, new: Buffer) -> None:
    for v in range(MOST_VERTICES):
        total = sum_around(data, edges, key, old, v)
        new[v] = mix(total + 3 * old[v]) & -int(total != 0)


def place_by(colours: Buffer, key: Words, places: Buffer) -> int:
    """Fill in the places. Return the first that vertices with edges share, or -1."""
    taken = count = 0
    for v in range(MOST_VERTICES):
        place = 0
        for u in range(room_in(key)):
            place += colours[u] > colours[v]
        places[v] = place
        taken |= 1 << place
        count += colours[v] != 0
    gap = lowest(~taken)
    return gap - 1 if gap < count else -1


def single_out(
    data: ChainData, edges: Words, key: Words, shared: int, places: Buffer, colours: Buffer
) -> None:
    """Leave a place to its first vertex, and colour afresh, in a way that keeps all order."""
    weights, is_taken = scratch(MOST_VERTICES), False
    for v in range(room_in(key)):
        is_here = places[v] == shared
        places[v] += is_here & is_taken
        is_taken |= is_here
        weights[v] = 1 << 3 * places[v]
    for v in range(MOST_VERTICES):
        total = sum_around(data, edges, key, weights, v)
        colours[v] = (MOST_VERTICES - places[v] << 56 | total) & -int(total != 0)


def edges_between(data: ChainData, edges: Words, key: Words, places: Buffer) -> Words:
    bits, low, high = scratch(MOST_VERTICES), 0, 0
    for v in range(room_in(key)):
        bits[v] = 1 << places[v]
    for v in range(MOST_VERTICES):
        start = start_of_row(key, places[v])
        row = wrap((sum_around(data, edges, key, bits, v) & bits[v] - 1) << (start & 63))
        low, high = low | row & -int(start < 64), high | row & -int(start >= 64)
    return put(put(key, len(key) - 1, high), 0, low)


def room_in(key: Words) -> int:
    return MOST_VERTICES_IN_A_WORD if len(key) == 1 else MOST_VERTICES


def start_of_row(key: Words, place: int) -> int:
    """A row has a bit for each earlier place. In two words, a long and a short one fill 16 bits."""
    if len(key) == 1:
        return place * (place - 1) >> 1
    return 15 * place if place < 8 else 16 * (15 - place)


def mix(word: int) -> int:
    """A hash that is above 0, and leaves room for sums."""
    word = wrap(word * MIXER)
    return shift_right(word ^ shift_right(word, 29), 8) | 1
