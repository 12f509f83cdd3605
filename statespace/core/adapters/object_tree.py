"""Freeze objects that are built like some samples into bare tuples, with code that compiles.

Every use checks that the object is built like that. One that is not goes the general way.
"""

import sys
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import deepcopy
from itertools import chain
from keyword import iskeyword
from types import MemberDescriptorType
from typing import Any, NamedTuple, NoReturn

from attrs import evolve
from more_itertools import all_equal, collapse, ilen

from statespace.core.adapters.object_graph import (
    SCALARS,
    FrozenDict,
    FrozenObject,
    ObjectGraph,
    is_value,
    kinds_of_values,
)
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.adapters.usage import is_record
from statespace.core.introspection import attributes_of, is_plain

LARGE = 24  # items; a smaller table costs little to copy, even if it never changes
WIDE_INTS = "int32", "int64"  # NumPy's, which a field may hold in turn with Python's own
UNLIKE = (
    "a position whose fields differ in class or shape from those of all early ones; "
    "give each field one class and one length from the start, with no history that the rules read"
)


class Conversion(NamedTuple):
    """Each function adds the mutable objects that it meets, or makes, to a list."""

    freeze: Callable[[Any, list[object]], Any]
    thaw: Callable[[Any, list[object]], Any]


class Unexpected(Exception):
    """An object is not built like the samples."""


class FrozenFields(tuple[object, ...]):
    """Like a named tuple, it tells the compiler to give each item a layout of its own."""

    __slots__ = ()
    _fields = ()


class Repeat:
    """In a sample, it stands for an object that the sample also holds in an earlier place."""


class Storage(NamedTuple):
    """How the positions of one game become the keys of its states, and back."""

    freeze: Callable[[Any], Hashable]
    thaw: Callable[[Any], Any]
    obstacle: str | None = None  # to compiling
    tree: Conversion | None = None
    is_identity: bool = False  # whether a position is its own key


def storage_for(graph: ObjectGraph, samples: Sequence[object]) -> Storage:
    name, trees, ordered = type(samples[0]).__name__, samples, graph
    if not all(graph.survey(sample)[1] for sample in samples):
        ordered = ObjectGraph(evolve(graph.usage, sees_order=True))  # since parts go by number
        trees = [ordered.thaw(ordered.freeze(sample), Repeat()) for sample in samples]
    try:
        freeze_tree, thaw_tree = tree = (inference := _TreeInference(ordered)).conversion(trees)
    except Unexpected as problem:
        advice = "keep to lists, tuples, sets, dicts, arrays and objects of those"
        return Storage(graph.freeze, graph.thaw, f"{name}, which holds {problem}; {advice}")
    tables = tuple(inference.tables)

    def freeze_usual(thing: object) -> Any:
        seen: list[object] = []
        key = freeze_tree(thing, seen)
        _expect(_are_distinct(seen))
        return key

    @compiled_as(freeze_usual)
    def freeze(thing: object) -> Any:
        try:
            return freeze_usual(thing)
        except (Unexpected, AttributeError):
            return _freeze_otherwise(graph, thing, tables)

    def thaw(key: Any) -> Any:
        return _thaw_otherwise(graph, key) if isinstance(key, FrozenObject) else thaw_tree(key, [])

    return Storage(freeze, thaw, None, tree)


def conversion_of_moves(
    graph: ObjectGraph, storage: Storage, samples: Sequence[tuple[object, list[object]]]
) -> tuple[Callable[[Any, Any], list[Any]], Callable[[Any, list[object]], Any]] | None:
    """Functions to freeze all the moves of a position, and to thaw one. The first refuses a move
    that shares a part with the position; if the sampled ones do, there are none."""
    if not (storage.tree and all(graph.survey((at, x))[1] for at, xs in samples for x in xs[:3])):
        return None
    try:
        inference = _TreeInference(graph, is_of_positions=False)
        freeze_move, thaw_move = inference.conversion([x for _, xs in samples for x in xs])
    except Unexpected:
        return None
    freeze_tree = storage.tree.freeze

    def freeze_one(move: object, held: list[object]) -> object:
        parts: list[object] = []
        key = freeze_move(move, parts)
        _expect(_are_distinct(parts) and _are_apart(parts, held))
        return key

    def freeze(position: object, moves: Iterable[object]) -> list[Any]:
        held: list[object] = []
        freeze_tree(position, held)
        return [freeze_one(move, held) for move in moves]

    return freeze, thaw_move


