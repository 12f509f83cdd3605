"""Exact search in games and puzzles. This package knows no game.

Write a state with `moves` and `apply` (see `protocols`), then ask `solve`, `enumerate_states` or
`state_graph`. Add packed `Rules`, and the same questions are answered by compiled code.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from statespace import bits
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.notes import listening, note
from statespace.core.pictures import Diagram, Piece, Tiles
from statespace.core.protocols import Game, Move, Puzzle, State
from statespace.core.record import Buffer
from statespace.core.results import Enumeration, Fault, Report, Route, Solution, Step, Tabulation
from statespace.core.rules import Rules
from statespace.core.source import Source
from statespace.core.trace import Visit
from statespace.core.version import __version__ as __version__
from statespace.export.notebook import to_svg
from statespace.solvers.enumeration import enumerate_states
from statespace.solvers.game import GameSolver
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.solving import shortest_routes, solve
from statespace.solvers.tablebase import Tablebase, build_tablebase

if TYPE_CHECKING:
    from statespace.checking import check
    from statespace.core.adapters.functions import from_moves, from_successors
    from statespace.export.graph import StateGraph, state_graph
    from statespace.export.look import Look
else:
    _LATE = {  # few jobs need these, so the others do not import them
        "check": "statespace.checking",
        "from_moves": "statespace.core.adapters.functions",
        "from_successors": "statespace.core.adapters.functions",
        "Look": "statespace.export.look",
        "StateGraph": "statespace.export.graph",
        "state_graph": "statespace.export.graph",
    }

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'statespace' has no attribute {name!r}")
        return getattr(import_module(_LATE[name]), name)

    def __dir__() -> list[str]:
        return [*globals(), *_LATE]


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
    "Piece",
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
    "from_moves",
    "from_successors",
    "listening",
    "note",
    "shortest_routes",
    "solve",
    "state_graph",
    "to_svg",
]
