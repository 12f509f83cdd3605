"""Compile a kernel together with a game's rules, and keep the result on disk."""

import threading
import traceback
import zlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core import event

from statespace.compiler import hooks, intrinsics, reach
from statespace.compiler.diagnosis import why_not_compiled
from statespace.compiler.records import native_data
from statespace.core import machine
from statespace.core.budget import POLL_SECONDS, Budget
from statespace.core.errors import NotCompiled
from statespace.core.notes import note
from statespace.core.rules import AnyRules

Kernel = Callable[..., Any]

MOST_WORDS = 32  # in a state; the time to compile grows with its square

_kernels: dict[str, Kernel] = {}


def compiled(
    kernel: Kernel, arguments: tuple[Any, ...], budget: Budget, rules: AnyRules | None = None
) -> Kernel:
    """`kernel` as machine code for arguments like these, with `rules` in place of the hooks.

    The result releases the interpreter lock, so threads can run it side by side. Raises
    `NotCompiled` if Numba rejects the rules.
    """
    assert isinstance(kernel, FunctionType)
    if rules and len(rules.start) > MOST_WORDS:
        raise NotCompiled(f"start, which has more than the limit of {MOST_WORDS} words")
    swap = _swapper(rules)
    try:
        signature = tuple(map(numba.typeof, arguments))
    except (ValueError, OverflowError, numba.NumbaError) as problem:
        cause = str(problem).partition("\n")[0]
        raise NotCompiled(f"data or start, which may hold only ints and arrays: {cause}") from None
    name = reach.fingerprint(kernel, swap, signature, _layout(arguments))
    if name not in _kernels:
        _kernels[name] = _wait_for(lambda: _build(kernel, swap, signature, name), budget)
    return _kernels[name]


def rules_digest(rules: AnyRules) -> str:
    """Changes with `data`, any edit to what `moves` and `apply` run, and the Python version."""

    def content(thing: Any) -> Any:
        if isinstance(thing, tuple):
            return list(map(content, thing))
        return zlib.crc32(thing.tobytes()) if hasattr(thing, "tobytes") else thing

    swap, data = _swapper(rules), content(native_data(rules.data))
    return reach.fingerprint((hooks.moves, hooks.apply), swap, data)


def _layout(arguments: tuple[Any, ...]) -> list[Any]:
    """The names of the fields in the arguments, which a signature's text leaves out."""
    tuples = [argument for argument in arguments if isinstance(argument, tuple)]
    return [(getattr(fields, "_fields", ()), _layout(fields)) for fields in tuples]


def _swapper(rules: AnyRules | None) -> reach.Swap:
    def swap(thing: Any) -> Any:
        if isinstance(thing, FunctionType) and thing.__module__ == hooks.__name__:
            thing = getattr(rules, thing.__name__, None) or thing
        thing = getattr(thing, "py_func", thing)  # a helper that is jitted already
        return intrinsics.TWINS.get(thing, thing) if isinstance(thing, FunctionType) else thing

    return swap


def _build(kernel: FunctionType, swap: reach.Swap, signature: tuple[Any, ...], name: str) -> Kernel:
    # Without reference counts (`_nrt`), arrays pass between inlined functions at no cost. Rules
    # that allocate need them, so those get a second try.
    for counting in False, True:
        copier = _Copier(swap, f"{name}_{counting:d}", _nrt=counting, forceinline=True)
        try:
            return _compile(copier.copy(kernel), signature)
        except Exception as problem:  # Numba raises many kinds, not all of them its own
            failure = problem
    raise NotCompiled(why_not_compiled(failure, copier.functions())) from failure


def _compile(dispatcher: Any, signature: tuple[Any, ...]) -> Kernel:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(machine.cache_folder() / "code")
    with suppress(RuntimeError):  # no folder is writable: compile on every run
        dispatcher.enable_caching()
    numba.config.CACHE_DIR = users_folder
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher  # type: ignore[no-any-return]


class _Copier:
    """Makes jitted copies of a function and of all that it calls, leaving the originals alone."""

    def __init__(self, swap: reach.Swap, name: str, **options: bool) -> None:
        self._swap, self._name, self._options = swap, name, options
        self._copies: dict[Any, Any] = {}

    def copy(self, thing: Any, names: tuple[str, ...] = ()) -> Any:
        thing = self._swap(thing)
        if not reach.is_ours(thing):
            return thing
        if isinstance(thing, ModuleType):
            return self._copies.get((thing, names)) or self._copy_module(thing, names)
        return self._copies.get(thing) or self._copy_function(thing)

    def functions(self) -> list[FunctionType]:
        """The originals of the copies made so far."""
        return [original for original in self._copies if isinstance(original, FunctionType)]

    def _copy_module(self, module: ModuleType, names: tuple[str, ...]) -> ModuleType:
        twin = self._copies[module, names] = ModuleType(module.__name__)
        for name, member in reach.members(module, list(names)).items():
            setattr(twin, name, self.copy(member, names))
        return twin

    def _copy_function(self, function: FunctionType) -> Any:
        # Cached code imports its module when loaded, so claim one that is always there.
        scope: dict[str, Any] = {"__name__": __name__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        twin.__qualname__ = f"{function.__name__}_{self._name}_{len(self._copies)}"
        jitted = self._copies[function] = numba.njit(
            nogil=True,
            no_cfunc_wrapper=True,
            no_cpython_wrapper=bool(self._copies),
            **self._options,
        )(twin)
        names = tuple(reach.names_in(function))
        for name, used in reach.globals_of(function).items():
            scope[name] = self.copy(used, names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.copy(original.cell_contents, names)
        return jitted


def _wait_for(build: Callable[[], Kernel], budget: Budget) -> Kernel:
    """Build on another thread, so that this one can show progress and take Ctrl-C."""
    future: Future[Kernel] = Future()
    recorder = event.RecordingListener()

    def work() -> None:
        try:
            with event.install_listener("numba:compile", recorder):
                future.set_result(build())
        except BaseException as problem:
            future.set_exception(problem)

    task = budget.task, budget.fraction
    with budget.excused():
        if _is_importing():  # Numba may need that module, and another thread would wait for ever
            work()
        else:
            threading.Thread(target=work, daemon=True).start()
        while not wait([future], POLL_SECONDS).done:
            if recorder.buffer:
                _announce()
                budget.report("Compiling")
    budget.report(*task)
    return future.result()


def _is_importing() -> bool:
    frames = traceback.walk_stack(None)
    return any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in frames)


@cache
def _announce() -> None:
    note("Compiling an engine for these rules; later runs load it from the cache.")
