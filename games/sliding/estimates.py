"""The usual lower bounds on the moves to the goal, from weak to strong."""

from bisect import bisect
from collections.abc import Callable, Iterable

from games.sliding.distances import total_distance
from games.sliding.frame import Estimate, Labels, Playfield


def misplaced(labels: Labels, frame: Playfield) -> int:
    """Each tile that is not home must move at least once."""
    return sum(label not in (0, home) for label, home in zip(labels, frame.goal, strict=True))


def linear_conflict(labels: Labels, frame: Playfield) -> int:
    """The Manhattan distance, and two moves for each tile that must step out of its row or its
    column to let others pass (Hansson, Mayer and Yung, 1992)."""
    assert frame.shape
    width, order = frame.shape[1], len(labels)
    rows = (range(first, first + width) for first in range(0, order, width))
    columns = (range(first, order, width) for first in range(width))
    in_the_way = 0
    for line in *rows, *columns:
        homes = (frame.homes[labels[cell]] for cell in line if labels[cell])
        staying = [home for home in homes if home in line]
        in_the_way += len(staying) - _longest_rise(staying)
    return total_distance(labels, frame) + 2 * in_the_way


def _longest_rise(numbers: Iterable[int]) -> int:
    """How many of some distinct numbers can be kept so that they are in rising order."""
    least_ends: list[int] = []  # of the rising runs of each length
    for number in numbers:
        length = bisect(least_ends, number)
        least_ends[length : length + 1] = [number]
    return len(least_ends)


ESTIMATES: dict[Estimate, Callable[[Labels, Playfield], int]] = {
    "none": lambda labels, frame: 0,
    "misplaced": misplaced,
    "manhattan": total_distance,
    "linear-conflict": linear_conflict,
}
