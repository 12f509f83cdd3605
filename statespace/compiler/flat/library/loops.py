"""The built-ins that read iterables item by item."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

from statespace.compiler.flat import comparisons, operators, sequences
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import SEQUENCES, dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.decision_diagrams import NEVER
from statespace.compiler.flat.iteration import drained, iterate, one_by_one, special
from statespace.compiler.flat.library.registry import HANDLERS, MISSING, handles
from statespace.compiler.flat.merging import by_shape, choose, first_that_holds
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.scalars import number_of
from statespace.compiler.flat.values import (
    SET_ORDER,
    FlatArray,
    FlatIterator,
    NotFlat,
    Slot,
    Value,
    Virtual,
    Yielded,
    boolean,
    integer,
    is_a,
    is_constant,
    is_integer,
    listed_cases,
)
from statespace.compiler.ir.nodes import Operand

HANDLERS[len] = comparisons.length
HANDLERS[iter] = lambda e, value: FlatIterator(iterate(e, value))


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
    if all(isinstance(s, FlatArray) and s.present == sources[0].present for s in sources):
        return FlatIterator(lockstep([iterate(e, source) for source in sources]))
    shared = {id(s): _by_position(e, s) for s in dict.fromkeys(filter(_is_iterator, sources))}
    return FlatIterator(lockstep([shared.get(id(s)) or _by_position(e, s) for s in sources]))


def _is_iterator(source: Value) -> bool:
    return isinstance(source, FlatIterator)


def _batched(e: Context, source: Value, n: Value) -> Value:
    if type(n) is not int or n < 1:
        raise NotFlat("batches whose size varies")

    def batches(cursor: Iterator[Yielded]) -> Iterator[Yielded]:
        while batch := [(found.there, found.item) for found in itertools.islice(cursor, n)]:
            is_begun = batch[0][0]
            yield Yielded(is_begun, sequence(e, tuple, [(1, batch[0][1]), *batch[1:]]))

    return FlatIterator(batches(_by_position(e, source)))


if hasattr(itertools, "batched"):
    HANDLERS[itertools.batched] = _batched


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

    def items(read_at: int) -> Iterator[Yielded]:
        for slot in [*slots, None]:
            if isinstance(source, Virtual) and e.read(source).written_at > read_at:
                raise NotFlat("a container that changes during a loop over it")
            if slot:
                yield Yielded(*slot)

    return items(e.tick())  # now, and not when the first item is asked for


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
        raise NotFlat(SET_ORDER)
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
        raise NotFlat(SET_ORDER)
    if default is MISSING:
        e.fail_if(e.ir.negated(e.ir.any(flag for flag, _ in found)))
    return first_that_holds(e, found if default is MISSING else [*found, (1, default)])


@handles(sum)
def _sum(e: Context, source: Value, /, start: Value = 0) -> Value:
    if is_a(start, tuple, list):
        return _added_in_turn(e, start, source)
    items = drained(e, source)
    terms = [start, *(item for _, item in items.slots)]
    if all(map(is_integer, terms)) and not is_a(start, bool):
        numbers = (e.ir.select(there, number_of(e, item), 0) for there, item in items.slots)
        return integer(e.ir.op("add", e.ir.chain("add", numbers), number_of(e, start)))
    if is_a(start, str, bytes, bytearray):
        e.fail()
    if not all(_adds_exactly(case) for term in terms for case in listed_cases(term)):
        return call_natively(e, sum, [items, start], {})
    return _added_in_turn(e, start, items)


def _added_in_turn(e: Context, start: Value, source: Value) -> Value:
    for there, item, is_unordered in one_by_one(e, source):
        if is_unordered:
            raise NotFlat(SET_ORDER)
        total = e.provided(there, partial(operators.binary, e, "+", start, item), start)
        start = choose(e, there, total, start)
    return start


def _adds_exactly(term: object) -> bool:
    """From Python 3.12 on, `sum` makes up for rounding. It is a row of `+` only if none rounds."""
    if not isinstance(term, float | complex):
        return True
    return all(abs(part) < 2**20 and (part * 2**10).is_integer() for part in (term.real, term.imag))
