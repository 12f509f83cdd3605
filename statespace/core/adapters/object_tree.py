"""Freeze objects that are built like some samples into bare tuples, with code that compiles.

Every use checks that the object is built like that. One that is not goes the general way.
"""

import sys
from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from itertools import chain
from keyword import iskeyword
from types import MemberDescriptorType
from typing import Any, NamedTuple

from more_itertools import all_equal, collapse, ilen

from statespace.core.adapters.object_graph import (
    SCALARS,
    FrozenDict,
    FrozenObject,
    ObjectGraph,
    is_value,
    kinds_of_values,
)
from statespace.core.adapters.usage import is_record
from statespace.core.introspection import attributes_of, is_plain

LARGE = 24  # items; a smaller table costs little to copy, even if it never changes
COMPARED_IN_PAIRS = 80


class Conversion(NamedTuple):
    """`freeze` adds each mutable object that it meets to the list that it is given."""

    freeze: Callable[[Any, list[object]], Any]
    thaw: Callable[[Any], Any]


class Unexpected(Exception):
    """An object is not built like the samples."""


class Storage(NamedTuple):
    """How the positions of one game become the keys of its states, and back."""

    freeze: Callable[[Any], Hashable]
    thaw: Callable[[Any], Any]
    obstacle: str | None = None  # to compiling


def storage_for(graph: ObjectGraph, samples: Sequence[object]) -> Storage:
    inference, name = _TreeInference(graph), type(samples[0]).__name__
    if not all(graph.survey(sample)[1] for sample in samples):
        cause = "which holds a changeable object that is also held elsewhere; keep an index instead"
        return Storage(graph.freeze, graph.thaw, f"{name}, {cause}")
    try:
        freeze_tree, thaw_tree = inference.conversion(samples)
    except Unexpected:
        cause = "whose fields are not always of one built-in container, array or class each"
        return Storage(graph.freeze, graph.thaw, f"{name}, {cause}")
    tables = tuple(inference.tables)

    def freeze(thing: object) -> Any:
        seen: list[object] = []
        try:
            key = freeze_tree(thing, seen)
            _expect(_are_distinct(seen))
        except (Unexpected, AttributeError):
            return _freeze_otherwise(graph, thing, tables)
        return key

    def thaw(key: Any) -> Any:
        return graph.thaw(key.contents) if isinstance(key, FrozenObject) else thaw_tree(key)

    return Storage(freeze, thaw)


def _freeze_otherwise(
    graph: ObjectGraph, thing: object, tables: tuple[tuple[Any, Any], ...]
) -> Hashable:
    """If a move has changed a table that all positions share, that is put back afterwards."""
    key = graph.freeze(thing)
    for shared, pristine in tables:
        if shared != pristine:
            shared.clear()
            (shared.extend if isinstance(shared, list) else shared.update)(deepcopy(pristine))
    return FrozenObject(object, key)


def _expect(condition: bool) -> None:
    if not condition:
        raise Unexpected


def _are_distinct(things: list[object]) -> bool:
    if len(things) > COMPARED_IN_PAIRS:
        return len(set(map(id, things))) == len(things)  # faster, but it does not compile
    for at in range(1, len(things)):
        thing = things[at]
        for before in range(at):
            if things[before] is thing:
                return False
    return True


def _same(key: object) -> object:
    return key


