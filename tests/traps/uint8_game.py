"""Take a card from either end and score it. `bounds` is right in Python; the data is uint8."""

from typing import NamedTuple

import numpy as np

from statespace import Rules


class Data(NamedTuple):
    card: object


def moves(d, s, out):
    out[0], out[1] = 0, 1
    return min(2, s[1] - s[0])


def apply(d, s, m):
    return (s[0] + 1, s[1]) if m == 0 else (s[0], s[1] - 1)


def score(d, s, m):
    mine, other = (d.card[s[0]], d.card[s[1] - 1]) if m == 0 else (d.card[s[1] - 1], d.card[s[0]])
    return (1 if mine - other > 0 else 0), False  # a point for taking the higher end


def start(n: int = 44, dtype: str = "uint8"):
    cards = np.random.RandomState(1).randint(0, 9, n).astype(dtype)
    return Rules(data=Data(cards), start=(0, n), max_moves=2, moves=moves, apply=apply, score=score)
