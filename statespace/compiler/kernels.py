"""Compile a kernel together with a game's rules, and keep the result on disk."""

import gc
import sys
import threading
import traceback
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np

from statespace import bits
from statespace.compiler import hooks, intrinsics, numba_private, reach, widening
from statespace.compiler.checked.guards import GuardedData, guard
from statespace.compiler.code_cache import load_code, save_code
from statespace.compiler.copying import Copier, places
from statespace.compiler.diagnosis import why_not_compiled
from statespace.compiler.numba_private import CompileResult, event
from statespace.core.budget import POLL_SECONDS, Budget
from statespace.core.errors import NotCompiled
from statespace.core.frames import with_room_for_frames
from statespace.core.notes import note
from statespace.core.rules import AnyRules

Kernel = Callable[..., Any]  # each has arguments and a result of its own
Arguments = tuple[object, ...]

MOST_WORDS = 32  # in a state; the time to compile grows with its square

CODE_FORMAT = 2  # of the cached files

_kernels: dict[str, Kernel] = {}
# A batch asks the same for each position.
_last_reach: dict[Kernel, tuple[object, reach.Reach]] = {}


def check_width(rules: AnyRules) -> None:
    if len(rules.start) > MOST_WORDS:
        raise NotCompiled(f"start, which has more than the limit of {MOST_WORDS} words")
    if any(word != bits.wrap(word) for word in rules.start):
        raise NotCompiled("start, which must hold signed words of 64 bits")


def compiled(
    kernel: Kernel, arguments: Arguments, budget: Budget, rules: AnyRules | None = None
) -> Kernel:
    """`kernel` as machine code for arguments like these, with `rules` in place of the hooks.

    The result releases the interpreter lock, so threads can run it side by side. Raises
    `NotCompiled` if Numba rejects the rules.

    >>> def double(number):
    ...     return 2 * number
    >>> compiled(double, (0,), Budget())(21)
    42
    """
    assert isinstance(kernel, FunctionType)
    is_checked = rules is not None and any(type(each) is GuardedData for each in arguments)
    swap = _swapper(rules, is_checked) if rules else _NO_RULES
    before, found = _last_reach.get(kernel, (None, None))
    try:
        request = _shape(arguments), rules and list(map(rules.rule, hooks.NAMES))
        is_known = found and before == request and found.is_current()
        signature = () if is_known else tuple(map(numba.typeof, arguments))
    except (ValueError, OverflowError, numba.NumbaError) as problem:
        cause = str(problem).partition("\n")[0]
        raise NotCompiled(f"data or start, which may hold only ints and arrays: {cause}") from None
    if not (found and is_known):
        found = reach.reach(kernel, swap, signature, _layout(arguments), rules is None, _platform())
        if is_checked:
            lines = reach.reach((), swap, found.digest, places(found.functions))
            found = found._replace(digest=lines.digest)
        _last_reach[kernel] = request, found
    if found.digest not in _kernels:
        _kernels[found.digest] = _wait_for(lambda: _build(kernel, swap, arguments, found), budget)
    return _kernels[found.digest]


@cache
def hooks_in(kernel: Kernel) -> frozenset[str]:
    """The rules that a kernel calls."""
    functions = reach.reach(kernel, _NO_RULES).functions
    return frozenset(f.__name__ for f in functions if f.__module__ == hooks.__name__)


def _shape(argument: object) -> object:
    """Equal only for arguments that Numba types alike, and much quicker to find than that type."""
    if isinstance(argument, tuple):
        return type(argument), list(map(_shape, argument))
    if type(argument) is np.ndarray:
        return argument.dtype, argument.ndim, argument.flags.num
    return int if type(argument) is int and abs(argument) < 1 << 63 else numba.typeof(argument)


def _layout(arguments: Arguments) -> list[object]:
    """The modules and fields of the arguments' classes, which a signature's text leaves out."""
    tuples = [argument for argument in arguments if isinstance(argument, tuple)]
    return [(type(t).__module__, getattr(t, "_fields", ()), _layout(t)) for t in tuples]


def _swapper(rules: AnyRules | None, is_checked: bool = False) -> reach.Swap:
    def swap(thing: object) -> object:
        if isinstance(thing, FunctionType) and thing.__module__ == hooks.__name__:
            rule = rules and rules.rule(thing.__name__)
            thing = guard(thing.__name__, rule) if rule and is_checked else rule or thing
        thing = getattr(thing, "py_func", thing)  # a helper that is jitted already
        if isinstance(thing, FunctionType):
            return intrinsics.TWINS.get(thing) or getattr(thing, "twin", thing)
        return thing

    return swap


_NO_RULES = _swapper(None)


@cache
def _platform() -> tuple[object, ...]:
    """All else that machine code depends on."""
    here = Path(__file__).parent
    names = "intrinsics.py", "widening.py", "numba_private.py", "checked/*.py"
    own = (path.read_bytes() for name in names for path in sorted(here.glob(name)))
    return (
        CODE_FORMAT,
        sys.version,
        numba.__version__,
        np.__version__,
        numba_private.processor(),
        zlib.crc32(b"".join(own)),
    )


def _build(
    kernel: FunctionType, swap: reach.Swap, arguments: Arguments, found: reach.Reach
) -> Kernel:
    if code := load_code(found.digest):
        result = numba_private.restored(code)
    else:
        result = _compile(kernel, swap, arguments, found)
        numba_private.link_environments(result)
        if found.is_stable and (code := numba_private.serialised(result)):
            save_code(found.digest, code)
    machine_code: Kernel = numba_private.dispatcher_of(kernel, result)
    return machine_code


def _compile(
    kernel: FunctionType, swap: reach.Swap, arguments: Arguments, found: reach.Reach
) -> CompileResult:
    signature = tuple(map(numba.typeof, arguments))
    widens = swap is not _NO_RULES and widening.has_narrow_arrays(signature[0])
    # Without reference counts, arrays pass between inlined functions at no cost. Rules that
    # allocate need them, so those get a second try.
    for counting in False, True:
        dispatcher = Copier(swap, counting, widens, _layout(arguments[:1])).root(
            kernel, found.digest
        )
        try:
            with _rare_collections():
                dispatcher.compile(signature)
            return dispatcher.overloads[signature]
        except NotCompiled:
            raise
        except Exception as problem:  # Numba raises many kinds, not all of them its own
            failure = problem
    raise NotCompiled(why_not_compiled(failure, found.functions)) from failure


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Numba keeps most objects that it makes, so looking for garbage wastes a tenth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and 200_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _wait_for(build: Callable[[], Kernel], budget: Budget) -> Kernel:
    """Build on another thread, so that this one can show progress and take Ctrl-C."""
    future: Future[Kernel] = Future()
    recorder = event.RecordingListener()

    @with_room_for_frames
    def work() -> None:
        try:
            with event.install_listener("numba:compile", recorder):
                future.set_result(build())
        except BaseException as problem:
            future.set_exception(problem)

    task = budget.task, budget.fraction
    with budget.off_the_clock():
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
