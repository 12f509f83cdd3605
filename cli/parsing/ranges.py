"""Ranges in a game's whole-number options, as in `--rows 2..3 --columns 2..5`."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from statespace import InputError

RANGE = re.compile(r"\s*([-+]?\d+)\s*\.\.\s*([-+]?\d+)\s*")
MOST_COMBINATIONS = 10_000


def whole_number(text: str) -> int:
    """What was typed for such an option, in a verb that takes one position."""
    if RANGE.fullmatch(text):
        raise ValueError(f"{text} is a range, which only solve takes; give one number")
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"it takes a whole number, not {text!r}") from None


def number_or_range(text: str) -> int | range:
    """What was typed for such an option in `solve`. A range includes both its ends."""
    if ends := RANGE.fullmatch(text):
        if not (numbers := range(int(ends[1]), int(ends[2]) + 1)):
            raise ValueError(f"a range goes from low to high, as in 2..5, not {text}")
        return numbers
    try:
        return int(text)
    except ValueError:
        raise ValueError(
            f"it takes a whole number, or a range such as 2..5, not {text!r}"
        ) from None


def combinations(given: Mapping[str, object]) -> list[dict[str, object]]:
    """Each way to fill in the options that hold a range. The last range varies fastest."""
    ranged = {name: value for name, value in given.items() if _ranges_in(value)}
    ranges = [numbers for value in ranged.values() for numbers in _ranges_in(value)]
    if prod(numbers.stop - numbers.start for numbers in ranges) > MOST_COMBINATIONS:
        raise InputError(f"the ranges give more than the limit of {MOST_COMBINATIONS:,} positions.")
    choices = product(*map(_choices, ranged.values()))
    return [dict(zip(ranged, chosen, strict=True)) for chosen in choices]


def _ranges_in(value: object) -> list[range]:
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if isinstance(item, range)]


def _choices(value: object) -> Iterable[object]:
    """In a list, such as `--heaps 1..3 4`, each item may be a range."""
    if isinstance(value, list | tuple):
        return product(*map(_choices, value))
    return value if isinstance(value, range) else [value]
