"""The flat form's guard against aliases, which `lowering/aliasing.py` explains."""

from statespace.compiler.flat import objects
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.values import (
    Alternatives,
    FlatArray,
    FlatDict,
    FlatObject,
    FlatSequence,
    FlatSet,
    NotFlat,
    OneOf,
    Value,
    is_constant,
)
from statespace.compiler.ir.nodes import Operand
from statespace.compiler.lowering.aliasing import ALIASED, is_mutable, mutable_parts


def without_aliases(e: Context, value: Value) -> Value:
    """The value. If the class uses `deepcopy`, the states fail in which it has an alias."""
    met: dict[int, tuple[Operand, Value]] = {}  # the object is kept, so that its id stays its own

    def meet(there: Operand, thing: Value) -> None:
        before = met.get(id(thing), (0, thing))[0]
        e.fail_if(e.ir.op("and", before, there))
        met[id(thing)] = e.ir.op("or", before, there), thing

    def visit(there: Operand, thing: Value) -> None:
        inner: list[tuple[Operand, Value]] = []
        match thing:
            case Alternatives():
                inner = thing.options
            case OneOf():
                cases = ((at, case) for at, case in enumerate(thing.values) if mutable_parts(case))
                inner = [(e.ir.op("eq", thing.node, at), case) for at, case in cases]
            case FlatSequence():
                inner = thing.slots
            case FlatDict():
                inner = list(thing.slots.values())
            case FlatObject():
                inner = [(1, objects.read(e, cell)) for cell in thing.fields.values()]
        if isinstance(thing, FlatSet | FlatDict):
            members = thing.slots if isinstance(thing, FlatDict) else e.members
            if mutable_parts(tuple(members)):
                raise NotFlat(ALIASED)
        if is_constant(thing):
            for part in mutable_parts(thing):
                meet(there, part)
        elif isinstance(thing, FlatArray) or (hasattr(thing, "cls") and is_mutable(thing.cls)):
            meet(there, thing)
        for flag, part in inner:
            visit(e.ir.op("and", there, flag), part)

    if e.copies_deeply:
        visit(1, value)
    return value
