"""What happens while compiling: constants, unrolling, and values that are left unbuilt."""

from collections.abc import Hashable
from typing import Any

from statespace.compiler.lowering import bags, iteration, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.primitives.defining import gives, known_value, primitive
from statespace.compiler.lowering.values import (
    ABSENT,
    Const,
    Form,
    Static,
    Type,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    dict_of,
    shape_of,
    tuple_of,
    type_of,
)
from statespace.frontend.control_flow import control_flow


@gives(bool)
def is_known(e: Emitter, value: Value) -> Value:
    return Const(isinstance(value, Const))


@gives(bool)
def is_unrolled(e: Emitter, parts: Value) -> Value:
    """Whether `each` can take these."""
    known = type_of(shape_of(parts)).length
    return Const(class_of(parts) is tuple and known is not None and known <= 8)


@gives(bool)
def is_unbuilt(e: Emitter, value: Value) -> Value:
    return Const(not isinstance(value, Word))


@primitive
def varying(e: Emitter, args: Value) -> Value:
    """A call's arguments, as the key under which its result is remembered."""
    return e.built(args) if isinstance(args, Const) else args


@gives(bool)
def is_object(e: Emitter, value: Value) -> Value:
    return Const(not isinstance(value, Static))


@primitive
def compute(e: Emitter, function: Value, *args: Value) -> Value:
    """Run one of the library's own functions now, on constants."""
    key: Hashable = (function, *args)
    try:
        return e.program.constant(key, lambda: known_value(function)(*map(known_value, args)))
    except (TypeError, ValueError) as problem:  # a malformed format, say, on a path seldom taken
        raise Unsupported(f"a call that raises {problem!r}") from None


@gives(tuple)
def each(e: Emitter, function: Value, *sources: Value) -> Value:
    """`tuple(map(function, *sources))`, with a copy of the code for each item."""
    columns = [iteration.raw_parts(e, source, 1000) or () for source in sources]
    return tuple_of([e.call(function, *row) for row in zip(*columns, strict=False)])


@primitive
def group(e: Emitter, form: Value, *parts: Value) -> Value:
    shape = known_value(form)
    return VirtualObject(shape, parts)


@primitive
def as_tuple(e: Emitter, cls: Value, source: Value) -> Value:
    """An instance of a tuple class."""
    if class_of(source) is known_value(cls) is tuple:
        return source
    if (
        parts := iteration.known_parts(e, source, 64 if known_value(cls) is not tuple else 4)
    ) is not None:
        return tuple_of(parts, known_value(cls))
    return as_new(e, cls, source)


def as_new(e: Emitter, cls: Value, source: Value) -> Value:
    """A new sequence of a class. A list or a tuple comes in a bag, since it may be unordered."""
    wanted = known_value(cls)
    if not isinstance(source, Const | Word) or class_of(source) is at.Stream:
        return iteration.collect(e, source, wanted)
    sequence = iteration.items_of(e, source, in_order=wanted not in (list, tuple))
    is_unordered = bags.is_unordered(e, sequence) if wanted in (list, tuple) else "false"
    basic = Const(e.class_word(wanted) // 2)
    copy = e.run("copied" if is_unordered == "false" else "copied_unordered", sequence, basic)
    fixed = issubclass(wanted, tuple)
    contents = iteration.item_type(type_of(shape_of(sequence))) if fixed else None
    return iteration.fresh_sequence(e, Word(e.word(copy), Type(wanted, contents)), is_unordered)


collected = primitive(as_new)


@primitive
def sequence(e: Emitter, source: Value) -> Value:
    return iteration.as_sequence(e, source)


@primitive
def in_any_order(e: Emitter, source: Value) -> Value:
    """Like `sequence`, but the result may be unordered. It is the only primitive to take a bag."""
    return iteration.items_of(e, source)


@gives(bool)
def is_unordered(e: Emitter, items: Value) -> str:
    return bags.is_unordered(e, items)


@gives(bool)
def has_sets(e: Emitter) -> Value:
    return Const(e.world.has_sets())


@primitive
def run_ahead(e: Emitter, source: Value) -> Value:
    """A stream of an iterable's items, none of which may change from now on."""
    iterator = iteration.iterate(e, source)
    return iteration.run_ahead(e, iterator) if isinstance(iterator, iteration.Cursor) else iterator


@primitive
def note_place(e: Emitter) -> None:
    """Blame the current line of the game, if the entry fails later on."""
    if e.place:
        e.set_register(at.PLACE, e.program.message(e.place))


@primitive
def spend_fuel(e: Emitter) -> None:
    e.spend_fuel()


@primitive
def call_with(e: Emitter, function: Value, names: Value, values: Value) -> Value:
    parts = iteration.raw_parts(e, values) or ()
    return e.program.call(e, function, [], dict(zip(known_value(names), parts, strict=True)))


@primitive
def partial_of(e: Emitter, function: Value, /, *args: Value, **named: Value) -> Value:
    return VirtualObject(Form.PARTIAL, (function, dict_of(named), *args))


@primitive
def run(e: Emitter, name: Value, /, *args: Value, **named: Value) -> Value:
    """Call a library function by name, for one module cannot import all the others."""
    return e.call(Const(e.program.routine(known_value(name))), *args, **named)


@gives(int)
def serial(e: Emitter, key: Value) -> Value:
    """A small number that no other key has."""
    e.world.remembers = True
    numbers: Any = e.program.constant("serials", dict).value
    return Const(numbers.setdefault(key, len(numbers)))


@gives(bool)
def remembers(e: Emitter) -> Value:
    return Const(e.world.ask("remembers", lambda: e.world.remembers))


@primitive
def note_deep_copy(e: Emitter) -> None:
    e.world.copies_deeply = True


@gives(bool)
def copies_deeply(e: Emitter) -> Value:
    return Const(e.world.ask("copies deeply", lambda: e.world.copies_deeply))


@gives(bool)
def is_hashing(e: Emitter) -> Value:
    """Whether the result of `hash` is an object's hash. Its value is not Python's."""
    caller = e.inlined[-2]
    names = [step.arg for step in control_flow(caller).steps if step.op in ("store_attr", "const")]
    keeps = caller.co_name.endswith("init__") and any("hash" in str(name) for name in names)
    return Const(keeps or caller.co_name.strip("_") == "hash")


@primitive
def iterate(e: Emitter, source: Value) -> Value:
    return iteration.iterate(e, source)


@primitive
def next_of(e: Emitter, iterator: Value, default: Value = ABSENT) -> Value:
    return iteration.next_of(e, iterator, None if default == ABSENT else default)


@primitive
def zipped(e: Emitter, sources: Value, strict: Value) -> Value:
    return iteration.Zip(e, iteration.raw_parts(e, sources) or [], known_value(strict)).made()


@primitive
def size(e: Emitter, value: Value) -> Value:
    return operators.length(e, value)
