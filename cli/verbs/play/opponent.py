"""The computer's choice of a move, in the time that it has to think."""

from typing import NamedTuple

from attrs import evolve

from cli.running.job import Job
from cli.running.solvers import game_solver
from cli.verbs.play.turns import uninterrupted
from statespace import GameSolver, Move, Solution
from statespace.core.position import Playable, Position
from statespace.core.values import worth

SEEDED_SIMULATIONS = 100_000  # with a seed, a count ends the search, so that it can be repeated


class Decision(NamedTuple):
    """`is_advised` is false if no search gave a move, and this is the one that scores most."""

    solution: Solution
    move: Move
    is_proved: bool
    is_advised: bool = True


class Opponent:
    """Plays perfectly if it can; else by the game's `evaluate`, or else by Monte Carlo search.

    The two solvers are not stages of one plan, since they divide no time between them: each is
    asked a question of its own, and has the whole limit for it.
    """

    def __init__(self, job: Job, start: Position) -> None:
        if job.seed is not None:
            job = evolve(job, simulations=job.simulations or SEEDED_SIMULATIONS)
        self.solver, self._model = game_solver(job, start), start.model
        self._sampler: GameSolver[Playable] | None = None
        if job.engine == "auto" and (start.model.odds or not start.model.evaluate):
            self._sampler = game_solver(
                evolve(job, engine="mcts", fastest=False, tablebase=None), start
            )

    def decide(self, state: Playable) -> Decision:
        """In a state where a player is to choose."""
        solution = uninterrupted(self.solver.solve(state))
        if solution.exact and (solution.line or not solution.stopped):
            return Decision(solution, self._most_natural(state, solution), True)
        move = solution.best_move
        if self._sampler and (move is None or not solution.exact):
            sampled = uninterrupted(self._sampler.solve(state))
            if sampled.exact and sampled.best_move is not None:
                return Decision(sampled, sampled.best_move, True)
            move = move if sampled.best_move is None else sampled.best_move
        if move is None:
            return Decision(solution, max(state.moves(), key=state.score), False, False)
        return Decision(solution, move, False)

    def _most_natural(self, state: Playable, solution: Solution) -> Move:
        """Of equally good moves, a winner takes one that ends the game, and a loser delays that."""
        move: Move = solution.best_move
        value, position = solution.value, Position(self._model, state)
        if not (value and self._model.payoff and solution.line) or solution.distance:
            return move

        def looks_right(candidate: Move) -> bool:
            after = position.after(candidate)
            if value > 0:
                return after.is_over
            return not (after.is_over or any(after.after(m).is_over for m in after.state.moves()))

        def keeps_value(candidate: Move) -> bool:
            rest = uninterrupted(self.solver.solve(state.apply(candidate), line=False)).value
            return rest is not None and worth(*state.score(candidate), rest) == value

        if looks_right(move):
            return move
        return next((m for m in state.moves() if looks_right(m) and keeps_value(m)), move)
