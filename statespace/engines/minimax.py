"""Minimax with alpha-beta pruning and a transposition table."""

from collections.abc import Hashable

from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.model import Model
from statespace.core.oracle import Oracle
from statespace.core.promises import Contradiction
from statespace.core.protocols import G
from statespace.core.trace import UNWATCHED, Trace
from statespace.core.values import INFINITY, Bounds, window_after, worth
from statespace.engines.support.recursion import Call, trampoline


class Minimax(Oracle[G]):
    """Alpha-beta search. Its table holds a lower and an upper bound for each state.

    It believes the game's `bounds` and `canonical`, and raises `Contradiction` if it finds a value
    that they rule out. It raises `Cycle` if play returns to a state.

    >>> from games import edge_removal
    >>> model = Model.of(edge_removal.start(graph="path:3"))
    >>> Minimax(model, Budget()).probe(model.start, target=3)
    Bounds(lower=3, upper=3)
    """

    name = "minimax"

    def __init__(self, model: Model[G], budget: Budget, trace: Trace = UNWATCHED) -> None:
        self._budget = budget
        self._payoff = model.final_value
        self._score, self._limits = model.outcome, model.limits
        # A game with an engine of its own leaves symmetry to that: its `canonical` may be slow.
        self._key = model.identity(up_to_symmetry=not model.oracle and model.can_use_symmetry())
        self._recurse = trace.watch(self._search)
        self._table: dict[Hashable, Bounds] = {}
        self._path: set[Hashable] = set()

    @property
    def depth(self) -> int:
        """The moves in the line that it is searching."""
        return len(self._path)

    def probe(self, state: G, target: int) -> Bounds:
        self._path.clear()
        trampoline(self._recurse(state, target - 1, target))
        return self.known(state)

    def known(self, state: G) -> Bounds:
        return self._table.get(self._key(state)) or self._limits(state)

    def _search(self, state: G, alpha: int, beta: int) -> Call[int]:
        """The value if it is between `alpha` and `beta`; else a bound at or beyond one of them."""
        self._budget.tick()
        key = self._key(state)
        lower, upper = self._table.get(key) or self._limits(state)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        if key in self._path:
            raise Cycle
        self._path.add(key)

        best = -INFINITY
        for move in state.moves():
            points, again = self._score(state, move)
            window = window_after(max(alpha, best), beta, points, again)
            rest = yield self._recurse(state.apply(move), *window)
            best = max(best, worth(points, again, rest))
            if best >= beta:
                break  # the opponent has something better earlier on, so this is never reached

        self._path.remove(key)
        if best == -INFINITY:  # there is no move
            best, alpha, beta = self._payoff(state), -INFINITY, INFINITY  # exact in any window
        if not lower <= best <= upper:
            raise Contradiction(state)
        self._table[key] = Bounds(best if best > alpha else lower, best if best < beta else upper)
        return best
