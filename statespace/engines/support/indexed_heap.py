"""A binary heap of states that knows where each one is, so that its key can be decreased."""

from typing import NamedTuple

from statespace.engines.support.graph import Cells


class IndexedHeap(NamedTuple):
    """The state with the least cost comes first, and among those, the one with the fewest moves."""

    costs: Cells[float]  # of each state
    moves: Cells[int]  # of each state
    states: Cells[int]  # the heap itself; its size is kept by the caller
    places: Cells[int]  # of each state that is in the heap


def precedes(heap: IndexedHeap, one: int, other: int) -> bool:
    return (heap.costs[one], heap.moves[one]) < (heap.costs[other], heap.moves[other])


def sift_up(heap: IndexedHeap, state: int, place: int) -> None:
    """Put a state in this place, or as far above it as it belongs."""
    while place and precedes(heap, state, heap.states[(place - 1) // 2]):
        put(heap, heap.states[(place - 1) // 2], place)
        place = (place - 1) // 2
    put(heap, state, place)


def pop(heap: IndexedHeap, size: int) -> int:
    """Take the first state. The last one takes its place, and sinks to where it belongs."""
    states, place = heap.states, 0
    first, last = states[0], states[size - 1]
    while 2 * place + 1 < size - 1:
        below = 2 * place + 1
        if below + 1 < size - 1 and precedes(heap, states[below + 1], states[below]):
            below += 1
        if not precedes(heap, states[below], last):
            break
        put(heap, states[below], place)
        place = below
    put(heap, last, place)
    return first


def put(heap: IndexedHeap, state: int, place: int) -> None:
    heap.states[place], heap.places[state] = state, place
