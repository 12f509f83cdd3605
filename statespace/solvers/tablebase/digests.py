"""Digests of values that stay the same in every process and under every version of Python."""

import dataclasses
import struct
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from inspect import getattr_static
from numbers import Complex, Integral, Number, Real
from types import WrapperDescriptorType
from typing import Any, cast

import attrs

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.reflection.introspection import attributes_of, compared_attributes
from statespace.core.rules import PackedState
from statespace.solvers.tablebase.file import Facts

# What stands before a named tuple of this class and length. None asks for the digests of format 1.
Label = Callable[[str, int], str] | None

DEEPEST = 40  # an object that leads back to itself must end somewhere


def digest(thing: object, unnamed: Container[str] | None = None) -> Words:
    """Two words. Equal things get equal words, unless their `__eq__` overlooks some attribute.

    A named tuple's class goes into them, unless it is among the `unnamed`. Without those, they are
    as in format 1, which left out all such classes, and each attribute that has a default.
    """
    if unnamed is None:
        return _digest(thing, None)
    return _digest(thing, lambda kind, _: "" if kind in unnamed else kind)


def digest_keys(forms: Sequence[object], budget: Budget) -> tuple[list[Words], Facts]:
    """The keys of a table's states or canonical forms, and the facts that its reader needs.

    `Left(3)` and `Right(3)` must get two keys, and yet a named tuple equals a bare one. So a class
    is left unnamed if no other class in the table has tuples of the same length.
    """
    kinds = defaultdict[int, set[str]](set)

    def record(kind: str, length: int) -> str:
        kinds[length].add(kind)
        return ""

    def keys_by(key_of: Callable[[object], Words]) -> Iterator[Words]:
        for form in forms:
            budget.tick(0)
            yield key_of(form)

    keys = list(keys_by(lambda form: _digest(form, record)))
    named = {kind for alike in kinds.values() if len(alike) > 1 for kind in alike}
    unnamed = sorted(set[str]().union(*kinds.values()) - named)
    if named:
        keys = list(keys_by(lambda form: digest(form, unnamed)))
    if len(set(keys)) < len(keys):
        raise InputError(
            "some states differ in nothing that == compares, so they cannot be stored apart."
        )
    return keys, {"keys": "digest", "unnamed": unnamed}


def _digest(thing: object, label: Label) -> Words:
    return struct.unpack("<2q", _hashed(_text(thing, 0, label).encode()))


def _hashed(content: bytes | bytearray) -> bytes:
    from hashlib import blake2b  # slow to import, and few jobs have a tablebase

    return blake2b(content, digest_size=16).digest()


def data_digest(model: Model[Any]) -> list[int] | None:
    """Of the constants of packed rules, without which their words mean nothing."""
    return list(digest(model.packed(model.start).data)) if model.packed else None


def rules_fingerprint(model: Model[Any]) -> str | None:
    """Packed rules count whole, since they may hold a field of the state that its words lack."""
    return fingerprint(model.start, model.packed and model.packed(model.start))


def class_fingerprint(state: object) -> str | None:
    """Of the code and its constants alone, without any field of the state."""
    return fingerprint(None, type(state))


def _text(thing: object, depth: int, label: Label) -> str:
    def texts(parts: Iterable[object]) -> list[str]:
        return [_text(part, depth + 1, label) for part in parts] if depth < DEEPEST else []

    match thing:
        case Enum():
            return f"{type(thing).__name__}.{texts([thing.value])[0]}"
        case int() | Integral():
            return str(int(thing))
        case str():
            return f"'{thing.encode(errors='surrogatepass').hex()}"
        case tuple() if label and type(thing) is not tuple:
            return f"{label(type(thing).__name__, len(thing))}({','.join(texts(thing))})"
        case tuple() | list() | range() | deque():
            return f"({','.join(texts(thing))})"
        case None:
            return "-"
        case Set():
            return f"{{{','.join(sorted(texts(thing)))}}}"
        case Mapping():
            return f"{{{','.join(sorted(texts(thing.items())))}}}"
        case Real():
            return str(int(float(thing))) if thing % 1 == 0 else f"{float(thing).hex()}"
        case Number() if label:  # such as a complex number or a `Decimal`
            number = complex(cast(Complex, thing))
            return "+".join(texts([number.real, number.imag] if number.imag else [number.real]))
        case bytes() | bytearray():
            return f"#{_hashed(thing).hex()}"
    if tobytes := getattr(thing, "tobytes", None):
        return _text(tobytes(), depth, label)
    if callable(thing) and hasattr(thing, "__qualname__"):
        return f"@{thing.__qualname__}"
    with_compared = bool(label) and not isinstance(thing, PackedState)  # see `data_digest`
    fields = _fields(thing, with_compared)
    if label and not fields and _is_compared_in_c(type(thing)):  # such as a date
        fields = [repr(thing)]
    return f"{type(thing).__name__}({','.join(texts(fields))})"


def _is_compared_in_c(kind: type) -> bool:
    equality: object = kind.__eq__
    return isinstance(equality, WrapperDescriptorType) and equality is not object.__eq__


def _fields(thing: object, with_compared: bool) -> list[object]:
    """The values that an object is compared by, as far as its class tells."""
    kind: type = type(thing)
    if attrs.has(kind):
        names = [field.name for field in attrs.fields(kind) if field.eq]
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind) if field.compare]
    else:
        with suppress(TypeError):
            hash(thing)  # which fills in a key that is worked out on demand, as in the table
        slots = [vars(base).get("__slots__", ()) for base in kind.__mro__]
        found = {name for some in slots for name in ([some] if isinstance(some, str) else some)}
        found |= {name for name in getattr(thing, "__dict__", ()) if not hasattr(kind, name)}
        found = {name for name in found if not name.startswith("__") and "hash" not in name}
        if with_compared:
            found |= _compared_data(kind, frozenset(attributes_of(thing)))
        names = sorted(found)
    return [getattr(thing, name, None) for name in names]


@lru_cache(maxsize=256)
def _compared_data(kind: type, own: frozenset[str]) -> set[str]:
    """The attributes that `==` reads, among an object's own and those that its class gives it."""
    members = {
        n: getattr_static(kind, n, None) for n in compared_attributes(kind) if n in dir(kind)
    }
    defaults = {n for n, m in members.items() if not (hasattr(m, "__get__") or callable(m))}
    return defaults | (own & compared_attributes(kind))
