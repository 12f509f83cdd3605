"""Rules as compiled engines run them, whether they were packed by hand or made of a class."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from attrs import evolve

from statespace.compiler.checked.guards import kernel_data
from statespace.compiler.differential_check import ClassCheck, PackedCheck
from statespace.compiler.kernels import Kernel, check_width, compiled, hooks_in
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.core.notes import note
from statespace.core.record import Words
from statespace.core.rules import AnyRules, children_of, plain_data

TERMS = {"score", "cost"}  # a compiled class need not work them out for a kernel that never asks


class Program:
    """Converts the data, and compiles kernels with the rules in them.

    A kernel takes `data` and `like`, which is any state and gives Numba the width of all.
    `up_to_symmetry`, `hooks.canonical` is the game's own, or else `NotCompiled` is raised;
    otherwise it gives the state itself. `key_like` is any of its results. All kernels are held
    against Python.
    """

    def __init__(self, rules: AnyRules, budget: Budget, up_to_symmetry: bool = False) -> None:
        check_width(rules)
        self.budget, self.has_symmetry = budget, up_to_symmetry
        self.data, self.plain_data = kernel_data(rules), plain_data(rules.data)
        self.like: Words = rules.start
        self.most_moves = max(1, rules.max_moves)
        self.rules = rules = _keyed(rules) if up_to_symmetry else evolve(rules, canonical=None)
        self.key_like = self.key(self.like) if up_to_symmetry else self.like
        self.origin = origin = rules.origin
        compare = origin.compare
        self._check = ClassCheck(compare, budget) if compare else PackedCheck(rules, budget)

    @classmethod
    def with_symmetry(cls, rules: AnyRules, budget: Budget) -> "Program":
        """A program that uses symmetry if it can, for a search that symmetry only makes faster."""
        try:
            return cls(rules, budget, up_to_symmetry=rules.canonical is not None)
        except NotCompiled as problem:
            note(f"Symmetry is not used, since it does not compile, in {problem}.")
            return cls(rules, budget)

    def key(self, words: Words) -> Words:
        """What `hooks.canonical` gives in a kernel."""
        canonical = self.rules.canonical
        key = canonical(self.plain_data, words) if canonical else words
        assert isinstance(key, tuple)
        return key

    def children(self, words: Words) -> list[Words]:
        """What `hooks.children` gives in a kernel."""
        return children_of(self.rules, self.plain_data, words)

    def compile(self, kernel: Kernel, *arguments: object) -> Kernel:
        """`kernel` as machine code for arguments like these, with the rules for its hooks."""
        rules, origin = self.rules, self.origin
        if (bare := rules.rule("bare_children")) and not hooks_in(kernel) & TERMS:
            rules = evolve(rules, origin=evolve(origin, hooks={**origin.hooks, "children": bare}))
        code = compiled(kernel, arguments, self.budget, rules)
        self._check.check_kernel(kernel)
        return code

    def replaying(self, suspects: Iterable[Words]) -> AbstractContextManager[None]:
        """A block that runs a kernel on these states, which are read afterwards, if need be.

        If it raises, raise again from Python, which knows the line and the state.
        """
        return self._check.watching(suspects)


def _keyed(rules: AnyRules) -> AnyRules:
    """The rules with a `canonical` that gives a tuple of words, where it may give one word."""
    canonical = rules.canonical
    key = canonical(plain_data(rules.data), rules.start) if canonical else None
    if canonical and isinstance(key, int):
        rules, key = evolve(rules, canonical=lambda data, s: (canonical(data, s),)), (key,)
    if not (isinstance(key, tuple) and key and all(type(word) is int for word in key)):
        raise NotCompiled("canonical, which must be one of the rules, and give words")
    return rules
