"""Instances: making, copying and inspecting them; and `operator`."""

import copy
import dataclasses
import functools
import operator
import typing
from enum import Enum, Flag
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import (
    STALE,
    has_cached_properties,
    is_record,
    lookup,
    members_of,
    special_method,
)
from statespace.compiler.lowering.library import (
    METHODS,
    STAND_INS,
    generic,
    method,
    replaces,
    shared,
    takes_bag,
)
from statespace.compiler.lowering.memory import (
    BYTEARRAY,
    CLASS,
    DEQUE,
    DICT,
    EXTRA,
    FACTORY,
    FROZENSET,
    ITEMS,
    ITERATOR,
    LIST,
    OBJECT,
    ROOT,
    SET,
    SMALL_TUPLE,
    TUPLE,
    VALUES,
    VIEW,
    Marker,
)
from statespace.compiler.lowering.runtime.sameness import same
from statespace.compiler.lowering.runtime.sequences import copied
from statespace.compiler.lowering.runtime.sets import copy_set
from statespace.compiler.lowering.runtime.tables import copy_dict, note_unordered, rebuild
from statespace.compiler.lowering.values import Form, Unsupported
from statespace.core.adapters.conversions import count_fields, factory_of
from statespace.core.reflection.fingerprint import library_of
from statespace.frontend.bytecode import translate

ABSENT: Any = Marker.ABSENT
NOT_A_RECORD = "a call that needs an instance of one of the game's own classes, on another object"
IDENTITY = "`is` on equal values that need not be one object"
OWN_MEMO = "a use of deepcopy's memo; only pass it on, or leave out __deepcopy__"
UNKNOWN_FIELD = "a field that the class does not have"

STAND_INS[functools.partial] = m.partial_of


@replaces(object.__new__)
def new_instance(cls: type) -> Any:
    return m.blank(cls)


@replaces(object.__init__)
def initialise(instance: Any) -> None:
    pass


@replaces(bool)
@takes_bag
def bool_(value: Any = False) -> bool:
    return True if value else False  # noqa: SIM210


@replaces(type)
def type_(value: Any) -> Any:
    return m.class_value(value)


def is_any_class(cls: type) -> bool:
    return True


def class_object(value: Any) -> Any:
    return m.by_class(value, is_any_class, type, NOT_A_RECORD)


@replaces(isinstance)
def isinstance_(value: Any, cls: Any) -> bool:
    return m.is_instance(value, cls)


@replaces(operator.is_)
def is_one_object(a: Any, b: Any) -> bool:
    return _is_one_object(a, b)


def _is_member(known: Any) -> bool:
    return isinstance(known, Enum)


@shared
def _is_one_object(a: Any, b: Any) -> bool:
    """`a is b`. A state keeps its values, but not which of them were one object in Python."""
    is_mutable = m.is_a(a, LIST, BYTEARRAY, DEQUE, DICT, SET) or type(a) is np.ndarray
    if a is not b:
        is_new = max(m.typed(a, int), m.typed(b, int)) > m.register(ROOT)
        m.require((is_new and (is_mutable or m.is_a(a, OBJECT))) or not same(a, b), IDENTITY)
    elif m.is_int(a):
        m.require(-5 <= m.integer(a) <= 256, IDENTITY)
    elif m.is_lasting(a) and not (
        is_mutable or type(a) is bool or m.by_class(a, is_any_class, _is_member, IDENTITY)
    ):
        is_unique = m.is_a(a, OBJECT) and not m.defines(a, "__eq__")
        m.require(is_unique or m.beyond_latin(a) == 0, IDENTITY)
    return a is b


@replaces(slice)
def slice_(first: Any, stop: Any = ABSENT, step: Any = None) -> Any:
    return (
        m.group(slice, None, first, None) if stop is ABSENT else m.group(slice, first, stop, step)
    )


@replaces(typing.cast)
def cast(kind: Any, value: Any) -> Any:
    return value


