"""`str`, `repr` and `format` of objects, tuples and lists whose items vary."""

from typing import Any

from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import special
from statespace.compiler.flat.library.registry import handles
from statespace.compiler.flat.merging import by_shape
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.values import FlatSequence, Value, classes_of, is_a, is_constant
from statespace.compiler.lowering import classes


@handles(repr)
def _repr(e: Context, value: Value) -> Value:
    def write(e: Context, one: Value) -> Value:
        if method := special(one, "__repr__"):
            return e.call(method, one)
        if isinstance(one, FlatSequence) and one.cls in (tuple, list):
            return e.call(_with_brackets, one)
        return call_natively(e, repr, [one], {})

    return by_shape(e, write, value)


def _with_brackets(items: tuple[Any, ...] | list[Any]) -> str:
    inside = ", ".join([repr(item) for item in items])
    if isinstance(items, list):
        return "[" + inside + "]"
    return "(" + inside + (",)" if len(items) == 1 else ")")


@handles(str)
def _str(e: Context, value: Value) -> Value:
    def write(e: Context, one: Value) -> Value:
        if method := special(one, "__str__"):
            return e.call(method, one)
        if isinstance(one, FlatSequence) and one.cls is str:
            return one
        if (is_a(one, tuple, list) or special(one, "__repr__")) and _is_written_by_repr(one):
            return _repr(e, one)
        return call_natively(e, str, [one], {})

    return by_shape(e, write, value)


def _is_written_by_repr(value: Value) -> bool:
    """Strings and enums are not, whatever their `__repr__` is."""
    return all(classes.lookup(cls, "__str__")[0] is object for cls in classes_of(value))


@handles(format)
def _format(e: Context, value: Value, spec: Value = "") -> Value:
    is_plain = is_constant(spec) and spec == "" and not special(value, "__format__")
    return _str(e, value) if is_plain and hasattr(value, "cls") else NotImplemented