@compiled_as(UNLIKE)
def _thaw_otherwise(graph: ObjectGraph, key: FrozenObject) -> object:
    return graph.thaw(key.contents)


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
        _unexpected()


@compiled_as(UNLIKE)
def _unexpected() -> NoReturn:
    raise Unexpected("fields that differ too much from one position to the next")


def _index(things: list[object], thing: object, stop: int) -> int:
    for at in range(stop):
        if things[at] is thing:
            return at
    return -1


def _are_distinct_in_pairs(things: list[object]) -> bool:
    return all(_index(things, things[at], at) < 0 for at in range(1, len(things)))


@compiled_as(_are_distinct_in_pairs)
def _are_distinct(things: list[object]) -> bool:
    return len(set(map(id, things))) == len(things)


def _are_apart(things: list[object], others: list[object]) -> bool:
    return all(_index(others, thing, len(others)) < 0 for thing in things)


def _same(key: object, made: list[object]) -> object:
    return key


def _is_numpy(thing: object) -> bool:
    return type(thing).__module__ == "numpy"


def _holds_numpy(atom: object) -> bool:
    return any(map(_holds_numpy, atom)) if isinstance(atom, tuple) else _is_numpy(atom)


class _TreeInference:
    def __init__(self, graph: ObjectGraph, is_of_positions: bool = True) -> None:
        self._graph, self._is_of_positions = graph, is_of_positions
        self.tables: list[tuple[object, object]] = []

    def conversion(self, values: Sequence[Any]) -> Conversion:
        if any(type(value) is Repeat for value in values):
            rest = [value for value in values if type(value) is not Repeat]
            return _or_reference(self.conversion(rest))
        if all(
            self._is_shared(v) and not (isinstance(v, tuple) and _holds_numpy(v)) for v in values
        ):
            return self._scalar(values)
        others = [value for value in values if not (value is None or isinstance(value, SCALARS))]
        if len(others) < len(values):
            return _or_scalar(self.conversion(others))
        kind, first = type(values[0]), values[0]
        if others := [value for value in values if type(value) is not kind]:
            alike = [value for value in values if type(value) is kind]
            return _either(kind, self.conversion(alike), self.conversion(others))
        is_row = kind is list and 0 < len(first) <= 4 and is_record(first[0])
        if (is_row or isinstance(first, tuple)) and all_equal(map(len, values)):
            return self._row(kind, values)
        if kind in (list, tuple, bytearray, set, frozenset) or (kind is deque and not first.maxlen):
            return _collection(kind, self.conversion(list(chain.from_iterable(values))))
        if kind in (dict, Counter):
            keys = self.conversion(list(chain.from_iterable(values)))
            table = _ordered_table if self._graph.usage.sees_order else _table
            return table(kind, keys, self.conversion([v for d in values for v in d.values()]))
        if _is_numpy(first) and kind.__name__ == "ndarray" and first.dtype.kind in "biufU":
            return _array(first)
        if not is_record(first):
            raise Unexpected(f"a {kind.__name__}")
        return self._record(kind, values)

    def _is_shared(self, value: object) -> bool:
        """Whether all positions can hold this very object."""
        return self._graph.is_atom(value) or id(value) in self._graph.constants

    def _scalar(self, values: Sequence[Any]) -> Conversion:
        """Compiled code needs each field to keep to one of Python's own classes of numbers."""
        numbers = [v for v in values if type(v) in (bool, int, float) or _is_numpy(v)]
        kinds = list(dict.fromkeys(map(type, numbers)))
        odd = [kind for kind in kinds if kind.__module__ == "numpy"] or kinds[1:]
        if not odd:
            return self._atom(values)
        rest = [value for value in values if type(value) is not odd[0]]
        if int in kinds and odd[0].__name__ in WIDE_INTS:
            return _as_int(odd[0], self._scalar(rest))
        if len({(type(v), v) for v in numbers}) > len(set(numbers)):  # these must stay equal
            return self._atom(values)
        return _labelled(odd[0], self._scalar(rest))

    def _atom(self, values: Sequence[object]) -> Conversion:
        kinds = kinds_of_values(values)
        others = tuple({id(v): v for v in values if not is_value(v, kinds)}.values())
        graph = self._graph
        if not all(map(graph.is_atom, others)):
            return _or_scalar(_one_of(others))

        def freeze(value: object, seen: list[object]) -> object:
            if not (is_value(value, kinds) or any(value is other for other in others)):
                _expect_atom(graph, value)
            return value

        # Compiled code packs a position's key into words, which refuses anything else.
        return Conversion(compiled_as(_same)(freeze) if self._is_of_positions else freeze, _same)

    def _field(self, values: Sequence[Any]) -> Conversion:
        """All positions share a large table that seems never to change."""
        first = values[0]
        if not self._is_of_positions:
            return self.conversion(values)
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

        def freeze_unchanged(value: object, seen: list[object]) -> None:
            _expect(type(value) is type(shared) and value == shared)

        @compiled_as(freeze_unchanged)  # which cannot change a constant
        def freeze(value: object, seen: list[object]) -> None:
            _expect(value is pristine or (type(value) is type(pristine) and value == pristine))

        return Conversion(freeze, lambda key, made: shared)

    def _row(self, kind: type, values: Sequence[Any]) -> Conversion:
        """A tuple, or a short list of objects, such as the players, that may differ in class."""
        _expect(kind in (list, tuple) or (hasattr(kind, "_fields") and not _has_dict(values[0])))
        parts = [self.conversion(column) for column in zip(*values, strict=True)]
        items = "(" + "".join(f"thaw_{at}(key[{at}], made), " for at in range(len(parts))) + ")"
        as_list = ["thing = []", "made.append(thing)", f"thing.extend({items})"]
        as_tuple = [f"thing = {items if kind is tuple else f'new_tuple(kind, {items})'}"]
        return _generated(
            kind,
            {f"thing[{at}]": part for at, part in enumerate(parts)},
            checks=[f"len(thing) == {len(parts)}"],
            thawing=as_list if kind is list else as_tuple,
        )

    def _record(self, kind: Any, values: Sequence[Any]) -> Conversion:
        graph, usage = self._graph, self._graph.usage
        names = {name for value in values for name in graph.fields_of(value)}
        tallies = {name: blank for v in values for name, blank in graph.tallies_of(v).items()}
        tallies |= {name: blank for v in values for name, blank in graph.blanks_of(v).items()}
        checks = []
        if usage.is_complete:  # a field may yet appear only if some code assigns it
            later = (usage.assigned | usage.initialised) & (usage.read | usage.extended)
            for name in sorted(later - names - tallies.keys()):
                default = getattr(kind, name, None)
                if not hasattr(kind, name) or isinstance(default, MemberDescriptorType):
                    checks.append(f"lacks(thing, {name!r})")
                elif usage.reads(name) and not hasattr(default, "__get__"):
                    names.add(name)
        else:
            every = names | tallies.keys()
            _expect(_has_dict(values[0]) and all(attributes_of(v).keys() == every for v in values))
            checks.append(f"count_fields(thing) == {len(every)}")
        optional = {name for name in names if not all(hasattr(value, name) for value in values)}
        if optional:
            raise Unexpected(f"the field {min(optional)} in only some positions")
        _expect(all(name.isidentifier() and not iskeyword(name) for name in names))
        fields = {name: self._field([getattr(v, name) for v in values]) for name in sorted(names)}
        contents = {name: f"thaw_{at}(key[{at}], made)" for at, name in enumerate(fields)}
        contents |= {name: repr(blank()) for name, blank in tallies.items() if name not in names}
        is_usual = kind.__setattr__ is object.__setattr__
        store = "thing.{} = {}" if is_usual else "store(thing, {!r}, {})"
        thawing = [
            "thing = new(kind)",
            "made.append(thing)",
            *(store.format(*each) for each in contents.items()),
        ]
        parts = {f"thing.{name}": part for name, part in fields.items()}
        return _generated(kind, parts, checks, thawing)