@replaces(super)
def explicit_super(definer: Any, receiver: Any) -> Any:
    return m.group(Form.SUPER, definer, receiver)


def super_of(definer: Any, receiver: Any, *given: Any) -> Any:
    return explicit_super(*given) if given else explicit_super(definer, receiver)


def enum_member(members: Any, value: Any) -> Any:
    if value in members:
        return members[value]
    m.require(not isinstance(value, Enum), "an enum of one of its members")
    m.require(m.compute(refuses_other_values, members), "an enum's `_missing_`, or a new flag")
    raise ValueError


def refuses_other_values(members: dict[object, Enum]) -> bool:
    """Runs while compiling."""
    return all(lookup(type(member), "_missing_")[0] is Enum for member in members.values())


def has_fields(cls: type) -> bool:
    return is_record(cls) or hasattr(cls, "_fields")


def public_names(cls: type, attributes: tuple[str, ...]) -> tuple[str, ...]:
    """Runs while compiling: what `getattr` may be asked for by a name that varies."""
    properties = (name for name in dir(cls) if isinstance(lookup(cls, name)[1], property))
    return (*getattr(cls, "_fields", attributes), *properties)


def _by_name(name: Any, names: tuple[str, ...], action: Any) -> Any:
    m.require(len(names) > 0, "an attribute whose name varies")
    return action(names[0]) if name == names[0] else _by_name(name, names[1:], action)


def _names(owner: Any) -> Any:
    return m.compute(public_names, type(owner), m.attribute_names(type(owner)))


@replaces(getattr)
def getattr_(owner: Any, name: Any, default: Any = ABSENT) -> Any:
    if m.is_known(name):
        found = default is ABSENT or m.has_attribute(owner, name)
        return m.get_attribute(owner, name) if found else default

    def fetch(known: Any) -> Any:
        return _by_name(name, _names(known), lambda each: m.get_attribute(known, each))

    return m.by_class(owner, has_fields, fetch, NOT_A_RECORD)


@replaces(hasattr)
def hasattr_(owner: Any, name: Any) -> Any:
    return m.has_attribute(owner, name)


@replaces(vars)
def vars_(owner: Any) -> Any:
    return owner.__dict__


def attribute_dict(owner: Any) -> Any:
    """A copy of `owner.__dict__`."""
    return m.by_class(owner, is_record, _attribute_dict, NOT_A_RECORD)


def _unordered_attributes(owner: Any) -> Any:
    """Python lists them in the order in which they were first assigned, which is not kept."""
    m.class_number(set)  # from now on, things may be unordered
    note_unordered(table := attribute_dict(owner))
    return m.typed(table, dict)


def attribute_items(owner: Any) -> Any:
    return _unordered_attributes(owner).items()


def attribute_values(owner: Any) -> Any:
    return _unordered_attributes(owner).values()


def _attribute_dict(owner: Any) -> Any:
    m.require(not m.has_blanks(type(owner)), "reading attributes in which equal states may differ")
    m.require(not m.compute(has_cached_properties, type(owner)), STALE)
    table: dict[str, Any] = {}

    def enter(name: str) -> None:
        if (
            value := m.load(m.body(owner), m.compute(tuple.index, names, name))
        ) is not Marker.UNBOUND:
            table[name] = value

    names = m.attribute_names(type(owner))
    m.each(enter, names)
    return table


@replaces(count_fields)
def count_attributes(owner: Any) -> Any:
    def count(known: Any) -> int:
        places = range(len(m.attribute_names(type(known))))
        return sum(m.load(m.body(known), at) is not Marker.UNBOUND for at in places)

    return m.by_class(owner, is_record, count, NOT_A_RECORD)


@replaces(factory_of)
def default_factory(table: Any) -> Any:
    return m.field(table, FACTORY)


