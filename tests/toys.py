"""Games given as tables, for drawings and pages. Each can also be run as a file."""

from fractions import Fraction
from typing import Literal, NamedTuple

ROADS = {"A": {"B": 4, "D": 20, "X": 1}, "B": {"C": 5, "A": 4}, "C": {"D": 6}, "D": {}, "X": {}}

# The first player wins by "on", and keeps that win in hand by "wait", which leads nowhere.
RING = {
    "home": {"wait": "away", "on": "near"},
    "away": {"back": "home"},
    "near": {"on": "last"},
    "last": {"on": "end"},
    "end": {},
}


class Town(NamedTuple):
    name: str

    def moves(self):
        return list(ROADS[self.name])

    def apply(self, town):
        return Town(town)

    def cost(self, town):
        return ROADS[self.name][town]

    def solved(self):
        return self.name == "D"

    def __str__(self):
        return self.name


class Ring(NamedTuple):
    place: str

    def moves(self):
        return list(RING[self.place])

    def apply(self, move):
        return Ring(RING[self.place][move])

    def score(self, move):
        return 0, False

    def payoff(self):
        return -1

    def __str__(self):
        return self.place


class Wager(NamedTuple):
    """Toss a coin or throw a die, to win by heads or by a six."""

    stage: str

    def moves(self):
        return {"choice": ["coin", "die"], "coin": ["heads", "tails"], "die": ["six", "less"]}.get(
            self.stage, []
        )

    def odds(self):
        return {"coin": [Fraction(1, 2)] * 2, "die": [Fraction(1, 6), Fraction(5, 6)]}.get(
            self.stage
        )

    def apply(self, move):
        return Wager(move)

    def score(self, move):
        return 0, True

    def payoff(self):
        return 1 if self.stage in ("heads", "six") else -1


class Stairs(NamedTuple):
    """Go up for 3, or pay 1 for an even chance of that."""

    stage: str

    def moves(self):
        return {"foot": ["climb", "jump"], "air": ["land", "slip"]}.get(self.stage, [])

    def odds(self):
        return [0.5, 0.5] if self.stage == "air" else None

    def apply(self, move):
        return Stairs({"jump": "air", "slip": "foot"}.get(move, "top"))

    def cost(self, move):
        return {"climb": 3, "jump": 1}.get(move, 0)

    def solved(self):
        return self.stage == "top"


def start(toy: Literal["towns", "ring", "wager", "stairs"] = "towns"):
    toys = {"ring": Ring("home"), "wager": Wager("choice"), "stairs": Stairs("foot")}
    return toys.get(toy, Town("A"))
