"""The arithmetic of a game's values, which are always for the player to move."""

from fractions import Fraction
from math import ceil, floor, isclose
from typing import NamedTuple, SupportsInt, TypeVar

from statespace.core.errors import InputError
from statespace.core.notes import one_line

INFINITY = 1 << 62
LARGEST = 1 << 61  # of points, payoffs and values
TOLERANCE = 1e-9  # expected values that are this close count as equal

Number = TypeVar("Number", int, float, Fraction)


def whole(number: int, rule: str, state: object) -> int:
    """A number that a rule gave for a state, which must be one that a value can be made of."""
    if type(number) is int and -LARGEST <= number <= LARGEST:
        return number
    if not (isinstance(number, SupportsInt) and abs(number) <= LARGEST and number == int(number)):
        place = one_line(state)
        cause = f"{rule} gives {number!r} in the state {place}"
        raise InputError(f"{cause}, but it must be a whole number from -2**61 to 2**61.")
    return int(number)


def worth(points: Number, again: bool, rest: Number) -> Number:
    """What a move with this score is worth, if the state that it leads to is worth `rest`."""
    value = points + rest if again else points - rest
    if points and abs(value) > LARGEST:
        raise InputError("the points of a line of play add up to more than the limit of 2**61.")
    return value


def middle(lower: float | None, upper: float | None) -> float | None:
    """The value, if its bounds have met.

    Floats need only be within `TOLERANCE` of each other, which above 1 is a share of their size.

    >>> middle(0.25 - 2**-40, 0.25 + 2**-40), middle(0, 1)
    (0.25, None)
    """
    if lower is None or upper is None or lower == upper:
        return lower if lower == upper else None
    is_close = isinstance(lower, float) and isclose(
        lower, upper, rel_tol=TOLERANCE, abs_tol=TOLERANCE
    )
    return (lower + upper) / 2 if is_close else None


def exceeds(more: float, less: float, scale: float = 1) -> bool:
    """Whether one cost is above another. Sums of floats may differ in their last digits.

    The difference that is allowed is a share of `less`, or of `scale` if that is more.

    >>> exceeds(0.8 + 1.6 + 0.6, 3), exceeds(10**12 + 1, 10**12), exceeds(1e-12, 0, scale=1e-10)
    (False, True, True)
    """
    is_rounded = isinstance(more - less, float)
    return more > less + (TOLERANCE * max(scale, less) if is_rounded else 0)


def is_same_cost(one: float, other: float) -> bool:
    return not (exceeds(one, other, 0) or exceeds(other, one, 0))


def window_after(alpha: Number, beta: Number, points: Number, again: bool) -> tuple[Number, Number]:
    """The window on the next state's value that matches this one on a move's worth."""
    return (alpha - points, beta - points) if again else (points - beta, points - alpha)


def target_after(target: int, points: int, again: bool) -> int:
    """The target whose answer, in the next state, says whether a move reaches `target`.

    >>> target_after(3, points=1, again=True)
    2
    """
    return window_after(target - 1, target, points, again)[1]


class Bounds(NamedTuple):
    """The least and the most that a value can be.

    >>> Bounds(-2, 5).meet((0, 9)).before(points=1, again=False)
    Bounds(lower=-4, upper=1)
    """

    lower: int = -INFINITY
    upper: int = INFINITY

    def meet(self, other: tuple[int, int]) -> "Bounds":
        """What both bounds prove together."""
        return Bounds(max(self.lower, other[0]), min(self.upper, other[1]))

    def before(self, points: int, again: bool) -> "Bounds":
        """The bounds on a move with this score, given these on the state that it leads to."""
        one, other = (worth(points * (abs(end) < INFINITY), again, end) for end in self)
        return Bounds(one, other) if again else Bounds(other, one)


def rounded_outwards(lower: float, upper: float) -> Bounds:
    """Whole bounds that hold all that these do."""
    return Bounds(
        floor(lower) if -LARGEST <= lower <= LARGEST else -INFINITY,
        ceil(upper) if -LARGEST <= upper <= LARGEST else INFINITY,
    )
