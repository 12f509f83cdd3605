"""The payoff has a name that is nearly right."""

from typing import NamedTuple


class Pile(NamedTuple):
    stones: int

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def apply(self, take):
        return Pile(self.stones - take)

    def score(self, take):
        return 0, False

    def pay_off(self):
        return -1


def start(stones: int = 10):
    return Pile(stones)
