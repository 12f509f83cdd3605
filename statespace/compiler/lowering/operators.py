"""Operators. The usual cases are emitted in place; the run-time library has the others."""

import operator
from collections.abc import Callable
from contextlib import suppress
from enum import EnumMeta
from typing import Any

from statespace.compiler.lowering import classes, integers, iteration
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.emitter import WRONG_TYPE, Emitter
from statespace.compiler.lowering.heap import is_singleton, runtime_class
from statespace.compiler.lowering.memory import Foreign, Wide
from statespace.compiler.lowering.values import (
    CHARACTER,
    INT,
    Const,
    Form,
    Static,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    entries_of,
    has_form,
    is_tuple,
    shape_of,
    tuple_of,
    type_of,
)

NAMES = {
    **{"+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "/": "truediv"},
    **{"**": "pow", "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift"},
}
RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
VIEWS = (Form.KEYS, Form.VALUES, Form.ITEMS)
MOST_FOLDED = 4096  # the size of a power, a shift or a repetition that is worked out early


def folded(function: Callable[..., Any], *operands: Value) -> Const | None:
    """The result of an operation on constants, if it can be worked out now and cannot change."""
    things = [each.value for each in operands if isinstance(each, Const)]
    if len(things) == len(operands) and all(map(classes.is_plain, things)):
        with suppress(Exception):  # then it is raised at run time, if that point is reached
            if classes.is_plain(result := function(*things)):
                return Const(result)
    return None


def _is_whole(value: Value) -> bool:
    cls = class_of(value)
    return bool(cls and cls in (int, bool))


def _is_open(value: Value) -> bool:
    return isinstance(value, Word) and value.type.cls is None


def _only_ints(e: Emitter, name: str) -> bool:
    """Whether an operator that takes an int can take nothing but another."""
    others = e.world.exists(float) or e.world.exists(Wide)
    return not (others or e.world.defining(f"__{name}__") or e.world.defining(f"__r{name}__"))


def binary(e: Emitter, symbol: str, a: Value, b: Value) -> Value:
    in_place, symbol = symbol.endswith("="), symbol.removesuffix("=")
    if symbol not in NAMES:
        raise Unsupported(f"the operator {symbol}")
    name = NAMES[symbol]
    sizes = [v.value for v in (a, b) if isinstance(v, Const) and isinstance(v.value, int)]
    costly = name in ("pow", "lshift", "mul") and any(abs(n) > MOST_FOLDED for n in sizes)
    costly &= not (name == "mul" and len(sizes) == 2)
    if not costly and (result := folded(getattr(operator, f"__{name}__"), a, b)):
        return result
    if name == "or" and all(isinstance(v, Const) and _is_class(v.value) for v in (a, b)):
        return Const(operator.or_(a.value, b.value))  # type: ignore[union-attr]
    if name == "add" and class_of(a) is class_of(b) is tuple:
        left, right = iteration.known_parts(e, a, 4), iteration.known_parts(e, b, 4)
        if left is not None and right is not None:
            return tuple_of(left + right)
    if name == "truediv":
        e.world.number(float)
    if has_form(b, Form.KEYS, Form.ITEMS):
        a = e.run("operand_for_view", a)
    a, b = (e.run("new_set", v) if has_form(v, Form.KEYS, Form.ITEMS) else v for v in (a, b))

    def general() -> Value:
        may_change = in_place and (
            name in IN_PLACE or e.is_numpy(a) != "false" or e.world.defining(f"__i{name}__")
        )
        return e.run(f"i{name}_" if may_change else f"{name}_", a, b)

    if name not in integers.OPERATORS:
        return general()
    if class_of(a) is class_of(b) is bool and name in ("and", "or", "xor"):
        return e.boolean(e.op(f"{name} i1 {truth(e, a)}, {truth(e, b)}"))
    if _is_whole(a) and _is_whole(b):
        return integers.operate(e, name, e.integer(a), e.integer(b))
    if not all(_is_open(v) or _is_whole(v) for v in (a, b)):
        return general()
    telling = class_of(a) is int or (class_of(b) is int and name != "mod")
    telling = name != "mul" and (telling or name in ("floordiv", "lshift", "rshift"))
    if telling and (not e.checked or _only_ints(e, name)):
        return integers.operate(e, name, e.integer(a), e.integer(b))
    a, b = (Word(e.integer(v), INT) if class_of(v) is bool and name == "mul" else v for v in (a, b))
    usual = e.both(e.is_int(a), e.is_int(b))
    fast = usual, lambda: integers.operate(e, name, e.word(a), e.word(b))
    return e.choose([fast], general, likely=True)


IN_PLACE = ("add", "sub", "mul", "and", "or", "xor")


def _is_class(thing: object) -> bool:
    return thing is None or isinstance(thing, type | type(int | str))


def unary(e: Emitter, name: str, a: Value) -> Value:
    """Minus, plus or tilde, by the name of its special method."""
    if result := folded(getattr(operator, name), a):
        return result
    if _is_whole(a) and name != "pos":
        return binary(e, "-", Const(0 if name == "neg" else -1), a)
    return e.run(f"{name}_", a)


def truth(e: Emitter, value: Value) -> str:
    cls = class_of(value)
    if isinstance(value, Word) and cls is bool:
        return e.is_true(value)
    if cls and any(classes.special_method(cls, name) for name in ("__bool__", "__len__")):
        return truth(e, e.run("own_truth", value))
    if isinstance(value, Const):
        if runtime_class(cls or object) is Foreign and hasattr(value.value, "__array__"):
            raise Unsupported("a NumPy value")
        return "true" if value.value else "false"
    if isinstance(value, Static) or has_form(value, Form.METHOD, Form.PARTIAL):
        return "true"
    if isinstance(value, VirtualObject) and (is_tuple(value) or value.form in (list, dict, *VIEWS)):
        return truth(e, length(e, value))
    if cls is int:
        return e.test("ne", e.word(value), 0)
    value = e.built(value)
    if cls is at.Stream:
        return "true"
    size = e.any_field(value, at.LENGTH)
    plain = e.test("ne", e.select(e.is_int(value), e.word(value), size), 0)
    own = [] if cls else e.world.defining("__bool__") + e.world.defining("__len__")
    own += [at.Stream] if not cls and e.world.exists(at.Stream) else []
    usual = e.negated(e.is_one_of(value, own)), lambda: e.boolean(plain)
    return truth(e, e.choose([usual], lambda: e.run("own_truth", value), likely=True))


def length(e: Emitter, value: Value) -> Value:
    cls = class_of(value)
    if cls and classes.special_method(cls, "__len__"):
        return e.run("own_length", value)
    if isinstance(value, Const) and hasattr(type(value.value), "__len__"):
        return Const(len(value.value))  # type: ignore[arg-type]
    if isinstance(value, VirtualObject) and value.form in VIEWS:
        return length(e, value.parts[0])
    if isinstance(value, VirtualObject) and (is_tuple(value) or value.form in (list, dict)):
        return Const(len(value.parts) - (value.form is dict))
    value = e.built(value)
    plain = e.is_kind(value, *range(at.FROZENSET + 1))
    if not cls:
        plain = e.both(plain, e.negated(e.is_one_of(value, e.world.defining("__len__"))))
    usual = plain, lambda: iteration.length_of(e, value)
    return e.choose([usual], lambda: e.run("own_length", value), likely=True)


def identical(e: Emitter, a: Value, b: Value) -> str:
    if has_form(a, Form.CLASS_OF) or has_form(b, Form.CLASS_OF):
        named = [v.value for v in (a, b) if isinstance(v, Const)]
        if not all(isinstance(cls, type) and e.world.exists(cls) for cls in named):
            return "false"
        return e.test("eq", _class_word(e, a), _class_word(e, b))
    if isinstance(a, Const) and isinstance(b, Const):
        return "true" if a == b else "false"
    if class_of(a) and class_of(b) and class_of(a) is not class_of(b) and e.checked:
        return "false"
    for one, other in (a, b), (b, a):
        if isinstance(one, Const) and not _is_open(other) and class_of(one) is not class_of(other):
            return "false"
    return e.test("eq", e.word(a), e.word(b))


def _class_word(e: Emitter, cls: Value) -> str | int:
    if isinstance(cls, VirtualObject) and cls.form is Form.CLASS_OF:
        number = e.any_field(cls.parts[0], at.CLASS)
        if not e.world.exists(Wide):
            return number
        return e.select(e.test("eq", number, e.class_word(Wide)), e.class_word(int), number)
    if isinstance(cls, Const) and isinstance(cls.value, type):
        return e.class_word(cls.value)
    raise Unsupported("comparing classes")


def compare_for_game(e: Emitter, symbol: str, a: Value, b: Value) -> Value:
    """A comparison whose result may be used as more than a truth value, as NumPy's can be."""
    name = {"==": "eq", "!=": "ne", **RELATIONS}[symbol]
    own = e.is_one_of(a, e.world.defining(f"__{name}__")) if e.is_numpy(b) != "false" else "false"
    is_numpy = e.either(e.is_numpy(a), e.both(e.is_numpy(b), e.negated(own)))
    numpy = is_numpy, lambda: e.run("numpy_comparison", Const(name), a, b)
    return e.choose([numpy], lambda: compare(e, symbol, a, b))


def compare(e: Emitter, symbol: str, a: Value, b: Value) -> Value:
    if symbol == "==":
        return e.boolean(equal(e, a, b))
    if symbol == "!=":
        if not (_is_whole(a) and _is_whole(b)) and e.world.where("unequal", has_other_unequal):
            return e.run("unequal", a, b)
        return e.boolean(e.negated(equal(e, a, b)))
    name = RELATIONS[symbol]
    if result := folded(getattr(operator, name), a, b):
        return result
    if _is_whole(a) and _is_whole(b):
        return e.boolean(e.test(f"s{name}", e.integer(a), e.integer(b)))
    a, b = (e.run("new_set", v) if has_form(v, Form.KEYS, Form.ITEMS) else v for v in (a, b))
    usual = e.both(e.is_int(a), e.is_int(b))
    fast = usual, lambda: e.boolean(e.test(f"s{name}", e.word(a), e.word(b)))
    return e.choose([fast], lambda: e.run(f"{name}_", a, b), likely=True)


def has_other_unequal(cls: type) -> bool:
    """Whether `!=` may be other than `not ==`. A subclass of tuple keeps the `!=` of a tuple."""
    is_inherited = issubclass(cls, tuple | str | frozenset) and classes.special_method(
        cls, "__eq__"
    )
    return bool(is_inherited or classes.special_method(cls, "__ne__"))


def equal(e: Emitter, a: Value, b: Value) -> str:
    if result := folded(operator.eq, a, b):
        return "true" if result.value else "false"
    if has_form(a, Form.CLASS_OF) or has_form(b, Form.CLASS_OF):
        return identical(e, a, b)
    if _is_whole(a) and _is_whole(b):
        return e.test("eq", e.integer(a), e.integer(b))
    if _is_basic(a) and _is_basic(b) and is_tuple(a) and is_tuple(b):
        left, right = iteration.raw_parts(e, a, 4), iteration.raw_parts(e, b, 4)
        if left is not None and right is not None:
            return _all_equal(e, left, right) if len(left) == len(right) else "false"
    a, b = (e.run("new_set", v) if has_form(v, Form.KEYS, Form.ITEMS) else v for v in (a, b))
    if exists_once(e, a, b) or exists_once(e, b, a):
        return identical(e, a, b)
    first, second = stored_code(e, a), stored_code(e, b)
    exact = e.both(is_exact(e, first), is_exact(e, second))
    fast = exact, lambda: e.boolean(e.test("eq", first, second))
    cases = [(_is_just_one_empty(e, a, b), lambda: Const(False)), fast]
    return truth(e, e.choose(cases, lambda: e.run("equal", a, b), likely=True))


def _is_just_one_empty(e: Emitter, a: Value, b: Value) -> str:
    """Whether one is the constant "" and the other a longer string, which may lack its code."""
    for one, other in (a, b), (b, a):
        if one == Const("") and isinstance(other, Word):
            has_length = e.test("ne", e.any_field(other, at.LENGTH), 0)
            return e.both(e.is_one_of(other, [str]), has_length)
    return "false"


def _is_basic(value: Value) -> bool:
    cls = class_of(value)
    return bool(cls) and not classes.special_method(cls or object, "__eq__")


def _all_equal(e: Emitter, left: list[Value], right: list[Value]) -> str:
    test = "true"
    for a, b in zip(left, right, strict=True):
        test = e.both(test, equal(e, a, b))
    return test


def exists_once(e: Emitter, value: Value, other: Value) -> bool:
    """Whether `other` can equal `value` only by being it."""
    character = isinstance(value, Const | Word) and class_of(value) is str
    character = character and type_of(shape_of(value)) == CHARACTER
    if not (character or (isinstance(value, Const) and is_singleton(value.value))):
        return False

    def impersonates(cls: type) -> bool:
        method = classes.special_method(cls, "__eq__")
        generated = method and method.__code__.co_filename.startswith(("<string>", "<attrs"))
        generated = generated and "__class__" in getattr(method, "__code__").co_names  # noqa: B009
        return bool(method and not generated) or (cls is not str and issubclass(cls, str))

    cls = class_of(other)
    return not (impersonates(cls) if cls else e.world.where("impersonates", impersonates))


def stored_code(e: Emitter, value: Value) -> str:
    """A value's code, or NO_CODE if that has not been worked out."""
    if _is_whole(value):
        return e.integer(value)
    if isinstance(value, VirtualObject):
        small = is_tuple(value) and _is_basic(value) and len(value.parts) <= at.SMALL_ITEMS
        return _small_tuple_code(e, value.parts) if small else str(at.NO_CODE)
    if (test := e.is_int(value)) == "false":
        return e.field(e.word(value), at.CODE)
    return e.select(test, e.word(value), e.any_field(value, at.CODE))


def _small_tuple_code(e: Emitter, parts: tuple[Value, ...]) -> str:
    code, stray = str(at.SMALL_TUPLE), "0"
    for number, part in enumerate(parts):
        if not (_is_whole(part) or _is_open(part)):
            return str(at.NO_CODE)
        biased = e.math(
            "add", e.integer(part) if _is_whole(part) else e.word(part), 2 * at.SMALL_BIAS
        )
        stray = e.math("or", stray, e.math("or", biased, e.math("sub", biased, 2)))
        places = 3 + at.SMALL_BITS * (at.SMALL_ITEMS - 1 - number)
        code = e.math("or", code, e.math("shl", biased, places))
    fits = e.test("eq", e.math("and", stray, ~((2 << at.SMALL_BITS) - 2)), 0)
    return e.select(fits, code, at.NO_CODE)


def is_exact(e: Emitter, code: str) -> str:
    return e.test("ne", e.math("and", code, 3), 3)


def contains(e: Emitter, container: Value, item: Value) -> Value:
    if result := folded(operator.contains, container, item):
        return result
    if isinstance(container, VirtualObject) and container.form is Form.KEYS:
        container = container.parts[0]
    if isinstance(container, VirtualObject) and container.form is dict:
        return contains(e, container.parts[0], item)
    if isinstance(container, Const) and isinstance(span := container.value, range):
        container = VirtualObject(range, (Const(span.start), Const(span.stop), Const(span.step)))
    if isinstance(container, VirtualObject) and container.form is range:
        return e.run("in_range", item, *container.parts)
    cls = class_of(container)
    if cls and not classes.special_method(cls, "__contains__"):
        parts = iteration.known_parts(e, container, 4)
        if parts is not None:
            test = "false"
            for part in parts:
                test = e.either(test, equal(e, part, item))
            return e.boolean(test)
    if isinstance(container, Static) or has_form(container, *VIEWS) or _is_enum(container):
        return e.run("occurs", container, item)
    return e.run("contains", container, item)


def _is_enum(value: Value) -> bool:
    return isinstance(value, Const) and isinstance(value.value, EnumMeta)


def subscript(e: Emitter, container: Value, key: Value) -> Value:
    cls = class_of(container)
    if cls and (method := classes.special_method(cls, "__getitem__")):
        return e.call(Const(method), container, key)
    if isinstance(container, Const) and _is_enum(container):
        return subscript(e, Const(dict(vars(container.value)["_member_map_"])), key)
    if isinstance(key, Const) and (known := _known_item(e, container, key.value)):
        return known
    if isinstance(key, Const) and isinstance(cut := key.value, slice):
        key = VirtualObject(slice, (Const(cut.start), Const(cut.stop), Const(cut.step)))
    if isinstance(container, VirtualObject) and container.form is dict and _is_constant(container):
        literal = container
        container = e.program.constant(literal, lambda: _as_dict(literal))
    overriding = [] if cls else e.world.defining("__getitem__")
    container = e.built(container)
    plain = e.is_kind(container, *at.SEQUENCES)
    plain = e.both(plain, e.negated(e.is_one_of(container, overriding)))
    if isinstance(key, VirtualObject) and key.form is slice:
        bounds = key.parts
        section = plain, lambda: e.run("sliced", container, *bounds)
        return e.choose([section], lambda: e.run("own_item", container, key), likely=True)
    if plain == "true" and not (class_of(key) is slice or e.world.exists(slice)):
        return item_at(e, container, e.integer(key))
    index = Word(e.integer(key), INT) if class_of(key) is bool and cls else key
    fast = e.both(plain, e.is_int(index)), lambda: item_at(e, container, e.word(index))
    return e.choose([fast], lambda: e.run("getitem", container, key), likely=True)


def _is_constant(literal: VirtualObject) -> bool:
    return all(isinstance(part, Const) for part in literal.parts)


def _as_dict(literal: VirtualObject) -> dict[object, object]:
    return {key: v.value for key, v in entries_of(literal).items() if isinstance(v, Const)}


def _known_item(e: Emitter, container: Value, key: object) -> Value | None:
    """The item at a constant key, if it can be picked out without a test."""
    if isinstance(container, VirtualObject) and container.form is dict and classes.is_plain(key):
        return entries_of(container).get(key)
    if isinstance(container, Const) and isinstance(thing := container.value, dict):
        return Const(thing[key]) if classes.is_plain(key) and key in thing else None
    if isinstance(container, Const) and isinstance(thing := container.value, list | tuple | str):
        with suppress(IndexError, TypeError, ValueError):
            fresh = isinstance(thing, list) and isinstance(key, slice)
            return None if fresh else Const(thing[key])  # type: ignore[index, call-overload]
    if is_tuple(container):
        size = type_of(shape_of(container)).length
        if type(key) is int and size and -size <= key < size:
            return iteration.part_of(e, container, key % size)
        if isinstance(key, slice) and key.step != 0:
            parts = iteration.raw_parts(e, container, 4)
            return None if parts is None else tuple_of(parts[key])
    return None


def position(e: Emitter, sequence: Value, index: str) -> str:
    """An index counted from the front, which is known to be in range."""
    size = e.word(iteration.length_of(e, sequence))
    index = e.select(e.test("slt", index, 0), e.math("add", index, size), index)
    e.require(e.test("ult", index, size), IndexError)
    return index


def item_at(e: Emitter, sequence: Value, index: str) -> Value:
    index = position(e, sequence, index)
    word = e.element(e.field(e.word(sequence), at.ITEMS), index)
    return Word(word, iteration.item_type(type_of(shape_of(sequence))))


def is_instance(e: Emitter, value: Value, classinfo: Value) -> str:
    if not isinstance(classinfo, Const):
        if has_form(classinfo, Form.CLASS_OF):
            e.require(identical(e, VirtualObject(Form.CLASS_OF, (value,)), classinfo), WRONG_TYPE)
            return "true"
        raise Unsupported("isinstance with a class that varies")
    wanted: Any = classinfo.value

    def matches(cls: type) -> bool:
        return issubclass(int if cls is Wide else cls, wanted)

    if cls := class_of(value):
        return "true" if matches(cls) else "false"
    if not isinstance(value, Word):
        raise Unsupported("isinstance of an iterator or a function")
    vague = e.world.where("vague", lambda cls: cls in (Foreign, at.Stream, at.View))
    e.require(e.negated(e.is_one_of(value, vague)), WRONG_TYPE)
    return e.is_one_of(value, e.world.where(("instance", wanted), matches))
