"""Tuples, lists and deques; and what strings and bytes have in common with them."""

from collections import deque
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import is_plain
from statespace.compiler.lowering.emitter import ORDER, WRONG_TYPE
from statespace.compiler.lowering.library import generic, method, replaces, shared, takes_bag
from statespace.compiler.lowering.memory import (
    BYTEARRAY,
    BYTES,
    CAPACITY,
    CHANGE,
    CODE,
    DEQUE,
    ITEMS,
    LENGTH,
    NO_CODE,
    RANGE,
    STR,
    TUPLE,
    VIEW,
    Marker,
    Stream,
)

UNCHECKED = True
ABSENT: Any = Marker.ABSENT
FEW = 12
LONGEST = 1 << 30
GROWING = (list, deque, bytearray)
REUSED = "an iterator that is used again after a loop"
DEQUE_SLICE = "a slice of a deque"


def made(cls: int, count: int, array: int) -> Any:
    """A sequence on an array. A string of one character is that character."""
    if cls == STR and count == 1:
        return m.load(array, 0)
    sequence = m.new(cls, count, array, 1)
    m.set_field(sequence, CAPACITY, count)
    return sequence


def copy_over(target: int, source: int, count: int) -> None:
    """A loop is faster than `memmove` for a few words that were just written and are soon read."""
    if count > FEW:
        m.copy_words(target, source, count)
    else:
        for index in range(count):
            m.store(target, index, m.load(source, index))


@shared
def moved(array: int, count: int, capacity: int) -> int:
    """A copy of an array, with room for `capacity` words."""
    larger = m.allocate(capacity)
    copy_over(larger, array, count)
    return larger


@shared
def copied(sequence: Any, cls: int) -> Any:
    count = m.length(sequence)
    if cls & 15 == TUPLE and m.is_a(sequence, TUPLE, STR):
        return made(cls, count, m.items(sequence))
    return made(cls, count, moved(m.items(sequence), count, count))


@shared
def copied_unordered(sequence: Any, cls: int) -> Any:
    """Unlike in `copied`, a tuple gets an array of its own, since it may yet be shuffled."""
    count = m.length(sequence)
    return made(cls, count, moved(m.items(sequence), count, count))


def into_tuple(items: Any) -> Any:
    """A list that nothing else refers to, as a tuple."""
    return m.typed(m.new(TUPLE, m.length(items), m.items(items), 0), tuple)


def note_change(container: Any) -> None:
    """Count a change to the members of a dict, a set or a deque, so that a loop over it knows."""
    m.set_field(container, CODE, m.tagged(m.payload(m.field(container, CODE)) + CHANGE, NO_CODE))


def _change(items: Any) -> None:
    m.require_fresh(items)
    if m.is_a(items, DEQUE):
        note_change(items)


@shared
def reserve(items: Any, count: int) -> None:
    if count > m.number(items, CAPACITY):
        m.set_field(items, ITEMS, moved(m.items(items), m.length(items), 2 * count + 8))
        m.set_field(items, CAPACITY, 2 * count + 8)


@method("append", *GROWING)
def append(items: Any, item: Any) -> None:
    _change(items)
    push(items, _admitted(items, item))


def push(items: Any, item: Any) -> None:
    """Append to a list that is known to be free to change."""
    count = m.number(items, LENGTH)
    if count >= m.number(items, CAPACITY):
        reserve(items, count + 1)
    m.store(m.items(items), count, item)
    m.set_field(items, LENGTH, count + 1)


def _admitted(items: Any, item: Any) -> Any:
    return byte(item) if m.is_a(items, BYTEARRAY) else item


def byte(item: Any) -> int:
    if not 0 <= (number := m.integer(item)) < 256:
        raise ValueError
    return number


@method("extend", *GROWING)
def extend(items: Any, more: Any) -> None:
    if m.is_a(items, BYTEARRAY):
        append_all(items, _bytes_of(more))
    elif m.is_object(more):
        append_all(items, m.sequence(more))
    else:
        for item in more:
            append(items, item)


@shared
def append_all(items: Any, more: Any) -> None:
    _change(items)
    count, added = m.length(items), m.length(more)
    reserve(items, count + added)
    copy_over(m.beyond(m.items(items), count), m.items(more), added)
    m.set_field(items, LENGTH, count + added)


