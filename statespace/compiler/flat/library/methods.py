"""The methods that change lists and deques, and those of sets and dicts."""

from collections import defaultdict, deque

from statespace.compiler.flat import hashing, operators, sequences
from statespace.compiler.flat.containers import (
    as_dict,
    base_of,
    bits_of,
    class_of,
    copied,
    flat_set,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.library.constructors import members
from statespace.compiler.flat.library.registry import HANDLERS, MISSING, handles
from statespace.compiler.flat.library.searching import matches
from statespace.compiler.flat.library.sorting import sorted_list
from statespace.compiler.flat.merging import choose
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.values import (
    SHARED,
    DictView,
    FlatDict,
    FlatSequence,
    NotFlat,
    Slot,
    Value,
    boolean,
    is_integer,
    is_scalar,
)
from statespace.compiler.ir.nodes import Operand


def _own(target: Value) -> FlatSequence:
    if not isinstance(target, FlatSequence):
        raise NotFlat(SHARED)
    return target


# Sequences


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
    slots, kept = sequences.in_order(e, target), list[Slot]()
    is_gone: Operand = 0
    for (there, each), flag in zip(slots, matches(e, target, item), strict=True):
        kept.append((e.ir.select(is_gone, there, e.ir.select(flag, 0, there)), each))
        is_gone = e.ir.op("or", is_gone, flag)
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
