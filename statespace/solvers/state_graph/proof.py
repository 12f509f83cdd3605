"""The moves that prove a game's value.

That it is at least so much takes a strategy for the mover: one move wherever that player chooses,
and every reply of the other. That it is no more takes a strategy for the other player.
"""

from collections.abc import Hashable
from typing import Generic

from statespace.core.protocols import G, Move
from statespace.engines.support.recursion import Call, unwind
from statespace.solvers.game import GameSolver
from statespace.solvers.state_graph.explorer import Explorer, too_many


class Proof(Generic[G]):
    """A plain win, in which nobody scores, needs the winner's strategy alone."""

    def __init__(self, explorer: Explorer[G], solver: GameSolver[G]) -> None:
        self._explorer, self._model, self._solver = explorer, explorer.model, solver
        self._steps: set[Hashable] = set()
        self._finished: dict[tuple[Hashable, bool], bool] = {}
        self._scored = False
        start = self._model.start
        value = solver.value(start)
        unwind(self._prove(start, chooses=value >= 0))
        if self._scored or abs(value) != 1:
            unwind(self._prove(start, chooses=value < 0))

    def holds(self, state: G, move: Move) -> bool:
        return self._step(state, move) in self._steps

    def _prove(self, state: G, chooses: bool) -> Call[None]:
        """`chooses` says whether the mover is the player whose strategy this is."""
        explorer, key = self._explorer, (self._explorer.identity(state), chooses)
        if key in self._finished:
            return
        if len(self._finished) > 2 * explorer.max_states:
            raise too_many(explorer.max_states)
        self._finished[key] = False
        moves = [] if self._is_obvious(state) else list(state.moves())
        for move in [self._choice(state)] if moves and chooses else moves:
            explorer.budget.tick()
            points, again = state.score(move)
            self._scored |= bool(points)
            self._steps.add(self._step(state, move))
            yield self._prove(state.apply(move), chooses == bool(again))
        self._finished[key] = True

    def _choice(self, state: G) -> Move:
        """A best move; if possible, one that adds nothing more to prove."""
        solver, moves = self._solver, list[Move](state.moves())
        for move in moves:
            child, (_, again) = state.apply(move), state.score(move)
            is_proved = self._finished.get((self._explorer.identity(child), again))
            is_leaf = self._is_obvious(child) or not [*child.moves()]
            if (is_proved or is_leaf) and solver.move_value(state, move) == solver.value(state):
                return move
        return moves[moves.index(solver.best(state))]

    def _step(self, state: G, move: Move) -> Hashable:
        """A move, in a form that is the same from each symmetric twin of its state."""
        identity = self._explorer.identity
        return identity(state), identity(state.apply(move)), state.score(move)

    def _is_obvious(self, state: G) -> bool:
        return bool(self._explorer.prune and self._model.why_obvious(state))
