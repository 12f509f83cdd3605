"""Spare deep calls a slowness of CPython before 3.14.

It keeps frames in small chunks, and frees each as soon as it is empty. So a loop that calls across
the end of a chunk maps memory for every call, which slows the compiler and deep imports.
"""

from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])

SLOTS = (1 << 16) + 1  # a chunk's size is a power of two, so this leaves half of one free


def with_room_for_frames(function: F) -> F:
    """Give a function so large a frame that all its callees fit in the rest of its chunk."""
    function.__code__ = function.__code__.replace(co_stacksize=SLOTS)
    return function