def _generated(
    kind: type, parts: dict[str, Conversion], checks: list[str], thawing: list[str]
) -> Conversion:
    """Code with a line for each part, as `dataclasses` writes it. A loop would compile poorly."""
    scope: dict[str, Any] = {"kind": kind, "expect": _expect, "lacks": _lacks}
    scope |= {"count_fields": count_fields, "store": object.__setattr__}
    scope |= {"new": object.__new__, "new_tuple": tuple.__new__, "fields": FrozenFields}
    for at, part in enumerate(parts.values()):
        scope |= {f"freeze_{at}": part.freeze, f"thaw_{at}": part.thaw}
    frozen = "".join(f"freeze_{at}({part}, seen), " for at, part in enumerate(parts))
    freezing = [
        *(f"expect({check})" for check in ("type(thing) is kind", *checks)),
        *([] if issubclass(kind, tuple) else ["seen.append(thing)"]),
        f"return new_tuple(fields, ({frozen}))",
    ]
    bodies = {"freeze(thing, seen)": freezing, "thaw(key, made)": [*thawing, "return thing"]}
    source = "".join(f"def {head}:\n " + "\n ".join(body) + "\n" for head, body in bodies.items())
    exec(compile(source, f"<fields of {kind.__name__}>", "exec"), scope)
    return Conversion(scope["freeze"], scope["thaw"])