@shared
def splice(items: Any, start: int, stop: int, more: Any) -> None:
    """`items[start:stop] = more`, for bounds that are in range."""
    _change(items)
    count, added = m.length(items), m.length(more)
    source = moved(m.items(more), added, added) if more is items else m.items(more)
    reserve(items, count + added - (stop - start))
    array = m.items(items)
    m.copy_words(m.beyond(array, start + added), m.beyond(array, stop), count - stop)
    m.copy_words(m.beyond(array, start), source, added)
    m.set_field(items, LENGTH, count + added - (stop - start))


@method("insert", *GROWING)
def insert(items: Any, index: Any, item: Any) -> None:
    at = clamped(m.integer(index), m.length(items))
    splice(items, at, at, (_admitted(items, item),))


@method("appendleft", deque)
def append_left(items: Any, item: Any) -> None:
    splice(items, 0, 0, (item,))


@method("extendleft", deque)
def extend_left(items: Any, more: Any) -> None:
    if m.is_object(more):
        splice(items, 0, 0, tuple(more)[::-1])
    else:
        for item in more:  # which may read the deque
            splice(items, 0, 0, (item,))


@method("pop", deque)
def pop_right(items: Any, index: Any = ABSENT) -> Any:
    m.require(index is ABSENT, "a deque's pop with an index")
    return pop(items)


@method("pop", list, bytearray)
def pop(items: Any, index: Any = ABSENT) -> Any:
    _change(items)
    count = m.number(items, LENGTH)
    at = within(items, -1 if index is ABSENT else m.integer(index))
    item = m.item(items, at)
    if index is ABSENT:
        m.set_field(items, LENGTH, count - 1)
    elif at == 0:
        _drop_first(items)
    else:
        splice(items, at, at + 1, ())
    return item


@method("popleft", deque)
def pop_left(items: Any) -> Any:
    return pop(items, 0)


def _drop_first(items: Any) -> None:
    m.set_field(items, ITEMS, m.beyond(m.items(items), 1))
    m.set_field(items, LENGTH, m.number(items, LENGTH) - 1)
    m.set_field(items, CAPACITY, m.number(items, CAPACITY) - 1)


def take_next(stream: Any) -> Any:
    m.require(m.number(stream, LENGTH) > 0, REUSED)
    m.require(m.is_fresh(stream), ORDER)
    if m.is_unordered(stream):
        m.run("ordered", stream)
    item = m.item(stream, 0)
    _drop_first(stream)
    return item


def take_all(stream: Any) -> Any:
    """A loop may leave some of these items, so the stream must not be asked again."""
    m.require(m.number(stream, LENGTH) >= 0, REUSED)
    m.require(m.is_fresh(stream), ORDER)
    items = m.new(VIEW, m.length(stream), m.items(stream), 0)
    m.set_field(items, CODE, m.field(stream, CODE))
    m.set_field(stream, LENGTH, -1)
    return items


def stream_of(items: Any) -> Any:
    return m.typed(made(m.class_number(Stream), m.length(items), m.items(items)), Stream)


@method("remove", *GROWING)
def remove(items: Any, item: Any) -> None:
    at = index_of(items, item)
    splice(items, at, at + 1, ())


@method("clear", *GROWING)
def clear(items: Any) -> None:
    splice(items, 0, m.length(items), ())


@method("copy", *GROWING)
def copy_sequence(items: Any) -> Any:
    return m.like(copied(items, m.kind(items)), items)


@method("reverse", *GROWING)
@shared
def reverse(items: Any) -> None:
    _change(items)
    array, low, high = m.items(items), 0, m.length(items) - 1
    while low < high:
        item = m.load(array, low)
        m.store(array, low, m.load(array, high))
        m.store(array, high, item)
        low, high = low + 1, high - 1


@method("rotate", deque)
def rotate(items: Any, steps: Any = 1) -> None:
    if count := m.length(items):
        whole, cut = tuple(items), count - m.integer(steps) % count
        splice(items, 0, count, whole[cut:] + whole[:cut])


def within(sequence: Any, index: int) -> int:
    """An index counted from the front, which must be in range."""
    at = index + m.length(sequence) if index < 0 else index
    if not 0 <= at < m.length(sequence):
        raise IndexError
    return at


def clamped(index: int, count: int, lowest: int = 0) -> int:
    """A bound of a slice, from `lowest` to `count + lowest`."""
    at = index + count if index < 0 else index
    return lowest if at < 0 else at if at < count else count + lowest


def bounds_of(sequence: Any, start: Any, stop: Any) -> tuple[int, int]:
    count = m.length(sequence)
    low = 0 if start is None else clamped(m.integer(start), count)
    high = count if stop is None else clamped(m.integer(stop), count)
    return low, low if high < low else high


