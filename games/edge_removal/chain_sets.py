"""Faster `moves` and `apply` for `chains`, where a move has room for the set of chains that go.

Then nothing is walked twice. Nor does `moves` branch on the length of a chain, which a processor
cannot foresee: one loop takes a chain at each turn, and finishes a move whenever it has run out.
"""

from games.edge_removal.chains import (
    HAND_OVER,
    LONG,
    TAKE,
    VERTICES,
    ChainData,
    follow,
    move_of,
    opened,
    parts_of,
)
from games.edge_removal.packed import Words
from statespace import Buffer
from statespace.bits import lowest, popcount

MOST_BITS = 61  # for the chains and the vertices taken


def moves(data: ChainData, state: Words, out: Buffer) -> int:
    if state[-1] >> 32:
        out[0], out[1] = TAKE, HAND_OVER
        return 2
    chains = unseen = state[0]
    count = joined = pending = around = half_coins = 0
    while unseen:
        chain = lowest(pending if pending else unseen)
        unseen, joined = unseen ^ 1 << chain, joined | 1 << chain
        half_coins += 2 * data.coins[chain]
        for end in range(2):
            here = chains & data.touching[2 * chain + end]
            is_coin = int(popcount(here) == 2)
            pending, around = pending | here & -is_coin, around | here
            half_coins += is_coin
        pending &= unseen

        taken = half_coins >> 1
        move = move_of(data, joined, taken, 2 * int(taken >= LONG))
        if (pending == 0) & (popcount(around & ~joined) < 2):  # it may be a ring or a lasso
            move = walked(data, chains, chain)
        out[count] = move
        has_twin = joined & data.repeats[0] & unseen >> 1  # which stands in for it
        count += int(pending | has_twin == 0)
        goes_on = -int(pending != 0)
        joined, around, half_coins = joined & goes_on, around & goes_on, half_coins & goes_on
    return count


def walked(data: ChainData, chains: int, chain: int) -> int:
    _, taken, spare = follow(data, (chains,), (0,), chain)
    return move_of(data, chains ^ opened(data, (chains,), chain)[0], taken, spare)


def apply(data: ChainData, state: Words, move: int) -> Words:
    gone, taken, spare = parts_of(data, max(0, move))
    return state[0] ^ gone, spare << 32 | (state[1] & VERTICES) - taken