def update_attributes(owner: Any, source: Any = (), /, **more: Any) -> None:
    """`owner.__dict__.update(...)`."""
    other = m.owner_of(source)
    if other is not None and type(other) is type(owner) and not more:
        m.require_fresh(owner)
        copy_attributes(owner, other)
    else:
        for name, value in dict(source if other is None else attribute_dict(other), **more).items():
            _assign(owner, name, value, True)


def refuse_vars(owner: Any, *args: Any) -> None:
    m.give_up("this use of __dict__")


@replaces(dataclasses.astuple, attrs.astuple)
def as_tuple(record: Any) -> Any:
    values = m.each(lambda name: getattr(record, name), m.compute(field_names, type(record)))
    m.require(_is_plain(values), "astuple() of fields that hold lists, sets, dicts or objects")
    return values


def field_names(cls: type) -> tuple[str, ...]:
    """Runs while compiling."""
    fields = attrs.fields(cls) if attrs.has(cls) else dataclasses.fields(cls)
    return tuple(field.name for field in fields)


@shared
def _is_plain(value: Any) -> bool:
    """Whether a value holds nothing that a deep copy would replace."""
    if m.is_int(value) or m.has_tag(m.stored_code(value), SMALL_TUPLE):
        return True
    if m.is_a(value, TUPLE):
        return all(_is_plain(m.item(value, at)) for at in range(m.length(value)))
    if m.is_a(value, FROZENSET):
        return all(_is_plain(member) for member in value)
    if m.is_a(value, OBJECT):
        return value is None or isinstance(value, Enum)
    return not m.is_a(value, LIST, DEQUE, BYTEARRAY, DICT, SET, VIEW, ITERATOR)


def flags_by_value(cls: type[Flag]) -> dict[int, Enum]:
    """Runs while compiling."""
    return {member.value: member for member in members_of(cls)}


def inverses(cls: type[Flag]) -> dict[int, int]:
    """Runs while compiling. `~` depends on the class's boundary and on Python's version."""
    return {value: (~cls(value)).value for value in flags_by_value(cls)}


def _flag(model: Any, value: int) -> Any:
    flags = m.compute(flags_by_value, type(model))
    m.require(value in flags, "a flag with so many bits")
    return flags[value]


def _bits(model: Any, flag: Any) -> Any:
    if type(flag) is type(model):
        return m.as_class(flag, type(model)).value
    m.require(isinstance(model, int), NOT_A_RECORD)
    return m.integer(flag)


for name, function in {
    "or": lambda a, b: _flag(a, a.value | _bits(a, b)),
    "and": lambda a, b: _flag(a, a.value & _bits(a, b)),
    "xor": lambda a, b: _flag(a, a.value ^ _bits(a, b)),
}.items():
    METHODS[Flag, f"__{name}__"] = METHODS[Flag, f"__r{name}__"] = function
METHODS[Flag, "__invert__"] = lambda a: _flag(a, m.compute(inverses, type(a)).get(a.value))
METHODS[Flag, "__contains__"] = lambda a, b: a.value & _bits(a, b) == _bits(a, b)
METHODS[Flag, "__bool__"] = lambda a: a.value != 0
METHODS[Flag, "__len__"] = lambda a: a.value.bit_count()
METHODS[Flag, "__iter__"] = lambda a: (each for each in type(a) if each in a)


def _assign(owner: Any, name: Any, value: Any, raw: bool) -> Any:
    def store(known: Any) -> Any:
        return _by_name(name, _names(known), lambda each: m.set_attribute(known, each, value, raw))

    if m.is_known(name):
        return m.set_attribute(owner, name, value, raw)
    return m.by_class(owner, is_record, store, NOT_A_RECORD)


@replaces(setattr)
def setattr_(owner: Any, name: Any, value: Any) -> None:
    _assign(owner, name, value, False)


@replaces(object.__setattr__)
def set_raw(owner: Any, name: Any, value: Any) -> None:
    _assign(owner, name, value, True)


