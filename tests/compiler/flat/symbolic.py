"""Evaluate a plain function on unknown arguments, and read its result off for each case."""

from collections import Counter, defaultdict

import numpy as np

from statespace.compiler.flat import packing
from statespace.compiler.flat.calls import Caller
from statespace.compiler.flat.containers import built
from statespace.compiler.flat.context import Context, deep_recursion
from statespace.compiler.flat.merging import load
from statespace.compiler.flat.values import (
    Alternatives,
    FlatArray,
    FlatDict,
    FlatObject,
    FlatSequence,
    FlatSet,
    Integer,
    NotFlat,
    OneOf,
    PathEnds,
    Placeholder,
    Symbolic,
)
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.lowering.parts import instance

FAILED = object()


@deep_recursion()
def flat_results(function, part, cases, is_only_form=False):
    """What the flat form gives for each case, or `FAILED`; or None if there is no flat form."""
    ir = Builder()
    source = ir.input((1 << part.width) - 1)
    e = Context(ir, Interpreter({source: list(map(part.number, cases))}))
    e.is_only_form = is_only_form
    e.copies_deeply = True
    Caller(e, None)
    try:
        arguments = packing.read(e, part, source)
        result = e.call(function, *(value for _, value in arguments.slots))
        failed = e.samples[e.failed]
        return [FAILED if failed[at] else real(e, result, at) for at in range(len(cases))]
    except (NotFlat, PathEnds, TooManyNodes):
        return None


def real(e, value, at):
    """The object that a value stands for in one sample."""
    if not isinstance(value, Symbolic):
        return value
    if getattr(value, "is_unordered", False):
        raise NotFlat
    match value:
        case Integer(node, is_bool):
            return (bool if is_bool else int)(e.samples[node][at])
        case OneOf(node, values):
            return values[e.samples[node][at]]
        case Alternatives(options):
            return real(e, next(x for holds, x in options if e.samples[holds][at]), at)
        case FlatSequence(cls, slots) if cls is not range:
            return built(cls, [real(e, x, at) for there, x in slots if e.samples[there][at]])
        case FlatArray(memory, places, dtype, present):
            rows = places[[bool(e.samples[there][at]) for there in present]] if present else places
            items = [real(e, memory.slots[place][1], at) for place in rows.flat]
            return np.array(items, dtype).reshape(rows.shape)
        case FlatSet(cls, bits):
            return built(
                cls, (m for bit, m in enumerate(e.members) if e.samples[bits][at] >> bit & 1)
            )
        case FlatDict(cls, slots):
            table = {key: real(e, x, at) for key, (t, x) in slots.items() if e.samples[t][at]}
            return (
                defaultdict(None, table)
                if cls is defaultdict
                else (Counter if cls is Counter else dict)(table)
            )
        case FlatObject(cls, fields):
            values = {name: real(e, load(e, cell), at) for name, cell in fields.items()}
            values = {name: x for name, x in values.items() if x is not Placeholder.UNBOUND}
            return instance(cls, list(values), (), list(values.values()))
    raise NotFlat
