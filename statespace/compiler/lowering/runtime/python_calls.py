"""A pure call outside the subset runs in CPython. Each thread remembers what it was told."""

import re
from typing import Any

import numpy as np

from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering import python_calls as tag
from statespace.compiler.lowering.dtypes import DTYPE
from statespace.compiler.lowering.library import METHODS, shared
from statespace.compiler.lowering.runtime import caching, codes, numbers, sequences
from statespace.compiler.lowering.runtime.text import LATIN

UNCHECKED = True
UNSENDABLE = (
    "a call of a library with a set or an object; give it numbers, strings, lists or tuples"
)
NO_ROOM = "a result of a library's function that is of a class which the rules seemed not to use"


def call_python(function: Any, /, *args: Any, **named: Any) -> Any:
    return _read(python_answer(function, *args, **named), [0])


def python_answer(function: Any, /, *args: Any, **named: Any) -> Any:
    number, reason, varying = m.python_call(function, *args, **named)
    answer = _answer(number, varying, caching.slot_for(call_python))
    m.require(answer is not None, reason)
    return answer


def call_remembered(function: Any, /, *args: Any, **named: Any) -> Any:
    """For a result of which nothing will be changed, so it need not be made anew."""
    return _kept(python_answer(function, *args, **named))


@shared
def _kept(answer: Any) -> Any:
    if not m.is_lasting(answer):
        return _read(answer, [0])
    slot, address = caching.slot_for(_kept), m.items(answer)
    table, position = caching.recall(slot, address)
    if position >= 0:
        return m.entry(table, position)
    return caching.remember(slot, address, _read(answer, [0]))


@shared
def _answer(number: int, arguments: Any, slot: int) -> Any:
    row = [number]
    _write(arguments, row)
    request = sequences.into_tuple(row)
    table, position = caching.recall(slot, request)
    if position >= 0:
        return m.entry(table, position)
    if (count := m.ask_python(request)) < 0:
        return None
    return caching.remember(slot, request, sequences.made(at.TUPLE, count, m.allocate(count)))


def _put(row: Any, first: int, second: int) -> None:
    sequences.push(row, first)
    sequences.push(row, second)


@shared
def _write(value: Any, row: list[int]) -> None:
    if m.is_int(value):
        _put(row, tag.INT, m.integer(value))
    elif value is None or value is Ellipsis or type(value) is bool:
        _put(
            row, tag.SINGLETON, 0 if value is None else 3 if value is Ellipsis else 1 + bool(value)
        )
    elif type(value) is tuple or type(value) is list or type(value) is bytes:
        kind = tag.TUPLE if type(value) is tuple else tag.LIST if type(value) is list else tag.BYTES
        _write_all(kind, m.sequence(value), row)
    elif type(value) is str:
        _put(row, tag.STR, m.length(value))
        for index in range(m.length(value)):
            sequences.push(row, codes.code_point(m.item(value, index)))
    elif type(value) is float:
        bits = numbers.bits_of(value)
        _put(row, tag.FLOAT, m.raw("shl", m.raw("lshr", bits, 32), 1))
        sequences.push(row, m.raw("lshr", m.raw("shl", bits, 32), 31))
    elif type(value) is slice:
        _write_all(tag.SLICE, (value.start, value.stop, value.step), row)
    elif type(value) is re.Match:
        _put(row, tag.MATCH, m.load_number(m.body(value), 0))
    elif type(value) is np.ndarray:
        _put(row, tag.ARRAY, m.load_number(m.body(value), DTYPE))
        _write(m.run("shape_of_array", value), row)
        _write(m.run("items_in_array", value), row)
    else:
        m.require(m.is_numpy(value) or type(value) is np.str_, UNSENDABLE)
        _put(row, tag.SCALAR, m.run("dtype_of_item", value))
        _write(m.run("unboxed", value), row)


def _write_all(kind: int, items: Any, row: Any) -> None:
    _put(row, kind, len(items))
    for item in items:
        _write(item, row)


def _next(answer: Any, cursor: Any) -> int:
    index = m.load_number(m.items(cursor), 0)
    m.store(m.items(cursor), 0, index + 1)
    return m.load_number(m.items(answer), index)


@shared
def _read(answer: Any, cursor: list[int]) -> Any:
    kind, number = _next(answer, cursor), _next(answer, cursor)
    if kind in (tag.INT, tag.SINGLETON):
        return number if kind == tag.INT else None if number == 0 else number == 2
    if kind == tag.FLOAT:
        m.require(m.exists(float), NO_ROOM)
        return numbers.boxed(m.raw("shl", number, 31) | m.raw("lshr", _next(answer, cursor), 1))
    if kind == tag.MATCH:
        m.require(m.exists(re.Match), NO_ROOM)
        match = m.new(m.class_number(re.Match), 1, 0, 1)
        m.store(m.body(match), 0, number)
        return match
    if kind in (tag.SCALAR, tag.ARRAY):
        m.require(m.exists(np.ndarray), NO_ROOM)
        first = _read(answer, cursor)
        if kind == tag.SCALAR:
            return m.run("boxed_item", first, number)
        return m.run("array_on", _read(answer, cursor), first, number, False)
    array = m.allocate(number)
    for index in range(number):
        item = LATIN[_next(answer, cursor)] if kind == tag.STR else _read(answer, cursor)
        m.store(array, index, item)
    if kind == tag.DICT:
        return dict(m.typed(sequences.made(at.TUPLE, number, array), tuple))
    m.require(kind != tag.SLICE and (kind != tag.BYTES or m.exists(bytes)), NO_ROOM)
    cls = at.STR if kind == tag.STR else at.LIST if kind == tag.LIST else at.BYTES
    return sequences.made(at.TUPLE if kind == tag.TUPLE else cls, number, array)


def _item_of_match(match: Any, group: Any) -> Any:
    return call_python(re.Match.group, match, group)


METHODS[re.Match, "__getitem__"] = _item_of_match
