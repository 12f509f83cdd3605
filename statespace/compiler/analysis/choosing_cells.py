"""Choose the cells of a state, from its layout and from samples. A poor choice fails the proof."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, pairwise
from math import ceil, log2
from typing import Any, NamedTuple

from statespace.compiler.analysis.cells import (
    Cells,
    DigitCells,
    FieldCells,
    ItemCells,
    KeyCells,
    MemberCells,
    NoCell,
    OneCell,
    StackCells,
)
from statespace.compiler.analysis.factored import NotDerived
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.aliasing import mutable_parts
from statespace.compiler.lowering.inference import filled_in
from statespace.compiler.lowering.parts import (
    Array,
    Choice,
    Contents,
    Fixed,
    Ladder,
    Mask,
    Part,
    Record,
    Row,
    Span,
)
from statespace.compiler.lowering.sampling import spread

MOST_VALUES = 256  # of a cell
FEW_NUMBERS = 40  # an int with no more values is one cell, however large they are
USUAL_BASES = (2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 32, 64)
BASES = (*range(2, 37), 64, 100, 128, 256)
ROOMY_BITS = 48  # for a packed int whose high digits change too rarely to be seen
ADVICE = "keep the tokens in a tuple, a string, a set or a dict, with a few values for each place"


class CellRole(NamedTuple):
    """What the container says of one of its cells."""

    pool: int  # cells of one pool are likely to hold the same values
    member: Hashable = None  # if it is a flag: all members that its set can have, and its own
    is_stacked: bool = False  # whether it lies on top of the cell before it


Chosen = tuple[Cells, list[CellRole]]


class CellChooser:
    """Packed ints can be read in several bases: `attempt` counts from the likeliest."""

    def __init__(self, attempt: int, is_roomy: bool) -> None:
        self._attempt, self._is_roomy, self._pools = attempt, is_roomy, count()
        self._bits = 0  # of the longest bitboard
        self.has_other_bases = False

    def cells_for(self, part: Part, states: Sequence[Any]) -> Chosen:
        """Bitboards are probably of one board, so the longest decides how long all are."""
        chosen = self._choose(part, states, name := type(states[0]).__name__)
        return self._choose(part, states, name) if self._bits else chosen

    def _choose(
        self, part: Part, values: Sequence[Any], name: str, is_item: bool = False
    ) -> Chosen:
        """`values` are all those that were seen in this place, or in places like it."""
        if isinstance(part, Fixed):
            return NoCell(part), []
        if isinstance(part, Ladder | Row) and _are_entries(values):
            return self._keyed(list(map(dict, values)), tuple, name)
        if isinstance(part, Mask | Ladder):
            return self._members(part)
        if isinstance(part, Choice) or (self._is_token(part, is_item) and _are_few(values)):
            return OneCell(), [CellRole(next(self._pools))]
        if isinstance(part, Span):
            return self._number(values, name)
        if isinstance(part, Array):
            item, roles = self._item(
                part.items.item, [row.ravel().tolist() for row in values], name
            )
            size = part.items.longest
            return ItemCells(part.cls, (item,) * size, part), roles * size
        if isinstance(part, Row):
            return self._row(part, values, name)
        if isinstance(part, Record) and not isinstance(part, Contents):
            return self._record(part, values, name)
        raise NotDerived(f"{name}, which holds values of several shapes; {ADVICE}")

    def _is_token(self, part: Part, is_item: bool) -> bool:
        """Whether a compound value is better taken whole, as a position or a piece is."""
        if isinstance(part, Row):
            return part.shortest == part.longest <= 2 and isinstance(part.item, Span | Choice)
        if isinstance(part, Record):
            return is_item and all(isinstance(each, Span | Choice | Fixed) for each in part.parts)
        return not isinstance(part, Span)

    def _members(self, part: Mask | Ladder) -> Chosen:
        pool = next(self._pools)
        return MemberCells(part), [CellRole(pool, (part.members, each)) for each in part.members]

    def _number(self, values: Sequence[int], name: str) -> Chosen:
        pool, distinct = next(self._pools), set(values)
        steps = sum(abs(a - b) == 1 for a, b in pairwise(values))
        if len(distinct) > 2 * FEW_NUMBERS and steps > 0.8 * len(values):
            raise NotDerived(f"{name}, which counts the moves; keep counters out of the state")
        if max(distinct) - min(distinct) < MOST_VALUES or len(distinct) <= FEW_NUMBERS // 4:
            return OneCell(), [CellRole(pool)]
        bases, is_conserved = _likely_bases(values) if min(distinct) >= 0 else ([], False)
        if not is_conserved and len(distinct) <= FEW_NUMBERS:
            return OneCell(), [CellRole(pool)]
        if not bases:
            raise NotDerived(f"{name}, which takes over {MOST_VALUES} values; {ADVICE}")
        self.has_other_bases |= self._attempt + 1 < len(bases)
        base = bases[min(self._attempt, len(bases) - 1)]
        size = _digits_needed(max(distinct), base)
        if self._is_roomy and not is_conserved:
            size = max(size, ceil(ROOMY_BITS / log2(base)))
        if base == 2 and is_conserved:
            size = self._bits = max(size, self._bits)
        members = ((size, at) if base == 2 else None for at in range(size))
        return DigitCells(base, size), [CellRole(pool, member) for member in members]

    def _item(self, part: Part, rows: Sequence[Sequence[Any]], name: str) -> Chosen:
        return self._choose(part, list(chain.from_iterable(rows)), f"an item of {name}", True)

    def _row(self, part: Row, values: Sequence[Any], name: str) -> Chosen:
        if part.cls is dict:
            return self._keyed(values, dict, name)
        if part.cls in (set, frozenset):
            members = tuple(classes.in_order(filled_in(set(chain.from_iterable(values)))))
            if len(members) <= 2 * MOST_VALUES:
                return self._members(Mask(members, part.cls))
        elif not part.is_unordered:
            rows = list(map(classes.items_of, values))
            if part.shortest == part.longest:
                if pieces := self._named_pieces(part, rows):
                    return pieces
                item, roles = self._item(part.item, rows, name)
                marks = _punctuation(rows) if part.cls is str else {}
                items = (
                    NoCell(Fixed(marks[at])) if at in marks else item for at in range(part.longest)
                )
                return ItemCells(part.cls, tuple(items)), roles * (part.longest - len(marks))
            if _are_few(list(chain.from_iterable(rows))):
                pool, size = next(self._pools), max(map(len, rows)) + self._is_roomy
                roles = [CellRole(pool, is_stacked=at > 0) for at in range(size)]
                return StackCells(part.cls, size), roles
        raise NotDerived(f"{name}, whose size varies and whose items have many values; {ADVICE}")

    def _named_pieces(self, part: Row, rows: Sequence[Sequence[Any]]) -> Chosen | None:
        """Of pieces such as `Disc(size, peg)`, each in its own place, only one field is a cell."""
        if type(piece := part.item) is not Record or piece.cls is dict:
            return None
        places = list(zip(*rows, strict=True))
        columns = [list(zip(*map(piece.fields_of, place), strict=True)) for place in places]
        varying = {
            at
            for fields in columns
            for at, seen in enumerate(fields)
            if not all(classes.is_same(each, seen[0]) for each in seen)
        }
        has_names = sum(not isinstance(each, Fixed) for each in piece.parts) > 1
        if len(varying) != 1 or not has_names:
            return None
        if not _are_few([each for fields in columns for each in fields[min(varying)]]):
            return None
        items = []
        for fields in columns:
            cells = (
                OneCell() if at in varying else NoCell(Fixed(seen[0]))
                for at, seen in enumerate(fields)
            )
            items.append(FieldCells(piece, tuple(cells)))
        return ItemCells(part.cls, tuple(items)), [CellRole(next(self._pools))] * len(items)

    def _keyed(self, tables: Sequence[dict[Any, Any]], cls: type, name: str) -> Chosen:
        keys = tuple(classes.in_order(set(chain.from_iterable(tables))))
        if not _are_few([item for table in tables for item in table.values()]):
            raise NotDerived(f"{name}, whose keys vary and whose items have many values; {ADVICE}")
        return KeyCells(Mask(keys, frozenset), cls), [CellRole(next(self._pools))] * len(keys)

    def _record(self, part: Record, values: Sequence[Any], name: str) -> Chosen:
        columns = list(zip(*map(part.fields_of, values), strict=True))
        if part.cls is dict and _are_few(list(chain.from_iterable(columns))):
            are_fixed = [isinstance(each, Fixed) for each in part.parts]
            cells = (NoCell(each) if isinstance(each, Fixed) else OneCell() for each in part.parts)
            roles = [CellRole(next(self._pools))] * are_fixed.count(False)
            return FieldCells(part, tuple(cells)), roles
        names = getattr(part.cls, "_fields", None) or part.names or range(len(columns))
        chosen = [
            self._choose(each, column, f"the field {field}", True)
            for each, column, field in zip(part.parts, columns, names, strict=True)
        ]
        roles = [role for _, some in chosen for role in some]
        return FieldCells(part, tuple(cells for cells, _ in chosen)), roles


def _are_few(values: Sequence[Any]) -> bool:
    with suppress(TypeError):  # they cannot be hashed
        distinct = set(values)
        return len(distinct) <= MOST_VALUES and not any(map(mutable_parts, distinct))
    return False


def _are_entries(values: Sequence[Any]) -> bool:
    """Whether these look like `tuple(sorted(table.items()))`."""
    for pairs in values:
        if type(pairs) is not tuple or not all(type(p) is tuple and len(p) == 2 for p in pairs):
            return False
        if len(pairs) < 4 or not all(map(classes.is_plain, keys := [key for key, _ in pairs])):
            return False
        if not all(a < b for a, b in pairwise(map(classes.rank, keys))):
            return False
    return True


def _punctuation(texts: Sequence[Sequence[str]]) -> dict[int, str]:
    """The walls and the ends of rows in a board's text, by their place."""
    columns = list(map(set, zip(*texts, strict=True)))
    moving = set[str]().union(*(column for column in columns if len(column) > 1))
    still = {at: min(column) for at, column in enumerate(columns) if column.isdisjoint(moving)}
    return {at: mark for at, mark in still.items() if not mark.isalnum()}


