"""Prove which fields a class's `__eq__` compares, by running it on symbols in place of values.

A symbol can be compared with its counterpart, and copied into a tuple; anything else raises. A
look at the bytecode rules out what a symbol would not notice, such as `is None` or a slice.
"""

import builtins
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import takewhile
from types import CodeType, FunctionType
from typing import Any

from attrs import Factory, define

from statespace.compiler.lowering import classes
from statespace.frontend.bytecode import Operation, translate

HARMLESS_STEPS = {
    *("load", "store", "load_and_clear", "make_cell", "load_cell", "null", "call", "return"),
    *("copy", "swap", "pop", "not", "to_bool", "jump", "jump_if", "jump_unless", "reraise"),
    *("build_tuple", "build_list", "list_append", "get_iter", "for_iter", "yield"),
    *("make_function", "set_function_attribute", "load_super_attr"),
}
HARMLESS_NAMES = (tuple, list, frozenset, map, vars, super, NotImplemented)
CLASS_TESTS = (isinstance, type, NotImplemented)
MOST_PATHS = 200


class Unpackable(Exception):
    """No layout keeps these values apart exactly as Python does."""


class _Opaque(Exception):
    """The code has done more with a field than compare it."""


@define
class _Path:
    """One way through `__eq__`: the outcomes to give, and then True; and what it has compared."""

    outcomes: list[bool]
    compared: list[str] = Factory(list)


class _Symbol:
    """Stands for a field of one of two instances; or, at some depth, for each item in it."""

    def __init__(self, name: str, values: list[Any], path: _Path, depth: int = 0) -> None:
        self._name, self._values, self._path, self._depth = name, values, path, depth
        self._is_member = self._is_hashed = False

    def __eq__(self, other: object) -> bool:
        is_twin = type(other) is _Symbol and (other._name, other._depth) == (
            self._name,
            self._depth,
        )
        if not is_twin or self._is_member != self._is_hashed:  # a set copied into a tuple
            raise _Opaque
        outcomes, compared = self._path.outcomes, self._path.compared
        compared.append(self._name)
        return len(compared) > len(outcomes) or outcomes[len(compared) - 1]

    def __hash__(self) -> int:
        if not self._is_member:  # a set made of a sequence forgets its order
            raise _Opaque
        self._is_hashed = True
        return 0

    def __bool__(self) -> bool:
        raise _Opaque

    def __iter__(self) -> Iterator["_Symbol"]:
        kinds = set(map(type, self._values))
        is_set = kinds <= {set, frozenset}
        if not (
            is_set or (len(kinds) == 1 and kinds <= {tuple, list, str, bytes, bytearray, deque})
        ):
            raise _Opaque
        yield self._inner([item for value in self._values for item in value], is_set)

    def items(self) -> Iterator["_Symbol"]:
        if set(map(type, self._values)) != {dict}:
            raise _Opaque
        yield self._inner([None], is_member=True)

    def _inner(self, items: list[Any], is_member: bool) -> "_Symbol":
        if self._is_member:
            raise _Opaque
        inner = _Symbol(self._name, items, self._path, self._depth + 1)
        inner._is_member = is_member
        return inner


def compared_fields(cls: type, values: Sequence[Any]) -> set[str]:
    """The fields that must all be equal for two instances to be equal; no others matter."""
    columns = _columns(values)
    method = classes.special_method(cls, "__eq__")
    paths, waiting = [], [list[bool]()]
    try:
        _scan(cls, method, set(columns), set())
        while waiting:
            paths.append(path := _Path(waiting.pop()))
            is_equal = _symbolic(cls, columns, path) == _symbolic(cls, columns, path)
            if is_equal is not all(path.outcomes) or len(paths) > MOST_PATHS:
                raise _Opaque
            further = range(len(path.compared) - len(path.outcomes))
            waiting += [[*path.outcomes, *[True] * count, False] for count in further]
    except Exception:
        raise Unpackable(f"{cls.__name__}.__eq__, which does more than compare fields") from None
    return set(paths[0].compared)


def may_be_equal(one: Any, other: Any) -> bool:
    """Whether the `__eq__` of one instance looks at more than the class of another."""
    if not classes.special_method(type(one), "__eq__") or isinstance(one, str | frozenset):
        return False
    path = _Path([])
    a, b = (
        _symbolic(type(each), _columns([each]), path) if _has_fields(each) else each
        for each in (one, other)
    )
    try:
        return a.__eq__(b) is True
    except AttributeError:  # in Python too
        return False
    except Exception:
        return True


