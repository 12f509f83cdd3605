"""The game in the tablebases beside this file. None of them may ever be rebuilt.

Take 1 to 3 tokens from either of two piles; whoever cannot move has lost.
"""

from typing import NamedTuple

from statespace import Rules


class Piles(NamedTuple):
    sizes: tuple[int, int]
    mover: str = "first"

    def moves(self):
        return [(at, count) for at in (0, 1) for count in (1, 2, 3) if count <= self.sizes[at]]

    def apply(self, move):
        sizes = tuple(size - move[1] * (at == move[0]) for at, size in enumerate(self.sizes))
        return Piles(sizes, "second" if self.mover == "first" else "first")

    def score(self, move):
        return 0, False

    def payoff(self):
        return -1

    def canonical(self):
        return min(self.sizes), max(self.sizes)


def moves(costs, state, out):
    count = min(3, state[0])
    for at in range(count):
        out[at] = at + 1
    return count


# A puzzle: empty one pile at the least cost.
EMPTYING = Rules(
    data=(0, 5, 7, 12),
    start=(20,),
    max_moves=3,
    moves=moves,
    apply=lambda costs, state, move: (state[0] - move,),
    cost=lambda costs, state, move: costs[move],
    solved=lambda costs, state: state[0] == 0,
)
