"""Best moves and lines, chosen from values alone, so that all engines give the same line."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from statespace.core.errors import Cycle, InputError
from statespace.core.protocols import G, Move
from statespace.core.results import Step
from statespace.core.values import Bounds, worth
from statespace.engines.depth_to_mate import DepthToMate
from statespace.solvers.game.prover import Prover
from statespace.solvers.plan.rows import Task

T = TypeVar("T")


class Strategy(Generic[G]):
    """A move can keep a win and yet never get nearer to it. Where play can go round, the prover is
    therefore made to mind distances. With `fastest`, the winner hurries in any game.
    """

    def __init__(self, task: Task, prover: Prover[G], fastest: bool) -> None:
        self._model, self._budget, self._prover = task.model, task.budget, prover
        self._hurry = DepthToMate(task.model, task.budget, prover.secures) if fastest else None
        self._advised: dict[G, Move] = {}  # in states that are won

    def choices(self, state: G) -> list[Move]:
        """A best move, or none at the end of the game. None itself may be a move."""
        prover, value = self._prover, self._prover.value(state)
        hurry = self._hurry if value or (self._hurry and self._hurry.has_met(state, 0)) else None
        if hurry and (chosen := self._hurrying(state, partial(hurry.choices, state, value))):
            return chosen
        minded = prover.minds_distances
        if chosen := prover.ask(state, lambda oracle: oracle.choices(state)):
            return chosen
        for move in state.moves():
            if prover.secures(state, move, value):
                if value > 0 and not prover.minds_distances and self._may_return(state, move):
                    prover.mind_distances()
                return [move] if prover.minds_distances == minded else self.choices(state)
        return []

    def moves_left(self, state: G) -> int | None:
        """None unless the winner is to hurry, or the engine keeps count."""
        prover = self._prover
        if hurry := self._hurry:
            left = self._hurrying(state, partial(hurry.distance, state, prover.value(state)))
            if left is not None:
                return left
        if prover.minds_distances:
            prover.ask(state, lambda oracle: oracle.probe(state, 0))
        oracle, fate = prover.oracle(state), prover.fate(state)
        return fate.distance if fate else oracle.distance(state) if oracle else None

    def play_out(self, start: G, steps: list[Step]) -> bool:
        """Fill `steps` with best moves, played through the rules. Say whether play is endless."""
        prover = self._prover
        state, player, passed, minded = start, 0, set(), prover.minds_distances
        while state not in passed and (chosen := self.choices(state)):
            passed.add(state)
            points, again = self._model.outcome(state, *chosen)
            steps.append(Step(player, chosen[0], points))
            rest = worth(0, again, prover.value(state) - points)
            state, player = state.apply(*chosen), player if again else 1 - player
            prover.proved[state] = Bounds(rest, rest)

        if endless := state in passed:
            prover.mind_distances()
        if prover.minds_distances != minded:
            steps.clear()
            return self.play_out(start, steps)
        payoff = 0 if endless else self._model.final_value(state)
        has_moves = any(True for _ in state.moves())
        if has_moves != endless or payoff != prover.value(state):
            raise InputError("the best line does not reach the game's value; run `check`.")
        return endless

    def _hurrying(self, state: G, search: Callable[[], T]) -> T | None:
        """What a search by it gives, or None if retrograde analysis is to answer instead."""
        prover = self._prover
        while not (prover.minds_distances or prover.fate(state)):
            try:
                with self._budget.trial(seconds=prover.rival.patience):
                    return search()
                if not prover.rival.finishes(state):
                    continue
            except Cycle:
                pass
            prover.mind_distances()
        return None

    def _may_return(self, start: G, move: Move) -> bool:
        """Whether, with the moves advised so far and this one, the loser can come back here.

        No move on a cycle may score.
        """
        self._advised[start] = move
        waiting, passed = [(start, True)], set()
        for state, is_winner in waiting:
            if is_winner and state not in self._advised:
                continue
            for onward in [self._advised[state]] if is_winner else state.moves():
                points, again = state.score(onward)
                if not points and (child := state.apply(onward)) not in passed:
                    passed.add(child)
                    waiting.append((child, is_winner == bool(again)))
        return start in passed
