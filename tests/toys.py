"""Games given as tables, for drawings and pages. Each can also be run as a file."""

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


def start(toy: Literal["towns", "ring"] = "towns"):
    return Town("A") if toy == "towns" else Ring("home")
