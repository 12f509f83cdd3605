"""Identify a game's rules by all the code and constants that they reach.

Two states that are equal, and have the same fingerprint, have the same future. So what was found
out about one, in this process or in another, holds for the other.

The walk starts at the methods that decide answers. From a function it goes to its globals, closure
and defaults. From a class, a module or an instance it goes to each attribute whose name some
reached code reads. A cache, such as `functools.cache`, is taken to hold what its function gives.
"""

import builtins
import copyreg
import marshal
import sys
import types
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, partialmethod, singledispatchmethod
from typing import NamedTuple

from attrs import fields

from statespace.core.abilities import ABILITIES
from statespace.core.reflection.blame import is_users_own
from statespace.core.reflection.introspection import (
    ATOMS,
    CONTAINERS,
    attributes_of,
    compared_attributes,
    is_found_by_name,
    is_plain,
    is_written_in_c,
    items_of,
    members_of,
    sort_key,
)
from statespace.core.rules import PackedState, Rules
from statespace.frontend.code_objects import code_digest, mentions

RULES = {
    *(name for name, ability in ABILITIES.items() if ability.decides or ability.compiles_to),
    *("moves", "apply", "parts", "packed", "reversible", "evaluate", "goals", "predecessors"),
}
NOT_RULES = {"start", "pack", "unpack", "show", "picture"}  # among the fields of `Rules`

