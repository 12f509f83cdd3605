"""Seeded random walks, for all code that samples the states of a game.

A sample can find a fault or suggest a plan. It proves nothing about the states that it misses.
"""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import TypeVar

from statespace.core.protocols import Move, S

T = TypeVar("T")  # a state, or whatever stands for one: its words, or its number
M = TypeVar("M")


def legal_moves(state: S) -> Iterable[Move]:
    return state.moves()


def make_move(state: S, move: Move) -> S:
    return state.apply(move)


def to_child(state: T, child: T) -> T:
    """An `apply` for a walk whose `moves` gives the next states themselves."""
    return child


def random_walks(
    starts: Iterable[T],
    length: int,
    moves: Callable[[T], Iterable[M]] = legal_moves,  # type: ignore[assignment]
    apply: Callable[[T, M], T] = make_move,  # type: ignore[assignment]
    random: Random | None = None,
) -> Iterator[T]:
    """Walk once from each start, and yield up to `length` states each time, the start first.

    A walk ends early in a state with no moves. A state is yielded before its moves are asked for,
    and only the chosen move is made. Without `random`, the walks are the same on every run.

    >>> list(random_walks([8, 3], 3, lambda n: [n // 2] if n > 1 else [], to_child))
    [8, 4, 2, 3, 1]
    """
    random = random or Random(0)
    for state in starts:
        yield state
        for _ in range(length - 1):
            if not (options := list(moves(state))):
                break
            state = apply(state, random.choice(options))
            yield state
