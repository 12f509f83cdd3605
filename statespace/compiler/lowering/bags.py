"""Bags: lists, tuples and sets that the rules have just made, and that nothing else refers to.

A loop over a set may add to a bag, whose order is then unknown. The compiler keeps it virtual
for as long as the rules do only what needs no order. Any other use *publishes* it: it gets an
order, and is an ordinary object from then on. `runtime/order.py` has the other half.
"""

from attrs import evolve

from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.values import Form, Value, VirtualObject, Word, class_of

UNORDERED = at.UNORDERED << 4  # as a bit of a code


def new_bag(e: Emitter, fresh: Value, is_unordered: str = "false") -> Value:
    """A program that has no use for bags gets the object itself."""
    if not e.world.has_bags():
        return fresh
    e.set_field(e.word(fresh), at.CODE, e.select(is_unordered, at.BAG | UNORDERED, at.BAG))
    return VirtualObject(Form.BAG, (fresh,))


def inside(value: Value) -> Word | None:
    """The object, if this is a bag."""
    is_bag = isinstance(value, VirtualObject) and value.form is Form.BAG
    thing = value.parts[0] if isinstance(value, VirtualObject) and is_bag else None
    return thing if isinstance(thing, Word) else None


def peek(e: Emitter, value: Value) -> Value:
    """A value for an operation that does not depend on the order of its items, nor keeps it."""
    if not (thing := inside(value)):
        return value
    if class_of(thing) is set:
        return e.built(value)
    e.run("peek", thing)
    return Word(thing.register, evolve(thing.type, unordered=True))


def may_be_unordered(e: Emitter, value: Value) -> bool:
    if not (isinstance(value, Word) and e.world.has_sets()) or value.type.length in (0, 1):
        return False
    cls = value.type.cls
    varies = cls is None or (issubclass(cls, dict | at.Stream) and value.type.length is None)
    return varies or value.type.unordered


def is_unordered(e: Emitter, value: Value) -> str:
    """Whether the order of an object's items is unknown."""
    if not may_be_unordered(e, value):
        return "false"
    bits = e.math("and", e.field(e.word(value), at.CODE), at.HASHED | UNORDERED)
    return e.test("eq", bits, at.NO_CODE | UNORDERED)  # which a BAG passes too
