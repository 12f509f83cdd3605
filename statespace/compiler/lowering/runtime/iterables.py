"""Built-in functions on iterables, `itertools` and `functools.reduce`."""

import functools
import itertools
import sys
from collections.abc import Iterator
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.emitter import ORDER, STORED, WRONG_TYPE
from statespace.compiler.lowering.iteration import CHANGED
from statespace.compiler.lowering.library import (
    method,
    orderless,
    relay,
    replaces,
    shared,
    takes_bag,
)
from statespace.compiler.lowering.memory import (
    CODE,
    DEQUE,
    DICT,
    FLOAT,
    FROZEN,
    FROZENSET,
    ITERATOR,
    LENGTH,
    PARTIAL,
    ROOT,
    SET,
    STR,
    WIDE,
    Marker,
)
from statespace.compiler.lowering.runtime.numbers import is_whole
from statespace.compiler.lowering.runtime.order import choose
from statespace.compiler.lowering.runtime.sameness import same
from statespace.compiler.lowering.runtime.sequences import stream_of

ABSENT: Any = Marker.ABSENT
IRREVERSIBLE = "reversed() of this"
MIXED_SUM = "a sum of floats and of other objects"
INTS_COMPENSATED = sys.version_info >= (3, 14)
COMPENSATED = sys.version_info >= (3, 12)  # how Python adds up floats
ENDLESS = (1 << 62) - 1


@replaces(len)
@takes_bag
def len_(value: Any) -> Any:
    return m.size(value)


@replaces(iter)
def iter_(source: Any) -> Any:
    return m.iterate(source)


@replaces(next)
def next_(iterator: Any, default: Any = ABSENT) -> Any:
    return m.next_of(iterator, default)


@replaces(zip)
def zip_(*sources: Any, strict: bool = False) -> Any:
    if m.is_unrolled(sources) and sources:
        return m.zipped(sources, strict)
    return _transposed(_rows(sources), strict)


@shared
def _rows(sources: Any) -> list[Any]:
    """Sequences to index later on. That is no loop over a dict, a set or a deque that changes."""
    rows = []
    for source in sources:
        may_change = m.is_a(source, DICT, SET, DEQUE) and m.typed(source, int) > m.register(ROOT)
        m.require(not may_change, STORED)
        rows.append(m.sequence(source))
    return rows


def _transposed(rows: Any, strict: Any) -> Iterator[Any]:
    at = 0
    while column := m.typed(_column(rows, at, strict), tuple):
        yield column
        at += 1


@shared
def _column(rows: list[Any], at: int, strict: bool) -> Any:
    """The next tuple of a `zip`, or an empty one once a row has ended."""
    array, count = m.allocate(len(rows)), 0
    for index in range(len(rows)):
        if at < m.length(row := m.item(rows, index)):
            m.store(array, count, m.item(row, at))
            count += 1
    if strict and 0 < count < len(rows):
        raise ValueError
    return m.new(m.class_number(tuple), count if count == len(rows) else 0, array, 0)


@replaces(enumerate)
def enumerate_(iterable: Any, start: Any = 0) -> Any:
    return m.zipped((range(start, ENDLESS), iterable), False)


@replaces(reversed)
def reversed_(source: Any) -> Any:
    if type(source) is range and m.is_unbuilt(source):
        last = source.start + (len(source) - 1) * source.step
        return iter(range(last, source.start - source.step, -source.step))
    source = m.built(source)
    is_indexed = m.defines(source, "__getitem__")
    is_refused = m.is_a(source, SET, FROZENSET, ITERATOR) or m.defines(source, "__reversed__")
    m.require(not is_refused and (is_indexed or not m.defines(source, "__iter__")), IRREVERSIBLE)
    items = source if is_indexed else m.sequence(source)
    return _backwards(items, _size(items), m.number(items, CODE))


def _size(items: Any) -> int:
    return len(items) if m.defines(items, "__getitem__") else m.length(items)


def _backwards(items: Any, at: int, code: int) -> Iterator[Any]:
    m.require(not m.is_a(items, DICT, DEQUE) or m.number(items, CODE) == code, CHANGED)
    while 0 < at <= _size(items):
        at -= 1
        yield items[at] if m.defines(items, "__getitem__") else m.item(items, at)
        m.require(not m.is_a(items, DICT, DEQUE) or m.number(items, CODE) == code, CHANGED)


@replaces(map)
@relay
def map_(function: Any, first: Any, *others: Any) -> Iterator[Any]:
    if others:
        for row in zip(first, *others, strict=False):
            yield function(*row)
    else:
        for item in first:
            yield function(item)


@replaces(filter)
@takes_bag
@relay
def filter_(test: Any, source: Any) -> Iterator[Any]:
    for item in source:
        if item if test is None else test(item):
            yield item


@replaces(any)
@takes_bag
@orderless
def any_(source: Any) -> bool:
    for item in source:  # noqa: SIM110
        if item:
            return True
    return False


@replaces(all)
@takes_bag
@orderless
def all_(source: Any) -> bool:
    for item in source:  # noqa: SIM110
        if not item:
            return False
    return True


