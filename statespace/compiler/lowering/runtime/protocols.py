"""Operators, beyond the cases that the compiler emits in place. Each tries the kinds in turn."""

from collections import Counter
from typing import Any

import numpy as np

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import special_method
from statespace.compiler.lowering.emitter import WRONG_TYPE
from statespace.compiler.lowering.library import generic, orderless, shared
from statespace.compiler.lowering.memory import (
    BYTEARRAY,
    BYTES,
    DEQUE,
    DICT,
    FLOAT,
    FROZENSET,
    ITERATOR,
    LIST,
    OBJECT,
    PARTIAL,
    RANGE,
    SET,
    SMALL_TUPLE,
    STR,
    TUPLE,
    VIEW,
    WHOLE,
    Foreign,
)
from statespace.compiler.lowering.operators import NAMES
from statespace.compiler.lowering.runtime import (
    codes,
    counters,
    formatting,
    numbers,
    sequences,
    sets,
    tables,
    text,
)
from statespace.compiler.lowering.runtime.sets import is_set

MIXED_SUBCLASSES = "an operator between two classes that may each supply it"
MIXED_DICTS = "`|` between different classes of dict; use update"


def _is_sequence(value: Any) -> bool:
    return m.is_a(value, TUPLE, LIST, STR, BYTES, BYTEARRAY, RANGE, DEQUE)


def _is_growing(value: Any) -> bool:
    return m.is_a(value, LIST, BYTEARRAY, DEQUE)


def _are_alike(a: Any, b: Any) -> bool:
    """Whether these are sequences that can be joined or compared."""
    if m.is_a(a, BYTES, BYTEARRAY):
        return m.is_a(b, BYTES, BYTEARRAY)
    return _is_sequence(a) and m.kind(a) == m.kind(b)


def is_foreign(value: Any) -> bool:
    return type(value) is Foreign or type(value) is slice or type(value) is np.ndarray


def _keeps_class(a: Any, b: Any) -> bool:
    """Whether `a | b` has the class of `a`, for dicts that are not both Counters."""
    return type(a) is not Counter and (type(a) is not dict or type(b) is dict or type(b) is Counter)


def _overloaded(forward: str, backward: str, a: Any, b: Any) -> Any:
    if m.is_asked_first(forward, backward, a, b):
        result = m.special(backward, b, a)
        return m.special(forward, a, b) if result is NotImplemented else result
    if (result := m.special(forward, a, b)) is not NotImplemented:
        return result
    if _is_own(b, backward) and m.kind(a) == m.kind(b) and not m.defines(a, forward):
        # The method that `a` inherits comes first, unless `b` is of a subclass.
        if type(a) is type(b):
            return NotImplemented
        m.require(type(a) is tuple or type(a) is str or type(a) is frozenset, MIXED_SUBCLASSES)
    return m.special(backward, b, a)


def _is_own(value: Any, name: str) -> bool:
    """Whether a subclass of a built-in container has this method of its own."""
    return m.defines(value, name) and m.is_a(value, TUPLE, STR, FROZENSET)


def _operate(name: str, forward: str, backward: str, a: Any, b: Any) -> Any:
    is_repeat = name == "mul" and (_is_sequence(a) or _is_sequence(b))
    is_repeat = is_repeat and (m.is_a(a, WHOLE) or m.is_a(b, WHOLE))
    if m.is_numpy(a) and not is_repeat:
        return m.run("numpy_operation", name, a, b)
    if (own := _overloaded(forward, backward, a, b)) is not NotImplemented:
        return own
    if m.is_numpy(b) and not (is_repeat or (name == "mod" and m.is_a(a, STR))):
        return m.run("numpy_operation", name, a, b)
    if name in ("or", "and", "sub", "xor") and is_set(a):
        m.require(is_set(b), WRONG_TYPE)
        return sets.combine_sets(name, a, b)
    if name == "add" and _is_sequence(a):
        m.require(_are_alike(a, b) and not m.is_a(a, RANGE), WRONG_TYPE)
        return m.like(sequences.joined(a, b), a, b)
    if name == "mul" and _is_sequence(a):
        return m.like(sequences.repeated(a, b), a)
    if name == "mul" and _is_sequence(b):
        return m.like(sequences.repeated(b, a), b)
    if name in ("add", "sub", "or", "and") and counters.are_counters(a, b):
        return counters.combine_counts(name, a, b)
    if name == "or" and m.is_a(a, DICT):
        m.require(m.is_a(b, DICT), WRONG_TYPE)
        m.require(_keeps_class(a, b), MIXED_DICTS)
        merged = tables.copy_dict(a)
        tables.put_entries(merged, b)
        return merged
    if name == "mod" and m.is_known(a) and m.is_a(a, STR):
        return formatting.fill_percents(a, b)
    return numbers.arithmetic(name, a, b)


