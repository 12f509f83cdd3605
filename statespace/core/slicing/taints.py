"""What the slice knows of a value: the fields that it depends on, and what it may be or hold."""

from collections.abc import Hashable, Iterable
from functools import reduce
from operator import or_
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple, cast

from attrs import frozen

DEEPEST = 3  # of nested containers that are told apart


class FieldName(NamedTuple):
    owner: type
    name: str


class StaticVariable(NamedTuple):
    """A variable of any module, class or closure that outlives a call. It goes by name alone."""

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

    def place_of(self, variable: str) -> Hashable:
        """Where the heap keeps a variable that is global, or that functions share."""
        is_cell = variable in self.code.co_freevars + self.code.co_cellvars
        is_local = is_cell and variable not in self.outermost().__code__.co_freevars
        return (self._outermost, variable) if is_local else StaticVariable(variable)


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
    held: "frozenset[Referent]" = frozenset()  # for a method: the functions in its container


@frozen
class AttributeGetter:
    """An `attrgetter` or a `methodcaller`. A star in a name stands for any text."""

    names: tuple[str, ...]


@frozen
class SuperOf:
    definer: type


Function = CodeIn | BoundTo | PartlyApplied | AttributeGetter
Referent = InstanceOf | Function | LibraryCall | SuperOf | type | ModuleType


class Taint(NamedTuple):
    """A container has the sources and the objects of its items, but a place of its own."""

    sources: frozenset[FieldName] = frozenset()
    places: frozenset[Hashable] = frozenset()  # where a change to it is seen: fields, or containers
    objects: frozenset[Referent] = frozenset()
    text: str | None = None  # if it is a constant string, which may name an attribute
    # The places of the containers inside it, each with the least depth at which it may lie.
    inner: frozenset[tuple[Hashable, int]] = frozenset()
    enclosing: frozenset[Hashable] = frozenset()  # those of its places that it only lies inside
    # If it is an iterator: it and those that it draws from. Their places record how far they got.
    iterators: frozenset[Hashable] = frozenset()

    def __or__(self, other: "Taint") -> "Taint":
        if self is NOTHING or other is NOTHING or self == other:
            return other if self is NOTHING else self
        sources, places = self.sources | other.sources, self.places | other.places
        objects, inner = self.objects | other.objects, self.inner | other.inner
        if enclosing := self.enclosing | other.enclosing:
            enclosing = places - (self.places - self.enclosing) - (other.places - other.enclosing)
        iterators = self.iterators | other.iterators
        return Taint(sources, places, objects, None, inner, enclosing, iterators)

    def item(self) -> "Taint":
        """Any item of this container. A change to it also counts as one to the container."""
        places = self.places.union(place for place, depth in self.inner if depth == 1)
        inner = frozenset((place, max(1, depth - 1)) for place, depth in self.inner)
        return Taint(self.sources, places, self.objects, None, inner)

    def taken_from(self, container: "Taint") -> "Taint":
        """This item, known not to be the container itself: what is added to it lies deeper."""
        items = (place for place, depth in container.inner if depth == 1)
        return self._replace(enclosing=container.places.difference(items))

    def copied(self, *places: Hashable) -> "Taint":
        """A new container with the same items, as `list(this)` is."""
        inner = self.inner.union((place, 1) for place in self.places)
        return Taint(self.sources, frozenset(places), self.objects, None, inner)

    def wrapped(self, *places: Hashable) -> "Taint":
        """A new container with this as an item, as `[this]` is."""
        inner = frozenset((place, min(depth + 1, DEEPEST)) for place, depth in self.inner)
        return self._replace(inner=inner).copied(*places)

    def as_iterator(self, name: Hashable, drawing_from: "Taint") -> "Taint":
        """To advance it is to advance the iterators that it draws from."""
        others = drawing_from.iterators
        return self | Taint(places=others & drawing_from.places, iterators=others | {name})

    def unshared(self) -> "Taint":
        """A value through which this one cannot be changed, such as a deep copy or a key."""
        return Taint(self.sources, objects=self.objects)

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
DEFAULT_DICT = LibraryCall("defaultdict")  # among the objects of a value that may be one


def joined(taints: Iterable[Taint]) -> Taint:
    return reduce(or_, taints, NOTHING)


def taint_of(*objects: Referent) -> Taint:
    return Taint(objects=frozenset(objects))


class AbstractHeap:
    """All that has ever been written to each place. The instances of a class share their fields."""

    def __init__(self) -> None:
        self._written: dict[Hashable, Taint] = {}
        self.names: dict[type, set[str]] = {}  # of the fields of each class
        self.mutable: set[Hashable] = set()  # the places known to hold a list, a set or the like
        self._containers: set[Hashable] = set()  # the places that were written to, but for fields
        self.has_changed = False

    @property
    def classes(self) -> list[type]:
        return list(self.names)

    def read(self, place: Hashable) -> Taint:
        return self._written.get(place, NOTHING)

    def write(self, place: Hashable, taint: Taint) -> None:
        if isinstance(place, FieldName):
            self.names.setdefault(place.owner, set()).add(place.name)
            if place not in self.mutable and not self.mutable.isdisjoint(taint.places):
                self.mutable.add(place)
                self.has_changed = True
        else:
            self._containers.add(place)
        if (after := self.read(place) | taint._replace(text=None)) != self._written.get(place):
            self._written[place], self.has_changed = after, True

    def current(self, taint: Taint) -> Taint:
        """A value, with all that has been put into the containers that it may be."""
        seen = set[tuple[Hashable, int]]()
        while True:
            own = self._containers & {*taint.places, *taint.objects}
            fresh = {(place, 0) for place in own} | {
                i for i in taint.inner if i[0] in self._containers
            }
            if not (fresh := fresh - seen):
                return taint
            seen |= fresh
            for place, depth in fresh:
                added = self._written[place]._replace(places=frozenset())
                taint |= added.wrapped() if depth else added

    def aliases(self, field: FieldName) -> set[Hashable]:
        """The places of all that was assigned to a field, which change when its value does."""
        found, waiting = set[Hashable]([field]), [field]
        while waiting:
            fresh = self.read(waiting.pop()).places - found
            found |= fresh
            waiting += [place for place in fresh if isinstance(place, FieldName)]
        return found - {field}

    def closure(self, fields: Iterable[FieldName]) -> set[FieldName]:
        """These fields, and all that flow into them."""
        found = set(waiting := list(fields))
        while waiting:
            fresh = self.current(self.read(waiting.pop())).sources - found
            found |= fresh
            waiting += fresh
        return found
