"""Keep what a solver has learnt between questions, but only while the rules stay the same."""

from collections.abc import Callable
from typing import Generic, TypeVar

from statespace.core.budget import Budget
from statespace.core.equality.reliance import Reliance
from statespace.core.model import Model
from statespace.core.protocols import S
from statespace.core.reflection.snapshot import RulesSnapshot
from statespace.core.rules import PackedState
from statespace.solvers.retracing import retracing

T = TypeVar("T")
R = TypeVar("R")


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
        self._reliance = Reliance()
        self.is_single_use = False  # if so, no time goes to a snapshot

    @property
    def assumes(self) -> set[str]:
        """`__eq__`, once its tables rest on that."""
        return self._reliance.assumes

    def ask(self, state: S, question: Callable[[T], R]) -> R:
        """Answer a question of the budget. The parts of a larger question share one level."""
        with retracing(state), self._budget.question():
            return self._reliance.answer(lambda: self._ask(state, question), self._forget)

    def _ask(self, state: S, question: Callable[[T], R]) -> R:
        is_trusted = self._model.trusted and _kind(state) is _kind(self._model.start)
        is_new = self._question != self._budget.questions and not is_trusted
        if is_new:
            self._prepare_for(state)
        self._question = self._budget.questions
        try:
            return question(self._search)
        finally:
            if is_new and not self.is_single_use:
                self._snapshot = RulesSnapshot(self._model.start, state)

    def _forget(self) -> None:
        self._search = self._build(self._model)

    def _prepare_for(self, state: S) -> None:
        start = self._model.start
        if self._question is None and state is start:
            return
        if self._snapshot and self._is_of(self._snapshot, state):
            return
        # An engine may serve only its first state and those after it, so keep that one if possible.
        model = Model.of(start if self._is_of(RulesSnapshot(start), state) else state)
        self._model, self._search = model, self._build(model)  # neither, if building fails
        self._reliance.clear()

    def _is_of(self, level: RulesSnapshot, state: S) -> bool:
        return level.matches(state) and self._packs_alike(state)

    def _packs_alike(self, state: S) -> bool:
        """A game's compiled engine keeps the packed data, which may come from any field."""
        first, later = self._model, self._model.like(state)
        if isinstance(state, PackedState) or not (first.score and first.packed and later.packed):
            return True
        return RulesSnapshot(first.packed(first.start).state()).matches(later.packed(state).state())


def _kind(state: object) -> object:
    """Packed rules make a new class each time that they are asked for their state."""
    return state.rules if isinstance(state, PackedState) else type(state)
