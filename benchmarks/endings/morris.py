"""Six men's morris without flying, as an ordinary class. Points 0 to 7 are the outer ring."""

from collections.abc import Set
from typing import NamedTuple

POINTS = range(16)
MILLS = [{ring + i, ring + i + 1, ring + (i + 2) % 8} for ring in (0, 8) for i in (0, 2, 4, 6)]
NEXT = [[p & 8 | (p + 1) % 8, p & 8 | (p - 1) % 8] + [p ^ 8] * (p % 2) for p in POINTS]


class Move(NamedTuple):
    source: int | None
    target: int
    taken: int | None


def in_mill(men: Set[int], point: int) -> bool:
    return any(point in mill and mill <= men for mill in MILLS)


class Morris(NamedTuple):
    mine: frozenset[int]
    theirs: frozenset[int]
    in_hand: int  # both players' together

    def moves(self) -> list[Move]:
        mine, theirs, in_hand = self
        if len(mine) + (in_hand + 1) // 2 < 3:
            return []
        steps: list[tuple[int | None, int]] = (
            [(None, to) for to in POINTS]
            if in_hand
            else [(point, to) for point in sorted(mine) for to in NEXT[point]]
        )
        found: list[Move] = []
        for source, to in steps:
            if to in mine or to in theirs:
                continue
            if in_mill(mine - {source} | {to}, to):
                prey = [man for man in sorted(theirs) if not in_mill(theirs, man)] or sorted(theirs)
                found += [Move(source, to, taken) for taken in prey]
            else:
                found.append(Move(source, to, None))
        return found

    def apply(self, move: Move) -> "Morris":
        mine = self.mine - {move.source} | {move.target}
        return Morris(self.theirs - {move.taken}, mine, max(0, self.in_hand - 1))

    def score(self, move: Move) -> tuple[int, bool]:
        return 0, False

    def payoff(self) -> int:
        return -1


def start() -> Morris:
    return Morris(frozenset(), frozenset(), 12)
