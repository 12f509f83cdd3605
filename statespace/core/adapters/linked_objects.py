"""Objects that refer to others of their class, such as cells that know their neighbours; and
objects that stand in many places, such as cars on the squares of a board.

As a tree they would be very deep or very wide. So each gets a number, in the order in which it is
met, and a reference is frozen as that number. Their fields are kept by column, so that one which
never changes, like the neighbours, takes no bits in compiled code.

The list of these objects is the first item of `seen` and of `made`.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from statespace.core.adapters.conversions import Conversion, FrozenFields, expect, index_of
from statespace.core.adapters.object_graph import FrozenDict, FrozenObject, WithPostponed
from statespace.core.reflection.introspection import is_record_class

LEAST_NESTED = 3  # a board of boards is still a plain tree


class LinkedClass(NamedTuple):
    """`conversion` thaws into the last object in `made`. It has `width` fields."""

    kind: type
    conversion: Conversion
    width: int


def linked_classes(key: object) -> set[type]:
    """The classes of the objects that lie inside others of their class, in a frozen position."""
    found, waiting = set[type](), [(key, Counter[type]())]
    while waiting:
        part, around = waiting.pop()
        if type(part) is FrozenObject and part.kind and is_record_class(part.kind):
            around = around + Counter([part.kind])
            found.update(kind for kind, count in around.items() if count >= LEAST_NESTED)
        inner = part.entries.values() if type(part) is FrozenDict else part
        if type(part) in (FrozenObject, FrozenDict, WithPostponed, tuple):
            waiting += [(each, around) for each in inner]  # type: ignore[attr-defined]
    return found


def link_to(kind: type) -> Conversion:
    def freeze(value: object, seen: list[Any]) -> object:
        expect(type(value) is kind)
        objects = seen[0]
        if (at := index_of(objects, value, len(objects))) < 0:
            at = len(objects)
            objects.append(value)
        return (at,)

    def thaw(key: tuple[int], made: list[Any]) -> object:
        objects = made[0]
        if key[0] == len(objects):
            objects.append(object.__new__(kind))
        return objects[key[0]]

    return Conversion(freeze, thaw)


def with_linked_objects(root: Conversion, classes: Sequence[LinkedClass]) -> Conversion:
    """A position, followed by a column for each field of each linked class."""
    *starts, width = accumulate((each.width for each in classes), initial=0)
    row = _no_row()
    for linked, start in zip(classes, starts, strict=True):
        row = _row(linked, start, width, row)
    (freeze_root, thaw_root), (freeze_row, thaw_row) = root, row

    def freeze(position: object, seen: list[object]) -> object:
        objects: list[object] = []
        seen.append(objects)
        key = freeze_root(position, seen)
        rows = [freeze_row(thing, seen) for thing in objects]  # which grow meanwhile
        columns = [tuple([row[at] for row in rows]) for at in range(width)]
        return tuple.__new__(FrozenFields, (key, tuple.__new__(FrozenFields, columns)))

    def thaw(key: Any, made: list[object]) -> object:
        objects: list[object] = []
        made.append(objects)
        position = thaw_root(key[0], made)
        for at, thing in enumerate(objects):
            made.append(thing)
            thaw_row([column[at] for column in key[1]], made)
        return position

    return Conversion(freeze, thaw)


def _no_row() -> Conversion:
    return Conversion(lambda thing, seen: expect(False), lambda row, made: expect(False))


def _row(linked: LinkedClass, start: int, width: int, other: Conversion) -> Conversion:
    """An object has None in the columns of the other classes."""
    kind, (freeze_own, thaw_own), (freeze_other, thaw_other) = *linked[:2], other
    before, after = (None,) * start, (None,) * (width - start - linked.width)

    def freeze(thing: object, seen: list[object]) -> object:
        if type(thing) is not kind:
            return freeze_other(thing, seen)
        return before + tuple(freeze_own(thing, seen)) + after

    def thaw(row: list[object], made: list[object]) -> object:
        return thaw_own(row[start:], made) if type(made[-1]) is kind else thaw_other(row, made)

    return Conversion(freeze, thaw)
