"""Start a question again if a class's `==` proves wrong, and name it in a result that rests on it.

Unlike the other promises, `==` is used wherever states are compared, and not just by an engine. So
it is the whole question that starts again. `ReusedSearch` does the same for a solver's questions.
"""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.equality.reliance import Reliance
from statespace.core.errors import InputError

Parameters = ParamSpec("Parameters")
R = TypeVar("R")
T = TypeVar("T")

MOST_HELD = 10_000  # states


def auditing_equality(question: Callable[Parameters, R]) -> Callable[Parameters, R]:
    """For a function that returns a record with `assumes`. All tries share its time limit."""

    @wraps(question)
    def ask(*args: Parameters.args, **named: Parameters.kwargs) -> R:
        budgets = [each for each in (*args, *named.values()) if isinstance(each, Budget)]
        with budgets[0].question() if budgets else nullcontext():
            result: Any = (reliance := Reliance()).answer(lambda: question(*args, **named))
        if reliance.assumes:
            result = evolve(result, assumes=tuple(sorted({*result.assumes, *reliance.assumes})))
        return result  # type: ignore[no-any-return]

    return ask


class VisitOnce(Generic[T]):
    """Passes the states of a count on to `visit` once each, even if the count starts again.

    Until the count merges two states that differ, a second try would give the same states, so
    they are passed on at once. From then on they are held back, unless they become too many.
    """

    def __init__(self, visit: Callable[[int, T], object], reliance: Reliance) -> None:
        self._visit, self._reliance = visit, reliance
        self._held: list[tuple[int, T]] = []
        self._seen = self._passed_on = 0  # in this try, and in all tries
        self._can_restart = True

    def __call__(self, depth: int, state: T) -> None:
        self._seen += 1
        if self._seen > self._passed_on:
            self._held.append((depth, state))
            if len(self._held) > MOST_HELD:
                self._can_restart = False
            if not (self._reliance.audits and self._can_restart):
                self.flush()

    def flush(self) -> None:
        for depth, state in self._held:
            self._visit(depth, state)
        self._passed_on += len(self._held)
        self._held.clear()

    def restart(self) -> None:
        if not self._can_restart:
            cause = "equal states have proved to differ, so the states listed so far may be wrong"
            raise InputError(f"{cause}; make == and hash tell them apart.")
        self._held, self._seen = [], 0