def _changed(record: Any, keys: Any, names: Any, changes: Any) -> Any:
    """The values of some fields, except for those whose keys are among the changes."""
    m.require(sum(m.each(lambda key: key in changes, keys)) == len(changes), UNKNOWN_FIELD)
    return m.each(
        lambda key, name: changes[key] if key in changes else _kept(record, name), keys, names
    )


def _kept(record: Any, name: str) -> Any:
    is_unseen = m.has_blanks(type(record)) and m.compute(only_stores, type(record), name)
    return m.own_attribute(record, name) if is_unseen else getattr(record, name)


def only_stores(cls: type, name: str) -> bool:
    """Runs while compiling: whether the constructor does nothing with a field but store it."""
    code = getattr(special_method(cls, "__init__"), "__code__", None)
    if not (code and attrs.has(cls)):
        return bool(code and "__create_fn__" in code.co_qualname)  # written by `dataclass`
    field = attrs.fields_dict(cls)[name]
    is_plain = not (field.converter or field.validator or hasattr(cls, "__attrs_pre_init__"))
    return is_plain and code.co_filename.startswith("<attrs")


@method("_replace", tuple)
def replace_fields(record: Any, /, **changes: Any) -> Any:
    names = type(record)._fields
    return m.as_tuple(type(record), _changed(record, names, names, changes))


@method("_asdict", tuple)
def as_dict(record: Any) -> Any:
    return dict(zip(type(record)._fields, record, strict=False))


