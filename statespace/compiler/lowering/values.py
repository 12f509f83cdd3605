"""What the compiler knows about a value: all of it, its parts, its type, or nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import reduce
from types import MappingProxyType
from typing import Any

import numpy as np
from attrs import evolve, frozen

from statespace.compiler.lowering.dtypes import is_supported
from statespace.compiler.lowering.memory import Foreign, Marker, Wide, is_small

BY_VALUE = (int, bool, str, bytes, range)
DEEPEST_TYPE = 4
KNOWN_TYPES: "dict[int, tuple[Type, object]]" = {}  # of constants, by id; emptied after compiling


class Unsupported(Exception):
    """A construct outside the subset. Its code gives up if it is ever reached."""


class Unreachable(Exception):
    """Control does not go on from here: the code just emitted always raises or gives up."""


@frozen(eq=False)
class Const:
    """A Python object, known when compiling. Compiled code cannot change it."""

    value: object

    def _identity(self) -> object:
        value = self.value
        names = type(value) is tuple and len(value) < 9 and all(type(each) is str for each in value)
        return (type(value), value) if names or type(value) in BY_VALUE else id(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())


@frozen(cache_hash=True)
class Type:
    """An exact class, or None for any; and what is certain about contents that cannot change."""

    cls: type | None = None
    item: "Type | None" = None
    length: int | None = None
    fields: "tuple[Type | Const, ...] | None" = None
    entry: "Type | None" = None  # of a dict's values
    unbound: bool = False  # whether a variable may have no value at all
    unordered: bool = False  # whether the order of the items may be unknown


ANY, INT, BOOL, CHARACTER = Type(), Type(int), Type(bool), Type(str, length=1)
NONE, UNBOUND, ABSENT = Const(None), Const(Marker.UNBOUND), Const(Marker.ABSENT)


@frozen
class Word:
    """A value that is in a register at run time."""

    register: str
    type: Type = ANY


class Form(Enum):
    """Virtual objects that have no class of their own at run time."""

    METHOD = auto()  # a receiver, and the name of its method
    PARTIAL = auto()  # a function, a dict of keywords, and the first arguments
    CLOSURE = auto()  # code, globals, the names of its defaults, and boxes for those and its cells
    SUPER = auto()  # a class, and a receiver
    SPREAD = auto()  # a starred argument whose length is not known
    CLASS_OF = auto()  # an object whose class was asked for
    ATTRIBUTES = auto()  # an object whose __dict__ was asked for
    RAISED = auto()  # the class of an exception
    BAG = auto()  # a list, a tuple or a set that nothing else refers to: see `bags.py`
    KEYS = auto()  # a dict
    VALUES = auto()
    ITEMS = auto()


@frozen
class VirtualObject:
    """An object that is not built unless it has to be, such as a tuple that is soon unpacked.

    A dict's first part is the tuple of its keys.
    """

    form: type | Form
    parts: "tuple[Value, ...]"


class Static:
    """A closure, a variable of one, or an iterator: code and slots, but no object."""

    def escape(self, e: Any) -> "Value":
        """What to build, in an emitter, when it is needed as an object after all."""
        raise NotImplementedError

    def held(self) -> "Sequence[Any]":
        """The slots, and the other statics, that it can read."""
        return ()


@frozen
class Bundle:
    """The shape of a virtual object."""

    form: type | Form
    parts: "tuple[Shape, ...]"


Value = Const | Word | VirtualObject | Static
Shape = Const | Type | Bundle | Static  # a value without its registers


def shape_of(value: Value) -> Shape:
    if isinstance(value, Word):
        return value.type
    if isinstance(value, VirtualObject):
        return Bundle(value.form, tuple(map(shape_of, value.parts)))
    return value


def filled(shape: Shape, registers: Iterator[str]) -> Value:
    """The value of this shape whose words are in the next registers."""
    if isinstance(shape, Type):
        return Word(next(registers), shape)
    if isinstance(shape, Bundle):
        return VirtualObject(shape.form, tuple(filled(part, registers) for part in shape.parts))
    return shape


def leaves(shape: Shape) -> Iterator[Const | Type | Static]:
    if isinstance(shape, Bundle):
        for part in shape.parts:
            yield from leaves(part)
    else:
        yield shape


def word_count(shape: Shape) -> int:
    return sum(isinstance(leaf, Type) for leaf in leaves(shape))


def statics(shape: Shape) -> list[Static]:
    return [leaf for leaf in leaves(shape) if isinstance(leaf, Static)]


def class_of(value: Value | Shape) -> type | None:
    """The exact class of a value, if that is known."""
    if isinstance(value, Word):
        return value.type.cls
    if isinstance(value, Type):
        return value.cls
    if isinstance(value, Const):
        thing = value.value
        if type(thing) is MappingProxyType:
            return dict
        if type(thing) is re.Match or (type(thing) is np.ndarray and not is_supported(thing)):
            return Foreign
        return Wide if type(thing) is int and not is_small(thing) else type(thing)
    if isinstance(value, VirtualObject | Bundle) and isinstance(value.form, type):
        return value.form
    return None


def is_tuple(value: Value | Shape) -> bool:
    return issubclass(class_of(value) or object, tuple)


def has_form(value: Value, *forms: type | Form) -> bool:
    return isinstance(value, VirtualObject) and value.form in forms


def tuple_of(parts: Iterable[Value], cls: type[tuple[object, ...]] = tuple) -> Value:
    parts = tuple(parts)
    known = [part.value for part in parts if isinstance(part, Const)]
    return (
        Const(tuple.__new__(cls, known)) if len(known) == len(parts) else VirtualObject(cls, parts)
    )


def dict_of(entries: dict[str, Value]) -> VirtualObject:
    return VirtualObject(dict, (Const(tuple(entries)), *entries.values()))


def entries_of(group: VirtualObject) -> dict[object, Value]:
    keys, *values = group.parts
    assert isinstance(keys, Const) and isinstance(keys.value, tuple)
    return dict(zip(keys.value, values, strict=True))


def type_of(shape: Shape) -> Type:
    """The type that a value of this shape has as an object."""
    if isinstance(shape, Type):
        return shape
    cls = class_of(shape)
    if isinstance(shape, Const):
        if id(thing := shape.value) not in KNOWN_TYPES:
            KNOWN_TYPES[id(thing)] = _type_of_constant(thing, DEEPEST_TYPE), thing
        return KNOWN_TYPES[id(thing)][0]
    if isinstance(shape, Bundle) and shape.form is Form.BAG:
        return type_of(shape.parts[0])
    if isinstance(shape, Bundle) and is_tuple(shape):
        fields = tuple(p if isinstance(p, Const) else type_of(p) for p in shape.parts)
        return Type(cls, _common(map(type_of, fields)), len(fields), fields)
    return Type(cls)


def _type_of_constant(thing: object, depth: int) -> Type:
    cls = class_of(Const(thing))
    if thing is Marker.UNBOUND:
        return Type(unbound=True)
    if cls is str and isinstance(thing, str):
        return Type(str, length=len(thing))
    thing = dict(thing) if isinstance(thing, MappingProxyType) else thing
    plain = cls in (list, dict, set, frozenset) or isinstance(thing, tuple)
    if not (plain and depth and isinstance(thing, tuple | list | dict | set | frozenset)):
        return Type(cls)
    members = tuple.__iter__(thing) if isinstance(thing, tuple) else thing
    types = [_type_of_constant(member, depth - 1) for member in members]
    fields = tuple(types) if isinstance(thing, tuple) and len(types) <= 8 else None
    values = thing.values() if isinstance(thing, dict) else ()
    entry = _common(_type_of_constant(value, depth - 1) for value in values)
    return Type(cls, _common(types), len(types), fields, entry)


def _common(types: Iterable[Type]) -> Type | None:
    distinct = dict.fromkeys(types)
    return reduce(_join_types, distinct) if distinct else None


def join(a: Shape, b: Shape) -> Shape:
    """The most precise shape that covers both."""
    if a == b:
        return a
    bags = [isinstance(each, Bundle) and each.form is Form.BAG for each in (a, b)]
    if any(bags):  # an ordinary list, tuple or set can pass for a bag that has been published
        joined = _join_types(type_of(a), type_of(b))
        kinds = [
            bag or class_of(each) in (list, tuple) for bag, each in zip(bags, (a, b), strict=True)
        ]
        fits = joined.cls or (all(kinds) and set not in (type_of(a).cls, type_of(b).cls))
        return Bundle(Form.BAG, (joined,)) if fits else joined
    if isinstance(a, Const) and isinstance(b, Bundle):
        a, b = b, a
    if isinstance(a, Bundle) and isinstance(b, Const) and isinstance(b.value, tuple):
        b = Bundle(type(b.value), tuple(map(Const, tuple.__iter__(b.value))))
    if isinstance(a, Bundle) and isinstance(b, Bundle):
        alike = a.form is b.form and len(a.parts) == len(b.parts)
        if alike and (is_tuple(a) or a.form in (range, slice, Form.RAISED)):
            return Bundle(a.form, tuple(map(join, a.parts, b.parts)))
    return _join_types(type_of(a), type_of(b))


def _join_types(a: Type, b: Type) -> Type:
    if a == b:
        return a
    if a.cls is not b.cls or a.cls is None:
        return Type(unbound=a.unbound or b.unbound)
    if a.unordered or b.unordered:
        known = _join_types(evolve(a, unordered=False), evolve(b, unordered=False))
        return evolve(known, unordered=True)
    if a.length == 0 or b.length == 0:
        return evolve(b if a.length == 0 else a, length=None, fields=None)
    fields = None
    if a.fields and b.fields and len(a.fields) == len(b.fields):
        pairs = zip(a.fields, b.fields, strict=True)
        fields = tuple(x if x == y else _join_types(type_of(x), type_of(y)) for x, y in pairs)
    item = a.item and b.item and _join_types(a.item, b.item)
    entry = a.entry and b.entry and _join_types(a.entry, b.entry)
    return Type(a.cls, item, a.length if a.length == b.length else None, fields, entry)


def loosened(shape: Shape) -> Shape:
    """The shape to expect of a variable that starts like this, but is assigned in a loop."""
    if isinstance(shape, Bundle) and is_tuple(shape) and not statics(shape):
        return Bundle(shape.form, tuple(map(loosened, shape.parts)))
    return Type(class_of(shape)) if class_of(shape) in (int, bool, str) else shape