def _operate_in_place(name: str, own_name: str, a: Any, b: Any) -> Any:
    """The changed operand, or NotImplemented if it cannot change."""
    if (own := m.special(own_name, a, b)) is not NotImplemented:
        return own
    if type(a) is np.ndarray:
        m.run("numpy_in_place", name, a, b)
    elif name == "add" and _is_growing(a):
        m.require(not m.is_numpy(b), "adding an array to a list in place; use extend")
        m.require(not m.is_a(a, BYTEARRAY) or _are_alike(a, b), WRONG_TYPE)
        sequences.extend(a, b)
    elif name == "mul" and _is_growing(a):
        sequences.splice(a, 0, m.length(a), sequences.repeated(a, b))
    elif name == "or" and m.is_a(a, SET) and is_set(b):
        sets.update_set(a, b)
    elif name in ("and", "sub", "xor") and m.is_a(a, SET) and is_set(b):
        sets.become(a, sets.combine_sets(name, a, b))
    elif name in ("add", "sub", "or", "and") and counters.are_counters(a, b):
        counts = counters.combine_counts(name, a, b)
        tables.clear_dict(a)
        tables.put_entries(a, counts)
    elif name == "or" and m.is_a(a, DICT):
        m.require(type(a) is not Counter, MIXED_DICTS)
        tables.put_all(a, b)
    else:
        return NotImplemented
    return a


def _operator(name: str) -> dict[str, Any]:
    forward, backward, own_name = f"__{name}__", f"__r{name}__", f"__i{name}__"

    @generic
    def operate(a: Any, b: Any) -> Any:
        return _operate(name, forward, backward, a, b)

    @generic
    def operate_in_place(a: Any, b: Any) -> Any:
        changed = _operate_in_place(name, own_name, a, b)
        return operate(a, b) if changed is NotImplemented else changed

    return {f"{name}_": operate, f"i{name}_": operate_in_place}


OPERATORS = {key: each for name in NAMES.values() for key, each in _operator(name).items()}


@generic
def neg_(a: Any) -> Any:
    if m.is_numpy(a):
        return m.run("numpy_negative", a)
    if (own := m.special("__neg__", a)) is not NotImplemented:
        return own
    return a * -1 if m.is_a(a, FLOAT) else 0 - a


@generic
def pos_(a: Any) -> Any:
    if type(a) is Counter:
        return a + Counter()
    m.require(numbers.is_number(a) or m.is_numpy(a), WRONG_TYPE)
    return m.run("numpy_negative", -a) if m.is_numpy(a) else a * 1


@generic
def invert_(a: Any) -> Any:
    if m.is_numpy(a):
        return m.run("numpy_inverse", a)
    if (own := m.special("__invert__", a)) is not NotImplemented:
        return own
    m.require(not m.is_a(a, FLOAT), WRONG_TYPE)
    return -1 - a


def _as_bool(own: Any) -> bool:
    """Python hands on whatever the game's own comparison gives, and refuses such a `__bool__`."""
    m.require(
        type(own) is bool, "a comparison or a __bool__ that gives something other than a bool"
    )
    return bool(own)


@shared
def equal(a: Any, b: Any) -> bool:
    if (own := _overloaded("__eq__", "__eq__", a, b)) is not NotImplemented:
        return _as_bool(own)
    return _equal_as_built_ins(a, b)


