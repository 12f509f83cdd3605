"""Read and write attributes. A value of unknown class is tested for each class that has one."""

from collections.abc import Callable, Hashable
from enum import Enum, Flag
from functools import partial
from types import FunctionType, MemberDescriptorType, MethodDescriptorType, ModuleType, NoneType

import numpy as np

from statespace.compiler.lowering import classes, iteration, library
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.aliasing import THAWED, is_frozen
from statespace.compiler.lowering.dtypes import NUMBERS
from statespace.compiler.lowering.emitter import ORDER, STORED, Emitter
from statespace.compiler.lowering.heap import runtime_class
from statespace.compiler.lowering.memory import Foreign, Marker, Wide
from statespace.compiler.lowering.values import (
    ANY,
    UNBOUND,
    Const,
    Form,
    Type,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    dict_of,
    shape_of,
    type_of,
)

OF_NUMBERS = "item", "tolist", "any", "all", "astype", "bit_count", "is_integer"
FROZEN = "changing a state, or something global"


def bound(function: object, *args: Value) -> VirtualObject:
    return VirtualObject(Form.PARTIAL, (Const(function), dict_of({}), *args))


def class_value(value: Value) -> Value:
    """`type(value)`."""
    cls = class_of(value)
    return Const(int if cls is Wide else cls) if cls else VirtualObject(Form.CLASS_OF, (value,))


def dispatch(
    e: Emitter,
    value: Value,
    candidates: list[type],
    action: Callable[[Value], Value],
    problem: str,
) -> Value:
    """Do something with a value of unknown class, once for each class that it may have."""
    word = e.word(value)

    def refuse() -> Value:
        raise Unsupported(problem)

    cases = ((e.is_one_of(value, [c]), partial(action, Word(word, Type(c)))) for c in candidates)
    return e.choose(cases, refuse, likely=True)


def attribute(e: Emitter, owner: Value, name: str) -> Value:
    if name == "__class__":
        return class_value(owner)
    if isinstance(owner, VirtualObject) and owner.form is Form.SUPER:
        after, receiver = owner.parts
        assert isinstance(after, Const) and isinstance(after.value, type)
        given = isinstance(receiver, Const) and isinstance(receiver.value, type) and receiver.value
        cls = given or class_of(receiver)
        if not cls:
            raise Unsupported("super() of an object whose class is not known")
        return _from_class(e, receiver, cls, name, after.value)
    if isinstance(owner, VirtualObject) and owner.form is Form.CLASS_OF:
        each = partial(_of_class, e, name)
        return dispatch(e, owner.parts[0], e.world.having(name), each, f"the attribute {name}")
    if isinstance(owner, VirtualObject) and owner.form is Form.ATTRIBUTES:
        return bound(e.program.routine(_VARS.get(name, "refuse_vars")), *owner.parts)
    if isinstance(owner, Const) and (found := _of_constant(owner.value, name)):
        return found
    if isinstance(owner, VirtualObject) and owner.form in (range, slice) and name in BOUNDS:
        return owner.parts[BOUNDS.index(name)]
    if cls := class_of(owner):
        blanks = e.world.known_blanks()
        is_harmless = (cls, name) in e.world.passed and not blanks.get((cls, name))
        if (cls, name) in blanks and blanks[cls, name] != e.inlined[-1] and not is_harmless:
            raise Unsupported(f"reading {name}, in which equal states may differ")
        value = of_instance(e, owner, cls, name)
        if (cls, name) in blanks:  # see `copy_attributes`
            e.require(e.test("ne", e.word(value), e.word(Const(Marker.ABSENT))), classes.STALE)
        return value
    owner = e.built(owner)
    if name == "__dict__":
        return VirtualObject(Form.ATTRIBUTES, (owner,))
    candidates = e.world.having(name)
    if e.world.may_catch() and not hasattr(None, name):
        e.require(e.test("ne", e.word(owner), e.heap.none), AttributeError)
    if candidates and all(_is_method(e, each, name) for each in candidates):
        return VirtualObject(Form.METHOD, (owner, Const(name)))
    each = partial(_of_known, e, name)
    return dispatch(e, owner, candidates, each, f"the attribute {name}")


