"""NumPy's classes, and calls of CPython."""

from typing import Any

import numpy as np

from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.primitives.defining import gives, known_value, primitive
from statespace.compiler.lowering.python_calls import PythonCall
from statespace.compiler.lowering.values import Const, Value, tuple_of


@gives(bool)
def is_numpy(e: Emitter, value: Value) -> str:
    return e.is_numpy(value)


@primitive
def class_numbers(e: Emitter, classes: Value) -> Value:
    """The CLASS fields of some classes. From now on, all of NumPy's classes may exist."""
    e.world.number(np.ndarray)
    numbers = tuple(map(e.world.number, known_value(classes)))
    return e.program.constant(classes, lambda: numbers)


@primitive
def python_call(e: Emitter, function: Value, /, *args: Value, **named: Value) -> Value:
    """A call's number, a reason for its failure, and those of its arguments that vary."""
    values = [*args, *named.values()]
    known = {n: value for n, value in enumerate(values) if isinstance(value, Const)}
    key = function, tuple(known.items()), len(values), tuple(named)
    callee: Any = known_value(function)
    constants = {n: value.value for n, value in known.items()}
    calls = e.world.python_calls
    calls.setdefault(key, PythonCall(callee, constants, len(values), tuple(named)))
    name = getattr(constants[0] if callee.__name__ == "rearranged" else callee, "__name__", "")
    reason = f"{name}(), which here raises, changes an argument, or gives no plain new value"
    varying = tuple_of(value for n, value in enumerate(values) if n not in known)
    return tuple_of([Const(list(calls).index(key)), Const(reason), varying])


@gives(int)
def ask_python(e: Emitter, request: Value) -> str:
    target = e.op(f"inttoptr i64 {e.register(at.CALLBACK)} to ptr")
    return e.op(f"call i64 {target}(ptr %m, i64 {e.word(request)})")
