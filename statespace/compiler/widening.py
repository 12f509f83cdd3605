"""A Numba pass that reads narrow numbers as words, as Python does.

Numba would subtract two bytes as unsigned numbers, so that 3 - 5 came out huge. Widening the arrays
instead would make a table of bytes eight times as large.
"""

from typing import Any

from numba import types
from numba.core import compiler, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.imputils import impl_ret_borrowed
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import ReconstructSSA

from statespace.compiler.intrinsics import WORD, Typed, intrinsic

READS = ("getitem", "static_getitem", "pair_first")  # the last gives a loop its next item


def has_narrow_arrays(kind: Any) -> bool:
    """Whether a Numba type is, or holds, an array whose items need widening."""
    if isinstance(kind, types.BaseTuple):
        return any(map(has_narrow_arrays, kind))
    return isinstance(kind, types.Array) and _wide(kind.dtype) != kind.dtype


def _wide(kind: Any) -> Any:
    if kind in (types.uint8, types.uint16, types.uint32):
        return WORD
    return types.float64 if kind == types.float32 else kind


def _widen(typer: Any, kind: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = context.cast(builder, args[0], kind, signature.return_type)
        return impl_ret_borrowed(context, builder, signature.return_type, value)

    return _wide(kind)(kind), emit


widen = intrinsic(_widen)


class _WidenReads(FunctionPass):  # type: ignore[misc]
    _name = "widen_reads"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            block.body = [step for old in block.body for step in _widened(old, block.scope)]
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


register_pass(mutates_CFG=False, analysis_only=False)(_WidenReads)


def _widened(step: Any, scope: Any) -> list[Any]:
    value = step.value if isinstance(step, ir.Assign) else None
    if not (isinstance(value, ir.Expr) and value.op in READS):
        return [step]
    place = step.loc
    read, function = scope.make_temp(place), scope.make_temp(place)
    return [
        ir.Assign(step.value, read, place),
        ir.Assign(ir.Global("widen", widen, place), function, place),
        ir.Assign(ir.Expr.call(function, [read], (), place), step.target, place),
    ]


class Widening(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's usual passes, and this one."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_WidenReads, ReconstructSSA)
        passes.finalize()
        return [passes]
