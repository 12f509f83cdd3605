"""Kayles. Knock down one pin, or two that stand side by side. Whoever fells the last one wins.

A gap splits a row into two games that have nothing to do with each other, and `parts` says so.
"""

from typing import Annotated, NamedTuple

from statespace import InputError

PHRASES = {"en": "{player} knocks down {move}", "nl": "{player} gooit {move} om"}


class Throw(NamedTuple):
    first: int
    pins: int

    def __str__(self) -> str:
        return "+".join(str(self.first + 1 + offset) for offset in range(self.pins))


class Pins(NamedTuple):
    """`|` is a pin, and `.` a gap."""

    lane: str

    def moves(self) -> list[Throw]:
        throws = (Throw(first, pins) for first in range(len(self.lane)) for pins in (1, 2))
        return [throw for throw in throws if self.lane.startswith("|" * throw.pins, throw.first)]

    def apply(self, throw: Throw) -> "Pins":
        first, pins = throw
        return Pins(self.lane[:first] + "." * pins + self.lane[first + pins :])

    def score(self, throw: Throw) -> tuple[int, bool]:
        return 0, False

    def payoff(self) -> int:
        return -1

    def parts(self) -> list["Pins"]:
        """Each row without its place on the lane, so that rows of one length are one state."""
        return [Pins(row) for row in self.lane.split(".") if row]

    def __str__(self) -> str:
        return self.lane


def start(pins: Annotated[int, "The length of the row."] = 10) -> Pins:
    if pins < 0:
        raise InputError(f"`pins` must be from 0 up, not {pins}.")
    return Pins("|" * pins)
