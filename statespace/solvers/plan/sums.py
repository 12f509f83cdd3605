"""The engines for a game that has `parts`, and the oracle that adds up what they find."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from statespace.core.model import Model
from statespace.core.oracle import Oracle
from statespace.core.protocols import G
from statespace.core.values import Bounds
from statespace.engines.sprague_grundy import GrundySolver, SpragueGrundy, count_moves, parts_of
from statespace.engines.support.splitting import Splitting
from statespace.solvers.plan.rows import EngineRow, Task, plain_then_native
from statespace.solvers.plan.runner import Runner

T = TypeVar("T")
Engine = GrundySolver[Any]

PLAIN, NATIVE = "sprague-grundy", "native-sprague-grundy"
MOST_SEEN = 2000  # states that wait for the audit
WIN, LOSS = Bounds(1, 1), Bounds(-1, -1)


class SumOracle(Oracle[G]):
    """Says who wins a sum, from the Grundy values of its parts."""

    def __init__(self, task: Task, engine: str) -> None:
        self._model, self._runner, self.name = task.model, Runner[Engine](PLAIN), PLAIN
        self._key = task.model.identity(up_to_symmetry=task.model.can_use_symmetry())
        self._identity = task.model.identity(up_to_symmetry=False)
        self._values: dict[Hashable, int] = {}  # of parts
        self._outcomes: dict[Hashable, Bounds] = {}
        self._claims, self._seen = list[tuple[G, int]](), list[G]()

        splitting = Model.of(Splitting(task.model.start, True)).without(*task.model.dropped)
        if not task.model.canonical:
            splitting = splitting.without("canonical")
        self._task = Task(splitting, task.budget)
        plain = EngineRow[Engine](
            PLAIN, lambda _: SpragueGrundy(task.model, task.budget, self._watch)
        )
        native = EngineRow(NATIVE, partial(_native, task.model), is_native=True)
        parts = plain_then_native(plain, native)
        parts.check(self._task, engine)
        self._stages = list(parts.stages(self._task, engine))

    def probe(self, state: G, target: int) -> Bounds:
        """The largest part is only asked whether it cancels the others."""
        total, unsolved = self._split(state)
        for key, part in unsolved[:-1]:
            total ^= self._value(key, part)
        is_lost = total == 0
        if unsolved:
            key, largest = unsolved[-1]
            if is_lost := self._ask(lambda engine: engine.has_value(largest, total)):
                self._values[key] = total
        self._outcomes[self._identity(state)] = LOSS if is_lost else WIN
        return self.known(state)

    def known(self, state: G) -> Bounds:
        return self._outcomes.get(self._identity(state), Bounds())

    def grundy(self, state: G) -> int:
        total, unsolved = self._split(state)
        for key, part in unsolved:
            total ^= self._value(key, part)
        self._claims.append((state, total))
        return total

    def take_claims(self) -> tuple[list[tuple[G, int]], list[G]]:
        """For an audit: the Grundy values given since the last, and some states that were split."""
        taken, self._claims, self._seen = (self._claims, self._seen), [], []
        return taken

    def _split(self, state: G) -> tuple[int, list[tuple[Hashable, G]]]:
        """The sum of the parts that are solved; and the others, by their keys, smallest first."""
        self._watch(state)
        count_moves(self._model, state)
        total, unsolved = 0, dict[Hashable, G]()
        for part in parts_of(self._model, state):
            if (key := self._key(part)) in self._values:
                total ^= self._values[key]
            elif unsolved.pop(key, None) is None:  # two that are alike cancel out
                unsolved[key] = part
        return total, sorted(unsolved.items(), key=lambda item: count_moves(self._model, item[1]))

    def _value(self, key: Hashable, part: G) -> int:
        self._values[key] = self._ask(lambda engine: engine.value(part))
        return self._values[key]

    def _ask(self, ask: Callable[[Engine], T]) -> T:
        try:
            return self._runner.run(self._task, self._stages, ask)
        finally:
            self.name = self._runner.name

    def _watch(self, state: G) -> None:
        if len(self._seen) < MOST_SEEN:
            self._seen.append(state)


def _native(model: Model[G], task: Task) -> Engine:
    from statespace.native.sprague_grundy import NativeSpragueGrundy

    return NativeSpragueGrundy(model, task.rules(), task.budget)
