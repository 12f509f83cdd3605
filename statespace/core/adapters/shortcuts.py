"""Keep an adapter's rare, general paths from the compiler, which would spend long on them."""

from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])


def compiled_as(simpler: Callable[..., object] | str) -> Callable[[F], F]:
    """Compile a function as another one that gives the same or fails; or refuse it for a reason."""

    def mark(function: F) -> F:
        vars(function)["_compiled_as"] = simpler
        return function

    return mark
