"""Refuse a wrong argument at once, in a sentence. A name means the same in every public call."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Sized
from functools import wraps
from numbers import Real
from os import PathLike
from typing import NamedTuple, ParamSpec, TypeVar

from statespace.core.errors import InputError

T = TypeVar("T")
Arguments = ParamSpec("Arguments")


class Expected(NamedTuple):
    accepts: Callable[[object], object]
    description: str


def _is_amount(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and float(value) >= 0


def _is_count(value: object) -> bool:
    """A float will do if it is whole, as `1e6` is, or infinite."""
    return isinstance(value, Real) and _is_amount(value) and not float(value) % 1 > 0


def _is_path(value: object) -> bool:
    return isinstance(value, str | PathLike)


def _is_a(name: str) -> Callable[[object], bool]:
    """By the name of the class, since most of those are built on this module."""
    return lambda value: any(kind.__name__ == name for kind in type(value).__mro__)


def _is_pair(value: object) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str) and len(value) == 2


COUNT = Expected(_is_count, "a whole number from 0 up")
PAIR = Expected(_is_pair, "a pair")
SEQUENCE = Expected(lambda value: isinstance(value, Iterable), "a sequence")
PATH = Expected(_is_path, "a path")
TEXT = Expected(lambda value: isinstance(value, str), "a string")
SWITCH = Expected(lambda value: not isinstance(value, Iterable | type), "True or False")
CONDITION = Expected(callable, "a function of a state")

EXPECTED = {
    "budget": Expected(_is_a("Budget"), "a Budget, such as Budget(seconds=5)"),
    "cluster": Expected(TEXT.accepts, 'the address of a Dask scheduler, or "local"'),
    "engine": Expected(TEXT.accepts, 'the name of an engine, such as "native"'),
    "listener": Expected(callable, "a function of a text, such as print"),
    "look": Expected(_is_a("Look"), "a Look"),
    "memory": Expected(lambda v: _is_amount(v) or TEXT.accepts(v), 'bytes, or a size such as "3G"'),
    "players": Expected(_is_pair, "two names"),
    "points": Expected(_is_pair, "two numbers"),
    "progress": Expected(callable, "a function of the budget"),
    "seconds": Expected(_is_amount, "a number from 0 up"),
    "seed": Expected(lambda v: v is None or hasattr(v, "__index__"), "a whole number"),
    "successors": Expected(callable, "a function of a position"),
    "tablebase": Expected(lambda v: _is_path(v) or _is_a("Tablebase")(v), "a Tablebase or a path"),
    "visit": Expected(callable, "a function of a distance and a state"),
    **dict.fromkeys(["invariant", "until", "where"], CONDITION),
    **dict.fromkeys(["list_routes", "max_depth", "max_states", "simulations", "threads"], COUNT),
    **dict.fromkeys(["path", "workdir"], PATH),
    **dict.fromkeys(["name", "text", "title"], TEXT),
}


def check_argument(name: str, value: object, expected: Expected | None = None) -> None:
    accepts, description = expected or EXPECTED[name]
    if not accepts(value):
        given = f"the class {value.__name__}" if isinstance(value, type) else reprlib.repr(value)
        raise InputError(f"{name} must be {description}, not {given}.")


def checking_arguments(function: Callable[Arguments, T]) -> Callable[Arguments, T]:
    """Check the switches, and the arguments that `EXPECTED` names, unless they are the default."""

    @wraps(function)
    def checked(*positional: Arguments.args, **named: Arguments.kwargs) -> T:
        for name, value in (*zip(parameters, positional, strict=False), *named.items()):
            default = parameters[name].default if name in parameters else None
            is_switch = isinstance(default, bool) and name not in EXPECTED
            if value is not default and (expected := SWITCH if is_switch else EXPECTED.get(name)):
                check_argument(name, value, expected)
        return function(*positional, **named)

    parameters = inspect.signature(function).parameters
    return checked


def takes(function: Callable[..., object], count: int) -> bool:
    """Whether it can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a function written in C, which does not tell
        pass
    return True


def why_no_state(thing: object) -> str:
    """The message for something that was given where a state is wanted."""
    if isinstance(thing, type):
        return f"{thing.__name__} is a class; give a state, as in {thing.__name__}(...)."
    if inspect.isroutine(thing):
        return f"{thing.__name__} is a function; give the state that {thing.__name__}(...) returns."
    if inspect.ismodule(thing):
        return f"{thing.__name__} is a module; give the state that its start(...) returns."
    if type(thing).__module__ == "builtins":
        return f"{reprlib.repr(thing)} is no state: a state needs moves() and apply(move)."
    return f"{type(thing).__name__} needs moves() and apply(move)."


def why_unhashable(state: object) -> str | None:
    """What to do about a state that cannot be hashed, or None if it can."""
    try:
        hash(state)
    except TypeError:
        advice = "make it immutable, with tuples for lists and frozensets for sets"
        if type(state).__hash__ is None:
            advice = "give its class frozen=True if it is a dataclass, or else a __hash__"
        return f"cannot be hashed; {advice}"
    return None
