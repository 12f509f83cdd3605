"""Water sort, on one string. The tubes are set apart by bars, and a move is a text like "0>3"."""

from random import Random
from string import ascii_lowercase
from typing import NamedTuple

DEPTH = 4


class Rack(NamedTuple):
    text: str

    def moves(self):
        tubes = self.text.split("|")
        return [
            f"{i}>{j}"
            for i, source in enumerate(tubes)
            for j, target in enumerate(tubes)
            if i != j and source and len(target) < DEPTH
            if target == "" or target.endswith(source[-1])
        ]

    def apply(self, move):
        i, j = map(int, move.split(">"))
        tubes = self.text.split("|")
        colour = tubes[i][-1]
        poured = min(len(tubes[i]) - len(tubes[i].rstrip(colour)), DEPTH - len(tubes[j]))
        tubes[i], tubes[j] = tubes[i][:-poured], tubes[j] + colour * poured
        return Rack("|".join(tubes))

    def solved(self):
        return all(tube == tube[:1] * DEPTH for tube in self.text.split("|"))


def start(colours: int = 7, spare: int = 2):
    water = "".join(Random(1).sample(ascii_lowercase[:colours] * DEPTH, colours * DEPTH))
    return Rack(
        "|".join(water[at : at + DEPTH] for at in range(0, len(water), DEPTH)) + "|" * spare
    )
