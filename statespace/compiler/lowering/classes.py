"""Questions about Python classes and plain objects, answered without running their code."""

import dataclasses
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, Flag
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, cast

from statespace.compiler.lowering.library import METHODS
from statespace.compiler.lowering.memory import Marker, Wide
from statespace.frontend.bytecode import translate

HEAP_TYPE = 1 << 9  # in `__flags__`: the class was not written in C
STALE = "a cache that may be out of date, since its object was copied or changed"
ATOMS = (int, bool, float, str, bytes, type(None), range)


def lookup(cls: type, name: str, after: type | None = None) -> tuple[type | None, object]:
    """The class that gives `cls` an attribute, and that attribute as it is stored."""
    cls = int if cls is Wide else cls
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    owner = next((base for base in bases if name in vars(base)), None)
    return owner, vars(owner)[name] if owner else Marker.ABSENT


def special_method(cls: type, name: str) -> FunctionType | None:
    """A method such as `__len__`, if the game wrote it, or had it generated."""
    method: object = written_method(cls, name)
    if issubclass(cls, Flag) and getattr(lookup(cls, name)[1], "__module__", None) == "enum":
        method = METHODS.get((Flag, name))
    if cls.__module__ in ("numpy", "re"):
        method = METHODS.get((cls, name))
    return method if isinstance(method, FunctionType) else None


def written_method(cls: type, name: str) -> FunctionType | None:
    """A special method in Python, but for those of enums, named tuples and Counters."""
    owner, method = lookup(cls, name)
    if isinstance(method, FunctionType):
        is_built_in = method.__module__ == "collections" and issubclass(cls, tuple | dict)
        return None if is_built_in or method.__module__ == "enum" else method
    is_wrapped = (callable(method) or hasattr(method, "__get__")) and owner and _is_python(owner)
    return _WRAPPED_METHOD if is_wrapped and not hasattr(method, "__objclass__") else None


def _wrapped_method(*args: object, **named: object) -> object:
    """It stands for a `partialmethod` or the like, which must not be taken for a missing one."""
    raise NotImplementedError


vars(_wrapped_method)["_compiled_as"] = "a special method that is not a plain function"
_WRAPPED_METHOD = cast(FunctionType, _wrapped_method)


def members_of(cls: type[Enum]) -> list[Enum]:
    """With the combinations of a few flags."""
    members = dict.fromkeys(cls.__members__.values())
    if issubclass(cls, Flag) and len(cls) <= 8:
        found: set[Any] = {cls(0)}
        for flag in cls:
            found |= {flag | other for other in found}
        members |= dict.fromkeys(sorted(found, key=lambda each: each.value))
    return list(members)


def is_record(cls: type) -> bool:
    """Whether instances are nothing but their attributes."""
    bases = cls.__mro__[:-1]
    if issubclass(cls, type | ModuleType | Marker | tuple | frozenset) or not bases:
        return False
    return issubclass(cls, Enum) or all(_is_python(base) for base in bases)


def _is_python(cls: type) -> bool:
    written = cls.__flags__ & HEAP_TYPE and isinstance(
        vars(cls).get("__new__", staticmethod(len)), staticmethod
    )
    return bool(written) or cls.__module__ == "typing"


def attributes_of(thing: object) -> dict[str, object]:
    """An instance's attributes, without those that only cache something."""
    if isinstance(thing, Enum):
        own = {name: value for name, value in vars(thing).items() if not name.startswith("_")}
        return {"name": thing.name, "value": thing.value, "_value_": thing.value, **own}
    found = dict(getattr(thing, "__dict__", {}))
    cls: type = type(thing)
    for name in _slots(cls):
        with suppress(AttributeError):
            found[name] = object.__getattribute__(thing, name)
    return {name: value for name, value in found.items() if not is_cache(cls, name)}


def is_cache(cls: type, name: str) -> bool:
    return name == "_attrs_cached_hash" or cached_getter(cls, name) is not None


def cached_getter(cls: type, name: str) -> object | None:
    """The function behind a `cached_property`, which attrs hides in classes with slots."""
    if isinstance(found := lookup(cls, name)[1], cached_property):
        return found.func
    for default in getattr(lookup(cls, "__getattr__")[1], "__defaults__", None) or ():
        if isinstance(default, dict) and name in default:
            return default[name]  # type: ignore[no-any-return]
    return None


def has_cached_properties(cls: type) -> bool:
    return any(cached_getter(cls, name) for name in dir(cls))


def lazy_getter(cls: type, name: str) -> CodeType | None:
    method = lazy_method(cls, name)
    return method.__code__ if method else None


def lazy_method(cls: type, name: str) -> FunctionType | None:
    """The method that fills a cache, in this way: `if self.name is None: ...; return self.name`."""
    for member in (each for base in cls.__mro__ for each in vars(base).values()):
        method: Any = getattr(member, "fget", member)
        code = getattr(method, "__code__", None)
        if isinstance(code, CodeType) and code.co_argcount == 1 and name in code.co_names:
            steps = [step[:2] for each in translate(code) for step in each.steps]
            steps = [step for step in steps if step[0] != "make_cell"]
            fetches = [
                [(op, code.co_varnames[0]), ("load_attr", name)] for op in ("load", "load_cell")
            ]
            results = [steps[at - 2 : at] for at, step in enumerate(steps) if step[0] == "return"]
            is_tested = (
                steps[2:4] == [("const", None), ("is", None)] and steps[4][0] == "jump_unless"
            )
            is_read = steps.count(("load_attr", name)) == 1 + len(results)
            if is_tested and is_read and all(each in fetches for each in (steps[:2], *results)):
                return method  # type: ignore[no-any-return]
    return None


