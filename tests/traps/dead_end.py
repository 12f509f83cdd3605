"""Cell 9 is a trap, so its estimate is huge (still a true lower bound). Cheapest route: 3 moves."""

import sys

from statespace import Rules


def moves(d, s, out):
    out[0], out[1] = 9, s[0] + 1
    return 0 if s[0] == 9 else 2


def start(huge: int = sys.maxsize):
    return Rules(
        data=(huge,),
        start=(0,),
        max_moves=2,
        moves=moves,
        apply=lambda d, s, m: (m,),
        solved=lambda d, s: s[0] == 3,
        estimate=lambda d, s, limit: d[0] if s[0] == 9 else 0,
    )