class _TreeInference:
    def __init__(self, graph: ObjectGraph) -> None:
        self._graph = graph
        self.tables: list[tuple[object, object]] = []

    def conversion(self, values: Sequence[Any]) -> Conversion:
        mutable = [value for value in values if not self._graph.is_atom(value)]
        if not mutable:
            return self._atom(values)
        if len(mutable) < len(values):
            return _or_scalar(self.conversion(mutable))
        _expect(all_equal(map(type, values)))
        kind, have_one_length = type(first := values[0]), False
        if isinstance(first, list | tuple):
            have_one_length = all_equal(map(len, values))
        if isinstance(first, tuple) or (
            kind is list and 0 < len(first) <= 4 and is_record(first[0])
        ):
            _expect(have_one_length or kind is list)
            if have_one_length:
                return self._row(kind, values)
        if kind in (list, bytearray, set) or (kind is deque and first.maxlen is None):
            return _collection(kind, self.conversion(list(chain.from_iterable(values))))
        if kind in (dict, Counter):
            keys = self.conversion(list(chain.from_iterable(values)))
            _expect(keys.thaw is _same)
            table = _ordered_table if self._graph.usage.sees_order else _table
            return table(kind, keys, self.conversion([v for d in values for v in d.values()]))
        if kind.__module__ == "numpy" and first.dtype.kind in "biuf":
            return _array(first)
        _expect(is_record(first))
        return self._record(kind, values)

    def _atom(self, values: Sequence[object]) -> Conversion:
        kinds = kinds_of_values(values)
        others = tuple({id(v): v for v in values if not is_value(v, kinds)}.values())
        is_atom = self._graph.is_atom

        def freeze(value: object, seen: list[object]) -> object:
            if not is_value(value, kinds):
                _expect(any(value is other for other in others) or is_atom(value))
            return value

        return Conversion(freeze, _same)

    def _field(self, values: Sequence[Any]) -> Conversion:
        """All positions share a large table that seems never to change."""
        first = values[0]
        is_table = type(first) in (list, dict, set) or (
            type(first) in (tuple, frozenset) and is_value(first, ())
        )
        if type(first) is dict and self._graph.usage.sees_order:  # which `==` would not check
            return self.conversion(values)
        items = list(first.items()) if type(first) is dict else first
        if not (is_table and is_plain(items) and ilen(collapse(items)) >= LARGE):
            return self.conversion(values)
        if not all(type(value) is type(first) and value == first for value in values):
            return self.conversion(values)
        shared, pristine = deepcopy(first), deepcopy(first)
        self.tables.append((shared, pristine))

        def freeze(value: object, seen: list[object]) -> None:
            _expect(value is pristine or (type(value) is type(pristine) and value == pristine))

        return Conversion(freeze, lambda key: shared)

    def _row(self, kind: type, values: Sequence[Any]) -> Conversion:
        """A tuple, or a short list of objects, such as the players, that may differ in class."""
        _expect(kind in (list, tuple) or (hasattr(kind, "_fields") and not _has_dict(values[0])))
        parts = [self.conversion(column) for column in zip(*values, strict=True)]
        items = "".join(f"thaw_{at}(key[{at}]), " for at in range(len(parts)))
        made = f"[{items}]" if kind is list else f"({items})"
        return _generated(
            kind,
            {f"thing[{at}]": part for at, part in enumerate(parts)},
            checks=[f"len(thing) == {len(parts)}"],
            thawing=[f"thing = {made if kind in (list, tuple) else f'new_tuple(kind, {made})'}"],
        )

    def _record(self, kind: Any, values: Sequence[Any]) -> Conversion:
        graph, usage = self._graph, self._graph.usage
        names = {name for value in values for name in graph.fields_of(value)}
        tallies = {name: blank for v in values for name, blank in graph.tallies_of(v).items()}
        checks = []
        if usage.is_complete:  # a field may yet appear only if some code assigns it
            later = (usage.assigned | usage.initialised) & (usage.read | usage.extended)
            for name in sorted(later - names - tallies.keys()):
                default = getattr(kind, name, None)
                if not hasattr(kind, name) or isinstance(default, MemberDescriptorType):
                    checks.append(f"lacks(thing, {name!r})")
                elif not hasattr(default, "__get__"):
                    names.add(name)
        else:
            _expect(_has_dict(values[0]) and all(attributes_of(v).keys() == names for v in values))
            checks.append(f"count_fields(thing) == {len(names)}")
        _expect(all(hasattr(value, name) for value in values for name in names))
        _expect(all(name.isidentifier() and not iskeyword(name) for name in names))
        fields = {name: self._field([getattr(v, name) for v in values]) for name in sorted(names)}
        contents = {name: f"thaw_{at}(key[{at}])" for at, name in enumerate(fields)}
        contents |= {name: repr(blank()) for name, blank in tallies.items() if name not in names}
        is_usual = kind.__setattr__ is object.__setattr__
        store = "thing.{} = {}" if is_usual else "store(thing, {!r}, {})"
        thawing = ["thing = new(kind)", *(store.format(*each) for each in contents.items())]
        parts = {f"thing.{name}": part for name, part in fields.items()}
        return _generated(kind, parts, checks, thawing)


