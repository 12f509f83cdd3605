"""Solve a game or a puzzle in one call."""

from collections.abc import Iterator
from functools import partial
from typing import Any, overload

from statespace.core.arguments import checking_arguments
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.protocols import Game, P, S
from statespace.core.results import Route, Solution
from statespace.core.rules import AnyRules
from statespace.solvers.conditions.condition import Condition
from statespace.solvers.conditions.nearest import ENGINES, nearest
from statespace.solvers.conditions.puzzle import ConditionPuzzle, unwrapped
from statespace.solvers.game import GameSolver
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.retracing import retracing
from statespace.solvers.tablebase import Stored

FOR_PUZZLES = "count_routes", "list_routes", "quick", "unique"


@overload
def solve(
    start: S,
    *,
    until: Condition,
    engine: str = ...,
    budget: Budget | None = ...,
    count_routes: bool = ...,
    each_move: bool = ...,
    list_routes: int | None = ...,
    unique: bool = ...,
    trace: bool = ...,
) -> Route[S]: ...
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
    each_move: bool = ...,
    list_routes: int | None = ...,
    unique: bool = ...,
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
    **wanted: Any,
) -> Any: ...
@checking_arguments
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
    until: Condition | None = None,
    **wanted: Any,
) -> Solution | Route[Any]:
    """Solve a game (a state with `score`) or a puzzle (a state with `solved`).

    For a game, `line=False` skips the best line and `each_move=True` values every first move.
    For a puzzle, `quick=True` gives some route at once, not proved shortest, and
    `count_routes=True` counts the shortest. At a limit, the result says what was proved. With
    `trace`, it also holds the steps of a plain engine.
    With `fastest`, a game is played for the fastest win or the slowest loss. A `tablebase` is
    asked first. `seed` and `simulations` are for the engine `mcts`.

    With `until`, a function of a state, find the shortest route to a state for which it is true.
    Any state will do for that, and the keywords are those for a puzzle.

    >>> from games import edge_removal
    >>> solve(edge_removal.start(graph="cycle:3")).value
    -3
    >>> solve(edge_removal.start(graph="cycle:3"), until=lambda s: not list(s.moves())).length
    3
    """
    model = Model.of(start)
    _check_keywords(wanted, is_game=model.two_players and until is None)
    if until is not None:
        if tablebase is not None or fastest or wanted.get("quick"):
            raise InputError("`until` does not go with `tablebase`, `fastest` or `quick`.")
        return _solve_until(model, until, engine, budget or Budget(), trace, wanted)
    if not (model.score or model.solved):
        raise InputError(f"{type(model.start).__name__} needs score(move) for a game, or solved().")
    for_two = partial(GameSolver, fastest=fastest, seed=seed, simulations=simulations)
    kind = for_two if model.two_players else PuzzleSolver
    solver = kind(model.start, engine=engine, budget=budget, trace=trace, tablebase=tablebase)
    solver._search.is_single_use = True
    return solver.solve(model.start, **wanted)


@checking_arguments
def shortest_routes(
    start: S | AnyRules,
    *,
    until: Condition | None = None,
    unique: bool = False,
    engine: str = "auto",
    budget: Budget | None = None,
    tablebase: Stored = None,
) -> Iterator[Route[S]]:
    """All the cheapest routes to a goal, or to a state for which `until` is true.

    With `unique`, routes that differ only in the order of independent moves count as one. The
    search is done at once, and raises `Stopped` at a limit. A route is made only when asked for.

    >>> from games import sliding
    >>> [route.moves for route in shortest_routes(sliding.start(start="3 2/1 0"))]
    [(2, 3, 1, 2, 3, 1), (1, 3, 2, 1, 3, 2)]
    """
    model: Model[Any] = Model.of(start)
    if until is None:
        if model.two_players:
            raise InputError("a game for two has no routes, unless `until` says where they end.")
        solver = PuzzleSolver(model.start, engine=engine, budget=budget, tablebase=tablebase)
        return solver._routes(model.start, unique=unique)
    if tablebase is not None:
        raise InputError("`until` does not go with `tablebase`.")
    with retracing(model.start):
        first = ConditionPuzzle(model, until, weighs=True).start
        solver = PuzzleSolver(first, engine=engine, budget=budget)
        return map(unwrapped, solver._routes(first, unique=unique))


def _check_keywords(wanted: dict[str, Any], is_game: bool) -> None:
    for name in wanted:
        if is_game and name in FOR_PUZZLES:
            raise InputError(f"`{name}` is for puzzles, and this is a game for two.")
        if not is_game and name == "line":
            raise InputError("`line` is for games for two; a route always has its `moves`.")


def _solve_until(
    model: Model[Any],
    until: Condition,
    engine: str,
    budget: Budget,
    trace: bool,
    wanted: dict[str, Any],
) -> Route[Any]:
    with retracing(model.start), budget.question():
        puzzle = ConditionPuzzle(model, until, weighs=True)
        wants_more = trace or any(each not in (None, False) for each in wanted.values())
        if engine in ENGINES and not (wants_more or hasattr(puzzle.start, "cost")):
            return nearest(puzzle, engine, budget)
        return unwrapped(solve(puzzle.start, engine=engine, budget=budget, trace=trace, **wanted))