_VARS = {"update": "update_attributes", "copy": "attribute_dict"}
_VARS |= {"items": "attribute_items", "values": "attribute_values"}
BOUNDS = ("start", "stop", "step")


def _of_known(e: Emitter, name: str, owner: Value) -> Value:
    return attribute(e, owner, name)


def _of_class(e: Emitter, name: str, instance: Value) -> Value:
    return attribute(e, class_value(instance), name)


def _is_method(e: Emitter, cls: type, name: str) -> bool:
    return name not in e.world.attributes(cls) and callable(classes.lookup(cls, name)[1])


def _of_constant(thing: object, name: str) -> Const | None:
    if isinstance(thing, type | ModuleType) or runtime_class(type(thing)) is Foreign:
        try:
            return Const(getattr(thing, name))
        except AttributeError:
            raise Unsupported(f"the attribute {name}") from None
    if isinstance(thing, range | slice) and name in BOUNDS:
        return Const(getattr(thing, name))
    own = classes.attributes_of(thing) if classes.is_record(type(thing)) else {}
    return Const(own[name]) if name in own else None


def of_instance(e: Emitter, owner: Value, cls: type, name: str) -> Value:
    if classes.special_method(cls, "__getattribute__"):
        raise Unsupported("__getattribute__")
    if name == "__dict__":
        return VirtualObject(Form.ATTRIBUTES, (owner,))
    names = BOUNDS if cls is slice else e.world.attributes(cls)
    computed = isinstance(classes.lookup(cls, name)[1], property)
    if isinstance(owner, Word) and classes.is_record(cls) and classes.cached_getter(cls, name):
        return _cached(e, owner, cls, name)
    if name not in names or computed or not isinstance(owner, Word):
        return _from_class(e, owner, cls, name)
    index = names.index(name)
    known = dict(enumerate(owner.type.fields or ())).get(index)
    if isinstance(known, Const) and known != UNBOUND:
        return known
    word = e.element(body(e, owner), 2 * index)
    if isinstance(known, Type) and not known.unbound:
        return Word(word, known)
    if issubclass(cls, Enum):
        return Word(word, _enum_type(cls, name))
    assigned = e.test("ne", word, e.word(UNBOUND)), lambda: Word(word)
    return e.choose([assigned], lambda: _from_class(e, owner, cls, name), likely=True)


def _cached(e: Emitter, owner: Word, cls: type, name: str) -> Value:
    """A `cached_property`. Its value is not kept if the order of a set may have mattered.

    It is then worked out again, which gives the same only for an object that cannot change.
    """
    e.world.add_attributes(cls, [name])
    index, known = 2 * e.world.attributes(cls).index(name), ANY
    stored = e.element(body(e, owner), index)

    def compute() -> Value:
        nonlocal known
        orders = e.register(at.ORDERS)
        value = e.built(_from_class(e, owner, cls, name))
        known = type_of(shape_of(value))
        keep = e.both(e.test("eq", orders, e.register(at.ORDERS)), _is_in_arena(e, owner))
        if known.cls not in (int, bool, str, frozenset):
            keep = e.both(keep, _is_private(e, owner))
        e.require(e.either(keep, e.test("ule", e.word(owner), e.register(at.ROOT))), ORDER)
        e.set_element(body(e, owner), index, e.select(keep, e.word(value), stored))
        return value

    missing = e.test("eq", stored, e.word(UNBOUND))
    return e.choose([(missing, compute)], lambda: Word(stored, known))


def _is_in_arena(e: Emitter, thing: Value) -> str:
    """Whether an object lasts no longer than what is made now."""
    return e.test("ugt", e.word(thing), e.register(at.FLOOR))


