"""The corners of Rubik's cube in the face-turn metric, as packed rules with an index.

A state is the number of the corners' order, above 12 bits for the number of their twists.
"""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from statespace import Buffer, Rules

ORDERS, TWISTS, MOVES = 40_320, 2_187, 18
STATES = ORDERS * TWISTS

# For each place, where its corner comes from and how far it is twisted on the way.
TURNS = {
    "U": ((3, 0, 1, 2, 4, 5, 6, 7), (0, 0, 0, 0, 0, 0, 0, 0)),
    "R": ((4, 1, 2, 0, 7, 5, 6, 3), (2, 0, 0, 1, 1, 0, 0, 2)),
    "F": ((1, 5, 2, 3, 0, 4, 6, 7), (1, 2, 0, 0, 2, 1, 0, 0)),
    "D": ((0, 1, 2, 3, 5, 6, 7, 4), (0, 0, 0, 0, 0, 0, 0, 0)),
    "L": ((0, 2, 6, 3, 4, 1, 5, 7), (0, 1, 2, 0, 0, 2, 1, 0)),
    "B": ((0, 1, 3, 7, 4, 5, 2, 6), (0, 0, 1, 2, 0, 0, 2, 1)),
}

Cube = tuple[int]


class Tables(NamedTuple):
    """What each move makes of each number."""

    orders: NDArray[np.int32]
    twists: NDArray[np.int32]


def moves(tables: Tables, cube: Cube, out: Buffer) -> int:
    for move in range(MOVES):
        out[move] = move
    return MOVES


def apply(tables: Tables, cube: Cube, move: int) -> Cube:
    order = int(tables.orders[(cube[0] >> 12) * MOVES + move])
    return (order << 12 | int(tables.twists[(cube[0] & 4095) * MOVES + move]),)


def index(tables: Tables, cube: Cube) -> int:
    return (cube[0] >> 12) * TWISTS + (cube[0] & 4095)


def state_at(tables: Tables, number: int) -> Cube:
    return (number // TWISTS << 12 | number % TWISTS,)


def table(rows: NDArray[np.int64], twisting: bool) -> NDArray[np.int32]:
    columns, digits = [], 8 ** np.arange(7, -1, -1)
    for order, twist in TURNS.values():
        turned = rows
        for _ in range(3):
            turned = (turned[:, order] + twist) % 3 if twisting else turned[:, order]
            columns.append(np.searchsorted(rows @ digits, turned @ digits))
    return np.array(columns, np.int32).T.ravel()


def start() -> Rules[Tables, Cube]:
    orders = np.array(list(permutations(range(8))))
    twists = np.array([(*seven, -sum(seven) % 3) for seven in product(range(3), repeat=7)])
    return Rules(
        data=Tables(table(orders, twisting=False), table(twists, twisting=True)),
        start=(0,),
        max_moves=MOVES,
        checked=False,
        moves=moves,
        apply=apply,
        index=index,
        index_count=STATES,
        state_at=state_at,
        reversible=True,
    )
