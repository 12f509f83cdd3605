"""Check a puzzle's promises against the states that a search meets, and against its route."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, repeat
from typing import Generic

from statespace.core.identity import Identity, identity, is_same
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise, blame_all, one_way, unlisted_goal
from statespace.core.protocols import P, S
from statespace.core.rules import NO_LIMIT, plain_data
from statespace.core.trace import Trace
from statespace.core.values import exceeds


class RouteAudit(Generic[P]):
    """Raises `BrokenPromise` for any of `names` that is seen to be false.

    If the engine `is_native`, it went by the packed rules, where the puzzle has those.
    """

    def __init__(self, model: Model[P], names: Collection[str], is_native: bool = False) -> None:
        self.model, self._suspects, self._is_native = model, names, is_native
        self._names = () if model.trusted else names

    def unexplained(self, evidence: str) -> BrokenPromise:
        """The error for a wrong answer in which no promise was caught out."""
        return blame_all(self._suspects, evidence)

    def watching(self, trace: Trace) -> Trace:
        """A trace that also audits each state that a plain engine reports to it."""
        return _AuditedTrace(self, trace) if self._names else trace

    def check_state(self, state: P) -> None:
        model, names = self.model, self._names
        is_goal = model.is_goal(state)
        if "estimate" in names and is_goal:
            self.check_estimate(state, 0)
        if "goals" in names and is_goal != (identity(state) in self._goals):
            listed = BrokenPromise("goals", f"the state {state} is listed, but is not solved")
            raise unlisted_goal(state) if is_goal else listed

    def check_moves(self, state: P) -> None:
        if "reversible" in self._names:
            check_reversible(state)
        if "predecessors" in self._names:
            for child in map(state.apply, state.moves()):
                listed = self.model.like(child).predecessors or self.model.predecessors
                if listed and not _is_among(state, listed(child)):
                    evidence = f"a move leads from {state} to {child}, which does not list it"
                    raise BrokenPromise("predecessors", evidence)

    def check_states(self, path: Iterable[P]) -> None:
        for state in path if self._names else ():
            self.check_state(state)
            self.check_moves(state)

    def check_route(self, path: Sequence[P], prices: Sequence[float]) -> None:
        """A route shows that each of its states can reach a goal, for the cost of the rest."""
        obstacle = self.model.obstacle
        if "obstacle" in self._names and obstacle and (reason := obstacle(path[0])):
            evidence = f'it says "{reason}" of the state {path[0]}, which can reach a goal'
            raise BrokenPromise("obstacle", evidence)
        if "estimate" in self._names:
            rests = accumulate(reversed(prices), initial=0)
            for state, rest in zip(reversed(path), rests, strict=True):
                self.check_estimate(state, rest)

    def check_estimate(self, state: P, cost: float) -> None:
        """A goal is known to be within `cost` of the state."""
        if "estimate" in self._names and exceeds(guess := self._estimate(state), cost):
            truth = f"but a goal is only {cost} away" if cost else "where it should be 0"
            raise BrokenPromise("estimate", f"it is {guess} in the state {state}, {truth}")

    @cached_property
    def _goals(self) -> set[Identity]:
        assert self.model.goals
        return set(map(identity, self.model.goals(self.model.start)))

    @cached_property
    def _estimate(self) -> Callable[[P], float]:
        model = self.model
        rules = model.packed(model.start) if model.packed and self._is_native else None
        if not (rules and (estimate := rules.estimate) and (pack := rules.pack)):
            return model.least_cost
        data = plain_data(rules.data)
        return lambda state: estimate(data, pack(state), NO_LIMIT)


def check_reversible(state: S) -> None:
    for child in map(state.apply, state.moves()):
        if not _is_among(state, map(child.apply, child.moves())):
            raise one_way(state, child)


def _is_among(state: S, states: Iterable[S]) -> bool:
    return any(map(is_same, states, repeat(state)))


class _AuditedTrace(Trace):
    def __init__(self, audit: RouteAudit[P], trace: Trace) -> None:
        self._check_state: Callable[..., None] = audit.check_state
        self._check_moves: Callable[..., None] = audit.check_moves
        self._trace = trace

    def expanded(
        self,
        state: S,
        g: float,
        h: float,
        frontier: int,
        waiting: Callable[[], Iterable[S]],
        bound: float | None = None,
        backward: bool = False,
    ) -> None:
        self._check_moves(state)
        self._trace.expanded(state, g, h, frontier, waiting, bound, backward)

    def reached(self, state: S, g: float, h: float) -> None:
        self._check_state(state)
        self._trace.reached(state, g, h)
