"""The moves that prove a game's value.

That it is at least so much takes a strategy for the mover: one move wherever that player chooses,
and every reply of the other. That it is no more takes a strategy for the other player.
"""

from collections.abc import Hashable
from typing import Generic

from statespace.core.protocols import G, Move
from statespace.engines.support.recursion import Call, trampoline
from statespace.solvers.game import GameSolver
from statespace.solvers.plan.rows import Task
from statespace.solvers.state_graph.subgraph import too_many


class Proof(Generic[G]):
    """A plain win, in which nobody scores, needs the winner's strategy alone."""

    def __init__(self, task: Task, solver: GameSolver[G], max_states: int, prune: bool) -> None:
        self._model, self._budget, self._solver = task.model, task.budget, solver
        self._key = task.model.identity(task.up_to_symmetry)
        self._max_states, self._prune = max_states, prune
        self._steps: set[Hashable] = set()
        self._finished: dict[tuple[Hashable, bool], bool] = {}
        self._scored = False
        start = self._model.start
        value = solver.value(start)
        trampoline(self._prove(start, chooses=value >= 0))
        if self._scored or abs(value) != 1:
            trampoline(self._prove(start, chooses=value < 0))

    def holds(self, state: G, move: Move) -> bool:
        return self._step(state, move) in self._steps

    def _prove(self, state: G, chooses: bool) -> Call[None]:
        """`chooses` says whether the mover is the player whose strategy this is."""
        if (key := (self._key(state), chooses)) in self._finished:
            return
        if len(self._finished) > 2 * self._max_states:
            raise too_many(self._max_states)
        self._finished[key] = False
        moves = [] if self._is_obvious(state) else list(state.moves())
        for move in [self._choice(state)] if moves and chooses else moves:
            self._budget.tick()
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
            is_proved = self._finished.get((self._key(child), again))
            is_leaf = self._is_obvious(child) or not [*child.moves()]
            if (is_proved or is_leaf) and solver.move_value(state, move) == solver.value(state):
                return move
        best: Move = solver.best(state)
        return best

    def _step(self, state: G, move: Move) -> Hashable:
        """A move, in a form that is the same from each state that is symmetric to its own."""
        return self._key(state), self._key(state.apply(move)), state.score(move)

    def _is_obvious(self, state: G) -> bool:
        return bool(self._prune and self._model.why_obvious(state))
