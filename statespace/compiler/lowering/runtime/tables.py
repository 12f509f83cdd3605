"""Dicts: keys and values in the order of insertion, and a hash index of (code, position) pairs."""

from collections import Counter, OrderedDict, defaultdict
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.library import method, replaces, shared
from statespace.compiler.lowering.memory import (
    BODY,
    CLASS,
    CODE,
    DICT,
    DICT_SIZE,
    ERASED,
    FACTORY,
    INDEX,
    ITEMS,
    LENGTH,
    MULTIPLIER,
    NO_CODE,
    READ,
    SHIFT,
    UNORDERED,
    VACANT,
    VALUES,
    Marker,
    View,
)
from statespace.compiler.lowering.runtime.codes import code_of
from statespace.compiler.lowering.runtime.sequences import moved, note_change
from statespace.compiler.lowering.values import Form

UNCHECKED = True
ABSENT: Any = Marker.ABSENT
DICTS = (dict, defaultdict, Counter, OrderedDict)
GOLDEN = 0x1E3779B97F4A7C15
TRIES = 24  # multipliers for each size of index, in search of one without collisions


def _has_flag(table: Any, flag: int) -> bool:
    return m.payload(m.field(table, CODE)) & flag != 0


def _set_flag(table: Any, flag: int) -> None:
    m.set_field(table, CODE, m.tagged(m.payload(m.field(table, CODE)) | flag, NO_CODE))


def note_unordered(table: Any) -> None:
    """From now on, the order of its keys in Python is unknown."""
    _set_flag(table, UNORDERED)


def note_copied(table: Any) -> None:
    """A copy stands in for a view of this dict, so the dict must stay as it is."""
    _set_flag(table, READ)


def _change(table: Any) -> None:
    m.require_fresh(table)
    m.require(not _has_flag(table, READ), "changing a dict while a view of it is kept")


def _first_slot(table: Any, code: Any) -> int:
    return m.hash_slot(code, m.field(table, MULTIPLIER), m.number(table, SHIFT))


def _mask(table: Any) -> int:
    return (1 << 63 - m.number(table, SHIFT)) - 1


def find_coded(table: Any, key: Any, code: Any) -> int:
    """The position of a key, or -1."""
    index, at = m.number(table, INDEX), _first_slot(table, code)
    seen = m.load(index, at)
    if seen is code and m.is_exact(code):
        return m.load_number(index, at + 1)
    return -1 if seen is m.tagged(0, NO_CODE) else probe(table, key, code)


def find(table: Any, key: Any) -> int:
    return find_coded(table, key, code_of(key))


@shared
def probe(table: Any, key: Any, code: Any) -> int:
    index, at = m.number(table, INDEX), _first_slot(table, code)
    while (seen := m.load(index, at)) is not m.tagged(0, NO_CODE):
        if seen is code:
            position = m.load_number(index, at + 1)
            if m.is_exact(code) or (other := m.item(table, position)) is key or other == key:
                return position
        at = at + 2 & _mask(table)
    return -1


def _enter(table: Any, code: Any, position: int) -> int:
    """Enter a position in the index, and say how many full slots it had to pass."""
    index, at, steps = m.number(table, INDEX), _first_slot(table, code), 0
    while m.load(index, at) is not m.tagged(0, NO_CODE):
        at, steps = at + 2 & _mask(table), steps + 1
    m.store(index, at, code)
    m.store(index, at + 1, position)
    return steps


@shared
def _fill_index(table: Any, index: int, bits: int, multiplier: int) -> int:
    m.set_field(table, INDEX, index)
    m.set_field(table, SHIFT, 62 - bits)
    m.set_field(table, MULTIPLIER, multiplier)
    for at in range(1 << bits):
        m.store(index, 2 * at, m.tagged(0, NO_CODE))
    collisions = 0
    for position in range(m.length(table)):
        collisions += _enter(table, code_of(m.item(table, position)), position)
    return collisions


@shared
def index_constant(table: Any) -> None:
    """Index a dict that will never change; without collisions, if that is easy."""
    count, multiplier = m.length(table), GOLDEN
    least = (2 * count + 1).bit_length()
    most = least + 3 if count <= 256 else least + 1
    index = m.allocate(2 << most)
    for bits in range(least if count <= 256 else most, most + 1):
        for _ in range(TRIES if count <= 256 else 1):
            if not _fill_index(table, index, bits, multiplier):
                return
            multiplier = m.mixed(multiplier, GOLDEN)


@shared
def rebuild(table: Any) -> None:
    """Give a dict arrays of its own, with room to grow."""
    _make_room(table, m.length(table) + 4)


