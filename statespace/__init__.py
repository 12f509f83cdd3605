"""Exact search in games and puzzles. This package knows no game.

Write a state with `moves` and `apply` (see `protocols`), then ask `solve`, `enumerate_states` or
`state_graph`. Add packed `Rules`, and the same questions are answered by compiled code.
"""

from typing import TYPE_CHECKING

from statespace import bits
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.notes import listening, note
from statespace.core.pictures import Diagram, Tiles
from statespace.core.protocols import Game, Move, Puzzle, State
from statespace.core.record import Buffer
from statespace.core.results import Enumeration, Fault, Report, Route, Solution, Step, Tabulation
from statespace.core.rules import Rules
from statespace.core.source import Source
from statespace.core.trace import Visit
from statespace.core.version import __version__ as __version__
from statespace.export.graph import StateGraph, state_graph, to_svg
from statespace.export.look import Look
from statespace.solvers.enumeration import enumerate_states
from statespace.solvers.game import GameSolver
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.solving import solve
from statespace.solvers.tablebase import Tablebase, build_tablebase

if TYPE_CHECKING:
    from statespace.checking import check
else:

    def __getattr__(name: str) -> object:
        """Few jobs check their rules, so the others need not import that."""
        if name != "check":
            raise AttributeError(f"module 'statespace' has no attribute {name!r}")
        from statespace.checking import check

        return check


__all__ = [
    "Budget",
    "Buffer",
    "Diagram",
    "Enumeration",
    "Fault",
    "Game",
    "GameSolver",
    "InputError",
    "Look",
    "Move",
    "Puzzle",
    "PuzzleSolver",
    "Report",
    "Route",
    "Rules",
    "Solution",
    "Source",
    "State",
    "StateGraph",
    "Step",
    "Stopped",
    "Tablebase",
    "Tabulation",
    "Tiles",
    "Visit",
    "bits",
    "build_tablebase",
    "check",
    "enumerate_states",
    "listening",
    "note",
    "solve",
    "state_graph",
    "to_svg",
]
