"""What a finished table holds."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from statespace.core.arrays import AnyArray
from statespace.core.results import Tabulation, Tally
from statespace.solvers.tablebase.plan import Built

PART = 1 << 20
MOST_FARTHEST = 5
DIGITS = 12  # of a cost


def census(built: Built, two_players: bool) -> partial[Tabulation]:
    won, lost = Counter[float](), Counter[float]()
    for _, lengths, is_won, is_lost in _parts(built, two_players):
        for tally, chosen in (won, lengths[is_won]), (lost, lengths[is_lost]):
            tally.update(_counts(chosen))
    tallies = tuple(Tally(length, won[length], lost[length]) for length in sorted(won | lost))
    farthest = (
        built.state(first + int(at))
        for first, lengths, is_won, is_lost in (_parts(built, two_players) if tallies else ())
        for at in np.flatnonzero((lengths == tallies[-1].distance) & (is_won | is_lost))
    )
    return partial(
        Tabulation,
        states=len(built.values),
        undecided=len(built.values) - won.total() - lost.total(),
        tallies=tallies,
        farthest=tuple(islice(farthest, MOST_FARTHEST)),
    )


def _parts(built: Built, two_players: bool) -> Iterator[tuple[int, AnyArray, AnyArray, AnyArray]]:
    """The number of a part's first state, its distances, and which are won and which lost."""
    for first in range(0, len(built.values), PART):
        values = built.values[first : first + PART]
        if two_players:
            yield first, built.distances[first : first + PART], values > 0, values < 0
        else:
            yield first, _rounded(values), values >= 0, np.zeros(len(values), bool)


def _rounded(costs: AnyArray) -> AnyArray:
    """Sums of the same floats in another order, such as 0.1 + 0.2 and 0.3, belong in one tally."""
    if costs.dtype.kind != "f":
        return costs
    distinct, places = np.unique(costs, return_inverse=True)
    return np.array([float(f"{cost:.{DIGITS}g}") for cost in distinct])[places]


def _counts(lengths: AnyArray) -> dict[float, int]:
    if lengths.itemsize > 2:
        return dict(
            zip(*(part.tolist() for part in np.unique(lengths, return_counts=True)), strict=True)
        )
    return {length: count for length, count in enumerate(np.bincount(lengths).tolist()) if count}
