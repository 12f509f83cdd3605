"""Turn real tuples, lists, sets and dicts into virtual ones, whose items can vary."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from statespace.compiler.flat.context import Context
from statespace.compiler.flat.scalars import picked, tabulate
from statespace.compiler.flat.values import (
    FlatArray,
    FlatDict,
    FlatSequence,
    FlatSet,
    Integer,
    NotFlat,
    OneOf,
    Slot,
    Value,
    classes_of,
    is_a,
    is_constant,
    listed_cases,
    possible_classes,
)
from statespace.compiler.ir.nodes import Operand

SEQUENCES = (tuple, list, str, bytes, bytearray, deque, range)
SETS = (set, frozenset)
MUTABLE = (list, bytearray, deque, set, dict, defaultdict, Counter)
LONGEST = 5000


def base_of(cls: type) -> type:
    """The built-in container that a class derives from, or else `object`."""
    return next(base for base in (*SEQUENCES, *SETS, dict, object) if issubclass(cls, base))


def class_of(value: Value) -> type:
    first, *others = classes_of(value)
    if others:
        raise NotFlat("a value whose class varies")
    return first


def items_of(constant: Any) -> list[Any]:
    """Those of the built-in container, whatever a subclass may say."""
    base: Any = base_of(type(constant))
    if base.__len__(constant) > LONGEST:
        raise NotFlat("a sequence that is this long")
    return list(base.__iter__(constant))


def built(cls: Any, items: Iterable[Any]) -> Any:
    """A real container, made without running any code of a subclass."""
    base: Any = base_of(cls)
    if base in (tuple, frozenset, bytes):
        return base.__new__(cls, items)
    if base is range or (cls not in (base, *MUTABLE) and base is not str):
        raise NotFlat(f"this use of a {cls.__name__}")
    return str.__new__(cls, "".join(items)) if base is str else cls(items)


def sequence(e: Context, cls: type, slots: Iterable[Slot], is_unordered: bool = False) -> Value:
    """A new sequence. One that cannot change and has no unknown part is a real one."""
    slots = [slot for slot in slots if slot[0] != 0]
    if len(slots) > LONGEST:
        raise NotFlat("a sequence that is this long")
    made = FlatSequence(cls, slots, is_unordered and len(slots) > 1)
    if issubclass(cls, MUTABLE):
        return e.new(made)
    if cls is range or made.is_unordered or any(t != 1 or not is_constant(x) for t, x in slots):
        return made
    return built(cls, [item for _, item in slots])


def dense(items: Iterable[Value]) -> list[Slot]:
    return [(1, item) for item in items]


def is_compact(e: Context, slots: list[Slot]) -> bool:
    """Whether it is known that no slot that is there comes after one that is not."""
    return all(e.ir.implies(later, there) for (there, _), (later, _) in pairwise(slots))


def as_sequence(e: Context, value: Value) -> FlatSequence:
    """A sequence in virtual form, to be read."""
    if isinstance(value, FlatSequence):
        return e.read(value)
    if not is_a(value, *SEQUENCES):
        raise NotFlat("this operation on something that is not a sequence")
    cls = class_of(value)
    if not isinstance(value, OneOf):
        return FlatSequence(cls, dense(items_of(value)))
    rows, slots = list(map(items_of, value.values)), list[Slot]()
    node = value.node
    for at in range(max(map(len, rows))):
        spare = next(row[at] for row in rows if at < len(row))
        there = e.ir.table(node, [int(at < len(row)) for row in rows[node.low : node.high + 1]])
        slots.append(
            (there, picked(e, node, [row[at] if at < len(row) else spare for row in rows]))
        )
    return FlatSequence(cls, [slot for slot in slots if slot[0] != 0])


def require_items_as_bytes(source: Value) -> None:
    """Python makes bytes of an array's memory, or by `__bytes__`, rather than of the items."""
    is_of_bytes = isinstance(source, FlatArray) and source.dtype == "uint8"
    for cls in () if is_of_bytes else possible_classes(source):
        is_own = hasattr(cls, "__bytes__") and cls.__bytes__ is not bytes.__bytes__
        if is_own or hasattr(cls, "__index__") or hasattr(cls, "tobytes"):
            raise NotFlat(f"making bytes of a {cls.__name__}")


def mask_of(e: Context, members: Iterable[Any]) -> int:
    return sum({1 << e.bit_of(member) for member in members})


def bits_of(e: Context, value: Value) -> Operand:
    """The members of a set, as a bit each."""
    if isinstance(value, FlatSet):
        return e.read(value).bits
    mask = tabulate(e, lambda members: mask_of(e, items_of(members)), value)
    return mask.node if isinstance(mask, Integer) else int(mask)


def flat_set(e: Context, cls: type, bits: Operand) -> FlatSet:
    return e.new(FlatSet(set, bits)) if issubclass(cls, set) else FlatSet(cls, bits)


def as_dict(e: Context, value: Value) -> FlatDict:
    if isinstance(value, FlatDict):
        return e.read(value)
    if type(value) not in (dict, defaultdict, Counter) or len(value) > LONGEST:
        raise NotFlat("this operation on a dict that varies")
    slots: dict[Any, Slot] = {key: (1, item) for key, item in value.items()}
    return FlatDict(type(value), slots, factory=getattr(value, "default_factory", None))


def keywords_as_dict(e: Context, named: dict[str, Value]) -> FlatDict:
    slots: dict[Any, Slot] = {name: (1, value) for name, value in named.items()}
    return e.new(FlatDict(dict, slots, e.has_unordered_keywords and len(slots) > 1))


def copied(e: Context, value: Value) -> Value:
    """A shallow copy of a list, a set or a dict, which the rules may change."""
    if is_a(value, set):
        return flat_set(e, set, bits_of(e, value))
    if is_a(value, dict):
        table = as_dict(e, value)
        return e.new(FlatDict(table.cls, dict(table.slots), table.is_unordered, table.factory))
    if any(getattr(case, "maxlen", None) is not None for case in listed_cases(value)):
        raise NotFlat("a deque with a limit")
    items = as_sequence(e, value)
    return sequence(e, items.cls, items.slots, items.is_unordered)
