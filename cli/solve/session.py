"""Answer one position after another, and keep what a solver has learnt where that is safe."""

import pickle
import sys
from collections.abc import Hashable

from attrs import fields

from cli.job import Job
from cli.position import Playable, Position
from cli.solve.answer import Answer, Wishes
from cli.solve.cases import Case
from cli.solve.game import answer_game
from cli.solve.puzzle import answer_puzzle
from cli.solvers import game_solver, puzzle_solver
from cli.wording import Wording
from statespace import GameSolver, PuzzleSolver


class Session:
    def __init__(self, job: Job, wishes: Wishes, words: Wording) -> None:
        self._job, self._wishes, self._words = job, wishes, words
        self._puzzles: PuzzleSolver[Playable] | None = None  # it learns which tables are worth it
        self._games: dict[Hashable, GameSolver[Playable]] = {}  # the last one, by its rules

    def answer(self, case: Case, keep: bool) -> Answer:
        """The limits hold for the set-up and the search together."""
        job = self._job
        with job.budget.question():
            start = job.position(**case.options)
            if start.model.two_players:
                rules = self._rules_of(start) if keep else None
                self._games = {rules: self._games.get(rules) or game_solver(job, start)}
                answer = answer_game(self._games[rules], start, self._wishes, self._words)
            else:
                self._puzzles = self._puzzles or puzzle_solver(job, start)
                answer = answer_puzzle(self._puzzles, start, self._wishes, self._words)
        sizes = job.game.sizes(start.model.start)
        return answer._replace(columns={"name": case.name, **sizes, **answer.columns})

    def _rules_of(self, start: Position) -> Hashable:
        """Equal for two starts only if one table can serve both: all but the state is the same."""
        model, kind = start.model, type(start.state)
        if model.oracle or model.engines:  # the game's own engines are made for one start
            return object()
        homes = self._job.game.module, sys.modules.get(kind.__module__, kind), kind
        settings = repr([v for home in homes for k, v in vars(home).items() if k[:2] != "__"])
        if not model.packed:
            return kind, settings
        rules = model.packed(start.state)
        parts = {field.name: getattr(rules, field.name) for field in fields(type(rules))}
        code = tuple(part for part in parts.values() if callable(part))
        data = [part for name, part in parts.items() if name != "start" and not callable(part)]
        try:
            return kind, settings, code, pickle.dumps(data)
        except (pickle.PicklingError, TypeError, AttributeError):
            return object()
