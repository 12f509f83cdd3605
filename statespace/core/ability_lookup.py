"""Find the abilities of a state's class. Refuse a malformed one, and point out a misspelt one."""

import inspect
from functools import lru_cache
from operator import attrgetter
from typing import Any

from statespace.core.abilities import ABILITIES
from statespace.core.arguments import takes
from statespace.core.errors import InputError
from statespace.core.notes import warn

MISTAKEN = (property, int, float)  # what people write where a method is wanted

Methods = dict[str, Any]  # unbound, by name; `Abilities` has the type of each


def abilities_of(state: object) -> Methods:
    """The keyword arguments for `Abilities`."""
    kind: type = type(state)
    members = tuple(getattr(kind, name, None) for name in ABILITIES)
    members = tuple(m if callable(m) or isinstance(m, MISTAKEN) else None for m in members)
    found = _usable(kind, members)
    is_puzzle = "solved" in found and "score" not in found  # a finished game may have neither
    if "payoff" not in found and not is_puzzle and hasattr(state, "payoff"):
        return found | {"payoff": attrgetter("payoff")}  # a field or a constant
    return found


@lru_cache(maxsize=64)
def _usable(kind: type, members: tuple[Any, ...]) -> Methods:
    """Those members that can serve. A field that shares an ability's name is none of them."""
    found = {name: member for name, member in zip(ABILITIES, members, strict=True) if member}
    for name, member in list(found.items()):
        parameters, decides = ABILITIES[name].parameters, ABILITIES[name].decides
        form = f"a method {name}({', '.join(('self', *parameters))})"
        if name == "payoff" and isinstance(member, property):
            found[name] = member.fget
        elif name == "payoff" and not callable(member):
            del found[name]  # a constant, which `abilities_of` reads
        elif not takes(member, 1 + len(parameters)):
            if callable(member) and callable(found.get(decides)):
                raise InputError(f"{kind.__name__}.{name} must be {form}.")
            warn(f"{kind.__name__}.{name} is not {form}, so the search does not use it.")
            del found[name]
    _note_near_misses(kind, [name for name in ABILITIES if name not in found])
    return found


def _note_near_misses(kind: type, missing: list[str]) -> None:
    from difflib import get_close_matches

    for name in dir(kind):
        if name[0] != "_" and name not in ABILITIES and inspect.isfunction(getattr(kind, name, 0)):
            bare = name.lower().removeprefix("get_").removeprefix("is_")
            for meant in get_close_matches(bare, missing, n=1, cutoff=0.83):
                if name.lower() != f"is_{meant.removesuffix('s')}" or meant == "solved":
                    warn(f"{kind.__name__} has {name}, but no {meant}. Was that meant?")
