"""Python's side of the pure calls that compiled code leaves to it; see `runtime/python_calls.py`.

Arguments and results travel as rows of ints. Each value is a tag, and then its contents.
"""

import ctypes
import re
import struct
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from attrs import frozen

from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.dtypes import DTYPES, LARGEST

INT, SINGLETON, FLOAT, STR, TUPLE, LIST, SLICE, MATCH, SCALAR, ARRAY, DICT, BYTES = range(12)
SINGLETONS = None, False, True, Ellipsis
SEQUENCES: dict[type, int] = {tuple: TUPLE, list: LIST, bytes: BYTES}
CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
MOST_MATCHES = 1 << 20
FAILED = -2  # which is -1, doubled like every int

# What in NumPy changes an argument is noticed when it happens. These reach outside.
IMPURE_IN_NUMPY = re.compile(r"(load|save|from|gen|memmap|empty|set|get|show|info|tofile|dump).*")
PURE_IN_SCIPY = "scipy.signal", "scipy.ndimage"


def is_pure_in_numpy(function: Any) -> bool:
    owner = getattr(function, "__objclass__", function)
    module, name = str(getattr(owner, "__module__", "")), getattr(function, "__name__", "")
    is_numpy = module in ("numpy", "numpy.linalg") or isinstance(function, np.ufunc)
    is_known = is_numpy or module.startswith(PURE_IN_SCIPY)
    return is_known and callable(function) and not IMPURE_IN_NUMPY.fullmatch(name)


@frozen(eq=False)
class PythonCall:
    """A function, with those of its arguments that are constants. The last ones have `names`."""

    function: Any
    constants: dict[int, Any]
    count: int
    names: tuple[str, ...]

    def result(self, varying: Sequence[Any]) -> Any:
        rest = iter(varying)
        values = [
            self.constants[n] if n in self.constants else next(rest) for n in range(self.count)
        ]
        split = self.count - len(self.names)
        return self.function(*values[:split], **dict(zip(self.names, values[split:], strict=True)))


class PythonCaller:
    """Answers the calls of one machine, whose threads reach it through `callback`."""

    def __init__(self, calls: Sequence[PythonCall]) -> None:
        self._calls = calls
        self._matches: dict[int, re.Match[str]] = {}  # by id; they never change, so they are lent
        self.callback = CALLBACK(self._answer)

    def _answer(self, block: int, request: int) -> int:
        """Write the answer at the top of a thread's arena, and return its length."""

        def words(offset: int, count: int) -> Any:
            return (ctypes.c_int64 * count).from_address(block + offset)

        registers, fields = words(0, at.REGISTERS), words(request - 1, at.BODY)
        try:
            row = [word >> 1 for word in words(fields[at.ITEMS], fields[at.LENGTH] >> 1)]
            answer = self._work_out(self._calls[row[0]], row[1:])
        except BaseException:  # Python takes over, and raises it again
            return FAILED
        if registers[at.TOP] + 8 * len(answer) > registers[at.LIMIT]:
            return FAILED
        words(registers[at.TOP], len(answer))[:] = [number << 1 for number in answer]
        return len(answer) << 1

    def _work_out(self, call: PythonCall, row: list[int]) -> list[int]:
        arguments = self._read(iter(row))
        given = {key: _private(value) for key, value in call.constants.items()}
        with np.errstate(all="ignore"):
            result = PythonCall(call.function, given, call.count, call.names).result(arguments)
        held = list(_changeable([arguments, *given.values()]))[1:]
        for part in (parts := list(_changeable(result))):
            held_too = [other for other in held + parts if _overlap(part, other)]
            if len(held_too) > 1:  # the copy that compiled code makes would not be shared
                raise ValueError
        if list(self._written(arguments)) != row:
            raise ValueError
        return list(self._written(result))

    def _read(self, row: Iterator[int]) -> Any:
        tag, number = next(row), next(row)
        if tag in (INT, SINGLETON, MATCH):
            return number if tag == INT else (self._matches if tag == MATCH else SINGLETONS)[number]
        if tag == FLOAT:
            return struct.unpack("<d", struct.pack("<II", next(row), number))[0]
        if tag == STR:
            return "".join(map(chr, islice(row, number)))
        if tag == SCALAR:
            return DTYPES[number].type(self._read(row))
        if tag == ARRAY:
            shape, items = self._read(row), self._read(row)
            return np.array(items, DTYPES[number]).reshape(shape)
        items = [self._read(row) for _ in range(number)]
        kinds: dict[int, Any] = {TUPLE: tuple, LIST: list, BYTES: bytes, DICT: dict}
        return slice(*items) if tag == SLICE else kinds[tag](items)

    def _written(self, value: Any) -> Iterator[int]:
        kind, parts = type(value), list[Any]()
        if kind is int and abs(value) <= LARGEST:
            yield from (INT, value)
        elif value is None or kind is bool or value is Ellipsis:
            yield from (SINGLETON, SINGLETONS.index(value))
        elif kind is float:
            yield from (FLOAT, *struct.unpack(">II", struct.pack(">d", value)))
        elif kind is str:
            yield from (STR, len(value), *value.encode("latin-1"))
        elif kind is re.Match and len(self._matches) < MOST_MATCHES:
            self._matches[id(value)] = value
            yield from (MATCH, id(value))
        elif isinstance(value, np.generic | np.ndarray) and kind.__module__ == "numpy":
            is_array = kind is np.ndarray
            parts = [value.shape, value.ravel().tolist()] if is_array else [value.item()]
            yield from (ARRAY if is_array else SCALAR, DTYPES.index(value.dtype))
        elif kind is slice:
            parts = [value.start, value.stop, value.step]
            yield from (SLICE, len(parts))
        else:
            parts = list(value.items() if kind is dict else value)
            yield from (DICT if kind is dict else SEQUENCES[kind], len(parts))
        for part in parts:
            yield from self._written(part)


def _private(constant: Any) -> Any:
    """An array is lent as a view that cannot be written to."""
    if isinstance(constant, np.ndarray):
        (constant := constant.view()).flags.writeable = False
    return constant


def _changeable(value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict | np.ndarray):
        yield value
    if isinstance(value, tuple | list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _changeable(part)


def _overlap(one: Any, other: Any) -> bool:
    are_arrays = isinstance(one, np.ndarray) and isinstance(other, np.ndarray)
    return one is other or (are_arrays and np.shares_memory(one, other))


def rearranged(
    function: Any, shape: tuple[int, ...], strides: tuple[int, ...], /, *args: Any, **named: Any
) -> tuple[Any, ...]:
    """What a function that only moves items does to an array that lies like this. For a view: its
    offset, shape and strides, and whether it can be written to. For a copy: None, its shape, the
    offset of each item, and whether NumPy lays it out row by row."""
    if named.keys() & {"order", "out"} or any(isinstance(arg, str) for arg in args):
        raise ValueError
    reach = sum(abs(stride) * size for size, stride in zip(shape, strides, strict=True)) + 1
    memory = np.arange(1, 2 * reach + 2)  # none is 0, so a new item shows
    step = memory.itemsize
    array = np.lib.stride_tricks.as_strided(memory[reach:], shape, [step * n for n in strides])
    result = function(array, *args, **named)
    if type(result) is not np.ndarray or not (result.ndim and result.all()):
        raise ValueError
    offsets = (result - (reach + 1)).ravel().tolist()
    if np.may_share_memory(result, memory):
        return (
            offsets[0],
            result.shape,
            tuple(n // step for n in result.strides),
            result.flags.writeable,
        )
    return None, result.shape, tuple(offsets), result.flags.c_contiguous
