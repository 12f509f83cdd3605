"""Freeze any mutable object into a hashable value, and thaw that into a private copy.

This is the general way, which keeps shared parts shared. `object_tree` is the fast one.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from copy import deepcopy
from functools import cached_property, partial
from types import FunctionType, NoneType
from typing import Any, NamedTuple

from attrs import define, evolve, frozen

from statespace.core.adapters.immutable import SCALARS, is_immutable, set_fields, uncompared_fields
from statespace.core.adapters.usage import Usage, is_record
from statespace.core.errors import InputError
from statespace.core.reflection.introspection import (
    ATOMS,
    attributes_of,
    items_of,
    sort_key,
)
from statespace.frontend.code_objects import mentions

Blank = Callable[[], object]  # makes a value for a field that is not kept

MOST_REORDERED = 30  # positions
MOST_NESTED = 50  # objects; a chain of neighbours may be longer than Python's stack is deep


class FrozenObject(NamedTuple):
    """An object of a class, by its fields or items. With no class, by what `pickle` would store."""

    kind: type | None
    contents: Any


class BackReference(NamedTuple):
    """An object that has been met before, by its place in the order of the walk."""

    number: int


class SharedObject(NamedTuple):
    """A constant that cannot be hashed, by its place among the constants."""

    number: int


class Postponed(NamedTuple):
    """An object that lies too deep, with those of its fields that a hash may need: the atoms."""

    kind: type
    atoms: tuple[tuple[str, Hashable], ...]


class WithPostponed(NamedTuple):
    """A frozen object, and then the fields of each `Postponed` one, in the order of the walk."""

    root: Hashable
    fields: tuple[tuple[tuple[str, Hashable], ...], ...]


class Repeat:
    """In a sample, it stands for an object that the sample also holds in an earlier place."""


@frozen(eq=False)
class LinkedObject:
    """In a sample, it stands for an object that is listed apart: see `linked_objects`."""

    kind: type


class Tree(NamedTuple):
    """A sample in which no part is held twice."""

    root: object
    linked: list[object]


@define
class FrozenDict:
    """As in Python, the order of the entries is kept, but not compared."""

    entries: dict[Hashable, Hashable]

    def __hash__(self) -> int:
        return hash(frozenset(self.entries.items()))


def frozen_fields(key: Any) -> dict[str, Hashable]:
    """Those of a frozen record."""
    record: Any = key.root if type(key) is WithPostponed else key
    return dict(record.contents)


def _reordered(key: Any) -> Any:
    """A frozen object with each of its dicts reversed."""
    if type(key) is FrozenDict:
        return FrozenDict({k: _reordered(v) for k, v in reversed(key.entries.items())})
    if type(key) in (FrozenObject, WithPostponed):
        return type(key)(*map(_reordered, key))
    return tuple(map(_reordered, key)) if type(key) is tuple else key


@frozen
class ObjectGraph:
    """Fields that the rules never read are left out, such as an AI or the last move. Those that
    they only extend, such as a history or a count of moves, are emptied."""

    usage: Usage
    # Whether a field that is only passed on gets its first value in place of an empty one. A log
    # for each player needs that.
    keeps_first: bool = False

    @cached_property
    def constants(self) -> dict[int, int]:
        """Their places, by id."""
        return {id(thing): at for at, thing in enumerate(self.usage.constants)}

    @cached_property
    def blanks(self) -> dict[type, dict[str, Blank]]:
        return {}

    def is_atom(self, thing: object) -> bool:
        """Whether all copies of a position can share this object."""
        if (kind := type(thing)) in ATOMS or kind in (list, dict, set):
            return kind in ATOMS
        if isinstance(thing, tuple | frozenset):
            return all(map(self.is_atom, thing))
        if isinstance(thing, SCALARS) or is_immutable(thing):
            return True
        is_shared = id(thing) in self.constants and isinstance(thing, Hashable)
        if not is_shared:
            return False
        return not any(
            map(self.usage.reads, uncompared_fields(thing) - {*self.usage.passed_in(kind)})
        )

    def tried_on(self, keys: list[Hashable], outcome: Callable[[Any], object]) -> "ObjectGraph":
        """This graph; or one that keeps more, if blanks or a dict's order change an outcome."""
        try:
            outcome(keys[-1])  # where the samples ended, if that was at an error
        except Exception:
            if self.usage.passed and not self.keeps_first:
                return evolve(self, keeps_first=True)
            if self.usage.passed:
                return ObjectGraph(evolve(self.usage, passed=frozenset()))
        ordered = self.in_order()
        distinct = list(dict.fromkeys(keys))
        for key in distinct[:: len(distinct) // MOST_REORDERED + 1]:
            both = key, _reordered(key)
            if len({ordered.freeze(self.thaw(each)) for each in both}) > 1:
                try:
                    if outcome(both[0]) != outcome(both[1]):
                        return ordered
                except Exception:
                    return ordered
        return self

    def in_order(self) -> "ObjectGraph":
        """One that tells dicts apart by the order of their entries."""
        return evolve(self, usage=evolve(self.usage, sees_order=True))

    def fields_of(self, record: object) -> dict[str, object]:
        """Those that identify a position."""
        fields, passed = sorted(attributes_of(record).items()), self.usage.passed_in(type(record))
        return {
            name: value
            for name, value in fields
            if self.usage.reads(name)
            or (name in self.usage.extended and not _can_accumulate(value))
            if name not in passed
        }

    def accumulators_of(self, record: object) -> dict[str, type]:
        """The fields that are only ever extended, such as a history, with their classes."""
        names = self._only_extended
        fields = sorted(attributes_of(record).items()) if names else ()
        return {
            name: type(value) for name, value in fields if name in names and _can_accumulate(value)
        }

    @cached_property
    def _only_extended(self) -> set[str]:
        return {name for name in self.usage.extended if not self.usage.reads(name)}

    def blanks_of(self, record: object) -> dict[str, Blank]:
        """For the fields that are only passed on."""
        blanks = self.blanks.setdefault(type(record), {})
        passed = self.usage.passed_in(type(record))
        for name, value in attributes_of(record).items() if passed else ():
            if name in passed and name not in blanks:
                is_simple = _can_accumulate(value) or type(value) in (bool, dict, set)
                blanks[name] = type(value) if is_simple else NoneType
                if self.keeps_first and self._is_literal(value):
                    blanks[name] = partial(deepcopy, deepcopy(value))
        return blanks

    def _is_literal(self, value: object, depth: int = 4) -> bool:
        if type(value) not in (list, tuple, dict, set):
            return self.is_atom(value)
        return depth > 0 and all(self._is_literal(item, depth - 1) for item in items_of(value))

    def is_compared_by_value(self, thing: object) -> bool:
        """Whether a record has its own hash and the rules never change it, so a copy will do."""
        fields, changed = self.fields_of(thing), self.usage.assigned
        has_hash = is_record(thing) and type(thing).__hash__ not in (None, object.__hash__)
        hashed = mentions(type(thing).__hash__.__code__).attributes if has_hash else ()
        is_whole = all(name in fields for name in attributes_of(thing) if name in hashed)
        is_steady = changed.isdisjoint(fields) and all(map(self.is_atom, fields.values()))
        return has_hash and is_whole and is_steady

    def untracked(self) -> frozenset[str]:
        """The fields that a move may change, but that a frozen position does not hold."""
        usage, passed = self.usage, {field.name for field in self.usage.passed}
        changing = usage.assigned | usage.extended | usage.initialised
        return frozenset(name for name in changing if name in passed or not usage.reads(name))

    def freeze(self, thing: object) -> Hashable:
        return self.survey(thing)[0]

    def survey(self, thing: object) -> tuple[Hashable, bool]:
        """A frozen object, and whether it is a tree: whether no part of it is held twice."""
        walk = _Freezing(self, id(thing))
        key = walk.whole(thing)
        if any(id(part) in walk.numbers for part in walk.hidden):
            cause = "a closure, a history or a view of an array shares a part of it that can change"
            raise InputError(f"{type(thing).__name__} cannot be copied, since {cause}.")
        return key, not walk.repeated

    def thaw(self, key: Hashable) -> Any:
        return _Thawing(self).whole(key)

    def copy(self, thing: object) -> Any:
        return self.thaw(self.freeze(thing))

    def freeze_within(self, owner: object, things: Iterable[object]) -> tuple[list[Hashable], bool]:
        """Some things, frozen with each part of an owner as its place there; and whether they
        hold any such part. The keys are the same for each copy of the owner."""
        (walk := _Freezing(self, id(owner))).whole(owner)
        own, keys, walk.repeated = walk.numbers, [], {}
        for thing in things:
            walk.numbers = dict(own)
            keys.append(walk.whole(thing))
        return keys, not own.keys().isdisjoint(walk.repeated)

    def shared_classes(self, thing: object) -> Counter[type]:
        """For each class, how many of its instances are held in more than one place."""
        (walk := _Freezing(self, id(thing))).whole(thing)
        return Counter(type(each) for each in walk.repeated.values() if is_record(each))

    def as_tree(self, thing: object, linked: Container[type]) -> Tree:
        """A copy, with the instances of the `linked` classes listed apart."""
        walk, copying = _Freezing(self, id(thing), linked), _Thawing(self, Repeat())
        root = copying.whole(walk.whole(thing))
        others = [copying.whole(walk.whole(each, is_listed=True)) for each in walk.listed]
        return Tree(root, others)


def _is_named_tuple(thing: object) -> bool:
    return isinstance(thing, tuple) and hasattr(thing, "_fields")


def _can_accumulate(value: object) -> bool:
    return type(value) in (list, int, float, str, tuple)


class _Freezing:
    def __init__(self, graph: ObjectGraph, root: int, linked: Container[type] = ()) -> None:
        self._graph, self._root, self._linked = graph, root, linked
        self.listed: list[object] = []  # the instances of the linked classes
        self._listed_ids: set[int] = set()
        self.numbers: dict[int, tuple[int, object]] = {}  # by id; an object stays alive with it
        self.hidden: list[object] = []  # what a copy would share with the original, or lose
        self._bases: set[int] = set()
        self.repeated: dict[int, object] = {}  # by id
        self._depth, self._postponed = 0, list[dict[str, object]]()

    def whole(self, thing: object, is_listed: bool = False) -> Hashable:
        self._postponed = []
        root = self.freeze(thing, is_listed)
        rest = tuple(map(self._fields, self._postponed))  # which grow meanwhile
        return WithPostponed(root, rest) if rest else root

    def freeze(self, thing: Any, is_listed: bool = False) -> Hashable:
        if (kind := type(thing)) in ATOMS or self._graph.is_atom(thing):
            if kind is FunctionType:
                self.hidden += [cell.cell_contents for cell in thing.__closure__ or ()]
            return thing  # type: ignore[no-any-return]
        if kind is tuple or (_is_named_tuple(thing) and not attributes_of(thing)):
            return FrozenObject(kind, tuple(map(self.freeze, thing)))
        if id(thing) in self._graph.constants:
            return SharedObject(self._graph.constants[id(thing)])
        if kind in self._linked and not is_listed:
            if id(thing) not in self._listed_ids:
                self._listed_ids.add(id(thing))
                self.listed.append(thing)
            return LinkedObject(kind)
        if id(thing) in self.numbers:
            self.repeated[id(thing)] = thing
            return BackReference(self.numbers[id(thing)][0])
        self.numbers[id(thing)] = len(self.numbers), thing
        if kind is list:
            return FrozenObject(list, tuple(map(self.freeze, thing)))
        if kind is dict:
            return FrozenObject(dict, self._entries(thing, is_ordered=False))
        if isinstance(thing, set | frozenset):
            graph = self._graph
            are_values = all(graph.is_atom(x) or graph.is_compared_by_value(x) for x in thing)
            if kind not in (set, frozenset) or not are_values:
                raise self._refusal("a set of objects that can change; use a list")
            return FrozenObject(kind, frozenset(map(graph.freeze, thing)))
        if not is_record(thing):
            return FrozenObject(None, self._pickled(thing))
        accumulators = self._graph.accumulators_of(thing)
        extended = self._graph.blanks_of(thing).keys() & self._graph.usage.extended
        self.hidden += [getattr(thing, name, None) for name in (*accumulators, *extended)]
        fields = self._graph.fields_of(thing) | {
            name: blank() for name, blank in accumulators.items()
        }
        if self._depth < MOST_NESTED:
            return FrozenObject(kind, self._fields(fields))
        self._postponed.append(fields)
        return Postponed(kind, tuple((n, v) for n, v in fields.items() if self._graph.is_atom(v)))

    def _fields(self, fields: dict[str, object]) -> tuple[tuple[str, Hashable], ...]:
        self._depth += 1
        frozen = tuple([(name, self.freeze(value)) for name, value in fields.items()])
        self._depth -= 1
        return frozen

    def _entries(self, table: dict[Any, object], is_ordered: bool) -> Hashable:
        is_ordered = is_ordered or self._graph.usage.sees_order
        if is_ordered or not all(map(self._graph.is_atom, table)):
            return tuple((self.freeze(key), self.freeze(value)) for key, value in table.items())
        values = {key: self.freeze(table[key]) for key in sorted(table, key=sort_key)}
        return FrozenDict({key: values[key] for key in table})

    def _pickled(self, thing: Any) -> Hashable:
        if hasattr(thing, "__array_interface__") and getattr(thing, "base", None) is not None:
            self.hidden.append(thing if id(thing.base) in self._bases else thing.base)
            self._bases.add(id(thing.base))
        try:
            make, arguments, state, items, entries = (*thing.__reduce_ex__(4), None, None, None)[:5]
        except Exception:
            raise self._refusal(f"a {type(thing).__name__}, which cannot be copied") from None
        parts = self.freeze(arguments), self.freeze(state), self.freeze(tuple(items or ()))
        return make, *parts, self._entries(dict(entries or ()), isinstance(thing, OrderedDict))

    def _refusal(self, what: str) -> InputError:
        owner = self.numbers.get(self._root, (0, ()))[1]
        return InputError(f"{type(owner).__name__} holds {what}.")


class _Thawing:
    def __init__(self, graph: ObjectGraph, repeat: object = None) -> None:
        self._graph, self._repeat = graph, repeat
        self._made: list[Any] = []
        self._postponed: list[object] = []

    def whole(self, key: Hashable) -> Any:
        if type(key) is not WithPostponed:
            return self.thaw(key)
        self._postponed = []
        root = self.thaw(key.root)
        for at, fields in enumerate(key.fields):
            self._fill(self._postponed[at], fields)
        return root

    def thaw(self, key: Any) -> Any:
        if type(key) is BackReference:
            return self._repeat or self._made[key.number]
        if type(key) is SharedObject:
            return self._graph.usage.constants[key.number]
        if type(key) not in (FrozenObject, Postponed):
            return key
        kind, contents = key
        if kind is None:
            return self._unpickled(contents)
        if issubclass(kind, tuple):
            return tuple.__new__(kind, [self.thaw(item) for item in contents])
        if kind in (set, frozenset):
            self._made.append(kind(self._graph.thaw(member) for member in contents))
            return self._made[-1]
        thing: Any = kind() if kind in (list, dict) else object.__new__(kind)
        self._made.append(thing)
        if kind is list:
            thing += [self.thaw(item) for item in contents]
        elif kind is dict:
            thing.update(self._thawed_entries(contents))
        else:
            if type(key) is Postponed:
                self._postponed.append(thing)
            self._fill(thing, contents)
        return thing

    def _fill(self, record: object, fields: Iterable[tuple[str, Hashable]]) -> None:
        for name, blank in self._graph.blanks.get(type(record), {}).items():
            object.__setattr__(record, name, blank())
        # The atoms come first: a neighbour may need them for a hash before the rest is thawed.
        for name, value in sorted(
            fields, key=lambda field: type(field[1]) in (FrozenObject, Postponed)
        ):
            object.__setattr__(record, name, self.thaw(value))

    def _thawed_entries(self, contents: Any) -> Iterator[tuple[object, object]]:
        if not isinstance(contents, FrozenDict):
            return ((self.thaw(key), self.thaw(value)) for key, value in contents)
        entries = contents.entries
        values = {key: self.thaw(entries[key]) for key in sorted(entries, key=sort_key)}
        return ((key, values[key]) for key in entries)

    def _unpickled(self, contents: Any) -> Any:
        make, arguments, state, items, entries = contents
        number = len(self._made)
        self._made.append(None)
        self._made[number] = thing = make(*self.thaw(arguments))
        if (state := self.thaw(state)) is not None:
            getattr(thing, "__setstate__", partial(_set_state, thing))(state)
        for item in self.thaw(items):
            thing.append(item)
        for key, value in self._thawed_entries(entries):
            thing[key] = value
        return thing


def _set_state(thing: object, state: Any) -> None:
    """As `pickle` does. With slots, the state is a pair: the `__dict__` or None, and the slots."""
    fields, slots = state if isinstance(state, tuple) else (state, {})
    if fields:
        vars(thing).update(fields)
    set_fields(thing, slots.items())


def complete(copy: object, model: object, usage: Usage, depth: int = 4) -> None:
    """Give a thawed copy the fields that it lacks or that are blank, as in another position."""
    if type(copy) is not type(model) or copy is model or not depth:
        return
    if isinstance(copy, list | tuple) and isinstance(model, list | tuple):
        for part, other in zip(copy, model, strict=False):
            complete(part, other, usage, depth - 1)
    elif is_record(copy):
        own = attributes_of(copy)
        for name, value in attributes_of(model).items():
            if name in own and name not in usage.passed_in(type(copy)):
                complete(own[name], value, usage, depth - 1)
            else:
                object.__setattr__(copy, name, value)
