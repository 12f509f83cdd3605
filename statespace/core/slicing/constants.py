"""Turn the objects that exist already into taints: states, globals, classes and functions."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from enum import EnumType
from functools import cache, partial, partialmethod, singledispatchmethod
from operator import attrgetter, methodcaller
from types import FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import NamedTuple

from statespace.core.reflection.blame import is_users_own
from statespace.core.reflection.fingerprint import library_of
from statespace.core.reflection.introspection import (
    ATOMS,
    attributes_of,
    is_found_by_name,
    is_plain,
    is_written_in_c,
    items_of,
)
from statespace.core.slicing.taints import (
    DEFAULT_DICT,
    NOTHING,
    AbstractHeap,
    AttributeGetter,
    BoundTo,
    CodeIn,
    FieldName,
    InstanceOf,
    LibraryCall,
    PartlyApplied,
    Referent,
    Taint,
)

WRAPPERS = "statespace.core.adapters", "statespace.solvers.conditions"  # their states hold a game's


def is_followed(thing: type | FunctionType) -> bool:
    """Whether a class or a function is part of a game's rules, rather than of a library."""
    if isinstance(thing, FunctionType):
        return _is_of_a_game(str(thing.__globals__.get("__name__")))
    is_of_a_game = _is_of_a_game(thing.__module__) or not is_found_by_name(thing)
    return is_of_a_game and not is_written_in_c(thing)


@cache
def _is_of_a_game(module: str) -> bool:
    package, path = module.partition(".")[0], getattr(sys.modules.get(module), "__file__", None)
    if module.startswith(WRAPPERS) or (path and is_users_own(path)):
        return True
    return not (library_of(module) or package in (*sys.stdlib_module_names, "networkx"))


def fields_in(thing: object) -> dict[str, object]:
    """An object's attributes, with the items of a named tuple."""
    if not isinstance(thing, tuple):
        return attributes_of(thing)
    names = getattr(type(thing), "_fields", ())
    return dict(zip(names, items_of(thing), strict=False)) | attributes_of(thing)


def _is_mutable(thing: object) -> bool:
    """Whether it is a container that can change, such as a list or an array."""
    is_usual = isinstance(thing, list | set | dict | deque | SimpleNamespace)
    return is_usual or hasattr(type(thing), "__setitem__")


def mutable_parts(thing: object) -> Iterator[object]:
    """Those of a thing and of its items, a few levels down."""
    level = [thing]
    for _ in range(4):
        yield from filter(_is_mutable, level)
        level = [item for each in level for item in items_of(each) if type(item) not in ATOMS]


class Holder(NamedTuple):
    """Where a container lies. The first such place stands for it in the heap, if it has several."""

    field: FieldName
    is_whole: bool  # or is the container somewhere inside the field's value?


class KnownObjects:
    """Writes the fields of each instance that it meets to the heap."""

    def __init__(self, heap: AbstractHeap) -> None:
        self._heap = heap
        self._known: dict[int, tuple[object, frozenset[Referent]]] = {}  # an id stays in use
        self._unread: list[object] = []  # a long chain of parents must not overflow the stack
        self._holders: dict[int, Holder] = {}  # where each container was first met

    def taint(self, thing: object) -> Taint:
        if type(thing) is str:
            return Taint(text=thing)
        objects = self._objects(thing)
        while self._unread:
            for name, value in fields_in(owner := self._unread.pop()).items():
                self._write(FieldName(type(owner), name), value)
        if _is_mutable(thing):
            return Taint(places=frozenset([id(thing)]), objects=objects)
        return Taint(objects=objects) if objects else NOTHING

    def _write(self, field: FieldName, value: object) -> None:
        if id(value) not in self._known or field not in self._heap.mutable:
            for part in mutable_parts(value):
                self._heap.mutable.add(field)
                holder = Holder(field, part is value)
                if (first := self._holders.setdefault(id(part), holder)).field != field:
                    self._share(first, holder)
        self._heap.write(field, Taint(objects=self._objects(value)))

    def _share(self, first: Holder, second: Holder) -> None:
        """Both fields see a change to their common container. But to extend a list of boards is
        no change to a board in it."""
        shared = Taint(places=frozenset([first]))
        for field, is_whole in first, second:
            self._heap.write(field, shared if is_whole else shared.wrapped())

    def _objects(self, thing: object) -> frozenset[Referent]:
        if id(thing) not in self._known:
            self._known[id(thing)] = thing, frozenset()
            if not is_plain(thing):
                self._known[id(thing)] = thing, frozenset(self._find(thing))
        return self._known[id(thing)][1]

    def _find(self, thing: object) -> list[Referent]:
        if isinstance(thing, EnumType) and is_followed(thing):  # it is a container of its members
            return [thing, *self._objects(list(thing.__members__.values()))]
        if isinstance(thing, ModuleType) or (isinstance(thing, type) and is_followed(thing)):
            return [thing]
        if isinstance(thing, FunctionType) and is_followed(thing):
            return [CodeIn(thing.__code__, thing)]
        if isinstance(thing, MethodType):
            functions, receivers = map(self._objects, (thing.__func__, thing.__self__))
            return [BoundTo(function, owner) for function in functions for owner in receivers]
        if isinstance(thing, partial | partialmethod):
            given = self._objects([*thing.args, *thing.keywords.values()])
            return [*map(PartlyApplied, self._objects(thing.func)), *given]
        if isinstance(thing, singledispatchmethod):
            return self._find(thing.dispatcher)
        if isinstance(thing, FunctionType) and hasattr(thing, "registry"):  # of `singledispatch`
            return self._find(thing.registry)
        if isinstance(thing, attrgetter | methodcaller):
            return [AttributeGetter(tuple(re.findall(r"\w+", repr(thing).partition("(")[2])))]
        if isinstance(thing, MappingProxyType):
            return self._find(dict(thing))
        items = [] if is_plain(contents := items_of(thing)) else contents
        found = [each for item in items for each in self._objects(item)]
        found += [DEFAULT_DICT] * isinstance(thing, defaultdict)
        if is_followed(type(thing)) and not isinstance(thing, type):
            self._unread.append(thing)
            return [InstanceOf(type(thing)), *found]
        if not callable(thing):
            return found
        if wrapped := getattr(thing, "__wrapped__", None):  # by a cache, for one
            return list(self._objects(wrapped))
        return [LibraryCall(getattr(thing, "__name__", type(thing).__name__))]
