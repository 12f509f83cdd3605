"""Brute force: try every move order, with no memory and no pruning."""

from collections.abc import Callable
from typing import NamedTuple

from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.identity import Identity, identity
from statespace.core.model import Model
from statespace.core.oracle import Oracle
from statespace.core.protocols import G, Move
from statespace.core.trace import UNWATCHED, Trace
from statespace.core.values import Bounds, worth


class Outcome(NamedTuple):
    """A value, and the best line as a chain: a move, then the outcome that follows it."""

    value: int
    move: Move = None
    rest: "Outcome | None" = None


class BruteForce(Oracle[G]):
    """The definition of a game's value, run as it stands.

    The search never consults earlier results. They are kept only so that the line and the values
    of the first moves can be reported without walking the tree again.

    >>> from games import edge_removal
    >>> model = Model.of(edge_removal.start(graph="path:3"))
    >>> BruteForce(model, Budget()).probe(model.start, target=3)
    Bounds(lower=3, upper=3)
    """

    name = "brute-force"

    def __init__(self, model: Model[G], budget: Budget, trace: Trace = UNWATCHED) -> None:
        self._budget = budget
        self._payoff = model.final_value
        self._score = model.outcome
        self._recurse: Callable[..., Outcome] = trace.watch(self._search)
        self._root: G | None = None
        self._found: dict[Identity, Outcome] = {}

    def probe(self, state: G, target: int) -> Bounds:
        if identity(state) not in self._found:
            try:
                self._found[identity(state)] = self._begin(state)
            except RecursionError:
                message = f"the game is too long for {self.name}, or it repeats; use minimax"
                raise Stopped("size", message) from None
        return self.known(state)

    def known(self, state: G) -> Bounds:
        outcome = self._found.get(identity(state))
        return Bounds(outcome.value, outcome.value) if outcome else Bounds()

    def choices(self, state: G) -> list[Move]:
        _, move, rest = self._found.get(identity(state), Outcome(0))
        if rest:
            self._found[identity(state.apply(move))] = rest
        return [move] if rest else []

    def _begin(self, state: G) -> Outcome:
        self._root = state
        return self._recurse(state)

    def _search(self, state: G) -> Outcome:
        self._budget.tick()
        best = None
        for move in state.moves():
            points, again = self._score(state, move)
            child = state.apply(move)
            rest = self._recurse(child)
            value = worth(points, again, rest.value)
            if best is None or value > best.value:
                best = Outcome(value, move, rest)
            if state is self._root:
                self._found[identity(child)] = rest
        return best or Outcome(self._payoff(state))
