"""What a call means: a function to inline, a class to instantiate, or a built-in."""

import inspect
import operator
from collections.abc import Callable, Hashable
from contextlib import suppress
from enum import EnumType
from functools import partial
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, MethodWrapperType
from typing import Any, NewType

from statespace.compiler.flat import memos, objects, operators, sequences
from statespace.compiler.flat.arrays import shapes  # noqa: F401 (registers NumPy's handlers)
from statespace.compiler.flat.bookkeeping import stores_in
from statespace.compiler.flat.containers import (
    as_sequence,
    class_of,
    dense,
    keywords_as_dict,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.decision_diagrams import ALWAYS
from statespace.compiler.flat.frames import CallFrame
from statespace.compiler.flat.library import HANDLERS, STAND_INS
from statespace.compiler.flat.library.constructors import new_sequence
from statespace.compiler.flat.merging import by_class, by_shape, in_each_case
from statespace.compiler.flat.native_calls import call_natively, is_pure
from statespace.compiler.flat.outlining import Outliner
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.values import (
    Alternatives,
    BoundMethod,
    FlatIterator,
    FlatPartial,
    LocalFunction,
    NotFlat,
    OneOf,
    Placeholder,
    Value,
    Variable,
    exact_key,
    is_a,
    is_constant,
    is_integer,
    is_scalar,
)
from statespace.compiler.lowering import classes

DEEPEST_CALL, MOST_CALLEES = 60, 64
# These are exact for ints without a table, however many cases those have.
ARITHMETIC = {abs, min, max, divmod, int, bool, range, int.bit_count, int.bit_length}
BETTER_HANDLED = {set, frozenset, isinstance}

Named = dict[str, Value]


class Caller:
    def __init__(self, e: Context, outliner: Outliner | None) -> None:
        self._e, self._outliner = e, outliner
        self._results: dict[object, Value] = {}  # of cached functions
        e.call = self.call

    def call(self, callee: Value, /, *args: Value, **named: Value) -> Value:
        e = self._e
        match callee:
            case LocalFunction():
                return self._inline(callee, args, named)
            case BoundMethod():
                return self.call(callee.function, callee.receiver, *args, **named)
            case FlatPartial(function, first, keywords):
                return self.call(function, *first, *args, **keywords | named)
            case Alternatives(options):
                return in_each_case(e, options, lambda one: self.call(one, *args, **named))
            case OneOf(node, values) if len(values) <= MOST_CALLEES:
                options = [(e.ir.op("eq", node, at), each) for at, each in enumerate(values)]
                return self.call(Alternatives(options), *args, **named)
            case _ if not is_constant(callee):
                return self._call_object(callee, args, named)
            case partial():
                return self.call(callee.func, *callee.args, *args, **callee.keywords | named)
            case MethodType() if not is_pure(callee):
                return self.call(callee.__func__, callee.__self__, *args, **named)
            case NewType() if len(args) == 1:
                return args[0]
            case operator.itemgetter() if len(args) == 1:
                items = [operators.subscript(e, args[0], key) for key in callee.__reduce__()[1]]
                return items[0] if len(items) == 1 else sequence(e, tuple, dense(items))
            case BuiltinMethodType() | MethodWrapperType() if _has_receiver(callee):
                return self.call(
                    getattr(type(callee.__self__), callee.__name__), callee.__self__, *args, **named
                )
        if _is_built_in(callee):
            return self._call_built_in(callee, args, named)
        if callee == object.__setattr__.__get__:
            return BoundMethod(object.__setattr__, args[0])
        if isinstance(callee, FunctionType):
            return self._call_function(callee, args, named)
        if isinstance(callee, type):
            return self._instantiate(callee, args, named)
        if hasattr(callee, "cache_info"):
            return self._call_cached(callee, args, named)
        return self._call_object(callee, args, named)

    def _call_object(self, callee: Value, args: tuple[Value, ...], named: Named) -> Value:
        if method := classes.special_method(class_of(callee), "__call__"):
            return self.call(method, callee, *args, **named)
        name = getattr(
            callee, "__qualname__", getattr(callee, "__name__", class_of(callee).__name__)
        )
        raise NotFlat(f"a call of {name}")

    def _call_built_in(self, function: Any, args: tuple[Value, ...], named: Named) -> Value:
        """Python itself is asked where the arguments have few cases, and else our own version."""
        e, values = self._e, (*args, *named.values())
        if args and isinstance(args[0], Alternatives) and hasattr(function, "__objclass__"):
            options, rest = args[0].options, args[1:]
            return in_each_case(e, options, lambda one: self.call(function, one, *rest, **named))
        own, pure = HANDLERS.get(function), is_pure(function)
        if pure and _fits_one_table(function, values):
            with suppress(NotFlat):
                return call_natively(e, function, list(args), named)
        if function in STAND_INS:
            return self._inline(_as_local(STAND_INS[function]), args, named)
        if own and _takes(own, (e, *args), named):
            result = own(e, *args, **named)
            if result is not NotImplemented:
                return result
        if not pure:
            raise NotFlat(f"this use of {function.__name__}")
        return call_natively(e, function, list(args), named)

    def _call_cached(self, function: Any, args: tuple[Value, ...], named: Named) -> Value:
        """Whoever caches a function says that it is pure, so Python may work it out now."""
        if not named and all(is_constant(arg) and classes.is_plain(arg) for arg in args):
            # The game's own cache may be older than a global that the function reads.
            if (key := (function, exact_key(args))) not in self._results:
                self._results[key] = tabulate(self._e, function.__wrapped__, *args)
            return self._results[key]
        for arg in *args, *named.values():  # a change would leave the result out of date
            objects.frozen(self._e, arg)
        return objects.frozen(self._e, self.call(function.__wrapped__, *args, **named))

    def _call_function(
        self, function: FunctionType, args: tuple[Value, ...], named: Named
    ) -> Value:
        e = self._e
        if isinstance(simpler := vars(function).get("_compiled_as"), str):
            e.fail()
        if simpler:
            return self.call(simpler, *args, **named)
        if function.__module__ == "collections" and function.__name__ in ("_replace", "_make"):
            return _named_tuple(e, function.__name__, args, named)
        inline = partial(self._inline, local := _as_local(function), args, named)
        if stores_in(function.__code__):
            variables = _variables(e, local, args, named)
            if memo := memos.memo_of(e, function, variables):
                return memos.call_without_memo(e, function, variables, memo, inline)
        if self._outliner and e.depth and not (named or e.is_only_form):
            return self._outliner.call(e, function, args, inline)
        return inline()

    def _instantiate(self, cls: type, args: tuple[Value, ...], named: Named) -> Value:
        maker = classes.lookup(cls, "__new__")[1]
        if (
            classes.special_method(type(cls), "__call__")
            or isinstance(cls, EnumType)
            or inspect.isabstract(cls)
        ):
            raise NotFlat(f"making a {cls.__name__}")
        if maker is object.__new__:
            thing = objects.new_object(self._e, cls, {})
        else:
            thing = self.call(getattr(maker, "__func__", maker), cls, *args, **named)

        def initialise(e: Context, one: Value) -> None:
            """`__new__` may have given an instance of a subclass, or something else."""
            if not is_a(one, cls):
                return
            starter = classes.lookup(class_of(one), "__init__")[1]
            if isinstance(starter, FunctionType):
                if self.call(starter, one, *args, **named) is not None:
                    e.fail()
            elif starter is not object.__init__ or (maker is object.__new__ and (args or named)):
                raise NotFlat(f"making a {cls.__name__}")

        by_shape(self._e, initialise, by_class(self._e, thing))
        return thing

    def _inline(self, function: LocalFunction, args: tuple[Value, ...], named: Named) -> Value:
        e, code = self._e, function.code
        frame = CallFrame(e, code, function.scope, _variables(e, function, args, named))
        if (
            code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
            or e.depth > DEEPEST_CALL
        ):
            raise NotFlat("a recursion that may go this deep")
        if code.co_flags & inspect.CO_GENERATOR:
            return FlatIterator(frame.items())
        e.depth += 1
        try:
            return frame.result()
        finally:
            e.depth -= 1


def _is_built_in(callee: Any) -> bool:
    is_listed = isinstance(callee, Hashable) and (callee in HANDLERS or callee in STAND_INS)
    return is_listed or is_pure(callee)


def _fits_one_table(function: Any, values: tuple[Value, ...]) -> bool:
    """Whether it is best to let Python work a call out, for each value of one small unknown."""
    if function in BETTER_HANDLED or not all(map(is_scalar, values)):
        return False
    roots = {value.node.root for value in values if not is_constant(value)}
    if roots and function in ARITHMETIC and all(map(is_integer, values)):
        return False
    return len(roots) <= 1 and None not in roots


def _has_receiver(method: Any) -> bool:
    """Whether this is a built-in method of an object, such as `"-".join`."""
    receiver = method.__self__
    return not (
        receiver is None
        or isinstance(receiver, type)
        or inspect.ismodule(receiver)
        or method.__name__ == "__get__"
    )


def _takes(handler: Callable[..., Value], args: tuple[Value, ...], named: Named) -> bool:
    code = handler.__code__
    least = code.co_argcount - len(handler.__defaults__ or ())
    fits = least <= len(args) and (
        len(args) <= code.co_argcount or code.co_flags & inspect.CO_VARARGS
    )
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    names = names[min(len(args), code.co_argcount) :]
    return bool(fits and (code.co_flags & inspect.CO_VARKEYWORDS or set(named) <= set(names)))


def _as_local(function: Any) -> LocalFunction:
    """A real function, ready to be inlined. The variables of its closure cannot be changed."""
    cells = []
    for cell in function.__closure__ or ():
        cells.append(Variable([(ALWAYS, Placeholder.UNBOUND)]))
        with suppress(ValueError):
            cells[-1].history = [(ALWAYS, cell.cell_contents)]
    defaults, keywords = list(function.__defaults__ or ()), function.__kwdefaults__ or {}
    return LocalFunction(function.__code__, function.__globals__, cells, defaults, keywords)


def _variables(e: Context, function: LocalFunction, args: tuple[Value, ...], named: Named) -> Named:
    cells = zip(function.code.co_freevars, function.cells, strict=True)
    return _bound(e, function, args, named) | dict(cells)


def _bound(e: Context, function: LocalFunction, args: tuple[Value, ...], named: Named) -> Named:
    """Each parameter's value."""
    code: CodeType = function.code
    count, every = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
    names, extras = code.co_varnames[:every], iter(code.co_varnames[every:])
    values = dict(zip(names[:count], args, strict=False))
    rest = {
        name: value for name, value in named.items() if name not in names[code.co_posonlyargcount :]
    }
    if values.keys() & named.keys() - rest.keys():
        e.fail()
    defaults = dict(zip(reversed(names[:count]), reversed(function.defaults), strict=False))
    values = (
        defaults
        | function.keyword_defaults
        | values
        | {n: named[n] for n in named.keys() - rest.keys()}
    )
    if len(values) < every:
        e.fail()
    if code.co_flags & inspect.CO_VARARGS:
        values[next(extras)] = sequence(e, tuple, dense(args[count:]))
    elif len(args) > count:
        e.fail()
    if code.co_flags & inspect.CO_VARKEYWORDS:
        values[next(extras)] = keywords_as_dict(e, rest)
    elif rest:
        e.fail()
    return values


def _named_tuple(e: Context, method: str, args: tuple[Value, ...], named: Named) -> Value:
    """`_make` and `_replace`."""
    cls: Any = args[0] if method == "_make" else class_of(args[0])
    source = as_sequence(e, new_sequence(e, tuple, args[1]) if method == "_make" else args[0])
    items = sequences.exactly(e, sequences.in_order(e, source), len(cls._fields))
    if named.keys() - set(cls._fields):
        e.fail()
    return sequence(e, cls, dense(map(named.get, cls._fields, items)))
