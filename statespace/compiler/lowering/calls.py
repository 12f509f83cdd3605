"""Work out what a call means: which function, method, constructor or stand-in it runs."""

import logging
import math
import operator
import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from enum import EnumMeta
from functools import partial
from inspect import CO_VARARGS, signature
from itertools import chain, count
from types import (
    BuiltinMethodType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, NewType

import numpy as np

from statespace.compiler.flat.native_calls import is_pure
from statespace.compiler.lowering import attributes, bags, classes, library, operators
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.emitter import Emitter, Keywords
from statespace.compiler.lowering.primitives.defining import Primitive
from statespace.compiler.lowering.python_calls import is_pure_in_numpy
from statespace.compiler.lowering.values import (
    Const,
    Form,
    Shape,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    entries_of,
    filled,
    has_form,
)

Invoke = Callable[[Emitter, Closure, Sequence[Value], Keywords, FunctionType | None], Value]

# Safe to run while compiling, if their arguments are small plain constants.
PURE = {
    *(abs, all, any, bin, bool, bytes, chr, divmod, float, format, frozenset, int, max, min),
    *(ord, range, repr, round, str, sum, tuple, math.sqrt, math.isqrt, math.gcd),
}
GETTERS = {operator.itemgetter: "get_items", operator.attrgetter: "get_attributes"}
# The classes, besides the basic ones, of what the functions of a module may give.
GIVEN_BY: dict[str, tuple[type, ...]] = {"re": (re.Match,), "numpy": (np.ndarray, bytes)}
GIVEN_BY |= dict.fromkeys(("math", "statistics", "json", "ast"), (float,))
LEVELS = "debug", "info", "warning", "error"
OUTPUT = {print, *(getattr(owner, name) for owner in (logging, logging.Logger) for name in LEVELS)}
MOST_FOLDED = 4096


class Calls:
    """Turns any call into calls of Python functions, which `invoke` compiles."""

    def __init__(self, invoke: Invoke) -> None:
        self._invoke = invoke
        self._closures: dict[FunctionType, Closure] = {}

    def call(self, e: Emitter, callee: Value, args: Sequence[Value], named: Keywords) -> Value:
        def again(callee: Value) -> Value:
            return self.call(e, callee, args, named)

        if isinstance(callee, Const):
            return self._call_constant(e, callee.value, args, named)
        if isinstance(callee, Closure):
            return self._invoke(e, callee, args, named, None)
        if isinstance(callee, VirtualObject) and callee.form is Form.CLOSURE:
            return again(Closure.unboxed(e, callee))
        if isinstance(callee, VirtualObject) and callee.form is Form.PARTIAL:
            function, keywords, *first = callee.parts
            assert isinstance(keywords, VirtualObject)
            given = {str(name): value for name, value in entries_of(keywords).items()}
            return self.call(e, function, [*first, *args], given | named)
        if isinstance(callee, VirtualObject) and callee.form is Form.METHOD:
            owner, name = callee.parts
            assert isinstance(name, Const)
            return attributes.call_method(e, owner, str(name.value), again)
        if isinstance(callee, VirtualObject) and callee.form is Form.CLASS_OF:
            records = e.world.where(
                "records", lambda c: classes.is_record(c) or hasattr(c, "_make")
            )
            each = lambda known: again(attributes.class_value(known))  # noqa: E731
            return attributes.dispatch(e, callee.parts[0], records, each, "calling this class")
        if (cls := class_of(callee)) and classes.special_method(cls, "__call__"):
            return again(attributes.attribute(e, callee, "__call__"))
        return self._call_unknown(e, callee, again)

    def _call_unknown(self, e: Emitter, callee: Value, call: Callable[[Value], Value]) -> Value:
        def refuse() -> Value:
            raise Unsupported("calling a value that is not a constant function")

        def unpacked(shape: Shape) -> Value:
            array = attributes.body(e, callee)
            return call(filled(shape, (e.element(array, 2 * at) for at in count())))

        callee = e.built(callee)
        word = e.word(callee)
        known = e.world.ask("functions", lambda: list(map(Const, e.world.functions)))
        cases = ((e.test("eq", word, e.word(each)), partial(call, each)) for each in known)
        made = e.world.ask("callables", lambda: list(e.world.callables.items()))
        others = ((e.is_one_of(callee, [cls]), partial(unpacked, shape)) for shape, cls in made)
        return e.choose(chain(cases, others), refuse)

    def _call_constant(
        self, e: Emitter, callee: Any, args: Sequence[Value], named: Keywords
    ) -> Value:
        def instead(other: object, *first: Value) -> Value:
            return self._call_constant(e, other, [*first, *args], named)

        if isinstance(callee, Primitive):
            if any(has_form(each, Form.SPREAD) for each in args) or "**" in named:
                raise Unsupported("a starred argument in this call")
            if callee.handler.__name__ != "in_any_order":
                args = list(map(e.published, args))
            return callee.emit(e, *args, **named)
        hashable = isinstance(callee, Hashable) and not classes.is_record(type(callee))
        if (
            hashable
            and callee in OUTPUT
            and e.world.is_silent
            and not named.keys() & {"file", "**"}
        ):
            return Const(None)
        if hashable and callee in PURE and not named and (known := _folded(callee, args)):
            return known
        is_numpy = hashable and is_pure_in_numpy(callee)
        stand_in = library.STAND_INS.get(callee) if hashable else None
        if stand_in and (not is_numpy or _takes(stand_in, args, named)):
            return instead(stand_in)
        if (is_numpy or (hashable and is_pure(callee))) and not _has_own_way(callee):
            return _call_python(e, callee, args, named)
        if isinstance(callee, FunctionType) and (simpler := vars(callee).get("_compiled_as")):
            if isinstance(simpler, str):
                raise Unsupported(simpler)
            return instead(simpler)
        if isinstance(callee, FunctionType) and (cached := self._without_memo(e, callee)):
            with e.uncatchable("an exception in a function that has a memo; use functools.cache"):
                return instead(cached)
        if isinstance(callee, FunctionType):
            if callee not in self._closures:
                self._closures[callee] = Closure.of(callee)
            return self._call_function(e, callee, args, named)
        if isinstance(callee, MethodType):
            return instead(callee.__func__, Const(callee.__self__))
        if isinstance(callee, type):
            return self._construct(e, callee, args, named)
        if isinstance(callee, NewType):
            return instead(_unchanged)
        if isinstance(callee, partial):
            given = {name: Const(value) for name, value in callee.keywords.items()}
            return self.call(
                e, Const(callee.func), [*map(Const, callee.args), *args], given | named
            )
        if hasattr(callee, "cache_info") and hasattr(callee, "__wrapped__"):
            return instead(e.program.routine("call_cached"), Const(callee))
        if type(callee) in GETTERS:
            keys = Const(callee.__reduce__()[1])
            return instead(e.program.routine(GETTERS[type(callee)]), keys)
        if isinstance(callee, MethodDescriptorType) and args:
            return self._call_descriptor(e, callee, args, named)
        if isinstance(callee, BuiltinMethodType | MethodWrapperType):
            owner = callee.__self__
            if isinstance(owner, type) and (owner, callee.__name__) in library.METHODS:
                return instead(library.METHODS[owner, callee.__name__])
            if owner is object.__setattr__:
                return attributes.bound(owner, *args)
            if not isinstance(owner, type | ModuleType | None):
                return instead(getattr(type(owner), callee.__name__), Const(owner))
        if method := classes.special_method(type(callee), "__call__"):
            return instead(method, Const(callee))
        raise Unsupported(f"{getattr(callee, '__qualname__', type(callee).__name__)}()")

    def _without_memo(self, e: Emitter, function: FunctionType) -> object:
        if library.is_library(function.__globals__):
            return None
        find: Any = e.program.routine("cached_version")
        return e.program.constant(("memo", function), lambda: find(function)).value

    def _call_function(
        self, e: Emitter, callee: FunctionType, args: Sequence[Value], named: Keywords
    ) -> Value:
        function = self._closures[callee]
        if not (library.is_library(function.scope) and any(map(bags.inside, args))):
            return self._invoke(e, function, args, named, callee)
        code, last = function.code, args[-1]
        is_starred = code.co_flags & CO_VARARGS
        fits = len(args) == code.co_argcount + 1 if is_starred else len(args) <= code.co_argcount
        seen = bags.peek(e, last) if callee in library.TAKE_BAGS and fits else e.published(last)
        result = self._invoke(e, function, [*map(e.published, args[:-1]), seen], named, callee)
        return last if result == seen else result

    def _call_descriptor(
        self, e: Emitter, callee: MethodDescriptorType, args: Sequence[Value], named: Keywords
    ) -> Value:
        """A call such as `str.upper(text)`."""
        owner, name = callee.__objclass__, callee.__name__
        stand_in = library.METHODS.get((owner, name))
        if not stand_in or (owner is np.ndarray and not _takes(stand_in, args, named)):
            if is_pure(callee) or is_pure_in_numpy(callee):
                return _call_python(e, callee, args, named)
            raise Unsupported(f"{owner.__name__}.{name}()")
        args = [e.published(args[0]), *args[1:]]
        if not has_form(args[0], Form.SPREAD):
            e.require(operators.is_instance(e, args[0], Const(owner)), "a call on the wrong class")
        return self._call_constant(e, library.METHODS[owner, name], args, named)

    def _construct(self, e: Emitter, cls: type, args: Sequence[Value], named: Keywords) -> Value:
        if issubclass(cls, BaseException):
            return VirtualObject(Form.RAISED, (Const(cls),))
        if isinstance(cls, EnumMeta) and len(args) == 1:
            classes.members_of(cls)  # type: ignore[arg-type]
            return e.run("enum_member", Const(vars(cls)["_value2member_map_"]), *args)
        own = classes.is_record(cls) or issubclass(cls, tuple | frozenset | str)
        if not own or classes.special_method(type(cls), "__call__"):
            raise Unsupported(f"{cls.__name__}()")
        new = cls.__new__
        given = ([], {}) if new is object.__new__ else (args, named)
        thing = self.call(e, Const(new), [Const(cls), *given[0]], given[1])
        if start := classes.special_method(cls, "__init__"):
            if class_of(thing) is not cls:
                raise Unsupported("a __new__ whose result varies in class")
            self.call(e, Const(start), [thing, *args], named)
        elif new is object.__new__ and (args or named):
            raise Unsupported("a call with the wrong arguments")
        return thing


def _has_own_way(callee: object) -> bool:
    """Whether one of the other cases deals with a pure function."""
    is_method = isinstance(callee, MethodDescriptorType | MethodType)
    is_own = isinstance(owner := getattr(callee, "__self__", None), type) and (
        (owner, callee.__name__) in library.METHODS  # type: ignore[attr-defined]
    )
    return is_method or is_own or isinstance(callee, EnumMeta)


def _takes(function: Any, args: Sequence[Value], named: Keywords) -> bool:
    try:
        signature(function).bind(*args, **named)
    except TypeError:
        return False
    return True


def _call_python(e: Emitter, function: Any, args: Sequence[Value], named: Keywords) -> Value:
    """Now, if the arguments are constants and the result cannot change; or else at run time."""
    if any(has_form(each, Form.SPREAD) for each in args) or named.keys() & {"**", "out"}:
        raise Unsupported(f"a starred argument, or `out`, in a call of {function.__name__}")
    values = [each.value for each in (*args, *named.values()) if isinstance(each, Const)]
    for value in values:
        is_data = classes.is_plain(value) and not isinstance(value, frozenset)
        if not (is_data or isinstance(value, type | re.Pattern | np.dtype | np.ndarray | slice)):
            args = [Word(e.word(a)) if a == Const(value) else a for a in args]
            named = {n: Word(e.word(a)) if a == Const(value) else a for n, a in named.items()}
    may_change = any(isinstance(value, np.ndarray) for value in values)
    if all(isinstance(each, Const) for each in (*args, *named.values())) and not may_change:
        with suppress(Exception):
            result = function(
                *values[: len(args)], **dict(zip(named, values[len(args) :], strict=True))
            )
            if classes.is_plain(result) or isinstance(result, re.Pattern | np.dtype):
                return Const(result)
    module = str(getattr(getattr(function, "__objclass__", function), "__module__", ""))
    for cls in GIVEN_BY.get("numpy" if is_pure_in_numpy(function) else module, ()):
        e.world.number(cls)
    return e.call(Const(e.program.routine("call_python")), Const(function), *args, **named)


def _unchanged(value: object, /) -> object:
    return value


def _folded(function: Callable[..., Any], args: Sequence[Value]) -> Const | None:
    with suppress(OverflowError):
        spans = [a.value for a in args if isinstance(a, Const) and isinstance(a.value, range)]
        sizes = [a.value for a in args if isinstance(a, Const) and function is bytes]
        large = any(len(span) > MOST_FOLDED for span in spans)
        if not large and not any(isinstance(n, int) and n > MOST_FOLDED for n in sizes):
            return operators.folded(function, *args)
    return None
