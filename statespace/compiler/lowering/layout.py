"""How states, and their canonical keys, lie in words. This needs no compiler."""

import hashlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from enum import Enum, Flag
from functools import cached_property
from typing import Any, get_args

from attrs import fields, frozen

from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import (
    Contents,
    Mask,
    Misfit,
    Part,
    all_parts,
    instance,
)
from statespace.compiler.lowering.sampling import reachable, walks
from statespace.core.record import Words

__all__ = ["Layout", "Misfit"]

VERSION = 1
PARTS = {cls.__name__: cls for cls in (*get_args(Part), Contents)}


def word_count(part: Part) -> int:
    return max(1, -(-part.width // 64))


def _words(part: Part, value: object) -> Words:
    number = part.number(value)
    if part.width < 64:
        return (number,)
    words = (number >> 64 * at & (1 << 64) - 1 for at in range(word_count(part)))
    return tuple(word - (word >> 63 << 64) for word in words)


@frozen(eq=False, slots=False)
class Layout:
    """`pack` and `key` raise `Misfit` for what the layout does not cover."""

    state: Part
    canonical: Part | None = None

    def pack(self, state: object) -> Words:
        return _words(self.state, state)

    def pack_exactly(self, state: object) -> Words:
        """For a search, which must get the very same state back from the words."""
        words = self.pack(state)
        if not self.state.is_exact(state):
            raise Misfit
        return words

    def key(self, canonical: object) -> Words:
        if self.canonical is None:
            raise Misfit
        return _words(self.canonical, canonical)

    def unpack(self, words: Words) -> Any:
        return self.state.value_of(sum(int(w) % (1 << 64) << 64 * at for at, w in enumerate(words)))

    def masks(self) -> list[Mask]:
        roots = filter(None, (self.state, self.canonical))
        return [part for root in roots for part in all_parts(root) if isinstance(part, Mask)]

    @cached_property
    def json(self) -> dict[str, Any]:
        """Data only. Classes are given by name, and other objects by a digest of their contents."""
        return {"version": VERSION, "state": _encoded(self.state), "key": _encoded(self.canonical)}

    @classmethod
    def restore(cls, json: Any, start: object) -> "Layout":
        """The layout with this `json`, in a game that has this state; or else raise `Misfit`."""
        try:
            if json["version"] != VERSION:
                raise Misfit
            decoder = _Decoder(start)
            layout = cls(decoder.decoded(json["state"]), decoder.decoded(json["key"]))
            word_count(layout.state), layout.masks()
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise Misfit from None
        return layout


def _encoded(thing: Any) -> Any:
    cls = type(thing)
    if cls in (int, bool, str, type(None)):
        return thing
    if cls in PARTS.values():
        return [cls.__name__, *(_encoded(getattr(thing, field.name)) for field in fields(cls))]
    if cls is bytes or cls is float:
        return [cls.__name__, thing.hex()]
    if cls is complex:
        return ["complex", _encoded(thing.real), _encoded(thing.imag)]
    if classes.is_numpy(cls) and classes.is_plain(thing):
        return ["numpy", thing.dtype.str, _encoded(thing.item())]
    if isinstance(thing, type):
        return ["class", _name(thing)]
    if isinstance(thing, Flag):
        return ["flag", _encoded(cls), thing.value]
    if isinstance(thing, Enum) and thing.name in cls.__members__:
        return ["member", _encoded(cls), thing.name]
    if cls is tuple:
        return ["tuple", *map(_encoded, thing)]
    if isinstance(thing, tuple):
        return ["named", _encoded(cls), *map(_encoded, tuple.__iter__(thing))]
    if cls is frozenset:
        return ["frozenset", *map(_encoded, classes.in_order(thing))]
    attributes = classes.attributes_of(thing) if classes.is_record(cls) else {}
    if attributes and classes.special_method(cls, "__eq__") and _is_flat(attributes.values()):
        return ["instance", _encoded(cls), *map(_encoded, attributes.items())]
    return ["object", _digest(thing)]


def _name(cls: type) -> str:
    """Without its module, whose name depends on how the game was loaded."""
    return f"own {name}" if BASIC.get(name := cls.__qualname__, cls) is not cls else name


def _is_flat(values: Iterable[object]) -> bool:
    return all(map(classes.is_plain, values))


def _digest(thing: object) -> str:
    return hashlib.sha256(repr(classes.rank(thing)).encode()).hexdigest()[:16]


class _Decoder:
    """Finds classes and objects among those that the game can reach; it imports nothing."""

    def __init__(self, start: object) -> None:
        self._start = start
        self._classes: dict[str, type] = {}

    def decoded(self, json: Any) -> Any:
        if not isinstance(json, list):
            return json
        kind, *rest = json
        if kind == "class":
            return self._class(*rest)
        if kind == "object":
            return self._find(lambda thing: _digest(thing) == rest[0] and thing)
        if kind in ("bytes", "float"):
            return (bytes if kind == "bytes" else float).fromhex(*rest)
        values = list(map(self.decoded, rest))
        if kind == "complex":
            return complex(*values)
        if kind == "numpy":
            import numpy

            return numpy.dtype(values[0]).type(values[1])
        if kind == "flag":
            return values[0](values[1])
        if kind == "member":
            return values[0][values[1]]
        if kind == "named":
            return tuple.__new__(values[0], values[1:])
        if kind == "instance":
            names, contents = zip(*values[1:], strict=True)
            return instance(values[0], names, (), contents)
        if kind in ("tuple", "frozenset"):
            return (tuple if kind == "tuple" else frozenset)(values)
        return PARTS[kind](*values)

    def _class(self, name: str) -> type:
        def named(thing: object) -> type | None:
            found = thing if isinstance(thing, type) else type(thing)
            return found if _name(found) == name else None

        if name not in self._classes:
            self._classes[name] = BASIC.get(name) or self._find(named)
        return self._classes[name]

    def _find(self, match: Any) -> Any:
        for thing in self._candidates():
            if (found := match(thing)) is not None and found is not False:
                return found
        raise Misfit

    def _candidates(self) -> Iterator[object]:
        yield from reachable([self._start])
        methods = (getattr(type(self._start), name) for name in ("moves", "apply"))
        for scope in (getattr(method, "__globals__", {}) for method in methods):
            yield from reachable([value for name, value in scope.items() if name[:2] != "__"])
        yield from reachable(walks([self._start]).states)


BASIC = {
    cls.__qualname__: cls
    for cls in (int, tuple, list, str, bytes, bytearray, set, frozenset, dict, deque, Counter)
}
