"""Stand-ins for a game's rules. Kernels call these, and the compiler swaps in the game's own.

A rule that the game leaves out keeps the default written here.
"""

from statespace.core.record import Buffer, Words

UNBOUNDED = 1 << 60  # leaves room to add points without overflow


def moves(data: object, state: Words, out: Buffer) -> int:
    raise NotImplementedError


def apply(data: object, state: Words, move: int) -> Words:
    raise NotImplementedError


def solved(data: object, state: Words) -> bool:
    return False


def cost(data: object, state: Words, move: int) -> int:
    return 1


def estimate(data: object, state: Words, limit: int) -> int:
    return 0


def index(data: object, state: Words) -> int:
    raise NotImplementedError


def score(data: object, state: Words, move: int) -> tuple[int, bool]:
    return 0, False


def payoff(data: object, state: Words) -> int:
    return 0


def bounds(data: object, state: Words) -> tuple[int, int]:
    return -UNBOUNDED, UNBOUNDED


def shortcuts(data: object, state: Words, out: Buffer) -> int:
    return moves(data, state, out)


def rank(data: object, state: Words, move: int) -> int:
    return 0


def key(data: object, state: Words) -> Words:
    return state


def fleeting(data: object, state: Words) -> bool:
    return False
