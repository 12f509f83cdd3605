"""Pairs of functions that freeze one kind of value into bare tuples, and thaw it again.

They are written so that they compile. `object_tree` puts them together for a game's positions.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from enum import Enum
from types import NoneType
from typing import Any, NamedTuple, NoReturn

from statespace.core.adapters.immutable import SCALARS
from statespace.core.adapters.object_graph import FrozenDict, ObjectGraph
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.reflection.introspection import attributes_of

UNLIKE = (
    "a position whose fields differ in class or shape from those seen in random play; "
    "give each field one class and one length from the start, with no history that the rules read"
)
BRACKETS: dict[type, str] = {list: "[{}]", tuple: "({})", set: "{{{}}}"}


class Conversion(NamedTuple):
    """Each function adds the mutable objects that it meets, or makes, to a list."""

    freeze: Callable[[Any, list[object]], Any]
    thaw: Callable[[Any, list[object]], Any]


class Unexpected(Exception):
    """An object is not built like the samples."""


class FrozenFields(tuple[object, ...]):
    """Like a named tuple, it tells the compiler to give each item a layout of its own."""

    __slots__ = ()
    _fields = ()


class Attribute(Enum):
    MISSING = "stands for a field that an object does not have yet"


def expect(condition: bool) -> None:
    if not condition:
        _unexpected()


@compiled_as(UNLIKE)
def _unexpected() -> NoReturn:
    raise Unexpected("fields that differ too much from one position to the next")


def index_of(things: list[object], thing: object, stop: int) -> int:
    for at in range(stop):
        if things[at] is thing:
            return at
    return -1


def unchanged(key: object, made: list[object]) -> object:
    return key


def generated(
    kind: type, parts: dict[str, Conversion], checks: list[str], thawing: list[str], **atoms: object
) -> Conversion:
    """Code with a line for each part, as `dataclasses` writes it. A loop would compile poorly."""
    scope: dict[str, Any] = {"kind": kind, "expect": expect, "has": _has, **atoms}
    scope |= {"MISSING": Attribute.MISSING, "count_with_slots": _count_with_slots}
    scope |= {"count_fields": count_fields, "store": object.__setattr__}
    scope |= {"new": object.__new__, "new_tuple": tuple.__new__, "fields": FrozenFields}
    for at, part in enumerate(parts.values()):
        scope |= {f"freeze_{at}": part.freeze, f"thaw_{at}": part.thaw}
    frozen = "".join(f"freeze_{at}({part}, seen), " for at, part in enumerate(parts))
    freezing = [
        *(f"expect({check})" for check in ("type(thing) is kind", *checks)),
        *([] if issubclass(kind, tuple) else ["seen.append(thing)"]),
        f"return new_tuple(fields, ({frozen}))",
    ]
    bodies = {"freeze(thing, seen)": freezing, "thaw(key, made)": [*thawing, "return thing"]}
    source = "".join(f"def {head}:\n " + "\n ".join(body) + "\n" for head, body in bodies.items())
    exec(compile(source, f"<fields of {kind.__name__}>", "exec"), scope)
    return Conversion(scope["freeze"], scope["thaw"])


def literal(value: object, atoms: dict[str, object]) -> str:
    """Code that makes a value. It names those of its atoms that it adds to `atoms`."""
    if type(value) is dict:
        entries = (f"{literal(k, atoms)}: {literal(v, atoms)}" for k, v in value.items())
        return f"{{{', '.join(entries)}}}"
    if value and isinstance(value, list | tuple | set) and type(value) in BRACKETS:
        return BRACKETS[type(value)].format("".join(f"{literal(v, atoms)}, " for v in value))
    if type(value) in (*BRACKETS, int, bool, str, NoneType):
        return repr(value)
    atoms[name := f"atom_{len(atoms)}"] = value
    return name


def has_dict(thing: object) -> bool:
    return hasattr(thing, "__dict__")


@compiled_as(hasattr)  # which needs to know the name, so it must not become a call
def _has(thing: object, name: str) -> bool:
    """A fingerprint would take `hasattr` in the generated code for a use of every field."""
    return hasattr(thing, name)


def count_fields(thing: object) -> int:
    """Of an object without slots. Compiled code counts those too."""
    return len(vars(thing))


@compiled_as(count_fields)
def _count_with_slots(thing: object) -> int:
    return len(attributes_of(thing))


@compiled_as(UNLIKE)
def expect_atom(graph: ObjectGraph, value: object) -> None:
    expect(graph.is_atom(value))


def or_scalar(other: Conversion) -> Conversion:
    """Such as a square that holds None or a piece."""
    freeze_other, thaw_other = other

    def freeze(value: object, seen: list[object]) -> object:
        return value if value is None or isinstance(value, SCALARS) else freeze_other(value, seen)

    def thaw(key: object, made: list[object]) -> object:
        return key if key is None or isinstance(key, SCALARS) else thaw_other(key, made)

    return Conversion(freeze, thaw)


def one_of(constants: Sequence[object]) -> Conversion:
    """Objects that all positions share, but that cannot be hashed."""
    listed = list(constants)

    def freeze(value: object, seen: list[object]) -> object:
        expect((at := index_of(listed, value, len(listed))) >= 0)
        return (at,)

    return Conversion(freeze, lambda key, made: listed[key[0]])


def or_reference(other: Conversion) -> Conversion:
    """Such as the player to move, who is also among the players."""
    freeze_other, thaw_other = other

    def freeze(value: object, seen: list[object]) -> object:
        at = index_of(seen, value, len(seen))
        return tuple.__new__(FrozenFields, (at, None if at >= 0 else freeze_other(value, seen)))

    def thaw(key: tuple[int, object], made: list[object]) -> object:
        return made[key[0]] if key[0] >= 0 else thaw_other(key[1], made)

    return Conversion(freeze, thaw)


def either(is_first: Callable[[Any], bool], first: Conversion, second: Conversion) -> Conversion:
    """Such as pieces of several classes."""
    (freeze_first, thaw_first), (freeze_second, thaw_second) = first, second

    def freeze(value: object, seen: list[object]) -> object:
        if is_first(value):
            return Branches(True, freeze_first(value, seen), None)
        return Branches(False, None, freeze_second(value, seen))

    def thaw(key: Branches, made: list[object]) -> object:
        return thaw_first(key.first, made) if key.is_first else thaw_second(key.second, made)

    return Conversion(freeze, thaw)


class Branches(NamedTuple):
    is_first: bool
    first: object
    second: object


def as_int(kind: Any, other: Conversion) -> Conversion:
    freeze_other, thaw_other = other

    def freeze(value: Any, seen: list[object]) -> object:
        return int(value) if type(value) is kind else freeze_other(value, seen)

    return Conversion(freeze, thaw_other)


def labelled(kind: Any, other: Conversion) -> Conversion:
    """A number of one class, by the name of that class and its plain value."""
    (freeze_other, thaw_other), label = other, kind.__name__
    is_numpy = kind.__module__ == "numpy"

    def freeze(value: Any, seen: list[object]) -> object:
        if type(value) is kind:
            return Labelled(label, value.item() if is_numpy else value)
        return freeze_other(value, seen)

    def thaw(key: Any, made: list[object]) -> object:
        is_own = type(key) is Labelled and key.label == label
        return kind(key.number) if is_own else thaw_other(key, made)

    return Conversion(freeze, thaw)


class Labelled(NamedTuple):
    label: str
    number: object


@compiled_as(lambda queue: True)  # compiled code has no other deques
def has_no_maxlen(queue: deque[object]) -> bool:
    return queue.maxlen is None


def collection(kind: Any, items: Conversion) -> Conversion:
    freeze_item, thaw_item = items
    are_atoms, is_set = thaw_item is unchanged, kind in (set, frozenset)
    is_mutable, is_deque = kind not in (tuple, frozenset), kind is deque

    def check(value: Any, seen: list[object]) -> None:
        for item in value:
            freeze_item(item, seen)

    if vars(freeze_item).get("_compiled_as") is unchanged:
        compiled_as(unchanged)(check)

    def freeze(value: Any, seen: list[object]) -> object:
        expect(type(value) is kind)
        if is_deque:
            expect(has_no_maxlen(value))
        if is_mutable:
            seen.append(value)
        if is_set and not are_atoms:  # its members have no order to be numbered in
            return frozenset([freeze_item(item, []) for item in value])
        if not are_atoms:
            return tuple([freeze_item(item, seen) for item in value])
        check(value, seen)
        return frozenset(value) if is_set else tuple(value)

    def thaw(key: Any, made: list[object]) -> object:
        if are_atoms or is_set:
            thing = kind(key) if are_atoms else kind([thaw_item(item, []) for item in key])
            if is_mutable:
                made.append(thing)
        elif is_mutable:
            made.append(thing := kind())
            for item in key:
                thing.append(thaw_item(item, made))
        else:
            thing = tuple([thaw_item(item, made) for item in key])
        return thing

    return Conversion(freeze, thaw)


def factory_of(table: Any) -> Any:
    return table.default_factory


def _like_table(sample: Any) -> tuple[Callable[[Any], bool], Callable[[], Any]]:
    """A test for a dict like this one, and a function that makes an empty one."""
    kind = type(sample)
    if kind is not defaultdict:
        return lambda table: type(table) is kind, kind
    factory = factory_of(sample)
    return lambda table: type(table) is kind and factory_of(table) is factory, lambda: kind(factory)


def unordered_table(sample: Any, keys: Conversion, values: Conversion) -> Conversion:
    """Only for positions in which no part refers to another, so `made` is not needed."""
    (freeze_key, thaw_key), (freeze_value, thaw_value) = keys, values
    (is_alike, make), is_plain = _like_table(sample), type(sample) is dict

    def freeze(table: Any, seen: list[object]) -> FrozenDict:
        expect(is_alike(table))
        seen.append(table)
        return FrozenDict({freeze_key(k, seen): freeze_value(v, seen) for k, v in table.items()})

    def thaw(key: FrozenDict, made: list[object]) -> object:
        table = {thaw_key(k, []): thaw_value(v, []) for k, v in key.entries.items()}
        if is_plain:
            return table
        (special := make()).update(table)
        return special

    return Conversion(freeze, thaw)


def ordered_table(sample: Any, keys: Conversion, values: Conversion) -> Conversion:
    (freeze_key, thaw_key), (freeze_value, thaw_value) = keys, values
    is_alike, make = _like_table(sample)

    def freeze(table: Any, seen: list[object]) -> object:
        expect(is_alike(table))
        seen.append(table)
        return tuple([(freeze_key(k, seen), freeze_value(v, seen)) for k, v in table.items()])

    def thaw(key: Any, made: list[object]) -> object:
        made.append(table := make())
        for name, value in key:
            name = thaw_key(name, made)
            table[name] = thaw_value(value, made)
        return table

    return Conversion(freeze, thaw)


def array_test(sample: Any) -> Callable[[Any], bool]:
    kind, shape, dtype = type(sample), sample.shape, sample.dtype
    return lambda value: type(value) is kind and value.shape == shape and value.dtype == dtype


def array_like(sample: Any) -> Conversion:
    shape, dtype, array = sample.shape, sample.dtype, sys.modules["numpy"].array
    is_alike = array_test(sample)

    def freeze(value: Any, seen: list[object]) -> object:
        expect(is_alike(value))
        seen.append(value)
        return tuple(value.flatten().tolist())

    def thaw(key: Any, made: list[object]) -> object:
        made.append(value := array(key, dtype=dtype).reshape(shape))
        return value

    return Conversion(freeze, thaw)
