"""The flags that shape a solver, and the solver that they ask for."""

from pathlib import Path
from typing import Annotated

from cli.job import Job
from cli.options import Flag
from cli.position import Playable, Position
from cli.scopes import CERTAIN_GAMES, TWO_PLAYERS
from statespace import GameSolver, PuzzleSolver

TablebaseFile = Annotated[
    Path | None, "Look positions up in this file, from `ss tablebase`.", Flag("FILE")
]
Fastest = Annotated[bool, "Win in the fewest moves, and lose in the most.", CERTAIN_GAMES]
Simulations = Annotated[
    int | None, "End a Monte Carlo search after this many.", Flag(least=1), TWO_PLAYERS
]


def game_solver(job: Job, start: Position) -> GameSolver[Playable]:
    return GameSolver(
        start.state,
        engine=job.engine,
        budget=job.budget,
        trace=job.trace,
        fastest=job.fastest,
        tablebase=job.tablebase,
        seed=job.seed or 0,
        simulations=job.simulations,
    )


def puzzle_solver(job: Job, start: Position) -> PuzzleSolver[Playable]:
    start.check_kind()
    return PuzzleSolver(
        start.state, engine=job.engine, budget=job.budget, trace=job.trace, tablebase=job.tablebase
    )


def solver_for(job: Job, start: Position) -> GameSolver[Playable] | PuzzleSolver[Playable]:
    return (game_solver if start.model.two_players else puzzle_solver)(job, start)
