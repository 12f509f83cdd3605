"""A condition is a function of a state. The command makes one from the name of a method."""

from collections.abc import Callable
from difflib import get_close_matches
from inspect import signature
from types import FunctionType
from typing import Any

from statespace.core.errors import InputError

Condition = Callable[[Any], object]


def condition_named(name: str, state: object) -> Condition:
    """The name is that of a method, a property or a field: the state's, or else its `original`'s.

    >>> condition_named("is_integer", 2.0)(2.5), condition_named("imag", 1j)(3j)
    (False, 3.0)
    """
    name = name.removesuffix("()")
    owner = state if hasattr(state, name) else getattr(state, "original", state)
    kind = type(state).__name__
    if not hasattr(owner, name):
        public = [known for known in dir(owner) if known[0] != "_"]
        hint = "".join(f" Was {meant} meant?" for meant in get_close_matches(name, public, n=1))
        raise InputError(f"{kind} has no method {name}.{hint}")
    if not callable(member := getattr(owner, name)):
        return _with_name(name, (lambda s: s.NAME) if owner is state else lambda s: s.original.NAME)
    if not _needs_no_arguments(member):
        raise InputError(f"{kind}.{name} takes arguments, so it cannot be a condition.")
    return _with_name(name, (lambda s: s.NAME()) if owner is state else lambda s: s.original.NAME())


def opposite(test: Condition) -> Condition:
    return lambda state: not test(state)


def _with_name(name: str, template: Condition) -> Condition:
    """The function with this name for NAME, as if the user had written it.

    A fingerprint follows only the attributes that a user's code names. With `getattr`, compiled
    code would stay in the cache although the method had been edited.
    """
    code = template.__code__
    names = tuple(name if each == "NAME" else each for each in code.co_names)
    return FunctionType(code.replace(co_names=names, co_name=name, co_qualname=name), {})


def _needs_no_arguments(method: Callable[..., object]) -> bool:
    try:
        signature(method).bind()
    except TypeError:
        return False
    except ValueError:  # a function written in C, which does not tell
        pass
    return True
