"""The positions that a page shows, by number, and the moves between them."""

from collections.abc import Hashable
from typing import NamedTuple

from statespace.core.identity import identity
from statespace.core.pictures import Picture
from statespace.core.position import Position
from statespace.export.pictures.gestures import Gesture, Gestures, picture_at


class Transition(NamedTuple):
    """Where a move leads. `is_stand_in` if that board is only equivalent to the true position."""

    target: int
    gesture: Gesture | None
    is_stand_in: bool


class Boards:
    """Equal states are two boards if they differ in the turn, the points or the picture."""

    def __init__(self, start: Position) -> None:
        self.positions: list[Position] = []
        self.pictures: list[Picture] = []
        self.transitions: dict[int, list[Transition]] = {}
        self._numbers: dict[Hashable, int] = {}
        self._gestures = Gestures(start)
        self.add(start)

    def __len__(self) -> int:
        return len(self.positions)

    def add(self, position: Position) -> int:
        """The number of a position, which gets one if it is new."""
        return self._number(position, picture_at(position))[0]

    def expand(self, number: int) -> list[int]:
        """The boards that the moves lead to."""
        if number not in self.transitions:
            position = self.positions[number]
            moves = list(position.state.moves())
            children = [position.after(move) for move in moves]
            pictures = list(map(picture_at, children))
            gestures = self._gestures.between(position, self.pictures[number], pictures)
            found = list(map(self._number, children, pictures))
            self.transitions[number] = [
                Transition(target, gesture, is_stand_in)
                for (target, is_stand_in), gesture in zip(found, gestures, strict=True)
            ]
        return [transition.target for transition in self.transitions[number]]

    def _stand_in(self, position: Position) -> int | None:
        """A board that has to do for a new position, if there is no room for that."""
        return None

    def _number(self, position: Position, picture: Picture) -> tuple[int, bool]:
        key = identity(position.state), position.player, position.points, picture
        if (number := self._numbers.get(key)) is not None:
            return number, False
        if (stand_in := self._stand_in(position)) is not None:
            return stand_in, True
        self.positions.append(position)
        self.pictures.append(picture)
        return self._numbers.setdefault(key, len(self) - 1), False
