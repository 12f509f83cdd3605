"""Built-in functions, for arguments that are too unknown for Python itself to be asked."""

import copy
import dataclasses
import itertools
import operator
import typing
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import attrs

from statespace.compiler.flat import comparisons, hashing, objects, operators, sequences
from statespace.compiler.flat.comparisons import less, truth
from statespace.compiler.flat.conditions import NEVER
from statespace.compiler.flat.containers import (
    MUTABLE,
    SEQUENCES,
    SETS,
    as_dict,
    as_sequence,
    bits_of,
    class_of,
    copied,
    dense,
    flat_set,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import drained, iterate, special
from statespace.compiler.flat.merging import by_class, by_shape, choose, first_that_holds
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.scalars import limited, narrowed, number_of, tabulate
from statespace.compiler.flat.values import (
    FlatDict,
    FlatIterator,
    FlatObject,
    FlatSequence,
    NotFlat,
    OneOf,
    Placeholder,
    Slot,
    Value,
    Virtual,
    Yielded,
    boolean,
    integer,
    is_a,
    is_constant,
    is_integer,
    is_scalar,
    listed_cases,
)
from statespace.compiler.ir.nodes import Operand, high_of, low_of
from statespace.compiler.lowering import classes

F = TypeVar("F", bound=Callable[..., Value])

HANDLERS: dict[object, Callable[..., Value]] = {}
MISSING = Placeholder.MISSING
LONGEST_RANGE, LONGEST_SORT = 128, 20
ORDER = "a result that may depend on the order of a set"


def handles(*functions: object) -> Callable[[F], F]:
    """Register what these functions do. It takes the context, and then their arguments."""

    def register(handler: F) -> F:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


for symbol, name in operators.NAMES.items():
    HANDLERS[getattr(operator, f"__{name}__")] = lambda e, a, b, symbol=symbol: operators.binary(
        e, symbol, a, b
    )
for name in comparisons.MIRRORED:
    HANDLERS[getattr(operator, name)] = lambda e, a, b, name=name: comparisons.compare(
        e, name, a, b
    )
HANDLERS |= {
    len: comparisons.length,
    operator.getitem: operators.subscript,
    operator.contains: comparisons.contains,
    object.__setattr__: objects.set_attribute,
    setattr: objects.assign,
    abs: lambda e, value: operators.unary(e, "abs", value),
    operator.neg: lambda e, value: operators.unary(e, "neg", value),
    bool: lambda e, value=False: boolean(truth(e, value)),
    type: lambda e, value: by_shape(e, lambda _, one: class_of(one), by_class(e, value)),
    iter: lambda e, value: FlatIterator(iterate(e, value)),
    super: lambda e, definer, receiver: objects.Super(definer, receiver),
    typing.cast: lambda e, cls, value: value,
    object.__init__: lambda e, thing: None,
}

# Numbers


@handles(int)
def _int(e: Context, *args: Value) -> Value:
    if len(args) == 1 and is_integer(args[0]):
        return integer(number_of(e, args[0]))
    return call_natively(e, int, list(args), {})


@handles(divmod)
def _divmod(e: Context, a: Value, b: Value) -> Value:
    if not (is_integer(a) and is_integer(b)):
        return call_natively(e, divmod, [a, b], {})
    return sequence(e, tuple, dense(operators.binary(e, symbol, a, b) for symbol in ("//", "%")))


@handles(int.bit_count)
def _bit_count(e: Context, number: Value) -> Value:
    return integer(e.ir.op("popcount", number_of(e, operators.unary(e, "abs", number))))


@handles(int.bit_length)
def _bit_length(e: Context, number: Value) -> Value:
    return integer(e.ir.op("bit_length", number_of(e, operators.unary(e, "abs", number))))


@handles(range)
def _range(e: Context, *args: Value) -> Value:
    start, stop, step = (0, args[0], 1) if len(args) == 1 else (*args, 1)[:3]
    if not (is_constant(step) and step in (1, -1)):
        return call_natively(e, range, list(args), {})
    ends = (narrowed(e, e.settled(number_of(e, end)), LONGEST_RANGE) for end in (start, stop))
    first, last = (e.ir.op("mul", end, step) for end in ends)
    if high_of(last) - low_of(first) > LONGEST_RANGE:
        raise NotFlat("a range that may be this long")
    numbers = range(low_of(first), high_of(last))
    inside = (e.ir.all([e.ir.op("lt", first, n + 1), e.ir.op("lt", n, last)]) for n in numbers)
    return sequence(e, range, zip(inside, (n * step for n in numbers), strict=True))


# Containers


@handles(tuple)
def _tuple(e: Context, items: Value = ()) -> Value:
    return new_sequence(e, tuple, items)


@handles(list)
def _list(e: Context, items: Value = ()) -> Value:
    return new_sequence(e, list, items)


@handles(deque)
def _deque(e: Context, items: Value = ()) -> Value:
    return new_sequence(e, deque, items)


@handles(tuple.__new__)
def new_sequence(e: Context, cls: type, items: Value = ()) -> Value:
    def make(e: Context, source: Value) -> Value:
        found = drained(e, source)
        return sequence(e, cls, found.slots, found.is_unordered)

    return make(e, items) if issubclass(cls, MUTABLE) else by_shape(e, make, items)


@handles(str.__new__)
def _new_text(e: Context, cls: type, text: Value) -> Value:
    if not is_a(text, str) or special(text, "__str__"):
        raise NotFlat(f"making a {cls.__name__} of something else than a string")
    return sequence(e, cls, sequences.in_order(e, text))


def _bytes(e: Context, cls: type, items: Value) -> Value:
    if is_integer(items) or is_a(items, str):
        items = call_natively(e, bytes, [items], {})
    slots = sequences.in_order(e, drained(e, items))

    def as_byte(item: Value) -> Value:
        return integer(limited(e, number_of(e, item), 0, 255))

    return sequence(e, cls, [(t, e.provided(t, lambda: as_byte(x), 0)) for t, x in slots])


HANDLERS[bytes] = lambda e, items=(): _bytes(e, bytes, items)
HANDLERS[bytes.__new__] = _bytes
HANDLERS[bytearray] = lambda e, items=(): _bytes(e, bytearray, items)


def members(e: Context, items: Value) -> Operand:
    """The set of whatever a loop would meet."""
    if is_a(items, *SETS):
        return bits_of(e, items)
    if (
        isinstance(items, OneOf)
        and is_a(items, tuple, list, str)
        and not special(items, "__iter__")
    ):
        return bits_of(e, tabulate(e, frozenset, items))
    return hashing.bits_among(e, drained(e, items).slots)


HANDLERS[set] = lambda e, items=(): flat_set(e, set, members(e, items))
HANDLERS[frozenset] = lambda e, items=(): flat_set(e, frozenset, members(e, items))
HANDLERS[frozenset.__new__] = lambda e, cls, items=(): flat_set(e, cls, members(e, items))


@handles(dict.update)
def _update(e: Context, table: Value, source: Value = (), /, **named: Value) -> None:
    if not isinstance(table, FlatDict) or table.cls is Counter:
        raise NotFlat("this way to change a dict")
    pairs = drained(e, e.call(dict.items, source) if is_a(source, dict) else source)
    for there, pair in [*pairs.slots, *dense(named.items())]:

        def put(pair: Value = pair) -> None:
            halves = pair if type(pair) is tuple and len(pair) == 2 else None
            key, value = halves or sequences.exactly(e, sequences.in_order(e, drained(e, pair)), 2)
            hashing.put(e, table, key, value)

        e.provided(there, put)
    if pairs.is_unordered:
        if not is_a(source, dict):
            raise NotFlat(ORDER)
        table.is_unordered = True


@handles(dict)
def _dict(e: Context, source: Value = (), /, **named: Value) -> Value:
    _update(e, table := e.new(FlatDict(dict, {})), source, **named)
    return table


@handles(defaultdict)
def _defaultdict(e: Context, factory: Value = None) -> Value:
    return e.new(FlatDict(defaultdict, {}, factory=factory))


@handles(Counter)
def _counter(e: Context, items: Value = ()) -> Value:
    if is_a(items, dict):
        raise NotFlat("a Counter that is made of a dict")
    counts: dict[Any, Operand] = {}
    for there, item in drained(e, items).slots:
        for holds, key in e.provided(there, lambda: hashing.cases_of(e, item), ()):
            counts[key] = e.ir.op("add", counts.get(key, 0), e.ir.op("and", there, holds))
    if len(set(map(type, counts))) > 1 and not all(isinstance(k, str | None) for k in counts):
        raise NotFlat("a Counter whose keys differ in class")
    slots: dict[Any, Slot] = {key: (e.ir.nonzero(n), integer(n)) for key, n in counts.items()}
    return e.new(FlatDict(Counter, slots, is_unordered=True))


# Loops


@handles(zip)
def _zip(e: Context, *sources: Value, strict: Value = False) -> Value:
    def lockstep(cursors: list[Iterator[Yielded]]) -> Iterator[Yielded]:
        while cursors:
            row: list[Yielded | None] = []
            for cursor in cursors:  # Python asks no further source once one has ended
                goes_on = 1 if strict else e.ir.all(found.there if found else 0 for found in row)
                row.append(e.provided(goes_on, lambda: next(cursor, None)))
            flags = [found.there if found else 0 for found in row]
            if strict:
                e.fail_if(e.ir.op("xor", e.ir.any(flags), e.ir.all(flags)))
            if None in row:
                return
            items = dense(found.item for found in row if found)
            yield Yielded(e.ir.all(flags), sequence(e, tuple, items))

    if not is_constant(strict):
        raise NotFlat("a zip that is only sometimes strict")
    return FlatIterator(lockstep([_by_position(e, source) for source in sources]))


def _by_position(e: Context, source: Value) -> Iterator[Yielded]:
    """The items of a loop, such that none that is there comes after one that is not."""
    if is_a(source, *SEQUENCES) and not special(source, "__iter__"):
        return _watched(e, source, sequences.compacted(e, sequences.in_order(e, source)))

    def checked(items: Iterator[Yielded]) -> Iterator[Yielded]:
        for found in items:
            if found.is_unordered or e.settled(found.there) != 1:
                raise NotFlat("a zip of an iterator whose items vary in number")
            yield found._replace(there=1)

    return checked(iterate(e, source))


def _watched(e: Context, source: Value, slots: list[Slot]) -> Iterator[Yielded]:
    """Slots that were read from a sequence at once, which must then stay as it is."""
    began_at = e.tick()
    for slot in [*slots, None]:
        if isinstance(source, Virtual) and e.read(source).written_at > began_at:
            raise NotFlat("a container that changes during a loop over it")
        if slot:
            yield Yielded(*slot)


@handles(reversed)
def _reversed(e: Context, source: Value) -> Value:
    def backwards(e: Context, items: Value) -> Value:
        if any(special(items, f"__{name}__") for name in ("reversed", "getitem", "len")):
            raise NotFlat("reversing an object")
        return FlatIterator(_watched(e, items, sequences.in_order(e, items)[::-1]))

    return by_shape(e, backwards, source)


def _positions(function: Callable[..., Iterator[tuple[Slot, ...]]]) -> Callable[..., Value]:
    """A function of `itertools` that goes by position. A tuple is there if all its items are."""

    def handler(e: Context, *args: Value, **named: Value) -> Value:
        count = len(args) if function is itertools.product else 1
        pools, rest = [drained(e, arg) for arg in args[:count]], args[count:]
        is_unordered = any(pool.is_unordered for pool in pools)
        is_symmetric = function in (itertools.product, itertools.permutations)
        if not all(map(is_constant, (*rest, *named.values()))) or (
            is_unordered and not is_symmetric
        ):
            raise NotFlat(f"this use of {function.__name__}")
        rows = function(*(pool.slots for pool in pools), *rest, **named)
        return FlatIterator(
            Yielded(
                e.ir.all(t for t, _ in row),
                sequence(e, tuple, dense(x for _, x in row)),
                is_unordered,
            )
            for row in rows
        )

    return handler


HANDLERS[itertools.product] = _positions(itertools.product)
HANDLERS[itertools.combinations] = _positions(itertools.combinations)


def _until(e: Context, source: Value, stops: Callable[[Value], Operand]) -> list[Slot]:
    """Each item, with the flag that it is the one to stop at, unless an earlier one was.

    Items from a set are all looked at, so that a failure in any order is a failure here.
    """
    found: list[Slot] = []
    began_at, oldest, e.oldest_written = e.tick(), e.oldest_written, e.clock
    is_unordered = False
    with e.under(e.guard):
        for there, item, from_set in iterate(e, source):
            is_unordered |= from_set
            flag = e.ir.op("and", there, e.provided(there, lambda: stops(item), 0))
            found.append((flag, item))
            if not is_unordered:
                e.guard = e.conditions.both(e.guard, e.split(flag)[1])
                if e.guard is NEVER:
                    break
    if is_unordered and e.oldest_written < began_at:
        raise NotFlat(ORDER)
    e.oldest_written = min(oldest, e.oldest_written)
    e.count(len(found))
    return [(flag, MISSING if is_unordered else item) for flag, item in found]


@handles(any)
def _any(e: Context, source: Value) -> Value:
    return boolean(e.ir.any(flag for flag, _ in _until(e, source, lambda item: truth(e, item))))


@handles(all)
def _all(e: Context, source: Value) -> Value:
    found = _until(e, source, lambda item: e.ir.negated(truth(e, item)))
    return boolean(e.ir.negated(e.ir.any(flag for flag, _ in found)))


@handles(next)
def _next(e: Context, source: Value, default: Value = MISSING) -> Value:
    if not isinstance(source, FlatIterator):
        raise NotFlat("this use of next")
    found = [slot for slot in _until(e, source, lambda item: 1) if slot[0] != 0]
    if any(item is MISSING for _, item in found):
        raise NotFlat(ORDER)
    if default is MISSING:
        e.fail_if(e.ir.negated(e.ir.any(flag for flag, _ in found)))
    return first_that_holds(e, found if default is MISSING else [*found, (1, default)])


@handles(sum)
def _sum(e: Context, source: Value, /, start: Value = 0) -> Value:
    items = drained(e, source)
    if (
        all(is_integer(item) for _, item in items.slots)
        and is_a(start, int)
        and not is_a(start, bool)
    ):
        terms = (e.ir.select(there, number_of(e, item), 0) for there, item in items.slots)
        return integer(e.ir.op("add", e.ir.chain("add", terms), number_of(e, start)))
    if not is_a(start, tuple, list):
        raise NotFlat("a sum of something else than ints")
    for there, item in sequences.in_order(e, items):
        start = choose(
            e, there, e.provided(there, lambda: operators.binary(e, "+", start, item)), start
        )
    return start


def _keyed(e: Context, source: Value, key: Value) -> list[tuple[Operand, Value, Value]]:
    """Each item with its key. If they come from a set, a tie must not be able to show."""
    items = drained(e, source)
    if items.is_unordered and not (key is None and _has_total_order([x for _, x in items.slots])):
        raise NotFlat(ORDER)
    return [
        (t, x, x if key is None else e.provided(t, lambda: e.call(key, x), x))
        for t, x in items.slots
    ]


def _has_total_order(items: list[Value]) -> bool:
    """Whether any two of these are ordered, or else cannot be told apart."""
    cases = [
        case for item in items for case in (item.values if isinstance(item, OneOf) else [item])
    ]
    if not all(is_scalar(case) or isinstance(case, FlatSequence) for case in cases):
        return False
    cls, *others = {class_of(case) for case in cases} or {int}
    if others or not (
        cls in (int, bool, str) or (issubclass(cls, tuple) and cls.__lt__ is tuple.__lt__)
    ):
        return False
    if not issubclass(cls, tuple):
        return True
    rows = [dense(case) if is_constant(case) else case.slots for case in cases]
    if any(there != 1 for row in rows for there, _ in row):
        return False
    columns = itertools.zip_longest(*rows)
    return all(_has_total_order([slot[1] for slot in column if slot]) for column in columns)


def _extreme(sign: int) -> Callable[..., Value]:
    def handler(e: Context, *args: Value, key: Value = None, default: Value = MISSING) -> Value:
        rows = _keyed(e, args[0] if len(args) == 1 else sequence(e, tuple, dense(args)), key)
        seen, best, best_key = rows[0] if rows else (0, None, None)
        for there, item, rank in rows[1:]:
            pair, both = (rank, best_key)[::sign], e.ir.op("and", seen, there)
            is_better = e.provided(both, lambda: less(e, *pair), 0)
            takes = e.ir.op("and", there, e.ir.select(seen, is_better, 1))
            best, best_key = choose(e, takes, item, best), choose(e, takes, rank, best_key)
            seen = e.ir.op("or", seen, there)
        if default is MISSING:
            e.fail_if(e.ir.negated(seen))
        return best if default is MISSING else choose(e, seen, best, default)

    return handler


HANDLERS[min], HANDLERS[max] = _extreme(1), _extreme(-1)


@handles(sorted)
def sorted_list(
    e: Context, source: Value, /, *, key: Value = None, reverse: Value = False
) -> Value:
    """Known keys are sorted now. Others go through a sorting network, which is stable too."""
    if not is_constant(reverse):
        raise NotFlat("a sort whose direction varies")
    rows = _keyed(e, source, key)
    if not _has_total_order([rank for _, _, rank in rows]):
        raise NotFlat("sorting something else than ints, strings or tuples of them")
    if all(is_constant(rank) for _, _, rank in rows):
        order = tabulate(e, lambda: sorted(rows, key=lambda row: row[2], reverse=reverse))
        return sequence(e, list, [(there, item) for there, item, _ in order])
    if len(rows) > LONGEST_SORT or any(there != 1 for there, _, _ in rows):
        raise NotFlat("sorting many items, or items that vary in number")
    items, ranks = [item for _, item, _ in rows], [rank for _, _, rank in rows]
    for turn in range(len(rows)):
        for at in range(turn % 2, len(rows) - 1, 2):
            swaps = less(e, *(ranks[at + 1], ranks[at])[:: -1 if reverse else 1])
            for row in items, ranks:
                a, b = row[at : at + 2]
                row[at : at + 2] = choose(e, swaps, b, a), choose(e, swaps, a, b)
    return sequence(e, list, dense(items))


# Objects


@handles(isinstance)
def _isinstance(e: Context, value: Value, cls: Value) -> Value:
    if not is_constant(cls):
        raise NotFlat("isinstance with a class that varies")

    def test(e: Context, one: Value) -> Value:
        return tabulate(e, issubclass, class_of(one), cls)

    return by_shape(e, test, by_class(e, value))


@handles(getattr)
def _getattr(e: Context, owner: Value, name: Value) -> Value:
    if not isinstance(name, str):
        raise NotFlat("an attribute whose name varies")
    return objects.attribute(e, owner, name)


HANDLERS[object.__new__] = lambda e, cls: objects.new_object(e, cls, {})


@handles(dataclasses.replace, attrs.evolve)
def _replace(e: Context, thing: Value, /, **changes: Value) -> Value:
    def replaced(e: Context, old: Value) -> Value:
        if attrs.has(cls := class_of(old)):
            names = {field.alias: field.name for field in attrs.fields(cls) if field.init}
        elif dataclasses.is_dataclass(cls) and _has_only_fields(cls):
            names = {field.name: field.name for field in dataclasses.fields(cls) if field.init}
        else:
            raise NotFlat(f"replacing fields of a {cls.__name__}")
        kept = {
            alias: objects.attribute(e, old, name)
            for alias, name in names.items()
            if alias not in changes
        }
        return e.call(cls, **kept, **changes)

    return by_shape(e, replaced, thing)


def _has_only_fields(cls: Any) -> bool:
    """Whether a dataclass has no `InitVar`."""
    return not any("InitVar" in str(f.type) for f in cls.__dataclass_fields__.values())


@handles(copy.copy)
def _copy(e: Context, thing: Value) -> Value:
    return by_shape(e, lambda e, one: _copied(e, one, lambda part: part), thing)


@handles(copy.deepcopy)
def _deepcopy(e: Context, thing: Value) -> Value:
    made: dict[int, tuple[Value, Value]] = {}

    def deep(part: Value) -> Value:
        if id(part) not in made:
            made[id(part)] = part, MISSING
            made[id(part)] = part, by_shape(e, lambda e, one: _copied(e, one, deep), part)
        if made[id(part)][1] is MISSING:
            raise NotFlat("copying an object that holds itself")
        return made[id(part)][1]

    return deep(thing)


def _copied(e: Context, thing: Value, inner: Callable[[Value], Value]) -> Value:
    cases = listed_cases(thing)
    if is_integer(thing) or (
        cases and all(classes.is_plain(c) or isinstance(c, type) for c in cases)
    ):
        return thing
    cls = class_of(thing)
    hooks = "copy deepcopy reduce reduce_ex getstate setstate"
    if (
        (
            not attrs.has(cls)
            and not dataclasses.is_dataclass(cls)
            and any(special(thing, f"__{hook}__") for hook in hooks.split())
        )
        or special(thing, "__copy__")
        or special(thing, "__deepcopy__")
    ):
        raise NotFlat(f"copying a {cls.__name__}, which has its own way to do so")
    if issubclass(cls, SETS) and all(map(classes.is_plain, e.members)):
        return copied(e, thing) if cls is set else thing
    if issubclass(cls, dict):
        table = copied(e, as_dict(e, thing))
        table.slots = {key: (there, inner(value)) for key, (there, value) in table.slots.items()}
        return table
    if issubclass(cls, SEQUENCES):
        items = as_sequence(e, thing)
        return sequence(e, cls, [(t, inner(x)) for t, x in items.slots], items.is_unordered)
    if isinstance(thing, FlatObject):
        fields = {name: objects.read(e, cell) for name, cell in thing.fields.items()}
    elif is_constant(thing) and classes.is_record(cls):
        fields = classes.attributes_of(thing)
    else:
        raise NotFlat(f"copying a {cls.__name__}")
    return objects.new_object(
        e, cls, {n: v if v is Placeholder.UNBOUND else inner(v) for n, v in fields.items()}
    )
