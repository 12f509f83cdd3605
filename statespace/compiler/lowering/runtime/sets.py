"""Sets: a bit for each member of the universe, and a dict for any others."""

import sys
from collections.abc import Callable
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.emitter import EQUAL_MEMBERS
from statespace.compiler.lowering.library import (
    commutative,
    method,
    orderless,
    replaces,
    shared,
    takes_bag,
)
from statespace.compiler.lowering.memory import (
    CODE,
    EXTRA,
    FROZEN,
    FROZENSET,
    INDEX,
    ITEMS,
    LENGTH,
    MULTIPLIER,
    NO_CODE,
    ROOT,
    SET,
    SHIFT,
    UNORDERED,
    VIEW,
)
from statespace.compiler.lowering.runtime.codes import code_of, set_code
from statespace.compiler.lowering.runtime.sameness import same
from statespace.compiler.lowering.runtime.sequences import made, note_change
from statespace.compiler.lowering.runtime.tables import (
    empty_dict,
    erase,
    find,
    probe,
    put_privately,
)

UNCHECKED = True
SETS = (set, frozenset)
SUBSET_READS_AS = "and" if sys.version_info >= (3, 12) else "or"


def _bit(item: Any, code: Any) -> int:
    """The bit of a member of the universe, or -1."""
    if m.counted_members() and m.is_int(code) and 0 <= m.typed(code, int) < m.counted_members():
        return m.integer(m.typed(code, int))
    index, at = m.universe(INDEX), m.hash_slot(code, m.universe(MULTIPLIER), m.universe(SHIFT))
    seen = m.load(index, at)
    if seen is code and m.is_exact(code):
        return m.load_number(index, at + 1)
    return -1 if seen is m.tagged(0, NO_CODE) else probe(m.universe_object(), item, code)


def is_set(value: Any) -> bool:
    return m.is_a(value, SET, FROZENSET)


def _word(members: Any, index: int) -> int:
    return m.load_number(m.body(members), index)


def _place(bit: int) -> tuple[int, int]:
    """The word that holds a bit, and that bit alone."""
    return bit >> 6 if m.set_words() > 1 else 0, m.raw("shl", m.undoubled(1), bit & 63)


def _has_extra(members: Any) -> bool:
    return m.number(members, EXTRA) != 0


def _extra(members: Any) -> Any:
    return m.typed(m.field(members, EXTRA), dict)


def blank_set(cls: int) -> Any:
    members = m.new(cls, 0, 0, m.set_words())
    for index in range(m.set_words()):
        m.store(m.body(members), index, 0)
    return members


def empty_set(cls: type = set) -> Any:
    return m.typed(blank_set(m.class_number(cls)), cls)


def has(members: Any, item: Any) -> bool:
    code = set_code(item) if m.is_a(item, SET) else code_of(item)
    if (bit := _bit(item, code)) >= 0:
        index, mask = _place(bit)
        return _word(members, index) & mask != 0
    return _has_extra(members) and probe(_extra(members), item, code) >= 0


def include(members: Any, item: Any) -> None:
    if (bit := _bit(item, code_of(item))) < 0:
        return _include_extra(members, item)
    listed = m.load(m.universe(ITEMS), bit)  # a loop over the set will get this instead
    is_plain = type(listed) is type(item) and m.is_same_if_equal(item)
    m.require(is_plain or same(listed, item), EQUAL_MEMBERS)
    index, mask = _place(bit)
    word = _word(members, index)
    m.store(m.body(members), index, word | mask)
    return m.set_field(members, LENGTH, m.number(members, LENGTH) + (word & mask == 0))  # type: ignore[no-any-return]


@shared
def _include_extra(members: Any, item: Any) -> None:
    if not _has_extra(members):
        m.set_field(members, EXTRA, empty_dict())
    if (position := find(_extra(members), item)) >= 0:
        is_in_order = m.register(FROZEN) == m.register(ROOT)  # then the first one stays
        m.require(is_in_order or same(m.item(_extra(members), position), item), EQUAL_MEMBERS)
    else:
        put_privately(_extra(members), item, None)
        m.set_field(members, LENGTH, m.length(members) + 1)


@orderless
def include_all(members: Any, source: Any) -> None:
    if is_set(source):
        _absorb(members, source)
    else:
        for item in source:
            include(members, item)


@shared
def _absorb(members: Any, other: Any) -> None:
    for index in range(m.set_words()):
        gained = _word(other, index) ^ _word(other, index) & _word(members, index)
        m.store(m.body(members), index, _word(members, index) | gained)
        m.set_field(members, LENGTH, m.length(members) + m.count_bits(gained))
    if _has_extra(other):
        for item in _extra(other):
            _include_extra(members, item)


