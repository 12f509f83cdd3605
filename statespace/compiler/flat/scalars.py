"""Small unknown values. Python itself works out an operation on them, for each of their cases.

So such an operation means exactly what it does in Python, and costs at most a table look-up.
"""

from collections.abc import Callable, Sequence
from itertools import chain, product
from math import prod
from typing import Any

import numpy as np

from statespace.compiler.flat.context import Context
from statespace.compiler.flat.values import (
    Integer,
    NotFlat,
    OneOf,
    Value,
    classes_of,
    exact_key,
    integer,
    is_integer,
    is_scalar,
)
from statespace.compiler.ir.nodes import Node, Operand, high_of, low_of

MOST_CASES = 4096
LONGEST_TEXT = 20_000  # a loop may double a text in each turn, on a path that no state takes
RAISES = object()  # in place of the result for one case


@np.errstate(all="ignore")  # cases that no state has may overflow
def tabulate(e: Context, function: Callable[..., Any], *args: Value) -> Value:
    """Call a pure function on scalars, in every case. The cases that raise fail."""
    groups: dict[Node, list[int]] = {}
    given = list(args)
    if not all(map(is_scalar, args)):
        raise NotFlat("an operation on values that have too many cases")
    for at, arg in enumerate(args):
        if isinstance(arg, Integer | OneOf):
            given[at] = arg = _with_few_cases(e, arg)
        if isinstance(arg, Integer | OneOf):
            groups.setdefault(arg.node.root or arg.node, []).append(at)
    factors = [_cases(e, root, [given[at] for at in group]) for root, group in groups.items()]
    if prod(len(cases) for _, cases in factors) > MOST_CASES:
        raise NotFlat("an operation on values that have too many cases")
    index: Operand = 0
    for number, cases in factors:
        index = e.ir.op("add", e.ir.op("mul", index, len(cases)), number)
    places, results = list(chain.from_iterable(groups.values())), []
    for combination in product(*(cases for _, cases in factors)):
        for at, value in zip(places, chain.from_iterable(combination), strict=True):
            given[at] = value
        try:
            result = function(*given)
        except NotFlat:
            raise
        except Exception:
            result = RAISES
        is_too_long = type(result) in (str, bytes) and len(result) > LONGEST_TEXT
        results.append(RAISES if is_too_long else result)
    e.steps += len(results) // 4
    return picked(e, index, results)


def picked(e: Context, index: Operand, results: Sequence[Any]) -> Value:
    """The constant at an index, which is from 0 up."""
    if isinstance(index, int):
        return results[index] if results[index] is not RAISES else e.fail()
    results = results[index.low : index.high + 1]
    if any(result is RAISES for result in results):
        e.fail_if(e.ir.table(index, [int(result is RAISES) for result in results]))
        spare = next(result for result in results if result is not RAISES)
        results = [spare if result is RAISES else result for result in results]
    if (classes := set(map(type, results))) in ({int}, {bool}):
        return integer(e.ir.table(index, list(map(int, results))), classes == {bool})
    coding = Coding()
    return coding.decode(e.ir.table(index, list(map(coding.number, results))))


def _cases(e: Context, root: Node, scalars: list[Value]) -> tuple[Operand, list[tuple[Any, ...]]]:
    """What some functions of one root can be here, and the index of the case that they are in."""
    everything = range(root.low, root.high + 1)
    rows = list(zip(*(each.node.table or everything for each in scalars), strict=True))
    possible = e.conditions.possible(e.guard, root) if root.root else -1
    if not (kept := [row for at, row in enumerate(rows) if possible >> at & 1]):
        e.fail()
    numbers = {row: at for at, row in enumerate(dict.fromkeys(kept))}
    cases = [tuple(map(_case, scalars, row)) for row in numbers]
    return e.ir.table(root, [numbers.get(row, 0) for row in rows]), cases


