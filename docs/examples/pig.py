"""Pig. Roll a die as often as you dare: a 1 loses the turn's total, and holding banks it."""

from typing import NamedTuple

from statespace import Piece, Tiles

FACES = [1, 2, 3, 4, 5, 6]


class Pig(NamedTuple):
    """The scores are seen from the player whose turn it is."""

    mine: int
    theirs: int
    at_stake: int
    is_rolling: bool
    goal: int

    def moves(self) -> list[int] | list[str]:
        if self.theirs >= self.goal:
            return []
        if self.is_rolling:
            return FACES
        if self.mine + self.at_stake >= self.goal:
            return ["hold"]
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def odds(self) -> list[float] | None:
        """While the die is in the air, chance picks the move."""
        return [1 / 6] * 6 if self.is_rolling else None

    def apply(self, move: int | str) -> "Pig":
        if move == "roll":
            return self._replace(is_rolling=True)
        if move == "hold":
            return Pig(self.theirs, min(self.mine + self.at_stake, self.goal), 0, False, self.goal)
        if move == 1:
            return Pig(self.theirs, self.mine, 0, False, self.goal)
        return self._replace(at_stake=self.at_stake + int(move), is_rolling=False)

    def score(self, move: int | str) -> tuple[int, bool]:
        """Only the end counts. The turn goes on until the player holds or rolls a 1."""
        return 0, move not in ("hold", 1)

    def payoff(self) -> int:
        return -1

    def picture(self, player: int = 0) -> Tiles:
        """The two scores, with what is at stake between them, and a button for each choice."""
        first, second = (self.theirs, self.mine) if player else (self.mine, self.theirs)
        rows = [[Piece(first, 0), ..., ..., Piece(second, 1)], [..., "roll", "hold"]]
        words = [((1.5, 0), f"{self.at_stake} at stake"), ((1.5, -1), f"first to {self.goal}")]
        return Tiles(rows, "round", words, clicks={"roll": (1, 1), "hold": (2, 1)})

    def __str__(self) -> str:
        rolling = ", rolling" if self.is_rolling else ""
        return f"{self.mine} to {self.theirs}, {self.at_stake} at stake{rolling}"


def start(goal: int = 100) -> Pig:
    return Pig(0, 0, 0, False, goal)
