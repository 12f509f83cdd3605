"""What all adapters share: how a form is known, the base of their states, and wrapped moves."""

import io
from collections.abc import Callable, Hashable, Iterator
from contextlib import redirect_stdout, suppress
from itertools import islice, repeat
from typing import Any, NamedTuple, Self, TypeVar

from attrs import define

from statespace.core.errors import InputError
from statespace.core.random_walk import random_walks
from statespace.core.reflection.introspection import attributes_of

T = TypeVar("T")
Foreign = Any  # an object of the user's, of which nothing is known but the names of its methods
Function = Callable[..., Foreign]


class Interface(NamedTuple):
    """A form in which a game may come. Each need lists the names that can meet it."""

    name: str
    needs: tuple[str, ...]
    adapt: Callable[[Foreign], "Adapted"]

    def missing(self, thing: object) -> list[str]:
        unmet = (need.split() for need in self.needs if not name_in(thing, need))
        return [" or ".join(names[:2]) for names in unmet]


def name_in(thing: object, names: str) -> str | None:
    """The first of some names, as in `"initial h(node)"`, that an object has. No code is run."""
    own = getattr(thing, "__dict__", ())
    bare = (each for name in names.split() for each in _spellings(name.partition("(")[0]))
    return next((name for name in bare if name in own or hasattr(type(thing), name)), None)


def _spellings(name: str) -> list[str]:
    """
    >>> _spellings("is_over")
    ['is_over', 'isOver', 'IsOver']
    """
    first, *others = name.split("_")
    rest = "".join(map(str.title, others))
    return [name, first + rest, first.title() + rest] if others else [name]


def member(thing: object, names: str) -> Foreign:
    """The first of these attributes that an object has, or None."""
    return getattr(thing, name) if (name := name_in(thing, names)) else None


@define(unsafe_hash=True, repr=False)
class Adapted:
    """A foreign position as a state. Each game gets a subclass, whose methods close over its rules.

    To the compiler those rules are then constants, and a fingerprint of the class covers them.
    """

    key: Hashable

    @property
    def original(self) -> Foreign:
        """The position in the user's own form."""
        return self.key

    def of_same_game(self, thing: Foreign) -> Self | None:
        """The state of this class for a foreign object, unless that is of another game."""
        return None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.key!r})"


def named_after(thing: object, kind: type) -> None:
    """Messages about a state should name the user's class."""
    kind.__name__ = kind.__qualname__ = type(thing).__name__


def text_of(thing: object, depth: int = 4) -> str:
    """An object's own text, or its fields where that would show an address.

    >>> class Jump:
    ...     def __init__(self, to): self.to = to
    >>> text_of([Jump("a1"), text_of])
    "[Jump(to='a1'), text_of]"
    """
    if " at 0x" not in (text := str(thing)):
        return text
    if name := getattr(thing, "__name__", None if depth else type(thing).__name__):
        return str(name)

    def inner(part: object) -> str:
        return repr(part) if " at 0x" not in repr(part) else text_of(part, depth - 1)

    if isinstance(thing, dict):
        return "{" + ", ".join(f"{inner(k)}: {inner(v)}" for k, v in thing.items()) + "}"
    if isinstance(thing, list | tuple | set | frozenset):
        return ("[{}]" if isinstance(thing, list) else "({})").format(", ".join(map(inner, thing)))
    fields = ", ".join(f"{name}={inner(part)}" for name, part in attributes_of(thing).items())
    return f"{type(thing).__name__}({fields})"


def shown(show: Function | None, position: Foreign) -> str:
    """What a function prints or returns for a position; or else the position's own text."""
    with suppress(Exception), redirect_stdout(io.StringIO()) as printed:
        if show and (text := str(show(position) or printed.getvalue()).strip("\n")):
            return text if " at 0x" not in text else text_of(position)
    return text_of(position)


def sampled(
    start: T, moves: Function, apply: Callable[[T, Foreign], T], length: int, count: int
) -> list[T]:
    """The positions of some random walks, the same in every run. They only suggest a plan."""
    samples: list[T] = []
    try:
        walks: Iterator[T] = random_walks(repeat(start), length, moves, apply)
        samples.extend(islice(walks, count))
    except InputError:
        raise
    except Exception:  # if a search gets there, it will show the error with its line
        pass
    return samples
