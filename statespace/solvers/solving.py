"""Solve a game or a puzzle in one call."""

from functools import partial
from typing import Any, overload

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.protocols import Game, P
from statespace.core.results import Route, Solution
from statespace.core.rules import AnyRules
from statespace.solvers.game import GameSolver
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.tablebase import Stored


@overload
def solve(
    start: Game[Any],
    *,
    engine: str = ...,
    budget: Budget | None = ...,
    line: bool = ...,
    each_move: bool = ...,
    seed: int = ...,
    simulations: int | None = ...,
    trace: bool = ...,
    fastest: bool = ...,
    tablebase: Stored = ...,
) -> Solution: ...
@overload
def solve(
    start: P,
    *,
    engine: str = ...,
    budget: Budget | None = ...,
    quick: bool = ...,
    count_routes: bool = ...,
    trace: bool = ...,
    tablebase: Stored = ...,
) -> Route[P]: ...
@overload
def solve(
    start: AnyRules,
    *,
    engine: str = ...,
    budget: Budget | None = ...,
    tablebase: Stored = ...,
    **wanted: bool,
) -> Any: ...
def solve(
    start: Any,
    *,
    engine: str = "auto",
    budget: Budget | None = None,
    trace: bool = False,
    fastest: bool = False,
    tablebase: Stored = None,
    seed: int = 0,
    simulations: int | None = None,
    **wanted: bool,
) -> Solution | Route[Any]:
    """Solve a game (a state with `score`) or a puzzle (a state with `solved`).

    For a game, `line=False` skips the best line and `each_move=True` values every first move.
    For a puzzle, `quick=True` gives some route at once, not proved shortest, and
    `count_routes=True` counts the shortest. At a limit, the result says what was proved. With
    `trace`, it also holds the steps of a plain engine.
    With `fastest`, a game is played for the fastest win or the slowest loss. A `tablebase` is
    asked first. `seed` and `simulations` are for the engine `mcts`.

    >>> from games import edge_removal
    >>> solve(edge_removal.start(graph="cycle:3")).value
    -3
    """
    model = Model.of(start)
    if not (model.score or model.solved):
        raise InputError(f"{type(model.start).__name__} needs score(move) for a game, or solved().")
    for_two = partial(GameSolver, fastest=fastest, seed=seed, simulations=simulations)
    kind = for_two if model.two_players else PuzzleSolver
    solver = kind(model.start, engine=engine, budget=budget, trace=trace, tablebase=tablebase)
    solver._search.is_single_use = True
    return solver.solve(model.start, **wanted)
