"""Keep a compiled class on disk, or the reason why it does not compile, under its rules' identity.

A layout holds objects of the game: its classes, and values such as the pieces. Those that the rules
reach are saved as their number in the walk of the fingerprint, which another process with the same
fingerprint repeats exactly. Values that the rules made are saved by their fields. If there is any
other object, or no fingerprint, nothing is saved.
"""

import hashlib
import io
import pickle
from contextlib import suppress
from enum import Enum
from typing import Any

from attrs import fields, has

from statespace.compiler.backend.machine_code import platform
from statespace.compiler.code_cache import load_code, save_code
from statespace.compiler.lowering import classes, parts
from statespace.compiler.lowering.artifact import Artifact
from statespace.compiler.rules_identity import rules_identity
from statespace.core.model import Model
from statespace.core.reflection.fingerprint import is_library_class, library_of
from statespace.core.reflection.introspection import ATOMS, attributes_of, compared_attributes


class CacheEntry:
    """The place for one game from one start. It also depends on all of `context`."""

    def __init__(self, model: Model[Any], *context: object) -> None:
        self._model, self._context = model, context
        found = rules_identity(model, *context)
        self.name = found and _name_for(found.digest)
        self._objects = found.objects if found else []

    def is_current(self) -> bool:
        """Whether the rules and their data are still as they were when this was made."""
        return CacheEntry(self._model, *self._context).name == self.name

    def load(self) -> Artifact | str | None:
        """The code, or why there is none; or None if the entry is missing or damaged."""
        if not (self.name and (saved := load_code(self.name))):
            return None
        content: Artifact | str = _Unpickler(saved, self._objects).load()
        return content

    def save(self, content: Artifact | str) -> None:
        if self.name:
            with suppress(pickle.PicklingError, TypeError, RecursionError):
                _Pickler(file := io.BytesIO(), self._objects).dump(content)
                save_code(self.name, file.getvalue())


def _name_for(digest: str) -> str:
    return "rules-" + hashlib.sha256(f"{digest}{platform()}".encode()).hexdigest()[:32]


class _Pickler(pickle.Pickler):
    """It leaves out the pickling methods of the game's classes, and imports none of its modules."""

    def __init__(self, file: io.BytesIO, objects: list[object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._numbers = {id(o): at for at, o in enumerate(objects) if type(o) not in ATOMS}

    def persistent_id(self, thing: object) -> int | None:
        return self._numbers.get(id(thing))

    def reducer_override(self, thing: Any) -> Any:
        cls: Any = type(thing)
        if isinstance(thing, type):
            if is_library_class(thing):
                return NotImplemented
        elif thing is parts.instance or thing is _container:
            return NotImplemented
        elif callable(thing) and library_of(_module_of(thing)):
            if getattr(thing, "__closure__", None) is None:  # so its name says all about it
                return NotImplemented
        elif isinstance(thing, Enum):
            return cls, (thing.value,)
        elif has(cls) and cls.__module__.startswith("statespace.compiler."):
            return cls, tuple(getattr(thing, field.name) for field in fields(cls))
        elif isinstance(thing, tuple | frozenset):
            if not attributes_of(thing):
                return _container, (cls, classes.items_of(thing))
        elif cls.__eq__ is not object.__eq__ and not callable(thing):  # a copy will do as well
            if is_library_class(cls):
                return NotImplemented
            if classes.is_record(cls) and not _keeps_its_hash(thing):
                own = classes.attributes_of(thing)
                return parts.instance, (cls, tuple(own), (), tuple(own.values()))
        raise pickle.PicklingError(cls.__qualname__)


class _Unpickler(pickle.Unpickler):
    def __init__(self, saved: bytes, objects: list[object]) -> None:
        super().__init__(io.BytesIO(saved))
        self._objects = objects

    def persistent_load(self, number: int) -> object:
        return self._objects[number]


def _module_of(function: object) -> object:
    return getattr(getattr(function, "__objclass__", function), "__module__", None)


def _container(cls: Any, items: list[object]) -> object:
    base: Any = tuple if issubclass(cls, tuple) else frozenset
    return base.__new__(cls, items)


def _keeps_its_hash(thing: object) -> bool:
    """The hash of a string is another one in each process, so it must not be saved."""
    method = classes.special_method(type(thing), "__hash__")
    uncompared = classes.attributes_of(thing).keys() - compared_attributes(type(thing))
    return bool(method and uncompared.intersection(method.__code__.co_names))
