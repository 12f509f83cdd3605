"""`min`, `max` and `sorted`."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from statespace.compiler.flat.comparisons import compare, less, truth
from statespace.compiler.flat.containers import class_of, dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import drained, one_by_one
from statespace.compiler.flat.library.registry import HANDLERS, MISSING, handles
from statespace.compiler.flat.merging import choose
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.values import (
    SET_ORDER,
    FlatSequence,
    NotFlat,
    OneOf,
    Value,
    is_a,
    is_constant,
    is_scalar,
)
from statespace.compiler.ir.nodes import Operand

LONGEST_SORT = 20
RELATIONS = "eq", "lt", "gt"  # those that sorting, `min` and `max` may ask


def _keyed(e: Context, source: Value, key: Value) -> Iterator[tuple[Operand, Value, Value]]:
    """Each item with its key. If they come from a set, a tie must not be able to show."""
    items, is_unordered = [], False
    for t, x, from_set in one_by_one(e, source):
        if from_set and key is not None:
            raise NotFlat(SET_ORDER)
        is_unordered |= from_set
        items.append(x)
        yield t, x, x if key is None else e.provided(t, lambda: e.call(key, x), x)
    if is_unordered and not _has_total_order(items):
        raise NotFlat(SET_ORDER)


def _has_total_order(items: list[Value]) -> bool:
    """Whether any two of these are ordered, or else cannot be told apart."""
    cases = [
        case for item in items for case in (item.values if isinstance(item, OneOf) else [item])
    ]
    if not all(is_scalar(case) or isinstance(case, FlatSequence) for case in cases):
        return False
    cls, *others = {class_of(case) for case in cases} or {int}
    is_tuple = all(getattr(cls, f"__{r}__") is getattr(tuple, f"__{r}__") for r in RELATIONS)
    if others or not is_tuple:
        return not others and (cls in (int, bool, str) or issubclass(cls, np.integer))
    rows = [dense(case) if is_constant(case) else case.slots for case in cases]
    if any(there != 1 for row in rows for there, _ in row):
        return False
    columns = itertools.zip_longest(*rows)
    return all(_has_total_order([slot[1] for slot in column if slot]) for column in columns)


def _extreme(relation: str) -> Callable[..., Value]:
    def handler(e: Context, *args: Value, key: Value = None, default: Value = MISSING) -> Value:
        rows = _keyed(e, args[0] if len(args) == 1 else sequence(e, tuple, dense(args)), key)
        seen, best, best_key = next(rows, (0, None, None))
        for there, item, rank in rows:
            both = e.ir.op("and", seen, there)
            is_better = e.provided(both, lambda: truth(e, compare(e, relation, rank, best_key)), 0)
            takes = e.ir.op("and", there, e.ir.select(seen, is_better, 1))
            best, best_key = choose(e, takes, item, best), choose(e, takes, rank, best_key)
            seen = e.ir.op("or", seen, there)
        if default is MISSING:
            e.fail_if(e.ir.negated(seen))
        return best if default is MISSING else choose(e, seen, best, default)

    return handler


HANDLERS[min], HANDLERS[max] = _extreme("lt"), _extreme("gt")


def _head(rank: Value) -> Value:
    """A tuple's first item. If those are known and differ, as a dict's keys do, they decide."""
    slots = (
        rank.slots if isinstance(rank, FlatSequence) else dense(rank) if type(rank) is tuple else []
    )
    return slots[0][1] if slots and slots[0][0] == 1 and is_a(rank, tuple) else None


@handles(sorted)
def sorted_list(
    e: Context, source: Value, /, *, key: Value = None, reverse: Value = False
) -> Value:
    """Known keys are sorted now. Others go through a sorting network, which is stable too."""
    if not is_constant(reverse):
        raise NotFlat("a sort whose direction varies")
    rows = list(_keyed(e, drained(e, source), key))
    if not _has_total_order([rank for _, _, rank in rows]):
        raise NotFlat("sorting something else than ints, strings or tuples of them")
    heads = [_head(rank) for _, _, rank in rows]
    if all(type(head) in (int, str, tuple) for head in heads) and len(set(heads)) == len(heads):
        rows = [(there, item, head) for (there, item, _), head in zip(rows, heads, strict=True)]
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
