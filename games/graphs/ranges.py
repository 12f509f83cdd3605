"""Families of boards, written with ranges: `wheel:3..12`, or `2x2..4`."""

import re
from collections.abc import Mapping
from itertools import product
from math import prod

from statespace import InputError

RANGE = re.compile(r"(\d{1,18})\.\.(\d{1,18})")
MOST_MEMBERS = 10_000

Member = tuple[str, dict[str, object]]  # a name, and the options of `start` that give it


def members(options: Mapping[str, object], option: str) -> list[Member]:
    """A member for each way to fill in the ranges in an option; none if it has no range."""
    text = options.get(option)
    if not isinstance(text, str) or not RANGE.search(text):
        return []
    ranges = [range(int(first), int(last) + 1) for first, last in RANGE.findall(text)]
    if not all(ranges):
        raise InputError(f"{text}: a range goes from low to high, as in 3..12.")
    if prod(map(len, ranges)) > MOST_MEMBERS:
        raise InputError(f"{text}: more than the limit of {MOST_MEMBERS:,} in a family.")
    template = RANGE.sub("%d", text.replace("%", "%%"))
    return [(name := template % sizes, {option: name}) for sizes in product(*ranges)]


def parse_size(text: str) -> tuple[int, int] | None:
    """The rows and columns in a size such as `3x4`, or None if it is none. A range is refused."""
    refuse_range(text)
    match = re.fullmatch(r"\s*([1-9]\d{0,8})\s*[xX×]\s*([1-9]\d{0,8})\s*", text)
    return (int(match[1]), int(match[2])) if match else None


def refuse_range(text: str) -> None:
    if RANGE.search(text):
        cause = "which only solve and compare take, and not from a file"
        raise InputError(f"{text} is a whole family, {cause}; name one.")
