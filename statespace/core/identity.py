"""Which states, or moves, count as one.

That is up to `==`, with two exceptions. Python compares named tuples as bare tuples, so it takes
`Left(3)` for `Right(3)`, although their classes give them different rules. And a class's own `==`
may leave out a field on which the future depends; `core/equality/` looks into that.
"""

from collections.abc import Hashable
from typing import cast

from statespace.core.equality.likeness import COPIES, OTHER_CLASSES, UNKNOWN, counterparts, likeness
from statespace.core.equality.reliance import current_audits, separating_field
from statespace.core.protocols import AnyState, is_state
from statespace.core.rules import PackedState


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
    if (kind := type(one)) is type(other) and (kind is int or kind is str or is_trusted(one)):
        return bool(one == other)
    if current_audits and (audit := current_audits.get((kind,))):
        for name in audit.counters:  # many states then share a hash, so this must be quick
            if getattr(one, name, None) != getattr(other, name, None):
                return False
    if not bool(one == other) or (found := likeness(one, other)) is OTHER_CLASSES:
        return False
    return found is COPIES or not _separating_field(one, other)


def is_trusted(thing: object) -> bool:
    """Whether its `==` needs no audit: its class says so, or it is nothing but its words."""
    if getattr(thing, "trusted", None) is True:  # quicker than asking a class for what it lacks
        return getattr(type(thing), "trusted", None) is True
    return isinstance(thing, PackedState)


def ignored_field(one: object, other: object) -> str | None:
    """A field for which these equal states are kept apart, since their futures may differ."""
    return _separating_field(one, other) if likeness(one, other) is UNKNOWN else None


def _separating_field(one: object, other: object) -> str | None:
    """A key may also be a tuple that holds states."""
    if is_state(one) and is_state(other):
        states = cast(AnyState, one), cast(AnyState, other)
        return None if is_trusted(one) else separating_field(*states)
    pairs = counterparts(one, other) if type(one) is tuple else ()
    return next(filter(None, (_separating_field(*pair) for pair in pairs)), None)