def has(e: Emitter, owner: Value, name: str) -> Value:
    """`hasattr(owner, name)`."""
    if isinstance(owner, Const):
        return Const(bool(classes.lookup(type(owner.value), name)[0]) or hasattr(owner.value, name))
    if not (cls := class_of(owner)):
        typed = ((each, Word(e.word(owner), Type(each))) for each in e.world.having(name))
        cases = ((e.is_one_of(owner, [c]), partial(has, e, v, name)) for c, v in typed)
        return e.choose(cases, lambda: Const(False))
    definer, found = classes.lookup(cls, name)
    if classes.special_method(cls, "__getattr__") and not definer:
        raise Unsupported("hasattr() with __getattr__")
    names = e.world.attributes(cls)
    if name not in names or (definer and not isinstance(found, MemberDescriptorType)):
        return Const(bool(definer))
    word = e.element(body(e, owner), 2 * names.index(name))
    return e.boolean(e.test("ne", word, e.word(UNBOUND)))


def _enum_type(cls: type[Enum], name: str) -> Type:
    values = [
        classes.attributes_of(member).get(name, Marker.UNBOUND)
        for member in classes.members_of(cls)
    ]
    return type_of(Const(values)).item or ANY


def body(e: Emitter, thing: Value) -> str:
    """The array of an instance's attributes, or of a set's bits."""
    return e.math("add", e.word(thing), 8 * at.BODY - 1)


def _from_class(e: Emitter, owner: Value, cls: type, name: str, after: type | None = None) -> Value:
    definer, found = classes.lookup(cls, name, after)
    definer = Flag if issubclass(cls, Flag) and (Flag, name) in library.METHODS else definer
    is_foreign = classes.is_numpy(cls) and not issubclass(cls, str)
    if is_foreign and (getter := library.PROPERTIES.get((cls, name))):
        return e.call(Const(getter), owner)
    if (
        is_foreign
        and isinstance(found, MethodDescriptorType)
        and (np.generic, name) in library.METHODS
    ):
        definer = definer if cls is np.ndarray else np.generic
    if definer and (stand_in := library.METHODS.get((definer, name))) and definer is not np.ndarray:
        return bound(stand_in, owner)
    if isinstance(found, MethodDescriptorType):  # CPython may run it
        return bound(found, owner)
    if definer and "_fields" in vars(definer) and name in vars(definer)["_fields"]:
        return iteration.part_of(e, owner, vars(definer)["_fields"].index(name))
    if definer and "_fields" in vars(definer) and (tuple, name) in library.METHODS:
        generated = getattr(found, "__module__", "") == "collections"
        found = library.METHODS[tuple, name] if generated else found
    if getter := found.fget if isinstance(found, property) else classes.cached_getter(cls, name):
        return e.program.call(e, Const(getter), [owner], {})  # which may give a bag
    if isinstance(found, staticmethod):
        return Const(found.__func__)
    if isinstance(found, classmethod):
        return bound(found.__func__, Const(cls))
    if name == "__new__":
        return Const(found)
    if isinstance(found, FunctionType) or hasattr(found, "cache_info"):
        return bound(found, owner)
    if definer is object and name in ("__init__", "__setattr__"):
        return bound(found, owner)
    if found is Marker.ABSENT and (fallback := classes.special_method(cls, "__getattr__")):
        return e.call(Const(fallback), owner, Const(name))
    if found is Marker.ABSENT and cls is NoneType and e.world.may_catch():
        e.require("false", AttributeError)
    if found is Marker.ABSENT or isinstance(found, MemberDescriptorType):
        raise Unsupported(f"the attribute {name}")
    if hasattr(type(found), "__get__"):
        raise Unsupported(f"{cls.__name__}.{name}")
    return Const(found)


