"""Values, best moves and lines of play in two-player games.

`GameSolver` hands each question to an `Analyst`: `exact`, `chance` or `sampling`. The exact one has
a `prover` for values, a `strategy` for moves, and a `hedge` against the time running out.
"""

from statespace.solvers.game.solver import GameSolver

__all__ = ["GameSolver"]
