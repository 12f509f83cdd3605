"""Rules as compiled engines run them."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from random import Random
from time import monotonic

from attrs import evolve

from statespace.compiler.comparison import Comparison
from statespace.compiler.kernels import Kernel, check_width, compiled, hooks_in
from statespace.compiler.records import native_data
from statespace.core.budget import Budget
from statespace.core.errors import InputError, NotCompiled, Outgrown, OutOfRange, Stopped
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.record import Words
from statespace.core.rules import AnyRules, PackedState, plain_data

WALKED_STATES, WALKING_SECONDS = 600, 0.06  # before the first search by some rules
WALKED_AGAIN = 2  # before a later one, so that a batch of small searches stays quick
SAMPLING_SHARE = 0.01  # of the time of a search
SAMPLED_AT_ONCE, SAMPLED_FROM = 4, 256
TERMS = {"score", "cost"}  # a compiled class need not work them out for a kernel that never asks

_walked: set[object] = set()


class Program:
    """Converts the data, compiles kernels with the rules in them, and counts their visits.

    It compares the compiled rules with their Python: on random walks before a kernel first runs,
    and then on a sample of the states that it meets. A difference raises `InputError`. Rules
    compiled from a class have been walked already, and are compared with it by their `recover`.

    A kernel takes `data` and `like`, which is any state and gives Numba the width of all. With
    `fold`, `hooks.canonical` is the game's own, or else `NotCompiled` is raised; without, it gives
    the state itself. `key_like` is any of its results.
    """

    def __init__(self, rules: AnyRules, budget: Budget, fold: bool = False) -> None:
        check_width(rules)
        self.budget, self.folds, self.visits = budget, fold, 0
        self.data, self.plain_data = native_data(rules.data), plain_data(rules.data)
        self.like: Words = rules.start
        self.most_moves = max(1, rules.max_moves)
        self.rules, self.key_like = evolve(rules, canonical=None), self.like
        self._used: set[str] = set()
        self._comparison: Comparison | None = None
        self._random, self._sampling, self._next_sample = Random(0), threading.Lock(), 0.0
        if fold:
            self._fold(rules)

    @classmethod
    def folding(cls, rules: AnyRules, budget: Budget) -> "Program":
        """A program that folds if it can, for a search that symmetry only makes faster."""
        try:
            return cls(rules, budget, fold=rules.canonical is not None)
        except NotCompiled as problem:
            note(f"Symmetry is not used, since it does not compile, in {problem}.")
            return cls(rules, budget)

    def compile(self, kernel: Kernel, *arguments: object) -> Kernel:
        """`kernel` as machine code for arguments like these, with the rules for its hooks."""
        rules = self.rules
        if (bare := getattr(rules.children, "bare", None)) and not hooks_in(kernel) & TERMS:
            rules = evolve(rules, children=bare)
        code = compiled(kernel, arguments, self.budget, rules)
        if not (self.rules.recover or (used := hooks_in(kernel)) <= self._used):
            self._used |= used
            self._compare()
        return code

    def count(self, visits: int) -> None:
        """Tell the budget how many visits the kernels have made in all."""
        fresh, self.visits = visits - self.visits, visits
        self.budget.tick(fresh)

    @contextmanager
    def replaying(self, suspects: Iterable[Words]) -> Iterator[None]:
        """Run a kernel on these states, which are read afterwards, and only if need be.

        If it raises, raise again from Python, which knows the line and the state.
        """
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
        except (InputError, Stopped, MemoryError, Outgrown, NotCompiled):
            raise
        except Exception as problem:
            rules = self.rules
            if rules.recover and not isinstance(problem, OutOfRange):
                with self.budget.excused():  # it may compile again
                    rules.recover(suspects)
            elif not rules.recover:
                _replay(rules, suspects)
            if isinstance(problem, OutOfRange):
                raise NotCompiled(str(problem)) from None
            raise

    def _fold(self, rules: AnyRules) -> None:
        canonical = rules.canonical
        key = canonical(self.plain_data, rules.start) if canonical else None
        if canonical and isinstance(key, int):
            rules, key = evolve(rules, canonical=lambda data, s: (canonical(data, s),)), (key,)
        if not (isinstance(key, tuple) and key and all(type(word) is int for word in key)):
            raise NotCompiled("canonical, which must be one of the rules, and give words")
        self.rules, self.key_like = rules, key
        if not rules.recover:
            Comparison(rules, ["canonical"], self.budget)

    def _compare(self) -> None:
        comparison = self._comparison = Comparison(self.rules, self._used, self.budget)
        kind = self.rules.apply, len(self.like), frozenset(self._used)
        most = WALKED_AGAIN if kind in _walked else WALKED_STATES
        self._next_sample = monotonic() + WALKING_SECONDS if kind in _walked else 0
        with self.budget.excused():
            end = monotonic() + WALKING_SECONDS
            for words in islice(comparison.walk(Random(0)), most):
                # The search may never come here. If it does, compiled code raises these too.
                with suppress(AssertionError, ArithmeticError):
                    self._examine(words)
                if monotonic() > end:
                    break
        _walked.add(kind)

    def _sample(self, states: Iterable[Words]) -> None:
        started, some = monotonic(), list(islice(states, SAMPLED_FROM))
        for words in self._random.sample(some, min(len(some), SAMPLED_AT_ONCE)):
            self._examine(words)
        self._next_sample = started + (monotonic() - started) / SAMPLING_SHARE

    def _examine(self, words: Words) -> None:
        if self.rules.recover:
            self.rules.recover([words])
        elif comparison := self._comparison:
            with self._explaining([words]):
                if fault := comparison.examine(words):
                    raise InputError(f"in the state {comparison.text(words)}, {fault}.")


def _replay(rules: AnyRules, suspects: Iterable[Words]) -> None:
    if unpack := rules.unpack:
        rules = evolve(rules, show=lambda _, words: str(unpack(words)))
    model = Model[PackedState].of(rules)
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