@shared
def members(source: Any) -> Any:
    """A set's members, which are unordered if there are several."""
    array, count, universe = m.allocate(m.length(source)), 0, m.universe(ITEMS)
    for index in range(m.set_words()):
        word = _word(source, index)
        while word:
            m.store(array, count, m.load(universe, 64 * index + m.lowest_bit(word)))
            word, count = word & m.raw("sub", word, 1), count + 1
    if _has_extra(source):
        m.copy_words(m.beyond(array, count), m.items(_extra(source)), len(_extra(source)))
    listed = made(VIEW, m.length(source), array)
    if m.length(source) > 1:
        m.set_field(listed, CODE, m.tagged(UNORDERED, NO_CODE))
    return listed


def _combined(a: Any, b: Any, bitwise: Callable[[int, int], int], keeps: int) -> Any:
    result, count = m.new(m.kind(a), 0, 0, m.set_words()), 0
    for index in range(m.set_words()):
        word = bitwise(_word(a, index), _word(b, index))
        m.store(m.body(result), index, word)
        count += m.count_bits(word)
    m.set_field(result, LENGTH, count)
    if _has_extra(a) or _has_extra(b):
        _combine_extras(result, a, b, keeps)
    return result


ONLY_FIRST, BOTH, ONLY_SECOND = 1, 2, 4


@shared
def _combine_extras(result: Any, a: Any, b: Any, keeps: int) -> None:
    if keeps == BOTH and m.length(b) < m.length(a):
        a, b = b, a
    if _has_extra(a):
        for item in _extra(a):
            if keeps & (BOTH if _is_extra(b, item) else ONLY_FIRST):
                _include_extra(result, item)
                if keeps == BOTH:  # Python may take either
                    m.require(same(item, m.item(_extra(b), find(_extra(b), item))), EQUAL_MEMBERS)
    if keeps & ONLY_SECOND and _has_extra(b):
        for item in _extra(b):
            if not _is_extra(a, item):
                _include_extra(result, item)


def _is_extra(members: Any, item: Any) -> bool:
    return _has_extra(members) and probe(_extra(members), item, code_of(item)) >= 0


@shared
def _union(a: Any, b: Any) -> Any:
    return _combined(a, b, lambda x, y: x | y, ONLY_FIRST | BOTH | ONLY_SECOND)


@shared
def _intersection(a: Any, b: Any) -> Any:
    return _combined(a, b, lambda x, y: x & y, BOTH)


@shared
def _difference(a: Any, b: Any) -> Any:
    return _combined(a, b, lambda x, y: x ^ x & y, ONLY_FIRST)


@shared
def _exclusive(a: Any, b: Any) -> Any:
    return _combined(a, b, lambda x, y: x ^ y, ONLY_FIRST | ONLY_SECOND)


OPERATIONS = {"or": _union, "and": _intersection, "sub": _difference, "xor": _exclusive}


def combine_sets(name: str, a: Any, b: Any) -> Any:
    result = OPERATIONS[name](a, b)
    return m.like(result, a) if name in ("and", "sub") else m.like(result, a, b)


@shared
def become(members: Any, other: Any) -> None:
    """Take over the members of a new set."""
    m.require_fresh(members)
    note_change(members)
    m.copy_words(m.body(members), m.body(other), m.set_words())
    m.set_field(members, LENGTH, m.length(other))
    m.set_field(members, EXTRA, m.field(other, EXTRA))


@shared
def is_subset(a: Any, b: Any) -> bool:
    for index in range(m.set_words()):
        if _word(a, index) & _word(b, index) != _word(a, index):
            return False
    return not _has_extra(a) or all(_is_extra(b, item) for item in _extra(a))


def new_set(source: Any, cls: type = set) -> Any:
    members = empty_set(cls)
    include_all(members, source)
    return members


def operand_for_view(left: Any) -> Any:
    """A set leaves `left | table.keys()` to the view, whose result is always a new `set`."""
    return new_set(left) if is_set(left) else left


def _as_set(source: Any) -> Any:
    return source if is_set(source) else new_set(source)


@replaces(set)
@takes_bag
def set_(source: Any = ()) -> Any:
    return new_set(source)


@replaces(frozenset)
@takes_bag
def frozenset_(source: Any = ()) -> Any:
    return new_set(source, frozenset)


@method("__new__", frozenset)
def new_frozenset(cls: type, source: Any = ()) -> Any:
    return new_set(source, cls)


