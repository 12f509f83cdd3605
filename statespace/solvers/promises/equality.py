"""Name a class's `==` among the promises of a result that rests on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from attrs import evolve

from statespace.core.identity import relying_on_equality
from statespace.core.promises import BrokenPromise

Parameters = ParamSpec("Parameters")
R = TypeVar("R")


def naming_equality(question: Callable[Parameters, R]) -> Callable[Parameters, R]:
    """For a function that returns a record with `assumes`."""

    @wraps(question)
    def ask(*args: Parameters.args, **named: Parameters.kwargs) -> R:
        with relying_on_equality(promises := set[str]()):
            try:
                result: Any = question(*args, **named)
            except BrokenPromise as broken:
                if "__eq__" not in broken.names:
                    raise
                result = question(*args, **named)  # which now keeps the states apart
        if promises:
            result = evolve(result, assumes=tuple(sorted({*result.assumes, *promises})))
        return result  # type: ignore[no-any-return]

    return ask
