"""Stand-ins for a game's rules. Kernels call these, and the compiler swaps in the game's own.

A rule that the game leaves out keeps the default written here.
"""

from typing import Any

from statespace.core.rules import Buffer

Words = tuple[int, ...]

UNBOUNDED = 1 << 60  # leaves room to add points without overflow


def moves(data: Any, state: Words, out: Buffer) -> int:
    raise NotImplementedError


def apply(data: Any, state: Words, move: int) -> Words:
    raise NotImplementedError


def solved(data: Any, state: Words) -> bool:
    return False


def cost(data: Any, state: Words, move: int) -> int:
    return 1


def estimate(data: Any, state: Words, limit: int) -> int:
    return 0


def index(data: Any, state: Words) -> int:
    raise NotImplementedError


def score(data: Any, state: Words, move: int) -> tuple[int, bool]:
    return 0, False


def payoff(data: Any, state: Words) -> int:
    return 0


def bounds(data: Any, state: Words) -> tuple[int, int]:
    return -UNBOUNDED, UNBOUNDED


def shortcuts(data: Any, state: Words, out: Buffer) -> int:
    return moves(data, state, out)


def rank(data: Any, state: Words, move: int) -> int:
    return 0


def key(data: Any, state: Words) -> Words:
    return state


def fleeting(data: Any, state: Words) -> bool:
    return False
