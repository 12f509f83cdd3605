"""The methods of built-in containers and strings."""

from collections import defaultdict, deque
from functools import partial

from statespace.compiler.flat import comparisons, hashing, operators, sequences
from statespace.compiler.flat.comparisons import equal
from statespace.compiler.flat.containers import (
    as_dict,
    as_sequence,
    base_of,
    bits_of,
    class_of,
    copied,
    flat_set,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import drained
from statespace.compiler.flat.library.constructors import members
from statespace.compiler.flat.library.registry import HANDLERS, MISSING, handles
from statespace.compiler.flat.library.sorting import sorted_list
from statespace.compiler.flat.merging import choose, first_that_holds
from statespace.compiler.flat.scalars import number_of, tabulate
from statespace.compiler.flat.values import (
    SHARED,
    DictView,
    FlatDict,
    FlatSequence,
    NotFlat,
    Slot,
    Value,
    boolean,
    integer,
    is_a,
    is_constant,
    is_integer,
    is_scalar,
)
from statespace.compiler.ir.nodes import Operand


def _own(target: Value) -> FlatSequence:
    if not isinstance(target, FlatSequence):
        raise NotFlat(SHARED)
    return target


# Sequences


def _matches(e: Context, items: Value, wanted: Value) -> list[Operand]:
    """For each slot, whether it holds this item. In a string, the item is one character."""
    if is_a(items, str) and not (is_a(wanted, str) and comparisons.length(e, wanted) == 1):
        raise NotFlat("a search for a text that is not one character")
    if is_a(items, bytes, bytearray) and not (type(wanted) is int and 0 <= wanted < 256):
        raise NotFlat("a search for something else than a known byte")
    slots = as_sequence(e, items).slots
    e.count(len(slots))
    return [e.ir.op("and", t, e.provided(t, lambda: equal(e, x, wanted), 0)) for t, x in slots]


@handles(tuple.count, list.count, str.count, bytes.count, bytearray.count, deque.count)
def _count(e: Context, items: Value, wanted: Value) -> Value:
    return integer(e.ir.chain("add", _matches(e, items, wanted)))


def _found(e: Context, items: Value, wanted: Value) -> list[Slot]:
    """For each slot, whether it holds this item, and its index."""
    slots, index, found = sequences.in_order(e, items), 0, list[Slot]()
    for (there, _), flag in zip(slots, _matches(e, items, wanted), strict=True):
        found += [(flag, integer(index))] if flag != 0 else []
        index = e.ir.op("add", index, there)  # type: ignore[assignment]
    return found


@handles(tuple.index, list.index, str.index, bytes.index, bytearray.index, deque.index)
def _index(e: Context, items: Value, wanted: Value) -> Value:
    found = _found(e, items, wanted)
    e.fail_if(e.ir.negated(e.ir.any(flag for flag, _ in found)))
    return first_that_holds(e, found)


@handles(str.find, bytes.find)
def _find(e: Context, items: Value, wanted: Value) -> Value:
    return first_that_holds(e, [*_found(e, items, wanted), (1, -1)])


@handles(str.rindex)
def _rindex(e: Context, items: Value, wanted: Value) -> Value:
    found = _found(e, items, wanted)
    e.fail_if(e.ir.negated(e.ir.any(flag for flag, _ in found)))
    return first_that_holds(e, found[::-1])


@handles(str.rfind)
def _rfind(e: Context, items: Value, wanted: Value) -> Value:
    return first_that_holds(e, [*reversed(_found(e, items, wanted)), (1, -1)])


@handles(list.append, deque.append)
def _append(e: Context, target: Value, item: Value) -> None:
    sequences.append(e, _own(target), item)


@handles(deque.appendleft)
def _appendleft(e: Context, target: Value, item: Value) -> None:
    _insert(e, target, 0, item)


@handles(list.extend, deque.extend)
def _extend(e: Context, target: Value, items: Value) -> None:
    operators.extend(e, _own(target), items)


@handles(deque.pop)
def _pop_right(e: Context, target: Value) -> Value:
    return sequences.pop(e, _own(target))


@handles(list.pop)
def _pop(e: Context, target: Value, index: Value = -1) -> Value:
    return sequences.pop(e, _own(target), index)


@handles(deque.popleft)
def _popleft(e: Context, target: Value) -> Value:
    return sequences.pop(e, _own(target), 0)


@handles(list.insert)
def _insert(e: Context, target: Value, index: Value, item: Value) -> None:
    if not is_integer(index):
        e.fail()
    sequences.replace_slice(e, _own(target), index, index, [(1, item)])


@handles(list.remove)
def _remove(e: Context, target: Value, item: Value) -> None:
    slots, kept, is_gone = sequences.in_order(e, target), list[Slot](), 0
    for (there, each), flag in zip(slots, _matches(e, target, item), strict=True):
        kept.append((e.ir.select(is_gone, there, e.ir.select(flag, 0, there)), each))
        is_gone = e.ir.op("or", is_gone, flag)  # type: ignore[assignment]
    e.fail_if(e.ir.negated(is_gone))
    sequences.replace_slots(e, _own(target), kept)


@handles(list.reverse, deque.reverse)
def _reverse(e: Context, target: Value) -> None:
    sequences.replace_slots(e, _own(target), sequences.in_order(e, target)[::-1])


@handles(list.sort)
def _sort(e: Context, target: Value, **how: Value) -> None:
    items, began_at = copied(e, _own(target)), e.tick()
    slots = sorted_list(e, items, **how).slots
    if max(target.read_at, target.written_at) > began_at:  # Python empties it meanwhile
        raise NotFlat("a sort whose key uses the list")
    sequences.replace_slots(e, target, slots)
    target.is_unordered &= e.write(target) != 1


@handles(deque.rotate)
def _rotate(e: Context, target: Value, places: Value = 1) -> None:
    slots = sequences.in_order(e, target)
    if type(places) is not int or any(there != 1 for there, _ in slots):
        raise NotFlat("a rotation that varies")
    cut = -places % max(1, len(slots))
    sequences.replace_slots(e, _own(target), slots[cut:] + slots[:cut])


HANDLERS.update(
    dict.fromkeys([list.copy, set.copy, dict.copy, deque.copy, defaultdict.copy], copied)
)

# Strings


@handles(str.join)
def _join(e: Context, separator: Value, parts: Value) -> Value:
    pieces, joined, has_begun = sequences.in_order(e, drained(e, parts)), list[Slot](), 0
    texts = [text for _, text in pieces]
    if all(there == 1 for there, _ in pieces) and _share_one_unknown(texts):  # as in a move's name
        return tabulate(e, lambda between, *each: str.join(between, each), separator, *texts)
    for there, piece in pieces:
        for flag, text in (e.ir.op("and", has_begun, there), separator), (there, piece):
            slots = e.provided(flag, lambda: _characters(e, text), ())
            joined += [(e.ir.op("and", flag, t), character) for t, character in slots]
        has_begun = e.ir.op("or", has_begun, there)  # type: ignore[assignment]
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
    slots, done, parts = sequences.in_order(e, text), 0, list[Slot]()
    limit = number_of(e, most)
    for (there, character), flag in zip(slots, _matches(e, text, old), strict=True):
        may = e.ir.op("or", e.ir.op("lt", limit, 0), e.ir.op("lt", done, limit))
        parts.append((there, choose(e, e.ir.op("and", flag, may), new, character)))
        done = e.ir.op("or" if limit == 1 else "add", done, flag)  # type: ignore[assignment]
    return _join(e, "", FlatSequence(tuple, parts))


@handles(str.translate)
def _translate(e: Context, text: Value, table: Value) -> Value:
    one = partial(tabulate, e, str.translate)
    slots = sequences.in_order(e, text)
    if not is_constant(table := hashing.as_scalar(e, table, may_copy=True)):
        raise NotFlat("a translation that varies")
    return _join(
        e,
        "",
        FlatSequence(tuple, [(t, e.provided(t, partial(one, x, table), "")) for t, x in slots]),
    )


@handles(bytes.translate)
def _translate_bytes(e: Context, data: Value, table: Value) -> Value:
    if type(table) is not bytes or len(table) != 256 or not is_a(data, bytes):
        raise NotFlat("a translation that varies")
    one = partial(tabulate, e, table.__getitem__)
    slots = sequences.in_order(e, data)
    return sequence(e, bytes, [(t, e.provided(t, partial(one, x), 0)) for t, x in slots])


@handles(str.split)
def _split(e: Context, text: Value, separator: Value) -> Value:
    """If the separators are always in the same places, as between the rows of a board."""
    if is_scalar(text) or not (type(separator) is str and len(separator) == 1):
        return NotImplemented
    pieces = [list[Slot]()]
    for slot, flag in zip(sequences.in_order(e, text), _matches(e, text, separator), strict=True):
        if not isinstance(flag, int):
            return NotImplemented
        pieces += [[]] if flag else []
        pieces[-1] += [] if flag else [slot]
    return sequence(e, list, [(1, sequence(e, str, piece)) for piece in pieces])


@handles(str.startswith)
def _startswith(e: Context, text: Value, start: Value) -> Value:
    if not is_a(start, str):
        raise NotFlat("startswith with several texts")
    slots, wanted = (sequences.compacted(e, sequences.in_order(e, each)) for each in (text, start))
    return boolean(comparisons.starts_with(e, slots, wanted))


@handles(str.endswith)
def _endswith(e: Context, text: Value, end: Value) -> Value:
    return _startswith(e, *(sequences.sliced(e, each, None, None, -1) for each in (text, end)))


# Sets


def _operand(e: Context, items: Value, target: Value = None) -> Operand:
    """Python may stop reading these early, and changes `target` after each. Neither may show."""
    began_at, oldest, e.oldest_written = e.tick(), e.oldest_written, e.clock
    bits = members(e, items)
    has_written, e.oldest_written = e.oldest_written < began_at, min(oldest, e.oldest_written)
    if has_written or (items is not target and getattr(target, "read_at", 0) > began_at):
        raise NotFlat("a method of a set, with a generator that uses the set or changes something")
    return bits


def _set_methods(symbol: str, name: str) -> None:
    def pure(e: Context, first: Value, *others: Value) -> Value:
        bits = bits_of(e, first)
        for other in others:
            bits = hashing.combined(e, symbol, bits, _operand(e, other))
        return flat_set(e, base_of(class_of(first)), bits)

    def in_place(e: Context, target: Value, *others: Value) -> None:
        for other in others:
            hashing.change_set(e, target, symbol, _operand(e, other, target))

    handles(getattr(set, name), getattr(frozenset, name))(pure)
    handles(getattr(set, "update" if name == "union" else f"{name}_update"))(in_place)


_set_methods("|", "union")
_set_methods("&", "intersection")
_set_methods("-", "difference")
_set_methods("^", "symmetric_difference")


@handles(set.issubset, frozenset.issubset)
def _issubset(e: Context, a: Value, b: Value) -> Value:
    return boolean(e.ir.op("eq", hashing.combined(e, "-", _operand(e, a), _operand(e, b)), 0))


@handles(set.issuperset, frozenset.issuperset)
def _issuperset(e: Context, a: Value, b: Value) -> Value:
    return _issubset(e, b, a)


@handles(set.isdisjoint, frozenset.isdisjoint)
def _isdisjoint(e: Context, a: Value, b: Value) -> Value:
    return boolean(e.ir.op("eq", e.ir.op("and", members(e, a), _operand(e, b)), 0))


@handles(set.add)
def _add(e: Context, target: Value, member: Value) -> None:
    hashing.change_set(e, target, "|", hashing.singleton(e, member))


@handles(set.discard)
def _discard(e: Context, target: Value, member: Value) -> None:
    hashing.change_set(e, target, "-", hashing.singleton(e, member, is_kept=False))


@handles(set.remove)
def _remove_member(e: Context, target: Value, member: Value) -> None:
    e.fail_if(e.ir.negated(hashing.has_member(e, target, member)))
    _discard(e, target, member)


# Dicts

for kind in "keys", "values", "items":
    HANDLERS[getattr(dict, kind)] = lambda e, table, kind=kind: DictView(as_dict(e, table), kind)


@handles(dict.get)
def _get(e: Context, table: Value, key: Value, default: Value = None) -> Value:
    if is_scalar(table):
        key = hashing.as_scalar(e, key)
        if is_scalar(default):
            return tabulate(e, dict.get, table, key, default)
    return choose(e, *hashing.look_up(e, table, key), default)


@handles(dict.setdefault)
def _setdefault(e: Context, table: Value, key: Value, default: Value = None) -> Value:
    if not isinstance(table, FlatDict):
        raise NotFlat(SHARED)
    hashing.put(e, table, key, value := _get(e, table, key, default))
    return value


@handles(dict.pop)
def _pop_key(e: Context, table: Value, key: Value, default: Value = MISSING) -> Value:
    if not isinstance(table, FlatDict):
        raise NotFlat(SHARED)
    there, value = hashing.look_up(e, table, key)
    if default is MISSING:
        e.fail_if(e.ir.negated(there))
    hashing.remove_key(e, table, key)
    return value if default is MISSING else choose(e, there, value, default)
