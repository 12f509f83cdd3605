"""Recursion as deep as memory allows."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Call = Generator[Any, T, T]


def trampoline(call: Generator[Any, Any, T]) -> T:
    """Run a recursion written with `yield` before each inner call, free of the recursion limit.

    >>> def triangle(n):
    ...     return n and n + (yield triangle(n - 1))
    >>> trampoline(triangle(10_000))
    50005000
    """
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as end:
            stack.pop()
            result = end.value
    return result  # type: ignore[no-any-return]
