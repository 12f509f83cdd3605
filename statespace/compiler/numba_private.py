"""All that we use of Numba beyond its public interface. A new release of Numba is tried here first.

Nothing else imports from `numba.core`, as `tests/compiler/test_numba_private.py` checks.
"""

import pickle
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, event, serialize, typed_passes
from numba.core import ir as numba_ir
from numba.core.base import BaseContext as Context
from numba.core.codegen import JITCodeLibrary, RuntimeLinker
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
    "link_environments",
    "numba_ir",
    "pipeline",
    "processor",
    "restored",
    "serialised",
]

Rewrite = Callable[[numba_ir.Stmt, numba_ir.Scope], list[numba_ir.Stmt]]


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """The code of one function, with all that it calls."""

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Numba would also set up its passes for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _InlinedLibrary(_Library):
    """It stays LLVM's IR. Numba would make machine code of it too, which would never run."""

    def _finalize_final_module(self) -> None:
        names = (each.name for each in self._final_module.global_variables)
        if any(name.startswith(RuntimeLinker.PREFIX) for name in names):
            super()._finalize_final_module()  # functions in a circle call each other by address
        self._finalized = True

    @property
    def codegen(self) -> object:
        """Numba asks for it only to link an environment, which `link_environments` does later."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class _UsualPasses(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[PassManager]:
        state = self.state
        kind = _InlinedLibrary if state.flags.no_cpython_wrapper else _Library
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return [DefaultPassBuilder.define_nopython_pipeline(state)]


class _WithoutLiterals(Dispatcher):  # type: ignore[misc]
    """Numba would compile a function again for each constant that it is given."""

    def get_call_template(self, args: tuple[types.Type, ...], kws: object) -> object:
        constant = types.IntegerLiteral | types.BooleanLiteral
        plain = tuple(types.unliteral(a) if isinstance(a, constant) else a for a in args)
        return super().get_call_template(plain, kws)


def jit(
    function: Callable[..., object],
    *,
    from_python: bool,
    counts_references: bool,
    takes_literals: bool,
    passes: type | None,
) -> Dispatcher:
    """A function that is compiled when first needed, and inlined into all its callers.

    Only if it `takes_literals` can it use an argument where Numba needs a constant.
    """
    options = {
        "nopython": True,
        "nogil": True,
        "forceinline": True,
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": not from_python,
        "_nrt": counts_references,
    }
    kind = Dispatcher if takes_literals else _WithoutLiterals
    return kind(function, {}, options, pipeline_class=passes or _UsualPasses)


def link_environments(result: CompileResult) -> None:
    """Give the functions inlined in a kernel what they need to make Python's objects."""
    for environment in result._find_referenced_environments():
        result.codegen.set_env(environment.env_name, environment)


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

    class Pipeline(_UsualPasses):
        def define_pipelines(self) -> list[PassManager]:
            [manager] = super().define_pipelines()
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
        # Most kernels need neither Numba's allocator nor its library, and each is slow to load.
        for load in partial(rtsys.initialize, context), context.refresh:
            if not all(map(llvm.address_of_symbol, needed)):
                load()
        return CompileResult._rebuild(context, *pickle.loads(code))


def dispatcher_of(function: Callable[..., object], result: CompileResult) -> Dispatcher:
    """A callable that runs this machine code for `function`, and never compiles any other."""
    dispatcher = numba.njit(nogil=True)(function)
    dispatcher.add_overload(result)
    dispatcher.disable_compile()
    return dispatcher