def call_method(e: Emitter, owner: Value, name: str, call: Callable[[Value], Value]) -> Value:
    """Call a method of a value of unknown class. Classes that share their code share a case."""
    cases: dict[Hashable, list[type]] = {}
    for cls in e.world.having(name):
        if cls in NUMBERS and name not in OF_NUMBERS:  # they have all the methods of an array
            continue
        definer = classes.lookup(cls, name)[0] or cls
        cases.setdefault(library.METHODS.get((definer, name), cls), []).append(cls)

    def arm(key: Hashable, sharing: list[type]) -> Value:
        if len(sharing) > 1:
            return call(bound(key, owner))
        return call(attribute(e, Word(e.word(owner), Type(sharing[0])), name))

    def refuse() -> Value:
        raise Unsupported(f"the method {name}")

    arms = ((e.is_one_of(owner, some), partial(arm, key, some)) for key, some in cases.items())
    return e.choose(arms, refuse)


def assign(e: Emitter, owner: Value, name: str, value: Value, *, raw: bool = False) -> Value:
    """`owner.name = value`; if `raw`, without asking the class's `__setattr__`."""
    cls = class_of(owner)
    if cls is None:
        each = partial(assign, e, name=name, value=value, raw=raw)
        return dispatch(e, owner, e.world.having(name), each, f"assigning the attribute {name}")
    if not raw and (setter := classes.special_method(cls, "__setattr__")):
        return e.call(Const(setter), owner, Const(name), value)
    if isinstance(found := classes.lookup(cls, name)[1], property) and found.fset:
        return e.call(Const(found.fset), owner, value)
    if name == "_attrs_cached_hash":
        return Const(None)
    if not isinstance(owner, Word) or not classes.is_record(cls) or classes.is_cache(cls, name):
        raise Unsupported(FROZEN)
    getter = e.world.known_blanks().get((cls, name))
    if getter == e.inlined[-1]:  # even a state may fill its cache
        e.require(_is_in_arena(e, owner), FROZEN)
        e.require(e.both(e.test("eq", e.register(at.ORDERS), 2), _is_private(e, owner)), ORDER)
    elif getter and value != Const(None):
        raise Unsupported(f"assigning {name}, in which equal states may differ")
    else:
        require_fresh(e, owner)
        if is_frozen(cls) and e.world.ask("copies deeply", lambda: e.world.copies_deeply):
            e.world.add_attributes(cls, [name])
            held = e.element(body(e, owner), 2 * e.world.attributes(cls).index(name))
            e.require(e.test("eq", held, e.word(UNBOUND)), THAWED)
    store(e, owner, cls, name, value)
    return Const(None)


def store(e: Emitter, owner: Value, cls: type, name: str, value: Value) -> None:
    e.world.add_attributes(cls, [name])
    e.set_element(body(e, owner), 2 * e.world.attributes(cls).index(name), e.word(value))


def _is_private(e: Emitter, owner: Value) -> str:
    """Whether no other iteration of a loop over a set can find what is put in an object."""
    return e.either(e.test("eq", e.register(at.FROZEN), e.register(at.ROOT)), is_fresh(e, owner))


def is_fresh(e: Emitter, thing: Value) -> str:
    """Whether an object was made in this call, and inside every open loop over a set."""
    return e.test("ugt", e.word(thing), e.register(at.FROZEN))


def require_fresh(e: Emitter, thing: Value) -> None:
    """Give up unless an object may change."""
    word = e.word(thing)

    def refuse() -> None:
        if e.world.has_sets():
            e.require(e.test("ult", word, e.register(at.ROOT)), ORDER)
        raise Unsupported(FROZEN)

    e.when(e.negated(is_fresh(e, thing)), refuse, rare=True)
    if e.world.exists(at.Stream):
        above = e.test("ugt", word, e.register(at.PINNED_HIGH))
        e.require(e.either(above, e.test("ult", word, e.register(at.PINNED_LOW))), STORED)
