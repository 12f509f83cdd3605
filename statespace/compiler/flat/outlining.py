"""A call that has no flat form, such as a flood fill, is left to the general form.

Its arguments and its result are packed like states. So one loop does not cost a rule its speed.
"""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from types import FunctionType
from typing import Any, NamedTuple

from statespace.compiler.flat import packing
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import special
from statespace.compiler.flat.merging import load
from statespace.compiler.flat.values import (
    FlatObject,
    FlatSequence,
    FlatSet,
    Integer,
    NotFlat,
    OneOf,
    Placeholder,
    Value,
    is_constant,
)
from statespace.compiler.ir.interpreter import Callee
from statespace.compiler.ir.nodes import ones_of
from statespace.compiler.lowering.parts import Choice, Fixed, Mask, Part, Record, Span

WIDEST_ARGUMENTS, WIDEST_RESULT = 1024, 128  # bits
NODES_PER_STEP, FEW_NODES = 12, 600  # a call that unrolls into more is better left as it is
FAILED = 1  # the lowest bit of what a call gives


class GeneralCall(NamedTuple):
    function: FunctionType
    arguments: Record
    result: Part


class Outliner:
    """`part_for` chooses a layout that covers some values, or raises `NotFlat`."""

    def __init__(self, part_for: Callable[[Sequence[Any]], Part], masks: Sequence[Mask]) -> None:
        self._part_for, self._masks = part_for, masks
        self.calls: list[GeneralCall] = []
        self.callees: list[Callee] = []  # the same calls, as Python makes them
        self._given_up: set[FunctionType] = set()

    def call(
        self, e: Context, function: FunctionType, args: Sequence[Value], inline: Callable[[], Value]
    ) -> Value:
        """Inline a function if that pays. Its arguments cannot change, so it is safe to try."""
        if function.__code__.co_flags & inspect.CO_GENERATOR or not all(map(_is_packable, args)):
            return inline()
        failed, size, work, problem = e.failed, e.ir.size, e.work, None
        if function not in self._given_up:
            try:
                result = inline()
                if (
                    e.ir.size - size
                    <= FEW_NODES + NODES_PER_STEP * (e.work - work) / (e.share() or 1)
                    or not e.share()
                ):
                    return result
            except NotFlat as cause:
                problem = cause
        failed_inline, e.failed = e.failed, failed
        with suppress(NotFlat):
            outlined = self._outline(e, function, args)
            self._given_up.add(function)
            return outlined
        if function in self._given_up:
            return inline()
        if problem:
            raise problem
        e.failed = failed_inline
        return result

    def _outline(self, e: Context, function: FunctionType, args: Sequence[Value]) -> Value:
        met = set[type]()  # the classes of the objects among the arguments
        arguments = Record(tuple, tuple(self._part_of(e, arg, met) for arg in args))
        number = packing.packed(e, arguments, FlatSequence(tuple, [(1, arg) for arg in args]))
        results = []
        for sample in dict.fromkeys(e.sampled(number)):
            with suppress(Exception):
                results.append(function(*arguments.value_of(sample)))
        if not results or arguments.width > WIDEST_ARGUMENTS:
            raise NotFlat("a call that no sample makes")
        if (result := self._part_for(results)).width > WIDEST_RESULT:
            raise NotFlat("a call whose result is large")
        self.calls.append(GeneralCall(function, arguments, result))
        self.callees.append(cache(partial(_in_python, self.calls[-1])))
        guard = e.conditions.flag(e.guard)
        given = e.ir.call(len(self.calls) - 1, guard, number, (2 << result.width) - 1)
        e.fail_if(e.ir.field(given, 0, 1))
        return packing.read(e, result, e.ir.field(given, 1, result.width))

    def _part_of(self, e: Context, value: Value, met: set[type]) -> Part:
        match value:
            case Integer(node, False):
                return Span(node.low, (node.high - node.low).bit_length())
            case Integer():
                return Choice((False, True))
            case OneOf(_, values) if all(type(each).__hash__ for each in values):
                return Choice(values)
            case FlatSet(cls, bits):
                members = {m for at, m in enumerate(e.members) if ones_of(bits) >> at & 1}
                for mask in self._masks:  # the general form has a bit for each of its members
                    if members <= set(mask.members):
                        return Mask(mask.members, cls)
            case FlatSequence(cls, slots, False) if issubclass(cls, tuple):
                return Record(cls, tuple(self._part_of(e, item, met) for _, item in slots))
            case FlatObject(cls, fields):
                if cls in met and not special(value, "__eq__"):
                    raise NotFlat("two objects that may be one, which packing would not keep")
                met.add(cls)
                parts = tuple(self._part_of(e, load(e, cell), met) for cell in fields.values())
                return Record(cls, parts, tuple(fields))
            case _ if is_constant(value) and value is not Placeholder.UNBOUND:
                return Fixed(value)
        raise NotFlat("an argument that does not pack")


def _is_packable(value: Value) -> bool:
    if isinstance(value, FlatSequence):
        return not value.born and all(t == 1 and _is_packable(item) for t, item in value.slots)
    if isinstance(value, FlatSet | FlatObject):
        return not value.born
    return isinstance(value, Integer | OneOf) or is_constant(value)


def _in_python(call: GeneralCall, number: int) -> int:
    try:
        return call.result.number(call.function(*call.arguments.value_of(number))) << 1
    except Exception:
        return FAILED
