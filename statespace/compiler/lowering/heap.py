"""Lay constant Python objects out as the words that compiled code reads."""

import re
import struct
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from math import prod
from random import Random
from types import MappingProxyType
from typing import Any

import numpy as np

from statespace.compiler.lowering import classes, dtypes
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.memory import Foreign, Marker, Wide, is_small, kind_of
from statespace.compiler.lowering.world import NUMPY, World
from statespace.core.errors import NotCompiled

LATIN_STRIDE = 64  # bytes from one character to the next
MOST_WORDS = 1 << 23
CONTAINERS = (list, bytes, bytearray, deque, range, dict, defaultdict, Counter, OrderedDict)


class TooLarge(Exception):
    """The rules' constants are too many to copy for every thread."""


def runtime_class(cls: type) -> type:
    """The class that an instance of `cls` has in compiled code."""
    if cls is MappingProxyType:
        return dict
    basic = *at.BASES, *classes.ATOMS, *CONTAINERS, *NUMPY, slice, re.Match
    usual = cls in basic or classes.is_record(cls)
    return (
        cls
        if usual or cls is type(NotImplemented) or issubclass(cls, tuple | frozenset | str)
        else Foreign
    )


class Heap:
    def __init__(self, world: World) -> None:
        self._world = world
        self.words = [0] * (at.SUSPECT + at.MOST_WIDTH)
        self.tables: list[int] = []
        """The dicts, whose indexes compiled code builds before its first call."""
        self.hashable: list[int] = []
        """The objects whose codes are worth having in advance."""
        self.has_equal_members = (
            False  # whether a set's member is in the universe, but in another class
        )
        self._placed: dict[object, tuple[int, object]] = {}
        self._bits = {member: bit for bit, member in enumerate(world.members)}
        self.latin = self.word("\0")
        for point in range(1, 256):
            self.words += [0] * (LATIN_STRIDE // 8 - at.BODY - 1)
            self.word(chr(point))
        self.none, self.false, self.true = map(self.word, (None, False, True))
        self.number = self.word(Marker.NUMBER)
        self.words[self.number // 8] = 2 * world.number(int)
        self.words[at.UNIVERSE] = self.word(self._bits)

    def word(self, thing: object) -> int:
        """The word for a constant, which is laid out now if it is new."""
        if type(thing) is int and is_small(thing):
            return 2 * thing
        key = (type(thing), thing) if type(thing) in (str, bytes, int) else id(thing)
        key = (np.dtype, thing.str) if isinstance(thing, np.dtype) else key
        if key not in self._placed:
            if len(self.words) > MOST_WORDS:
                raise TooLarge
            self._place(key, thing)
        return self._placed[key][0]

    def array(self, words: Sequence[int]) -> int:
        self.words += words
        return 8 * (len(self.words) - len(words))

    def word_table(self, things: Sequence[object]) -> tuple[int, int, int]:
        """An array of (word, position) pairs, at the top bits of the word times a multiplier."""
        words, random = list(map(self.word, things)), Random(0)
        bits = len(words).bit_length() + 2
        multipliers = [random.getrandbits(63) | 1 for _ in range(50)]

        def slots(multiplier: int) -> dict[int, int]:
            return {word * multiplier % 2**64 >> 64 - bits: n for n, word in enumerate(words)}

        best, pairs = max(multipliers, key=lambda each: len(slots(each))), [at.FAILED] * (2 << bits)
        for slot, position in slots(best).items():
            pairs[2 * slot : 2 * slot + 2] = words[position], 2 * position
        return self.array(pairs), best, 64 - bits

    def _place(self, key: object, thing: object) -> None:
        if isinstance(thing, deque) and thing.maxlen is not None:
            raise NotCompiled("a constant table: a deque with a maxlen")
        cls = Wide if type(thing) is int else runtime_class(type(thing))
        is_odd_array = isinstance(thing, np.ndarray) and not dtypes.is_supported(thing)
        cls = Foreign if cls is re.Match or is_odd_array else cls
        kind, names = kind_of(cls), self._names(cls, thing)
        sizes = {at.DICT: at.DICT_SIZE - at.BODY, at.WIDE: at.WIDE_BITS // 64}
        sizes |= dict.fromkeys(at.SETS, self._world.set_words)
        sizes |= {at.OBJECT: dtypes.ARRAY_SIZE} if cls is np.ndarray else {}
        start = len(self.words)
        self.words += [2 * self._world.number(cls), 2, at.NO_CODE, 8 * (start + at.BODY)]
        self.words += [0] * sizes.get(kind, max(1, len(names)))
        self._placed[key] = 8 * start + 1, thing  # first, since the contents may lead back here
        fields = (
            self._array_fields(thing)
            if cls is np.ndarray
            else self._fields(kind, thing, 8 * start + 1)
        )
        for field, word in fields.items():
            self.words[start + field] = word
        if names:
            known = classes.attributes_of(thing) if cls is not slice else {}
            for field, name in enumerate(names, start + at.BODY):
                value = getattr(thing, name) if cls is slice else known.get(name, Marker.UNBOUND)
                self.words[field] = self.word(value)
        if callable(thing) and not any(thing is known for known in self._world.functions):
            self._world.functions.append(thing)

    def _names(self, cls: type, thing: object) -> tuple[str, ...]:
        if cls is slice:
            return "start", "stop", "step"
        if cls in (*at.BASES, Foreign) or not classes.is_record(cls):
            return ()
        self._world.add_attributes(cls, classes.attributes_of(thing))
        return self._world.attributes(cls)

    def _fields(self, kind: int, thing: object, word: int) -> dict[int, int]:
        if kind == at.OBJECT:
            own = classes.special_method(type(thing), "__eq__")
            unique = not own and runtime_class(type(thing)) is not slice
            foreign = runtime_class(type(thing)) is Foreign and type(thing).__eq__ != object.__eq__
            known = unique and (not foreign or callable(thing))
            code = word << 5 | at.UNIQUE if known else at.NO_CODE
            return {at.LENGTH: 0 if thing is None else 2, at.CODE: code}
        if isinstance(thing, float):
            return {at.LENGTH: 2 * bool(thing), at.BODY: _signed(struct.pack("=d", thing))[0]}
        if isinstance(thing, np.integer | np.bool_) and not is_small(thing := int(thing)):
            raise TooLarge
        if isinstance(thing, int):
            if kind == at.WHOLE:
                return {at.LENGTH: 2 * bool(thing), at.CODE: 2 * int(thing)}
            if thing.bit_length() >= at.WIDE_BITS:
                raise TooLarge
            words = _signed(thing.to_bytes(at.WIDE_BITS // 8, "little", signed=True))
            return dict(enumerate(words, at.BODY))
        if isinstance(thing, Mapping):
            return self._table(thing, word)
        if isinstance(thing, set | frozenset):
            return self._set(thing)
        if type(thing) is str and len(thing) == 1:
            return {at.CODE: (2 * ord(thing) + 1) << 4 | at.UNIQUE, at.BODY: word}
        assert isinstance(thing, Sequence)
        if isinstance(thing, range) and len(thing) > MOST_WORDS:
            raise TooLarge
        items = list(tuple.__iter__(thing) if isinstance(thing, tuple) else thing)
        if kind in (at.STR, at.TUPLE) and len(items) < 8 and classes.is_plain(thing):
            self.hashable.append(word)
        return {at.LENGTH: 2 * len(items), at.ITEMS: self._items(items)}

    def _array_fields(self, array: Any) -> dict[int, int]:
        """Its items lie row by row, whatever NumPy does."""
        strides = [prod(array.shape[axis + 1 :]) for axis in range(array.ndim)]
        fields = {
            dtypes.OWNER: self.word([]),
            dtypes.DATA: self._items(array.ravel().tolist()),
            dtypes.RANK: 2 * array.ndim,
            dtypes.SHAPE: self._items(array.shape),
            dtypes.STRIDES: self._items(strides),
            dtypes.DTYPE: 2 * dtypes.code_of_dtype(array.dtype),
            dtypes.IS_LAID_OUT: 2 * array.flags.c_contiguous,
        }
        return {at.BODY + field: word for field, word in fields.items()}

    def _items(self, things: Iterable[object]) -> int:
        return self.array([self.word(thing) for thing in things])

    def _table(self, table: Mapping[object, object], word: int) -> dict[int, int]:
        fields = {at.ITEMS: self._items(table), at.VALUES: self._items(table.values())}
        self.tables.append(word)
        factory = self.word(getattr(table, "default_factory", None))
        return fields | {at.LENGTH: 2 * len(table), at.FACTORY: factory}

    def _set(self, members: set[object] | frozenset[object]) -> dict[int, int]:
        others = [member for member in members if not self._has_bit(member)]
        bits = sum(1 << self._bits[member] for member in members if self._has_bit(member))
        words = _signed(bits.to_bytes(8 * self._world.set_words, "little"))
        extra = self.word(dict.fromkeys(classes.in_order(others))) if others else 0
        return {at.LENGTH: 2 * len(members), at.EXTRA: extra, **dict(enumerate(words, at.BODY))}

    def _has_bit(self, member: object) -> bool:
        if member not in self._bits:
            return False
        self.has_equal_members |= not classes.is_same(
            self._world.members[self._bits[member]], member
        )
        return True


def is_singleton(thing: object) -> bool:
    """Whether a constant is equal to nothing that the basic classes can make, but itself."""
    return thing is None or (isinstance(thing, Enum) and kind_of(type(thing)) == at.OBJECT)


def _signed(data: bytes) -> list[int]:
    return [word for (word,) in struct.iter_unpack("<q", data)]
