"""Rules as compiled engines run them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from attrs import evolve

from statespace.compiler.kernels import Kernel, compiled
from statespace.compiler.records import native_data
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.rules import AnyRules, PackedState, plain_data


class Program:
    """Converts the data, compiles kernels with the rules in them, and counts their visits.

    A kernel takes `data` and `like`, which is any state and gives Numba the width of all.
    """

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self.rules, self.budget = rules, budget
        self.data, self.plain_data = native_data(rules.data), plain_data(rules.data)
        self.like: Words = rules.start
        self.most_moves = max(1, rules.max_moves)
        self.visits = 0

    def compile(self, kernel: Kernel, *arguments: object) -> Kernel:
        """`kernel` as machine code for arguments like these, with the rules for its hooks."""
        return compiled(kernel, arguments, self.budget, self.rules)

    def count(self, visits: int) -> None:
        """Tell the budget how many visits the kernels have made in all."""
        fresh, self.visits = visits - self.visits, visits
        self.budget.tick(fresh)

    @contextmanager
    def replaying(self, suspects: Iterable[Words]) -> Iterator[None]:
        """If compiled rules raise, raise again from Python, which knows the line and the state."""
        try:
            yield
        except (InputError, Stopped, MemoryError):
            raise
        except Exception:
            rules = self.rules
            if unpack := rules.unpack:
                rules = evolve(rules, show=lambda _, words: str(unpack(words)))
            model = Model[PackedState].of(rules)
            for words in suspects:
                _exercise(model, type(model.start)(words))
            raise


def _exercise(model: Model[PackedState], state: PackedState) -> None:
    if not (moves := state.moves()):
        model.final_value(state)
    for move in moves:
        child = state.apply(move)
        for of_move in filter(None, (model.score, model.cost)):
            of_move(state, move)
        for of_state in filter(None, (model.solved, model.bounds, model.estimate)):
            of_state(child)