def _case(scalar: Integer | OneOf, number: int) -> Any:
    return scalar.values[number] if isinstance(scalar, OneOf) else integer(number, scalar.is_bool)


def _with_few_cases(e: Context, scalar: Integer | OneOf) -> Value:
    if isinstance(scalar, OneOf) or scalar.node.root:
        return scalar
    return integer(narrowed(e, scalar.node, MOST_CASES // 4))


def narrowed(e: Context, value: Operand, most: int) -> Operand:
    """A value with at most so many cases. If it has more, it must be near those of the samples."""
    if high_of(value) - low_of(value) < most:
        return value
    seen = e.sampled(value)
    if not seen or (spread := max(seen) - min(seen)) >= most:
        raise NotFlat("an operation on a number that has too many cases")
    margin = min(spread // 2 + 2, (most - spread - 1) // 2)
    return limited(e, value, min(seen) - margin, max(seen) + margin)


def limited(e: Context, value: Operand, low: int, high: int) -> Operand:
    """A value that is known to be in a range, since the states fail for which it is not."""
    e.fail_if(e.ir.is_outside(value, low, high))
    return e.ir.within(value, low, high)


def number_of(e: Context, value: Value) -> Operand:
    """A value that is used as an index or a count."""
    if not is_integer(value):
        if not isinstance(value, int | np.integer | OneOf):
            raise NotFlat("a count or an index that is not an int")
        value = tabulate(e, _as_index, value)
    return value.node if isinstance(value, Integer) else int(value)


def _as_index(number: Any) -> int:
    return int(number) if isinstance(number, np.integer) else int.__index__(number)


class Coding:
    """One numbering for several scalars, so that they can share a node or a packed array."""

    def __init__(self, scalars: Sequence[Value] = ()) -> None:
        classes = set().union(*map(classes_of, scalars))
        self._is_bool = classes == {bool}
        self._is_numeric = all(map(is_integer, scalars)) and len(classes) == 1
        self._numbers: dict[object, int] = {}
        self._values: list[Any] = []
        self.low = self._high = 0
        if self._is_numeric:
            numbers = [each.node if isinstance(each, Integer) else int(each) for each in scalars]
            self.low, self._high = min(map(low_of, numbers)), max(map(high_of, numbers))
            self.low = 0 if 0 <= self.low <= self._high // 2 else self.low
            return
        # The longest list keeps its numbers, which are often those of the layout.
        for values in sorted(map(_all_cases, scalars), key=len, reverse=True):
            for value in values:
                self.number(value)

    @property
    def high(self) -> int:
        """The greatest code."""
        return self._high - self.low if self._is_numeric else len(self._values) - 1

    def number(self, constant: Any) -> int:
        number = self._numbers.setdefault(exact_key(constant), len(self._values))
        if number == len(self._values):
            self._values.append(constant)
            if number > MOST_CASES:
                raise NotFlat("a value that has too many cases")
        return number

    def encode(self, e: Context, scalar: Value) -> Operand:
        if self._is_numeric:
            return e.ir.op("sub", number_of(e, scalar), self.low)
        if not isinstance(scalar, Integer | OneOf):
            return self.number(scalar)
        node = scalar.node
        cases = (_case(scalar, number) for number in range(node.low, node.high + 1))
        return e.ir.table(node, list(map(self.number, cases)))

    def decode(self, code: Operand, e: Context | None = None) -> Value:
        if self._is_numeric:
            assert e
            return integer(e.ir.op("add", code, self.low), self._is_bool)
        return self._values[code] if isinstance(code, int) else OneOf(code, tuple(self._values))


def _all_cases(scalar: Value) -> Sequence[Any]:
    if isinstance(scalar, Integer):
        if scalar.node.high - scalar.node.low > MOST_CASES:
            raise NotFlat("a large number that is mixed with other values")
        return [_case(scalar, each) for each in range(scalar.node.low, scalar.node.high + 1)]
    return scalar.values if isinstance(scalar, OneOf) else [scalar]