def _has_dict(thing: object) -> bool:
    return hasattr(thing, "__dict__")


def _lacks(thing: object, name: str) -> bool:
    return not hasattr(thing, name)


def count_fields(thing: object) -> int:
    return len(vars(thing))


@compiled_as(UNLIKE)
def _expect_atom(graph: ObjectGraph, value: object) -> None:
    _expect(graph.is_atom(value))


def _or_scalar(other: Conversion) -> Conversion:
    """Such as a square that holds None or a piece."""
    freeze_other, thaw_other = other

    def freeze(value: object, seen: list[object]) -> object:
        return value if value is None or isinstance(value, SCALARS) else freeze_other(value, seen)

    def thaw(key: object, made: list[object]) -> object:
        return key if key is None or isinstance(key, SCALARS) else thaw_other(key, made)

    return Conversion(freeze, thaw)


def _one_of(constants: Sequence[object]) -> Conversion:
    """Objects that all positions share, but that cannot be hashed."""
    listed = list(constants)

    def freeze(value: object, seen: list[object]) -> object:
        _expect((at := _index(listed, value, len(listed))) >= 0)
        return (at,)

    return Conversion(freeze, lambda key, made: listed[key[0]])


def _or_reference(other: Conversion) -> Conversion:
    """Such as the player to move, who is also among the players."""
    freeze_other, thaw_other = other

    def freeze(value: object, seen: list[object]) -> object:
        at = _index(seen, value, len(seen))
        return tuple.__new__(FrozenFields, (at, None if at >= 0 else freeze_other(value, seen)))

    def thaw(key: tuple[int, object], made: list[object]) -> object:
        return made[key[0]] if key[0] >= 0 else thaw_other(key[1], made)

    return Conversion(freeze, thaw)


def _either(kind: type, first: Conversion, second: Conversion) -> Conversion:
    """Such as pieces of several classes."""
    (freeze_first, thaw_first), (freeze_second, thaw_second) = first, second

    def freeze(value: object, seen: list[object]) -> object:
        if type(value) is kind:
            return Branches(True, freeze_first(value, seen), None)
        return Branches(False, None, freeze_second(value, seen))

    def thaw(key: Branches, made: list[object]) -> object:
        return thaw_first(key.first, made) if key.is_first else thaw_second(key.second, made)

    return Conversion(freeze, thaw)


class Branches(NamedTuple):
    is_first: bool
    first: object
    second: object


