"""Packed rules for the game on a skeleton, which has the values of edge removal in fewer moves.

A state is a bit for each chain that is left, and then one word of *tally*:

    | spare: 0, 2 or 4 | vertices left in the core: 32 bits |

With no spare, the mover must open a chain. A move includes the captures that the opponent would
make in any case. If that leaves spare ones, the opponent chooses to `TAKE` or `HAND_OVER` them.

    a move:  | chain | vertices taken: `taken_bits` | half the spare: 2 bits |
"""

from typing import NamedTuple

from games.edge_removal.packed import Words, cut, degree, has
from statespace import Buffer
from statespace.bits import lowest, popcount

TAKE, HAND_OVER = -1, -2
VERTICES = (1 << 32) - 1
LONG = 3  # coins in a chain whose opening leaves a choice


class ChainData(NamedTuple):
    """A skeleton, for the rules."""

    ground: int
    taken_bits: int
    ends: list[int]  # two for each chain
    coins: list[int]  # in each chain
    incident: list[int]  # for each junction, the words of its chains; none for the ground
    repeats: list[int]  # the words of the chains that are just like the next one
    touching: list[int]  # for `chain_sets`: `incident` at each of `ends`
    images: list[int]  # for `keys.least_image`
    joins: list[int]  # for `relabelling`


def move_of(data: ChainData, chain: int, taken: int, spare: int) -> int:
    return (chain << data.taken_bits | taken) << 2 | spare >> 1


def parts_of(data: ChainData, move: int) -> tuple[int, int, int]:
    return move >> data.taken_bits + 2, move >> 2 & (1 << data.taken_bits) - 1, 2 * (move & 3)


def across(data: ChainData, chain: int, junction: int) -> int:
    return data.ends[2 * chain] ^ data.ends[2 * chain + 1] ^ junction


def chain_at(data: ChainData, chains: Words, junction: int) -> int:
    """A chain that is left at a junction."""
    chain = 0
    for word in range(len(chains)):
        here = chains[word] & data.incident[junction * len(chains) + word]
        if here or len(chains) == 1:
            chain = 64 * word + lowest(here)
    return chain


def peel(data: ChainData, chains: Words, junction: int) -> tuple[Words, int, int]:
    """Capture from a junction onwards. Return the chains left, the count, and where it ended."""
    taken = 0
    while degree(data, chains, junction) == 1:
        chain = chain_at(data, chains, junction)
        chains, junction = cut(chains, chain), across(data, chain, junction)
        taken += 1 + data.coins[chain]
    return chains, taken, junction


def moves(data: ChainData, state: Words, out: Buffer) -> int:
    """One move for each chain as it is now, which may run through junctions that lost a chain."""
    if state[-1] >> 32:
        out[0], out[1] = TAKE, HAND_OVER
        return 2
    chains = unseen = state[:-1]
    count = 0
    for word in range(len(chains)):
        while unseen[word]:
            chain = 64 * word + lowest(unseen[word])
            unseen = cut(unseen, chain)
            if has(unseen, chain + 1) and data.repeats[word] >> (chain & 63) & 1:
                continue  # its twin stands in for it
            coins, u, v = data.coins[chain], data.ends[2 * chain], data.ends[2 * chain + 1]
            spare = 2 if coins >= LONG else 0
            if degree(data, chains, u) == 2 or degree(data, chains, v) == 2:
                unseen, coins, spare = follow(data, chains, unseen, chain)
            out[count] = move_of(data, chain, coins, spare)
            count += 1
    return count


def follow(data: ChainData, chains: Words, unseen: Words, chain: int) -> tuple[Words, int, int]:
    """Walk to both ends of a chain, striking it from `unseen`. Return that, what opening it
    offers, and how much of that is spare."""
    coins, u, v = data.coins[chain], data.ends[2 * chain], data.ends[2 * chain + 1]
    rest = cut(chains, chain)
    for _ in range(2):
        while degree(data, chains, v) == 2:
            if v == u:  # a ring: after the cut both ends are loose
                return unseen, coins + 1, 4 if coins + 1 >= 4 else 0
            chain = chain_at(data, rest, v)
            rest, unseen, v = cut(rest, chain), cut(unseen, chain), across(data, chain, v)
            coins += 1 + data.coins[chain]
        u, v = v, u
    if u == v and degree(data, rest, u) == 1:  # a lasso: its rope goes too, and leaves a choice
        return unseen, coins + peel(data, rest, u)[1], 2
    return unseen, coins, 2 if coins >= LONG else 0


def apply(data: ChainData, state: Words, move: int) -> Words:
    chains, vertices = state[:-1], state[-1] & VERTICES
    if move < 0:
        return (*chains, vertices)
    chain, taken, spare = parts_of(data, move)
    return (*opened(data, chains, chain), spare << 32 | vertices - taken)


def opened(data: ChainData, chains: Words, chain: int) -> Words:
    """The chains that are left after a cut in this one, and all captures."""
    chains = peel(data, cut(chains, chain), data.ends[2 * chain])[0]
    return peel(data, chains, data.ends[2 * chain + 1])[0]


def score(data: ChainData, state: Words, move: int) -> tuple[int, bool]:
    if move < 0:
        spare = state[-1] >> 32
        return (spare, True) if move == TAKE else (-spare, False)
    _, taken, spare = parts_of(data, move)
    return spare - taken, False


def bounds(data: ChainData, state: Words) -> tuple[int, int]:
    """With a choice the mover cannot lose: one of the two ways is worth minus the other."""
    vertices, spare = state[-1] & VERTICES, state[-1] >> 32
    return (vertices & 1, vertices + spare) if spare else (-vertices, vertices)


def fleeting(data: ChainData, state: Words) -> bool:
    return state[-1] >> 32 != 0


def rank(data: ChainData, state: Words, move: int) -> int:
    """Give little away. Then prefer cuts that lengthen chains, and keep the border for last."""
    if move < 0:
        return 0
    at_u, at_v = degrees_at(data, state, move)
    return 8 * parts_of(data, move)[1] - 2 * (int(at_u == 3) + int(at_v == 3)) + int(at_v == 0)


def dense_rank(data: ChainData, state: Words, move: int) -> int:
    """Cut where the graph is thinnest, even if that gives a vertex away: it meets fewest graphs."""
    if move < 0:
        return 0
    at_u, at_v = degrees_at(data, state, move)
    return 1024 * max(1, parts_of(data, move)[1]) + 32 * min(at_u, at_v) + max(at_u, at_v)


def degrees_at(data: ChainData, state: Words, move: int) -> tuple[int, int]:
    """How many chains meet at each end of a move's chain; the ground counts none."""
    chain, chains = parts_of(data, move)[0], state[:-1]
    if len(chains) == 1 and len(data.touching):
        end = 2 * lowest(chain)
        return popcount(state[0] & data.touching[end]), popcount(state[0] & data.touching[end + 1])
    return degree(data, chains, data.ends[2 * chain]), degree(
        data, chains, data.ends[2 * chain + 1]
    )
