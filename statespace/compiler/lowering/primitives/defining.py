"""A primitive emits its code, in place of a call."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from attrs import frozen

from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.values import (
    NONE,
    Const,
    Type,
    Unsupported,
    Value,
    Word,
)

T = TypeVar("T")
Emit = Callable[..., Value | str | None]


@frozen(eq=False)
class Primitive:
    """`handler` may give a value, or a register that holds a `result`."""

    handler: Emit
    result: type | None

    def emit(self, e: Emitter, /, *args: Value, **named: Value) -> Value:
        outcome = self.handler(e, *args, **named)
        if not isinstance(outcome, str):
            return outcome or NONE
        return e.boolean(outcome) if self.result is bool else Word(outcome, Type(self.result))


def gives(result: type[T]) -> Callable[[Emit], Callable[..., T]]:
    return lambda handler: cast(Callable[..., T], Primitive(handler, result))


def primitive(handler: Emit) -> Callable[..., Any]:
    return cast(Callable[..., Any], Primitive(handler, None))


def known_value(value: Value) -> Any:
    if not isinstance(value, Const):
        raise Unsupported("an argument that must be a constant here")
    return value.value
