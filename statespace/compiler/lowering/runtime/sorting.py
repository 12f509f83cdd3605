"""A stable sort, heaps and bisection. They settle ties exactly as Python's do."""

import bisect
import heapq
from itertools import combinations
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.library import method, orderless, replaces, shared, takes_bag
from statespace.compiler.lowering.memory import LENGTH, PARTIAL, SMALL_TUPLE
from statespace.compiler.lowering.runtime.order import mark_ordered
from statespace.compiler.lowering.runtime.sameness import same
from statespace.compiler.lowering.runtime.sequences import append, insert, moved, pop, push
from statespace.compiler.lowering.runtime.sequences import reverse as _reverse

UNCHECKED = True
MOST_RANKED = 64
SHORT = 24  # a run that is sorted by insertion
OTHER_TIES = "nsmallest() or nlargest() of objects that tie but are not equal; use sorted()"


@shared
def _sort(keys: int, items: int, count: int) -> None:
    """Sort an array of keys, and move an array of items along with it, unless it is the same."""
    if count > SHORT:
        half = count // 2
        _sort(keys, items, half)
        _sort(m.beyond(keys, half), m.beyond(items, half), count - half)
        return _merge(keys, items, half, count)
    for end in range(1, count):
        key, item, at = m.load(keys, end), m.load(items, end), end
        while at and key < m.load(keys, at - 1):
            m.store(keys, at, m.load(keys, at - 1))
            m.store(items, at, m.load(items, at - 1))
            at -= 1
        m.store(keys, at, key)
        m.store(items, at, item)
    return None


def _merge(keys: int, items: int, half: int, count: int) -> None:
    first_keys, first_items = moved(keys, half, half), moved(items, half, half)
    left, right = 0, half
    while left < half:
        at = left + right - half
        if right < count and m.load(keys, right) < m.load(first_keys, left):
            key, item, right = m.load(keys, right), m.load(items, right), right + 1
        else:
            key, item, left = m.load(first_keys, left), m.load(first_items, left), left + 1
        m.store(keys, at, key)
        m.store(items, at, item)


@shared
def _rank(keys: int, items: int, count: int, by_first: bool) -> bool:
    """Sort a few small ints or small tuples without a branch: count the keys below each.

    Or sort tuples that begin with such, like the items of a dict, if no two begin alike.
    """
    ranks, are_ints = m.allocate(count + m.LANES), False
    for at in range(count):
        key = m.load(keys, at)
        if by_first:
            if type(key) is not tuple or not m.length(key):
                return False
            key = m.load(m.items(key), 0)
        if m.defines(key, "__lt__") or m.defines(key, "__gt__"):
            return False
        are_ints = are_ints if at else m.is_int(key)
        code = m.stored_code(key)
        number = m.typed(key, int) if are_ints else m.payload(code)
        if not (m.is_int(key) if are_ints else m.has_tag(code, SMALL_TUPLE)) or abs(number) >> 55:
            return False
        m.store(ranks, at, number * MOST_RANKED + at)
    for at in range(count, count + m.LANES):
        m.store(ranks, at, (1 << 62) - 1)
    places, taken = m.allocate(count), 0
    for at in range(count):
        rank, below = m.load_number(ranks, at) - (at if by_first else 0), 0
        for first in range(0, count, m.LANES):
            below += m.count_bits(m.less_than(m.beyond(ranks, first), rank))
        m.store(places, at, below)
        taken += below
    if taken != count * (count - 1) // 2:  # keys that tie have the lowest of their places
        return False
    unsorted = moved(items, count, count)
    for at in range(count):
        m.store(items, m.load_number(places, at), m.load(unsorted, at))
    return True


@method("sort", list)
def sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    """A list that was unordered stays so, if it has ties between items that differ."""
    m.require_fresh(items)
    count, is_unordered = m.length(items), m.is_unordered(items)
    keys = items if key is None else _keys_of(items, key)
    if reverse:
        _reverse(items)
        if key is not None:
            _reverse(keys)
    m.set_register(PARTIAL, 0)
    can_rank = 5 < count <= MOST_RANKED and (key is None or not is_unordered)
    is_strict = False  # whether there are known to be no ties
    if not (can_rank and _rank(m.items(keys), m.items(items), count, False)):
        is_strict = 5 < count <= MOST_RANKED and _rank(m.items(keys), m.items(items), count, True)
        if not is_strict:
            _sort(m.items(keys), m.items(items), count)
    if m.register(PARTIAL):
        m.require(_is_weak_order(m.items(keys), count), "sorting values that have no full order")
    if is_unordered and (is_strict or not _has_ties(m.items(keys), m.items(items), count)):
        mark_ordered(items)
    if reverse:
        _reverse(items)


