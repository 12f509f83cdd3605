"""Jitted copies of a function and of all that it calls. The originals are left alone."""

from types import CellType, FunctionType, ModuleType
from typing import Any

import numba

from statespace.compiler import reach
from statespace.compiler.widening import Widening

Dispatcher = Any

_shared: dict[str, Dispatcher] = {}  # by digest, so that Numba goes through each function once


class Copier:
    def __init__(self, swap: reach.Swap, counting: bool, widens: bool, layout: object) -> None:
        self._swap, self._counting, self._widens, self._layout = swap, counting, widens, layout
        self._copies: dict[object, object] = {}

    def root(self, function: FunctionType, digest: str) -> Dispatcher:
        """A copy that Python can call."""
        return self._copy_function(function, f"{digest}_{self._counting:d}", is_root=True)

    def _copy(self, thing: object, names: tuple[str, ...]) -> object:
        thing = self._swap(thing)
        if not reach.is_ours(thing):
            return thing
        if isinstance(thing, ModuleType):
            return self._copies.get((thing, names)) or self._copy_module(thing, names)
        assert isinstance(thing, FunctionType)
        if thing not in self._copies:
            name = reach.reach(thing, self._swap, self._counting, self._widens, self._layout).digest
            self._copies[thing] = _shared[name] = _shared.get(name) or self._copy_function(
                thing, name
            )
        return self._copies[thing]

    def _copy_module(self, module: ModuleType, names: tuple[str, ...]) -> ModuleType:
        twin = self._copies[module, names] = ModuleType(module.__name__)
        for name, member in reach.members(module, list(names)).items():
            setattr(twin, name, self._copy(member, names))
        return twin

    def _copy_function(
        self, function: FunctionType, name: str, is_root: bool = False
    ) -> Dispatcher:
        # Cached code imports its module when loaded, so claim one that is always there.
        scope: dict[str, object] = {"__name__": __name__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        twin.__qualname__ = f"{function.__name__}_{name}"
        widens = self._widens and not str(function.__module__).startswith("statespace.")
        jitted = self._copies[function] = numba.njit(
            nogil=True,
            forceinline=True,
            no_cfunc_wrapper=True,
            no_cpython_wrapper=not is_root,
            _nrt=self._counting,
            **{"pipeline_class": Widening} if widens else {},
        )(twin)
        names = tuple(reach.names_in(function))
        for known_as, used in reach.globals_of(function).items():
            scope[known_as] = self._copy(used, names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._copy(original.cell_contents, names)
        return jitted
