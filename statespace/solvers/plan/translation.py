"""Where compiled engines get their rules, and what happens if there are none to be had."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.errors import InputError, LayoutOverflow, NotCompiled
from statespace.core.model import Model
from statespace.core.notes import warn
from statespace.core.rules import AnyRules

if TYPE_CHECKING:
    from statespace.compiler.analysis.factored import FactoredPuzzle

T = TypeVar("T")


class NoCompiler(NotCompiled):
    """Numba has no build for some platforms, and can be switched off on all others."""


def load_numba(budget: Budget) -> None:
    """Off the clock, or a short time limit would forbid all compiled engines."""
    if not find_spec("numba"):
        raise NoCompiler("the compiled engines need Numba, which is not installed")
    with budget.off_the_clock():
        import_module("statespace.native")
    if import_module("numba").config.DISABLE_JIT:
        raise NoCompiler("the compiled engines are switched off by NUMBA_DISABLE_JIT")


class Translation:
    """A game's packed rules, or else its class, compiled when first wanted."""

    def __init__(self) -> None:
        self.lowered: AnyRules | None = None
        self.failure: NotCompiled | None = None
        self.is_required = False  # whether a compiled engine was asked for by name
        self.may_adopt = True  # whether a layout from an earlier run may still be taken
        self._kind: type | None = None
        self._factored: FactoredPuzzle | None = None
        self._factored_for: object = None  # the promises that were dropped then, and `with_goals`
        self.not_factored: str | None = None  # why the class yields no operators

    def factored(
        self, model: Model[Any], budget: Budget, with_goals: bool = True
    ) -> "FactoredPuzzle | None":
        """The class's operators. They are derived again only for a start that they do not cover."""
        if model.packed or model.two_players or model.odds:
            return None
        known, purpose = self._factored, ("goals" in model.dropped, with_goals)
        if purpose != self._factored_for or (known and known.facts_of(model.start) is None):
            with (
                budget.off_the_clock(),
                budget.outside_trials(),
            ):  # like compiling, it is short and done once
                from statespace.compiler.analysis.derivation import derive
                from statespace.compiler.analysis.factored import NotDerived

                try:
                    self._factored = derive(model, budget, with_goals=with_goals)
                except NotDerived as problem:
                    self._factored, self.not_factored = None, str(problem)
            self._factored_for = purpose
        return self._factored

    def rules_for(self, model: Model[Any], budget: Budget) -> AnyRules:
        if model.packed:
            return model.packed(model.start)
        if self.failure:
            raise self.failure
        if self.lowered is None or self._kind is not type(model.start):
            if cause := getattr(type(model.start), "_stays_in_python", None):
                raise NotCompiled(cause)
            load_numba(budget)
            from statespace.compiler.lowering import lower

            self.lowered, self._kind = lower(model, budget), type(model.start)
        with budget.off_the_clock():  # it may compile again
            return self.retrying(lambda: self._starting_at(model.start))

    def retrying(self, work: Callable[[], T]) -> T:
        """Do some work, and do it again each time that the class has to be compiled anew."""
        while True:
            try:
                return work()
            except LayoutOverflow as overflow:
                [self.lowered] = overflow.args

    def _starting_at(self, start: object) -> AnyRules:
        assert self.lowered and self.lowered.pack
        return evolve(self.lowered, start=self.lowered.pack(start))

    @contextmanager
    def attempt(self, model: Model[Any]) -> Iterator[None]:
        """Leave the block, with a note, if the rules do not compile."""
        try:
            yield
        except NotCompiled as problem:
            whose = "packed rules do" if model.packed else "class does"
            cause = f"the {whose} not compile, in {problem}"
            cause = str(problem) if isinstance(problem, NoCompiler) else cause
            if self.is_required and (not model.packed or isinstance(problem, NoCompiler)):
                raise InputError(f"{cause}.") from None
            if not self.failure:
                warn(f"{cause[0].upper()}{cause[1:]}. Carrying on in Python.")
            self.failure = problem
