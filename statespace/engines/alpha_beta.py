"""Alpha-beta as in the textbook: brute force that skips what cannot matter, with no table."""

from math import inf

from statespace.core.protocols import G
from statespace.core.values import window_after, worth
from statespace.engines.brute_force import BruteForce, Outcome


class AlphaBeta(BruteForce[G]):
    """The mover can get `alpha` elsewhere, and the opponent can hold the mover to `beta`."""

    name = "alpha-beta"

    def _begin(self, state: G) -> Outcome:
        return self._recurse(state, -inf, inf)

    def _search(self, state: G, alpha: float = -inf, beta: float = inf) -> Outcome:
        """The value if it lies in the window; else a bound at or beyond one of its ends."""
        self._budget.tick()
        best = None
        for move in state.moves():
            points, again = self._score(state, move)
            rest = self._recurse(state.apply(move), *window_after(alpha, beta, points, again))
            value = worth(points, again, rest.value)
            if best is None or value > best.value:
                best, alpha = Outcome(value, move, rest), max(alpha, value)
            if alpha >= beta:
                break  # the opponent has something better earlier on, so this is never reached
        return best or Outcome(self._payoff(state))
