"""Table keys for the game on a skeleton. Equal keys mean isomorphic graphs, and so equal values.

The reverse need not hold: a key that misses a symmetry only costs time.
"""

from games.edge_removal.chains import Web
from games.edge_removal.packed import Words
from statespace.bits import lowest, put, scratch, shift_right, wrap

MOST_VERTICES = 16  # for `relabelled`
MOST_VERTICES_IN_A_WORD = 11
MOST_ENDS = MOST_VERTICES * (MOST_VERTICES - 1)
MIXER = 0x2545F4914F6CDD1D


def own_chains(web: Web, state: Words) -> Words:
    return state[:-1]


def least_image(web: Web, state: Words) -> Words:
    """The least of the state's images under the skeleton's symmetries, for up to 63 chains."""
    chains = least = state[0]
    length = max(1, (len(web.coins) + 7) // 8)
    for first in range(0, len(web.images), 256 * length):
        image = 0
        for byte in range(length):
            image |= web.images[first + 256 * byte + (chains >> 8 * byte & 255)]
        least = min(least, image)
    return (least,)


def image_tables(symmetries: list[list[int]]) -> list[int]:
    """For each symmetry and each byte of a state, the images of the byte's 256 values."""
    tables = []
    for symmetry in symmetries:
        for first in range(0, len(symmetry), 8):
            images = [0]
            for target in symmetry[first : first + 8]:
                images += [image | 1 << target for image in images]
            tables += images + [0] * (256 - len(images))
    return tables


def relabelled_in_one_word(web: Web, state: Words) -> Words:
    return relabelled(web, state[:-1], (0,))


def relabelled_in_two_words(web: Web, state: Words) -> Words:
    return relabelled(web, state[:-1], (0, 0))


def relabelled(web: Web, edges: Words, key: Words) -> Words:
    """The edges of a simple graph, after sorting its vertices by their surroundings.

    A vertex's *colour* is a hash of its neighbours' colours, and 0 if it has none. While two share
    one, the first such is singled out. Whatever the colours, no two vertices get the same place.
    """
    order, count = web.ground, 0
    colours, sums, places = scratch(MOST_VERTICES), scratch(MOST_VERTICES), scratch(MOST_VERTICES)
    ends = scratch(MOST_ENDS)
    for word in range(len(edges)):
        left = edges[word]
        while left:
            edge = 64 * word + lowest(left)
            u, v = web.ends[2 * edge], web.ends[2 * edge + 1]
            ends[2 * count], ends[2 * count + 1] = u, v
            sums[u] += 1
            sums[v] += 1
            count += 1
            left = wrap(left & left - 1)
    for v in range(order):
        colours[v] = mix(sums[v])
    rounds = 2
    for _ in range(order):
        for _ in range(rounds):
            for v in range(order):
                sums[v] = wrap(colours[v] * 31)
            for at in range(count):
                u, v = ends[2 * at], ends[2 * at + 1]
                sums[u] = wrap(sums[u] + colours[v])
                sums[v] = wrap(sums[v] + colours[u])
            for v in range(order):
                colours[v] = mix(sums[v])
        rounds, tied, seen = 1, -1, 0
        for v in range(order):
            place = 0
            for u in range(order):
                place += colours[u] < colours[v]
            if seen >> place & 1 and colours[v] and (tied < 0 or colours[v] < colours[tied]):
                tied = v
            places[v] = place + lowest(~(seen >> place))  # the first that is free
            seen |= 1 << places[v]
        if tied < 0:
            break
        colours[tied] = mix(colours[tied] + 1)
    for at in range(count):
        u, v = places[ends[2 * at]], places[ends[2 * at + 1]]
        bit = max(u, v) * (max(u, v) - 1) // 2 + min(u, v)
        word = bit >> 6 if len(key) > 1 else 0
        key = put(key, word, key[word] | 1 << (bit & 63))
    return key


def mix(word: int) -> int:
    word = wrap(word * MIXER)
    return word ^ shift_right(word, 29)
