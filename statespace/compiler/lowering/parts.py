"""The parts of a layout. Each turns the values that it covers into numbers of a fixed width.

Equal values, and only those, get equal numbers: that is enough to look a state up. A search also
reads states back, so it needs `is_exact`: that no rule could tell a value from the one that its
number gives, as it can tell 1 from True. `runtime/packing.py` does both at once, compiled.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any

from attrs import frozen

from statespace.compiler.lowering import classes
from statespace.compiler.lowering.classes import is_same, items_of
from statespace.core import identity


class Misfit(Exception):
    """A value is not among those that its layout covers."""


def _require(condition: object) -> None:
    if not condition:
        raise Misfit


def _joined(numbers: Sequence[int], width: int) -> int:
    row = 0
    for number in reversed(numbers):
        row = row << width | number
    return row


def _split(number: int, width: int, count: int) -> list[int]:
    return [number >> at * width & (1 << width) - 1 for at in range(count)]


def _is_like(value: object, cls: type) -> bool:
    """A plain tuple may stand for a named one, to which it is equal."""
    return type(value) is cls or (type(value) is tuple and hasattr(cls, "_fields"))


def _built(cls: Any, items: Iterable[Any]) -> Any:
    if issubclass(cls, str):
        return str.__new__(cls, "".join(items))
    base: Any = next((base for base in (tuple, frozenset) if issubclass(cls, base)), None)
    return base.__new__(cls, items) if base else cls(items)


@frozen(eq=False, slots=False)
class Fixed:
    """A value that never varies, and so takes no bits. If not `guarded`, any other is ignored."""

    value: Any
    guarded: bool = True

    width = 0

    def number(self, value: Any) -> int:
        _require(not self.guarded or _is_equal(value, self.value))
        return 0

    def is_exact(self, value: Any) -> bool:
        return not self.guarded or is_same(value, self.value)

    def value_of(self, number: int) -> Any:
        return self.value


def _is_equal(a: Any, b: Any) -> bool:
    with suppress(Exception):  # such as the truth of a comparison of arrays
        return identity.is_same(a, b)
    return is_same(a, b)


@frozen(eq=False, slots=False)
class Span:
    """An int, from `low` up."""

    low: int
    width: int

    def number(self, value: Any) -> int:
        _require(isinstance(value, int) and 0 <= value - self.low < 1 << self.width)
        return int(value - self.low)

    def is_exact(self, value: Any) -> bool:
        return type(value) is int

    def value_of(self, number: int) -> Any:
        return number + self.low


@frozen(eq=False, slots=False)
class _Listed:
    members: tuple[Any, ...]

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        return {member: number for number, member in enumerate(self.members)}

    def _number(self, value: Any) -> int:
        try:
            number = self.numbers[value]
        except (KeyError, TypeError):
            raise Misfit from None
        _require(self._are_bare or _is_equal(value, self.members[number]))
        return number

    @cached_property
    def _are_bare(self) -> bool:
        """Whether no member can have a named tuple in it."""
        rows = (each if type(each) is tuple else [each] for each in self.members)
        return all(type(item) in classes.ATOMS for row in rows for item in row)

    def _has(self, value: Any) -> bool:
        return is_same(value, self.members[self.numbers[value]])

    def _chosen(self, bits: int) -> list[Any]:
        return [member for at, member in enumerate(self.members) if bits >> at & 1]


@frozen(eq=False, slots=False)
class Choice(_Listed):
    """One of a few values."""

    @cached_property
    def width(self) -> int:
        return (len(self.members) - 1).bit_length()

    def number(self, value: Any) -> int:
        return self._number(value)

    def is_exact(self, value: Any) -> bool:
        return self._has(value)

    def value_of(self, number: int) -> Any:
        return self.members[number]


@frozen(eq=False, slots=False)
class Mask(_Listed):
    """A set: a bit for each member that it may have."""

    cls: type

    @cached_property
    def width(self) -> int:
        return len(self.members)

    def number(self, value: Any) -> int:
        _require(type(value) is self.cls)
        return sum(1 << self._number(member) for member in items_of(value))

    def is_exact(self, value: Any) -> bool:
        return all(map(self._has, items_of(value)))

    def value_of(self, number: int) -> Any:
        return _built(self.cls, self._chosen(number))


@frozen(eq=False, slots=False)
class Ladder(_Listed):
    """A tuple whose items come in the order of the members, and so needs a bit for each."""

    @cached_property
    def width(self) -> int:
        return len(self.members)

    def number(self, value: Any) -> int:
        _require(type(value) is tuple)
        numbers = list(map(self._number, value))
        _require(all(a < b for a, b in pairwise(numbers)))
        return sum(1 << number for number in numbers)

    def is_exact(self, value: Any) -> bool:
        return all(map(self._has, value))

    def value_of(self, number: int) -> Any:
        return tuple(self._chosen(number))


@frozen(eq=False, slots=False)
class Row:
    """A sequence: its length, then its items. A set or a dict is a row in order of number,
    so the dict that is read back has no known order."""

    cls: type
    item: "Part"
    shortest: int
    longest: int

    @cached_property
    def length_width(self) -> int:
        return (self.longest - self.shortest).bit_length()

    @cached_property
    def width(self) -> int:
        return self.length_width + self.longest * self.item.width

    @cached_property
    def is_unordered(self) -> bool:
        return issubclass(self.cls, set | frozenset | dict)

    def number(self, value: Any) -> int:
        _require(type(value) is self.cls or (self.cls is tuple and isinstance(value, tuple)))
        items = value.items() if isinstance(value, dict) else items_of(value)
        _require(self.shortest <= len(items) <= self.longest)
        numbers = self._numbers(items)
        row = _joined(sorted(numbers) if self.is_unordered else numbers, self.item.width)
        return row << self.length_width | len(items) - self.shortest

    def is_exact(self, value: Any) -> bool:
        if type(value) is not self.cls or getattr(value, "maxlen", None) is not None:
            return False
        if type(value) is Counter and not all(value.values()):  # it equals one without that key
            return False
        return all(
            map(self.item.is_exact, value.items() if isinstance(value, dict) else items_of(value))
        )

    def _numbers(self, items: Any) -> list[int]:
        item = self.item
        if type(item) is Span and not item.low and set(map(type, items)) == {int}:
            _require(min(items) >= 0 and not max(items) >> item.width)
            return items  # type: ignore[no-any-return]
        return list(map(item.number, items))

    def value_of(self, number: int) -> Any:
        count = self.shortest + (number & (1 << self.length_width) - 1)
        numbers = _split(number >> self.length_width, self.item.width, count)
        items = map(self.item.value_of, numbers)
        return _built(self.cls, dict(items) if issubclass(self.cls, dict) else items)


@frozen(eq=False, slots=False)
class Record:
    """A tuple whose items differ in kind, or an instance whose attributes have these `names`;
    or a dict that has these keys, in this order.

    If there are `keywords`, the class is called with those, and works out its other attributes.
    """

    cls: type
    parts: "tuple[Part, ...]"
    names: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        return tuple(sum(part.width for part in self.parts[:at]) for at in range(len(self.parts)))

    @cached_property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def number(self, value: Any) -> int:
        _require(_is_like(value, self.cls) or (self.cls is tuple and isinstance(value, tuple)))
        number = 0
        for part, each, offset in zip(self.parts, self.fields_of(value), self.offsets, strict=True):
            number |= part.number(each) << offset
        return number

    def fields_of(self, value: Any) -> list[Any]:
        if isinstance(value, tuple):
            _require(len(values := items_of(value)) == len(self.parts))
            return values
        entries = value if self.cls is dict else classes.attributes_of(value)
        _require(self.keywords or len(entries) == len(self.names))
        _require(all(name in entries for name in self.names))
        return [entries[name] for name in self.names]

    def is_exact(self, value: Any) -> bool:
        if type(value) is not self.cls or (
            self.cls is dict and not is_same(tuple(items_of(value)), self.names)
        ):
            return False
        if self.keywords:
            own, made = map(classes.attributes_of, (value, self.value_of(self.number(value))))
            derived = (own.keys() | made.keys()) - set(self.names)
            if not all(is_same(own.get(name, own), made.get(name, made)) for name in derived):
                return False
        return all(
            p.is_exact(each) for p, each in zip(self.parts, self.fields_of(value), strict=True)
        )

    def value_of(self, number: int) -> Any:
        rows = zip(self.parts, self.offsets, strict=True)
        values = [part.value_of(number >> at & (1 << part.width) - 1) for part, at in rows]
        if issubclass(self.cls, tuple):
            return _built(self.cls, values)
        if self.cls is dict:
            return dict(zip(self.names, values, strict=True))
        return instance(self.cls, self.names, self.keywords, values)


class Contents(Record):
    """An object that has no `__eq__`, packed by its attributes, which its owner compares."""


@frozen(eq=False, slots=False)
class Array:
    """A NumPy array, whose `items` are a list of Python's own numbers, row by row."""

    dtype: str
    shape: tuple[int, ...]
    items: Row

    @property
    def cls(self) -> type:
        import numpy

        return numpy.ndarray

    @property
    def width(self) -> int:
        return self.items.width

    def number(self, value: Any) -> int:
        _require(type(value) is self.cls)
        _require(value.shape == self.shape)
        return self.items.number(value.ravel().tolist())

    def is_exact(self, value: Any) -> bool:
        return value.dtype.str == self.dtype and self.items.is_exact(value.ravel().tolist())

    def value_of(self, number: int) -> Any:
        import numpy

        return numpy.array(self.items.value_of(number), self.dtype).reshape(self.shape)