def constructor_fields(cls: type) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Runs while compiling: the keywords of a dataclass or an attrs class, and its attributes."""
    if attrs.has(cls):
        given = [field for field in attrs.fields(cls) if field.init]
        return tuple(field.alias for field in given), tuple(field.name for field in given)
    if not dataclasses.is_dataclass(cls):
        raise Unsupported(NOT_A_RECORD)
    names = tuple(field.name for field in dataclasses.fields(cls) if field.init)
    return names, names


@replaces(dataclasses.replace, attrs.evolve)
def evolve(record: Any, /, **changes: Any) -> Any:
    def remade(known: Any) -> Any:
        keys, names = m.compute(constructor_fields, type(known))
        return m.call_with(type(known), keys, _changed(known, keys, names, changes))

    return m.by_class(record, is_record, remade, NOT_A_RECORD)


def is_copied_plainly(cls: type) -> bool:
    own = ("__reduce__", "__reduce_ex__")
    pickling = (special_method(cls, name) for name in ("__getstate__", "__setstate__"))
    is_written = any(f and not library_of(f.__globals__.get("__name__")) for f in pickling)
    return is_record(cls) and not (is_written or any(special_method(cls, name) for name in own))


def clone(record: Any) -> Any:
    """A new instance with the same attributes, for a known class."""
    duplicate = m.blank(type(record))
    m.copy_words(m.body(duplicate), m.body(record), len(m.attribute_names(type(record))))
    return duplicate


def copy_attributes(target: Any, source: Any) -> None:
    """Python copies caches too, and whether they are full depends on what was asked before.
    So a lazy field of the copy is ABSENT, which cannot be read or packed until it is reset."""
    m.require(not m.compute(has_cached_properties, type(target)), STALE)
    names = m.attribute_names(type(target))
    m.copy_words(m.body(target), m.body(source), len(names))
    m.each(
        lambda name: m.store(m.body(target), m.compute(tuple.index, names, name), ABSENT),
        m.lazy_fields(type(target)),
    )


def _copy_record(record: Any) -> Any:
    duplicate = m.blank(type(record))
    copy_attributes(duplicate, record)
    return duplicate


@replaces(copy.copy)
@generic
def shallow_copy(value: Any) -> Any:
    if m.is_a(value, LIST, DEQUE, BYTEARRAY):
        return m.like(copied(value, m.kind(value)), value)
    if m.is_a(value, DICT):
        return copy_dict(value)
    if m.is_a(value, SET):
        return copy_set(value)
    m.require(m.is_object(value) and not m.is_a(value, ITERATOR), "copying an iterator")
    if m.is_int(value) or value is None or not m.is_a(value, OBJECT) or isinstance(value, Enum):
        return value
    if (own := m.special("__copy__", value)) is not NotImplemented:
        return own
    return m.by_class(value, is_copied_plainly, _copy_record, NOT_A_RECORD)


@replaces(copy.deepcopy)
def deep_copy(value: Any, memo: Any = None) -> Any:
    m.note_deep_copy()
    m.require(memo is None or type(memo) is list, OWN_MEMO)
    return m.same_class(_deep_copy(value, [] if memo is None else memo, False), value)


def pickled_copy(value: Any, protocol: Any = None) -> Any:
    """For `pickle.loads(pickle.dumps(value))`."""
    m.note_deep_copy()
    return m.same_class(_deep_copy(value, [], True), value)


@shared
def _deep_copy(value: Any, copies: list[Any], is_pickled: bool) -> Any:
    """`copies` holds each object so far, and its copy: what was shared stays shared."""
    if m.is_int(value) or value is None or isinstance(value, Enum):
        return value
    if m.is_a(value, FROZENSET) and _has_objects(m.field(value, EXTRA)):
        m.require(type(value) is frozenset, NOT_A_RECORD)
        return _with_keys_copied(copy_set(value), copies, is_pickled)
    if not m.is_a(value, TUPLE, LIST, DEQUE, BYTEARRAY, DICT, SET, ITERATOR, OBJECT):
        return value
    for at in range(0, len(copies), 2):
        if copies[at] is value:
            return copies[at + 1]
    if m.defines(value, "__deepcopy__") and not is_pickled:
        m.require(m.by_class(value, is_any_class, _only_passes_memo, NOT_A_RECORD), OWN_MEMO)
        duplicate = m.special("__deepcopy__", value, copies)
        copies += value, duplicate
        return duplicate
    if m.defines(value, "__copy__") and not m.is_numpy(value):  # a deep copy does not call it
        duplicate = m.by_class(value, is_copied_plainly, _copy_record, NOT_A_RECORD)
    else:
        duplicate = shallow_copy(value)
    if m.is_a(value, TUPLE):
        duplicate = copied(copied(value, LIST), m.number(value, CLASS))
    copies += value, duplicate
    if m.is_numpy(value):
        return duplicate
    array, count = contents_of(duplicate)
    for index in range(count):
        item = m.load(array, index)
        if item is not Marker.UNBOUND and item is not ABSENT:
            m.store(array, index, _deep_copy(item, copies, is_pickled))
    return (
        _with_keys_copied(duplicate, copies, is_pickled)
        if m.is_a(duplicate, DICT, SET)
        else duplicate
    )


def _has_objects(table: Any) -> bool:
    """Whether a deep copy would replace any key of a dict, or of a set's EXTRA, which may be 0."""
    if m.is_int(table):
        return False
    return not all(_may_be_shared(m.item(table, at)) for at in range(m.length(table)))


def _may_be_shared(key: Any) -> bool:
    """What belongs to a state or a constant cannot change, so only its identity could tell."""
    return (m.defines(key, "__eq__") and m.typed(key, int) < m.register(ROOT)) or _is_plain(key)


@shared
def _with_keys_copied(container: Any, copies: list[Any], is_pickled: bool) -> Any:
    """For a new dict or set. Members that have a bit are constants, which cannot change."""
    table = container if m.is_a(container, DICT) else m.field(container, EXTRA)
    if _has_objects(table):
        keys = copied(table, LIST)
        for at in range(m.length(keys)):
            m.store(m.items(keys), at, _deep_copy(m.item(keys, at), copies, is_pickled))
        m.set_field(table, ITEMS, m.items(keys))
        rebuild(table)
    return container


