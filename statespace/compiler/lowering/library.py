"""How the run-time library's functions say what they stand for, and how to compile them."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Style(Enum):
    """A library function without a style is always compiled into its caller."""

    SHARED = auto()  # compiled once, for the types in its annotations
    GENERIC = auto()  # likewise, unless the class of its first argument is known


STYLES: dict[object, Style] = {}
APART: set[object] = set()
ORDERLESS: set[object] = set()
RELAYS: set[object] = set()
TAKE_BAGS: set[object] = set()
COMMUTATIVE: set[object] = set()
STAND_INS: dict[object, object] = {}
METHODS: dict[tuple[type, str], object] = {}
PROPERTIES: dict[tuple[type, str], object] = {}


def shared(function: F) -> F:
    STYLES[function] = Style.SHARED
    return function


def generic(function: F) -> F:
    STYLES[function] = Style.GENERIC
    return function


def apart(function: F) -> F:
    """Compiled once for each shape of its arguments, like a game's own larger functions."""
    APART.add(function.__code__)
    return function


def orderless(function: F) -> F:
    """Its result does not depend on the order in which its own loops meet their items."""
    ORDERLESS.add(function.__code__)
    return function


def takes_bag(function: F) -> F:
    """It only counts, or loops over, its last positional argument; so that may be unordered.
    If it has `*args`, this holds only for a call with one."""
    TAKE_BAGS.add(function)
    return function


def commutative(function: F) -> F:
    """The order of its `*args` does not matter, and it only loops over them."""
    COMMUTATIVE.add(function)
    return function


def relay(function: F) -> F:
    """A generator for which the order of its input matters only if that of its output does."""
    RELAYS.add(function.__code__)
    return function


def replaces(*originals: object) -> Callable[[F], F]:
    """Compile this function wherever a game calls one of the originals."""

    def register(function: F) -> F:
        STAND_INS.update(dict.fromkeys(originals, function))
        return function

    return register


def method(name: str, *owners: type) -> Callable[[F], F]:
    """Compile this function as a method of built-in classes."""

    def register(function: F) -> F:
        METHODS.update({(owner, name): function for owner in owners})
        return function

    return register


def is_library(scope: dict[str, Any]) -> bool:
    """Whether a function with these globals is part of the run-time library."""
    return str(scope.get("__name__")).startswith(f"{__package__}.runtime")
