"""The built-ins that ask about objects, and those that copy them."""

import copy
import dataclasses
import typing
from collections.abc import Callable, Hashable
from functools import partial
from types import MemberDescriptorType
from typing import Any

import attrs
import numpy as np

from statespace.compiler.flat import objects
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import (
    SEQUENCES,
    SETS,
    as_dict,
    as_sequence,
    class_of,
    copied,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.hashing import cases_of
from statespace.compiler.flat.iteration import special
from statespace.compiler.flat.library.registry import HANDLERS, MISSING, handles
from statespace.compiler.flat.merging import by_class, by_shape, choose, in_each_case
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.values import (
    Alternatives,
    FlatDict,
    FlatObject,
    FlatPartial,
    FlatSequence,
    HashOf,
    NotFlat,
    OneOf,
    Placeholder,
    Slot,
    Value,
    is_array,
    is_constant,
    is_integer,
    listed_cases,
)
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.memory import Marker
from statespace.core.adapters.conversions import count_fields

COPYING = ("__copy__", "__deepcopy__")
PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")

HANDLERS |= {
    object.__init__: lambda e, thing: None,
    object.__new__: lambda e, cls: objects.new_object(e, cls, {}),
    object.__setattr__: objects.set_attribute,
    partial: lambda e, function, /, *args, **named: FlatPartial(function, args, named),
    setattr: objects.assign,
    super: lambda e, definer, receiver: objects.Super(definer, receiver),
    type: lambda e, value: by_shape(e, lambda _, one: class_of(one), by_class(e, value)),
    typing.cast: lambda e, cls, value: value,
}


@handles(isinstance)
def _isinstance(e: Context, value: Value, cls: Value) -> Value:
    if not is_constant(cls):
        raise NotFlat("isinstance with a class that varies")

    def test(e: Context, one: Value) -> Value:
        return tabulate(e, issubclass, class_of(one), cls)

    return by_shape(e, test, by_class(e, value))


@handles(hash)
def _hash(e: Context, value: Value) -> Value:
    if method := special(value, "__hash__"):
        return HashOf(e.call(method, value))
    _require_hashable(e, value)
    return HashOf(value)


def _require_hashable(e: Context, value: Value) -> None:
    if isinstance(value, Alternatives):
        by_shape(e, _require_hashable, value)
    elif method := special(value, "__hash__"):
        e.call(method, value)
    elif isinstance(value, FlatSequence) and value.cls.__hash__ is not None:
        for there, item in value.slots:
            e.provided(there, partial(_require_hashable, e, item))
    elif listed_cases(value):
        tabulate(e, lambda each: type(hash(each)), value)
    elif not (isinstance(value, HashOf) or issubclass(class_of(value), Hashable)):
        e.fail()


@handles(getattr)
def _getattr(e: Context, owner: Value, name: Value, default: Value = MISSING) -> Value:
    if isinstance(name, OneOf):
        return in_each_case(e, cases_of(e, name), lambda one: _getattr(e, owner, one, default))
    if not isinstance(name, str):
        raise NotFlat("an attribute whose name varies")
    if default is MISSING:
        return objects.attribute(e, owner, name)
    has = truth(e, _hasattr(e, owner, name))
    return choose(e, has, e.provided(has, lambda: objects.attribute(e, owner, name)), default)


@handles(hasattr)
def _hasattr(e: Context, owner: Value, name: Value) -> Value:
    if not isinstance(name, str):
        raise NotFlat("an attribute whose name varies")

    def has(e: Context, one: Value) -> Value:
        member = classes.lookup(class_of(one), name)[1]
        if special(one, "__getattr__") or special(one, "__getattribute__"):
            raise NotFlat("a class that has __getattr__")
        if isinstance(one, FlatObject) and not one.born:
            objects.attribute(e, one, name)  # a field that `==` ignores may be there or not
        elif member is Marker.ABSENT or isinstance(member, MemberDescriptorType):
            if isinstance(one, FlatObject) and name in one.fields:
                return _has_field(e, one, name)
            return bool(listed_cases(one)) and tabulate(e, hasattr, one, name)
        else:
            objects.attribute(e, one, name)  # a property may raise
        return True

    return by_shape(e, has, by_class(e, owner))


def _has_field(e: Context, thing: FlatObject, name: str) -> Value:
    if not thing.born:
        return _hasattr(e, thing, name)
    value = objects.read(e, thing.fields[name])
    return by_shape(e, lambda _, one: one is not Placeholder.UNBOUND, value)


@handles(vars)
def _vars(e: Context, thing: Value) -> Value:
    """The dict cannot be changed, and is not the object's own, so the object must stay as it is."""
    if not isinstance(thing, FlatObject) or hasattr(thing.cls, "__slots__"):
        raise NotFlat("vars() of something else than an ordinary object")
    slots: dict[Hashable, Slot] = {
        name: (1, objects.attribute(e, thing, name)) for name in thing.fields
    }
    if any(classes.is_cache(thing.cls, name) for name in dir(thing.cls)):
        raise NotFlat("vars() of an object that has a cached property")
    thing.born = None
    for cell in thing.fields.values():
        cell.born = None
    return FlatDict(dict, slots, is_unordered=True)


@handles(count_fields)
def _count_fields(e: Context, thing: Value) -> Value:
    def count(e: Context, one: Value) -> Value:
        if not isinstance(one, FlatObject) or classes.has_cached_properties(one.cls):
            raise NotFlat("counting the fields of an object that has a cached property")
        names = (name for name in one.fields if not classes.is_cache(one.cls, name))
        return e.call(sum, sequence(e, tuple, [(1, _has_field(e, one, name)) for name in names]))

    return by_shape(e, count, thing)


@handles(dataclasses.replace, attrs.evolve)
def _replace(e: Context, thing: Value, /, **changes: Value) -> Value:
    def replaced(e: Context, old: Value) -> Value:
        if attrs.has(cls := class_of(old)):
            names = {field.alias: field.name for field in attrs.fields(cls) if field.init}
        elif dataclasses.is_dataclass(cls) and _has_only_fields(cls):
            names = {field.name: field.name for field in dataclasses.fields(cls) if field.init}
        else:
            raise NotFlat(f"replacing fields of a {cls.__name__}")
        kept = {
            alias: objects.attribute(e, old, name)
            for alias, name in names.items()
            if alias not in changes
        }
        return e.call(cls, **kept, **changes)

    return by_shape(e, replaced, thing)


def _has_only_fields(cls: Any) -> bool:
    """Whether a dataclass has no `InitVar`."""
    return not any("InitVar" in str(f.type) for f in cls.__dataclass_fields__.values())


@handles(copy.copy)
def _copy(e: Context, thing: Value) -> Value:
    return by_shape(e, lambda e, one: _copied(e, one, lambda part: part), thing)


@handles(copy.deepcopy)
def _deepcopy(e: Context, thing: Value) -> Value:
    if not e.copies_deeply:
        raise NotFlat("deepcopy, in code that has no guard against aliases")
    made: dict[int, tuple[Value, Value]] = {}

    def deep(part: Value) -> Value:
        if isinstance(part, Alternatives):  # an option may be the same object as another part
            return Alternatives([(holds, deep(option)) for holds, option in part.options])
        if isinstance(part, OneOf) and not all(map(_is_own_copy, part.values)):
            raise NotFlat("copying one of several constants, which may share their parts")
        if id(part) not in made:
            made[id(part)] = part, MISSING
            made[id(part)] = part, _copied(e, part, deep)
        if made[id(part)][1] is MISSING:
            raise NotFlat("copying an object that holds itself")
        return made[id(part)][1]

    return deep(thing)


def _is_own_copy(constant: object) -> bool:
    return classes.is_plain(constant) or isinstance(constant, type)


def _equals_its_copy(key: object) -> bool:
    if isinstance(key, tuple | frozenset):
        return all(map(_equals_its_copy, classes.items_of(key)))
    if classes.special_method(type(key), "__eq__") and classes.is_record(type(key)):
        return all(map(_equals_its_copy, classes.attributes_of(key).values()))
    return _is_own_copy(key)


def _copied(e: Context, thing: Value, inner: Callable[[Value], Value]) -> Value:
    cases = listed_cases(thing)
    if is_integer(thing) or (cases and all(map(_is_own_copy, cases))):
        return thing
    if isinstance(thing, HashOf):
        return thing
    if is_array(thing):
        return e.call(np.copy, thing)
    cls = class_of(thing)
    is_generated = attrs.has(cls) or dataclasses.is_dataclass(cls)
    hooks = COPYING if is_generated else (*COPYING, *PICKLING)
    if any(special(thing, hook) for hook in hooks):
        raise NotFlat(f"copying a {cls.__name__}, which has its own way to do so")
    if any(classes.cached_getter(cls, name) for name in dir(cls)):
        raise NotFlat(f"copying a {cls.__name__}, whose cached properties would go with it")
    if any(getattr(case, "maxlen", None) is not None for case in cases):
        raise NotFlat("a deque with a limit")
    if issubclass(cls, SETS) and all(map(classes.is_plain, e.members)):
        return copied(e, thing) if cls is set else thing
    if issubclass(cls, dict):
        table = copied(e, as_dict(e, thing))
        if not all(_equals_its_copy(key) or inner(key) is key for key in table.slots):
            raise NotFlat("copying a dict whose keys are compared by identity")
        table.slots = {key: (there, inner(value)) for key, (there, value) in table.slots.items()}
        return table
    if issubclass(cls, SEQUENCES):
        items = as_sequence(e, thing)
        return sequence(e, cls, [(t, inner(x)) for t, x in items.slots], items.is_unordered)
    if classes.has_cached_properties(cls):
        raise NotFlat(classes.STALE)
    if isinstance(thing, FlatObject):
        fields = {name: objects.read(e, cell) for name, cell in thing.fields.items()}
    elif is_constant(thing) and classes.is_record(cls):
        fields = classes.attributes_of(thing)
    else:
        raise NotFlat(f"copying a {cls.__name__}")
    return objects.new_object(
        e, cls, {n: v if v is Placeholder.UNBOUND else inner(v) for n, v in fields.items()}
    )