@replaces(sum)
@takes_bag
def sum_(source: Any, /, start: Any = 0) -> Any:
    m.require(not m.is_a(start, STR), WRONG_TYPE)
    return _total(source, start)


@orderless
def _total(source: Any, total: Any) -> Any:
    """From Python 3.12 on, what rounding loses is added at the end: Neumaier's summation.
    That goes on only for as long as all the terms are Python's own ints and floats."""
    outer, is_plain = m.register(FROZEN), True
    lost: float = 0
    for item in source:
        if _is_from_set(outer):
            m.require(_is_exact(item) and _is_exact(total), ORDER)
        if COMPENSATED and (m.is_numpy(total) or m.is_numpy(item)):
            m.require(not lost, MIXED_SUM)
            is_plain = False
        elif COMPENSATED and m.exists(float):
            is_plain = is_plain and _is_plain(total) and (_is_plain(item) or type(item) is bool)
            m.require(is_plain or not (m.is_a(total, FLOAT) or m.is_a(item, FLOAT)), MIXED_SUM)
            if m.is_a(total, FLOAT) and (m.is_a(item, FLOAT) or INTS_COMPENSATED):
                lost = lost + _rounding_error(total, float(item))
        total = total + item
    return total + lost if lost and lost - lost == 0 else total


def _is_plain(number: Any) -> bool:
    return m.is_int(number) or m.is_a(number, FLOAT)


def _rounding_error(a: float, b: float) -> float:
    return a - (a + b) + b if abs(a) >= abs(b) else b - (a + b) + a


def _is_from_set(outer: int) -> bool:
    """Whether a loop over something unordered has opened since FROZEN had this value."""
    return m.has_sets() and m.register(FROZEN) != outer


def _is_exact(number: Any) -> bool:
    return is_whole(number) or m.is_a(number, WIDE)


@orderless
def _extreme(source: Any, key: Any, default: Any, least: bool) -> Any:
    found, best, best_key, outer = False, 0, 0, m.register(FROZEN)
    for item in source:
        item_key = item if key is None else key(item)
        m.set_register(PARTIAL, 0)
        is_better = not found or (item_key < best_key if least else item_key > best_key)
        if (
            found
            and _is_from_set(outer)
            and not (key is None and m.is_int(item) and m.is_int(best))
        ):
            is_tied = not is_better and not (best_key < item_key if least else best_key > item_key)
            m.require(not m.register(PARTIAL), ORDER)
            is_better = is_better or (is_tied and not same(item, best) and choose(2) == 1)
        if is_better:
            found, best, best_key = True, item, item_key
    return best if found else _or_error(default)


def _or_error(default: Any) -> Any:
    if default is ABSENT:
        raise ValueError
    return default


def _choose(args: Any, key: Any, default: Any, least: bool) -> Any:
    if m.is_unrolled(args) and len(args) == 2 and key is None:
        a, b = args
        return b if (b < a if least else b > a) else a
    source = args[0] if len(args) == 1 else args
    return _extreme(source, key, default, least)


