"""What the slice knows of a value: the fields that it depends on, and what it may be or hold."""

from collections.abc import Hashable, Iterable
from functools import reduce
from operator import or_
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple, cast

from attrs import frozen


class FieldName(NamedTuple):
    owner: type
    name: str


@frozen
class InstanceOf:
    kind: type


@frozen
class CodeIn:
    """A function, or one that is defined inside it and shares its globals."""

    code: CodeType
    _outermost: object

    def outermost(self) -> FunctionType:
        return cast(FunctionType, self._outermost)  # as a field, mypy would take it for a method


@frozen
class BoundTo:
    function: "Referent"
    receiver: "Referent"


@frozen
class PartlyApplied:
    function: "Referent"


@frozen
class LibraryCall:
    """A function or a method whose code is not followed. Its result depends on all it is given."""

    name: str


@frozen
class SuperOf:
    definer: type


Referent = InstanceOf | CodeIn | BoundTo | PartlyApplied | LibraryCall | SuperOf | type | ModuleType


class Taint(NamedTuple):
    """A container is not told apart from its items."""

    sources: frozenset[FieldName] = frozenset()
    places: frozenset[Hashable] = frozenset()  # where a change to it is seen: fields, or containers
    objects: frozenset[Referent] = frozenset()
    text: str | None = None  # if it is a constant string, which may name an attribute

    def __or__(self, other: "Taint") -> "Taint":
        if self is NOTHING or other is NOTHING or self == other:
            return other if self is NOTHING else self
        sources, places = self.sources | other.sources, self.places | other.places
        return Taint(sources, places, self.objects | other.objects)

    def given(self, conditions: frozenset[FieldName]) -> "Taint":
        is_new = not conditions <= self.sources
        return self._replace(sources=self.sources | conditions) if is_new else self

    @property
    def instances(self) -> frozenset[Referent]:
        return frozenset(each for each in self.objects if isinstance(each, InstanceOf))

    @property
    def classes(self) -> list[type]:
        """Those of the instances."""
        return [each.kind for each in self.objects if isinstance(each, InstanceOf)]


NOTHING = Taint()


def joined(taints: Iterable[Taint]) -> Taint:
    return reduce(or_, taints, NOTHING)


def taint_of(*objects: Referent) -> Taint:
    return Taint(objects=frozenset(objects))


class AbstractHeap:
    """All that has ever been written to each place. The instances of a class share their fields."""

    def __init__(self) -> None:
        self._written: dict[Hashable, Taint] = {}
        self.names: dict[type, set[str]] = {}  # of the fields of each class
        self.has_changed = False

    @property
    def classes(self) -> list[type]:
        return list(self.names)

    def read(self, place: Hashable) -> Taint:
        return self._written.get(place, NOTHING)

    def write(self, place: Hashable, taint: Taint) -> None:
        if isinstance(place, FieldName):
            self.names.setdefault(place.owner, set()).add(place.name)
        if (after := self.read(place) | taint._replace(text=None)) != self._written.get(place):
            self._written[place], self.has_changed = after, True

    def current(self, taint: Taint) -> Taint:
        """A value, with all that has been put into the containers that it may be."""
        for place in taint.places:
            if not isinstance(place, FieldName) and (added := self._written.get(place)):
                taint |= added._replace(places=frozenset())
        return taint

    def closure(self, fields: Iterable[FieldName]) -> set[FieldName]:
        """These fields, and all that flow into them."""
        found = set(waiting := list(fields))
        while waiting:
            fresh = self.current(self.read(waiting.pop())).sources - found
            found |= fresh
            waiting += fresh
        return found
