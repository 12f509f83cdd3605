"""What the engines for chance share. To them, a puzzle is a game in which moves lose points."""

from abc import ABC, abstractmethod
from fractions import Fraction
from math import inf, isclose
from typing import Generic, NamedTuple

from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import Move, S
from statespace.core.values import TOLERANCE

EPSILON = 2.0**-52  # twice the most by which a float is rounded, relative to its size


class ExpectedValue(NamedTuple):
    """Bounds on what the mover can expect.

    `is_decisive` says that best play scores no points, and is sure to end in a payoff of 1 or -1.
    """

    lower: float = -inf
    upper: float = inf
    is_decisive: bool = False

    def before(self, points: float, again: bool) -> "ExpectedValue":
        """The value of a move with this score, given this one of the state that it leads to."""
        lower, upper = (self.lower, self.upper) if again else (-self.upper, -self.lower)
        return ExpectedValue(
            plus(points, lower), -plus(-points, -upper), self.is_decisive and not points
        )


class StochasticSolver(ABC, Generic[S]):
    """An engine that works out expected values, and remembers them."""

    name: str

    @abstractmethod
    def expected_value(self, state: S) -> ExpectedValue:
        """Search until the bounds on a state are as close as they get."""

    @abstractmethod
    def choices(self, state: S) -> list[Move]:
        """A best move, or nothing where no player chooses. Such moves never stall a win."""

    def known(self, state: S) -> ExpectedValue:
        """The bounds that can be had at once, also when the budget is spent."""
        return ExpectedValue()


class Branch(NamedTuple, Generic[S]):
    """A move that can happen. `odds` is 0 if a player chooses it."""

    move: Move
    points: float
    again: bool
    odds: float
    child: S


def branches(model: Model[S], state: S) -> list[Branch[S]]:
    """The moves that can happen in a state."""
    if ends_play(model, state):
        return []
    moves, odds = list(state.moves()), odds_of(model, state)
    return [
        Branch(move, *_reward(model, state, move), chance, state.apply(move))
        for move, chance in zip(moves, odds or [0] * len(moves), strict=True)
        if chance or not odds
    ]


def ends_play(model: Model[S], state: S) -> bool:
    """A puzzle ends at its goal, although moves may be left."""
    return not model.two_players and model.is_goal(state)


def _reward(model: Model[S], state: S, move: Move) -> tuple[float, bool]:
    """What a move earns, and whether the mover goes again."""
    return model.outcome(state, move) if model.two_players else (-model.price(state, move), True)


def ending(model: Model[S], state: S) -> float:
    """The worth of a state where play ends."""
    if model.two_players:
        return model.final_value(state)
    return 0 if model.is_goal(state) else -inf


def alike(one: float | Fraction, other: float | Fraction) -> bool:
    """Whether two values are equal. Floats may each be off by the tolerance."""
    margin = 2 * TOLERANCE * (isinstance(one, float) or isinstance(other, float))
    return one == other or (margin > 0 and isclose(one, other, rel_tol=margin, abs_tol=margin))


def plus(one: float, other: float) -> float:
    """A sum that is never rounded up. If `one` is not negative, it is at least `other`."""
    total = one + other
    if total - one == other and total - other == one:
        return total
    below = total * (1 - EPSILON if total > 0 else 1 + EPSILON)
    return max(below, other) if one >= 0 else below
