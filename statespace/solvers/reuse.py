"""Keep what a solver has learnt between questions, but only while the rules stay the same."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from statespace.core.budget import Budget
from statespace.core.identity import relying_on_equality
from statespace.core.model import Model
from statespace.core.protocols import S
from statespace.core.rules import PackedState
from statespace.core.snapshot import RulesSnapshot
from statespace.solvers.retracing import retracing

T = TypeVar("T")


class ReusedSearch(Generic[S, T]):
    """A search with its tables, which `build` makes anew when a state is of another level.

    Equal states can differ in their future if a level's walls are in a global, in a class
    attribute, or in a field that `==` ignores. A `trusted` class is taken to do none of that.
    """

    def __init__(self, model: Model[S], budget: Budget, build: Callable[[Model[S]], T]) -> None:
        self._model, self._budget, self._build = model, budget, build
        self._search = build(model)
        self._snapshot: RulesSnapshot | None = None
        self._question: int | None = None
        self.assumes: set[str] = set()  # `__eq__`, once its tables rest on that
        self.is_single_use = False  # if so, no time goes to a snapshot

    @contextmanager
    def question(self, state: S) -> Iterator[T]:
        """Begin a question of the budget. The parts of a larger question share one level."""
        with retracing(state), self._budget.question(), relying_on_equality(self.assumes):
            is_trusted = self._model.trusted and type(state) is type(self._model.start)
            is_new = self._question != self._budget.questions and not is_trusted
            if is_new:
                self._prepare_for(state)
            self._question = self._budget.questions
            try:
                yield self._search
            finally:
                if is_new and not self.is_single_use:
                    self._snapshot = RulesSnapshot(self._model.start, state)

    def _prepare_for(self, state: S) -> None:
        start = self._model.start
        if self._question is None and state is start:
            return
        if self._snapshot and self._is_of(self._snapshot, state):
            return
        # An engine may serve only its first state and those after it, so keep that one if possible.
        model = Model.of(start if self._is_of(RulesSnapshot(start), state) else state)
        self._model, self._search = model, self._build(model)  # neither, if building fails

    def _is_of(self, level: RulesSnapshot, state: S) -> bool:
        return level.matches(state) and self._packs_alike(state)

    def _packs_alike(self, state: S) -> bool:
        """A game's compiled engine keeps the packed data, which may come from any field."""
        first, later = self._model, self._model.like(state)
        if isinstance(state, PackedState) or not (first.score and first.packed and later.packed):
            return True
        return RulesSnapshot(first.packed(first.start).state()).matches(later.packed(state).state())
