"""Tell, in one walk and without a look at the rules, how alike two equal things are."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from inspect import isfunction
from itertools import chain
from operator import is_
from types import SimpleNamespace
from typing import Any, NamedTuple

from statespace.core.reflection.introspection import (
    ATOMS,
    CONTAINERS,
    attributes_of,
    is_record_class,
    is_written_in_c,
    items_of,
    slots_of,
)
from statespace.frontend.code_objects import codes

MOST_DEPTH = 6  # in a field that `==` ignores, which may hold a whole chain of parents
EXACT = ATOMS - {float, complex}  # of one such type, equal values are the same; 0.0 == -0.0
SETS, MAPPINGS = (set, frozenset), (dict, Mapping)  # the test for a dict is the quicker
READABLE = *CONTAINERS, dict, deque, str, SimpleNamespace  # in C, but all of them can be read

Pairs = Iterable[tuple[object, object]]


class Likeness(IntEnum):
    COPIES = 0  # no rule can tell them apart
    UNKNOWN = 1
    OTHER_CLASSES = 2  # `==` has taken one class of named tuple for another


COPIES, UNKNOWN, OTHER_CLASSES = Likeness


def likeness(one: object, other: object, depth: int = 0) -> Likeness:
    """For two things that are equal. Or else `depth` counts the levels since `==` last compared.

    >>> from collections import namedtuple
    >>> Left, Right = namedtuple("Left", "n"), namedtuple("Right", "n")
    >>> [likeness(Left(3), other).name for other in (Left(3), Left(3.0), Right(3))]
    ['COPIES', 'UNKNOWN', 'OTHER_CLASSES']
    """
    kind: type = type(one)
    traits = _traits_of(kind)
    if traits.is_built_in and kind is type(other) and not depth:  # the usual case: keep it quick
        found = _likeness_of_all(counterparts(one, other), 0)
        return found if kind is not dict or have_one_shape(one, other) else max(found, UNKNOWN)
    if (
        traits.is_bare_record
        and kind is type(other)
        and not depth
        and _are_all_compared(one, other)
    ):
        return _likeness_of_all(zip(vars(one).values(), vars(other).values()), 0)  # noqa: B905
    is_trusted = traits.is_ours and not depth
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        if kind is not type(other) and (depth or not {kind, type(other)} & {tuple, list}):
            return UNKNOWN if depth else OTHER_CLASSES
        has_one_shape = len(one) == len(other)
    else:
        has_one_shape = kind is type(other) and traits.is_readable and have_one_shape(one, other)
    if depth > MOST_DEPTH or (depth and not has_one_shape):
        return UNKNOWN

    found = COPIES if has_one_shape or is_trusted else UNKNOWN
    may_skip_items = depth or (traits.has_own_equality and not is_trusted)
    found = max(found, _likeness_of_all(counterparts(one, other), may_skip_items and depth + 1))
    if traits.is_built_in:
        return found
    compared = {} if depth else _compared_fields(one, other)
    found = max(found, _likeness_of_all(compared.values(), depth=0))
    if found or is_trusted:
        return found
    ours, theirs = attributes_of(one), attributes_of(other)
    if ours.keys() != theirs.keys():
        return UNKNOWN
    return _likeness_of_all(((ours[n], theirs[n]) for n in ours if n not in compared), depth + 1)


def _likeness_of_all(pairs: Pairs, depth: int) -> Likeness:
    found = COPIES
    for one, other in pairs:
        if one is other:
            continue
        kind = type(one)
        if type(one) is tuple and type(other) is tuple and not depth:  # as the rows of a board are
            if all(map(is_, one, other)):
                continue
            inner = _likeness_of_all(zip(one, other), 0)  # noqa: B905
        elif kind not in ATOMS:
            inner = likeness(one, other, depth)
        elif kind is type(other) and (one == other if kind in EXACT else repr(one) == repr(other)):
            continue
        else:
            inner = UNKNOWN
        if inner > found:
            if depth:
                return inner
            found = inner
    return found


def have_one_shape(one: object, other: object) -> bool:
    """Whether two containers of one class differ in nothing but their `counterparts`."""
    if isinstance(one, SETS):
        return one == other
    if isinstance(one, str):
        return str.__eq__(one, other) is True
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other) and _factory_of(one) is _factory_of(other)
    if isinstance(one, deque) and isinstance(other, deque):
        return len(one) == len(other) and one.maxlen == other.maxlen
    return True


def _factory_of(table: object) -> object:
    return getattr(table, "default_factory", None)


def counterparts(one: object, other: object) -> Pairs:
    """The items of one container, each with the one that stands in its place in another."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return zip(tuple.__iter__(one), tuple.__iter__(other))  # noqa: B905
    if isinstance(one, SETS) and isinstance(other, SETS):
        return _equal_members(one, other)
    if not (isinstance(one, MAPPINGS) and isinstance(other, MAPPINGS)):
        return zip(items_of(one), items_of(other), strict=False)
    values = [(one[key], other[key]) for key in one if key in other and one[key] is not other[key]]
    return [*_equal_members(one, other), *values]


