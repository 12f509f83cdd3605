"""Truth, equality, order and membership. Each gives a flag."""

import operator
from collections.abc import Hashable, Iterable
from contextlib import suppress
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np

from statespace.compiler.flat.containers import (
    SEQUENCES,
    SETS,
    as_dict,
    as_sequence,
    base_of,
    bits_of,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.hashing import as_scalar, combined, has_member, look_up, members_of
from statespace.compiler.flat.iteration import drained, special
from statespace.compiler.flat.merging import by_shape, in_each_case
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.scalars import MOST_CASES, limited, number_of, tabulate
from statespace.compiler.flat.sequences import compacted, count, in_order
from statespace.compiler.flat.values import (
    DictView,
    FlatArray,
    FlatDict,
    FlatIterator,
    FlatObject,
    FlatSequence,
    FlatSet,
    HashOf,
    Integer,
    NotFlat,
    OneOf,
    Slot,
    Value,
    Virtual,
    boolean,
    classes_of,
    integer,
    is_a,
    is_array,
    is_constant,
    is_integer,
    is_scalar,
    listed_cases,
)
from statespace.compiler.ir.nodes import Operand
from statespace.compiler.lowering import classes

RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
PLAIN = (*SEQUENCES, *SETS, dict, int, float, complex, type(None))  # none equals another's kind
COMPARABLE = [SETS, *((base,) for base in (*SEQUENCES, dict))]
FEW_TEXTS, FEW_ITEMS, FEW_KEYS = 8, 16, 100


def truth(e: Context, value: Value) -> Operand:
    if type(value) is bool:
        return int(value)
    if isinstance(value, Integer):
        return e.ir.nonzero(value.node)
    return number_of(e, by_shape(e, _truth, value))


def _truth(e: Context, value: Value) -> Value:
    if method := special(value, "__bool__"):
        return _as_bool(e.call(method, value))
    if special(value, "__len__"):
        return boolean(truth(e, _length(e, value)))
    if is_scalar(value):
        return tabulate(e, bool, value)
    if isinstance(value, FlatSet):
        return boolean(e.ir.nonzero(bits_of(e, value)))
    if isinstance(value, FlatSequence | FlatDict | DictView):
        return boolean(e.ir.any(there for there, _ in _held(e, value)))
    if isinstance(value, HashOf):
        raise NotFlat("the truth of a hash")
    return True


def _held(e: Context, value: Value) -> list[Slot]:
    """A subclass's `__iter__` has no say in the length of a sequence, nor in what it contains."""
    is_subclass = is_a(value, *SEQUENCES) and special(value, "__iter__")
    return (as_sequence if is_subclass else drained)(e, value).slots


def _as_bool(result: Value) -> Value:
    if not is_a(result, bool):
        raise NotFlat("a comparison or a __bool__ that does not give a bool")
    return result


def length(e: Context, value: Value) -> Value:
    return by_shape(e, _length, value)


def _length(e: Context, value: Value) -> Value:
    if method := special(value, "__len__"):
        if not is_integer(size := e.call(method, value)):
            raise NotFlat("a __len__ that does not give an int")
        e.fail_if(e.ir.op("lt", number := number_of(e, size), 0))
        return integer(number)
    if is_scalar(value):
        return tabulate(e, len, value)
    if isinstance(value, FlatSet):
        return integer(e.ir.op("popcount", bits_of(e, value)))
    if isinstance(value, FlatSequence | FlatDict | DictView):
        return integer(count(e, _held(e, value)))
    return e.fail()


def identical(e: Context, a: Value, b: Value) -> Value:
    """`a is b`, where that does not depend on how Python happens to share equal values."""
    if a is b:
        return True
    _require_known_identity(a, b)
    if is_constant(a) and is_constant(b) and (type(a) is not type(b) or _is_unique(a)):
        return False
    if any(is_constant(each) and _is_unique(each) for each in (a, b)):
        is_wide = any(isinstance(each, Integer) and not each.is_bool for each in (a, b))
        return is_scalar(a) and is_scalar(b) and not is_wide and tabulate(e, operator.is_, a, b)
    if all(isinstance(each, OneOf) and all(map(_is_unique, each.values)) for each in (a, b)):
        return tabulate(e, operator.is_, a, b)
    if all(isinstance(each, Virtual) and each.born for each in (a, b)):
        return False
    if any(isinstance(each, FlatArray) and each.memory.born for each in (a, b)):
        return False
    raise NotFlat("`is` between values that may only be equal")


def _require_known_identity(a: Value, b: Value) -> None:
    """An object that was unpacked from a state is a copy, and Python's may be any of its class."""
    for one, other in (a, b), (b, a):
        is_unpacked = isinstance(one, FlatObject) and not one.born
        if is_unpacked and a is not b and is_a(other, one.cls) and not getattr(other, "born", None):
            raise NotFlat(
                f"asking whether two of {one.cls.__name__} are one object; give it __eq__"
            )


def _is_unique(constant: Any) -> bool:
    """Whether nothing else equals it."""
    cls = type(constant)
    is_enum = any(base.__name__ == "Enum" for base in cls.__mro__)
    return cls is bool or is_enum or classes.lookup(cls, "__eq__")[0] in (object, type(None))


def equal(e: Context, a: Value, b: Value) -> Operand:
    """As for the items of a container, where each object equals itself."""
    return 1 if a is b else truth(e, compare(e, "eq", a, b))


def less(e: Context, a: Value, b: Value) -> Operand:
    return truth(e, compare(e, "lt", a, b))


def compare(e: Context, relation: str, a: Value, b: Value) -> Value:
    if is_integer(a) and is_integer(b):
        return boolean(_ordered(e, relation, number_of(e, a), number_of(e, b)))
    return by_shape(e, lambda e, a, b: _compare(e, relation, a, b), a, b)


def _ordered(e: Context, relation: str, a: Operand, b: Operand) -> Operand:
    a, b = (b, a) if relation in ("gt", "le") else (a, b)
    flag = e.ir.op("eq" if relation in ("eq", "ne") else "lt", a, b)
    return e.ir.negated(flag) if relation in ("ne", "le", "ge") else flag


def _compare(e: Context, relation: str, a: Value, b: Value) -> Value:
    if is_integer(a) and is_integer(b):
        return compare(e, relation, a, b)
    if isinstance(a, HashOf) and isinstance(b, HashOf) and relation in ("eq", "ne"):
        return boolean(_ordered(e, relation, _have_same_hash(e, a, b), 1))
    if is_array(a):
        return e.call(getattr(np.ndarray, f"__{relation}__"), a, b)
    if is_array(b) and not special(a, f"__{relation}__"):
        return _compare(e, MIRRORED[relation], b, a)
    if is_scalar(a) and is_scalar(b):
        return _compare_scalars(e, relation, a, b)
    if (result := _by_special_method(e, relation, a, b)) is not NotImplemented:
        return result
    if relation == "ne":
        return boolean(e.ir.negated(truth(e, _compare_as_built_ins(e, "eq", a, b))))
    return _compare_as_built_ins(e, relation, a, b)


def _compare_as_built_ins(e: Context, relation: str, a: Value, b: Value) -> Value:
    if is_a(a, *SETS) and is_a(b, *SETS):
        relation, x, y = _ascending(relation, bits_of(e, a), bits_of(e, b))
        is_subset, is_same = e.ir.op("eq", combined(e, "-", x, y), 0), e.ir.op("eq", x, y)
        is_proper = e.ir.op("and", is_subset, e.ir.negated(is_same))
        return boolean({"eq": is_same, "le": is_subset, "lt": is_proper}[relation])
    bases = {base_of(cls) for cls in classes_of(a) | classes_of(b)}
    if bases == {range} and relation != "eq":
        e.fail()
    if len(bases) == 1 and bases <= {*SEQUENCES}:
        return boolean(_compare_sequences(e, relation, in_order(e, a), in_order(e, b)))
    are_listed = not any(isinstance(each, OneOf) for each in (a, b))
    if relation == "eq" and classes_of(a) | classes_of(b) == {dict} and are_listed:
        return boolean(_have_same_entries(e, as_dict(e, a).slots, as_dict(e, b).slots))
    is_apart = all(
        is_a(x, *PLAIN) or isinstance(x, FlatObject) or _is_never_equal(x) for x in (a, b)
    )
    if relation == "eq" and is_apart and bases not in ({dict}, {bytes, bytearray}):
        _require_known_identity(a, b)
        return a is b
    return call_natively(e, getattr(operator, relation), [a, b], {})


def _ascending(relation: str, a: Operand, b: Operand) -> tuple[str, Operand, Operand]:
    """The same comparison, without `>` or `>=`."""
    return (MIRRORED[relation], b, a) if relation in ("gt", "ge") else (relation, a, b)


def _have_same_entries(e: Context, a: dict[Hashable, Slot], b: dict[Hashable, Slot]) -> Operand:
    ir, flags = e.ir, []
    for key in a | b:
        (t, x), (u, y) = a.get(key, (0, None)), b.get(key, (0, None))
        are_equal = e.provided(both := ir.op("and", t, u), lambda: equal(e, x, y), 0)
        flags.append(ir.select(both, are_equal, ir.op("eq", t, u)))
    return ir.all(flags)


def _have_same_hash(e: Context, a: HashOf, b: HashOf) -> Operand:
    """Equal values do. Others may or may not."""
    are_equal = equal(e, a.hashed, b.hashed)
    if e.is_proof:
        e.samples.columns[collide := e.ir.input(1)] = [0] * e.samples.count
        return e.ir.op("or", are_equal, collide)
    e.fail_if(e.ir.negated(are_equal))
    return 1


def _is_never_equal(value: Value) -> bool:
    return is_scalar(value) and not is_integer(value) and all(map(_is_unique, listed_cases(value)))


def _by_special_method(e: Context, relation: str, a: Value, b: Value) -> Value:
    """The answer of a game's own method, unless Python would ask a built-in one before it."""
    first, second = (a, relation, b), (b, MIRRORED[relation], a)
    if classes_of(a) != classes_of(b) and is_a(b, *classes_of(a)):  # a subclass is asked first
        first, second = second, first
    for owner, name, other in first, second:
        method = special(owner, f"__{name}__")
        if is_negated := name == "ne" and not method and not is_a(owner, *PLAIN):
            method = special(owner, "__eq__")  # as `object.__ne__` does
        if method and (result := e.call(method, owner, other)) is not NotImplemented:
            result = _implemented(result)
            return boolean(e.ir.negated(truth(e, result))) if is_negated else result
        if not method and any(is_a(a, *kind) and is_a(b, *kind) for kind in COMPARABLE):
            break
    return NotImplemented


def _implemented(result: Value) -> Value:
    if not is_scalar(result) or any(case is NotImplemented for case in listed_cases(result)):
        raise NotFlat("a comparison that does not give a bool")
    return result


def _compare_scalars(e: Context, relation: str, a: Value, b: Value) -> Value:
    """Two lists of many cases are numbered alike, rather than tried in all pairs."""
    if relation not in ("eq", "ne"):
        return tabulate(e, getattr(operator, relation), a, b)
    are_apart = isinstance(a, OneOf) and isinstance(b, OneOf) and a.node.root is not b.node.root
    if are_apart and all(map(_is_plain, (*a.values, *b.values))):
        numbers: dict[Hashable, int] = {}
        x, y = (tabulate(e, lambda v: numbers.setdefault(v, len(numbers)), s) for s in (a, b))
        return compare(e, relation, x, y)
    for number, other in (a, b), (b, a):
        is_no_number = is_a(other, str, tuple, type(None)) and not special(other, "__eq__")
        if isinstance(number, Integer) and is_no_number:
            return relation == "ne"
    return tabulate(e, getattr(operator, relation), a, b)


def _is_plain(constant: Any) -> bool:
    return classes.is_plain(constant) and constant == constant  # which NaN is not


def _compare_sequences(e: Context, relation: str, a: list[Slot], b: list[Slot]) -> Operand:
    """The first items that differ decide, or else the lengths."""
    if _are_sorted_alike(a, b):
        masks = (e.ir.assemble(enumerate(there for there, _ in slots)) for slots in (a, b))
        return _compare_subsets(e, *_ascending(relation, *masks))
    ir, result = e.ir, _ordered(e, relation, count(e, a), count(e, b))
    if not (a and b) or (relation == "eq" and result == 0):
        return result
    for (t, x), (u, y) in reversed(list(zip(compacted(e, a), compacted(e, b), strict=False))):
        both = ir.op("and", t, u)
        differ = ir.op("and", both, ir.negated(e.provided(both, lambda: equal(e, x, y), 0)))
        decided = (
            0 if relation == "eq" else e.provided(differ, lambda: _decides(e, relation, x, y), 0)
        )
        result = ir.select(differ, decided, result)
    return result


def _decides(e: Context, relation: str, a: Value, b: Value) -> Operand:
    """For two items that differ. Python gives their own answer as that of the sequences."""
    if is_integer(a) and is_integer(b):
        return less(e, b, a) if relation in ("gt", "ge") else less(e, a, b)
    return truth(e, _as_bool(compare(e, relation, a, b)))


def _are_sorted_alike(a: list[Slot], b: list[Slot]) -> bool:
    """Whether both pick from the same ascending constants, as two sorted sets do."""
    items = [item for _, item in a]
    if len(a) != len(b) or any(
        x is not y and not classes.is_same(x, y) for x, (_, y) in zip(items, b, strict=True)
    ):
        return False
    with suppress(TypeError):
        return all(map(classes.is_plain, items)) and all(
            x < y and not isinstance(x, frozenset) for x, y in pairwise(items)
        )
    return False


def _compare_subsets(e: Context, relation: str, a: Operand, b: Operand) -> Operand:
    """At the first member that only one has, that one is less, unless the other has ended."""
    ir, differ = e.ir, e.ir.op("xor", a, b)
    if relation == "eq":
        return ir.op("eq", differ, 0)
    from_first = ir.op("or", differ, ir.op("sub", 0, differ))
    has_first = ir.nonzero(ir.op("and", a, ir.op("and", differ, ir.op("sub", 0, differ))))
    rest_of_a, rest_of_b = (ir.nonzero(ir.op("and", each, from_first)) for each in (a, b))
    is_less = ir.select(has_first, rest_of_b, ir.op("and", rest_of_b, ir.negated(rest_of_a)))
    return is_less if relation == "lt" else ir.op("or", is_less, ir.op("eq", differ, 0))


def contains(e: Context, container: Value, item: Value) -> Value:
    return by_shape(e, _contains, container, item)


def _contains(e: Context, container: Value, item: Value) -> Value:
    if method := special(container, "__contains__"):
        return boolean(truth(e, e.call(method, container, item)))
    if keys := _few_keys(e, container, item):
        return boolean(_is_among(e, keys, item))
    if is_a(container, *SETS) and not is_constant(container):
        return boolean(has_member(e, container, item))
    if isinstance(container, DictView) and container.kind == "keys":
        container = container.owner
    if isinstance(container, FlatDict):
        return boolean(look_up(e, container, item)[0])
    if type(container) is range and container.step == 1 and is_integer(item):
        outside = e.ir.is_outside(number_of(e, item), container.start, container.stop - 1)
        return boolean(e.ir.negated(outside))
    is_wide = isinstance(item, Integer) and not item.node.root
    compares_items = is_a(container, tuple, list) and (is_wide or not is_scalar(item))
    if is_scalar(container) and not compares_items:
        return tabulate(e, operator.contains, container, as_scalar(e, item))
    if _is_worth_a_table(container, item):
        with suppress(NotFlat):
            return tabulate(e, operator.contains, container, as_scalar(e, item))
    if isinstance(container, FlatIterator):
        return e.call(_occurs, container, item)
    if is_a(container, str):
        return _has_text(e, container, as_scalar(e, item))
    if is_a(container, bytes, bytearray):
        item = integer(limited(e, number_of(e, item), 0, 255))
    return boolean(_is_among(e, _held(e, container), item))


def _is_worth_a_table(container: Value, item: Value) -> bool:
    """Whether a tuple such as a cell is sought in a long constant list, such as of the walls."""
    is_long = type(container) in (tuple, list) and len(container) > FEW_ITEMS
    is_small = isinstance(item, FlatSequence) and 0 < _plain_cases(item) <= MOST_CASES
    return is_long and is_small and all(map(_is_plain, container))


def _is_among(e: Context, slots: list[Slot], item: Value) -> Operand:
    return e.ir.any(
        e.ir.op("and", t, e.provided(t, lambda: equal(e, x, item), 0)) for t, x in slots
    )


def _few_keys(e: Context, container: Value, item: Value) -> list[Slot]:
    """A whole board has too many cases to be looked up, but it can be compared with a few goals."""
    if not isinstance(item, FlatSequence) or _plain_cases(item) <= MOST_CASES:
        return []
    keys: list[Slot] = []
    if isinstance(container, FlatSet):
        keys = members_of(e, container)
    elif type(container) in (set, frozenset, dict) and len(container) <= FEW_KEYS:
        keys = [(1, key) for key in container]
    return keys if len(keys) <= FEW_KEYS and all(_is_plain(key) for _, key in keys) else []


def _plain_cases(value: Value) -> int:
    """At most how many things a value can be; or 0 unless its hash surely agrees with `==`."""
    if isinstance(value, Integer):
        return value.node.high - value.node.low + 1
    if isinstance(value, FlatSequence):
        owners = {classes.lookup(value.cls, name)[0] for name in ("__eq__", "__hash__")}
        is_usual = owners <= {tuple, str, bytes}
        return is_usual * prod(_plain_cases(item) for _, item in value.slots)
    cases = listed_cases(value)
    return len(cases) if all(map(_is_plain, cases)) else 0


def _occurs(items: Iterable[object], wanted: object) -> bool:
    return any(item == wanted for item in items)


def _has_text(e: Context, text: Value, part: Value) -> Value:
    if not is_a(part, str):
        e.fail()
    if isinstance(part, OneOf) and len(part.values) <= FEW_TEXTS:
        options = [(e.ir.op("eq", part.node, at), each) for at, each in enumerate(part.values)]
        return in_each_case(e, options, lambda each: _has_text(e, text, each))
    slots, wanted = compacted(e, in_order(e, text)), as_sequence(e, part).slots
    return boolean(e.ir.any(starts_with(e, slots[at:], wanted) for at in range(len(slots) + 1)))


def starts_with(e: Context, slots: list[Slot], wanted: list[Slot]) -> Operand:
    """Both must be compacted, and hold characters."""
    ir = e.ir
    matches = [
        ir.op("and", t, equal(e, x, y)) for (t, x), (_, y) in zip(slots, wanted, strict=False)
    ]
    padded = zip([*matches, *[0] * len(wanted)], wanted, strict=False)
    return ir.all(ir.select(there, match, 1) for match, (there, _) in padded)
