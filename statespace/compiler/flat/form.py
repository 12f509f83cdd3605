"""The flat form of a class: the rules that have one, as IR and as machine code."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from statespace.compiler.backend.entries import Sizes, module_text
from statespace.compiler.backend.flat_code import FlatCode
from statespace.compiler.backend.machine_code import object_code
from statespace.compiler.flat.outlining import Outliner
from statespace.compiler.flat.rules import FlatGame, flat_routine
from statespace.compiler.flat.values import NotFlat, TooCostly
from statespace.compiler.ir.routine import Routine
from statespace.compiler.lowering.aliasing import mutable_parts
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.inference import part_for
from statespace.compiler.lowering.parts import Part

FEW_STEPS = 20_000  # for each further rule, once one has proved too costly
MOST_CHILD_WORDS = 8192  # of all children together, which may lie on the stack


class FlatForm:
    """`calls` are the functions that the flat rules need the general form to compile."""

    def __init__(self, game: FlatGame, names: Iterable[str], sizes: Sizes) -> None:
        self._sizes = sizes
        self._routines: list[Routine] = []
        self._obstacles: dict[str, str] = {}
        self._too_costly: set[str] = set()
        outliner = Outliner(partial(_part_for, game), game.layout.masks())
        for name in names:
            try:
                if name == "children" and sizes.most_moves * sizes.state > MOST_CHILD_WORDS:
                    raise NotFlat("states that have this many moves")
                self._routines.append(flat_routine(game, name, outliner))
            except NotFlat as problem:
                if isinstance(problem, TooCostly):
                    self._too_costly.add(name)
                    if not game.is_only_form:  # the other rules are likely to be costly too
                        game = evolve(game, most_steps=min(game.most_steps, FEW_STEPS))
                self._obstacles[name] = f"{problem.place and f'{problem.place}: '}{problem}"
            except Exception as problem:  # the general form can still do it
                self._obstacles[name] = f"a fault in statespace, {problem!r}"
        used = {n.data[0] for routine in self._routines for n in routine.nodes() if n.op == "call"}
        self._slots = len(outliner.calls)
        self.names = tuple(routine.name for routine in self._routines)
        self.calls = {f"call_{at}": outliner.calls[at] for at in sorted(used)}

    def compiled(self) -> FlatCode:
        names = self.names
        code = object_code(module_text(self._routines, self._slots, self._sizes)) if names else b""
        calls = tuple(f"call_{at}" for at in range(self._slots))
        return FlatCode(code, names, calls, self._obstacles, frozenset(self._too_costly), str(self))

    def __str__(self) -> str:
        calls = (
            f"call [{name[5:]}] is {call.function.__qualname__}"
            for name, call in self.calls.items()
        )
        general = (f"General form for {name}: {text}" for name, text in self._obstacles.items())
        return "\n\n".join([*map(str, self._routines), *calls, *general])


def _part_for(game: FlatGame, values: Sequence[Any]) -> Part:
    if game.copies_deeply and any(map(mutable_parts, values)):
        raise NotFlat("packing a list for a call, which would lose aliases that deepcopy keeps")
    try:
        return part_for(values)
    except Unpackable as problem:
        raise NotFlat(str(problem)) from None
