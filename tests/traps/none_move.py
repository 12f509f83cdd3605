"""None (a pass) as a move. Passing is the only way to win."""

from typing import NamedTuple


class G(NamedTuple):
    at: int

    def moves(self):
        return ["play", None] if self.at == 0 else []

    def apply(self, m):
        return G(2 if m is None else 1)

    def score(self, m):
        return 0, False

    def payoff(self):
        return 1 if self.at == 1 else -1


def start():
    return G(0)