def strides(sequence: Any, start: Any, stop: Any, step: int) -> tuple[int, int]:
    """The first index of a slice, and the number of its items."""
    if step == 0:
        raise ValueError
    if step > 0:
        low, high = bounds_of(sequence, start, stop)
        return low, (high - low + step - 1) // step
    count = m.length(sequence)
    high = count - 1 if start is None else clamped(m.integer(start), count, -1)
    low = -1 if stop is None else clamped(m.integer(stop), count, -1)
    return high, (high - low - step - 1) // -step if high > low else 0


def sliced(sequence: Any, start: Any, stop: Any, step: Any) -> Any:
    m.require(not m.is_a(sequence, DEQUE), DEQUE_SLICE)
    if step is not None:
        first, count = strides(sequence, start, stop, m.integer(step))
        return m.like(strided(sequence, first, count, step), sequence)
    low, high = bounds_of(sequence, start, stop)
    array = m.beyond(m.items(sequence), low)
    if not m.is_a(sequence, TUPLE, STR, BYTES, RANGE):
        array = moved(array, high - low, high - low)
    return m.like(made(m.kind(sequence), high - low, array), sequence)


@shared
def strided(sequence: Any, first: int, count: int, step: int) -> Any:
    array = m.allocate(count)
    for index in range(count):
        m.store(array, index, m.item(sequence, first + index * step))
    return made(m.kind(sequence), count, array)


def store_slice(items: Any, cut: Any, source: Any) -> None:
    m.require(not m.is_a(items, DEQUE), DEQUE_SLICE)
    m.require(not (m.is_a(items, BYTEARRAY) and m.is_numpy(source)), WRONG_TYPE)
    more = m.sequence(_bytes_of(source) if m.is_a(items, BYTEARRAY) else source)
    if cut.step is None or cut.step == 1:
        low, high = bounds_of(items, cut.start, cut.stop)
        splice(items, low, high, more)
    else:
        first, count = strides(items, cut.start, cut.stop, m.integer(cut.step))
        _store_strided(items, first, count, cut.step, copied(more, TUPLE))


@shared
def _store_strided(items: Any, first: int, count: int, step: int, more: Any) -> None:
    m.require_fresh(items)
    if m.length(more) != count:
        raise ValueError
    for index in range(count):
        m.store(m.items(items), first + index * step, m.item(more, index))


def store_at(items: Any, index: int, item: Any) -> None:
    m.require_fresh(items)
    m.store(m.items(items), within(items, index), _admitted(items, item))


@shared
def joined(a: Any, b: Any) -> Any:
    left, right = m.length(a), m.length(b)
    if not (left and right) and type(a) is str and type(b) is str:
        return a if left else b
    array = moved(m.items(a), left, left + right)
    copy_over(m.beyond(array, left), m.items(b), right)
    return made(m.kind(a), left + right, array)


@shared
def repeated(sequence: Any, times: int) -> Any:
    m.require(times < LONGEST, "a sequence this long")
    m.require(not m.is_a(sequence, RANGE), WRONG_TYPE)
    count = m.length(sequence)
    total = count * times if times > 0 else 0
    array, source = m.allocate(total), m.items(sequence)
    for index in range(total):
        m.store(
            array, index, m.load(source, index) if index < count else m.load(array, index - count)
        )
    return made(m.kind(sequence), total, array)


def _before(bits: int, count: int) -> int:
    return bits & (1 << count) - 1 if count < m.LANES else bits


def find_word(array: int, word: Any, start: int, stop: int) -> int:
    for at in range(start, stop, m.LANES):
        if bits := _before(m.matches(m.beyond(array, at), word), stop - at):
            return at + m.lowest_bit(bits) - 1
    return -1


def count_word(array: int, word: Any, start: int, stop: int) -> int:
    count = 0
    for at in range(start, stop, m.LANES):
        count += m.count_bits(_before(m.matches(m.beyond(array, at), word), stop - at))
    return count


def changes(one: int, other: int, start: int, stop: int) -> int:
    """A bit for each place from `start` where two arrays differ, for up to 60 places."""
    bits = 0
    for at in range(start, stop, m.LANES):
        differing = m.mismatches(m.beyond(one, at), m.beyond(other, at))
        bits |= _before(differing, stop - at) << at - start
    return bits


def search(sequence: Any, item: Any, start: int, stop: int) -> int:
    if m.is_found_by_word(sequence, item):
        return find_word(m.items(sequence), item, start, stop)
    return _search(sequence, item, start, stop)