def _generated(
    kind: type, parts: dict[str, Conversion], checks: list[str], thawing: list[str]
) -> Conversion:
    """Code with a line for each part, as `dataclasses` writes it. A loop would compile poorly."""
    scope: dict[str, Any] = {"kind": kind, "expect": _expect, "lacks": _lacks}
    scope |= {"count_fields": _count_fields, "store": object.__setattr__}
    scope |= {"new": object.__new__, "new_tuple": tuple.__new__}
    for at, part in enumerate(parts.values()):
        scope |= {f"freeze_{at}": part.freeze, f"thaw_{at}": part.thaw}
    frozen = "".join(f"freeze_{at}({part}, seen), " for at, part in enumerate(parts))
    freezing = [
        *(f"expect({check})" for check in ("type(thing) is kind", *checks)),
        *([] if issubclass(kind, tuple) else ["seen.append(thing)"]),
        f"return ({frozen})",
    ]
    bodies = {"freeze(thing, seen)": freezing, "thaw(key)": [*thawing, "return thing"]}
    source = "".join(f"def {head}:\n " + "\n ".join(body) + "\n" for head, body in bodies.items())
    exec(compile(source, f"<fields of {kind.__name__}>", "exec"), scope)
    return Conversion(scope["freeze"], scope["thaw"])


def _has_dict(thing: object) -> bool:
    return hasattr(thing, "__dict__")


def _lacks(thing: object, name: str) -> bool:
    return not hasattr(thing, name)


def _count_fields(thing: object) -> int:
    return len(vars(thing))


def _or_scalar(other: Conversion) -> Conversion:
    """Such as a square that holds None or a piece."""
    freeze_other, thaw_other = other

    def freeze(value: object, seen: list[object]) -> object:
        return value if value is None or isinstance(value, SCALARS) else freeze_other(value, seen)

    def thaw(key: object) -> object:
        return key if key is None or isinstance(key, SCALARS) else thaw_other(key)

    return Conversion(freeze, thaw)


def _collection(kind: Any, items: Conversion) -> Conversion:
    freeze_item, thaw_item = items
    are_atoms, is_set = thaw_item is _same, kind is set

    def freeze(value: Any, seen: list[object]) -> object:
        _expect(type(value) is kind)
        seen.append(value)
        if not are_atoms:
            return tuple([freeze_item(item, seen) for item in value])
        for item in value:
            freeze_item(item, seen)
        return frozenset(value) if is_set else tuple(value)

    def thaw(key: Any) -> object:
        return kind(key) if are_atoms else kind([thaw_item(item) for item in key])

    return Conversion(freeze, thaw)


def _table(kind: Any, keys: Conversion, values: Conversion) -> Conversion:
    freeze_key, (freeze_value, thaw_value) = keys.freeze, values

    def freeze(table: Any, seen: list[object]) -> FrozenDict:
        _expect(type(table) is kind)
        seen.append(table)
        return FrozenDict({freeze_key(k, seen): freeze_value(v, seen) for k, v in table.items()})

    def thaw(key: FrozenDict) -> object:
        return kind({k: thaw_value(v) for k, v in key.entries.items()})

    return Conversion(freeze, thaw)


def _ordered_table(kind: Any, keys: Conversion, values: Conversion) -> Conversion:
    freeze_key, (freeze_value, thaw_value) = keys.freeze, values

    def freeze(table: Any, seen: list[object]) -> object:
        _expect(type(table) is kind)
        seen.append(table)
        return tuple([(freeze_key(k, seen), freeze_value(v, seen)) for k, v in table.items()])

    return Conversion(freeze, lambda key: kind({k: thaw_value(v) for k, v in key}))


def _array(sample: Any) -> Conversion:
    kind, shape, dtype, array = type(sample), sample.shape, sample.dtype, sys.modules["numpy"].array
    _expect(kind is type(array(0)))

    def freeze(value: Any, seen: list[object]) -> object:
        _expect(type(value) is kind and value.shape == shape and value.dtype == dtype)
        seen.append(value)
        return tuple(value.flatten().tolist())

    return Conversion(freeze, lambda key: array(key, dtype=dtype).reshape(shape))
