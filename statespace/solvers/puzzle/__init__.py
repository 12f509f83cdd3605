"""Cheapest routes in puzzles. `PuzzleSolver` hands each question to `exact` or to `chance`."""

from statespace.solvers.puzzle.solver import PuzzleSolver

__all__ = ["PuzzleSolver"]
