"""Which states, or moves, count as one.

That is up to `==`, with two exceptions. Python compares named tuples as bare tuples, so it takes
`Left(3)` for `Right(3)`, although their classes give them different rules. And a class's own `==`
may leave out a field on which the future depends; `equality_audit` looks into that.
"""

import marshal
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from statespace.core.bytecode import codes
from statespace.core.introspection import ATOMS, CONTAINERS, attributes_of, is_plain, items_of
from statespace.core.notes import warn
from statespace.core.protocols import AnyState, is_state

if TYPE_CHECKING:
    from statespace.core.equality_audit import EqualityAudit

MOST_AUDITS = 16

_audits: dict[tuple[type, ...], "EqualityAudit"] = {}
_current: dict[tuple[type, ...], "EqualityAudit"] = {}  # those that hold for this question's rules
_reliances: list[set[str]] = []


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
    if type(one) is type(other) and type(one) in (int, str):  # as most moves are
        return one == other
    if _current and (audit := _current.get((type(one),))):
        for name in audit.lasting:  # many states then share a hash, so this must be quick
            if getattr(one, name, None) != getattr(other, name, None):
                return False
    met: list[object] = []
    if not bool(one == other) or _classes_clash(one, other, met):
        return False
    return not met or _are_copies(one, other) or not _field_apart(one, other)


def ignored_field(one: object, other: object) -> str | None:
    """A field for which these equal states are kept apart, since their futures may differ."""
    return None if _classes_clash(one, other, []) else _field_apart(one, other)


def _field_apart(one: object, other: object) -> str | None:
    if not (is_state(one) and is_state(other)):
        pairs = zip(items_of(one), items_of(other), strict=False) if type(one) is tuple else ()
        return next(filter(None, (_field_apart(*pair) for pair in pairs)), None)
    if getattr(one, "trusted", None) is True:
        return None
    from statespace.core.equality_audit import Standing  # few classes need it

    audit = _audit_of(cast(AnyState, one), cast(AnyState, other))
    if not (difference := audit.difference(cast(AnyState, one), cast(AnyState, other))):
        return None
    if audit.standing is not Standing.PROMISED:
        for promises in _reliances:
            promises.discard("__eq__")
        _warn_of(audit, type(one).__name__, difference.name)
        return difference.name
    for promises in _reliances:
        promises.add("__eq__")
    return None


@contextmanager
def relying_on_equality(promises: set[str]) -> Iterator[None]:
    """The block of a question. `promises` gets `__eq__` if states are merged on its word alone."""
    if not _reliances:
        _current.clear()
    _reliances.append(promises)
    try:
        yield
    finally:
        _reliances.pop()


def _audit_of(state: AnyState, twin: AnyState) -> "EqualityAudit":
    from statespace.core.equality_audit import EqualityAudit

    if (key := tuple(sorted({type(state), type(twin)}, key=id))) not in _current:
        if audit := _audits.pop(key, None):
            audit.forget_other_rules(state)
        if len(_audits) >= MOST_AUDITS:
            del _audits[next(iter(_audits))]
        _current[key] = _audits[key] = audit or EqualityAudit(key[0])
    return _current[key]


@lru_cache(maxsize=MOST_AUDITS)
def _warn_of(_: "EqualityAudit", kind: str, field: str) -> None:
    cause = f"Equal states of {kind} differ in {field}, on which the rules depend"
    warn(f"{cause}, so they are kept apart. That is slow: make == and hash tell them apart.")


def _are_copies(one: object, other: object, depth: int = 6) -> bool:
    """Whether nothing at all differs, whatever the `==` of any class says. It may miss that."""
    if type(one) is not type(other) or not depth:
        return False
    if is_plain(one):  # `==` would take 1 for 1.0, and 0.0 for -0.0
        return is_plain(other) and marshal.dumps(one, 2) == marshal.dumps(other, 2)  # type: ignore[arg-type]
    if isinstance(one, frozenset | set) or not (items_of(one) or attributes_of(one)):
        return False
    ours, theirs = (items_of(each) + items_of(attributes_of(each)) for each in (one, other))
    return len(ours) == len(theirs) and all(
        a is b or _are_copies(a, b, depth - 1) for a, b in zip(ours, theirs, strict=True)
    )


def _classes_clash(one: object, other: object, met: list[object]) -> bool:
    """Whether two equal things hold tuples of two different subclasses in the same place.

    On the way, it lists the objects that may have fields which `==` does not tell apart.
    """
    pairs: Iterable[tuple[object, object]]
    if _may_ignore_fields(type(one)):  # type: ignore[arg-type]
        met.append(one)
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
        if mine is not theirs:
            if type(mine) not in ATOMS:
                if _classes_clash(mine, theirs, met):
                    return True
            elif type(mine) is not type(theirs) or mine == 0:
                met.append(mine)
    return False


@lru_cache(maxsize=256)
def _may_ignore_fields(kind: type) -> bool:
    """Whether equal instances may yet differ. Our own do not, nor do plain named tuples."""
    equality: object = kind.__eq__
    is_simple = kind in CONTAINERS or kind in ATOMS or equality is tuple.__eq__
    return bool(not is_simple or kind.__dictoffset__) and not kind.__module__.startswith(
        "statespace."
    )


def _matched(
    members: Iterable[Hashable], others: Iterable[Hashable]
) -> list[tuple[object, object]]:
    """Each member of a set, with the one that it equals in another."""
    if len(kinds := {*map(type, members), *map(type, others)}) < 2 and kinds <= ATOMS:
        return []
    equals = {member: member for member in others}
    return [(member, equals[member]) for member in members if member in equals]


def _compared_fields(one: object, other: object) -> list[tuple[object, object]]:
    """The fields that two objects' `==` looks at, as far as they can hold a named tuple."""
    names = _names_in_equality(type(one))  # type: ignore[arg-type]
    if "__dict__" in names or "vars" in names:
        names = tuple(getattr(one, "__dict__", ()))
    pairs = ((getattr(one, name, None), getattr(other, name, None)) for name in names)
    try:
        return [(a, b) for a, b in pairs if a is not b and (a == b) is True]
    except ValueError:  # arrays of two shapes
        return []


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
