"""Have LLVM optimise a module, keep the result in the cache, and load it."""

import ctypes
import hashlib
from collections.abc import Callable
from functools import cache

import llvmlite
import llvmlite.binding as llvm

from statespace.compiler.code_cache import load_code, save_code

OPTIMISATION = 2


class MachineCode:
    """Modules, loaded from their text or object code. Their functions last as long as this."""

    def __init__(self, *modules: str | bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        for module in modules:
            code = object_code(module) if isinstance(module, str) else module
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))

    def function(self, name: str, parameters: int) -> Callable[..., int]:
        """One whose parameters and result are all words."""
        return ctypes.CFUNCTYPE(*[ctypes.c_int64] * (parameters + 1))(self.address(name))


@cache
def _host() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target() -> llvm.TargetMachine:
    cpu, features = _host()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu, features, OPTIMISATION, "pic", "small", jit=True)


def platform() -> tuple[object, ...]:
    """All that object code depends on, besides its text."""
    return llvm.get_process_triple(), _host(), llvmlite.__version__, OPTIMISATION


def object_code(text: str, *, is_cold: bool = False) -> bytes:
    """The text says all that the code depends on, so it names the code in the cache.

    Cold code, which seldom runs, is made in a third of the time, and is about a tenth slower.
    """
    name = "class-" + hashlib.sha256(f"{platform()}{is_cold}{text}".encode()).hexdigest()[:32]
    if code := load_code(name):
        return code
    target, module = _target(), llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=OPTIMISATION)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    tuning.loop_unrolling = False
    builder = llvm.create_pass_builder(target, tuning)
    passes = _few_passes() if is_cold and OPTIMISATION else builder.getModulePassManager()
    passes.run(module, builder)
    save_code(name, code := bytes(target.emit_object(module)))
    return code


def _few_passes() -> llvm.ModulePassManager:
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    return passes
