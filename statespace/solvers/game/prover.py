"""A game's values, from engines that answer yes-or-no questions: is it at least so much?"""

from collections.abc import Callable
from typing import Generic, TypeVar

from statespace.core.errors import Cycle, InputError
from statespace.core.oracle import Oracle
from statespace.core.protocols import G, Move
from statespace.core.values import INFINITY, Bounds, target_after
from statespace.engines.support.tablebase_entries import Fate, FateOracle
from statespace.solvers.game.rival import Rival
from statespace.solvers.plan.chance import SAMPLERS
from statespace.solvers.plan.games import DISTANCES, VALUES
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.tablebase import Tablebase

T = TypeVar("T")

SMALL_STEPS = 4  # probes that creep towards the value, before the stride starts to double


class Prover(Generic[G]):
    """Asks a tablebase first, and then the plan's engines.

    Once it `minds_distances`, as it must after a cycle, those are the `rival`'s.
    """

    def __init__(self, task: Task, engine: str, table: Tablebase | None) -> None:
        VALUES.check(task, engine, SAMPLERS)
        self._task, self._model = task, task.model
        self._table = table.suiting(task.model) if table else None
        self._stored = self._table.oracle(task.model) if self._table else None
        self._stages = list(VALUES.stages(task, engine))
        self._runner = Runner[Oracle[G]](self._stages[0].row.name)
        self.proved: dict[G, Bounds] = {}  # for the states asked about; a table may forget
        self.rival, self.minds_distances = Rival(task, engine), False
        if DISTANCES.offers(task, engine):
            self.mind_distances()

    def value(self, state: G) -> int:
        """Narrow the bounds until they meet (MTD(f)), starting from an even game."""
        lower, upper = self._first_bounds(state)
        target, probes = 0, 0
        while lower < upper:
            target = max(lower + 1, min(target, upper))
            lower, upper = self.probe(state, target)
            probes += 1
            stride = 1 << max(0, probes - SMALL_STEPS)
            if stride > 1 and upper - lower <= 2 * stride:
                target = (lower + upper + 1) // 2
            else:
                target = lower + stride if lower >= target else upper + 1 - stride
        if lower > upper:
            raise InputError(
                "the rules contradict themselves, in bounds or by chance; run `check`."
            )
        return lower

    def close_in(self, state: G) -> None:
        """Narrow finite bounds from the outside, where each question is the cheapest."""
        lower, upper = self._first_bounds(state)
        while -INFINITY < lower < upper < INFINITY:
            step = (upper - lower) // 16
            lower, upper = self.probe(state, lower + 1 + step if -lower > upper else upper - step)

    def secures(self, state: G, move: Move, value: int) -> bool:
        """Whether a move is worth at least so much."""
        score = self._model.outcome(state, move)
        rest = self.probe(state.apply(move), target_after(value, *score))
        return rest.before(*score).lower >= value

    def probe(self, state: G, target: int) -> Bounds:
        """Bounds that say whether the value is at least `target`."""
        bounds = self.proved.get(state, Bounds())
        if bounds.lower < target <= bounds.upper:
            found = self.ask(state, lambda oracle: oracle.probe(state, target))
            bounds = self.proved[state] = bounds.meet(found)
        return bounds

    def bounds(self, state: G) -> Bounds:
        """What is known without a search."""
        oracle = self.oracle(state)
        known = oracle.known(state) if oracle else self._model.limits(state)
        return known.meet(self.proved.get(state, Bounds()))

    def fate(self, state: G) -> Fate | None:
        """The value with its distance, if both are known without a search."""
        oracle = self.oracle(state)
        return oracle.look_up(state) if isinstance(oracle, FateOracle) else None

    def oracle(self, state: G) -> Oracle[G] | None:
        """The one that answers for a state. None until an engine has been built."""
        return self._stored if self._stored and self._stored.look_up(state) else self._runner.engine

    def engine_name(self, state: G) -> str:
        return (self.oracle(state) or self._runner).name

    def ask(self, state: G, ask: Callable[[Oracle[G]], T]) -> T:
        if self._stored and self._stored.look_up(state):
            return ask(self._stored)
        if self._table:
            self._table.note_miss()
        try:
            return self._runner.run(self._task, self._stages, ask)
        except Cycle:
            self.mind_distances()
        return self._runner.run(self._task, self._stages, ask)

    def mind_distances(self) -> None:
        if not self.minds_distances:
            self.minds_distances = True
            self._stages, self._runner = self.rival.stages(), self.rival.runner

    def _first_bounds(self, state: G) -> Bounds:
        if not self.oracle(state):
            self.ask(state, lambda oracle: None)
        return self.bounds(state)
