"""Solve a game without chance: its value, a best line, and the worth of each move."""

from statespace.core.protocols import G, Move
from statespace.core.results import Solution, Step
from statespace.core.trace import UNWATCHED
from statespace.core.values import INFINITY, worth
from statespace.solvers.game.analyst import Analyst
from statespace.solvers.game.hedge import Hedge
from statespace.solvers.game.prover import Prover
from statespace.solvers.game.strategy import Strategy
from statespace.solvers.plan.games import VALUES
from statespace.solvers.plan.rows import Task
from statespace.solvers.tablebase import Tablebase


class ExactAnalyst(Analyst[G]):
    def __init__(self, task: Task, engine: str, table: Tablebase | None, fastest: bool) -> None:
        self._task, self._fastest = task, fastest
        self._prover = Prover[G](task, engine, table)
        self._strategy = Strategy(task, self._prover, fastest)

    def value(self, state: G) -> int:
        return self._prover.value(state)

    def best(self, state: G) -> Move | None:
        return next(iter(self._strategy.choices(state)), None)

    def distance(self, state: G) -> int | None:
        return self._strategy.moves_left(state) if self.value(state) else None

    def solve(self, state: G, line: bool, each_move: bool) -> Solution:
        """Each part is kept as soon as it is known, since a limit may stop the rest."""
        model, budget, trace = self._task.model, self._task.budget, self._task.trace
        prover, strategy = self._prover, self._strategy
        hedge, steps, endless, distance = Hedge(self._task, prover, state), list[Step](), None, None
        move_values: dict[Move, float | None] = dict.fromkeys(state.moves() if each_move else ())
        move_distances: dict[Move, int | None] = {}
        with budget.attempt():
            if budget.seconds is not None and trace is UNWATCHED:
                hedge.prepare(strategy, budget.seconds)
            with trace.kept():
                self.value(state)
            distance = self.distance(state)
            if line:
                endless = strategy.play_out(state, steps)
            for move in move_values:
                rest = self.value(state.apply(move))
                move_values[move] = worth(*model.outcome(state, move), rest)
            distance = distance or self.distance(state)  # a cycle may have changed the engine
            for move in move_values if self._fastest or prover.fate(state) else ():
                left = strategy.moves_left(state.apply(move)) if move_values[move] else None
                move_distances[move] = None if left is None else left + 1

        best_move, guess = steps[0].move if steps else None, None
        if budget.stopped and not steps:
            best_move, guess = hedge.best_so_far()
            prover.proved[state] = prover.bounds(state).meet(model.limits(state))
        lower, upper = prover.bounds(state)
        return Solution(
            lower=None if lower == -INFINITY else lower,
            upper=None if upper == INFINITY else upper,
            best_move=best_move,
            line=None if endless is None else tuple(steps),
            endless=bool(endless),
            distance=distance,
            estimate=guess and guess.estimate,
            depth=guess and guess.depth,
            move_values=move_values if each_move else None,
            move_distances=dict.fromkeys(move_values) | move_distances if move_distances else None,
            trace=trace.steps(),
            assumes=VALUES.assumes(self._task, prover.engine_name(state)),
            **budget.effort(prover.engine_name(state)),
        )