# These compute from their arguments alone, so a name says all about a function of theirs. Any
# other Python code is followed, and any other machine code makes the fingerprint unknown.
LIBRARIES = (
    "abc array attr attrs bisect builtins cmath collections contextlib copy copyreg dataclasses "
    "decimal enum fractions functools heapq itertools logging math more_itertools numba numbers "
    "numpy operator re reprlib statespace statistics string struct textwrap types typing warnings"
)
# The exceptions: what reads from outside the program, or finds code in a way that cannot be seen.
IMPURE_BUILTINS = "eval", "exec", "globals", "input", "__import__"
IMPURE = {
    "builtins": {"__subclasses__", "__globals__"},
    "numpy": {"load", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap", "random"},
    "statespace": {"read", "load_table"},
    "sys": {"stdin", "isatty", "encoding", "getvalue"},  # rules may only write to the streams
}
# Code that uses one of these may read an attribute that it does not name.
REFLECTION = {
    *("getattr", "hasattr", "vars", "dir", "attrgetter", "methodcaller", "asdict", "astuple"),
    *("__dict__", "__getattribute__", "__match_args__"),
}
IRRELEVANT = "__hash__", "__annotate_func__", "__module__", "__firstlineno__", "__file__"
# How Python was started is no part of the rules, and many games have fields of these names.
IRRELEVANT_IN_SYS = "path", "flags"
WATCHED = REFLECTION.union(*IMPURE.values())

BUILT_IN = dict, *CONTAINERS, int, float, str, bytes
C_FUNCTIONS = (
    types.BuiltinFunctionType,
    types.MethodWrapperType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
    types.ClassMethodDescriptorType,
)
MOST_OBJECTS = 2_000_000  # past this, a walk would take longer than it can save


def fingerprint(state: object, *constants: object) -> str | None:
    """A digest of the rules of a state, or None if they reach something that cannot be digested.

    It covers the fields of the state that `==` ignores, but not the others, so the positions of
    one game share it. Any `constants` are digested whole. None must never count as a match.

    >>> from typing import NamedTuple
    >>> walls = {3}
    >>> class Walk(NamedTuple):
    ...     at: int
    ...     def moves(self):
    ...         return [step for step in (-1, 1) if self.at + step not in walls]
    >>> before = fingerprint(Walk(0))
    >>> fingerprint(Walk(1)) == before
    True
    >>> walls.add(4)
    >>> fingerprint(Walk(1)) == before
    False
    """
    found = reached(state, *constants)
    return found.digest if found else None


class Reached(NamedTuple):
    """Where two digests are equal, so are the objects at each index, as far as rules can tell."""

    digest: str
    objects: list[object]


def reached(state: object, *constants: object) -> Reached | None:
    """The fingerprint, with the objects that went into it."""
    walk = _Traversal()
    try:
        walk.add(state.rules if isinstance(state, PackedState) else type(state))
        walk.follow_attributes()
        if not isinstance(state, PackedState):
            walk.add_uncompared(state)
        walk.add(constants)
        walk.follow_attributes()
        return Reached(walk.digest(), walk.objects)
    except Exception:  # `Opaque`, or whatever an object raises when it is taken apart
        return None


class Opaque(Exception):
    """The rules reach something whose behaviour no digest can capture."""


class _Traversal:
    def __init__(self) -> None:
        from hashlib import sha256  # slow to import

        self._hash, self.objects = sha256(sys.implementation.cache_tag.encode()), list[object]()
        self._names, self._libraries = {*RULES, "keys"}, {"builtins"}
        self._numbers: dict[int, tuple[int, object]] = {}  # by id; an object stays alive with it
        self._unread: list[dict[str, object]] = []  # each object's attributes that no code reads
        # No answer can depend on what is printed, or on how the program exits.
        exits = (getattr(builtins, name, sys.exit) for name in ("exit", "quit"))  # `site` adds them
        self._outputs = {*map(id, (sys.stdout, sys.stderr, sys.exit, *exits))}

    def digest(self) -> str:
        if any(self._names & IMPURE.get(library, set()) for library in self._libraries):
            raise Opaque
        return self._hash.hexdigest()[:32]

    def follow_attributes(self) -> None:
        """Add the attributes that are read, until that brings in no more code that reads others."""
        before = None
        while before != len(self.objects):
            before = len(self.objects)
            for number, attributes in enumerate(self._unread):
                read = attributes.keys() & self._names
                if not self._names.isdisjoint(REFLECTION):  # but Python's own tables must be named
                    read |= {
                        n for n, v in attributes.items() if type(v) in ATOMS or not _is_special(n)
                    }
                for name in sorted(read):
                    self._write("attribute", number, name)
                    self.add(attributes.pop(name))

    def add(self, thing: object) -> None:
        self.objects.append(thing)
        if len(self.objects) > MOST_OBJECTS:
            raise Opaque
        if type(thing) in ATOMS or (type(thing) in CONTAINERS and is_plain(thing)):
            self._write(thing)
        elif id(thing) in self._numbers:
            self._write("again", self._numbers[id(thing)][0])
        else:
            if type(thing) is not tuple:  # whether equal tuples are one object is up to Python
                self._numbers[id(thing)] = len(self._numbers), thing
            self._add_new(thing)

    def add_uncompared(self, thing: object) -> None:
        """Add all about a part of a state but the values that `==` compares."""
        kind = type(thing)
        if is_plain(thing) or id(thing) in self._numbers:
            return
        if kind.__eq__ is object.__eq__ or callable(thing):
            return self.add(thing)
        if id(kind) not in self._numbers and not is_library_class(kind):
            self.add(kind)
        attributes, compared = attributes_of(thing), compared_attributes(kind)
        if not isinstance(kind.__eq__, types.FunctionType) or is_library_class(kind):
            for item in items_of(thing):
                self.add_uncompared(item)
        elif isinstance(thing, tuple) and hasattr(thing, "_fields"):
            items = dict(zip(thing._fields, items_of(thing), strict=True))
            attributes |= {name: items.pop(name) for name in items.keys() & compared}
            self.add(items)  # the rules may read these by their place
        elif isinstance(thing, BUILT_IN):
            self._add_content(thing)
        for name in sorted(attributes.keys() & compared):
            self.add_uncompared(attributes.pop(name))
        if attributes:
            self._unread.append(attributes)

    def _add_new(self, thing: object) -> None:
        match thing:
            case _ if id(thing) in self._outputs:
                self._libraries.add("sys")
                self._write("output")
            case types.FunctionType():
                self._add_function(thing)
            case type():
                self._add_class(thing)
            case types.ModuleType():
                self._add_module(thing)
            case types.MethodType() | staticmethod() | classmethod():
                self._add_all(type(thing), thing.__func__, getattr(thing, "__self__", None))
            case property():
                self._add_all(type(thing), thing.fget, thing.fset, attributes_of(thing))
            case cached_property():
                self._add_all(type(thing), thing.func)
            case types.MemberDescriptorType() | types.GetSetDescriptorType():
                self._write("slot", thing.__name__)
            case types.MappingProxyType():
                self.add(dict(thing))
            case memoryview():
                self._write(thing.format, thing.shape, thing.tobytes())
            case Rules():
                names = tuple(f.name for f in fields(type(thing)) if f.name not in NOT_RULES)
                self.add({name: getattr(thing, name) for name in names})
            case _ if isinstance(thing, C_FUNCTIONS):
                self._add_c_function(thing)
            case _:
                self._add_instance(thing)

    def _add_function(self, function: types.FunctionType) -> None:
        scope, code = function.__globals__, function.__code__
        home = sys.modules.get(str(scope.get("__name__")))
        if home and vars(home) is scope and self._is_library(home.__name__, code.co_name):
            self._write("library function", code.co_qualname)
        else:
            used = mentions(code)
            self._names |= used.attributes
            self._write(code_digest(code))
            for name in used.globals:
                self.add(scope[name] if name in scope else getattr(builtins, name, None))
            for module, names, level in used.imports:
                if level or not self._is_library(module):
                    self._names.update(module.split("."))
                    self.add(__import__(module, scope, None, names, level))
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # a variable that has no value yet
                self.add(cell.cell_contents)
        self._add_all(function.__defaults__, function.__kwdefaults__)
        self._add_attributes(vars(function))

    def _add_c_function(self, function: object) -> None:
        name: str = function.__name__  # type: ignore[attr-defined]
        owner = getattr(function, "__self__", None)
        if owner is None or isinstance(owner, types.ModuleType | type):
            home = getattr(function, "__objclass__", owner if isinstance(owner, type) else function)
            if not self._is_library(home.__module__, name) or name in IMPURE_BUILTINS:
                raise Opaque
        self._add_all("C function", name, getattr(function, "__objclass__", None), owner)

    def _add_class(self, kind: type) -> None:
        self._write("class", kind.__qualname__)
        if is_library_class(kind):
            self._is_library(kind.__module__, kind.__name__)
            return
        self._add_all(type(kind), kind.__bases__)
        if issubclass(kind, Enum):
            self.add(dict(kind.__members__))
        self._add_attributes(members_of(kind))

    def _add_module(self, module: types.ModuleType) -> None:
        self._write("module")
        if module is sys:
            self._libraries.add("sys")
            names = (n for n in vars(sys) if not _is_special(n) and n not in IRRELEVANT_IN_SYS)
            self._add_attributes({name: getattr(sys, name) for name in names})
        elif not self._is_library(module.__name__):
            self._add_attributes(vars(module))

    def _add_instance(self, thing: object) -> None:
        kind = type(thing)
        self.add(kind)
        if kind in (*CONTAINERS, dict):
            self._add_content(thing)
        elif isinstance(thing, Enum):
            self._add_all(thing.name, thing.value)
            self._add_attributes({n: v for n, v in attributes_of(thing).items() if n[-1] != "_"})
        elif all(map(_holds_nothing_unseen, kind.__mro__)):
            self._add_content(thing)
            self._add_attributes(attributes_of(thing))
        elif callable(thing) and hasattr(thing, "__wrapped__"):  # a cache, or a jitted function
            self.add(thing.__wrapped__)
        else:
            self._add_pickled(thing)

    def _add_pickled(self, thing: object) -> None:
        """Add the parts from which `pickle` would rebuild an object of a library."""
        reduce = copyreg.dispatch_table.get(type(thing))
        parts = reduce(thing) if reduce else thing.__reduce_ex__(4)
        for part in [parts] if isinstance(parts, str) else parts:
            self.add(list(part) if isinstance(part, Iterator) else part)
        if not is_library_class(type(thing)):
            self._add_attributes(attributes_of(thing))

    def _add_content(self, thing: object) -> None:
        """Add what an object holds as a built-in container, number or string."""
        for base in int, float, str, bytes:
            if isinstance(thing, base):
                self._write(base.__getnewargs__(thing))  # type: ignore[arg-type]
        items = items_of(thing)
        if isinstance(thing, set | frozenset):
            items.sort(key=sort_key)
        if is_plain(items):
            self._write(items)
        else:
            self._add_all(*items)

    def _add_attributes(self, attributes: Mapping[str, object]) -> None:
        """Special methods run without being named. The other attributes wait until one is read."""
        unread = {}
        for name, value in sorted(attributes.items()):
            if name in IRRELEVANT:
                continue
            if _is_special(name) and _is_method(value):
                self._add_all(name, value)
            else:
                unread[name] = value
        self._unread.append(unread)

    def _add_all(self, *things: object) -> None:
        self._write(len(things))
        for thing in things:
            self.add(thing)

    def _is_library(self, module: object, name: str = "") -> bool:
        """Whether a module is one of the `LIBRARIES`. If so, its use is noted."""
        if library := library_of(module):
            self._write(module)
            self._libraries.add(library)
            self._names |= WATCHED.intersection([name, *str(module).split(".")])
        return bool(library)

    def _write(self, *plain: object) -> None:
        # Version 2 does not tell shared objects from equal ones, and sorts sets.
        self._hash.update(marshal.dumps(plain, 2))  # type: ignore[arg-type]


@cache
def library_of(module: object) -> str | None:
    """The library that a module is part of. A user's own file may have a library's name."""
    package = str(module).partition(".")[0]
    path = getattr(sys.modules.get(package), "__file__", None)
    package = package.removeprefix("_")  # as in `_operator`
    return package if package in LIBRARIES.split() and not (path and is_users_own(path)) else None


def is_library_class(kind: type) -> bool:
    """A class that a library made for a game, as `make_dataclass` does, is the game's."""
    return bool(library_of(kind.__module__) and (is_written_in_c(kind) or is_found_by_name(kind)))


def _holds_nothing_unseen(base: type) -> bool:
    """Whether a base class gives an instance no more than `_add_content` and its names reveal."""
    is_simple = base in (object, *BUILT_IN)
    return is_simple or base.__module__ in ("abc", "typing") or not is_library_class(base)


def _is_special(name: str) -> bool:
    return name.startswith("_") and name.endswith("_")


def _is_method(value: object) -> bool:
    wrappers = classmethod, property, partialmethod, singledispatchmethod
    return isinstance(value, wrappers) or (callable(value) and not _is_type_hint(value))


def _is_type_hint(value: object) -> bool:
    return isinstance(value, type | types.GenericAlias) or type(value).__module__ == "typing"
