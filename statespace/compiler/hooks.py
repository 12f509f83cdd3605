"""Stand-ins for a game's rules. Kernels call these, and the compiler swaps in the game's own.

A rule that the game leaves out keeps the default written here.
"""

from collections.abc import MutableSequence

from statespace.compiler.words import store
from statespace.core.record import Buffer, Words

UNBOUNDED = 1 << 60  # leaves room to add points without overflow


def moves(data: object, state: Words, out: Buffer) -> int:
    raise NotImplementedError


def apply(data: object, state: Words, move: int) -> Words:
    raise NotImplementedError


def children(data: object, state: Words, out: Buffer, rows: Buffer, first: int) -> int:
    """Write the moves into `out`, and the states that they lead to into `rows` from row `first`."""
    count = moves(data, state, out)
    for at in range(count):
        pair = state, apply(data, state, out[at])
        store(rows, first + at, pair[int(at >= 0)])  # which compiles only if the two are alike
    return count


def odds(data: object, state: Words, out: MutableSequence[float]) -> int:
    return 0


def canonical(data: object, state: Words) -> Words:
    return state


def solved(data: object, state: Words) -> bool:
    return False


def cost(data: object, state: Words, move: int) -> int:
    return 1


def estimate(data: object, state: Words, limit: int) -> int:
    return 0


def index(data: object, state: Words) -> int:
    return 0


def state_at(data: object, number: int) -> Words:
    return (0,)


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


NAMES = {name for name, hook in dict(vars()).items() if getattr(hook, "__module__", "") == __name__}
