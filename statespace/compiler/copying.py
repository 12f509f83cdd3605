"""Jitted copies of a function and of all that it calls. The originals are left alone."""

from collections.abc import Iterable
from functools import cached_property
from types import CellType, FunctionType, ModuleType

from attrs import evolve, field, frozen

from statespace import bits
from statespace.compiler import intrinsics, reach
from statespace.compiler.checked import guards
from statespace.compiler.checked.lowering import Checking
from statespace.compiler.numba_private import Dispatcher, jit
from statespace.compiler.widening import Widening

_shared: dict[str, Dispatcher] = {}  # by digest, so that Numba goes through each function once


def places(functions: Iterable[FunctionType]) -> list[object]:
    """Where the lines of some functions are. Checked code holds that, for its messages."""
    codes = (function.__code__ for function in functions)
    return [(c.co_name, c.co_filename, c.co_firstlineno, c.co_linetable) for c in codes]


@frozen(slots=False)
class Copier:
    swap: reach.Swap
    counts_references: bool
    widens: bool
    layout: object
    checks: bool = False
    _copies: dict[object, object] = field(init=False, factory=dict)

    def root(self, function: FunctionType, digest: str) -> Dispatcher:
        """A copy that Python can call."""
        return self._copy_function(function, f"{digest}_{self.counts_references:d}", is_root=True)

    @cached_property
    def _checking(self) -> "Copier":
        return evolve(self, checks=True)

    def _copy(self, thing: object, names: tuple[str, ...]) -> object:
        thing = self.swap(thing)
        if self.checks and thing is intrinsics.TWINS[bits.scratch]:
            return intrinsics.scratch_array
        if not reach.is_ours(thing):
            return thing
        if isinstance(thing, ModuleType):
            return self._copies.get((thing, names)) or self._copy_module(thing, names)
        assert isinstance(thing, FunctionType)
        if thing not in self._copies:
            name = self._digest(thing)
            _shared[name] = _shared.get(name) or self._copy_function(thing, name)
            self._copies[thing] = _shared[name]
        return self._copies[thing]

    def _digest(self, function: FunctionType) -> str:
        found = reach.reach(function, self.swap, self.counts_references, self.checks)
        # The form of a game's data matters only to its rules, so all kernels share the rest.
        form = () if all(map(_is_in_library, found.functions)) else (self.widens, self.layout)
        return reach.reach((), self.swap, found.digest, form, places(found.functions)).digest

    def _copy_module(self, module: ModuleType, names: tuple[str, ...]) -> ModuleType:
        copy = self._copies[module, names] = ModuleType(module.__name__)
        for name, member in reach.members(module, list(names)).items():
            setattr(copy, name, self._copy(member, names))
        return copy

    def _copy_function(
        self, function: FunctionType, name: str, is_root: bool = False
    ) -> Dispatcher:
        # Cached code imports its module when loaded, so claim one that is always there.
        scope: dict[str, object] = {"__name__": __name__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        copy.__qualname__ = f"{function.__name__}_{name}"
        vars(copy)["is_checked"] = self.checks
        jitted = self._copies[function] = jit(
            copy,
            from_python=is_root,
            counts_references=self.counts_references,
            takes_literals=not _is_in_library(function),
            passes=self._passes(function),
        )
        inner = self._checking if function.__module__ == guards.__name__ else self
        names = tuple(reach.names_in(function))
        for known_as, used in reach.globals_of(function).items():
            scope[known_as] = inner._copy(used, names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = inner._copy(original.cell_contents, names)
        return jitted

    def _passes(self, function: FunctionType) -> type | None:
        if self.checks:
            return Checking
        return Widening if self.widens and not _is_in_library(function) else None


def _is_in_library(function: FunctionType) -> bool:
    return str(function.__module__).startswith("statespace.")
