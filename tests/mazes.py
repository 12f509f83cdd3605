"""Games and puzzles given as explicit graphs, whose states are numbered."""

from attrs import evolve, field, frozen
from random_games import Table, apply, flat, moves, payoff, score

from statespace import Rules

WIDTH = 3  # the most moves in a state


@frozen
class Spot:
    """`links[at]` lists the moves, each a tuple that starts with the state that it leads to."""

    links: list = field(eq=False, repr=False)
    at: int = 0

    def moves(self):
        return range(len(self.links[self.at]))

    def apply(self, move):
        return evolve(self, at=self.links[self.at][move][0])

    def __str__(self):
        return f"spot {self.at}"


@frozen
class Duel(Spot):
    """A move is (target, points, again)."""

    payoffs: list = field(eq=False, repr=False, kw_only=True)

    def score(self, move):
        return self.links[self.at][move][1:]

    def payoff(self):
        return self.payoffs[self.at]


@frozen
class Maze(Spot):
    """A move is (target, cost)."""

    exits: set = field(eq=False, repr=False, kw_only=True)

    def solved(self):
        return self.at in self.exits

    def cost(self, move):
        return self.links[self.at][move][1]


def packed_duel(duel):
    """The same game, as packed rules only."""
    columns = (flat([[int(link[at]) for link in row] for row in duel.links]) for at in range(3))
    table = Table([*map(len, duel.links)], *columns, duel.payoffs, estimates=0, stride=0)
    rules = {"moves": moves, "apply": apply, "score": score, "payoff": payoff}
    return Rules(data=table, start=(duel.at,), max_moves=WIDTH, **rules)
