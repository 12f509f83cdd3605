"""Kalah. A move is one of your pits, numbered from 1 towards your store.

Sow its seeds one by one into the next pits, your store and the opponent's pits. If the last lands
in your store, move again. If it lands in an empty pit of yours, facing seeds, capture it and them.
Once either row is empty, each player keeps the seeds on their own side.
"""

from typing import Annotated, NamedTuple

from statespace import InputError, Piece, Tiles

PLAYERS = ("South", "North")
PHRASES = {"en": "{player} sows pit {move}", "nl": "{player} zaait kuil {move}"}
EXAMPLES = {"solve": ["--pits 4 --seeds 2"], "play": ["--pits 6 --seeds 4"]}


class Kalah(NamedTuple):
    """The rows, as the mover sees them. Seeds in a store are points, and no part of the state."""

    mine: tuple[int, ...]
    theirs: tuple[int, ...]

    def moves(self) -> list[int]:
        return [pit for pit, seeds in enumerate(self.mine, 1) if seeds and any(self.theirs)]

    def apply(self, pit: int) -> "Kalah":
        after, _, again = self.sow(pit)
        return after if again else Kalah(after.theirs, after.mine)

    def score(self, pit: int) -> tuple[int, bool]:
        _, stored, again = self.sow(pit)
        return stored, again

    def sow(self, pit: int) -> tuple["Kalah", int, bool]:
        """The rows afterwards, the seeds stored, and whether the last one fell in the store."""
        ring, store, at = [*self.mine, 0, *self.theirs], len(self.mine), pit - 1
        seeds, ring[at] = ring[at], 0
        for _ in range(seeds):
            at = (at + 1) % len(ring)
            ring[at] += 1
        facing = 2 * store - at
        if at < store and ring[at] == 1 and ring[facing]:
            ring[store] += 1 + ring[facing]
            ring[at] = ring[facing] = 0
        return Kalah(tuple(ring[:store]), tuple(ring[store + 1 :])), ring[store], at == store

    def payoff(self) -> int:
        return sum(self.mine) - sum(self.theirs)

    def bounds(self) -> tuple[int, int]:
        seeds = sum(self.mine) + sum(self.theirs)
        return -seeds, seeds

    def evaluate(self) -> float:
        """Seeds tend to stay with the player on whose side they lie."""
        return self.payoff() / 4

    def picture(self, player: int = 0, points: tuple[int, int] = (0, 0)) -> Tiles:
        """South's row is the lower one, whoever is to move."""
        n, rows = len(self.mine), self[::-1] if player else self
        south, north = ([Piece(s, seat) if s else None for s in rows[seat]] for seat in (0, 1))
        stores = [Piece(points[1], 1), *[...] * n, Piece(points[0], 0)]
        pits = range(1, n + 1)
        names = [(at, pit) for pit in pits for at in [(pit, 3), (n + 1 - pit, -1)]]
        clicks = {pit: (n + 1 - pit, 0) if player else (pit, 2) for pit in pits}
        return Tiles([[..., *north[::-1]], stores, [..., *south]], "round", names, clicks=clicks)


def start(
    pits: Annotated[int, "Pits on each side."] = 3,
    seeds: Annotated[int, "Seeds in each pit."] = 2,
) -> Kalah:
    if not (1 <= pits <= 20 and 1 <= seeds <= 20):
        raise InputError("--pits and --seeds take a number from 1 to 20.")
    return Kalah((seeds,) * pits, (seeds,) * pits)
