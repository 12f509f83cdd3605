"""Answer one position after another, and keep what a solver has learnt where that is safe."""

import sys
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from cli.running.job import Job
from cli.running.solvers import game_solver, puzzle_solver
from cli.verbs.solve.answer import Answer, Wishes
from cli.verbs.solve.cases import Case
from cli.verbs.solve.game import answer_game
from cli.verbs.solve.puzzle import answer_puzzle
from cli.verbs.solve.sharing import SMALL, Early, shared_out, workers_for
from statespace import GameSolver, InputError, PuzzleSolver, Stopped, note
from statespace.core.position import Playable, Position
from statespace.core.rules import PackedState
from statespace.core.wording import Wording
from statespace.solvers.plan.rows import PLAIN_VISITS
from statespace.solvers.tablebase import Tablebase

SMALL_RUN = 24  # small positions in a row, before the next are taken to be small too
LEAST_SHARED, ROUND = 64, 1024  # positions
HEAD_START = 32  # positions whose share of the plain allowance may be spent in advance


class Session:
    def __init__(self, job: Job, wishes: Wishes, words: Wording) -> None:
        self._job, self._wishes, self._words = job, wishes, words
        self._puzzles: PuzzleSolver[Playable] | None = None  # it learns which tables are worth it
        self._games: tuple[GameSolver[Playable], Position, str] | None = None
        self._plain_visits, self._plain_share = 0, 1.0  # spent, and the share that is due by now
        self._compiles = job.engine == "auto" and not (job.trace or job.tablebase)

    def answers(self, cases: Sequence[Case]) -> Generator[Answer | InputError, None, None]:
        """One for each case, in order. Once they prove small, the next ones are shared out."""
        self._open_tablebase(cases)
        budget, done, small = self._job.budget, 0, 0
        while done < len(cases):
            early: list[Early | None] = []
            self._plain_share = min(1, (done + HEAD_START) / len(cases))
            if small >= SMALL_RUN and len(cases) - done >= LEAST_SHARED and workers_for(budget) > 1:
                early = list(shared_out(self.answer, cases[done : done + ROUND], budget))
            for found in early or [None]:
                for text in found[1] if found else ():
                    note(text)
                try:
                    yield found[0] if found else self.answer(cases[done])
                except InputError as problem:
                    yield problem
                is_small = found or (self._games and budget.elapsed < SMALL / 2)
                done, small = done + 1, small + 1 if is_small else 0

    def answer(self, case: Case, keep: bool = True) -> Answer:
        """The limits hold for the set-up and the search together."""
        job, wishes, words = self._job, self._wishes, self._words
        if job.trace:  # of a whole search, not of what the one before it left to do
            self._puzzles = self._games = None
        with job.budget.question():
            try:
                start = job.position(**case.options)
            except Stopped as stop:
                effort = {"engine": None, "visited": 0, "seconds": job.budget.elapsed}
                return Answer({**effort, "stopped": stop.reason}, [words("Not solved.")], {}, stop)
            if not start.model.two_players:
                self._puzzles = self._puzzles or puzzle_solver(job, start)
                answer = answer_puzzle(self._puzzles, start, wishes, words)
            elif keep:
                answer = self._answer_warm(start)
            else:
                answer = answer_game(game_solver(job, start), start, wishes, words)
        sizes = job.game.sizes(start.model.start)
        return answer._replace(columns={"name": case.name, **sizes, **answer.columns})

    def _open_tablebase(self, cases: Sequence[Case]) -> None:
        """Once, against the first good position; a bad file then ends the command."""
        if not isinstance(path := self._job.tablebase, Path):
            return
        for case in cases:
            try:
                start = self._job.position(**case.options)
            except (InputError, Stopped):
                continue
            self._job = evolve(self._job, tablebase=Tablebase(path, start.state))
            return

    def _answer_warm(self, start: Position) -> Answer:
        """Plain Python gets one allowance for the batch, and loses it by spending too fast."""
        job, budget = self._job, self._job.budget

        def answer_by(job: Job) -> Answer:
            return answer_game(self._game_solver(job, start), start, self._wishes, self._words)

        if self._compiles and start.model.packed:
            if (left := self._plain_share * PLAIN_VISITS - self._plain_visits) > 0:
                with budget.trial(visits=left):
                    answer = answer_by(job)
                    self._plain_visits += budget.visited
                    return answer
                self._plain_visits, self._games = PLAIN_VISITS, None
            with suppress(InputError):  # `auto` copes with rules that do not compile, or tells why
                return answer_by(evolve(job, engine="native"))
            self._compiles, self._games = False, None
        return answer_by(job)

    def _game_solver(self, job: Job, start: Position) -> GameSolver[Playable]:
        """The last one, if nothing but the state differs: `start` may have changed a global."""
        kind: type = type(start.state)
        homes: list[object] = [self._job.game.module]
        if not issubclass(kind, PackedState):
            homes += [sys.modules.get(kind.__module__, kind), kind]
        settings = repr([v for home in homes for k, v in vars(home).items() if k[:2] != "__"])
        if not (self._games and self._games[2] == settings and _same_rules(self._games[1], start)):
            self._games = None  # two tables may not fit at once
            self._games = game_solver(job, start), start, settings
        return self._games[0]


def _same_rules(first: Position, second: Position) -> bool:
    one: object = first.state
    other: object = second.state
    if isinstance(one, PackedState) and isinstance(other, PackedState):
        return type(one)(other.words) == other
    is_made_per_start = first.model.packed or first.model.oracle or first.model.engines
    return type(one) is type(other) and not is_made_per_start
