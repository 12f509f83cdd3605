"""Count boards of a 13-cell, 5-bits-a-cell walk: 65 bits, one too many."""

from statespace import Rules


def moves(d, s, out):
    n = 0
    for c in (0, 1, 2, 12):
        if s[0] >> 5 * c & 31 < (20 if c == 12 else 10):
            out[n] = c
            n += 1
    return n


def start():
    return Rules(
        start=(0,),
        max_moves=4,
        moves=moves,
        apply=lambda d, s, c: (s[0] + (1 << 5 * c),),
        solved=lambda d, s: False,
    )
