"""The bounds that are read off a class's code hold for every state that can follow."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import pytest
from attrs import evolve, frozen

from statespace.core.reflection.payoff_range import payoff_range
from statespace.core.values import Bounds


@dataclass(frozen=True)
class Pile:
    left: int = 9

    def moves(self):
        return range(1, min(3, self.left) + 1)

    def apply(self, taken):
        return replace(self, left=self.left - taken)

    def score(self, taken):
        return 0, False

    def payoff(self):
        return -1


@frozen
class Graded:
    left: int = 9
    moves = Pile.moves

    def apply(self, taken):
        return evolve(self, left=self.left - taken)

    def score(self, taken):
        return (0, True) if taken == 2 else (0, False)

    def payoff(self):
        if self.left < 0:
            return 0
        return -3 if self.left else 2


class Jackpot(Pile):
    def payoff(self):
        return 7


class ToJackpot(Pile):
    def apply(self, taken):
        return (Jackpot if self.left == 1000 else ToJackpot)(self.left - taken)


class Scoring(Pile):
    def score(self, taken):
        return int(self.left == 1000), False


class ToScoring(Pile):
    def apply(self, taken):
        return Scoring(self.left - taken)


class Computed(Pile):
    def payoff(self):
        return self.left if self.left else -1


class Either(Pile):
    def payoff(self):
        return self.left or -1


class End(NamedTuple):
    payoff: int
    moves, apply, score = tuple, Pile.apply, Pile.score


class ToField(Pile):
    def apply(self, taken):
        return End(5)


class ToInnerClass(Pile):
    def apply(self, taken):
        class Inner(Pile):
            def payoff(self):
                return 5

        return Inner(0)


class ToOwnScore(Pile):
    def apply(self, taken):
        object.__setattr__(after := Pile(3), "score", lambda taken: (5, False))
        return after


@pytest.mark.parametrize(("kind", "largest"), [(Pile, 1), (Graded, 3), (ToJackpot, 7)])
def test_constant_payoffs_bound_the_value_in_every_phase(kind, largest):
    assert payoff_range(kind()) == (-largest, largest)


@pytest.mark.parametrize(
    "kind", [Scoring, ToScoring, Computed, Either, ToField, ToInnerClass, ToOwnScore, tuple]
)
def test_anything_else_proves_nothing(kind):
    assert payoff_range(kind()) == Bounds()
