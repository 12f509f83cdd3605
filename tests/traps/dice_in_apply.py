"""Pig, written as a newcomer would: the die is rolled inside apply."""

import random
from typing import NamedTuple


class Pig(NamedTuple):
    mine: int
    theirs: int
    turn: int
    goal: int
    bust: bool = False

    def moves(self):
        if self.theirs >= self.goal:
            return []
        return (
            ["pass"]
            if self.bust
            else ["roll", "hold"]
            if self.mine + self.turn < self.goal
            else ["hold"]
        )

    def apply(self, move):
        if move != "roll":
            return Pig(self.theirs, self.mine + self.turn, 0, self.goal)
        die = random.randint(1, 6)
        return self._replace(turn=0, bust=True) if die == 1 else self._replace(turn=self.turn + die)

    def score(self, move):
        return 0, move == "roll"

    def payoff(self):
        return -1


def start(goal: int = 10) -> Pig:
    return Pig(0, 0, 0, goal)
