"""A state, with what the moves so far have settled: whose turn it is, and the points."""

from typing import Any, NamedTuple

from statespace.core.protocols import ability


class Position(NamedTuple):
    state: Any
    player: int = 0
    points: tuple[int, int] = (0, 0)

    def margin(self, value: int) -> int:
        """The first player's final lead, given the value for the player to move."""
        return self.points[0] - self.points[1] + (-value if self.player else value)

    def after(self, move: Any) -> "Position":
        gain, again = self.state.score(move) if ability(self.state, "score") else (0, True)
        first, second = self.points
        points = (first, second + gain) if self.player else (first + gain, second)
        return Position(self.state.apply(move), self.player if again else 1 - self.player, points)
