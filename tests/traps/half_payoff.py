"""Packed nim in which the loser pays half a point."""

from statespace import Rules


def moves(d, s, out):
    out[0], out[1], out[2] = 1, 2, 3
    return min(3, s[0])


def start(stones: int = 5):
    return Rules(
        start=(stones,),
        max_moves=3,
        moves=moves,
        apply=lambda d, s, t: (s[0] - t,),
        score=lambda d, s, t: (0, False),
        payoff=lambda d, s: -0.5,
    )
