"""The solver that a job asks for."""

from cli.running.job import Job
from statespace import GameSolver, PuzzleSolver
from statespace.core.position import Playable, Position

Solver = GameSolver[Playable] | PuzzleSolver[Playable]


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


def solver_for(job: Job, start: Position) -> Solver:
    return (game_solver if start.model.two_players else puzzle_solver)(job, start)
