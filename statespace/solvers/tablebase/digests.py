"""Digests of values that stay the same in every process and under every version of Python."""

import dataclasses
import struct
import zlib
from collections import deque
from collections.abc import Iterable, Mapping, Set
from enum import Enum
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import attrs

from statespace.core.model import Model
from statespace.core.record import Words

DEEPEST = 40  # an object that leads back to itself must end somewhere


def digest(thing: object) -> Words:
    """Two words. Equal things get equal words, unless their `__eq__` overlooks some attribute."""
    return struct.unpack("<2q", _hashed(_text(thing, 0).encode()))


def _hashed(content: bytes | bytearray) -> bytes:
    from hashlib import blake2b  # slow to import, and few jobs have a tablebase

    return blake2b(content, digest_size=16).digest()


def data_digest(model: Model[Any]) -> list[int] | None:
    """Of the constants of packed rules, without which their words mean nothing."""
    return list(digest(model.packed(model.start).data)) if model.packed else None


def source_digest(model: Model[Any]) -> int | None:
    """Of the file that defines the moves. If it is unchanged, the rules very likely are."""
    moves = model.packed(model.start).moves if model.packed else type(model.start).moves
    try:
        return zlib.crc32(Path(moves.__code__.co_filename).read_bytes().replace(b"\r", b""))
    except (OSError, AttributeError):  # typed in at a prompt, or no plain function
        return None


def _text(thing: object, depth: int) -> str:
    def texts(parts: Iterable[object]) -> list[str]:
        return [_text(part, depth + 1) for part in parts] if depth < DEEPEST else []

    match thing:
        case Enum():
            return f"{type(thing).__name__}.{texts([thing.value])[0]}"
        case int() | Integral():
            return str(int(thing))
        case str():
            return f"'{thing.encode(errors='surrogatepass').hex()}"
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
        case bytes() | bytearray():
            return f"#{_hashed(thing).hex()}"
    if tobytes := getattr(thing, "tobytes", None):
        return _text(tobytes(), depth)
    if callable(thing) and hasattr(thing, "__qualname__"):
        return f"@{thing.__qualname__}"
    return f"{type(thing).__name__}({','.join(texts(_fields(thing)))})"


def _fields(thing: Any) -> list[object]:
    """The values that an object is compared by, as far as its class tells."""
    kind = type(thing)
    if attrs.has(kind):
        names = [field.name for field in attrs.fields(kind) if field.eq]
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind) if field.compare]
    else:
        slots = [vars(base).get("__slots__", ()) for base in kind.__mro__]
        found = {name for some in slots for name in ([some] if isinstance(some, str) else some)}
        found |= {name for name in getattr(thing, "__dict__", ()) if not hasattr(kind, name)}
        names = sorted(name for name in found if not name.startswith("__") and "hash" not in name)
    return [getattr(thing, name, None) for name in names]
