"""Tests of a value's class, promises about it, and attributes."""

from enum import Enum
from functools import partial

from statespace.compiler.lowering import attributes, classes, iteration, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.heap import runtime_class
from statespace.compiler.lowering.memory import BASES, kind_of
from statespace.compiler.lowering.primitives.defining import gives, known_value, primitive
from statespace.compiler.lowering.values import (
    NONE,
    UNBOUND,
    Const,
    Form,
    Type,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    join,
    shape_of,
    tuple_of,
    type_of,
)

ALWAYS = (at.TUPLE, at.LIST, at.STR, at.DICT, at.VIEW, at.WHOLE, at.OBJECT)


@gives(bool)
def is_int(e: Emitter, value: Value) -> str:
    return e.is_int(value)


@gives(bool)
def is_a(e: Emitter, value: Value, *kinds: Value) -> str:
    wanted = list(map(known_value, kinds))
    if not class_of(value):
        wanted = [kind for kind in wanted if kind in ALWAYS or e.world.exists(BASES[kind])]
    return e.is_kind(value, *wanted) if wanted else "false"


@gives(int)
def kind(e: Emitter, value: Value) -> Value | str:
    """A value's kind, which is also the number of the basic class of that kind."""
    if cls := class_of(value):
        return Const(kind_of(cls))
    return e.math("and", e.any_field(value, at.CLASS), 30)


