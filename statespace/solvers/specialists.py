"""The solvers that take over a game which yes-or-no questions about whole values cannot settle."""

from typing import Any

from statespace.solvers.chance import ChanceSolver
from statespace.solvers.plan.rows import Task
from statespace.solvers.sampling import SAMPLERS, SamplingSolver
from statespace.solvers.tablebase import Tablebase


def specialist(
    task: Task, engine: str, seed: int, simulations: int | None, table: Tablebase | None = None
) -> ChanceSolver[Any] | SamplingSolver[Any] | None:
    if engine in SAMPLERS:
        return SamplingSolver(task, engine, seed, simulations)
    return ChanceSolver(task, engine, table) if task.model.odds else None
