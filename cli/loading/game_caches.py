"""Empty a game's own caches, whose entries may belong to the level before."""

import sys
from collections.abc import Iterator
from functools import cache
from types import ModuleType

from cli.loading.catalogue import GameModule

CACHED_FUNCTION = type(cache(len))


def clear_caches(game: GameModule) -> None:
    """Each `functools.cache` and `lru_cache` in the game's modules, and in their classes."""
    for thing in _definitions(game):
        for name in "fget", "__func__":  # a property, or a static or class method
            thing = getattr(thing, name) if hasattr(type(thing), name) else thing
        if isinstance(thing, CACHED_FUNCTION):
            thing.cache_clear()


def _definitions(game: GameModule) -> Iterator[object]:
    for module in list(sys.modules.values()):
        names = vars(module) if type(module) is ModuleType else {}
        if names.get("__file__") and game.owns(names["__file__"]):
            for thing in list(names.values()):
                yield from vars(thing).values() if isinstance(thing, type) else [thing]
