"""Copies of functions, and of all that they call, as device code."""

from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba import cuda, int64, uint64

from statespace import bits
from statespace.compiler import hooks, reach
from statespace.compiler.numba_private import cuda_tuple_setitem
from statespace.core.rules import AnyRules

Ported = Any


def _wrap(number: int) -> Any:
    return int64(number)


def _popcount(word: int) -> Any:
    return int64(cuda.popc(int64(word)))


def _lowest(word: int) -> Any:
    return int64(cuda.ffs(int64(word))) - 1 if word else 64


def _shift_right(word: int, places: int) -> Any:
    return int64(uint64(word) >> uint64(places))


def _scratch(size: int) -> Any:
    room = cuda.local.array(size, int64)
    for at in range(size):
        room[at] = 0
    return room


def _twins() -> dict[object, Ported]:
    """What stands in for each of `bits`. The simulator runs Python, but on NumPy's numbers."""

    def on_ints(helper: Callable[..., object]) -> Ported:
        return lambda *given: helper(*(int(x) if hasattr(x, "item") else x for x in given))

    if cuda.config.ENABLE_CUDASIM:
        helpers = [getattr(bits, name) for name in bits.__all__ if name != "prefetch"]
        return {helper: on_ints(helper) for helper in helpers}
    device = cuda.jit(device=True)
    return {
        bits.wrap: device(_wrap),
        bits.popcount: device(_popcount),
        bits.lowest: device(_lowest),
        bits.shift_right: device(_shift_right),
        bits.put: cuda_tuple_setitem(),
        bits.scratch: cuda.jit(device=True, inline="always")(_scratch),  # it is the caller's room
    }


class Porter:
    """Puts a game's rules in place of the hooks."""

    def __init__(self, rules: AnyRules) -> None:
        self._rules, self._copies = rules, _twins()

    def kernel(self, function: Callable[..., None]) -> Ported:
        assert isinstance(function, FunctionType)
        return self._copy_function(function, device=False)

    def functions(self) -> list[FunctionType]:
        return [original for original in self._copies if isinstance(original, FunctionType)]

    def _copy(self, thing: Any, names: list[str]) -> Any:
        if isinstance(thing, FunctionType) and thing.__module__ == hooks.__name__:
            thing = getattr(self._rules, thing.__name__, None) or thing
        if not reach.is_ours(thing := getattr(thing, "py_func", thing)):
            return thing
        if isinstance(thing, FunctionType):
            return self._copies.get(thing) or self._copy_function(thing, device=True)
        if (key := (thing, *names)) not in self._copies:
            twin = self._copies[key] = ModuleType(thing.__name__)
            for name, member in reach.members(thing, names).items():
                setattr(twin, name, self._copy(member, names))
        return self._copies[key]

    def _copy_function(self, function: FunctionType, device: bool) -> Ported:
        scope: dict[str, object] = {"__name__": __name__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        ported = self._copies[function] = cuda.jit(device=device)(twin)
        names = reach.names_in(function)
        for name, used in reach.globals_of(function).items():
            scope[name] = self._copy(used, names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._copy(original.cell_contents, names)
        return ported