@method("copy", *SETS)
def copy_set(source: Any) -> Any:
    copy = blank_set(m.kind(source))
    _absorb(copy, source)
    return m.like(copy, source)


def _operand(name: str, first: Any, other: Any) -> Any:
    return _common(first, other) if name == "and" and not is_set(other) else _as_set(other)


@orderless
def _common(members: Any, source: Any) -> Any:
    """As in Python, an iterator is read only until all the members have been met."""
    found = empty_set()
    for item in source:
        if has(members, item):
            include(found, item)
            if m.length(found) == m.length(members):
                break
    return found


@orderless
def _folded(name: str, first: Any, others: Any) -> Any:
    if m.is_unrolled(others) and len(others) == 1:
        return combine_sets(name, first, _operand(name, first, others[0]))
    result = copy_set(first)
    for other in others:
        result = combine_sets(name, result, _operand(name, result, other))
    return result


@method("union", *SETS)
@commutative
@takes_bag
def union(first: Any, *others: Any) -> Any:
    return _folded("or", first, others)


@method("intersection", *SETS)
@commutative
@takes_bag
def intersection(first: Any, *others: Any) -> Any:
    return _folded("and", first, others)


@method("difference", *SETS)
@commutative
@takes_bag
def difference(first: Any, *others: Any) -> Any:
    return _folded("sub", first, others)


@method("symmetric_difference", *SETS)
@takes_bag
def symmetric_difference(first: Any, other: Any) -> Any:
    return combine_sets("xor", first, _as_set(other))


@method("issubset", *SETS)
@takes_bag
def issubset(first: Any, other: Any) -> bool:
    return is_subset(first, _operand(SUBSET_READS_AS, first, other))


@method("issuperset", *SETS)
@takes_bag
def issuperset(first: Any, other: Any) -> bool:
    if is_set(other):
        return is_subset(other, first)
    return all(has(first, item) for item in other)


@method("isdisjoint", *SETS)
@takes_bag
def isdisjoint(first: Any, other: Any) -> bool:
    if is_set(other):
        return not m.length(_intersection(first, other))
    return not any(has(first, item) for item in other)


@method("add", set)
def add_member(members: Any, item: Any) -> None:
    m.require_fresh(members)
    count = m.number(members, LENGTH)
    include(members, item)
    if m.number(members, LENGTH) != count:
        note_change(members)


@method("update", set)
def update_set(members: Any, *sources: Any) -> None:
    if m.is_unrolled(sources):
        m.each(lambda source: _add_members(members, source), sources)
    else:
        for source in sources:
            _add_members(members, source)


def _add_members(members: Any, source: Any) -> None:
    if is_set(source):
        m.require_fresh(members)
        note_change(members)
        _absorb(members, source)
    else:
        for item in source:
            add_member(members, item)


@method("intersection_update", set)
def intersection_update(members: Any, *others: Any) -> None:
    become(members, _folded("and", members, others))


@method("difference_update", set)
def difference_update(members: Any, *others: Any) -> None:
    if m.is_unrolled(others):
        m.each(lambda other: _remove_members(members, other), others)
    else:
        become(members, _folded("sub", members, others))


def _remove_members(members: Any, other: Any) -> None:
    if m.is_object(other):
        become(members, combine_sets("sub", members, _as_set(other)))
    else:
        for item in other:  # which may read the set
            _exclude(members, item)


@method("symmetric_difference_update", set)
def symmetric_difference_update(members: Any, other: Any) -> None:
    become(members, symmetric_difference(members, other))


@method("clear", set)
def clear_set(members: Any) -> None:
    become(members, empty_set())


@shared
def _exclude(members: Any, item: Any) -> bool:
    m.require_fresh(members)
    if (bit := _bit(item, code_of(item))) >= 0:
        index, mask = _place(bit)
        if not _word(members, index) & mask:
            return False
        m.store(m.body(members), index, _word(members, index) ^ mask)
    elif _has_extra(members) and (position := find(_extra(members), item)) >= 0:
        erase(_extra(members), position)
    else:
        return False
    m.set_field(members, LENGTH, m.length(members) - 1)
    note_change(members)
    return True


@method("discard", set)
def discard(members: Any, item: Any) -> None:
    _exclude(members, item)


@method("remove", set)
def remove_member(members: Any, item: Any) -> None:
    if not _exclude(members, item):
        raise KeyError


@method("pop", set)
def pop_member(source: Any) -> Any:
    if not m.length(source):
        raise KeyError
    item = m.item(members(source), m.run("choose", m.length(source)))
    _exclude(source, item)
    return item