def _equal_members(members: Collection[object], others: Collection[object]) -> Pairs:
    """The pairs of equal members, unless those can only be copies."""
    if _are_exact([*members, *others]):
        return []
    equals = {member: member for member in others}
    return [(member, equals[member]) for member in members if member in equals]


def _are_exact(things: list[Any]) -> bool:
    """Whether any two of these that are equal are copies, as pairs of ints are."""
    while (kinds := set(map(type, things))) == {tuple}:
        things = list(chain.from_iterable(things))
    return kinds <= EXACT and not {int, bool} <= kinds


class _Traits(NamedTuple):
    is_built_in: bool  # a plain container or named tuple: `==` compares all that it holds
    is_ours: bool  # so its `==` ignores nothing that matters
    is_readable: bool  # an instance holds nothing but attributes and items, unlike an array
    is_bare_record: bool  # all that an instance holds is in its `__dict__`
    has_own_equality: bool


@lru_cache(maxsize=256)
def _traits_of(kind: type) -> _Traits:
    in_c = filter(is_written_in_c, kind.__mro__[:-1] or [object])
    has_own_equality = isfunction(kind.__eq__)
    is_plain_tuple = issubclass(kind, tuple) and not (has_own_equality or kind.__dictoffset__)
    return _Traits(
        is_built_in=is_plain_tuple or kind in (*CONTAINERS, dict),
        is_ours=kind.__module__.startswith("statespace."),
        is_readable=all(issubclass(base, READABLE) or base.__module__ == "typing" for base in in_c),
        is_bare_record=is_record_class(kind) and bool(kind.__dictoffset__) and not slots_of(kind),
        has_own_equality=has_own_equality,
    )


def _are_all_compared(one: object, other: object) -> bool:
    """Whether two bare records have equal fields in one order, and `==` looks at them all."""
    ours, theirs = vars(one), vars(other)
    kind: type = type(one)
    if (names := [*ours]) != [*theirs] or not all(
        map(_names_in_equality(kind).__contains__, names)
    ):
        return False
    try:
        return ours == theirs
    except ValueError:  # arrays
        return False


def _compared_fields(one: object, other: object) -> dict[str, tuple[object, object]]:
    """The attributes that the `==` of two objects looks at, and in which they are equal."""
    kind: type = type(one)
    names = _names_in_equality(kind)
    if "__dict__" in names or "vars" in names:
        names = tuple(getattr(one, "__dict__", ()))
    found = {}
    for name in names:
        ours, theirs = getattr(one, name, None), getattr(other, name, None)
        try:
            if ours is theirs or (ours == theirs) is True:
                found[name] = ours, theirs
        except ValueError:  # arrays of two shapes
            pass
    return found


@lru_cache(maxsize=256)
def _names_in_equality(kind: type) -> tuple[str, ...]:
    """The attributes that a class's `__eq__` mentions, itself or through other methods.

    It may name too many, as it includes overridden methods. `compared_attributes` must not.
    """
    names = ["__eq__"]
    for name in names:
        for base in kind.__mro__:
            member = vars(base).get(name)
            if code := getattr(getattr(member, "fget", member), "__code__", None):
                mentioned = dict.fromkeys(each for part in codes(code) for each in part.co_names)
                names += [each for each in mentioned if each not in names]
    return tuple(name for name in names if not _is_computed(getattr(kind, name, None)))


def _is_computed(member: object) -> bool:
    return callable(member) or isinstance(member, property)
