"""What `solve` is asked, and what it has to say."""

from fractions import Fraction
from typing import NamedTuple

from statespace import Stopped


def fraction_of(value: object) -> str | None:
    """An exact expectation, such as `7/12`, which a JSON number cannot hold."""
    return str(value) if isinstance(value, Fraction) else None


class Request(NamedTuple):
    line: bool
    each_move: bool
    quick: bool
    count_routes: bool
    list_routes: int | None
    unique: bool
    until: str | None
    boards: bool


class CaseAnswer(NamedTuple):
    """One position's answer, as JSON keys, as text and as the columns of a CSV row."""

    keys: dict[str, object]
    text: list[str]
    columns: dict[str, object]
    stopped: Stopped | None
    assumes: tuple[str, ...] = ()
