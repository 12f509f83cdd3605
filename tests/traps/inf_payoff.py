"""One forced line of 3 moves wins for the first player; the other move draws."""

import sys
from typing import NamedTuple

NEXT = {"start": ["draw", "win1"], "win1": ["win2"], "win2": ["mated"], "mated": [], "draw": []}


class G(NamedTuple):
    at: str

    def moves(self):
        return NEXT[self.at]

    def apply(self, move):
        return G(move)

    def score(self, move):
        return 0, False

    def payoff(self):
        return -sys.maxsize if self.at == "mated" else 0  # the same with -math.inf


def start():
    return G("start")
