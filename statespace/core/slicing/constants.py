"""Turn the objects that exist already into taints: states, globals, classes and functions."""

import sys
from functools import cache, partial
from types import FunctionType, MethodType, ModuleType

from statespace.core.reflection.blame import is_users_own
from statespace.core.reflection.fingerprint import library_of
from statespace.core.reflection.introspection import (
    attributes_of,
    is_found_by_name,
    is_plain,
    is_written_in_c,
    items_of,
)
from statespace.core.slicing.taints import (
    NOTHING,
    AbstractHeap,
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


class KnownObjects:
    """Writes the fields of each instance that it meets to the heap."""

    def __init__(self, heap: AbstractHeap) -> None:
        self._heap = heap
        self._known: dict[int, tuple[object, frozenset[Referent]]] = {}  # an id stays in use
        self._unread: list[object] = []  # a long chain of parents must not overflow the stack

    def taint(self, thing: object) -> Taint:
        if type(thing) is str:
            return Taint(text=thing)
        objects = self._objects(thing)
        while self._unread:
            for name, value in fields_in(owner := self._unread.pop()).items():
                self._heap.write(FieldName(type(owner), name), Taint(objects=self._objects(value)))
        if isinstance(thing, dict | list | set):
            return Taint(places=frozenset([id(thing)]), objects=objects)
        return Taint(objects=objects) if objects else NOTHING

    def _objects(self, thing: object) -> frozenset[Referent]:
        if id(thing) not in self._known:
            self._known[id(thing)] = thing, frozenset()
            if not is_plain(thing):
                self._known[id(thing)] = thing, frozenset(self._find(thing))
        return self._known[id(thing)][1]

    def _find(self, thing: object) -> list[Referent]:
        if isinstance(thing, ModuleType) or (isinstance(thing, type) and is_followed(thing)):
            return [thing]
        if isinstance(thing, FunctionType) and is_followed(thing):
            return [CodeIn(thing.__code__, thing)]
        if isinstance(thing, MethodType):
            functions, receivers = map(self._objects, (thing.__func__, thing.__self__))
            return [BoundTo(function, owner) for function in functions for owner in receivers]
        if isinstance(thing, partial):
            given = self._objects([*thing.args, *thing.keywords.values()])
            return [*map(PartlyApplied, self._objects(thing.func)), *given]
        items = [] if is_plain(contents := items_of(thing)) else contents
        found = [each for item in items for each in self._objects(item)]
        if is_followed(type(thing)) and not isinstance(thing, type):
            self._unread.append(thing)
            return [InstanceOf(type(thing)), *found]
        if not callable(thing):
            return found
        if wrapped := getattr(thing, "__wrapped__", None):  # by a cache, for one
            return list(self._objects(wrapped))
        return [LibraryCall(getattr(thing, "__name__", type(thing).__name__))]