def instance(
    cls: type, names: Sequence[str], keywords: Sequence[str], values: Sequence[Any]
) -> Any:
    thing = cls(**dict(zip(keywords, values, strict=False))) if keywords else object.__new__(cls)
    for name, value in zip(names, values, strict=True):
        object.__setattr__(thing, name, value)
    if (
        "_attrs_cached_hash"
        in getattr(classes.lookup(cls, "__hash__")[1], "__code__", _NO).co_names
    ):
        object.__setattr__(thing, "_attrs_cached_hash", None)
    return thing


_NO = _require.__code__


@frozen(eq=False, slots=False)
class Either:
    """A value of one of several classes. Those of no class listed belong to the last option."""

    classes: tuple[type, ...]
    options: "tuple[Part, ...]"

    @cached_property
    def tag_width(self) -> int:
        return (len(self.options) - 1).bit_length()

    @cached_property
    def width(self) -> int:
        return self.tag_width + max(option.width for option in self.options)

    def _tag(self, value: Any) -> int:
        tags = (at for at, cls in enumerate(self.classes) if belongs(value, cls))
        return next(tags, len(self.options) - 1)

    def number(self, value: Any) -> int:
        tag = self._tag(value)
        return self.options[tag].number(value) << self.tag_width | tag

    def is_exact(self, value: Any) -> bool:
        return self.options[self._tag(value)].is_exact(value)

    def value_of(self, number: int) -> Any:
        return self.options[number & (1 << self.tag_width) - 1].value_of(number >> self.tag_width)


def belongs(value: object, cls: type) -> bool:
    """Classes whose instances can be equal go together."""
    return isinstance(value, cls) if cls in (int, tuple, str) else type(value) is cls


Part = Fixed | Span | Choice | Mask | Ladder | Row | Record | Either | Array


def inner_parts(part: Part) -> tuple[Part, ...]:
    if isinstance(part, Row):
        return (part.item,)
    return part.parts if isinstance(part, Record) else getattr(part, "options", ())


def all_parts(part: Part) -> list[Part]:
    return [part, *(each for inner in inner_parts(part) for each in all_parts(inner))]


def ignored_fields(part: Record) -> tuple[str, ...]:
    pairs = zip(part.names, part.parts, strict=False)
    return tuple(name for name, each in pairs if type(each) is Fixed and not each.guarded)


def is_flat_only(part: Part) -> bool:
    """Whether a part covers values that the general form of the compiler does not know."""
    for each in all_parts(part):
        if isinstance(each, Contents) or complex in map(type, getattr(each, "members", ())):
            return True
    return False


def has_arrays(part: Part) -> bool:
    return any(isinstance(each, Array) for each in all_parts(part))
