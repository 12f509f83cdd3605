"""The engines for two-player games. Each is an `Oracle`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import Any

from statespace.core.budget import Budget
from statespace.core.oracle import Oracle
from statespace.engines.alpha_beta import AlphaBeta
from statespace.engines.brute_force import BruteForce
from statespace.engines.minimax import Minimax
from statespace.engines.retrograde import Retrograde
from statespace.solvers.plan.rows import (
    EngineRow,
    Question,
    Stage,
    Task,
    plain_stage,
    promised_by_model,
    promised_by_rules,
)
from statespace.solvers.plan.sums import NATIVE, PLAIN, SumOracle

Engine = Oracle[Any]

HOPELESS_STATES = 1 << 24  # with this many, plain Python is not worth a try


def _native_minimax(task: Task) -> Engine:
    from statespace.native.minimax import NativeMinimax

    if task.model.oracle:
        return task.model.oracle(task.model.start, task.budget)
    return NativeMinimax(task.rules(), task.budget, is_long=not task.translation.is_required)


def _minimax_promises(task: Task) -> Iterable[str]:
    names = ["bounds"] if task.model.oracle else ["bounds", "canonical"]
    return promised_by_model(*names)(task)


def _native_minimax_promises(task: Task) -> Iterable[str]:
    if task.model.oracle:
        return ["oracle"]
    used = {*promised_by_rules("bounds", "shortcuts", "key", "canonical")(task)}
    return used - {"canonical"} if "key" in used else used


def _own_row(name: str, build: Callable[[Budget], Engine]) -> EngineRow[Engine]:
    """An engine of the game's own. It has only its name to say that it runs compiled code."""
    return EngineRow(
        name,
        lambda task: build(task.budget),
        assumes=promised_by_model("engines"),
        is_native=name.startswith("native"),
    )


def _retrograde(task: Task) -> Engine:
    return Retrograde(
        task.model, task.budget, task.trace, up_to_symmetry=task.model.can_use_symmetry()
    )


def _native_retrograde(task: Task) -> Engine:
    from statespace.native.retrograde import NativeRetrograde

    return NativeRetrograde(task.model, task.rules(), task.budget)


BRUTE_FORCE = EngineRow[Engine](
    "brute-force", lambda task: BruteForce(task.model, task.budget, task.trace)
)
MINIMAX = EngineRow[Engine](
    "minimax", lambda task: Minimax(task.model, task.budget, task.trace), assumes=_minimax_promises
)
ALPHA_BETA = EngineRow[Engine](
    "alpha-beta", lambda task: AlphaBeta(task.model, task.budget, task.trace)
)
RETROGRADE = EngineRow[Engine]("retrograde", _retrograde, assumes=promised_by_model("canonical"))
NATIVE_RETROGRADE = EngineRow[Engine](
    "native-retrograde", _native_retrograde, assumes=promised_by_rules("canonical"), is_native=True
)
NATIVE_MINIMAX = EngineRow(
    "native-minimax", _native_minimax, assumes=_native_minimax_promises, is_native=True
)


def _sum_row(name: str, engine: str) -> EngineRow[Engine]:
    """The oracle has a plan of its own, since it compiles another class than the game's."""
    return EngineRow(
        name,
        lambda task: SumOracle(task, engine),
        assumes=promised_by_model("parts", "canonical"),
        is_native=name == NATIVE,
    )


def _rows(task: Task) -> Iterator[EngineRow[Engine]]:
    yield from (BRUTE_FORCE, ALPHA_BETA, MINIMAX, RETROGRADE, NATIVE_MINIMAX, NATIVE_RETROGRADE)
    if task.model.parts:
        yield from (_sum_row(name, name) for name in (PLAIN, NATIVE))
    own = task.model.engines(task.model.start) if task.model.engines else {}
    yield from starmap(_own_row, own.items())


def _order(task: Task) -> Iterator[Stage[Engine]]:
    if task.model.parts:
        yield Stage(_sum_row(PLAIN, "auto"))
    if (task.model.size or 0) < HOPELESS_STATES:
        yield plain_stage(MINIMAX, task)
    yield Stage(NATIVE_MINIMAX)


def _native_order(task: Task) -> Iterator[Stage[Engine]]:
    yield Stage(_sum_row(NATIVE, NATIVE) if task.model.parts else NATIVE_MINIMAX)


VALUES = Question(_rows, _order, _native_order, lambda _: MINIMAX)
"""What is a state worth?"""

DISTANCES = Question[Engine](
    lambda _: [RETROGRADE, NATIVE_RETROGRADE],
    lambda task: [plain_stage(RETROGRADE, task), Stage(NATIVE_RETROGRADE)],
    lambda _: [Stage(NATIVE_RETROGRADE)],
    lambda _: RETROGRADE,
)
"""What is it worth, and how far is the end? A game with cycles needs that to be played well."""
