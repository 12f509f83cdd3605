"""Some route, where the cheapest is out of reach."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf
from time import monotonic
from typing import Any

from statespace.core.errors import InputError
from statespace.core.protocols import Move
from statespace.core.values import exceeds
from statespace.engines.beam_search import BeamSpace, beam_search, space_of
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.translation import NoCompiler, load_numba
from statespace.solvers.puzzle.replay import replay, replay_quick_route

IMPROVING_VISITS = 5000  # after the first route is found
FIRST_VISITS = 30_000  # of the beams, before a derived estimate, or an exact search, gets a turn
EXACT_SHARE = 3  # the exact search gets so many times what the beams took in their last turn
TURN_GROWTH = 4  # the exact search begins anew in each turn, so it must not have many
SHARE_OF_LIMIT, MOST_SECONDS = 0.1, 1.5  # kept back from a time limit, to find some route
LEAST_LIMIT = 2  # seconds; under a shorter time limit, no estimate is derived for that


class QuickSearch:
    """Tries the puzzle's `quick_route`, then beams with its `estimate`, then with a derived one.

    The best route so far is in `moves` and `cost`. No route costs less than `lower`, if the
    promises in `assumes` hold.
    """

    def __init__(self, task: Task) -> None:
        self._task = task
        self.moves: tuple[Move, ...] | None = None
        self.cost: float = inf
        self.lower: float = 0
        self.assumes: set[str] = set()

    @property
    def is_optimal(self) -> bool:
        return self.moves is not None and not exceeds(self.cost, self.lower)

    @property
    def seconds_wanted(self) -> float:
        """What a search for the cheapest route should leave of its time limit."""
        return min(MOST_SECONDS, SHARE_OF_LIMIT * (self._task.budget.seconds or 0))

    @cached_property
    def is_possible(self) -> bool:
        """Whether it has a method or an estimate to go by."""
        model, is_patient = self._task.model, (self._task.budget.seconds or 0) >= LEAST_LIMIT
        return bool(model.quick_route or model.estimate or (is_patient and self._task.factored()))

    def find(self, search_exactly: Callable[[float], bool]) -> None:
        """Find a route, and improve it for a moment. `moves` stays None if an exact search is best.

        Beams can be misled where an exact search is not. So they take ever longer turns with
        `search_exactly`, which is given some seconds, and says whether it has the answer.
        """
        model = self._task.model
        if self._follow_own_method() or model.is_goal(model.start) or not [*model.start.moves()]:
            return
        if not (self._task.model.estimate or self._task.factored()):
            cause = self._task.translation.not_factored
            raise InputError(
                "there is no quick method for this puzzle: it needs quick_route() or estimate()."
                + (f" What keeps an estimate from being derived: {cause}." if cause else "")
            )
        beams, budget, started = self._beams(), self._task.budget, monotonic()
        turn = 0.0
        for _ in beams:
            if self.moves is not None:
                with budget.trial(visits=IMPROVING_VISITS):
                    self._until_optimal(beams)
                return
            if budget.visited > FIRST_VISITS and (taken := monotonic() - started) >= turn:
                if search_exactly(EXACT_SHARE * taken):
                    return
                started, turn = monotonic(), TURN_GROWTH * taken

    def improve(self) -> None:
        """Go on until a limit is met, or until no cheaper route is to be found."""
        self._follow_own_method()
        self._until_optimal(self._beams())

    def bound_by(self, lower: float, assumes: set[str]) -> None:
        if lower > self.lower:
            self.lower, self.assumes = lower, assumes

    def _until_optimal(self, beams: Iterator[bool]) -> None:
        for _ in () if self.is_optimal else beams:
            if self.is_optimal:
                return

    def _follow_own_method(self) -> bool:
        model = self._task.model
        if (least := model.least_cost(model.start)) < inf:
            self.bound_by(least, {"estimate"})
        if model.quick_route and (moves := model.quick_route(model.start)) is not None:
            self.moves, self.cost = replay_quick_route(model, moves, self._task.budget)
        return self.moves is not None

    def _beams(self) -> Iterator[bool]:
        """Yields after each layer whether it was the last of its beam."""
        task, budget = self._task, self._task.budget
        if task.model.estimate:
            for ends_beam in self._beams_in(space_of(task.model, budget), lambda state: state):
                yield ends_beam
                has_failed = ends_beam and self.moves is None
                if has_failed and budget.visited > FIRST_VISITS and task.factored():
                    break
            else:
                return
        if puzzle := task.factored():
            try:
                load_numba(budget)
            except NoCompiler:
                return
            from statespace.native.factored.beam import FactoredBeam

            beam, start = FactoredBeam(puzzle, budget), puzzle.facts_of(task.model.start)
            assert start is not None
            if (least := beam.least_cost(start)) is not None:
                self.bound_by(least, {*puzzle.assumes})
                yield from self._beams_in(beam.space(start), beam.state)

    def _beams_in(self, space: BeamSpace[Any], state_of: Callable[[Any], Any]) -> Iterator[bool]:
        model = self._task.model
        for ends_beam, goal in beam_search(space, self._task.budget, self.cost):
            if goal:
                found = replay(model, [model.start, *map(state_of, goal.path()[1:])])
                self.moves, self.cost = found.moves, sum(found.prices)
            yield ends_beam