def _make_room(table: Any, wanted: int) -> None:
    count = m.length(table)
    bits = wanted.bit_length() + 1
    capacity = 1 << bits - 1
    m.set_field(table, ITEMS, moved(m.items(table), count, capacity))
    m.set_field(table, VALUES, moved(m.number(table, VALUES), count, capacity))
    m.set_field(table, VACANT, capacity - count)
    _fill_index(table, m.allocate(2 << bits), bits, GOLDEN)


def _take_entries(table: Any, source: Any) -> None:
    """Give a dict a copy of another's arrays, with their index if they have room to grow."""
    names = (LENGTH, ITEMS, VALUES, INDEX, MULTIPLIER, SHIFT, VACANT)
    m.each(lambda name: m.set_field(table, name, m.field(source, name)), names)
    if not (vacant := m.number(source, VACANT)):
        return rebuild(table)
    count, size = m.length(source), _mask(source) + 1
    m.set_field(table, ITEMS, moved(m.items(source), count, count + vacant))
    m.set_field(table, VALUES, moved(m.number(source, VALUES), count, count + vacant))
    return m.set_field(table, INDEX, moved(m.number(source, INDEX), size, size))  # type: ignore[no-any-return]


def _sharing(cls: int, model: Any, values: int) -> Any:
    """A dict on the keys and the index of one that does not change, until it gains a key."""
    table = m.new(cls, m.number(model, LENGTH), m.items(model), DICT_SIZE - BODY)
    m.each(lambda name: m.set_field(table, name, m.field(model, name)), (INDEX, MULTIPLIER, SHIFT))
    m.set_field(table, VALUES, values)
    m.set_field(table, VACANT, 0)
    m.set_field(table, FACTORY, None)
    return table


def new_literal(keys: tuple[Any, ...], values: tuple[Any, ...]) -> Any:
    array = (
        moved(m.items(values), len(keys), len(keys))
        if m.is_known(values) or not keys
        else m.items(values)
    )
    return m.typed(_sharing(DICT, m.compute(dict.fromkeys, keys), array), dict)


def empty_dict(cls: type = dict) -> Any:
    return m.typed(_sharing(m.class_number(cls), m.compute(dict), 0), cls)


@shared
def _add_entry(table: Any, key: Any, code: Any, value: Any) -> None:
    if not m.number(table, VACANT):
        rebuild(table)
    note_change(table)
    position = m.length(table)
    m.store(m.items(table), position, key)
    m.store(m.number(table, VALUES), position, value)
    m.set_field(table, LENGTH, position + 1)
    m.set_field(table, VACANT, m.number(table, VACANT) - 1)
    _enter(table, code, position)


@shared
def put(table: Any, key: Any, value: Any) -> None:
    _change(table)
    put_privately(table, key, value)


def put_privately(table: Any, key: Any, value: Any) -> None:
    """For a dict that is known to be free to change."""
    code = code_of(key)
    if (position := find_coded(table, key, code)) < 0:
        _add_entry(table, key, code, value)
    else:
        m.store(m.number(table, VALUES), position, value)


@shared
def erase(table: Any, position: int) -> None:
    _change(table)
    note_change(table)
    if not m.number(table, VACANT):
        rebuild(table)
    index, count = m.number(table, INDEX), m.length(table) - 1
    for at in range(0, _mask(table), 2):
        entered = m.load_number(index, at + 1)  # in an empty slot it means nothing
        if entered == position and m.load(index, at) is not m.tagged(0, NO_CODE):
            m.store(index, at, m.tagged(0, ERASED))
        m.store(index, at + 1, entered - (entered > position))
    for array in m.items(table), m.number(table, VALUES):
        m.copy_words(m.beyond(array, position), m.beyond(array, position + 1), count - position)
    m.set_field(table, LENGTH, count)


@method("copy", *DICTS)
def copy_dict(table: Any) -> Any:
    return m.same_class(_copy_dict(table), table)


@shared
def _copy_dict(table: Any) -> Any:
    count = m.length(table)
    copy = _sharing(m.number(table, CLASS), table, moved(m.number(table, VALUES), count, count))
    m.set_field(copy, FACTORY, m.field(table, FACTORY))
    if m.number(table, VACANT):
        _take_entries(copy, table)
    if _has_flag(table, UNORDERED):
        note_unordered(copy)
    return copy


def lookup(table: Any, key: Any) -> Any:
    if (position := find(table, key)) >= 0:
        return m.entry(table, position)
    if type(table) is Counter:
        return 0
    if type(table) is defaultdict:
        return _default_for(table, key)
    raise KeyError


