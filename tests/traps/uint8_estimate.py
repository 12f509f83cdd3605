"""Walk along a line to cell 8, one step at cost 2 or straight there at cost 30. Cheapest: 16."""

from typing import NamedTuple

import numpy as np

from statespace import Rules


class Data(NamedTuple):
    x: object


def moves(d, s, out):
    if s[0] == 8:
        return 0
    out[0], out[1] = 1, 8 - s[0]
    return 2


def estimate(d, s, limit):
    return abs(
        d.x[s[0]] - d.x[8]
    )  # exact in Python; wraps when compiled on uint8/uint16/uint32/bytes


def start(dtype: str = "uint8"):
    return Rules(
        data=Data(np.arange(9, dtype=dtype)),
        start=(0,),
        max_moves=2,
        moves=moves,
        apply=lambda d, s, m: (s[0] + m,),
        solved=lambda d, s: s[0] == 8,
        cost=lambda d, s, m: 2 if m == 1 else 30,
        estimate=estimate,
    )
