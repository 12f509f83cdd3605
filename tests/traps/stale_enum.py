"""Count up to --n, which the rules read from a member of an enum made inside start()."""

from enum import IntEnum

from statespace import Rules


def start(n: int = 5):
    class Size(IntEnum):
        LAST = n

    last = Size.LAST

    def moves(d, s, out):
        out[0] = 1
        return 1 if s[0] < last else 0

    return Rules(
        start=(0,),
        max_moves=1,
        moves=moves,
        apply=lambda d, s, m: (s[0] + 1,),
        solved=lambda d, s: False,
    )