def _as_int(kind: Any, other: Conversion) -> Conversion:
    freeze_other, thaw_other = other

    def freeze(value: Any, seen: list[object]) -> object:
        return int(value) if type(value) is kind else freeze_other(value, seen)

    return Conversion(freeze, thaw_other)


def _labelled(kind: Any, other: Conversion) -> Conversion:
    """A number of one class, by the name of that class and its plain value."""
    (freeze_other, thaw_other), label = other, kind.__name__
    is_numpy = kind.__module__ == "numpy"

    def freeze(value: Any, seen: list[object]) -> object:
        if type(value) is kind:
            return Labelled(label, value.item() if is_numpy else value)
        return freeze_other(value, seen)

    def thaw(key: Any, made: list[object]) -> object:
        is_own = type(key) is Labelled and key.label == label
        return kind(key.number) if is_own else thaw_other(key, made)

    return Conversion(freeze, thaw)


class Labelled(NamedTuple):
    label: str
    number: object


def _collection(kind: Any, items: Conversion) -> Conversion:
    freeze_item, thaw_item = items
    are_atoms, is_set = thaw_item is _same, kind in (set, frozenset)
    is_mutable = kind not in (tuple, frozenset)

    def check(value: Any, seen: list[object]) -> None:
        for item in value:
            freeze_item(item, seen)

    if vars(freeze_item).get("_compiled_as") is _same:
        compiled_as(_same)(check)

    def freeze(value: Any, seen: list[object]) -> object:
        _expect(type(value) is kind)
        if is_mutable:
            seen.append(value)
        if is_set and not are_atoms:  # its members have no order to be numbered in
            return frozenset([freeze_item(item, []) for item in value])
        if not are_atoms:
            return tuple([freeze_item(item, seen) for item in value])
        check(value, seen)
        return frozenset(value) if is_set else tuple(value)

    def thaw(key: Any, made: list[object]) -> object:
        if are_atoms or is_set:
            thing = kind(key) if are_atoms else kind([thaw_item(item, []) for item in key])
            if is_mutable:
                made.append(thing)
        elif is_mutable:
            made.append(thing := kind())
            for item in key:
                thing.append(thaw_item(item, made))
        else:
            thing = tuple([thaw_item(item, made) for item in key])
        return thing

    return Conversion(freeze, thaw)


def _table(kind: Any, keys: Conversion, values: Conversion) -> Conversion:
    """Only for positions in which no part refers to another, so `made` is not needed."""
    (freeze_key, thaw_key), (freeze_value, thaw_value) = keys, values

    def freeze(table: Any, seen: list[object]) -> FrozenDict:
        _expect(type(table) is kind)
        seen.append(table)
        return FrozenDict({freeze_key(k, seen): freeze_value(v, seen) for k, v in table.items()})

    def thaw(key: FrozenDict, made: list[object]) -> object:
        table = {thaw_key(k, []): thaw_value(v, []) for k, v in key.entries.items()}
        return table if kind is dict else kind(table)

    return Conversion(freeze, thaw)


def _ordered_table(kind: Any, keys: Conversion, values: Conversion) -> Conversion:
    (freeze_key, thaw_key), (freeze_value, thaw_value) = keys, values

    def freeze(table: Any, seen: list[object]) -> object:
        _expect(type(table) is kind)
        seen.append(table)
        return tuple([(freeze_key(k, seen), freeze_value(v, seen)) for k, v in table.items()])

    def thaw(key: Any, made: list[object]) -> object:
        made.append(table := kind())
        for name, value in key:
            name = thaw_key(name, made)
            table[name] = thaw_value(value, made)
        return table

    return Conversion(freeze, thaw)


def _array(sample: Any) -> Conversion:
    kind, shape, dtype, array = type(sample), sample.shape, sample.dtype, sys.modules["numpy"].array

    def freeze(value: Any, seen: list[object]) -> object:
        _expect(type(value) is kind and value.shape == shape and value.dtype == dtype)
        seen.append(value)
        return tuple(value.flatten().tolist())

    def thaw(key: Any, made: list[object]) -> object:
        made.append(value := array(key, dtype=dtype).reshape(shape))
        return value

    return Conversion(freeze, thaw)
