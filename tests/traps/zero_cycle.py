"""Turning (3 headings) is free; a step costs 1. The goal is 2 steps away."""

from statespace import Rules


def moves(d, s, out):
    out[0], out[1] = 0, 1
    return 2


def start():
    return Rules(
        start=(0, 0),
        max_moves=2,
        moves=moves,
        apply=lambda d, s, m: (s[0] + 1, s[1]) if m else (s[0], (s[1] + 1) % 3),
        solved=lambda d, s: s[0] == 2,
        cost=lambda d, s, m: m,
    )
