"""Put a game's variables back as they were, since a memo may belong to the level before."""

import sys
from collections.abc import Iterator
from enum import Enum
from functools import cache, lru_cache
from operator import is_not
from types import CellType, FunctionType, ModuleType

from cli.loading import game_file
from cli.loading.catalogue import GameModule
from statespace.core.introspection import ATOMS, items_of

CACHED_FUNCTION, EMPTY = type(cache(len)), CellType()

Container = dict[object, object] | list[object] | set[object]


class GameVariables:
    """All that a game's own modules hold: globals, class attributes, closures and defaults."""

    def __init__(self, game: GameModule) -> None:
        self._game = game
        self._containers: list[tuple[Container, Container]] = []  # each with its copy
        self._namespaces: list[tuple[object, dict[str, object]]] = []
        self._cached: list[object] = []
        self._seen: dict[int, object] = {}  # by id; an object stays alive with it
        self.had_changed = False  # whether the last `restore` had to empty a memo
        self._record_new_modules()

    def restore(self) -> None:
        """Undo what the game has written since this was made."""
        self.had_changed = False
        for container, copy in self._containers:
            if len(container) != len(copy) or any(map(is_not, *map(items_of, (container, copy)))):
                self.had_changed = True
                container.clear()
                refill = container.extend if isinstance(container, list) else container.update
                refill(copy)  # type: ignore[arg-type]
        for owner, before in self._namespaces:
            now = _variables(owner)
            for name in now.keys() - before.keys():
                delattr(owner, name)
            for name, value in before.items():
                if name not in now or now[name] is not value:
                    setattr(owner, name, value)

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
        if isinstance(thing, dict | list | set):
            self._containers.append((thing, thing.copy()))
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
                self._namespaces.append((thing, variables := _variables(thing)))
                yield from (*variables.values(), *filter(callable, vars(thing).values()))
        elif self._owns(type(thing)):
            yield getattr(thing, "__dict__", None)

    def _owns(self, thing: ModuleType | type) -> bool:
        """An enum is left out, since its members must stay the same objects."""
        if isinstance(thing, type):
            home = None if issubclass(thing, Enum) else sys.modules.get(thing.__module__)
            return type(home) is ModuleType and self._owns(home)
        names = vars(thing)
        has_run = getattr(names.get("__getattr__"), "__module__", "") != game_file.__name__
        return bool(has_run and names.get("__file__") and self._game.owns(names["__file__"]))


@lru_cache(maxsize=1)
def variables_of(game: GameModule) -> GameVariables:
    """The first call notes their values, so it must come before `start` runs."""
    return GameVariables(game)


def _modules() -> list[ModuleType]:
    return [module for module in list(sys.modules.values()) if type(module) is ModuleType]


def _variables(owner: object) -> dict[str, object]:
    """A module is left out, since Python binds a submodule only at its first import."""
    named = vars(owner).items()
    return {n: v for n, v in named if not (n.endswith("__") or isinstance(v, ModuleType))}
