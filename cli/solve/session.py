"""Answer one position after another, and keep what a solver has learnt where that is safe."""

import sys

from cli.job import Job
from cli.position import Playable, Position
from cli.solve.answer import Answer, Wishes
from cli.solve.cases import Case
from cli.solve.game import answer_game
from cli.solve.puzzle import answer_puzzle
from cli.solvers import game_solver, puzzle_solver
from cli.wording import Wording
from statespace import GameSolver, PuzzleSolver
from statespace.core.rules import PackedState


class Session:
    def __init__(self, job: Job, wishes: Wishes, words: Wording) -> None:
        self._job, self._wishes, self._words = job, wishes, words
        self._puzzles: PuzzleSolver[Playable] | None = None  # it learns which tables are worth it
        self._games: tuple[GameSolver[Playable], Position, str] | None = None

    def answer(self, case: Case, keep: bool) -> Answer:
        """The limits hold for the set-up and the search together."""
        job, wishes, words = self._job, self._wishes, self._words
        if job.trace:  # of a whole search, not of what the one before it left to do
            self._puzzles = self._games = None
        with job.budget.question():
            start = job.position(**case.options)
            if start.model.two_players:
                solver = self._game_solver(start) if keep else game_solver(job, start)
                answer = answer_game(solver, start, wishes, words)
            else:
                self._puzzles = self._puzzles or puzzle_solver(job, start)
                answer = answer_puzzle(self._puzzles, start, wishes, words)
        sizes = job.game.sizes(start.model.start)
        return answer._replace(columns={"name": case.name, **sizes, **answer.columns})

    def _game_solver(self, start: Position) -> GameSolver[Playable]:
        """The last one, if nothing but the state differs: `start` may have changed a global."""
        kind: type = type(start.state)
        homes: list[object] = [self._job.game.module]
        if not issubclass(kind, PackedState):
            homes += [sys.modules.get(kind.__module__, kind), kind]
        settings = repr([v for home in homes for k, v in vars(home).items() if k[:2] != "__"])
        if not (self._games and self._games[2] == settings and _same_rules(self._games[1], start)):
            self._games = None  # two tables may not fit at once
            self._games = game_solver(self._job, start), start, settings
        return self._games[0]


def _same_rules(first: Position, second: Position) -> bool:
    one: object = first.state
    other: object = second.state
    if isinstance(one, PackedState) and isinstance(other, PackedState):
        return type(one)(other.words) == other
    is_made_per_start = first.model.packed or first.model.oracle or first.model.engines
    return type(one) is type(other) and not is_made_per_start
