"""Choose a layout that covers some states, and leaves room for others like them."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from enum import Enum
from itertools import chain, pairwise, permutations, product
from math import prod
from pathlib import Path
from typing import Any

from attrs import evolve

from statespace.compiler.lowering import classes, equality
from statespace.compiler.lowering.classes import is_same
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.fields import fields_of, seemingly_compared
from statespace.compiler.lowering.layout import Layout, word_count
from statespace.compiler.lowering.parts import (
    Array,
    Choice,
    Contents,
    Either,
    Fixed,
    Ladder,
    Mask,
    Misfit,
    Part,
    Record,
    Row,
    Span,
    inner_parts,
)
from statespace.compiler.lowering.sampling import reachable, spread

NARROW = 60  # bits that compiled code handles as one int
MOST_MEMBERS = 400  # of a set that has a bit for each
FEW = 24  # strings, which are then listed rather than spelt
FEW_ITEMS = 8  # ints in arrays, likewise
SLACKS = (16, 8, 4, 2, 1)  # extra bits for counters, if the words have room
DEEPEST = 12
TRIED = 250  # samples
MIXED = "a field that can hold values that are equal but not the same, like 1 and True"
KIN = ((int, float), (set, frozenset), (bytes, bytearray), dict, str, tuple)
ROWS = (list, deque, bytes, bytearray, dict, Counter)


def infer(
    states: Sequence[Any], keys: Sequence[Any], before: Layout | None, is_compact: bool = False
) -> Layout:
    """What has outgrown the layout `before` gets more room. Raises `Unpackable`."""
    cells = [thing for thing in reachable(states[:: len(states) // 40 + 1]) if is_cell(thing)]
    first = _Inference(cells, is_compact=is_compact)
    try:
        return first.layout(states, keys, before)
    except Unpackable:
        if not first.unproved:
            raise
    if first.may_open:
        with suppress(Unpackable):
            return _Inference(cells, opens=True).layout(states, keys, before)
    return _Inference(cells, opens=first.may_open, is_tight=True).layout(states, keys, before)


def part_for(values: Sequence[Any]) -> Part:
    """A part that covers some values that are no states. Raises `Unpackable`."""
    inference = _Inference([])
    return inference.proved(inference.part(values, None, 0))


def _verify(states: Sequence[Any], part: Part) -> None:
    """Turn down early what the guards would turn down later."""
    name = type(states[0]).__name__
    for count, state in enumerate([*states[:TRIED], *spread(states, TRIED)]):
        try:
            number = part.number(state)
        except (Misfit, TypeError):
            raise Unpackable(f"{name}, whose states do not pack into words") from None
        if not part.is_exact(state):
            raise Unpackable(f"{name}, {MIXED}")
        back = part.value_of(number) if count % 10 == 0 else state
        if not (back == state and hash(back) == hash(state)):
            raise Unpackable(
                _refusal(type(state), "does not go by the fields, or __hash__ does not")
            )


def _refusal(cls: type, reason: str) -> str:
    code = getattr(classes.special_method(cls, "__eq__"), "__code__", None)
    is_written = code and not code.co_filename.startswith("<")
    place = (
        f"{Path(code.co_filename).name}, line {code.co_firstlineno}: "
        if code and is_written
        else ""
    )
    advice = "compare the fields themselves, and give any symmetry as `canonical`"
    return f"{place}{cls.__name__}.__eq__, which {reason}; {advice}"


class _Inference:
    """If it `opens`, it packs objects that have no `__eq__` by their contents, not by identity.

    If it `is_tight`, it leaves no room for values that are not seen, which could spoil a proof.
    If it `is_compact`, it lists the numbers or tuples of a field that has few, such as colours.
    """

    def __init__(
        self,
        cells: Sequence[Any],
        *,
        opens: bool = False,
        is_tight: bool = False,
        is_compact: bool = False,
    ) -> None:
        self._is_compact = is_compact
        self._cells, self._opens, self._is_tight = cells, opens, is_tight
        self.unproved: set[type] = set()  # whose `==` is more than a comparison of whole fields
        self._is_within_unproved = False
        self.may_open = False  # whether it has met such objects, where opening them might help

    def layout(self, states: Sequence[Any], keys: Sequence[Any], before: Layout | None) -> Layout:
        state, key = self.part(states, before.state if before else None, 0), None
        with suppress(Unpackable):
            key = self.part(keys, before.canonical if before else None, 1) if keys else None
        merged = _merged_members(Layout(state, key).masks())
        state = self._finished(_with_members(state, merged))
        _verify(states, state)
        with suppress(Unpackable):
            return Layout(state, key and self._finished(_with_members(key, merged)))
        return Layout(state)

    def _finished(self, part: Part) -> Part:
        """A proof about `==` holds for one layout, and may fail for ints that have more room."""
        with suppress(Unpackable):
            return self.proved(_roomy(part))
        return self.proved(part)

    def proved(self, part: Part) -> Part:
        if (cls := getattr(part, "cls", None)) in self.unproved:
            from statespace.compiler.flat.equivalence import why_not_by_fields

            if reason := why_not_by_fields(part):
                raise Unpackable(_refusal(cls, reason))
        else:
            for inner in inner_parts(part):
                self.proved(inner)
        return part

    def _compared(self, cls: type, values: list[Any]) -> set[str] | None:
        """The fields that `==` compares whole, if that is all that it does."""
        try:
            return equality.compared_fields(cls, values)
        except Unpackable:
            self.unproved.add(cls)
            return None

    def _family(self, cls: type) -> type | None:
        is_array = classes.is_numpy(cls) and cls.__name__ == "ndarray"
        if self._is_within_unproved and _has_only_identity(cls):
            self.may_open = True
            return cls if self._opens else None
        return cls if is_array and self._is_within_unproved else _family(cls)

    def part(self, values: Sequence[Any], before: Part | None, depth: int) -> Part:
        if depth > DEEPEST:
            raise Unpackable("a state that is nested this deeply")
        values = _distinct(values)
        if not values:
            return Choice((None,))
        first = values[0]
        if depth and type(first) is not bool and all(is_same(first, v) for v in values):
            return Fixed(first)
        if self._is_compact and depth and _are_few_numbers(values):
            return Choice(tuple(classes.in_order(set(values))))
        groups = _by_class(values, self._family)
        atoms = groups.pop(None, [])
        if (
            int in groups
            and len(groups) == 1
            and (atoms or self._is_tight)
            and len(groups[int]) <= FEW
        ):
            atoms += groups.pop(int)
        if str in groups and _are_names(groups[str], before):
            atoms += groups.pop(str)
        _require_unequal([*(some[0] for some in groups.values()), *atoms], len(groups))
        earlier = (
            dict(zip(before.classes, before.options, strict=False))
            if isinstance(before, Either)
            else {}
        )
        options = [self._of(c, some, earlier.get(c, before), depth) for c, some in groups.items()]
        options += [self._choice(atoms)] if atoms else []
        return options[0] if len(options) == 1 else Either(tuple(groups), tuple(options))

    def _choice(self, atoms: list[Any]) -> Choice:
        members = _with_neighbours(atoms)
        return Choice(tuple(classes.in_order(set(atoms))) if self._is_tight else members)

    def _of(self, family: Any, values: list[Any], before: Part | None, depth: int) -> Part:
        if family is int:
            return _span(values, before)
        named = {type(value) for value in values} - {family}
        if len(named) > 1:
            raise Unpackable(MIXED)
        cls = named.pop() if named else family
        if classes.is_record(cls):
            return self._instance(cls, values, before, depth)
        if classes.is_numpy(cls):
            return self._array(values, before, depth)
        if classes.special_method(cls, "__eq__"):
            compared = hasattr(cls, "_fields") and self._compared(cls, values)
            if not compared or len(compared) != len(classes.items_of(values[0])):
                self.unproved.add(cls)
        if cls is dict and not isinstance(before, Row) and _have_same_keys(values):
            columns = zip(*map(dict.values, values), strict=True)
            return Record(dict, self._columns(columns, before, depth), tuple(values[0]))
        if issubclass(cls, set | frozenset):
            return self._set(cls, values, before, depth)
        if issubclass(cls, dict):
            return self._row(cls, [list(value.items()) for value in values], before, depth)
        rows = list(map(classes.items_of, values))
        if issubclass(cls, tuple) and _differ_by_position(cls, rows):
            return Record(cls, self._columns(zip(*rows, strict=True), before, depth))
        row = self._row(cls, rows, before, depth)
        ladder = cls is tuple and self._ladder(rows, before)
        return ladder if ladder and ladder.width < row.width else row

    def _columns(
        self, columns: Iterable[Sequence[Any]], before: Part | None, depth: int
    ) -> tuple[Part, ...]:
        earlier = dict(enumerate(before.parts)) if isinstance(before, Record) else {}
        return tuple(self.part(each, earlier.get(at), depth + 1) for at, each in enumerate(columns))

    def _row(self, cls: type, rows: list[list[Any]], before: Part | None, depth: int) -> Row:
        earlier = before if isinstance(before, Row) else None
        items = list(chain.from_iterable(rows))
        if cls is tuple and all(is_cell(tuple(row)) for row in rows):  # it may go where others are
            items += {number for cell in self._cells for number in cell}
        item = self.part(items, earlier and earlier.item, depth + 1)
        shortest, longest = min(map(len, rows)), max(map(len, rows))
        if shortest < longest and not self._is_tight:
            grew = earlier is not None and longest > earlier.longest
            longest = max(
                longest + (longest // 2 + 2 if grew else 1), getattr(earlier, "longest", 0)
            )
        return Row(cls, item, shortest if shortest == longest else 0, longest)

    def _array(self, arrays: list[Any], before: Part | None, depth: int) -> Array:
        (shape, dtype), *others = {(array.shape, array.dtype) for array in arrays}
        if others or dtype.kind not in "biufU":
            advice = "keep to one shape, and to one dtype of ints, bools, floats or strings"
            raise Unpackable(f"a field that holds arrays of several kinds, or of objects; {advice}")
        items = list({item for array in arrays for item in array.ravel().tolist()})
        earlier = before.items.item if isinstance(before, Array) else None
        if dtype.kind in "iu" and (len(items) > FEW_ITEMS or earlier):
            item: Part = _span(items, earlier)
        else:
            item = self._choice(items)
        return Array(dtype.str, shape, Row(list, item, prod(shape), prod(shape)))

    def _ladder(self, rows: list[list[Any]], before: Part | None) -> Ladder | None:
        items = list(chain.from_iterable(rows))
        if (
            len(rows) < FEW
            or max(map(len, rows)) < 3
            or not all(map(_is_sortable, _distinct(items)))
            or _has_kinds_of_tuples(items)
        ):
            return None
        members = self._members(items, before)
        for order in members, members[::-1]:
            rank = {member: at for at, member in enumerate(order)}
            if all(rank[a] < rank[b] for row in rows for a, b in pairwise(row)):
                return Ladder(order)
        return None

    def _set(self, cls: type, values: list[Any], before: Part | None, depth: int) -> Part:
        rows = [list((set if cls is set else frozenset).__iter__(value)) for value in values]
        if _has_kinds_of_tuples(chain.from_iterable(rows)):
            raise Unpackable(MIXED)
        members = self._members(chain.from_iterable(rows), before)
        mask, flat = Mask(members, cls), all(map(_is_sortable, members))
        grew = isinstance(before, Row) or len(members) > len(getattr(before, "members", members))
        if len(members) <= 64 if flat else _are_all_seen(rows) and not grew:
            return mask
        try:
            bag = self._row(cls, rows, before, depth)
        except Unpackable:
            if len(members) > MOST_MEMBERS:
                raise
            return mask
        return mask if flat and len(members) <= min(MOST_MEMBERS, 2 * bag.width + 64) else bag

    def _members(self, seen: Iterable[Any], before: Part | None) -> tuple[Any, ...]:
        """Those seen, and the numbers or the cells of a board that lie among them."""
        members = set(seen)
        grew = isinstance(before, Mask | Ladder) and not members <= set(before.members)
        members |= set(before.members) if isinstance(before, Mask | Ladder) else set()
        return tuple(classes.in_order(filled_in(members, self._cells, grew)))

    def _instance(self, cls: type, values: list[Any], before: Part | None, depth: int) -> Record:
        compared = set(classes.attributes_of(values[0]))
        if not _has_only_identity(cls):
            whole = self._compared(cls, values)
            compared = seemingly_compared(cls, values) if whole is None else whole
        plan = fields_of(cls, values, compared)
        rows = [classes.attributes_of(value) for value in values]
        fixed = {name: Fixed(rows[0][name]) for name in plan.constant}
        fixed |= {name: Fixed(blank, guarded=False) for name, blank in plan.ignored.items()}
        columns = [[] if name in fixed else [row[name] for row in rows] for name in plan.names]
        was_within = self._is_within_unproved
        self._is_within_unproved |= cls in self.unproved
        try:
            pairs = zip(plan.names, self._columns(columns, before, depth), strict=True)
        finally:
            self._is_within_unproved = was_within
        parts = tuple(fixed.get(name, part) for name, part in pairs)
        return (Contents if _has_only_identity(cls) else Record)(
            cls, parts, plan.names, plan.keywords
        )


def _require_unequal(values: list[Any], groups: int) -> None:
    """Values in different options of a field get different numbers, so they must never be equal.

    The first values each stand for a group with one class. The others share the last option.
    """
    others = {(type(each), _kin(each)): each for each in values[groups:]}.values()
    pairs = [*permutations(values[:groups], 2), *product(values[:groups], others)]
    for one, other in pairs:
        are_named = all(
            isinstance(each, tuple) and type(each) is not tuple for each in (one, other)
        )
        are_kin = _kin(one) is _kin(other) is not None and not are_named
        if are_kin or (not are_named and equality.may_be_equal(one, other)):
            raise Unpackable(MIXED)


def _kin(value: object) -> object:
    """What a value has in common with those of other built-in classes that it can equal."""
    if isinstance(value, float) and not value.is_integer():
        return None
    if isinstance(value, complex) or (classes.is_numpy(type(value)) and classes.is_plain(value)):
        return str if isinstance(value, str) else KIN[0]
    return next((kin for kin in KIN if isinstance(value, kin)), None)


def _are_few_numbers(values: list[Any]) -> bool:
    """Whether they are ints, or plain tuples of ints, and a list of them is short."""
    rows = (value if type(value) is tuple else (value,) for value in values)
    return all(type(item) is int for row in rows for item in row) and len(set(values)) <= FEW_ITEMS


def _has_kinds_of_tuples(values: Iterable[Any]) -> bool:
    return sum(issubclass(cls, tuple) for cls in set(map(type, values))) > 1


def _have_same_keys(tables: list[dict[Any, Any]]) -> bool:
    """Whether dicts have the same few keys, in the same order."""
    keys = tuple(tables[0])
    is_short = 0 < len(keys) <= 64 and classes.is_plain(keys)
    return is_short and all(is_same(keys, tuple(table)) for table in tables)


def filled_in(members: set[Any], cells: Sequence[Any] = (), generous: bool = False) -> set[Any]:
    """Some ints, enum members or cells, and those between them, unless these are too many."""
    kinds = set(map(type, members))
    if len(kinds) != 1:
        return members
    cls: Any = kinds.pop()
    if issubclass(cls, Enum):
        return members | set(classes.members_of(cls))
    if cls is complex:
        return _grid(members)
    if cls is int:
        low, high = min(members), max(members)
        span = range(0 if 0 <= low < 16 else low, high + 1 + generous * (high - low) // 2)
        most = min(MOST_MEMBERS, max(64, (3 + 5 * generous) * len(members)))
        return set(span) if span.stop - span.start <= most else members
    if issubclass(cls, tuple) and not all(map(is_cell, members)):
        return _combinations(cls, members)
    if not all(map(is_cell, members)) or len(sizes := set(map(len, members))) != 1:
        return members
    for known in [*members, *(cell for cell in cells if len(cell) in sizes)], list(members):
        spans = [range(min(axis), max(axis) + 1) for axis in zip(*known, strict=True)]
        if prod(span.stop - span.start for span in spans) <= min(
            MOST_MEMBERS, 8 * len(members) + 64
        ):
            return {tuple.__new__(cls, cell) for cell in product(*spans)}
    return members


def _grid(points: set[complex]) -> set[Any]:
    """Complex numbers as coordinates: all those in the rectangle around them."""
    if not all(z.real.is_integer() and z.imag.is_integer() for z in points):
        return points
    cells = filled_in({(int(z.real), int(z.imag)) for z in points})
    return points | {complex(*cell) for cell in cells}


def _combinations(cls: Any, members: set[Any]) -> set[Any]:
    """Tuples such as ("h", 2, 3), with every mix of their parts if most have been seen."""
    if len(set(map(len, members))) > 1 or not all(map(classes.is_plain, members)):
        return members
    columns = list(map(set, zip(*members, strict=True)))
    if prod(map(len, columns)) > max(min(64, 3 * len(members)), len(members) * 3 // 2):
        return members
    return {tuple.__new__(cls, each) for each in product(*columns)}


def is_cell(value: Any) -> bool:
    plain = isinstance(value, tuple) and classes.is_plain(value)
    return plain and 2 <= len(value) <= 3 and all(type(each) is int for each in value)


def _are_all_seen(rows: list[list[Any]]) -> bool:
    """Whether sets are unlikely to have further members: few, and hardly any seen just once."""
    counts = Counter(chain.from_iterable(rows))
    common = len(counts) <= min(MOST_MEMBERS // 2, max(12, len(rows) // 4))
    return common and 20 * sum(count == 1 for count in counts.values()) <= max(20, len(counts))


def _is_sortable(value: Any) -> bool:
    return type(value) in (int, str, complex) or isinstance(value, Enum) or is_cell(value)


def _distinct(values: Sequence[Any]) -> list[Any]:
    """Without most repeats. Instances that are equal may still differ, so they all stay."""
    unique = list(dict(zip(map(id, values), values, strict=True)).values())
    if set(map(type, unique)) <= {int, str, bytes, frozenset, type(None)}:
        return list(dict.fromkeys(unique))
    return unique


def _by_class(values: list[Any], family: Callable[[type], type | None]) -> dict[Any, list[Any]]:
    """Values that have no parts to pack are listed under None."""
    families = {cls: family(cls) for cls in set(map(type, values))}
    if int in families:  # True is equal to 1, so they cannot be packed apart
        families |= {cls: int for cls in families if issubclass(cls, int)}
    groups: dict[Any, list[Any]] = {}
    for value in values:
        groups.setdefault(families[type(value)], []).append(value)
    return dict(sorted(groups.items(), key=lambda group: getattr(group[0], "__qualname__", "")))


def _family(cls: type) -> type | None:
    if issubclass(cls, Enum) or cls is bool or classes.is_numpy(cls):
        return None
    if classes.is_record(cls):
        return cls if classes.special_method(cls, "__eq__") else None
    if issubclass(cls, str):
        return str
    return cls if cls in (int, set, *ROWS) or issubclass(cls, tuple | frozenset) else None


def _has_only_identity(cls: type) -> bool:
    is_own = classes.is_record(cls) and not issubclass(cls, Enum)
    return is_own and not classes.special_method(cls, "__eq__")


def _are_names(texts: list[str], before: Part | None) -> bool:
    if set(map(type, texts)) != {str} or isinstance(before, Row):
        return False
    return max(map(len, texts)) <= 1 or len(texts) <= FEW


def _with_neighbours(atoms: list[Any]) -> tuple[Any, ...]:
    try:
        members = set(atoms)
    except TypeError:
        name = next(type(atom).__name__ for atom in atoms if not isinstance(atom, Hashable))
        raise Unpackable(f"a field that holds a {name}; use a tuple, a list or a set") from None
    if len(members) > 4 * MOST_MEMBERS or (
        len(members) > 64 and not all(map(classes.is_plain, members))
    ):
        cls = Counter(map(type, members)).most_common(1)[0][0]
        advice = "give that class __eq__ and __hash__" if _has_only_identity(cls) else "use ints"
        raise Unpackable(
            f"a field that holds over {len(members) - 1} values of {cls.__name__}; {advice}"
        )
    for cls in set(map(type, atoms)):
        members |= (
            set(classes.members_of(cls))
            if issubclass(cls, Enum)
            else {False, True}
            if cls is bool
            else set()
        )
    if set(map(type, members)) == {complex}:
        members = filled_in(members)
    if len(members & set("0123456789")) > 2:
        members |= set("0123456789")
    return tuple(classes.in_order(members))


def _span(numbers: list[int], before: Part | None) -> Span:
    least, most = int(min(numbers)), int(max(numbers))
    width = max(most, 1).bit_length() if least >= 0 else max(most, -least - 1).bit_length() + 1
    if isinstance(before, Span):
        fits = before.low <= least and most < before.low + (1 << before.width)
        width = max(width, before.width) if fits else max(width, before.width) + max(1, width // 2)
        least = min(least, before.low)
    return Span(0 if least >= 0 else -(1 << width - 1), width)


def _differ_by_position(cls: type, rows: list[list[Any]]) -> bool:
    if len(set(map(len, rows))) > 1 or len(rows[0]) > 64:
        return False
    if hasattr(cls, "_fields"):
        return True
    numbers = {frozenset(_kinds_of_numbers(column)) for column in zip(*rows, strict=True)}
    if sum(map(bool, numbers)) > 1 and max(map(len, numbers)) == 1:  # 0.0 here, and False there
        return True
    return len(rows[0]) <= 8 and _have_no_class_in_common(list(zip(*rows, strict=True)))


def _have_no_class_in_common(columns: Sequence[Sequence[Any]]) -> bool:
    """Tuples go by their items, so a cell differs from a tuple of cells."""
    if len(columns) < 2:
        return False
    kinds = [set(map(_family, set(map(type, column)))) for column in columns]
    if all(each == {tuple} for each in kinds):
        items = (list(chain.from_iterable(column)) for column in columns)
        return _have_no_class_in_common(list(filter(None, items)))
    return not set.intersection(*kinds)


def _kinds_of_numbers(values: Sequence[Any]) -> set[type]:
    """Which of bool, int and float occur, also within plain tuples."""
    kinds: set[type] = set(map(type, values))
    if tuple in kinds:
        kinds |= _kinds_of_numbers([item for row in values if type(row) is tuple for item in row])
    return kinds & {bool, int, float}


def _merged_members(masks: list[Mask]) -> list[set[Any]]:
    """Sets that share a member share them all, so that each has its own run of the universe."""
    groups: list[set[Any]] = []
    for members in (set(mask.members) for mask in masks):
        apart = [group for group in groups if group.isdisjoint(members)]
        groups = [*apart, members.union(*(group for group in groups if group not in apart))]
    return groups


def _rebuilt(part: Part, change: Callable[[Part], Part]) -> Part:
    inner = tuple(map(change, inner_parts(part)))
    if isinstance(part, Row):
        return evolve(part, item=inner[0])
    if isinstance(part, Record):
        return evolve(part, parts=inner)
    return evolve(part, options=inner) if isinstance(part, Either) else part


def _with_members(part: Part, groups: list[set[Any]]) -> Part:
    if isinstance(part, Mask) and part.members:
        members = next(group for group in groups if part.members[0] in group)
        return Mask(tuple(classes.in_order(members)), part.cls)
    return _rebuilt(part, lambda inner: _with_members(inner, groups))


def _roomy(root: Part) -> Part:
    """Give the bits that are left in the last word to the ints."""

    def loosened(part: Part, slack: int, rows: bool) -> Part:
        if isinstance(part, Span):
            width = max(part.width, min(part.width + slack, NARROW))
            return Span(part.low and -(1 << width - 1), width)
        if isinstance(part, Row) and (part.is_unordered or not rows):
            return part
        return _rebuilt(part, lambda inner: loosened(inner, slack, rows))

    options = (loosened(root, slack, rows) for rows in (True, False) for slack in SLACKS)
    return next((each for each in options if word_count(each) == word_count(root)), root)
