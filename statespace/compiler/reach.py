"""Everything that a function reaches: the code and the constants that compiling would freeze.

This names machine code, so it follows our own kernels too, with a game's rules in place of the
hooks. A game's `fingerprint` identifies only the game, and outlasts a change to the kernels.
"""

import hashlib
import os
import pickle
from collections.abc import Callable
from enum import Enum
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar

from statespace.frontend.code_objects import codes, mentions

# Numba knows these libraries itself, so their insides are neither copied nor hashed.
LIBRARIES = {"builtins", "cmath", "llvmlite", "math", "numba", "numpy", "operator", "random"}

T = TypeVar("T")
Swap = Callable[[Any], Any]  # says what stands in for a function


def is_ours(thing: Any) -> bool:
    """Whether this is a function or a module whose insides we must follow."""
    if isinstance(thing, ModuleType):
        return thing.__name__.partition(".")[0] not in LIBRARIES
    return isinstance(thing, FunctionType) and (
        str(thing.__module__).partition(".")[0] not in LIBRARIES
    )


def names_in(function: FunctionType) -> list[str]:
    """The global and attribute names that a function mentions."""
    return sorted({name for code in codes(function.__code__) for name in code.co_names})


def globals_of(function: FunctionType) -> dict[str, Any]:
    """The global variables that a function reads."""
    names = mentions(function.__code__).globals
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def members(module: ModuleType, names: list[str]) -> dict[str, Any]:
    """What those names could mean as attributes of a module."""
    return {name: vars(module)[name] for name in names if name in vars(module)}


class Reach(NamedTuple):
    digest: str
    functions: list[FunctionType]
    is_stable: bool  # if not, the digest left something out, and is random instead
    reads: list[tuple[Callable[[], object], object]]  # how to look again, and what was seen

    def is_current(self) -> bool:
        """Whether nothing that went into the digest has changed. Far quicker than a new one."""
        return self.is_stable and all(
            (now := read()) is seen or (type(now) is bytes and now == seen)
            for read, seen in self.reads
        )


def reach(root: object, swap: Swap, *extras: object) -> Reach:
    """What some functions reach, with a digest that changes whenever any of it is edited.

    Numba's own cache watches one file only, and would run stale rules without a word.
    """
    digest = hashlib.sha256(repr(extras).encode())
    seen: dict[tuple[object, object], int] = {}
    unhashed: list[object] = []
    reads: list[tuple[Callable[[], object], object]] = []

    def watched(read: Callable[..., T], *arguments: object) -> T:
        reads.append((partial(read, *arguments), seen := read(*arguments)))
        return seen

    def absorb_constant(thing: object) -> None:
        try:
            is_fixed = callable(thing) or isinstance(thing, int | float | str | ModuleType | None)
            digest.update(_constant(thing) if is_fixed else watched(_constant, thing))
        except Exception:  # pickle raises many kinds
            unhashed.append(thing)
            digest.update(os.urandom(16))

    def absorb(thing: Any, names: list[str]) -> None:
        thing = swap(thing)
        if isinstance(thing, tuple):
            absorb_constant(type(thing))
            digest.update(b"%d" % len(thing))
            for item in thing:
                absorb(item, names)
        elif not is_ours(thing):
            absorb_constant(thing)
            if inner := _decorated(thing):
                absorb(inner, names)
        elif (visit := (thing, isinstance(thing, ModuleType) and tuple(names))) in seen:
            digest.update(b"again %d" % seen[visit])
        elif isinstance(thing, ModuleType):
            seen[visit] = len(seen)
            for name in members(thing, names):
                absorb(watched(vars(thing).get, name), names)
        else:
            seen[visit] = len(seen)
            for code in codes(watched(getattr, thing, "__code__")):
                constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
                digest.update(repr((code.co_code, code.co_names, constants)).encode())
                digest.update(repr(code.co_varnames[: code.co_argcount]).encode())
            used = [watched(thing.__globals__.get, name) for name in globals_of(thing)]
            used += [watched(getattr, cell, "cell_contents") for cell in thing.__closure__ or ()]
            used += [watched(getattr, thing, name) for name in ("__defaults__", "__kwdefaults__")]
            names = names_in(thing)
            for each in used:
                absorb(each, names)

    absorb(root, [])
    functions = [thing for thing, _ in seen if isinstance(thing, FunctionType)]
    return Reach(digest.hexdigest()[:20], functions, not unhashed, reads)


def _decorated(thing: Any) -> Any:
    """The function inside a `vectorize`, a `cfunc` or an intrinsic, if this is one."""
    return getattr(thing, "__wrapped__", None) if callable(thing) else None


def _constant(thing: Any) -> bytes:
    if isinstance(thing, Enum):
        return _constant(type(thing)) + pickle.dumps((thing.name, thing.value))
    if isinstance(thing, type) and issubclass(thing, tuple | Enum):
        members = {name: m.value for name, m in getattr(thing, "__members__", {}).items()}
        fields = getattr(thing, "_fields", ()), getattr(thing, "_field_defaults", {})
        return pickle.dumps((thing.__qualname__, fields, members))
    if isinstance(thing, type) and hasattr(thing, "class_type"):
        raise TypeError("the methods of a jitclass are out of reach")
    if isinstance(thing, ModuleType) or (callable(thing) and hasattr(thing, "__name__")):
        return f"{getattr(thing, '__module__', '')}.{thing.__name__}".encode()
    if type(thing).__module__ == "llvmlite.ir.types":  # its pickle changes once it has been used
        return str(thing).encode()
    return pickle.dumps(thing)
