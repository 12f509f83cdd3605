"""C's heap, for compiled code only. An address counts words, so `address + 1` is the next word."""

from collections.abc import Callable
from typing import cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

NULL = 0
WORD = 8  # bytes

_malloc = types.ExternalFunction("malloc", types.int64(types.int64))
_free = types.ExternalFunction("free", types.void(types.int64))


def _type_pointer(context: object, address: object) -> tuple[object, Callable[..., object]]:
    def emit(context: object, builder: ir.IRBuilder, _: object, values: list[ir.Value]) -> object:
        return builder.inttoptr(values[0], ir.IntType(64).as_pointer())

    return types.CPointer(types.int64)(types.int64), emit


_pointer = cast(Callable[[int], list[int]], intrinsic(_type_pointer))


def new(words: int) -> int:
    return int(_malloc(WORD * words)) // WORD


def delete(address: int) -> None:
    _free(WORD * address)


def read(address: int) -> int:
    return _pointer(WORD * address)[0]


def write(address: int, word: int) -> None:
    _pointer(WORD * address)[0] = word