def _equal_as_built_ins(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if _are_alike(a, b):
        count = m.length(a)
        return count == m.length(b) and sequences.first_difference(a, b, count) == count
    if is_set(a) and is_set(b):
        return m.length(a) == m.length(b) and sets.is_subset(a, b)
    if m.is_a(a, DICT) and m.is_a(b, DICT):
        return tables.equal_dicts(a, b)
    m.require(
        not (is_foreign(a) or is_foreign(b) or m.is_a(a, VIEW) or m.is_a(b, VIEW)), WRONG_TYPE
    )
    return numbers.is_number(a) and numbers.is_number(b) and numbers.compare_numbers("eq", a, b)


@shared
def unequal(a: Any, b: Any) -> bool:
    if m.defines(b, "__ne__") and not m.defines(a, "__ne__"):  # then `a.__eq__` may come first
        m.require(not (m.is_a(a, OBJECT) and m.defines(a, "__eq__")), MIXED_SUBCLASSES)
    if (own := _overloaded("__ne__", "__ne__", a, b)) is not NotImplemented:
        return _as_bool(own)
    if _is_own(a, "__eq__") or _is_own(b, "__eq__"):  # it has no part in a tuple's `!=`
        m.require(not (m.is_a(a, OBJECT) or m.is_a(b, OBJECT)), MIXED_SUBCLASSES)
        return not _equal_as_built_ins(a, b)
    return not a == b  # noqa: SIM201


def _precedes(name: str, a: Any, b: Any, is_mirrored: bool) -> bool:
    """`a < b` or `a <= b`, for the basic classes. If it was `b > a`, the items are asked that."""
    x, y = m.stored_code(a), m.stored_code(b)
    if m.has_tag(x, SMALL_TUPLE) and m.has_tag(y, SMALL_TUPLE):
        return m.payload(x) < m.payload(y) or (name == "le" and x is y)
    if _are_alike(a, b):
        count = min(m.length(a), m.length(b))
        if (at := sequences.first_difference(a, b, count)) == count:
            return m.length(a) < m.length(b) + (name == "le")
        x, y = m.item(a, at), m.item(b, at)
        if m.is_a(a, STR) or m.beyond_latin(x) | m.beyond_latin(y) == 0:
            return codes.code_point(x) < codes.code_point(y)
        if is_mirrored:
            return bool(y > x if name == "lt" else y >= x)
        return bool(x < y if name == "lt" else x <= y)
    if is_set(a) and is_set(b):
        m.set_register(PARTIAL, 1)
        return m.length(a) < m.length(b) + (name == "le") and sets.is_subset(a, b)
    if counters.are_counters(a, b):
        m.set_register(PARTIAL, 1)
        return not a - b and (name == "le" or a != b)
    return numbers.compare_numbers(name, a, b)


@shared
def _less(a: Any, b: Any, is_mirrored: bool) -> bool:
    return _precedes("lt", a, b, is_mirrored)


@shared
def _at_most(a: Any, b: Any, is_mirrored: bool) -> bool:
    return sets.is_subset(a, b) if is_set(a) and is_set(b) else _precedes("le", a, b, is_mirrored)


def _partial(own: Any) -> bool:
    """The game's own `<` need not put its values in one line, as sorting would assume."""
    m.set_register(PARTIAL, 1)
    return _as_bool(own)


@generic
def lt_(a: Any, b: Any) -> bool:
    own = _overloaded("__lt__", "__gt__", a, b)
    return _less(a, b, False) if own is NotImplemented else _partial(own)


@generic
def le_(a: Any, b: Any) -> bool:
    own = _overloaded("__le__", "__ge__", a, b)
    return _at_most(a, b, False) if own is NotImplemented else _as_bool(own)


@generic
def gt_(a: Any, b: Any) -> bool:
    own = _overloaded("__gt__", "__lt__", a, b)
    return _less(b, a, True) if own is NotImplemented else _partial(own)


@generic
def ge_(a: Any, b: Any) -> bool:
    own = _overloaded("__ge__", "__le__", a, b)
    return _at_most(b, a, True) if own is NotImplemented else _as_bool(own)


@generic
def own_truth(value: Any) -> bool:
    if m.defines(value, "__bool__"):
        return _as_bool(m.special("__bool__", value))
    return m.is_a(value, ITERATOR) or own_length(value) != 0


@generic
def own_length(value: Any) -> int:
    if (count := m.integer(m.special("__len__", value))) < 0:
        raise ValueError
    return count


def own_item(container: Any, key: Any) -> Any:
    own = m.special("__getitem__", container, key)
    m.require(own is not NotImplemented, WRONG_TYPE)
    return own


@generic
def getitem(container: Any, key: Any) -> Any:
    if m.defines(container, "__getitem__"):
        return own_item(container, key)
    if m.is_a(container, DICT):
        return tables.lookup(container, key)
    m.require(_is_sequence(container), WRONG_TYPE)
    if type(key) is slice:
        return sequences.sliced(container, key.start, key.stop, key.step)
    return m.item(container, sequences.within(container, m.integer(key)))


def store_item(container: Any, key: Any, value: Any) -> None:
    if m.is_a(container, LIST) and m.is_int(key):
        sequences.store_at(m.typed(container, list), m.integer(key), value)
    elif type(key) is slice and _is_growing(container):
        sequences.store_slice(container, key, value)
    else:
        _store_item(container, key, value)


@generic
def _store_item(container: Any, key: Any, value: Any) -> None:
    if m.is_a(container, DICT):
        tables.put(container, key, value)
    elif _is_growing(container):
        sequences.store_at(container, m.integer(key), value)
    else:
        m.require(m.special("__setitem__", container, key, value) is None, WRONG_TYPE)


def delete_item(container: Any, key: Any) -> None:
    if m.is_a(container, DICT):
        tables.pop_key(container, key, None if type(container) is Counter else tables.ABSENT)
        return
    m.require(_is_growing(container), WRONG_TYPE)
    if type(key) is slice:
        m.require(key.step is None, "deleting a slice with a step")
        sequences.store_slice(container, key, ())
    else:
        sequences.pop(container, key)


@generic
def contains(container: Any, item: Any) -> bool:
    if (own := m.special("__contains__", container, item)) is not NotImplemented:
        return bool(own)
    if is_set(container):
        return sets.has(container, item)
    if m.is_a(container, DICT):
        return tables.find(container, item) >= 0
    if m.is_a(container, STR, BYTES, BYTEARRAY):
        return text.find_in_text(container, item) >= 0
    if m.is_known(container) and m.is_a(container, TUPLE, LIST):
        positions = m.compute(sequences.first_positions, container)
        if positions is not None and m.is_exact(code := m.stored_code(item)):
            return tables.find_coded(positions, item, code) >= 0
    items = m.in_any_order(container)
    return sequences.search(items, m.built(item), 0, m.length(items)) >= 0


@orderless
def occurs(source: Any, item: Any) -> bool:
    for other in source:  # noqa: SIM110
        if other == item:
            return True
    return False


@shared
def listed(source: Any) -> Any:
    """The items of an iterable that is not a sequence. They may be unordered."""
    if type(source) is np.ndarray:
        return m.run("rows_of_array", source, True)
    if m.defines(source, "__iter__"):
        source = m.by_class(source, is_iterable, m.run_ahead, WRONG_TYPE)
    if is_set(source):
        return sets.members(source)
    if m.is_a(source, DICT):
        return source
    m.require(m.is_a(source, ITERATOR), "a loop over an object that is no container")
    return sequences.take_all(source)


def is_iterable(cls: type) -> bool:
    return special_method(cls, "__iter__") is not None and cls is not np.ndarray


def match_keys(subject: Any, keys: tuple[Any, ...]) -> Any:
    if not all(m.each(lambda key: key in subject, keys)):
        return None
    return m.each(lambda key: subject[key], keys)


def match_class(subject: Any, cls: type, names: tuple[str, ...]) -> Any:
    if not isinstance(subject, cls):
        return None
    return m.each(lambda name: getattr(subject, name) if name else subject, names)