def _digits_needed(number: int, base: int) -> int:
    return next(size for size in count(1) if base**size > number)


def _are_rearrangements(rows: Iterator[tuple[int, ...]]) -> bool:
    seen = {first := next(rows)}
    for row in rows:
        if sorted(row) != sorted(first):
            return False
        seen.add(row)
    return len(seen) > 2


def _likely_bases(numbers: Sequence[int]) -> tuple[list[int], bool]:
    """The largest base in which moves only rearrange the digits, and True. Failing that, the few
    in which the digits take the fewest bits to write down, and False."""
    some, most = spread(numbers, 100), max(numbers)
    sizes = {base: size for base in BASES if (size := _digits_needed(most, base)) > 2}

    def digits(base: int, numbers: Sequence[int]) -> Iterator[list[int]]:
        return (list(DigitCells(base, sizes[base]).cells(number)) for number in numbers)

    for base in reversed(sizes):
        for kept in slice(None), slice(1, None), slice(-1):  # an end may say where the blank is
            rows = (tuple(row[kept]) for row in digits(base, some))
            if _are_rearrangements(rows):
                return [base], True

    def unlikelihood(base: int) -> tuple[float, int]:
        """Moves change few digits in the right base, and a digit has few values."""
        walk = digits(base, numbers[-200:])
        changed = sum(x != y for a, b in pairwise(walk) for x, y in zip(a, b, strict=True))
        values = len(set(chain.from_iterable(digits(base, some))))
        return changed * (3 + log2(values)), base

    return sorted(sizes.keys() & USUAL_BASES, key=unlikelihood)[:3], False
