"""C's heap, for compiled code only. An address counts words, so `address + 1` is the next word."""

from collections.abc import Callable
from typing import cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

NULL = 0
WORD = 8  # bytes

Intrinsic = tuple[object, Callable[..., object]]  # a signature, and what emits the code


def _declared(module: ir.Module, kind: ir.FunctionType, name: str) -> ir.Function:
    return module.globals.get(name) or ir.Function(module, kind, name)


def _type_malloc(context: object, size: object) -> Intrinsic:
    def emit(context: object, builder: ir.IRBuilder, _: object, values: list[ir.Value]) -> object:
        kind = ir.FunctionType(ir.IntType(8).as_pointer(), [ir.IntType(64)])
        block = builder.call(_declared(builder.module, kind, "malloc"), values)
        return builder.ptrtoint(block, ir.IntType(64))

    return types.int64(types.int64), emit


def _type_free(context: object, block: object) -> Intrinsic:
    def emit(context: object, builder: ir.IRBuilder, _: object, values: list[ir.Value]) -> None:
        kind = ir.FunctionType(ir.VoidType(), [ir.IntType(8).as_pointer()])
        block = builder.inttoptr(values[0], *kind.args)
        builder.call(_declared(builder.module, kind, "free"), [block])

    return types.void(types.int64), emit


def _type_pointer(context: object, block: object) -> Intrinsic:
    def emit(context: object, builder: ir.IRBuilder, _: object, values: list[ir.Value]) -> object:
        return builder.inttoptr(values[0], ir.IntType(64).as_pointer())

    return types.CPointer(types.int64)(types.int64), emit


_malloc = cast(Callable[[int], int], intrinsic(_type_malloc))
_free = cast(Callable[[int], None], intrinsic(_type_free))
_pointer = cast(Callable[[int], list[int]], intrinsic(_type_pointer))


def new(words: int) -> int:
    return _malloc(WORD * words) // WORD


def delete(address: int) -> None:
    _free(WORD * address)


def read(address: int) -> int:
    return _pointer(WORD * address)[0]


def write(address: int, word: int) -> None:
    _pointer(WORD * address)[0] = word
