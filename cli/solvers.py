"""The solver that a job's options ask for."""

from cli.job import Job
from cli.position import Playable, Position
from statespace import GameSolver, PuzzleSolver


def game_solver(job: Job, start: Position) -> GameSolver[Playable]:
    return GameSolver(start.state, engine=job.engine, budget=job.budget, trace=job.trace)


def puzzle_solver(job: Job, start: Position) -> PuzzleSolver[Playable]:
    start.check_kind()
    return PuzzleSolver(start.state, engine=job.engine, budget=job.budget, trace=job.trace)


def solver_for(job: Job, start: Position) -> GameSolver[Playable] | PuzzleSolver[Playable]:
    return (game_solver if start.model.two_players else puzzle_solver)(job, start)
