"""Give up on a value that packing would change: one with an alias, or with a stale cache."""

from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.aliasing import ALIASED, is_mutable, is_value_class
from statespace.compiler.lowering.classes import STALE, cached_getter, is_record, lazy_method
from statespace.compiler.lowering.dtypes import OWNER
from statespace.compiler.lowering.library import shared
from statespace.compiler.lowering.memory import (
    BYTEARRAY,
    DEQUE,
    DICT,
    FROZENSET,
    LIST,
    OBJECT,
    ROOT,
    SET,
    TUPLE,
    Marker,
)
from statespace.compiler.lowering.runtime import objects, sequences, sets
from statespace.compiler.lowering.runtime.sameness import DEEPEST, TOO_DEEP, same

UNCHECKED = True


def require_no_aliases(value: Any) -> None:
    if m.copies_deeply():
        _visit(value, [], 0)


def _is_packed(record: Any) -> Any:
    return m.compute(is_value_class, type(record))


def _can_change(record: Any) -> Any:
    return m.compute(is_mutable, type(record))


@shared
def _visit(value: Any, seen: list[Any], depth: int) -> None:
    m.require(depth < DEEPEST, TOO_DEEP)
    can_change = m.is_a(value, LIST, BYTEARRAY, DEQUE, DICT, SET)
    if m.is_a(value, OBJECT) and m.is_numpy(value):
        return _visit(m.load(m.body(value), OWNER), seen, depth)
    if m.is_a(value, OBJECT):
        if not (m.defines(value, "__eq__") and m.by_class(value, is_record, _is_packed, ALIASED)):
            return
        can_change = m.by_class(value, is_record, _can_change, ALIASED)
    if can_change:
        m.require(sequences.find_word(m.items(seen), value, 0, m.length(seen)) < 0, ALIASED)
        sequences.push(seen, value)
    if m.is_a(value, SET, FROZENSET, DICT):
        keys = value if m.is_a(value, DICT) else sets.members(value)
        _visit_all(m.items(keys), m.length(keys), seen, depth)
    if m.is_a(value, TUPLE, LIST, DEQUE, DICT):
        array, count = objects.contents_of(value)
        _visit_all(array, count, seen, depth)
    elif m.is_a(value, OBJECT):
        m.by_class(value, is_record, lambda known: _visit_fields(known, seen, depth), ALIASED)


def _visit_all(array: int, count: int, seen: list[Any], depth: int) -> None:
    for at in range(count):
        if not m.is_int(item := m.load(array, at)):
            _visit(item, seen, depth + 1)


def _visit_fields(record: Any, seen: list[Any], depth: int) -> None:
    names = m.attribute_names(type(record))
    skipped = m.compute(cache_places, type(record), names, m.lazy_fields(type(record)))
    for at in range(len(names)):
        if at not in skipped:
            _visit_all(m.beyond(m.body(record), at), 1, seen, depth)


def cache_places(cls: type, names: tuple[str, ...], lazy: tuple[str, ...]) -> tuple[int, ...]:
    """Runs while compiling."""
    return tuple(at for at, name in enumerate(names) if name in lazy or cached_getter(cls, name))


def filler_of(cls: type, name: str) -> object:
    """Runs while compiling."""
    return cached_getter(cls, name) or lazy_method(cls, name)


def require_current_caches(record: Any) -> None:
    """Packing empties caches. So those of a new instance must hold what they would get again."""
    cls = type(record)
    names, lazy = m.attribute_names(cls), m.lazy_fields(cls)
    places = m.compute(cache_places, cls, names, lazy)

    def empty(at: int) -> Any:
        return None if names[at] in lazy else Marker.UNBOUND

    def check(at: int) -> None:
        held = m.load(m.body(record), at)
        if held is not empty(at) and m.typed(record, int) > m.register(ROOT):
            copy = objects.clone(record)
            m.each(lambda place: m.store(m.body(copy), place, empty(place)), places)
            m.require(same(held, m.compute(filler_of, cls, names[at])(copy)), STALE)

    if places:
        m.each(check, places)
