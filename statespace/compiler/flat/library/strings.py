"""The methods that take strings apart, and those that build them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from statespace.compiler.flat import comparisons, hashing, sequences
from statespace.compiler.flat.comparisons import equal
from statespace.compiler.flat.containers import as_sequence, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import drained
from statespace.compiler.flat.library.registry import HANDLERS, handles
from statespace.compiler.flat.library.searching import matches
from statespace.compiler.flat.merging import choose, first_that_holds
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.packed_arrays import PackedArray
from statespace.compiler.flat.scalars import number_of, tabulate
from statespace.compiler.flat.values import (
    FlatSequence,
    NotFlat,
    Slot,
    Value,
    boolean,
    is_a,
    is_constant,
    is_scalar,
)
from statespace.compiler.ir.nodes import Operand

MOST_PIECES = 32  # of a split whose separators move


@handles(str.join)
def _join(e: Context, separator: Value, parts: Value) -> Value:
    pieces, joined = sequences.in_order(e, drained(e, parts)), list[Slot]()
    has_begun: Operand = 0
    texts = [text for _, text in pieces]
    if all(there == 1 for there, _ in pieces) and _share_one_unknown(texts):  # as in a move's name
        return tabulate(e, lambda between, *each: str.join(between, each), separator, *texts)
    for there, piece in pieces:
        for flag, text in (e.ir.op("and", has_begun, there), separator), (there, piece):
            slots = e.provided(flag, lambda: _characters(e, text), ())
            joined += [(e.ir.op("and", flag, t), character) for t, character in slots]
        has_begun = e.ir.op("or", has_begun, there)
    return sequence(e, str, joined)


def _share_one_unknown(values: list[Value]) -> bool:
    if not all(map(is_scalar, values)):
        return False
    return len({value.node.root for value in values if not is_constant(value)}) <= 1


def _characters(e: Context, text: Value) -> list[Slot]:
    if is_scalar(text):
        return as_sequence(e, tabulate(e, str.__str__, text)).slots
    if not is_a(text, str):
        raise NotFlat("joining something that may not be a string")
    return sequences.in_order(e, text)


@handles(str.replace)
def _replace(e: Context, text: Value, old: Value, new: Value, most: Value = -1) -> Value:
    if not is_a(new, str):
        return NotImplemented
    slots, parts, limit = sequences.in_order(e, text), list[Slot](), number_of(e, most)
    done: Operand = 0
    for (there, character), flag in zip(slots, matches(e, text, old), strict=True):
        may = e.ir.op("or", e.ir.op("lt", limit, 0), e.ir.op("lt", done, limit))
        parts.append((there, choose(e, e.ir.op("and", flag, may), new, character)))
        done = e.ir.op("or" if limit == 1 else "add", done, flag)
    return _join(e, "", FlatSequence(tuple, parts))


@handles(str.translate)
def _translate(e: Context, text: Value, table: Value) -> Value:
    one = partial(tabulate, e, str.translate)
    slots = sequences.in_order(e, text)
    if not is_constant(table := hashing.as_scalar(e, table, may_copy=True)):
        raise NotFlat("a translation that varies")
    pieces = [(t, e.provided(t, partial(one, x, table), "")) for t, x in slots]
    return _join(e, "", FlatSequence(tuple, pieces))


@handles(bytes.translate)
def _translate_bytes(e: Context, data: Value, table: Value) -> Value:
    if type(table) is not bytes or len(table) != 256 or not is_a(data, bytes):
        raise NotFlat("a translation that varies")
    one = partial(tabulate, e, table.__getitem__)
    slots = sequences.in_order(e, data)
    return sequence(e, bytes, [(t, e.provided(t, partial(one, x), 0)) for t, x in slots])


@handles(str.split)
def _split(e: Context, text: Value, separator: Value) -> Value:
    if is_scalar(text) or not (type(separator) is str and len(separator) == 1):
        return NotImplemented
    slots, flags = sequences.in_order(e, text), matches(e, text, separator)
    if not all(isinstance(flag, int) for flag in flags):
        with suppress(NotFlat):
            return call_natively(e, str.split, [text, separator], {})
        return _split_anywhere(e, slots, flags, separator)
    pieces = [list[Slot]()]  # the separators never move, like those between the rows of a board
    for slot, flag in zip(slots, flags, strict=True):
        pieces += [[]] if flag else []
        pieces[-1] += [] if flag else [slot]
    return sequence(e, list, [(1, sequence(e, str, piece)) for piece in pieces])


def _split_anywhere(e: Context, slots: list[Slot], flags: list[Operand], separator: str) -> Value:
    """The samples say how many pieces to expect, and how long. States that go beyond them fail."""
    ir, slots, lengths = e.ir, sequences.compacted(e, slots), _sampled_lengths(e, slots, flags)
    padded = [*(choose(e, there, x, separator) for there, x in slots), separator]
    array = PackedArray.to_search(e, padded, separator)
    if not (array and lengths) or (most := max(map(len, lengths))) > MOST_PIECES:
        raise NotFlat("a split of a long text whose separators move")
    fewest, longest = min(map(len, lengths)), max(map(max, lengths))
    if 4 * sum(longest in some for some in lengths) < len(lengths):  # so more may well come
        longest = min(len(slots), longest + longest // 2 + 1)
    size, pieces = sequences.count(e, slots), list[Slot]()
    start: Operand = 0
    for number in range(most):
        window, there = array.window(start, longest + 1), ir.negated(ir.op("lt", size, start))
        length = window.index(separator)
        e.fail_if(ir.op("and", there, ir.op("lt", longest, length)))
        e.fail_if(ir.negated(there) if number + 1 == fewest else 0)
        piece = sequence(e, str, ((ir.op("lt", at, length), window[at]) for at in range(longest)))
        pieces.append((1 if number < fewest else there, piece))
        start = ir.op("add", start, ir.op("add", length, 1))
    e.fail_if(ir.negated(ir.op("lt", size, start)))
    return sequence(e, list, pieces)


def _sampled_lengths(e: Context, slots: list[Slot], flags: list[Operand]) -> list[list[int]]:
    """For each sample state, the lengths of the pieces between the slots whose flag holds."""
    pairs = zip(slots, flags, strict=True)
    kinds = (e.sampled(e.ir.op("add", there, flag)) for (there, _), flag in pairs)
    texts = (bytes(filter(None, row)) for row in zip(*kinds, strict=True))
    return [list(map(len, text.split(b"\2"))) for text in texts]


def _stripping(method: Callable[[str, str | None], str]) -> Callable[..., Value]:
    def handler(e: Context, text: Value, unwanted: Value = None) -> Value:
        if is_scalar(text) or not is_scalar(unwanted):
            return NotImplemented
        tabulate(e, method, "", unwanted)  # which fails unless it is a string or None
        slots, kept = sequences.compacted(e, sequences.in_order(e, text)), list[Slot]()
        e.count(len(slots))
        for at, (there, character) in enumerate(slots):
            stays = partial(tabulate, e, lambda *pair: bool(method(*pair)), character, unwanted)
            kept.append((e.ir.op("and", there, number_of(e, e.provided(there, stays, 0))), at))
        start = first_that_holds(e, [*kept, (1, len(slots))]) if method != str.rstrip else None
        ends = [*((stays, at + 1) for stays, at in reversed(kept)), (1, 0)]
        stop = first_that_holds(e, ends) if method != str.lstrip else None
        return sequences.sliced(e, FlatSequence(str, slots), start, stop, None)

    return handler


HANDLERS |= {method: _stripping(method) for method in (str.strip, str.lstrip, str.rstrip)}


@handles(str.startswith)
def _startswith(e: Context, text: Value, start: Value) -> Value:
    if not is_a(start, str):
        raise NotFlat("startswith with several texts")
    slots, wanted = (sequences.compacted(e, sequences.in_order(e, each)) for each in (text, start))
    return boolean(comparisons.starts_with(e, slots, wanted))


@handles(str.endswith)
def _endswith(e: Context, text: Value, end: Value) -> Value:
    if is_a(end, str) and len(last := sequences.in_order(e, end)) == 1 and last[0][0] == 1:
        characters = FlatSequence(str, slots := sequences.in_order(e, text))
        has_any = e.ir.any(there for there, _ in slots)
        is_last = e.provided(
            has_any, lambda: equal(e, sequences.item_at(e, characters, -1), last[0][1]), 0
        )
        return boolean(e.ir.op("and", has_any, is_last))
    return _startswith(e, *(sequences.sliced(e, each, None, None, -1) for each in (text, end)))
