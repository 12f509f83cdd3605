"""Boxes of states, and the invariants that narrow them.

A box gives each variable a set of values, as a bit mask.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

Masks = list[int]


@cache
def values_in(mask: int) -> tuple[int, ...]:
    return tuple(at for at in range(mask.bit_length()) if mask >> at & 1)


def mask_of(values: Iterable[int]) -> int:
    return sum(1 << value for value in set(values))


def is_single(mask: int) -> bool:
    return not mask & mask - 1


class Count(NamedTuple):
    """An invariant: from `least` to `most` of these variables have a value in their mask."""

    masks: tuple[tuple[int, int], ...]
    least: int
    most: int


class Invariants:
    def __init__(self, counts: Iterable[Count], variables: int) -> None:
        self.counts = tuple(counts)
        self._about = [0] * variables  # a bit for each count
        self._unique = [dict[int, int]() for _ in range(variables)]
        for number, count in enumerate(self.counts):
            for variable, mask in count.masks:
                self._about[variable] |= 1 << number
                for value in values_in(mask) if count.most == 1 else ():
                    known = self._unique[variable].get(value, 0)
                    self._unique[variable][value] = known | 1 << number

    def exclude(self, one: int, value: int, other: int, other_value: int) -> bool:
        """Whether two variables can never have these values together."""
        return bool(self._unique[one].get(value, 0) & self._unique[other].get(other_value, 0))

    def narrow(self, box: Masks, changed: Iterable[int]) -> bool:
        """Take out of a box values that the counts rule out. False if no state is left."""
        waiting = 0
        for variable in changed:
            if not box[variable]:
                return False
            waiting |= self._about[variable]
        while waiting:
            lowest = waiting & -waiting
            masks, least, most = self.counts[lowest.bit_length() - 1]
            possible = [(at, mask) for at, mask in masks if box[at] & mask]
            undecided = [(at, mask) for at, mask in possible if box[at] & ~mask]
            certain = len(possible) - len(undecided)
            if certain > most or len(possible) < least:
                return False
            if certain == most or len(possible) == least:
                for at, mask in undecided:
                    box[at] &= ~mask if certain == most else mask
                    waiting |= self._about[at]
            waiting &= ~lowest
        return True

    def completed(self, box: Sequence[int], tries: int = 500) -> list[int] | None:
        """The values of some state in a box, if one is soon found."""
        waiting = [(list(box), range(len(box)))]
        while waiting and (tries := tries - 1):
            part, changed = waiting.pop()
            if self.narrow(part, changed):
                at = next((at for at, mask in enumerate(part) if not is_single(mask)), None)
                if at is None:
                    return [mask.bit_length() - 1 for mask in part]
                for value in values_in(part[at]):
                    waiting.append(([*part[:at], 1 << value, *part[at + 1 :]], range(at, at + 1)))
        return None
