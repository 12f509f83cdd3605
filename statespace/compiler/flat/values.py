"""What the partial evaluator knows of a value. One that is fully known is the object itself."""

from collections.abc import Hashable, Iterator
from enum import Enum
from fractions import Fraction
from types import CodeType
from typing import Any, ClassVar, NamedTuple

import numpy as np
from attrs import Factory, define, field

from statespace.compiler.flat.decision_diagrams import Condition
from statespace.compiler.ir.nodes import Node, Operand

Value = Any  # any Python object, or a `Symbolic`
DType = np.dtype[Any]
Shape = tuple[int, ...]


SET_ORDER = "a result that may depend on the order of a set"
SHARED = "a change to a state or to something global"


class NotFlat(Exception):
    """A construct that has no flat form. `place` is the game's own line, once that is known."""

    place = ""


class TooCostly(NotFlat):
    """It has a flat form, but the general one seems better."""


class PathEnds(Exception):
    """Every state that comes this way has been marked as failed."""


class Placeholder(Enum):
    UNBOUND = "a variable or an attribute that has no value"
    NULL = "the empty slot beside a callee"
    MISSING = "an argument that was left out"


class Symbolic:
    __slots__ = ()


@define(eq=False)
class Integer(Symbolic):
    node: Node
    is_bool: bool = False


@define(eq=False)
class OneOf(Symbolic):
    """One of a few real objects, which `node` picks by its index."""

    node: Node
    values: tuple[Any, ...]


@define(eq=False)
class Alternatives(Symbolic):
    """Values of different shapes, each with a flag. Exactly one of the flags holds."""

    options: list[tuple[Operand, Value]]


@define(eq=False)
class Virtual(Symbolic):
    """An object that is never built.

    `born` is the path condition under which the rule made it. If that is None, the object may be
    shared with other calls, and must not be changed.
    """

    born: Condition | None = field(default=None, init=False)
    born_at: int = field(default=0, init=False)  # these three are by the context's clock
    read_at: int = field(default=-1, init=False)
    written_at: int = field(default=-1, init=False)
    version: int = field(default=0, init=False)  # goes up with each change that a loop would notice


Slot = tuple[Operand, Value]  # whether an item is there, and what it is


@define(eq=False)
class FlatSequence(Virtual):
    """A tuple, list, string or the like. It has those of its items that are there."""

    cls: type
    slots: list[Slot]
    is_unordered: bool = False  # whether its order comes from a set, and so is not Python's


@define(eq=False)
class FlatSet(Virtual):
    cls: type
    bits: Operand  # one for each member of the context's universe


@define(eq=False)
class FlatDict(Virtual):
    cls: type
    slots: dict[Hashable, Slot]
    is_unordered: bool = False
    factory: Value = None  # of a `defaultdict`


@define(eq=False)
class Variable(Virtual):
    """A closure's cell or an attribute: its values, each with the paths that stored it."""

    history: list[tuple[Condition, Value]] = Factory(list)


@define(eq=False)
class FlatObject(Virtual):
    cls: type
    fields: dict[str, Variable] = Factory(dict)
    is_unpacked: bool = False  # whether it is a part of the state that the rule was given


@define(eq=False)
class FlatArray(Symbolic):
    """A NumPy array. `places` has its shape, and gives each item's slot. Views share `memory`."""

    memory: FlatSequence
    places: Any
    dtype: DType
    present: list[Operand] | None  # if its length varies: for each row, whether it is there
    is_row_major: bool  # whether NumPy's memory is known to lie as `memory` does

    cls: ClassVar[type] = np.ndarray

    @property
    def shape(self) -> Shape:
        return tuple(self.places.shape)


@define(eq=False)
class DictView(Symbolic):
    owner: FlatDict
    kind: str  # keys, values or items


class Yielded(NamedTuple):
    there: Operand
    item: Value
    is_unordered: bool = False


@define(eq=False)
class FlatIterator(Symbolic):
    """It can be read by one loop only, as its position would otherwise depend on the path."""

    items: Iterator[Yielded] | None


@define(eq=False)
class LocalFunction(Symbolic):
    code: CodeType
    scope: dict[str, Any]
    cells: list[Variable] = Factory(list)
    defaults: list[Value] = Factory(list)
    keyword_defaults: dict[str, Value] = Factory(dict)


@define(eq=False)
class BoundMethod(Symbolic):
    function: Value
    receiver: Value


@define(eq=False)
class HashOf(Symbolic):
    """What `hash` gives. It differs from run to run, so it can only be kept and compared."""

    hashed: Value


@define(eq=False)
class FlatPartial(Symbolic):
    function: Value
    args: tuple[Value, ...]
    keywords: dict[str, Value]


def is_constant(value: Value) -> bool:
    return not isinstance(value, Symbolic)


def is_scalar(value: Value) -> bool:
    """Whether a value is a real object, or is picked from some by one node."""
    return isinstance(value, Integer | OneOf) or not isinstance(value, Symbolic)


def is_integer(value: Value) -> bool:
    return isinstance(value, Integer) or type(value) in (int, bool)


def classes_of(value: Value) -> set[type]:
    """The classes that a value may have. It must not be `Alternatives`."""
    match value:
        case Integer():
            return {bool if value.is_bool else int}
        case OneOf():
            return set(map(type, value.values))
        case FlatSequence() | FlatSet() | FlatDict() | FlatObject() | FlatArray():
            return {value.cls}
        case HashOf():
            raise NotFlat("a use of what hash() gives, other than to keep it for __hash__")
        case Symbolic():
            raise NotFlat("asking the class of a function or an iterator")
    return {type(value)}


def possible_classes(value: Value) -> set[type]:
    """The classes that any value has on some path. Functions and iterators count for none."""
    if isinstance(value, Alternatives):
        return set().union(*(possible_classes(option) for _, option in value.options))
    return classes_of(value) if is_scalar(value) or hasattr(value, "cls") else set()


def listed_cases(value: Value) -> tuple[Any, ...]:
    """The real objects that a constant or a `OneOf` can be. Other values list none."""
    return value.values if isinstance(value, OneOf) else (value,) * is_constant(value)


def is_a(value: Value, *bases: type) -> bool:
    """Whether a value is an instance of one of these classes on every path."""
    if not (is_scalar(value) or hasattr(value, "cls")):
        return False
    return all(issubclass(cls, bases) for cls in classes_of(value))


def is_array(value: Value) -> bool:
    return is_a(value, np.ndarray)


def exact_key(constant: Any) -> object:
    """Equal only for objects that behave alike, so that 1, 1.0 and True have three keys."""
    cls = type(constant)
    if cls in (int, bool, str, bytes, range):
        return cls, constant if cls is not range else repr(constant)
    if cls in (float, complex, Fraction) or isinstance(constant, np.generic):
        return cls, repr(constant)
    if isinstance(constant, tuple) and not getattr(constant, "__dict__", None):
        return cls, *map(exact_key, tuple.__iter__(constant))
    return (cls, frozenset(map(exact_key, constant))) if cls is frozenset else id(constant)


def integer(value: Operand, is_bool: bool = False) -> Value:
    return Integer(value, is_bool) if isinstance(value, Node) else bool(value) if is_bool else value


def boolean(flag: Operand) -> Value:
    return integer(flag, is_bool=True)
