"""What the engines for puzzles have in common."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from heapq import nsmallest
from typing import TypeVar, TypeVarTuple

from statespace.core.trace import MOST_WAITING

T = TypeVar("T")
Ranks = TypeVarTuple("Ranks")

# A route search yields ever better lower bounds, so that a stopped one has proved something. It
# returns the states from the start to a goal, or None if no goal can be reached.
RouteSearch = Generator[float, None, list[T] | None]


def path_to(parents: Mapping[T, T | None], end: T) -> list[T]:
    """The states that lead to `end`, from the one that has no parent."""
    path = [end]
    while (parent := parents[path[-1]]) is not None:
        path.append(parent)
    return path[::-1]


def next_in(heap: Sequence[tuple[*Ranks, T]]) -> Iterator[T]:
    """The states at the top of a heap, in their order."""
    return (entry[-1] for entry in nsmallest(MOST_WAITING, heap))
