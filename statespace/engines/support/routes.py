"""What the engines for puzzles have in common."""

from collections.abc import Callable, Generator, Iterator, Sequence
from heapq import nsmallest
from typing import Generic, TypeVar, TypeVarTuple

from attrs import define

from statespace.core.trace import MOST_WAITING

T = TypeVar("T")
Ranks = TypeVarTuple("Ranks")

# A route search yields ever better lower bounds, so that a stopped one has proved something. It
# returns the states from the start to a goal, or None if no goal can be reached.
RouteSearch = Generator[float, None, list[T] | None]


@define(eq=False, repr=False, weakref_slot=False)
class SearchNode(Generic[T]):
    """A state, with the way by which it was reached and the cost of that way."""

    state: T
    parent: "SearchNode[T] | None" = None
    cost: float = 0

    def path(self) -> list[T]:
        """The states that lead here, from the one that has no parent."""
        states, node = [self.state], self
        while node.parent:
            node = node.parent
            states.append(node.state)
        return states[::-1]


def finish(
    search: RouteSearch[T], until: Callable[[float], bool] = lambda _: False
) -> list[T] | None:
    """Run a search to its end, or give it up as soon as `until` accepts its lower bound."""
    while True:
        try:
            lower = next(search)
        except StopIteration as end:
            path: list[T] | None = end.value
            return path
        if until(lower):
            return None


def next_in(heap: Sequence[tuple[*Ranks, SearchNode[T]]]) -> Iterator[T]:
    """The states at the top of a heap, in their order."""
    return (entry[-1].state for entry in nsmallest(MOST_WAITING, heap))
