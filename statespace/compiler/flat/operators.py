"""Arithmetic, the operators of containers, and subscripts."""

import operator
import re
from collections import Counter
from types import MappingProxyType
from typing import Optional

import numpy as np

from statespace.compiler.flat import sequences
from statespace.compiler.flat.containers import (
    MUTABLE,
    SEQUENCES,
    SETS,
    as_sequence,
    base_of,
    bits_of,
    class_of,
    dense,
    flat_set,
    require_items_as_bytes,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.hashing import (
    as_scalar,
    change_set,
    combined,
    look_up,
    put,
    remove_key,
)
from statespace.compiler.flat.iteration import drained, one_by_one, special
from statespace.compiler.flat.merging import by_shape, choose
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.scalars import limited, narrowed, number_of
from statespace.compiler.flat.values import (
    SHARED,
    Alternatives,
    FlatDict,
    FlatSequence,
    FlatSet,
    HashOf,
    NotFlat,
    Placeholder,
    Slot,
    Symbolic,
    Value,
    classes_of,
    integer,
    is_a,
    is_array,
    is_constant,
    is_integer,
    is_scalar,
    listed_cases,
)
from statespace.compiler.ir.nodes import Node, Operand, high_of, is_long_division, low_of

NAMES = {
    **{"+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "/": "truediv"},
    **{"**": "pow", "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor"},
    "@": "matmul",
}
SUBSCRIPTED = (*SEQUENCES, dict, type, re.Match, MappingProxyType, type(Optional))
MIXING = {"+", "-", "*", "^"}  # hashes, into one that is as unknown as they are
LONGEST_SHIFT, MOST_REPEATS = 256, 64


class FlatSlice(Symbolic):
    def __init__(self, start: Value, stop: Value, step: Value = None) -> None:
        self.start, self.stop, self.step = start, stop, step


def binary(e: Context, symbol: str, a: Value, b: Value) -> Value:
    """The symbol of an augmented assignment ends in `=`."""
    return by_shape(e, lambda e, a, b: _binary(e, symbol, a, b), a, b)


def _binary(e: Context, symbol: str, a: Value, b: Value) -> Value:
    is_in_place, symbol = symbol.endswith("="), symbol.removesuffix("=")
    name, are_ints = NAMES[symbol], is_integer(a) and is_integer(b)
    if are_ints and (whole := _arithmetic(e, name, number_of(e, a), number_of(e, b))) is not None:
        return integer(whole, symbol in "&|^" and is_a(a, bool) and is_a(b, bool))
    if symbol in MIXING and all(is_integer(x) or isinstance(x, HashOf) for x in (a, b)):
        return HashOf(sequence(e, tuple, dense([Placeholder.NULL, symbol, a, b])))
    if is_array(a):
        return e.call(getattr(np.ndarray, f"__{'i' * is_in_place}{name}__"), a, b)
    if is_array(b) and not special(a, f"__{name}__"):
        return e.call(getattr(np.ndarray, f"__r{name}__"), b, a)
    if (result := _by_special_method(e, name, a, b, is_in_place)) is not NotImplemented:
        return result
    if is_in_place and any(hasattr(cls, f"__i{name}__") for cls in classes_of(a)):
        return _in_place(e, symbol, a, b)
    if is_a(a, *SETS) and is_a(b, *SETS) and symbol in "|&^-":
        return flat_set(e, base_of(class_of(a)), combined(e, symbol, bits_of(e, a), bits_of(e, b)))
    has_few_cases = is_scalar(a) and is_scalar(b) and (is_constant(a) or is_constant(b))
    for base in (tuple, list, str, bytes, bytearray) if not has_few_cases else ():
        if symbol == "+" and is_a(a, base) and is_a(b, base):
            return sequence(e, base, sequences.in_order(e, a) + sequences.in_order(e, b))
    for items, times in (a, b), (b, a):
        is_known = is_scalar(items) and is_constant(times)
        if symbol == "*" and is_integer(times) and is_a(items, tuple, list, str) and not is_known:
            return _repeated(e, items, number_of(e, times))
    return call_natively(e, getattr(operator, f"__{name}__"), [a, b], {})


def _by_special_method(e: Context, name: str, a: Value, b: Value, is_in_place: bool) -> Value:
    in_place, own = is_in_place and special(a, f"__i{name}__"), special(a, f"__{name}__")
    reflected = special(b, f"__r{name}__")
    reflected = reflected if reflected and classes_of(a) != classes_of(b) else None
    if reflected and (own or not is_integer(a)):
        raise NotFlat("an operator that either operand might supply")
    for method, args in (in_place, (a, b)), (own, (a, b)), (not own and reflected, (b, a)):
        if method and (result := e.call(method, *args)) is not NotImplemented:
            if _may_be(result, NotImplemented):
                raise NotFlat("an operator that is only sometimes implemented")
            return result
    return NotImplemented


def _may_be(value: Value, constant: object) -> bool:
    options = [x for _, x in value.options] if isinstance(value, Alternatives) else [value]
    return any(case is constant for option in options for case in listed_cases(option))


def _arithmetic(e: Context, name: str, a: Operand, b: Operand) -> Operand | None:
    ir = e.ir
    if name in ("add", "sub", "mul", "and", "or", "xor"):
        return ir.op(name, a, b)
    if name in ("floordiv", "mod"):
        e.fail_if(ir.op("eq", b, 0))
        result = ir.op(name, a, b)
        if isinstance(result, Node) and is_long_division(result.op, result.args) and not e.is_proof:
            raise NotFlat("dividing a number that needs more than a word")
        return result
    if name in ("lshift", "rshift"):
        places = limited(e, narrowed(e, b, LONGEST_SHIFT), 0, 8 * LONGEST_SHIFT)
        return ir.op("shl" if name == "lshift" else "shr", a, places)
    if name == "pow" and isinstance(b, int) and 0 <= b <= 4:
        return ir.chain("mul", [a] * b, 1)
    return None


def _in_place(e: Context, symbol: str, a: Value, b: Value) -> Value:
    is_bytes = is_a(b, bytes, bytearray)
    if isinstance(a, FlatSet) and is_a(b, *SETS) and symbol in "|&^-":
        change_set(e, a, symbol, bits_of(e, b))
    elif isinstance(a, FlatSequence) and symbol == "+" and (a.cls is not bytearray or is_bytes):
        extend(e, a, b)
    else:
        raise NotFlat(f"this use of {symbol}=")
    return a


def _repeated(e: Context, items: Value, times: Operand) -> Value:
    slots, times = sequences.in_order(e, items), narrowed(e, times, MOST_REPEATS)
    if high_of(times) * len(slots) > 4096:
        raise NotFlat("a sequence that is this long")
    rounds = (e.ir.op("lt", at, times) for at in range(high_of(times)))
    repeated = [(e.ir.op("and", t, there), item) for t in rounds for there, item in slots]
    return sequence(e, base_of(class_of(items)), repeated)


def extend(e: Context, target: FlatSequence, items: Value) -> None:
    if target.cls is bytearray:  # which takes all the items before it adds any
        items = drained(e, items)
    for there, item, is_unordered in one_by_one(e, items):
        sequences.append(e, target, _storable(e, target, item, there), there)
        target.is_unordered |= is_unordered


def _storable(e: Context, target: FlatSequence, item: Value, there: Operand = 1) -> Value:
    """A bytearray holds only bytes."""
    if target.cls is not bytearray:
        return item
    return e.provided(there, lambda: integer(limited(e, number_of(e, item), 0, 255)), 0)


def unary(e: Context, name: str, value: Value) -> Value:
    return by_shape(e, lambda e, value: _unary(e, name, value), value)


def _unary(e: Context, name: str, value: Value) -> Value:
    if is_integer(value):
        number = number_of(e, value)
        negative = e.ir.op("sub", -(name == "invert"), number)
        if name == "abs":
            magnitude = e.ir.select(e.ir.op("lt", number, 0), negative, number)
            return integer(e.ir.within(magnitude, 0, max(high_of(number), -low_of(number))))
        return integer(number if name == "pos" else negative)
    if method := special(value, f"__{name}__"):
        return e.call(method, value)
    return call_natively(e, getattr(operator, name), [value], {})


def subscript(e: Context, container: Value, key: Value) -> Value:
    if isinstance(key, FlatSlice):
        return by_shape(e, _slice_of, container, key.start, key.stop, key.step)
    return by_shape(e, _subscript, container, key)


def _slice_of(e: Context, container: Value, *ends: Value) -> Value:
    if is_array(container):
        return _subscript(e, container, FlatSlice(*ends))
    if special(container, "__getitem__"):
        raise NotFlat("a slice of an object")
    return sequences.sliced(e, container, *ends)


def _subscript(e: Context, container: Value, key: Value) -> Value:
    if method := special(container, "__getitem__"):
        return e.call(method, container, key)
    if isinstance(container, FlatDict):
        return _value_in(e, container, key)
    if isinstance(container, FlatSequence) and isinstance(key, slice):
        return sequences.sliced(e, container, key.start, key.stop, key.step)
    if isinstance(container, FlatSequence) or (is_a(container, *SEQUENCES) and _is_wide(key)):
        return sequences.item_at(e, container, key)
    if special(container, "__missing__") or not is_a(container, *SUBSCRIPTED):
        raise NotFlat(f"a subscript of a {class_of(container).__name__}")
    return call_natively(e, operator.getitem, [container, as_scalar(e, key)], {})


def _is_wide(key: Value) -> bool:
    return is_integer(key) and not is_constant(key) and not key.node.root


def _value_in(e: Context, table: FlatDict, key: Value) -> Value:
    there, value = look_up(e, table, key)
    if table.cls is Counter:
        return choose(e, there, value, 0)
    if table.factory is None or (there := e.settled(there)) == 1:
        e.fail_if(e.ir.negated(there))
        return value
    e.provided(e.ir.negated(there), lambda: put(e, table, key, e.call(table.factory)))
    return look_up(e, table, key)[1]


def store_item(e: Context, container: Value, key: Value, value: Value) -> None:
    def store(e: Context, target: Value) -> None:
        if method := special(target, "__setitem__"):
            e.call(method, target, key, value)
        elif isinstance(target, FlatDict):
            put(e, target, key, value)
        elif not (isinstance(target, FlatSequence) and issubclass(target.cls, MUTABLE)):
            raise NotFlat(SHARED)
        elif not isinstance(key, slice | FlatSlice):
            sequences.set_item(e, target, key, _storable(e, target, value))
        elif key.step is None and target.cls is list:
            new = sequences.in_order(e, drained(e, value))
            sequences.replace_slice(e, target, key.start, key.stop, new)
        else:
            if target.cls is bytearray:
                require_items_as_bytes(value)
            _overwrite(e, target, key, sequences.in_order(e, drained(e, value)))

    by_shape(e, store, container)


def _overwrite(e: Context, target: FlatSequence, key: Value, new: list[Slot]) -> None:
    """Assign to a slice whose places are known, and that gets one item for each."""
    old, ends = sequences.in_order(e, target), (key.start, key.stop, key.step)
    is_known = all(type(end) in (int, type(None)) for end in ends) and key.step != 0
    if not is_known or target.cls not in (list, bytearray) or any(t != 1 for t, _ in old + new):
        raise NotFlat("assigning to a slice with a step, or of bytes, whose places vary")
    if not new or len(places := range(len(old))[slice(*ends)]) != len(new):
        raise NotFlat("assigning to a slice with a step, or of bytes, that changes in length")
    for place, (_, item) in zip(places, new, strict=True):
        sequences.set_item(e, target, place, _storable(e, target, item))


def delete_item(e: Context, container: Value, key: Value) -> None:
    def delete(e: Context, target: Value) -> None:
        if isinstance(target, FlatDict):
            e.fail_if(e.ir.negated(look_up(e, target, key)[0]))
            remove_key(e, target, key)
        elif isinstance(target, FlatSequence) and isinstance(key, slice | FlatSlice):
            store_item(e, target, key, ())
        else:
            sequences.pop(e, as_sequence(e, target), key)

    by_shape(e, delete, container)