def likely_attributes(cls: type) -> list[str]:
    """The attributes that a class declares or that its `__init__` assigns."""
    names = list(_slots(cls))
    if dataclasses.is_dataclass(cls):
        names += [field.name for field in dataclasses.fields(cls)]
    names += [field.name for field in getattr(cls, "__attrs_attrs__", ())]
    if not issubclass(cls, Enum) and (start := special_method(cls, "__init__")):
        names += [s.arg for i in translate(start.__code__) for s in i.steps if s.op == "store_attr"]
    return [name for name in dict.fromkeys(names) if not is_cache(cls, name)]


@lru_cache(maxsize=256)
def _slots(cls: type) -> tuple[str, ...]:
    members = (item for base in cls.__mro__[::-1] for item in vars(base).items())
    return tuple(name for name, member in members if isinstance(member, MemberDescriptorType))


def is_numpy(cls: type) -> bool:
    """Whether a class is NumPy's array, or one of its numbers. This does not import NumPy."""
    return cls.__module__ == "numpy" and hasattr(cls, "tobytes") and cls.__name__ != "void"


def is_plain(thing: object) -> bool:
    """Whether an object can never change, and Python's operations on it run no game code."""
    cls = type(thing)
    if isinstance(thing, tuple | frozenset | Enum):
        inherited = cls in (tuple, frozenset)
        if not inherited and any(special_method(cls, n) for n in dir(cls) if n in OPERATIONS):
            return False
        return isinstance(thing, Enum) or all(map(is_plain, thing))
    return cls in ATOMS or cls is complex or (is_numpy(cls) and cls.__name__ != "ndarray")


OPERATIONS = {
    f"__{name}__"
    for name in "eq ne lt le gt ge hash len iter getitem contains bool add sub mul neg str".split()  # noqa: SIM905
}


def is_same(a: Any, b: Any, depth: int = 40) -> bool:
    """Whether no rule could tell two values apart. Unlike `==`, this knows 1 from True."""
    if a is b:
        return True
    if (cls := type(a)) is not type(b) or not depth:
        return False
    if cls in (int, str, bytes):
        return bool(a == b)
    if cls in (float, range, slice, complex):
        return repr(a) == repr(b)
    if is_numpy(cls):
        return bool((a.dtype, a.shape, a.tobytes()) == (b.dtype, b.shape, b.tobytes()))
    if isinstance(a, set | frozenset):
        twins = {member: member for member in items_of(b)}
        ours = items_of(a)
        left, right = ours, [twins.get(member, Marker.ABSENT) for member in ours]
        if len(twins) != len(ours):
            return False
    elif isinstance(a, dict):
        left, right = list(a.items()), list(b.items())
    elif isinstance(a, tuple | str | list | bytearray | deque):
        left, right = ([getattr(each, "maxlen", None), *items_of(each)] for each in (a, b))
    elif is_record(cls) and special_method(cls, "__eq__"):
        left, right = (sorted(attributes_of(each).items()) for each in (a, b))
    else:
        return False
    pairs = zip(left, right, strict=False)
    return len(left) == len(right) and all(x is y or is_same(x, y, depth - 1) for x, y in pairs)


def items_of(value: Any) -> list[Any]:
    """The items that a container holds, whatever its own `__iter__` gives."""
    if type(value) is tuple:
        return list(value)
    base = next((b for b in (tuple, str, frozenset) if isinstance(value, b)), type(value))
    return list(base.__iter__(value))


def in_order(things: Iterable[object]) -> list[object]:
    """Sorted in a way that is the same in every process, and natural where that exists."""
    return sorted(things, key=rank)


def rank(thing: object, depth: int = 6) -> tuple[object, ...]:
    """A key for sorting, which also describes an object's contents."""
    if isinstance(thing, int | float):
        return 0, thing
    if isinstance(thing, str | bytes):
        return 1 + isinstance(thing, bytes), thing
    if isinstance(thing, complex):
        return 9, thing.imag, thing.real
    if is_numpy(type(thing)):
        return rank(thing.tolist(), depth)  # type: ignore[attr-defined]
    name = type(thing).__qualname__
    if isinstance(thing, Enum):
        return 3, name, rank(thing.value, depth)
    if not depth:
        return (4,)
    if isinstance(thing, tuple | list):
        items = tuple.__iter__(thing) if isinstance(thing, tuple) else thing
        return 5, [rank(item, depth - 1) for item in items]
    if isinstance(thing, set | frozenset):
        return 6, sorted(rank(member, depth - 1) for member in thing)
    if isinstance(thing, dict):
        return 8, sorted(rank(item, depth - 1) for item in thing.items())
    name += getattr(thing, "__qualname__", "") if isinstance(thing, type | FunctionType) else ""
    attributes = attributes_of(thing) if is_record(type(thing)) else {}
    return 7, name, [rank(value, depth - 1) for value in attributes.values()]
