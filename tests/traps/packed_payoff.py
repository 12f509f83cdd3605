"""Packed nim; the loser pays 2**BITS. True value: -2**bits if stones % 4 == 0, else +2**bits."""

from statespace import Rules


def moves(d, s, out):
    out[0], out[1], out[2] = 1, 2, 3
    return min(3, s[0])


def start(stones: int = 5, bits: int = 61):
    return Rules(
        data=(1 << bits,),
        start=(stones,),
        max_moves=3,
        moves=moves,
        apply=lambda d, s, t: (s[0] - t,),
        score=lambda d, s, t: (0, False),
        payoff=lambda d, s: -d[0],
    )
