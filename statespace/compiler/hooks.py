"""Stand-ins for a game's rules. Kernels call these, and the compiler swaps in the game's own.

A rule that the game leaves out keeps the default written here. Each ability that compiles,
in `core/abilities.py`, gets a stand-in of its name, with the default for its kind of answer.
"""

from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, Any

from statespace.compiler.words import store
from statespace.core.abilities import COMPILED, Answer
from statespace.core.arrays import FloatArray, WordArray
from statespace.core.record import Words

UNBOUNDED = 1 << 60  # leaves room to add points without overflow


def moves(data: object, state: Words, out: WordArray) -> int:
    raise NotImplementedError


def apply(data: object, state: Words, move: int) -> Words:
    raise NotImplementedError


def children(data: object, state: Words, out: WordArray, rows: WordArray, first: int) -> int:
    """Write the moves into `out`, and the states that they lead to into `rows` from row `first`."""
    count = moves(data, state, out)
    for at in range(count):
        pair = state, apply(data, state, out[at])
        store(rows, first + at, pair[int(at >= 0)])  # which compiles only if the two are alike
    return count


def cost(data: object, state: Words, move: int) -> int:
    return 1


def index(data: object, state: Words) -> int:
    return 0


def state_at(data: object, number: int) -> Words:
    return (0,)


def score(data: object, state: Words, move: int) -> tuple[int, bool]:
    return 0, False


def shortcuts(data: object, state: Words, out: WordArray) -> int:
    return moves(data, state, out)


def rank(data: object, state: Words, move: int) -> int:
    return 0


def key(data: object, state: Words) -> Words:
    return state


def fleeting(data: object, state: Words) -> bool:
    return False


def _flag(data: object, state: Words) -> bool:
    return False


def _whole(data: object, state: Words) -> int:
    return 0


def _lower_bound(data: object, state: Words, limit: int) -> int:
    return 0


def _interval(data: object, state: Words) -> tuple[int, int]:
    return -UNBOUNDED, UNBOUNDED


def _key(data: object, state: Words) -> Words:
    return state


def _probabilities(data: object, state: Words, out: FloatArray) -> int:
    return 0


def _stand_in(name: str, answer: Answer) -> FunctionType:
    """A copy of the default for this kind of answer, under the name of an ability."""
    default = globals()[f"_{answer.name.lower()}"]
    return FunctionType(default.__code__.replace(co_name=name, co_qualname=name), globals())


globals().update({name: _stand_in(name, answer) for name, answer in COMPILED.items()})

if TYPE_CHECKING:
    solved, payoff, estimate, bounds = _flag, _whole, _lower_bound, _interval
    canonical, odds = _key, _probabilities

    def __getattr__(name: str) -> Callable[..., Any]: ...


NAMES = {
    name
    for name, hook in dict(vars()).items()
    if name[0] != "_" and getattr(hook, "__module__", "") == __name__
}
