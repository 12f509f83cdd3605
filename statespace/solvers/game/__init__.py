"""Values, best moves and lines of play in two-player games.

`GameSolver` hands each question to one of three searches: `exact`, `chance` or `monte_carlo`. The
exact one gets values from `mtdf` and moves from `strategy`. The `portfolio` gives `forced_wins` a
chance to answer first. Under a time limit, `anytime` makes sure of a move to report.
"""

from statespace.solvers.game.solver import GameSolver

__all__ = ["GameSolver"]
