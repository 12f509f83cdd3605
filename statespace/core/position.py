"""A state, with what the moves so far have settled: whose turn it is, and the points."""

from typing import NamedTuple, Protocol

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import Game, Move, Puzzle


class Playable(Game[Move], Puzzle[Move], Protocol):
    """A state of either kind. Its model tells whether it has `score` or `solved`."""


class Position(NamedTuple):
    model: Model[Playable]
    state: Playable
    player: int = 0
    points: tuple[int, int] = (0, 0)

    @property
    def phase(self) -> Model[Playable]:
        """The abilities of this state's class, which may not be that of the start."""
        return self.model.like(self.state)

    @property
    def is_over(self) -> bool:
        return not any(True for _ in self.state.moves())

    @property
    def odds(self) -> tuple[float, ...] | None:
        """Those of the moves, if chance is to pick one."""
        return odds_of(self.model, self.state)

    def check_kind(self) -> None:
        if not (self.model.score or self.model.solved):
            kind = type(self.state).__name__
            raise InputError(f"{kind} needs score(move) for a game, or solved().")

    def margin(self, value: float) -> float:
        """The first player's final lead, given the value for the player to move."""
        return self.points[0] - self.points[1] + (-value if self.player else value)

    def after(self, move: Move) -> "Position":
        gain, again = self.state.score(move) if self.model.two_players else (0, True)
        first, second = self.points
        points = (first, second + gain) if self.player else (first + gain, second)
        player = self.player if again else 1 - self.player
        return Position(self.model, self.state.apply(move), player, points)
