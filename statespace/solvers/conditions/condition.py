"""A condition is a function of a state. The command makes one from the name of a method."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from inspect import ismethod, isroutine
from types import FunctionType
from typing import Any

from statespace.core.arguments import takes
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
        if not name.isidentifier():
            raise InputError(f"a condition is the name of a method of {kind}, not {name!r}.")
        public = [known for known in dir(owner) if known[0] != "_"]
        hint = "".join(f" Was {meant} meant?" for meant in get_close_matches(name, public, n=1))
        raise InputError(f"{kind} has no method {name}.{hint}")
    if not callable(member := getattr(owner, name)):
        return _with_name(name, (lambda s: s.NAME) if owner is state else lambda s: s.original.NAME)
    if not takes(member, 0):
        raise InputError(f"{kind}.{name} takes arguments, so it cannot be a condition.")
    return _with_name(name, (lambda s: s.NAME()) if owner is state else lambda s: s.original.NAME())


def check_condition(test: Condition, state: object) -> None:
    """A generator or a method that was not called would count as true in every state."""
    if not takes(test, 1):
        name = getattr(test, "__qualname__", "")
        hint = f"; write {name}, with the class and not a state" if ismethod(test) else ""
        raise InputError(f"the condition must take one argument, a state{hint}.")
    try:
        answer = test(state)
    except Exception:  # the search meets that in its turn
        return
    if isinstance(answer, Iterator):
        raise InputError("the condition gives an iterator; is `all` or `any` missing?")
    if isroutine(answer):
        raise InputError(f"the condition gives the function {answer.__name__}; call it, with ().")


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
