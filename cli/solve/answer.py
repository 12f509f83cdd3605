"""What `solve` is asked, and what it has to say."""

from typing import NamedTuple

from statespace import Stopped


class Wishes(NamedTuple):
    line: bool
    each_move: bool
    quick: bool


class Answer(NamedTuple):
    """One position's answer, as JSON keys, as text and as the columns of a CSV row."""

    keys: dict[str, object]
    text: list[str]
    columns: dict[str, object]
    stopped: Stopped | None
