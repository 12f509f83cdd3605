"""The one-shot call behind `ss solve`."""

from typing import Any, overload

from statespace.core.budget import Budget
from statespace.core.packed_state import as_state
from statespace.core.protocols import Game, P, has_two_players
from statespace.core.results import Route, Solution
from statespace.core.rules import Rules
from statespace.solvers.game import GameSolver
from statespace.solvers.puzzle import PuzzleSolver


@overload
def solve(
    start: Game[Any],
    *,
    engine: str = ...,
    budget: Budget | None = ...,
    line: bool = ...,
    each_move: bool = ...,
) -> Solution: ...
@overload
def solve(
    start: P, *, engine: str = ..., budget: Budget | None = ..., quick: bool = ...
) -> Route[P]: ...
@overload
def solve(
    start: Rules[Any, Any], *, engine: str = ..., budget: Budget | None = ..., **wanted: bool
) -> Any: ...
def solve(
    start: Any, *, engine: str = "auto", budget: Budget | None = None, **wanted: bool
) -> Solution | Route[Any]:
    """Solve a game (a state with `score`) or a puzzle (a state with `solved`).

    For a game, `line=False` skips the best line and `each_move=True` values every first move.
    For a puzzle, `quick=True` gives some route at once, not proved shortest.
    """
    start = as_state(start)
    solver = GameSolver if has_two_players(start) else PuzzleSolver
    return solver(start, engine=engine, budget=budget).solve(start, **wanted)
