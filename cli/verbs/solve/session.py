"""Answer one position after another, and keep what a solver has learnt where that is safe."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from cli.loading.game_variables import variables_of
from cli.printing.failure import blaming
from cli.printing.output import effort_of
from cli.running.job import Job
from cli.running.solvers import game_solver, puzzle_solver
from cli.running.watchdog import watching_rules
from cli.verbs.solve.answer import CaseAnswer, Request
from cli.verbs.solve.cases import Case
from cli.verbs.solve.game import answer_game
from cli.verbs.solve.puzzle import answer_puzzle, answer_until
from cli.verbs.solve.workers import SMALL, WorkerAnswer, shared_out, workers_for
from statespace import GameSolver, InputError, PuzzleSolver, Stopped, note
from statespace.core.messages.wording import Wording
from statespace.core.position import Playable, Position
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.results import Result
from statespace.core.rules import PackedState
from statespace.solvers.plan.rows import PLAIN_VISITS
from statespace.solvers.tablebase import Tablebase

SMALL_RUN = 24  # small positions in a row, before the next are taken to be small too
LEAST_SHARED, ROUND = 64, 1024  # positions
SHARES_IN_ADVANCE = 32  # positions whose share of the plain allowance may be spent early


class Session:
    def __init__(self, job: Job, request: Request, words: Wording) -> None:
        self._job, self._request, self._words = job, request, words
        self._puzzles: PuzzleSolver[Playable] | None = None  # it learns which tables are worth it
        self._games: tuple[GameSolver[Playable], Position] | None = None
        self._rules: str | None = None  # the fingerprint of the last position's
        self._plain_visits, self._plain_share = 0, 1.0  # spent, and the share that is due by now
        self._compiles = job.engine == "auto" and not (job.trace or job.tablebase)

    def answers(self, cases: Sequence[Case]) -> Generator[CaseAnswer | InputError, None, None]:
        """One for each case, in order. Once they prove small, the next ones are shared out."""
        variables_of(self._job.game)  # notes their values, before any `start` changes them
        self._open_tablebase(cases)
        budget, done, small = self._job.budget, 0, 0
        while done < len(cases):
            early: list[WorkerAnswer | None] = []
            self._plain_share = min(1, (done + SHARES_IN_ADVANCE) / len(cases))
            if small >= SMALL_RUN and len(cases) - done >= LEAST_SHARED and workers_for(budget) > 1:
                early = list(shared_out(self.answer, cases[done : done + ROUND], budget))
            for found in early or [None]:
                for text in found[1] if found else ():
                    note(text)
                try:
                    yield found[0] if found else self.answer(cases[done])
                except InputError as problem:
                    self._forget()  # its search may have been cut off anywhere
                    yield problem
                is_small = found or (self._games and budget.elapsed < SMALL / 2)
                done, small = done + 1, small + 1 if is_small else 0

    def answer(self, case: Case, keep: bool = True) -> CaseAnswer:
        """The limits hold for the set-up and the search together. With `keep`, more will follow."""
        job = self._job
        if keep:
            variables_of(job.game).restore()
        with job.budget.question():
            try:
                with blaming(job.game.name, job.game.file):  # one bad level must not end the rest
                    start = job.position(**case.options)
                    with watching_rules(job.game, job.budget):
                        answer = self._answer_in_turn(start) if keep else self._answer_alone(start)
            except Stopped as stop:
                self._forget()
                keys = effort_of(Result(**job.budget.effort("")))
                keys |= {"engine": None, "stopped": stop.reason}
                return CaseAnswer(keys, [self._words("Not solved.")], {}, stop)
        sizes = job.game.sizes(start.model.start)
        verdict, *details = answer.text
        text = [verdict, *job.game.assumption(answer.assumes, self._words.language), *details]
        return answer._replace(text=text, columns={"name": case.name, **sizes, **answer.columns})

    def _answer_alone(self, start: Position) -> CaseAnswer:
        if self._request.until is not None:
            return answer_until(self._job, start, self._request, self._words)
        if start.model.two_players:
            return answer_game(game_solver(self._job, start), start, self._request, self._words)
        self._puzzles = self._puzzles or puzzle_solver(self._job, start)
        return answer_puzzle(self._puzzles, start, self._request, self._words)

    def _answer_in_turn(self, start: Position) -> CaseAnswer:
        """If `start` has changed the rules, nothing that was learnt or cached may be kept."""
        may_change = not self._job.game.is_built_in
        if may_change:
            before, self._rules = self._rules, fingerprint(start.state)
            if self._rules is None or self._rules != before:
                variables_of(self._job.game).clear_caches()
                self._forget()
        if self._job.trace:  # it must show a whole search, not the rest of an earlier one
            self._forget()
        is_game = start.model.two_players and self._request.until is None
        answer = self._answer_game_in_turn(start) if is_game else self._answer_alone(start)
        if may_change and self._rules and fingerprint(start.state) != self._rules:
            # The search has filled a memo. Once that is emptied for the next level, this solver
            # would fill it again from its own first state.
            self._forget()
        return answer

    def _forget(self) -> None:
        self._puzzles = self._games = None

    def _open_tablebase(self, cases: Sequence[Case]) -> None:
        """Once, against the first good position; a bad file then ends the command."""
        if not isinstance(path := self._job.tablebase, Path):
            return
        for case in cases:
            try:
                start = self._job.position(**case.options)
            except Exception:  # it is reported when its turn comes
                continue
            with self._job.budget.question(), watching_rules(self._job.game, self._job.budget):
                table = Tablebase(path, start.state, budget=self._job.budget)
            self._job = evolve(self._job, tablebase=table)
            return

    def _answer_game_in_turn(self, start: Position) -> CaseAnswer:
        """The whole batch shares one allowance of visits in plain Python.

        If the first positions use more than their share of it, the rest are searched compiled.
        """
        job, budget = self._job, self._job.budget

        def answer_by(job: Job) -> CaseAnswer:
            return answer_game(self._game_solver(job, start), start, self._request, self._words)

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
        if not (self._games and _suits(self._games[1], start)):
            self._games = None  # two tables may not fit at once
            self._games = game_solver(job, start), start
        return self._games[0]


def _suits(first: Position, second: Position) -> bool:
    """Whether a solver that was made for one position can take another of the same game."""
    one: object = first.state
    other: object = second.state
    if isinstance(one, PackedState) and isinstance(other, PackedState):
        return type(one)(other.words) == other
    is_made_per_start = first.model.packed or first.model.oracle or first.model.engines
    return type(one) is type(other) and not is_made_per_start