@orderless
def _keys_of(items: Any, key: Any) -> Any:
    keys: list[Any] = []
    count = m.length(items)
    for item in items:
        m.set_field(items, LENGTH, 0)  # as in Python, where a key finds the list empty
        try:
            push(keys, key(item))
        finally:
            m.require(not m.length(items), "a list that changes while it is sorted")
            m.set_field(items, LENGTH, count)
    return keys


@shared
def _is_weak_order(keys: int, count: int) -> bool:
    """Whether `<` is a strict weak order on sorted keys. If so, all stable sorts agree."""
    for first in range(count):
        is_beyond = False
        for at in range(first + 1, count):
            is_beyond = is_beyond or m.load(keys, at - 1) < m.load(keys, at)
            a, b = m.load(keys, first), m.load(keys, at)
            if (a < b) != is_beyond or b < a:
                return False
    return True


@shared
def _has_ties(keys: int, items: int, count: int) -> bool:
    for at in range(1, count):
        a, b = m.load(keys, at - 1), m.load(keys, at)
        x, y = m.stored_code(a), m.stored_code(b)
        differ = x is not y and m.is_exact(x) and m.is_exact(y) and not m.register(PARTIAL)
        if not (differ or a < b or same(m.load(items, at - 1), m.load(items, at))):
            return True
    return False


@replaces(sorted)
@takes_bag
def sorted_(source: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    is_pair = m.is_unbuilt(source) and m.is_unrolled(source) and len(source) == 2
    if is_pair and key is None and reverse is False:
        low, high = (source[1], source[0]) if source[1] < source[0] else source
        return [low, high]  # which is never built if it is unpacked at once
    items = list(source)
    items.sort(key=key, reverse=reverse)
    return items


@shared
def _sift_up(heap: list[Any], top: int, at: int) -> None:
    item = heap[at]
    while at > top and item < heap[at - 1 >> 1]:
        heap[at], at = heap[at - 1 >> 1], at - 1 >> 1
    heap[at] = item


@shared
def _sift_down(heap: list[Any], top: int) -> None:
    item, at = heap[top], top
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], at = heap[child], child
    heap[at] = item
    _sift_up(heap, top, at)


def _as_heap(heap: Any) -> Any:
    m.require(type(heap) is list, "a heap that is not a list")
    return m.typed(heap, list)


@replaces(heapq.heappush)
def heap_push(heap: Any, item: Any) -> None:
    append(_as_heap(heap), item)
    _sift_up(heap, 0, len(heap) - 1)


@replaces(heapq.heappop)
def heap_pop(heap: Any) -> Any:
    last = pop(_as_heap(heap))
    if not heap:
        return last
    least, heap[0] = heap[0], last
    _sift_down(heap, 0)
    return least


@replaces(heapq.heapify)
def heapify(heap: Any) -> None:
    for top in range(len(_as_heap(heap)) // 2 - 1, -1, -1):
        _sift_down(heap, top)


def _first(n: int, source: Any, key: Any, reverse: bool) -> Any:
    """Python's heap finds ties with `==`. It agrees with a stable sort if `<` has the same ties."""
    items = sorted(source, key=key, reverse=reverse)
    if m.register(PARTIAL) and n > 1:
        for a, b in combinations(items if key is None else map(key, items), 2):
            m.require(bool(a == b) != (a < b or b < a), OTHER_TIES)
    return items[: max(0, n)]


@replaces(heapq.nsmallest)
def smallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first(n, iterable, key, False)


@replaces(heapq.nlargest)
def largest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first(n, iterable, key, True)


def _bisect(items: Any, item: Any, low: Any, high: Any, key: Any, right: bool) -> int:
    if low < 0:
        raise ValueError
    start, stop = m.integer(low), len(items) if high is None else m.integer(high)
    m.require(stop >= 0, "bisection with a negative end")
    while start < stop:
        middle = (start + stop) // 2
        other = items[middle] if key is None else key(items[middle])
        if not item < other if right else other < item:
            start = middle + 1
        else:
            stop = middle
    return start


@replaces(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


@replaces(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


@replaces(bisect.insort_right)
def insort(a: Any, x: Any, *, key: Any = None) -> None:
    insert(_as_heap(a), _bisect(a, x if key is None else key(x), 0, None, key, True), x)
