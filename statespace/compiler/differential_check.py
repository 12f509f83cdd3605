"""Watch compiled rules at work, so that they neither differ from their Python nor fail unexplained.

Packed rules are compared on random walks before a kernel first runs; a compiled class has been
walked already. Both are then compared on a sample of the states that the search meets.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from random import Random
from time import monotonic

from attrs import evolve

from statespace.compiler.comparison import Comparison
from statespace.compiler.kernels import Kernel, hooks_in
from statespace.core.budget import Budget
from statespace.core.errors import InputError, LayoutOverflow, NotCompiled, OutOfRange, Stopped
from statespace.core.index_audit import IndexAudit
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.rules import AnyRules, PackedState, text_of

WALKED_STATES, WALKING_SECONDS = 600, 0.06  # before the first search by some rules
WALKED_AGAIN = 2  # before a later one, so that a batch of small searches stays quick
SAMPLING_SHARE = 0.01  # of the time of a search
SAMPLED_AT_ONCE, SAMPLED_FROM = 4, 256

_walked: set[object] = set()


class DifferentialCheck(ABC):
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._random, self._sampling, self._next_sample = Random(0), threading.Lock(), 0.0

    @abstractmethod
    def check_kernel(self, kernel: Kernel) -> None:
        """Check the rules that a kernel calls, before it runs."""

    @abstractmethod
    def _examine(self, words: Words) -> None:
        """Raise if the compiled rules differ from their Python at this state."""

    @abstractmethod
    def _replay(self, problem: Exception, suspects: Iterable[Words]) -> None:
        """Raise what Python raises at these states, if anything."""

    @contextmanager
    def watching(self, suspects: Iterable[Words]) -> Iterator[None]:
        with self._explaining(suspects):
            yield
        if monotonic() > self._next_sample and self._sampling.acquire(blocking=False):
            try:
                self._sample(suspects)
            finally:
                self._sampling.release()

    @contextmanager
    def _explaining(self, suspects: Iterable[Words]) -> Iterator[None]:
        try:
            yield
        except (InputError, Stopped, MemoryError, LayoutOverflow, NotCompiled):
            raise
        except Exception as problem:
            self._replay(problem, suspects)
            if isinstance(problem, OutOfRange):
                raise NotCompiled(str(problem)) from None
            raise

    def _sample(self, states: Iterable[Words]) -> None:
        started, some = monotonic(), list(islice(states, SAMPLED_FROM))
        for words in self._random.sample(some, min(len(some), SAMPLED_AT_ONCE)):
            self._examine(words)
        self._next_sample = started + (monotonic() - started) / SAMPLING_SHARE


class ClassCheck(DifferentialCheck):
    """Leaves the comparing to the compiler, which has another try where code and class differ."""

    def __init__(self, compare: Callable[[Iterable[Words]], None], budget: Budget) -> None:
        super().__init__(budget)
        self._compare = compare

    def check_kernel(self, kernel: Kernel) -> None:
        pass

    def _examine(self, words: Words) -> None:
        self._compare([words])

    def _replay(self, problem: Exception, suspects: Iterable[Words]) -> None:
        if not isinstance(problem, OutOfRange):
            with self._budget.off_the_clock():  # it may compile again
                self._compare(suspects)


class PackedCheck(DifferentialCheck):
    """A difference is a fault in the rules, and raises `InputError`."""

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        super().__init__(budget)
        self._rules, self._used = rules, set[str]()
        self._comparison: Comparison | None = None
        if rules.canonical:  # raise `NotCompiled` now, while the search can still do without
            Comparison(rules, ["canonical"], budget)

    def check_kernel(self, kernel: Kernel) -> None:
        if (used := hooks_in(kernel)) <= self._used:
            return
        self._used |= used
        comparison = self._comparison = Comparison(self._rules, self._used, self._budget)
        kind = self._rules.apply, len(self._rules.start), frozenset(self._used)
        most = WALKED_AGAIN if kind in _walked else WALKED_STATES
        self._next_sample = monotonic() + WALKING_SECONDS if kind in _walked else 0
        with self._budget.off_the_clock():
            end = monotonic() + WALKING_SECONDS
            for words in islice(comparison.walk(Random(0)), most):
                # The search may never come here. If it does, compiled code raises these too.
                with suppress(AssertionError, ArithmeticError):
                    self._examine(words)
                if monotonic() > end:
                    break
        _walked.add(kind)

    def _examine(self, words: Words) -> None:
        if comparison := self._comparison:
            with self._explaining([words]):
                if fault := comparison.examine(words):
                    raise InputError(f"in the state {text_of(self._rules, words)}, {fault}.")

    def _replay(self, problem: Exception, suspects: Iterable[Words]) -> None:
        rules = self._rules
        if unpack := rules.unpack:
            rules = evolve(rules, show=lambda _, words: str(unpack(words)))
        model, indices = Model[PackedState].of(rules), IndexAudit(rules)
        for state in map(type(model.start), suspects):
            if not (moves := state.moves()):
                model.final_value(state)
            for move in moves:
                child = state.apply(move)
                model.price(state, move)
                if model.score:
                    model.outcome(state, move)
                for rule in filter(None, (model.solved, model.bounds, model.estimate)):
                    rule(child)
                if "index" in self._used:
                    indices.fault(child.words)
