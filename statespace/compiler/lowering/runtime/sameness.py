"""Whether no rule could tell two values apart. Unlike `==`, this knows 1 from True."""

from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import is_cache, is_record
from statespace.compiler.lowering.library import shared
from statespace.compiler.lowering.memory import (
    CLASS,
    DICT,
    EXTRA,
    FLOAT,
    FROZENSET,
    OBJECT,
    SET,
    STR,
    VIEW,
    WIDE,
)

UNCHECKED = True
DEEPEST = 40
TOO_DEEP = "a value that is nested this deeply"


def same(a: Any, b: Any) -> bool:
    return _same(a, b, 0)


def _same(a: Any, b: Any, depth: int) -> bool:
    a, b = m.typed(a, None), m.typed(b, None)
    return a is b or _same_objects(a, b, depth + 1)


@shared
def _same_objects(a: Any, b: Any, depth: int) -> bool:
    if m.is_int(a) or m.is_int(b) or m.number(a, CLASS) != m.number(b, CLASS):
        return False
    if m.length(a) != m.length(b):
        return False
    m.require(depth < DEEPEST, TOO_DEEP)
    if m.kind(a) < VIEW:
        if m.is_a(a, STR) and m.length(a) == 1 and m.item(a, 0) is a:  # a character exists once
            return False
        return all(_same(m.item(a, at), m.item(b, at), depth) for at in range(m.length(a)))
    if m.is_a(a, SET, FROZENSET):
        others = m.field(a, EXTRA)
        return m.run("is_subset", a, b) and (m.is_int(others) or _has_keys(others, b, depth))
    if m.is_a(a, DICT):
        return _same_dicts(a, b, depth)
    if m.is_numpy(a) and not m.is_a(a, FLOAT):
        return bool(m.run("are_same_in_numpy", a, b))
    if m.is_a(a, FLOAT):
        return m.load(m.body(a), 0) is m.load(m.body(b), 0)
    if m.is_a(a, WIDE):
        return m.wide_test("eq", a, b)
    if not m.is_a(a, OBJECT) or (m.is_lasting(a) and not m.defines(a, "__eq__")):
        return False
    compare = lambda known: same_attributes(known, b, (), depth)  # noqa: E731
    return bool(m.by_class(a, is_record, compare, TOO_DEEP))


def _has_keys(table: Any, members: Any, depth: int) -> bool:
    """Whether a set's members that have no bit are the same as their equals in a dict."""
    others = m.field(members, EXTRA)
    for at in range(m.length(table)):
        key = m.item(table, at)
        if not _same(key, m.item(others, m.run("find", others, key)), depth):
            return False
    return True


def _same_dicts(a: Any, b: Any, depth: int) -> bool:
    if (is_unordered := m.is_unordered(a)) != m.is_unordered(b):
        return False
    for at in range(m.length(a)):
        other = m.run("find", b, m.item(a, at)) if is_unordered else at
        if other < 0 or not _same(m.item(a, at), m.item(b, other), depth):
            return False
        if not _same(m.entry(a, at), m.entry(b, other), depth):
            return False
    return True


def stored_places(cls: type, names: tuple[str, ...], skipped: tuple[str, ...]) -> tuple[int, ...]:
    """Runs while compiling: where an instance keeps the attributes that are not caches."""
    return tuple(at for at, n in enumerate(names) if n not in skipped and not is_cache(cls, n))


def same_attributes(a: Any, b: Any, skipped: tuple[str, ...], depth: int) -> bool:
    """For two instances of one class, which is known for the first."""
    places = m.compute(stored_places, type(a), m.attribute_names(type(a)), skipped)
    return all(_same(m.load(m.body(a), at), m.load(m.body(b), at), depth) for at in places)
