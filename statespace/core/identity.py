"""Which states, or moves, count as one.

That is up to `==`, with two exceptions. Python compares named tuples as bare tuples, so it takes
`Left(3)` for `Right(3)`, although their classes give them different rules. And a class's own `==`
may leave out a field on which the future depends, such as a key that was picked up.
"""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import cast

from statespace.core.bytecode import codes
from statespace.core.introspection import ATOMS, attributes_of, items_of
from statespace.core.notes import note
from statespace.core.protocols import AnyState, is_state

# Ignored fields that have kept states apart. Many states then share a hash, so these go first.
_lasting_fields: dict[type, set[str]] = {}


class Identity(tuple[Hashable]):
    """A dictionary key for one state or move. Hashing and storing it cost what a tuple's do."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and is_same(self[0], other[0])

    def __ne__(self, other: object) -> bool:
        return not self == other


def identity(thing: Hashable) -> Identity:
    """The key under which a state or a move is filed."""
    return Identity((thing,))


def is_same(one: object, other: object) -> bool:
    """Whether two things are equal, and neither of the exceptions applies.

    >>> from collections import namedtuple
    >>> Left, Right = namedtuple("Left", "n"), namedtuple("Right", "n")
    >>> is_same([Left(3)], [Right(3)]), is_same(Left(3), Left(3)), is_same(Left(3), (3,))
    (False, True, True)
    """
    if one is other:
        return True
    for name in _lasting_fields.get(type(one), ()):
        if getattr(one, name, None) != getattr(other, name, None):
            return False
    differing: list[object] = []
    if not bool(one == other) or _classes_clash(one, other, differing):
        return False
    if differing and (field := ignored_field(one, other)):
        _note_ignored(type(differing[0]), field)  # type: ignore[arg-type]
        return False
    return True


def ignored_field(one: object, other: object) -> str | None:
    """A field that `==` ignores, and that may give these equal states different futures."""
    if is_state(one) and type(one) is type(other) and getattr(one, "trusted", None) is not True:
        from statespace.core.ignored_fields import field_apart, is_lasting  # few need them

        state, twin = cast(AnyState, one), cast(AnyState, other)
        if (field := field_apart(state, twin)) and is_lasting(field, state, twin):
            _lasting_fields.setdefault(type(one), set()).add(field)
        return field
    pairs = zip(items_of(one), items_of(other), strict=False) if type(one) is tuple else ()
    return next(filter(None, (ignored_field(*pair) for pair in pairs)), None)


@lru_cache(maxsize=64)
def _note_ignored(kind: type, field: str) -> None:
    cause = f"{kind.__name__}'s == ignores {field}, on which the rules depend"
    note(f"{cause}, so states that differ in it are kept apart. Make == and hash look at it.")


def _classes_clash(one: object, other: object, differing: list[object]) -> bool:
    """Whether two equal things hold tuples of two different subclasses in the same place.

    On the way, it lists the objects in one whose fields differ from those in the other.
    """
    pairs: Iterable[tuple[object, object]]
    if _may_ignore_fields(type(one)) and not _have_equal_fields(one, other):  # type: ignore[arg-type]
        differing.append(one)
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        if type(one) is not type(other) and not {type(one), type(other)} & {tuple, list}:
            return True
        pairs = zip(one, other, strict=False)
    elif isinstance(one, frozenset | set) and isinstance(other, frozenset | set):
        pairs = _matched(one, other)
    elif isinstance(one, Mapping) and isinstance(other, Mapping):
        values = [(value, other[key]) for key, value in one.items() if key in other]
        pairs = [*_matched(one, other), *values]
    else:
        pairs = _compared_fields(one, other)
    for mine, theirs in pairs:
        is_compound = mine is not theirs and type(mine) not in ATOMS
        if is_compound and _classes_clash(mine, theirs, differing):
            return True
    return False


@lru_cache(maxsize=256)
def _may_ignore_fields(kind: type) -> bool:
    """Our own classes do not, and nor do built-in containers and plain named tuples."""
    has_more = hasattr(kind.__eq__, "__code__") or kind.__dictoffset__
    return bool(has_more) and not kind.__module__.startswith("statespace.")


def _have_equal_fields(one: object, other: object) -> bool:
    try:
        return attributes_of(one) == attributes_of(other) and items_of(one) == items_of(other)
    except Exception:  # such as the truth of a comparison of arrays
        return False


def _matched(
    members: Iterable[Hashable], others: Iterable[Hashable]
) -> list[tuple[object, object]]:
    """Each member of a set, with the one that it equals in another."""
    if ATOMS.issuperset(map(type, members)):
        return []
    equals = {member: member for member in others}
    return [(member, equals[member]) for member in members if member in equals]


def _compared_fields(one: object, other: object) -> list[tuple[object, object]]:
    """The fields that two objects' `==` looks at, as far as they can hold a named tuple."""
    names = _names_in_equality(type(one))  # type: ignore[arg-type]
    if "__dict__" in names or "vars" in names:
        names = tuple(getattr(one, "__dict__", ()))
    pairs = ((getattr(one, name, None), getattr(other, name, None)) for name in names)
    return [(a, b) for a, b in pairs if a is not b and type(a) not in ATOMS and (a == b) is True]


@lru_cache(maxsize=256)
def _names_in_equality(kind: type) -> tuple[str, ...]:
    """The attributes that a class's `__eq__` mentions, itself or through other methods.

    It may name too many, as it includes overridden methods. `compared_attributes` must not.
    """
    names: dict[str, None] = {}
    waiting = ["__eq__"]
    while waiting:
        for base in kind.__mro__:
            member = vars(base).get(waiting[0])
            if code := getattr(getattr(member, "fget", member), "__code__", None):
                fresh = [n for part in codes(code) for n in part.co_names if n not in names]
                names |= dict.fromkeys(fresh)
                waiting += fresh
        del waiting[0]
    return tuple(name for name in names if not _is_computed(getattr(kind, name, None)))


def _is_computed(member: object) -> bool:
    return callable(member) or isinstance(member, property)
