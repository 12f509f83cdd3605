"""All that we use of Numba beyond its public interface. A new release of Numba is tried here first.

Nothing else imports from `numba.core`, as `tests/compiler/test_numba_private.py` checks.
"""

import pickle
from collections.abc import Callable

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, event, serialize, typed_passes
from numba.core import ir as numba_ir
from numba.core.base import BaseContext as Context
from numba.core.compiler import CompilerBase, CompileResult, DefaultPassBuilder, StateDict
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.imputils import impl_ret_borrowed
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher as Dispatcher
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing import Signature
from numba.core.untyped_passes import ReconstructSSA

__all__ = [
    "CompileResult",
    "Context",
    "Dispatcher",
    "Lower",
    "Signature",
    "array_over",
    "cgutils",
    "cuda_tuple_setitem",
    "dispatcher_of",
    "event",
    "impl_ret_borrowed",
    "jit",
    "numba_ir",
    "pipeline",
    "processor",
    "restored",
    "serialised",
]

Rewrite = Callable[[numba_ir.Stmt, numba_ir.Scope], list[numba_ir.Stmt]]


def jit(
    function: Callable[..., object],
    *,
    from_python: bool,
    counts_references: bool,
    passes: type | None,
) -> Dispatcher:
    """A function that is compiled when first needed, and inlined into all its callers."""
    return numba.njit(
        nogil=True,
        forceinline=True,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=not from_python,
        _nrt=counts_references,
        **{"pipeline_class": passes} if passes else {},
    )(function)


def pipeline(name: str, rewrite: Rewrite, lowering: type[Lower] = Lower) -> type:
    """Numba's usual passes, with two changes.

    Before types are inferred, `rewrite` replaces each statement. At the end, `lowering` turns the
    typed statements into LLVM's.
    """

    class Rewriting(FunctionPass):  # type: ignore[misc]
        _name = f"{name}_rewriting"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: StateDict) -> bool:
            for block in state.func_ir.blocks.values():
                block.body = [new for old in block.body for new in rewrite(old, block.scope)]
            state.func_ir._definitions = build_definitions(state.func_ir.blocks)
            return True

    class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
        _name = f"{name}_lowering"
        lowering_class = lowering

    class Pipeline(CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[PassManager]:
            manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
            manager.add_pass_after(Rewriting, ReconstructSSA)
            manager.passes = [
                (Lowering if step is typed_passes.NativeLowering else step, title)
                for step, title in manager.passes
            ]
            manager.finalize()
            return [manager]

    register_pass(mutates_CFG=False, analysis_only=False)(Rewriting)
    register_pass(mutates_CFG=True, analysis_only=False)(Lowering)
    return Pipeline


def array_over(
    context: Context, builder: ir.IRBuilder, kind: types.Array, items: ir.Value, count: int
) -> ir.Value:
    """A flat array over memory that it does not own."""
    from numba.np.arrayobj import populate_array  # slow to import, and only needed to compile

    array = context.make_array(kind)(context, builder)
    size = kind.dtype.bitwidth // 8
    length, step = (context.get_constant(types.intp, each) for each in (count, size))
    return populate_array(array, items, [length], [step], step, meminfo=None)._getvalue()


def cuda_tuple_setitem() -> object:
    """`bits.put` for the card. Importing it needs `numba-cuda`."""
    from numba.cuda.cpython.unsafe.tuple import tuple_setitem

    return tuple_setitem


def processor() -> object:
    """What Numba makes code for."""
    return cpu_target.target_context.codegen().magic_tuple()


def serialised(result: CompileResult) -> bytes | None:
    """Machine code as bytes, or None if it holds addresses that only this process knows."""
    if result.library.has_dynamic_globals:
        return None
    module = result.library._final_module
    parts = *module.functions, *module.global_variables
    needed = [p.name for p in parts if p.is_declaration and not p.name.startswith("llvm.")]
    return pickle.dumps((needed, serialize.dumps(result._reduce())))


def restored(saved: bytes) -> CompileResult:
    """The inverse of `serialised`."""
    needed, code = pickle.loads(saved)
    context = cpu_target.target_context
    with global_compiler_lock:
        rtsys.initialize(context)
        if not all(map(llvm.address_of_symbol, needed)):
            context.refresh()  # all of Numba's library, which takes longer than many a search
        return CompileResult._rebuild(context, *pickle.loads(code))


def dispatcher_of(function: Callable[..., object], result: CompileResult) -> Dispatcher:
    """A callable that runs this machine code for `function`, and never compiles any other."""
    dispatcher = numba.njit(nogil=True)(function)
    dispatcher.add_overload(result)
    dispatcher.disable_compile()
    return dispatcher