@generic
def _search(sequence: Any, item: Any, start: int, stop: int) -> int:
    for index in range(start, stop):
        if m.item(sequence, index) == item:
            return index
    return -1


@method("index", tuple, range, *GROWING, bytes)
def index_of(sequence: Any, item: Any, start: Any = None, stop: Any = None) -> int:
    if m.is_a(sequence, BYTES, BYTEARRAY):
        return m.integer(m.run("index_in_text", sequence, item, start, stop))
    if m.is_known(sequence) and m.length(sequence) > 8 and start is None and stop is None:
        positions = m.compute(first_positions, sequence)
        if positions is not None and m.is_exact(m.run("code_of", item)):
            at = positions.get(item, -1)
            if at < 0:
                raise ValueError
            return m.integer(at)
    low, high = bounds_of(sequence, start, stop)
    if (at := search(sequence, m.built(item), low, high)) < 0:
        raise ValueError
    return m.integer(at)


def first_positions(sequence: Any) -> dict[Any, int] | None:
    """Runs while compiling: where each item of a constant is, if all are plain."""
    if not all(map(is_plain, sequence)):
        return None
    return {item: at for at, item in reversed(list(enumerate(sequence)))}


@method("count", tuple, range, *GROWING, bytes)
def count_of(sequence: Any, item: Any) -> int:
    if m.is_a(sequence, BYTES, BYTEARRAY):
        return m.integer(m.run("count_in_text", sequence, item))
    if m.is_found_by_word(sequence, item):
        return count_word(m.items(sequence), item, 0, m.length(sequence))
    return _count(sequence, m.built(item))


@generic
def _count(sequence: Any, item: Any) -> int:
    count = 0
    for index in range(m.length(sequence)):
        count += m.item(sequence, index) == item
    return count


def first_difference(a: Any, b: Any, count: int) -> int:
    left, right = m.items(a), m.items(b)
    for index in range(count):
        x, y = m.load(left, index), m.load(right, index)
        if x is not y and not x == y:  # noqa: SIM201
            return index
    return count


def at_least(source: Any, count: int) -> Any:
    """The items for an unpacking with a star."""
    if len(items := list(source)) < count:
        raise ValueError
    return items


@replaces(range)
def range_(first: Any, stop: Any = ABSENT, step: Any = 1) -> Any:
    if stop is ABSENT:
        return m.group(range, 0, m.integer(first), 1)
    if step == 0:
        raise ValueError
    return m.group(range, m.integer(first), m.integer(stop), m.integer(step))


def new_range(start: int, stop: int, step: int) -> Any:
    return m.collected(range, m.iterate(m.group(range, start, stop, step)))


def in_range(item: Any, start: int, stop: int, step: int) -> bool:
    if not m.is_int(item):
        return search(new_range(start, stop, step), item, 0, len(range(start, stop, step))) >= 0
    number = m.integer(item)
    inside = start <= number < stop if step > 0 else stop < number <= start
    return inside and (number - start) % step == 0


@replaces(tuple)
@takes_bag
def tuple_(source: Any = ()) -> Any:
    return m.as_tuple(tuple, source)


@method("__new__", tuple)
def new_tuple(cls: type, source: Any = ()) -> Any:
    return m.as_tuple(cls, source)


@replaces(list)
@takes_bag
def list_(source: Any = ABSENT) -> Any:
    return [] if source is ABSENT else m.collected(list, source)


@replaces(deque)
def deque_(iterable: Any = (), maxlen: Any = None) -> Any:
    m.require(maxlen is None, "a deque with a maxlen")
    return m.collected(deque, iterable)


def _bytes_of(source: Any) -> Any:
    """What a bytearray takes from an iterable. Unlike in `bytes(3)`, an int will not do."""
    m.require(not m.is_int(source), WRONG_TYPE)
    return bytes(source)


def _bytes_like(cls: type, source: Any) -> Any:
    if m.is_a(source, BYTES, BYTEARRAY):
        return m.collected(cls, source)
    m.require(not m.is_a(source, STR) and not m.defines(source, "__bytes__"), "bytes() of this")
    if m.is_int(source):
        if source < 0:
            raise ValueError
        items = [0] * source
    elif m.is_numpy(source):
        items = m.run("bytes_in_array", source)
    else:
        items = [byte(item) for item in source]
    return m.typed(made(m.class_number(cls), m.length(items), m.items(items)), cls)


@replaces(bytes)
def bytes_(source: Any = ()) -> Any:
    return _bytes_like(bytes, source)


@replaces(bytearray)
def bytearray_(source: Any = ()) -> Any:
    return _bytes_like(bytearray, source)
