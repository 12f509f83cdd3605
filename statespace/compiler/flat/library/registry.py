"""The table of handlers. Each does on unknown values what one library function does."""

from collections.abc import Callable
from typing import TypeVar

from statespace.compiler.flat.values import Placeholder, Value

F = TypeVar("F", bound=Callable[..., Value])

HANDLERS: dict[object, Callable[..., Value]] = {}
MISSING = Placeholder.MISSING


def handles(*functions: object) -> Callable[[F], F]:
    """Register what these functions do. It takes the context, and then their arguments."""

    def register(handler: F) -> F:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register