@shared
def _default_for(table: Any, key: Any) -> Any:
    factory = m.field(table, FACTORY)
    if factory is None:
        raise KeyError
    put(table, key, value := factory())
    return value


@method("get", dict)
def get(table: Any, key: Any, default: Any = None) -> Any:
    position = find(table, key)
    return default if position < 0 else m.entry(table, position)


@method("setdefault", dict, OrderedDict)
def set_default(table: Any, key: Any, default: Any = None) -> Any:
    if (position := find(table, key)) >= 0:
        return m.entry(table, position)
    put(table, key, default)
    return default


@method("pop", dict, OrderedDict)
def pop_key(table: Any, key: Any, default: Any = ABSENT) -> Any:
    if (position := find(table, key)) < 0:
        if default is ABSENT:
            raise KeyError
        return default
    value = m.entry(table, position)
    erase(table, position)
    return value


@method("popitem", dict)
def pop_item(table: Any) -> Any:
    if (last := m.length(table) - 1) < 0:
        raise KeyError
    if _has_flag(table, UNORDERED):
        last = m.run("choose", m.length(table))
    pair = m.item(table, last), m.entry(table, last)
    erase(table, last)
    return pair


@method("clear", dict, OrderedDict)
def clear_dict(table: Any) -> None:
    _change(table)
    note_change(table)
    m.set_field(table, LENGTH, 0)
    rebuild(table)


@method("update", dict, OrderedDict)
def put_all(table: Any, source: Any = (), /, **more: Any) -> None:
    if m.is_a(source, DICT):
        put_entries(table, source)
    elif m.defines(source, "keys"):
        for key in m.special("keys", source):
            put(table, key, source[key])
    else:
        if type(source) is tuple and m.length(source) > 8 and not m.length(table):
            _change(table)
            _make_room(table, m.length(source))
        for key, value in source:
            put(table, key, value)
    if more:
        put_entries(table, more)


@shared
def put_entries(table: Any, source: Any) -> None:
    if m.length(source) and not m.length(table):
        _change(table)
        note_change(table)
        _take_entries(table, source)
    else:
        for position in range(m.length(source)):
            put(table, m.item(source, position), m.entry(source, position))
    if m.length(source) > 1 and _has_flag(source, UNORDERED):
        note_unordered(table)


def merge_keywords(table: Any, more: Any) -> None:
    count = len(table) + len(more)
    put_all(table, more)
    m.require(len(table) == count, "a keyword that is given twice")


def take_keyword(table: Any, name: str, default: Any = ABSENT) -> Any:
    m.require(default is not ABSENT or name in table, "a call with the wrong arguments")
    return pop_key(table, name, default)


@method("keys", dict, OrderedDict)
def keys(table: Any) -> Any:
    return m.group(Form.KEYS, table)


@method("values", dict, OrderedDict)
def values(table: Any) -> Any:
    return m.group(Form.VALUES, table)


@method("items", dict, OrderedDict)
def items(table: Any) -> Any:
    return m.group(Form.ITEMS, table)


def copy_keys(table: Any) -> Any:
    note_copied(table)
    return m.collected(View, keys(table))


def copy_values(table: Any) -> Any:
    note_copied(table)
    return m.collected(View, values(table))


def copy_items(table: Any) -> Any:
    note_copied(table)
    return m.collected(View, items(table))


@replaces(dict)
def dict_(source: Any = (), /, **more: Any) -> Any:
    if (owner := m.owner_of(source)) is not None:
        source = m.run("attribute_dict", owner)
    if type(source) is dict and not more:
        return m.typed(_copy_dict(source), dict)
    table = empty_dict()
    put_all(table, source, **more)
    return table


@method("fromkeys", dict)
def from_keys(source: Any, value: Any = None) -> Any:
    return {key: value for key in source}  # noqa: C420


@replaces(OrderedDict)
def ordered_dict(source: Any = ()) -> Any:
    table = empty_dict(OrderedDict)
    table.update(source)
    return table


@replaces(defaultdict)
def defaultdict_(factory: Any = None, source: Any = ()) -> Any:
    table = empty_dict(defaultdict)
    m.set_field(table, FACTORY, factory)
    put_all(table, source)
    return table


@shared
def equal_dicts(a: Any, b: Any) -> bool:
    m.require(type(a) is not OrderedDict or type(b) is not OrderedDict, "comparing OrderedDicts")
    if type(a) is Counter and type(b) is Counter:
        return all(a[key] == b[key] for key in a) and all(a[key] == b[key] for key in b)
    for position in range(m.length(a)):
        other = find(b, m.item(a, position))
        if other < 0 or not m.entry(a, position) == m.entry(b, other):  # noqa: SIM201
            return False
    return m.length(a) == m.length(b)
