"""Decide what a layout keeps of each attribute of a class."""

import inspect
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from statespace.compiler.lowering import classes
from statespace.compiler.lowering.classes import is_same
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.parts import instance
from statespace.compiler.lowering.sampling import spread

TRIED = 60  # samples


class Fields(NamedTuple):
    names: tuple[str, ...]  # of the attributes that are packed
    keywords: tuple[str, ...]  # for the first of them, if the class must work out the others
    constant: frozenset[str]
    ignored: dict[str, Any]  # caches, and notes on how a state came about: the value to give them


def fields_of(cls: type, values: Sequence[Any], compared: set[str]) -> Fields:
    """An attribute that `==` does not compare takes no bits, and compiled code guards each case:
    a constant must stay the same, the constructor must give a derived attribute again, and the
    rules may not read any other."""
    rows = [classes.attributes_of(value) for value in values]
    if any(row.keys() != rows[0].keys() for row in rows):
        raise Unpackable(f"{cls.__name__}, whose instances do not all have the same attributes")
    lazy = {name for name in rows[0] if name not in compared and classes.lazy_getter(cls, name)}
    varying = [n for n in rows[0] if not all(is_same(rows[0][n], row[n]) for row in rows)]
    packed = [name for name in rows[0] if name in compared or name not in (*varying, *lazy)]
    names, keywords = _derivation(cls, rows, packed, [n for n in varying if n not in lazy])
    ignored = {
        name: None if name in lazy else rows[0][name] for name in names if name not in packed
    }
    flags = {name for name in compared if type(rows[0][name]) is bool}  # which may yet change
    return Fields(names, keywords, frozenset(set(packed) - set(varying) - flags), ignored)


def seemingly_compared(cls: type, values: Sequence[Any]) -> set[str]:
    """The attributes that `==` is seen to look at. This is a guess, which needs a proof."""
    first = classes.attributes_of(values[0])

    def matters(name: str) -> bool:
        """Whether the first value still equals itself with another's attribute."""
        for other in (classes.attributes_of(value).get(name) for value in spread(values, TRIED)):
            twin = instance(cls, list(first), (), list((first | {name: other}).values()))
            try:
                if not twin == values[0]:  # noqa: SIM201 (`!=` may be another method)
                    return True
            except Exception:
                return True
        return False

    return set(filter(matters, first))


def _derivation(
    cls: type, rows: list[dict[str, Any]], packed: list[str], varying: list[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """If calling the class with some attributes seems to give others, those need no packing."""
    with suppress(Exception):
        parameters = inspect.signature(cls).parameters
        given = {k: n for k in parameters for n in (f"_{k}", k) if n in packed}
        derived = [name for name in varying if name not in given.values()]
        for row in rows if derived else ():
            made = classes.attributes_of(cls(**{key: row[name] for key, name in given.items()}))
            derived = [name for name in derived if is_same(made[name], row[name])]
            if not all(is_same(made[name], row[name]) for name in given.values()):
                derived = []
        if derived and given:
            others = [name for name in rows[0] if name not in (*derived, *given.values())]
            return (*given.values(), *others), tuple(given)
    return tuple(rows[0]), ()