@gives(int)
def class_number(e: Emitter, cls: Value) -> Value:
    return Const(e.class_word(known_value(cls)) // 2)


@gives(bool)
def is_immutable(e: Emitter, value: Value) -> Value:
    """Whether it is known that nothing in a value can change."""

    def holds_for(known: Type | None) -> bool:
        if known and known.cls in (tuple, frozenset):
            return holds_for(known.item)
        return bool(known and known.cls in (int, bool, str))

    return Const(holds_for(type_of(shape_of(value))))


@gives(bool)
def exists(e: Emitter, cls: Value) -> Value:
    return Const(e.world.exists(known_value(cls)))


@primitive
def typed(e: Emitter, value: Value, known: Value) -> Value:
    """Promise that a value has a class, or a `Type`."""
    promise = known_value(known)
    return Word(e.word(value), promise if isinstance(promise, Type) else Type(promise))


@primitive
def like(e: Emitter, result: Value, *sources: Value) -> Value:
    """Promise that a container has the first source's basic class, and the sources' items."""
    types = [type_of(shape_of(source)) for source in sources]
    cls = types[0].cls and BASES[kind_of(types[0].cls)]
    contents = Type(tuple, types[0].item, types[0].length)
    for other in types[1:]:
        contents = type_of(join(contents, Type(tuple, other.item, other.length)))
    return Word(e.word(result), Type(cls, contents.item if cls in (tuple, frozenset) else None))


@primitive
def same_class(e: Emitter, result: Value, source: Value) -> Value:
    cls = class_of(source)
    return Word(e.word(result), Type(cls and runtime_class(cls)))


@primitive
def as_plain_tuple(e: Emitter, sequence: Value) -> Value:
    """Any object with ITEMS, seen as a tuple: without the methods of its own class."""
    known = type_of(shape_of(sequence))
    return Word(e.word(sequence), Type(tuple, iteration.item_type(known), known.length))


@primitive
def built(e: Emitter, value: Value) -> Value:
    return e.built(value)


@primitive
def special(e: Emitter, name: Value, owner: Value, *args: Value) -> Value:
    """Call a special method, if the owner's class defines it; or else give NotImplemented."""
    method = known_value(name)
    cls = class_of(owner)

    def call(cls: type) -> Value:
        receiver = owner if class_of(owner) else Word(e.word(owner), Type(cls))
        return e.call(Const(classes.special_method(cls, method)), receiver, *args)

    if cls or not isinstance(owner, Word):
        return call(cls) if cls and classes.special_method(cls, method) else Const(NotImplemented)
    cases = ((e.is_one_of(owner, [each]), partial(call, each)) for each in e.world.defining(method))
    return e.choose(cases, lambda: Const(NotImplemented))


@gives(bool)
def is_asked_first(e: Emitter, forward: Value, backward: Value, a: Value, b: Value) -> str:
    """Whether `b` is of a subclass of the class of `a`, and so has the first say in an operator.

    Except in a comparison, it must also have overridden the reflected method.
    """
    name, flag = known_value(backward), "false"

    def is_of(value: Value, among: list[type]) -> str:
        if cls := class_of(value):
            return "true" if cls in among else "false"
        return e.is_one_of(value, among) if among and isinstance(value, Word) else "false"

    def precedes(sub: type, base: type) -> bool:
        is_own = classes.special_method(sub, name) is not classes.special_method(base, name)
        return sub is not base and issubclass(sub, base) and (is_own or not name.startswith("__r"))

    left = [cls] if (cls := class_of(a)) else e.world.defining(known_value(forward))
    right = [cls] if (cls := class_of(b)) else e.world.defining(name)
    for sub in right:
        if bases := [base for base in left if precedes(sub, base)]:
            flag = e.either(flag, e.both(is_of(a, bases), is_of(b, [sub])))
    return flag


@gives(bool)
def defines(e: Emitter, owner: Value, name: Value) -> str:
    if cls := class_of(owner):
        return "true" if classes.special_method(cls, known_value(name)) else "false"
    return e.is_one_of(owner, e.world.defining(known_value(name)))


@primitive
def by_class(e: Emitter, value: Value, test: Value, action: Value, problem: Value) -> Value:
    """`action(value)`, compiled for each class that passes a test."""
    if cls := class_of(value):
        e.require("true" if known_value(test)(cls) else "false", known_value(problem))
        return e.call(action, value)
    candidates = e.world.where(known_value(test), known_value(test))
    return attributes.dispatch(e, value, candidates, partial(e.call, action), known_value(problem))


@gives(tuple)
def attribute_names(e: Emitter, cls: Value) -> Value:
    return Const(e.world.attributes(known_value(cls)))


@primitive
def blank(e: Emitter, cls: Value) -> Value:
    """An instance whose attributes have no values yet."""
    if not isinstance(record := known_value(cls), type):
        raise Unsupported("a call with the wrong arguments")
    if not classes.is_record(record) or issubclass(record, Enum):
        raise Unsupported(f"{record.__name__}()")
    words = [e.word(UNBOUND)] * len(e.world.attributes(record))
    return Word(e.new_object(record, words), Type(record))


@primitive
def with_fields(e: Emitter, thing: Value, names: Value, values: Value, idle: Value) -> Value:
    """Set attributes, and remember what is known of them. The `idle` ones are caches or blanks."""
    cls = class_of(thing)
    assert cls
    given = dict(zip(known_value(names), iteration.raw_parts(e, values) or (), strict=True))
    e.world.add_attributes(cls, given)
    for name, value in given.items():
        attributes.store(e, thing, cls, name, value)
    for name in known_value(idle):
        getter = classes.lazy_getter(cls, name) if given[name] == NONE else None
        e.world.blanks[cls, name] = getter
        del given[name]
    shapes = [
        shape_of(given[n]) if n in given else Type(unbound=True) for n in e.world.attributes(cls)
    ]
    fields = tuple(shape if isinstance(shape, Const) else type_of(shape) for shape in shapes)
    return Word(e.word(thing), Type(cls, fields=fields))


@primitive
def as_class(e: Emitter, thing: Value, cls: Value) -> Value:
    return thing if class_of(thing) else Word(e.word(thing), Type(known_value(cls)))


@primitive
def own_attribute(e: Emitter, thing: Value, name: Value) -> Value:
    """It may be a blank, which must only be copied to the same attribute of another instance."""
    cls = class_of(thing)
    assert cls
    e.world.add_attributes(cls, [known_value(name)])
    return attributes.of_instance(e, thing, cls, known_value(name))


@gives(bool)
def has_blanks(e: Emitter, cls: Value) -> Value:
    return Const(any(owner is known_value(cls) for owner, _ in e.world.known_blanks()))


@gives(tuple)
def lazy_fields(e: Emitter, cls: Value) -> Value:
    """The blanks that are caches."""
    blanks, wanted = e.world.known_blanks().items(), known_value(cls)
    names = tuple(name for (owner, name), getter in blanks if getter and owner is wanted)
    return e.program.constant(("lazy", names), lambda: names)


@gives(bool)
def has_only(e: Emitter, thing: Value, names: Value) -> str:
    """Whether an instance has no attributes but these."""
    test = "true"
    for index, name in enumerate(e.world.attributes(class_of(thing) or object)):
        if name not in known_value(names) and not classes.is_cache(class_of(thing) or object, name):
            word = e.element(attributes.body(e, thing), 2 * index)
            test = e.both(test, e.test("eq", word, e.word(UNBOUND)))
    return test


@gives(int)
def raw_size(e: Emitter, sequence: Value) -> Value:
    return (
        Const(len(sequence.parts))
        if isinstance(sequence, VirtualObject)
        else iteration.length_of(e, sequence)
    )


@gives(tuple)
def raw_parts(e: Emitter, sequence: Value, count: Value) -> Value:
    return tuple_of(iteration.part_of(e, sequence, index) for index in range(known_value(count)))


@primitive
def get_attribute(e: Emitter, owner: Value, name: Value) -> Value:
    return attributes.attribute(e, owner, known_value(name))


@primitive
def set_attribute(e: Emitter, owner: Value, name: Value, value: Value, raw: Value) -> Value:
    return attributes.assign(e, owner, known_value(name), value, raw=known_value(raw))


@primitive
def owner_of(e: Emitter, source: Value) -> Value:
    """The object whose `__dict__` this is, or None."""
    return (
        source.parts[0]
        if isinstance(source, VirtualObject) and source.form is Form.ATTRIBUTES
        else NONE
    )


@primitive
def has_attribute(e: Emitter, owner: Value, name: Value) -> Value:
    return attributes.has(e, owner, known_value(name))


@primitive
def class_value(e: Emitter, value: Value) -> Value:
    return attributes.class_value(value)


@gives(bool)
def is_instance(e: Emitter, value: Value, cls: Value) -> str:
    return operators.is_instance(e, value, cls)