def _only_passes_memo(known: Any) -> Any:
    return m.compute(only_passes_memo, type(known))


def only_passes_memo(cls: type) -> bool:
    """Runs while compiling: whether `__deepcopy__` uses its memo only as in `deepcopy(x, memo)`."""
    code = getattr(special_method(cls, "__deepcopy__"), "__code__", None)
    if not code or code.co_argcount != 2:
        return False
    pairs = pairwise(step[:2] for each in translate(code) for step in each.steps)
    uses = [(step[0], after) for step, after in pairs if step[1] == code.co_varnames[1]]
    return all(use == ("load", ("call", (2, ()))) for use in uses)


def contents_of(thing: Any) -> tuple[int, int]:
    """The array of a sequence's items, a dict's values or an object's fields; and its size."""
    if m.is_a(thing, OBJECT):
        count = m.by_class(
            thing, is_record, lambda known: len(m.attribute_names(type(known))), NOT_A_RECORD
        )
        return m.body(thing), count
    if m.is_a(thing, DICT):
        return m.number(thing, VALUES), m.length(thing)
    return m.items(thing), 0 if m.is_a(thing, SET) else m.length(thing)


@replaces(operator.itemgetter)
def item_getter(*keys: Any) -> Any:
    return m.partial_of(get_items, keys)


def get_items(keys: Any, source: Any) -> Any:
    if m.is_unrolled(keys):
        return source[keys[0]] if len(keys) == 1 else m.each(lambda key: source[key], keys)
    return source[keys[0]] if len(keys) == 1 else tuple(source[key] for key in keys)


@replaces(operator.attrgetter)
def attribute_getter(*names: Any) -> Any:
    return m.partial_of(get_attributes, names)


def get_attributes(names: Any, owner: Any) -> Any:
    values = m.each(lambda name: getattr(owner, name), names)
    return values[0] if len(names) == 1 else values


STAND_INS.update(
    {
        operator.add: lambda a, b: a + b,
        operator.sub: lambda a, b: a - b,
        operator.mul: lambda a, b: a * b,
        operator.floordiv: lambda a, b: a // b,
        operator.truediv: lambda a, b: a / b,
        operator.mod: lambda a, b: a % b,
        operator.and_: lambda a, b: a & b,
        operator.or_: lambda a, b: a | b,
        operator.xor: lambda a, b: a ^ b,
        operator.lshift: lambda a, b: a << b,
        operator.rshift: lambda a, b: a >> b,
        operator.eq: lambda a, b: a == b,
        operator.ne: lambda a, b: a != b,
        operator.lt: lambda a, b: a < b,
        operator.le: lambda a, b: a <= b,
        operator.gt: lambda a, b: a > b,
        operator.ge: lambda a, b: a >= b,
        operator.is_not: lambda a, b: not is_one_object(a, b),
        operator.contains: lambda a, b: b in a,
        operator.getitem: lambda a, b: a[b],
        operator.neg: lambda a: -a,
        operator.not_: lambda a: not a,
        operator.truth: bool_,
        operator.abs: abs,
    }
)


@method("__getitem__", tuple, list, str, bytes, dict)
def get_item(container: Any, key: Any) -> Any:
    if m.is_a(container, TUPLE) and m.defines(container, "__getitem__"):
        return copied(container, TUPLE)[key]
    return container[key]


@method("__len__", tuple, list, str, dict, set, frozenset)
def own_len(container: Any) -> int:
    m.require(not m.defines(container, "__len__"), NOT_A_RECORD)
    return len(container)


@method("__str__", object)
def default_str(value: Any) -> str:
    return repr(value)


@method("__contains__", tuple, list, str, dict, set, frozenset)
def has_item(container: Any, item: Any) -> bool:
    m.require(not m.defines(container, "__contains__"), NOT_A_RECORD)
    return item in container
