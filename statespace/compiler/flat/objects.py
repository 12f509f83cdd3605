"""Attributes, and instances of a game's own classes."""

from collections import _tuplegetter  # type: ignore[attr-defined]
from enum import Enum
from functools import cached_property
from types import (
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from statespace.compiler.flat.containers import MUTABLE, class_of
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import special
from statespace.compiler.flat.merging import bound, by_class, by_shape, load, variable
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.sequences import item_at
from statespace.compiler.flat.values import (
    SHARED,
    Alternatives,
    BoundMethod,
    FlatArray,
    FlatDict,
    FlatObject,
    FlatSequence,
    Integer,
    NotFlat,
    Symbolic,
    Value,
    Variable,
    Virtual,
    is_array,
    is_constant,
    is_scalar,
)
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.aliasing import THAWED, is_frozen
from statespace.compiler.lowering.memory import Marker

METHODS = (FunctionType, MethodDescriptorType, WrapperDescriptorType)
BUILT_IN_MODULES = ("builtins", "collections", "_collections", "enum", "types")


class Super(Symbolic):
    """What `super()` gives."""

    def __init__(self, definer: type, receiver: Value) -> None:
        self.definer, self.receiver = definer, receiver


def attribute(e: Context, owner: Value, name: str) -> Value:
    if isinstance(owner, Super):
        receiver = owner.receiver
        if isinstance(receiver, type):
            return getattr(super(owner.definer, receiver), name)
        member = classes.lookup(class_of(receiver), name, owner.definer)[1]
        return _of_class(e, receiver, member, name)
    if isinstance(owner, type | ModuleType):
        return getattr(owner, name) if hasattr(owner, name) else e.fail()
    return by_shape(e, lambda e, one: _attribute(e, one, name), by_class(e, owner))


def _attribute(e: Context, owner: Value, name: str) -> Value:
    cls = class_of(owner)
    if name == "__class__":
        return cls
    if issubclass(cls, type | ModuleType | FunctionType):
        return tabulate(e, getattr, owner, name)
    if special(owner, "__getattribute__") or name == "__dict__":
        raise NotFlat(f"this way to read the attributes of a {cls.__name__}")
    member = classes.lookup(cls, name)[1]
    if getter := classes.cached_getter(cls, name):
        return frozen(e, e.call(getter, frozen(e, owner)))  # a change would leave it out of date
    if isinstance(owner, FlatObject) and name in owner.fields and not isinstance(member, property):
        return bound(e, read(e, owner.fields[name]))
    if is_scalar(owner) and not isinstance(member, property) and _has_own(owner, name):
        return tabulate(e, getattr, owner, name)
    return _of_class(e, owner, member, name)


def _has_own(scalar: Value, name: str) -> bool:
    cases = [scalar] if is_constant(scalar) else getattr(scalar, "values", ())
    return any(name in getattr(case, "__dict__", ()) for case in cases)


def _of_class(e: Context, owner: Value, member: Any, name: str) -> Value:
    """An attribute that an object gets from its class."""
    if isinstance(member, METHODS) or hasattr(member, "cache_info"):
        return BoundMethod(member, owner)
    if is_array(owner) and isinstance(member, GetSetDescriptorType):
        return e.call(member, owner)
    if isinstance(member, staticmethod):
        return member.__func__
    if isinstance(member, classmethod):
        return MethodType(member.__func__, class_of(owner))
    if type(member) is property and isinstance(member.fget, FunctionType):
        return e.call(member.fget, owner)
    if isinstance(member, _tuplegetter) and isinstance(owner, FlatSequence):
        return item_at(e, owner, member.__reduce__()[1][0])
    if member is Marker.ABSENT and special(owner, "__getattr__"):
        raise NotFlat("a class that has __getattr__")
    if member is Marker.ABSENT or (
        isinstance(owner, FlatObject) and isinstance(member, MemberDescriptorType)
    ):
        e.fail()
    if not hasattr(type(member), "__get__"):
        return member
    if is_scalar(owner) and type(member).__module__ in BUILT_IN_MODULES:
        return tabulate(e, getattr, owner, name)
    raise NotFlat(f"the attribute {name}")


def read(e: Context, cell: Variable) -> Value:
    if not any(loop.began_at <= cell.written_at for loop in e.set_loops):
        e.read(cell)
    return load(e, cell)


def store(e: Context, cell: Variable, value: Value) -> None:
    e.write(cell)
    cell.history.append((e.guard, value))


def assign(e: Context, owner: Value, name: str, value: Value) -> None:
    def to(e: Context, one: Value) -> None:
        if method := special(one, "__setattr__"):
            e.call(method, one, name, value)
        else:
            set_attribute(e, one, name, value)

    by_shape(e, to, owner)


def set_attribute(e: Context, owner: Value, name: Value, value: Value) -> None:
    """`object.__setattr__`."""
    if not (isinstance(owner, FlatObject) and owner.born and isinstance(name, str)):
        raise NotFlat(SHARED)
    member = classes.lookup(owner.cls, name)[1]
    if isinstance(member, property) and member.fset:
        e.call(member.fset, owner, value)
        return
    is_slot = isinstance(member, MemberDescriptorType)
    is_in_dict = owner.cls.__dictoffset__ and not hasattr(member, "__set__")
    if not (is_slot or is_in_dict) or isinstance(member, cached_property):
        raise NotFlat(f"assigning the attribute {name}")
    if name in owner.fields and e.copies_deeply and is_frozen(owner.cls):
        raise NotFlat(THAWED)
    if name not in owner.fields:
        cell = owner.fields[name] = variable(e)
        cell.born, cell.born_at = owner.born, owner.born_at
    store(e, owner.fields[name], value)


def new_object(e: Context, cls: type, fields: dict[str, Value]) -> FlatObject:
    if issubclass(cls, Enum) or not classes.is_record(cls) or hasattr(cls, "__del__"):
        raise NotFlat(f"making a {cls.__name__}")
    return e.new(FlatObject(cls, {name: variable(e, value) for name, value in fields.items()}))


def frozen(e: Context, value: Value) -> Value:
    """Forbid changes to a value and to all in it, since Python would share it with later calls."""
    parts: list[Value] = []
    if isinstance(value, Alternatives):
        parts = [option for _, option in value.options]
    elif isinstance(value, FlatSequence) and (value.born or not issubclass(value.cls, MUTABLE)):
        parts = [item for _, item in value.slots]
    elif isinstance(value, FlatArray):
        parts = [value.memory]
    elif isinstance(value, FlatDict) and value.born:
        parts = [item for _, item in value.slots.values()]
    elif isinstance(value, FlatObject) and value.born:
        parts = [item for cell in value.fields.values() for _, item in cell.history]
    if isinstance(value, Virtual):
        value.born = None
    for part in parts:
        if isinstance(part, Symbolic) and not isinstance(part, Integer):
            frozen(e, part)
    return value
