"""Run Python's own pure functions at compile time, once for each case of their arguments."""

import ast
import bisect
import builtins
import cmath
import heapq
import itertools
import json
import math
import operator
import re
import statistics
import string
import textwrap
import unicodedata
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sized
from enum import Enum, EnumType
from fractions import Fraction
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from statespace.compiler.flat.containers import LONGEST, MUTABLE, SETS, as_sequence, copied
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.hashing import as_scalar
from statespace.compiler.flat.merging import by_shape
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.values import (
    SET_ORDER,
    SHARED,
    FlatIterator,
    NotFlat,
    Value,
    Yielded,
    is_scalar,
    listed_cases,
)

BUILT_INS = """abs bin bool bytes callable chr complex divmod float format frozenset hex int
    isinstance issubclass len oct ord pow range round set slice str repr ascii dict list tuple
    sorted reversed enumerate zip sum min max any all"""
ITERTOOLS = (
    "chain combinations combinations_with_replacement compress pairwise permutations product"
)
CHANGING = re.compile(r"(__)?(i(?!ndex|nv|s_)\w+|setitem|delitem|call|\w+getter|methodcaller)(__)?")
PURE: set[object] = {
    *(getattr(builtins, name) for name in BUILT_INS.split()),
    *(getattr(itertools, name) for name in ITERTOOLS.split()),
    *(getattr(itertools, name) for name in ("batched", "zip_longest") if hasattr(itertools, name)),
    *(
        f
        for module in (math, cmath)
        for name, f in vars(module).items()
        if name[0] != "_" and callable(f)
    ),
    *(getattr(operator, name) for name in operator.__all__ if not CHANGING.fullmatch(name)),
    *(operator.itemgetter, re.match, re.fullmatch, re.search, re.findall, re.split, re.sub),
    *(re.compile, re.finditer, re.subn, re.escape, str.maketrans, bytes.maketrans, bytes.fromhex),
    *(Counter, deque, Fraction, int.from_bytes, dict.fromkeys, ast.literal_eval, string.capwords),
    *(json.loads, bisect.bisect_left, bisect.bisect_right, heapq.nsmallest, heapq.nlargest),
    *(statistics.mean, statistics.fmean, statistics.median, textwrap.wrap, zlib.crc32),
    *(unicodedata.name, unicodedata.lookup, unicodedata.normalize, unicodedata.digit),
    *(cls for cls in np.sctypeDict.values() if issubclass(cls, np.number | np.bool_)),
}
UNCHANGING = (str, bytes, int, float, complex, tuple, frozenset, range, re.Pattern, re.Match)
READING = {
    *("copy", "count", "index", "get", "keys", "values", "items", "union", "intersection"),
    *("difference", "symmetric_difference", "issubset", "issuperset", "isdisjoint"),
}
# The other functions could show the order of a set, which differs from run to run.
ORDER_FREE = {len, bool, set, frozenset, isinstance}
WRITING_OUT = {str, repr, ascii, format, str.format, operator.mod, dict}
LARGEST_POWER = 4096


def is_pure(function: Any) -> bool:
    """Whether a call changes nothing, and always gives the same."""
    if isinstance(function, EnumType):
        return True
    if isinstance(owner := getattr(function, "__objclass__", None), type):
        name = function.__name__
        is_reading = owner in (list, dict, set, deque) and name in READING
        is_reading |= issubclass(owner, np.generic) and name in ("item", "any", "all", "astype")
        return is_reading or (owner in UNCHANGING and name not in ("__hash__", "__init__"))
    if isinstance(function, MethodType) and isinstance(function.__self__, Enum):
        return function.__module__ == "enum"
    return callable(function) and isinstance(function, Hashable) and function in PURE


def call_natively(
    e: Context, function: Any, args: list[Value], named: Mapping[str, Value]
) -> Value:
    """The result of a pure function, with a new list or iterator in it made virtual."""
    scalars = [as_scalar(e, arg, may_copy=True) for arg in (*args, *named.values())]
    copies = {
        id(case)
        for arg, scalar in zip((*args, *named.values()), scalars, strict=True)
        if not is_scalar(arg)
        for case in listed_cases(scalar)
        if isinstance(case, MUTABLE)
    }
    kinds = set[str]()

    def run(*values: Any) -> Any:
        _require_harmless(function, values)
        given = values[: len(args)], dict(zip(named, values[len(args) :], strict=True))
        result = function(*given[0], **given[1])
        if isinstance(result, Iterator):
            kinds.add("iterator")
            if copies or len(result := tuple(itertools.islice(result, LONGEST))) == LONGEST:
                raise NotFlat("an iterator that is very long, or that reads a list as it changes")
        elif type(result) in MUTABLE and function(*given[0], **given[1]) is not result:
            kinds.add("new")
        else:
            kinds.add("other")
        if copies and _holds(result, lambda part: id(part) in copies):
            raise NotFlat("a result that shares a list with an argument")
        return result

    result = tabulate(e, run, *scalars)
    if kinds == {"new"}:
        return by_shape(e, copied, result)
    if kinds == {"iterator"}:
        return FlatIterator(Yielded(*slot) for slot in as_sequence(e, result).slots)
    if "iterator" in kinds:
        raise NotFlat("a result that is only sometimes an iterator")
    return result


def _require_harmless(function: Any, values: tuple[Any, ...]) -> None:
    """Refuse a call that would run a game's own code, show a set's order, or take for ever."""
    owner = getattr(function, "__objclass__", None)
    is_operator = getattr(function, "__module__", None) == "_operator"
    if not (is_operator or owner is dict) and any(
        isinstance(v, FunctionType | MethodType | Iterator) for v in values
    ):
        raise NotFlat("a function or an iterator that is passed to a library")
    if function in WRITING_OUT and _holds(values, lambda part: isinstance(part, SETS)):
        raise NotFlat(SET_ORDER)
    is_order_free = is_operator or owner in (*SETS, dict) or function in ORDER_FREE
    if not is_order_free and any(isinstance(v, SETS) and len(v) > 1 for v in values):
        raise NotFlat(SET_ORDER)
    if (
        function is operator.getitem
        and isinstance(values[0], defaultdict)
        and values[1] not in values[0]
    ):
        raise NotFlat(SHARED)
    is_power = function in (pow, operator.pow, operator.lshift, math.factorial) and len(values) < 3
    is_repeat = function is operator.mul and any(isinstance(v, Sized) for v in values)
    sizes = [len(v) for v in values if type(v) in (tuple, list)] if function is operator.add else []
    is_long = sum(sizes) > LONGEST or (is_repeat and any(_exceeds(v, LONGEST) for v in values))
    if is_long or (is_power and _exceeds(values[-1], LARGEST_POWER)):
        raise OverflowError  # so that the state fails, and the general form takes it


def _exceeds(value: object, limit: int) -> bool:
    return isinstance(value, int) and value > limit


def _holds(thing: Any, matches: Callable[[object], bool], depth: int = 4) -> bool:
    if matches(thing):
        return True
    if not (depth and isinstance(thing, tuple | list | dict | deque)):
        return False
    parts = thing.items() if isinstance(thing, dict) else thing
    return any(_holds(part, matches, depth - 1) for part in parts)
