"""Put a game's variables back as they were, since a memo may belong to the level before."""

import sys
from array import array
from collections import UserDict, UserList, deque
from collections.abc import Callable, Iterator
from copy import copy
from enum import EnumType
from functools import cache, lru_cache, partial
from operator import is_not, setitem
from random import Random, SystemRandom
from threading import local
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from weakref import WeakKeyDictionary, WeakValueDictionary

from cli.loading import game_file
from cli.loading.catalogue import GameModule
from statespace.core.reflection.introspection import ATOMS, attributes_of, items_of

CACHED_FUNCTION, EMPTY = type(cache(len)), CellType()
HOLDERS = SimpleNamespace, UserDict, UserList, WeakKeyDictionary, WeakValueDictionary, local

Container = dict[object, object] | list[object] | set[object] | deque[object]


class GameVariables:
    """All that a game's own modules hold: globals, class attributes, closures and defaults."""

    def __init__(self, game: GameModule) -> None:
        self._game = game
        self._undoers: list[Callable[[], object]] = []  # each puts one object back as it was
        self._cached: list[object] = []
        self._seen: dict[int, object] = {}  # by id; an object stays alive with it
        self._record_new_modules()

    def restore(self) -> None:
        """Undo what the game has written since this was made."""
        for undo in self._undoers:
            undo()

    def clear_caches(self) -> None:
        """Empty each `functools.cache` and `lru_cache`."""
        self._record_new_modules()  # `start` may have imported one
        for function in self._cached:
            function.cache_clear()  # type: ignore[attr-defined]

    def _record_new_modules(self) -> None:
        waiting: list[object] = [] if self._game.is_built_in else [*filter(self._owns, _modules())]
        while waiting:
            if type(thing := waiting.pop()) not in ATOMS and id(thing) not in self._seen:
                self._seen[id(thing)] = thing
                waiting += self._record(thing)

    def _record(self, thing: object) -> Iterator[object]:
        """Note what an object holds now, and give the objects that it leads to."""
        if undo := _undoer_of_content(thing):
            self._undoers.append(undo)
        yield from items_of(thing)
        if isinstance(thing, CACHED_FUNCTION):
            self._cached.append(thing)
            yield thing.__wrapped__
        elif isinstance(thing, property | staticmethod | classmethod):
            yield thing.fget if isinstance(thing, property) else thing.__func__
        elif isinstance(thing, FunctionType):
            if self._game.owns(thing.__code__.co_filename):
                yield from (thing.__defaults__, thing.__kwdefaults__, vars(thing))
                yield from (cell.cell_contents for cell in thing.__closure__ or () if cell != EMPTY)
        elif isinstance(thing, ModuleType | type):
            if self._owns(thing):
                variables = _variables(thing)
                if not isinstance(thing, EnumType):  # whose members must stay the same objects
                    self._undoers.append(partial(_rebind, thing, variables))
                yield from (*variables.values(), *filter(callable, vars(thing).values()))
        elif self._owns(type(thing)) or isinstance(thing, HOLDERS):
            self._undoers.append(partial(_rebind, thing, variables := _variables(thing)))
            yield from variables.values()

    def _owns(self, thing: ModuleType | type) -> bool:
        if isinstance(thing, type):
            home = sys.modules.get(thing.__module__)
            return type(home) is ModuleType and self._owns(home)
        names = vars(thing)
        has_run = getattr(names.get("__getattr__"), "__module__", "") != game_file.__name__
        return bool(has_run and names.get("__file__") and self._game.owns(names["__file__"]))


@lru_cache(maxsize=1)
def variables_of(game: GameModule) -> GameVariables:
    """The first call notes their values, so it must come before `start` runs."""
    return GameVariables(game)


def _base_of(owner: object) -> type[object]:
    """The class whose own way to set attributes works, even if the object is frozen."""
    return next((base for base in (type, local) if isinstance(owner, base)), object)


def _modules() -> list[ModuleType]:
    return [module for module in list(sys.modules.values()) if type(module) is ModuleType]


def _variables(owner: object) -> dict[str, object]:
    """A module is left out, since Python binds a submodule only at its first import."""
    slots = {} if isinstance(owner, type | ModuleType) else attributes_of(owner)
    named = {**getattr(owner, "__dict__", {}), **slots}.items()
    return {n: v for n, v in named if not (n.endswith("__") or isinstance(v, ModuleType))}


def _rebind(owner: object, before: dict[str, object]) -> None:
    now = _variables(owner)
    for name in now.keys() - before.keys():
        _base_of(owner).__delattr__(owner, name)
    for name, value in before.items():
        if name not in now or now[name] is not value:
            _base_of(owner).__setattr__(owner, name, value)


def _undoer_of_content(thing: object) -> Callable[[], object] | None:
    """A function that gives a container or a random generator its present content again."""
    if isinstance(thing, deque):  # whose `copy` would call a subclass's constructor
        return partial(_refill, thing, deque(thing))
    if isinstance(thing, dict | list | set):
        return partial(_refill, thing, thing.copy())
    if isinstance(thing, array | bytearray):
        return partial(thing.__setitem__, slice(None), copy(thing))
    if isinstance(thing, Random) and not isinstance(thing, SystemRandom):
        return partial(thing.setstate, thing.getstate())
    if (numpy := sys.modules.get("numpy")) and isinstance(thing, numpy.ndarray):
        return partial(setitem, thing, ..., copy(thing)) if thing.flags.writeable else None
    return None


def _refill(container: Container, held: Container) -> None:
    if len(container) != len(held) or any(map(is_not, items_of(container), items_of(held))):
        container.clear()
        refill = container.extend if isinstance(container, list | deque) else container.update
        refill(held)  # type: ignore[arg-type]
