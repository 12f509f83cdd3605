"""MTD(f): a game's values, from engines that answer yes-or-no questions: is it at least so much?"""

from collections.abc import Callable, Hashable, Iterable
from operator import methodcaller
from typing import Generic, TypeVar

from statespace.core.errors import Cycle, Stopped
from statespace.core.oracle import Oracle
from statespace.core.promises import Contradiction
from statespace.core.protocols import G, Move
from statespace.core.values import INFINITY, Bounds, target_after
from statespace.engines.minimax import Minimax
from statespace.engines.support.tablebase_entries import Fate, FateOracle
from statespace.solvers.plan.chance import SAMPLERS
from statespace.solvers.plan.games import DISTANCES, MINIMAX, RETROGRADE, VALUES
from statespace.solvers.plan.mates import PARTNERS
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.plan.sums import SumOracle
from statespace.solvers.tablebase import Tablebase

T = TypeVar("T")

SMALL_STEPS = 4  # probes that creep towards the value, before the stride starts to double
ENDLESS_DEPTH = 500  # moves in one line, after which play may well never end


class MTDf(Generic[G]):
    """Asks a tablebase first, and then the plan's engines.

    Once it `counts_distances`, as it must after a cycle, the engine is retrograde analysis.
    `claims` holds the bounds that it has handed out, until someone clears it.
    """

    def __init__(self, task: Task, engine: str, table: Tablebase | None = None) -> None:
        engine = PARTNERS.get(engine, engine)
        VALUES.check(task, engine, [*PARTNERS, *SAMPLERS])
        self._task, self._model, self._engine = task, task.model, engine
        self._identity = task.model.identity(up_to_symmetry=False)
        self._table = table.suiting(task.model) if table else None
        self._stored = self._table.oracle(task.model) if self._table else None
        self._stages = list(VALUES.stages(task, engine))
        self._runner = self._first_runner = Runner[Oracle[G]](self._stages[0].row.name)
        self._retrograde = Runner[Oracle[G]](RETROGRADE.name)
        self._proved: dict[Hashable, Bounds] = {}  # for the states asked about; a table may forget
        self._assumed: dict[str, set[str]] = {}  # by each engine that has been at work
        self.claims: dict[Hashable, tuple[G, Bounds]] = {}
        self.counts_distances = self._has_gone_deep = False
        if DISTANCES.offers(task, engine):
            self.count_distances()

    def value(self, state: G) -> int:
        """Narrow the bounds until they meet, starting from an even game or the engine's guess."""
        lower, upper = self._first_bounds(state)
        target, probes = 0, 0
        while lower < upper:
            target = max(lower + 1, min(target, upper))
            guess = self.ask(state, methodcaller("guess", state, target))
            target = guess if lower < guess <= upper else target
            lower, upper = self.probe(state, target)
            probes += 1
            stride = 1 << max(0, probes - SMALL_STEPS)
            if stride > 1 and upper - lower <= 2 * stride:
                target = (lower + upper + 1) // 2
            else:
                target = lower + stride if lower >= target else upper + 1 - stride
        return self.learn(state, Bounds(lower, upper)).lower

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
        bounds = self.proved(state)
        if bounds.lower < target <= bounds.upper:
            bounds = self.ask(state, lambda oracle: oracle.probe(state, target))
        return self.learn(state, bounds)

    def learn(self, state: G, bounds: Bounds) -> Bounds:
        """Add bounds to those that are proved of a state, and return them all together."""
        key = self._identity(state)
        bounds = bounds.meet(self._proved.get(key, bounds))
        if bounds.lower > bounds.upper:
            raise Contradiction(state)
        self._proved[key], self.claims[key] = bounds, (state, bounds)
        return bounds

    def proved(self, state: G) -> Bounds:
        """What earlier questions about this very state have shown."""
        return self._proved.get(self._identity(state), Bounds())

    def bounds(self, state: G) -> Bounds:
        """All that is known without a search."""
        oracle = self.oracle(state)
        known = oracle.known(state) if oracle else self._model.limits(state)
        return known.meet(self.proved(state))

    def fate(self, state: G) -> Fate | None:
        """The value with its distance, if both are known without a search."""
        oracle = self.oracle(state)
        return oracle.look_up(state) if isinstance(oracle, FateOracle) else None

    def oracle(self, state: G) -> Oracle[G] | None:
        """The one that answers for a state. None until an engine has been built."""
        return self.stored(state) or self._runner.engine

    def stored(self, state: G) -> Oracle[G] | None:
        """The tablebase, if it holds this state. Its promises then count as used."""
        if not (self._table and self._stored and self._stored.look_up(state)):
            return None
        self.assume(self._stored.name, self._table.assumes)
        return self._stored

    @property
    def has_gone_deep(self) -> bool:
        """Whether plain minimax is in a very long line, or has been stopped in one."""
        if isinstance(engine := self._runner.engine, Minimax):
            self._has_gone_deep |= engine.depth > ENDLESS_DEPTH
        return self._has_gone_deep

    @property
    def sums(self) -> SumOracle[G] | None:
        """The oracle that knows Grundy values, if it has been at work."""
        return oracle if isinstance(oracle := self._first_runner.engine, SumOracle) else None

    def engine_name(self, state: G) -> str:
        return (self.oracle(state) or self._runner).name

    @property
    def assumes(self) -> set[str]:
        """The promises on which anything that the engines have found may rest."""
        if MINIMAX.name in self._assumed:  # it may since have met a phase with more promises
            self._assumed[MINIMAX.name] = {*MINIMAX.assumes(self._task)}
        return set().union(*self._assumed.values())

    def assume(self, engine: str, promises: Iterable[str]) -> None:
        """Note the promises of another engine, whose findings are given to `learn`."""
        self._assumed.setdefault(engine, set()).update(promises)

    def free_memory(self) -> None:
        """Drop the engine with its table. The next question builds another."""
        self._runner.engine = None

    def ask(self, state: G, ask: Callable[[Oracle[G]], T]) -> T:
        if stored := self.stored(state):
            return ask(stored)
        if self._table:
            self._table.note_miss()

        def ask_engine(oracle: Oracle[G]) -> T:
            if (name := self._runner.name) not in self._assumed:
                self._assumed[name] = VALUES.assumes(self._task, name)
            try:
                return ask(oracle)
            finally:
                self._has_gone_deep = self.has_gone_deep  # before another engine takes over

        try:
            return self._runner.run(self._task, self._stages, ask_engine)
        except Cycle:
            self.count_distances()
        return self._runner.run(self._task, self._stages, ask_engine)

    def count_distances(self) -> None:
        """Change to retrograde analysis for good."""
        if not self.counts_distances:
            self.counts_distances, self._runner = True, self._retrograde
            self._stages = list(DISTANCES.stages_like(self._task, self._engine))

    def decide_by_retrograde(self, state: G) -> None:
        """Run retrograde analysis beside the present engine, and change to it only if it ends."""
        stages = DISTANCES.stages_like(self._task, self._engine)
        try:
            self._retrograde.run(self._task, stages, lambda oracle: oracle.probe(state, 0))
        except Stopped:
            self._retrograde.engine = None  # the present engine may need its memory
            raise
        self.count_distances()

    def _first_bounds(self, state: G) -> Bounds:
        if not self.oracle(state):
            self.ask(state, lambda oracle: None)
        return self.bounds(state)
