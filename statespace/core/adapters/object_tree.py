"""Freeze objects that are built like some samples into bare tuples, with code that compiles.

Every use checks that the object is built like that. One that is not goes the general way.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import deepcopy
from itertools import chain, islice, repeat
from keyword import iskeyword
from types import MemberDescriptorType
from typing import Any, NamedTuple

from more_itertools import all_equal, collapse, ilen

from statespace.core.adapters import conversions as to
from statespace.core.adapters.adapted import Foreign, Function
from statespace.core.adapters.conversions import UNLIKE, Conversion, Unexpected, expect, index_of
from statespace.core.adapters.immutable import SCALARS, is_value, kinds_of_values
from statespace.core.adapters.linked_objects import (
    LinkedClass,
    link_to,
    linked_classes,
    with_linked_objects,
)
from statespace.core.adapters.object_graph import (
    Blank,
    FrozenObject,
    LinkedObject,
    ObjectGraph,
    Repeat,
)
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.adapters.usage import is_record, source_line
from statespace.core.random_walk import random_walks
from statespace.core.reflection.introspection import attributes_of, is_plain, slots_of

# Limits on the random play that looks for positions of a further shape. They count work and not
# time, so that every process finds the same ones.
LONGEST_WALK, MOST_STEPS, MOST_MOVES = 300, 600, 2500
FIRST_SAMPLES, MOST_MISFITS, MOST_ROUNDS = 24, 12, 5
MANY_SHARED = 4  # objects of one class that each stand in several places, like cars on squares
LARGE = 24  # items; a smaller table costs little to copy, even if it never changes
WIDE_INTS = "int32", "int64"  # NumPy's, which a field may hold in turn with Python's own


Tables = tuple[tuple[Any, Any], ...]  # each that all positions share, with a copy of it


class Storage(NamedTuple):
    """How the positions of one game become the keys of its states, and back."""

    freeze: Callable[[Any], Hashable]
    thaw: Callable[[Any], Any]
    obstacle: str | None = None  # to compiling
    tree: Conversion | None = None
    is_identity: bool = False  # whether a position is its own key
    tables: Tables = ()


def storage_for(
    graph: ObjectGraph, samples: Sequence[object], moves: Function, play: Function
) -> tuple[Storage, list[object]]:
    """A storage that suits the samples and all that longer random play meets, such as a piece that
    is crowned late; and a few positions from that play. `play` gives the next position."""
    known, later = [*samples[:: len(samples) // FIRST_SAMPLES + 1], samples[-1]], list[object]()
    storage = _storage_like(graph, known)
    if storage.obstacle:
        return storage._replace(obstacle=f"{source_line(play, moves)}: {storage.obstacle}"), later
    for _ in range(MOST_ROUNDS):
        keys = list(map(storage.freeze, samples))
        if not _misfits(keys):
            keys = _keys_in_play(storage, keys[0], moves, play)
            later = list(map(storage.thaw, keys[:: len(keys) // FIRST_SAMPLES + 1]))
        if not (misfits := _misfits(keys)):
            break
        known += map(storage.thaw, misfits[:: len(misfits) // MOST_MISFITS + 1])
        if (wider := _storage_like(graph, known)).obstacle:
            break  # a search may never get that far
        storage = wider
    return storage, later


def _misfits(keys: Iterable[Hashable]) -> list[Hashable]:
    return [key for key in keys if isinstance(key, FrozenObject)]


def _keys_in_play(storage: Storage, first: Hashable, moves: Function, play: Function) -> list[Any]:
    """Without repeats, and without one in which a rule has failed."""
    keys, moves_seen = dict[Hashable, None](), 0

    def options(key: Hashable) -> list[tuple[Foreign, Foreign]]:
        nonlocal moves_seen
        found = list(zip(repeat(position := storage.thaw(key)), moves(position)))
        moves_seen += len(found)
        return found

    def child(key: Hashable, option: tuple[Foreign, Foreign]) -> Hashable:
        return storage.freeze(play(*option))

    try:
        walks = random_walks(repeat(first), LONGEST_WALK, options, child)
        for step, key in enumerate(islice(walks, MOST_STEPS)):
            keys[key] = None
            if moves_seen > MOST_MOVES or step > 5 * len(keys) + 20:  # or a small game is all seen
                break
    except Exception:  # if a search gets there, it will show the error with its line
        keys.popitem()
    _restore(storage.tables)
    return list(keys)


def _storage_like(graph: ObjectGraph, samples: Sequence[object]) -> Storage:
    name, surveys = type(samples[0]).__name__, list(map(graph.survey, samples))
    linked = set[type]().union(*(linked_classes(key) for key, _ in surveys[::8]))
    linked |= {kind for kind, n in graph.shared_classes(samples[-1]).items() if n >= MANY_SHARED}
    linked -= {type(samples[0])}
    roots, listed, ordered = samples, list[object](), graph
    if linked or not all(is_tree for _, is_tree in surveys):
        ordered = graph.in_order()  # since parts go by number
        trees = [ordered.as_tree(sample, linked) for sample in samples]
        roots, listed = [tree.root for tree in trees], [x for tree in trees for x in tree.linked]
    try:
        tree = (inference := _TreeInference(ordered)).conversion(roots)
        tree = with_linked_objects(tree, inference.linked(listed)) if listed else tree
    except Unexpected as problem:
        advice = "keep to lists, tuples, sets, dicts, arrays and objects of those"
        return Storage(graph.freeze, graph.thaw, f"{name}, which holds {problem}; {advice}")
    freeze_tree, thaw_tree = tree
    tables = tuple(inference.tables)

    def freeze_usual(thing: object) -> Any:
        seen: list[object] = []
        key = freeze_tree(thing, seen)
        expect(_are_distinct(seen))
        return key

    @compiled_as(freeze_usual)
    def freeze(thing: object) -> Any:
        try:
            return freeze_usual(thing)
        except (Unexpected, AttributeError):
            return _freeze_otherwise(graph, thing, tables)

    def thaw(key: Any) -> Any:
        return _thaw_otherwise(graph, key) if isinstance(key, FrozenObject) else thaw_tree(key, [])

    return Storage(freeze, thaw, tree=tree, tables=tables)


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
        expect(_are_distinct(parts) and _are_apart(parts, held))
        return key

    def freeze(position: object, moves: Iterable[object]) -> list[Any]:
        held: list[object] = []
        freeze_tree(position, held)
        return [freeze_one(move, held) for move in moves]

    return freeze, thaw_move


@compiled_as(UNLIKE)
def _thaw_otherwise(graph: ObjectGraph, key: FrozenObject) -> object:
    return graph.thaw(key.contents)


def _freeze_otherwise(graph: ObjectGraph, thing: object, tables: Tables) -> Hashable:
    key = graph.freeze(thing)
    _restore(tables)
    return FrozenObject(object, key)


def _restore(tables: Tables) -> None:
    """Put back what a move has changed."""
    for shared, pristine in tables:
        if shared != pristine:
            shared.clear()
            (shared.extend if isinstance(shared, list) else shared.update)(deepcopy(pristine))


def _are_distinct_in_pairs(things: list[object]) -> bool:
    return all(index_of(things, things[at], at) < 0 for at in range(1, len(things)))


@compiled_as(_are_distinct_in_pairs)
def _are_distinct(things: list[object]) -> bool:
    return len(set(map(id, things))) == len(things)


def _are_apart(things: list[object], others: list[object]) -> bool:
    return all(index_of(others, thing, len(others)) < 0 for thing in things)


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
            return to.or_reference(self.conversion(rest))
        if all(
            self._is_shared(v) and not (isinstance(v, tuple) and _holds_numpy(v)) for v in values
        ):
            return self._scalar(values)
        others = [value for value in values if not (value is None or isinstance(value, SCALARS))]
        if len(others) < len(values):
            return to.or_scalar(self.conversion(others))
        kind, first = _class_of(values[0]), values[0]
        if others := [value for value in values if _class_of(value) is not kind]:
            alike = self.conversion([value for value in values if _class_of(value) is kind])
            return to.either(lambda value: type(value) is kind, alike, self.conversion(others))
        if type(first) is LinkedObject:
            return link_to(kind)
        is_row = kind is list and 0 < len(first) <= 4 and is_record(first[0])
        is_row = is_row and type(first[0]) is not LinkedObject
        if (is_row or isinstance(first, tuple)) and all_equal(map(len, values)):
            return self._row(kind, values)
        is_unbounded = kind is deque and all(map(to.has_no_maxlen, values))
        if kind in (list, tuple, bytearray, set, frozenset) or is_unbounded:
            return to.collection(kind, self.conversion(list(chain.from_iterable(values))))
        if kind in (dict, Counter, defaultdict, OrderedDict):
            keys = self.conversion(list(chain.from_iterable(values)))
            is_ordered = self._graph.usage.sees_order or kind is OrderedDict
            table = to.ordered_table if is_ordered else to.unordered_table
            return table(first, keys, self.conversion([v for d in values for v in d.values()]))
        if _is_numpy(first) and kind.__name__ == "ndarray" and first.dtype.kind in "biufU":
            return self._array(values)
        if not is_record(first):
            raise Unexpected(f"a {kind.__name__}")
        return self._record(kind, values)

    def linked(self, objects: Sequence[object]) -> list[LinkedClass]:
        found = []
        for kind in dict.fromkeys(map(type, objects)):
            values = [each for each in objects if type(each) is kind]
            width = len(self._names(kind, values)[0])
            found.append(LinkedClass(kind, self._record(kind, values, is_linked=True), width))
        return found

    def _array(self, arrays: Sequence[Any]) -> Conversion:
        """A move may turn an array of ints into one of floats, say."""
        is_alike, own = to.array_test(arrays[0]), to.array_like(arrays[0])
        others = [array for array in arrays if not is_alike(array)]
        return to.either(is_alike, own, self.conversion(others)) if others else own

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
            return to.as_int(odd[0], self._scalar(rest))
        if len({(type(v), v) for v in numbers}) > len(set(numbers)):  # these must stay equal
            return self._atom(values)
        return to.labelled(odd[0], self._scalar(rest))

    def _atom(self, values: Sequence[object]) -> Conversion:
        kinds = kinds_of_values(values)
        others = tuple({id(v): v for v in values if not is_value(v, kinds)}.values())
        graph = self._graph
        if not all(map(graph.is_atom, others)):
            return to.or_scalar(to.one_of(others))

        def freeze(value: object, seen: list[object]) -> object:
            if not (is_value(value, kinds) or any(value is other for other in others)):
                to.expect_atom(graph, value)
            return value

        # Compiled code packs a position's key into words, which refuses anything else.
        return Conversion(
            compiled_as(to.unchanged)(freeze) if self._is_of_positions else freeze, to.unchanged
        )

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
            expect(type(value) is type(shared) and value == shared)

        @compiled_as(freeze_unchanged)  # which cannot change a constant
        def freeze(value: object, seen: list[object]) -> None:
            expect(value is pristine or (type(value) is type(pristine) and value == pristine))

        return Conversion(freeze, lambda key, made: shared)

    def _row(self, kind: type, values: Sequence[Any]) -> Conversion:
        """A tuple, or a short list of objects, such as the players, that may differ in class."""
        expect(kind in (list, tuple) or (hasattr(kind, "_fields") and not to.has_dict(values[0])))
        parts = [self.conversion(column) for column in zip(*values, strict=True)]
        items = "(" + "".join(f"thaw_{at}(key[{at}], made), " for at in range(len(parts))) + ")"
        as_list = ["thing = []", "made.append(thing)", f"thing.extend({items})"]
        as_tuple = [f"thing = {items if kind is tuple else f'new_tuple(kind, {items})'}"]
        return to.generated(
            kind,
            {f"thing[{at}]": part for at, part in enumerate(parts)},
            checks=[f"len(thing) == {len(parts)}"],
            thawing=as_list if kind is list else as_tuple,
        )

    def _accumulators(self, values: Sequence[object]) -> dict[str, Blank]:
        """The fields that are not kept, but that the rules need to find filled with something."""
        graph = self._graph
        accumulators: dict[str, Blank] = {
            name: blank for v in values for name, blank in graph.accumulators_of(v).items()
        }
        return accumulators | {
            name: blank for v in values for name, blank in graph.blanks_of(v).items()
        }

    def _names(self, kind: type, values: Sequence[object]) -> tuple[set[str], list[str]]:
        """The fields to keep, and the tests that an object has no others."""
        usage, accumulators = self._graph.usage, self._accumulators(values)
        names = {name for value in values for name in self._graph.fields_of(value)}
        expect(all(name.isidentifier() and not iskeyword(name) for name in names))
        if not usage.is_complete:
            return names, [_count_test(kind, values, names, set(accumulators))]
        checks = []  # a field may yet appear only if some code assigns it
        later = (usage.assigned | usage.initialised) & (usage.read | usage.extended)
        for name in sorted(later.difference(names, accumulators, usage.passed_in(kind))):
            default = getattr(kind, name, None)
            if not hasattr(kind, name) or isinstance(default, MemberDescriptorType):
                checks.append(f"not has(thing, {name!r})")
            elif usage.reads(name) and not hasattr(default, "__get__"):
                names.add(name)
        return names, checks

    def _record(self, kind: Any, values: Sequence[Any], is_linked: bool = False) -> Conversion:
        names, checks = self._names(kind, values)
        columns = {n: [getattr(v, n, to.Attribute.MISSING) for v in values] for n in sorted(names)}
        is_usual = kind.__setattr__ is object.__setattr__
        store = "thing.{} = {}" if is_usual else "store(thing, {!r}, {})"
        thawing = ["thing = made[-1]"] if is_linked else ["thing = new(kind)", "made.append(thing)"]
        parts = {}
        for at, name in enumerate(sorted(columns, key=lambda name: _are_pointers(columns[name]))):
            part, thawed = self._field(columns[name]), f"thaw_{at}(key[{at}], made)"
            if all(value is not to.Attribute.MISSING for value in columns[name]):
                parts[f"thing.{name}"] = part
                thawing.append(store.format(name, thawed))
            else:
                parts[f"thing.{name} if has(thing, {name!r}) else MISSING"] = part
                thawing.append(f"if (it := {thawed}) is not MISSING: {store.format(name, 'it')}")
        atoms: dict[str, object] = {}
        for name, blank in self._accumulators(values).items():
            thawing += [] if name in names else [store.format(name, to.literal(blank(), atoms))]
        return to.generated(kind, parts, checks, thawing, **atoms)


def _count_test(
    kind: type, values: Sequence[object], kept: set[str], accumulators: set[str]
) -> str:
    """Code to test that an object has just these fields, though a slot may be empty."""
    slots, held = slots_of(kind), [set(attributes_of(value)) for value in values]
    optional = (kept & slots) - set.intersection(*held)
    needed = (kept - optional) | accumulators
    expect(all(names - optional == needed for names in held))
    expect(not (optional and hasattr(kind, "__getattr__")))  # which would hide an empty slot
    count = "count_with_slots" if slots or not to.has_dict(values[0]) else "count_fields"
    terms = [str(len(needed)), *(f"has(thing, {name!r})" for name in sorted(optional))]
    return f"{count}(thing) == {' + '.join(terms)}"


def _class_of(value: object) -> type:
    return value.kind if type(value) is LinkedObject else type(value)


def _are_pointers(values: Sequence[object]) -> bool:
    """Whether a field picks out some linked objects, as the selected cell does. It is frozen after
    the board, so that the cells have the same numbers in every position."""
    rows = (value if type(value) in (list, tuple) else [value] for value in values)
    counts = {sum(type(part) is LinkedObject for part in row) for row in rows}  # type: ignore[attr-defined]
    return len(counts) > 1 or counts == {1}