def _has_fields(value: object) -> bool:
    is_own = classes.is_record(type(value)) or isinstance(value, tuple)
    return is_own and classes.special_method(type(value), "__eq__") is not None


def _columns(values: Sequence[Any]) -> dict[str, list[Any]]:
    if isinstance(values[0], tuple):
        places = zip(*map(classes.items_of, values), strict=False)
        return {str(at): list(column) for at, column in enumerate(places)}
    rows = list(map(classes.attributes_of, values))
    return {name: [row[name] for row in rows] for name in rows[0]}


def _symbolic(cls: type, columns: dict[str, list[Any]], path: _Path) -> Any:
    symbols = {name: _Symbol(name, values, path) for name, values in columns.items()}
    if issubclass(cls, tuple):
        return tuple.__new__(cls, symbols.values())
    thing: object = object.__new__(cls)
    for name, symbol in symbols.items():
        object.__setattr__(thing, name, symbol)
    return thing


def _scan(cls: type, function: object, fields: set[str], seen: set[object]) -> None:
    """Raise unless a function, and all that it calls, only fetches, copies and compares."""
    function = getattr(function, "fget", function)
    if not isinstance(function, FunctionType):
        raise _Opaque
    scope = vars(builtins) | function.__globals__
    codes = [] if function in seen else [function.__code__]
    seen.add(function)
    captured = [cell.cell_contents for cell in function.__closure__ or ()]
    if function.__defaults__ or not all(each in cls.__mro__ for each in captured):
        raise _Opaque  # these could be any function
    for code in codes:
        steps = _without_classes([step for each in translate(code) for step in each.steps], scope)
        ops = [step.op for step in steps]
        if ops.count("for_iter") > ops.count("list_append") + ops.count("yield"):
            raise _Opaque  # a loop that is not a comprehension
        for step in steps[_class_tests(steps, scope) if code.co_name == "__eq__" else 0 :]:
            if step.op == "const" and isinstance(step.arg, CodeType):
                codes.append(step.arg)
            for callee in _callees(cls, step, scope, fields):
                _scan(cls, callee, fields, seen)


def _without_classes(steps: list[Operation], scope: dict[str, Any]) -> list[Operation]:
    """Leave out the classes that are named but not called, as in `isinstance(other, Board)`."""

    def is_named(before: Operation, step: Operation, after: Operation) -> bool:
        is_class = step.op == "load_global" and isinstance(scope.get(step.arg), type)
        if after.op == "load_attr":
            return is_class and after.arg == "__eq__"
        return is_class and "null" not in (before.op, after.op) and before.op != "load_global"

    triples = zip([steps[0], *steps], steps, [*steps[1:], steps[-1]], strict=False)
    return [triple[1] for triple in triples if not is_named(*triple)]


def _class_tests(steps: list[Operation], scope: dict[str, Any]) -> int:
    """The number of first steps that look only at which objects are compared, and their classes."""

    def is_test(step: Operation) -> bool:
        if step.op == "load_global":
            return any(scope.get(step.arg) is each for each in CLASS_TESTS)
        if step.op == "const":
            return not isinstance(step.arg, CodeType)
        is_class = (step.op, step.arg) == ("load_attr", "__class__")
        return is_class or step.op in HARMLESS_STEPS | {"is", "compare"}

    return len(list(takewhile(is_test, steps)))


def _callees(cls: type, step: Operation, scope: dict[str, Any], fields: set[str]) -> list[object]:
    """The functions that a step refers to. A step that is not harmless gives None for one."""
    if step.op == "load_global":
        named = scope.get(step.arg)
        return [] if any(named is each for each in HARMLESS_NAMES) else [named]
    if step.op in ("load_attr", "load_super_attr"):
        if getter := classes.cached_getter(cls, step.arg):
            return [getter]
        members = (vars(base).get(step.arg) for base in cls.__mro__)
        own = [each for each in members if isinstance(each, FunctionType | property)]
        known = (*fields, *getattr(cls, "_fields", ()), "__class__", "__dict__", "__eq__", "items")
        return [*own] if own or step.arg in known else [None]
    is_equality = step.op == "compare" and step.arg in ("==", "!=")
    return [] if is_equality or step.op in HARMLESS_STEPS or step.op == "const" else [None]