@replaces(min)
@takes_bag
def min_(*args: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return _choose(args, key, default, True)


@replaces(max)
@takes_bag
def max_(*args: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return _choose(args, key, default, False)


@replaces(functools.reduce)
def reduce(function: Any, source: Any, initial: Any = ABSENT) -> Any:
    for item in source:
        initial = item if initial is ABSENT else function(initial, item)
    if initial is ABSENT:
        raise TypeError
    return initial


@replaces(itertools.chain)
def chain(*sources: Any) -> Any:
    if m.is_unrolled(sources) and 0 < len(sources) <= 3:
        return _in_turn(*sources)
    return flatten(sources)


@relay
def _in_turn(first: Any, second: Any = ABSENT, third: Any = ABSENT) -> Iterator[Any]:
    yield from first
    if second is not ABSENT:
        yield from second
    if third is not ABSENT:
        yield from third


@method("from_iterable", itertools.chain)
@takes_bag
@relay
def flatten(sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


@replaces(itertools.product)
def product(*sources: Any, repeat: Any = 1) -> Any:
    if repeat < 0:
        raise ValueError
    if not m.is_unrolled(sources):
        return iter(_product([tuple(source) for source in sources] * repeat))
    if m.is_known(repeat) and len(sources) == 2 and repeat == 1:
        return _pairs(_any_pool(sources[0]), _any_pool(sources[1]))
    pools = m.each(_pool, sources)
    if m.is_known(repeat) and len(pools) * repeat == 2:
        return _pairs(pools[0], pools[-1])
    return iter(_product(pools * repeat))


def _pool(source: Any) -> Any:
    return source if type(source) is range else tuple(source)


def _any_pool(source: Any) -> Any:
    return source if type(source) is range else m.in_any_order(tuple(source))


@relay
def _pairs(first: Any, second: Any) -> Iterator[Any]:
    for a in first:
        for b in second:
            yield a, b


@shared
def _product(pools: Any) -> list[Any]:
    rows: list[Any] = [()]
    for pool in pools:
        rows = [m.typed(row, tuple) + (item,) for row in rows for item in pool]  # noqa: RUF005
    return rows


@replaces(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Any:
    pool = tuple(iterable)
    return _unordered_pairs(pool) if m.is_known(r) and r == 2 else iter(_selections(pool, r, 1))


def _unordered_pairs(pool: Any) -> Iterator[Any]:
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            yield pool[first], pool[second]


@replaces(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: Any) -> Any:
    return iter(_selections(tuple(iterable), r, 0))


@shared
def _selections(pool: tuple[Any, ...], size: int, gap: int) -> list[Any]:
    if size < 0:
        raise ValueError
    found: list[Any] = []
    chosen, last = [gap * at for at in range(size)], len(pool) - 1
    while not size or chosen[-1] <= last:
        found.append(tuple(pool[index] for index in chosen))
        at = size - 1
        while at >= 0 and chosen[at] == last - gap * (size - 1 - at):
            at -= 1
        if at < 0:
            break
        chosen[at] += 1
        for later in range(at + 1, size):
            chosen[later] = chosen[later - 1] + gap
    return found


@replaces(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Any:
    pool = tuple(iterable)
    if m.is_known(r) and r == 2:
        return _ordered_pairs(pool)
    found: list[Any] = []
    _arrange((), pool, len(pool) if r is None else r, found)
    return iter(found)


def _ordered_pairs(pool: Any) -> Iterator[Any]:
    for first in range(len(pool)):
        for second in range(len(pool)):
            if first != second:
                yield pool[first], pool[second]


@shared
def _arrange(row: tuple[Any, ...], rest: tuple[Any, ...], size: int, found: list[Any]) -> None:
    if size < 0:
        raise ValueError
    if not size:
        return found.append(row)
    for at in range(len(rest)):
        _arrange(row + rest[at : at + 1], rest[:at] + rest[at + 1 :], size - 1, found)
    return None


@replaces(itertools.pairwise)
def pairwise(source: Any) -> Iterator[Any]:
    started, before = False, 0
    for item in source:
        if started:
            yield before, item
        started, before = True, item


@replaces(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    started, total = initial is not None, 0 if initial is None else initial
    if started:
        yield total
    for item in iterable:
        total = item if not started else total + item if func is None else func(total, item)
        started = True
        yield total


@replaces(itertools.takewhile)
def takewhile(test: Any, source: Any) -> Iterator[Any]:
    for item in source:
        if not test(item):
            return
        yield item


@replaces(itertools.dropwhile)
def dropwhile(test: Any, source: Any) -> Iterator[Any]:
    dropping = True
    for item in source:
        dropping = dropping and bool(test(item))
        if not dropping:
            yield item


@replaces(itertools.filterfalse)
@relay
def filterfalse(test: Any, source: Any) -> Iterator[Any]:
    for item in source:
        if not (item if test is None else test(item)):
            yield item


@replaces(itertools.compress)
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (item for item, wanted in zip(data, selectors, strict=False) if wanted)


@replaces(itertools.starmap)
@relay
def starmap(function: Any, source: Any) -> Iterator[Any]:
    for args in source:
        yield function(*args)


@replaces(itertools.islice)
def islice(source: Any, first: Any, stop: Any = ABSENT, step: Any = None) -> Iterator[Any]:
    start, end = (0, first) if stop is ABSENT else (first or 0, stop)
    if start < 0 or (end is not None and end < 0) or (step is not None and step < 1):
        raise ValueError
    for at, item in zip(range(ENDLESS if end is None else max(start, end)), source, strict=False):
        if at >= start and (at - start) % (step or 1) == 0:
            yield item


@replaces(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    m.require(type(start) is not bool, "counting from a bool")
    while True:
        yield start
        m.spend_fuel()
        start = start + step


@replaces(itertools.repeat)
def repeat(object: Any, times: Any = ENDLESS) -> Iterator[Any]:
    for _ in range(times):
        yield object


@replaces(itertools.cycle)
def cycle(source: Any) -> Iterator[Any]:
    items = []
    for item in source:
        items.append(item)
        yield item
    while items:
        m.spend_fuel()
        yield from items


@replaces(itertools.zip_longest)
def zip_longest(*sources: Any, fillvalue: Any = None) -> Iterator[Any]:
    return _padded(_rows(sources), fillvalue)


def _padded(rows: Any, filling: Any) -> Iterator[Any]:
    at, ended = 0, [False] * len(rows)
    while True:
        ended = [done or at >= m.length(row) for done, row in zip(ended, rows, strict=False)]
        if all(ended):
            return
        yield tuple([filling if ended[i] else m.item(rows[i], at) for i in range(len(rows))])
        at += 1


@replaces(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    groups: list[Any] = []
    for label, item in m.run_ahead((x if key is None else key(x), x) for x in iterable):
        if not groups or not groups[-1][0] == label:  # noqa: SIM201
            groups.append((label, []))
        m.typed(groups[-1][1], list).append(item)
    for label, items in groups:
        yield label, (group := stream_of(items))
        m.set_field(group, LENGTH, 0)  # as in Python, a group is empty once the next is asked for


@replaces(itertools.tee)
def tee(source: Any) -> Any:
    items = tuple(m.run_ahead(source))
    return iter(items), iter(items)
