"""What a single cell says: a number, a missing value or a name."""

import re
from collections.abc import Iterable
from functools import lru_cache

HUGE = 10**18  # stands for any larger number
NO_VALUE = r"#(?:N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)"
MISSING = re.compile(rf"{NO_VALUE}|NaN|nan|NA|(?i:n/a|null|[+-]?inf(inity)?)")
# Another format's punctuation: a mark at an end, a link, an open bracket, or marks alone.
SYNTAX = re.compile(
    r"""^[*<>[{:;"\\]|[:;,]$|->|--| [-–] |=|[([{][^])}([{]*$|^[^([{]*[])}]|^[!-/:-@[-^`{-~ ]+$"""
)


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][+-]?\d+)?", cell) is not None


@lru_cache(maxsize=4096)
def whole(cell: str) -> int | None:
    """The value of `3`, `3.0` or `3e0`, if it is a whole number from 0 up."""
    value = min(float(cell.replace(",", ".")), float(HUGE)) if is_number(cell) else -1.0
    return int(value) if value >= 0 and value.is_integer() else None


def counts_up(cells: Iterable[str]) -> bool:
    """Whether these number rows or columns, from 0 or from 1."""
    values = list(map(whole, cells))
    return values in (list(range(len(values))), list(range(1, len(values) + 1)))


def words_of(text: str) -> list[str]:
    """Split at spaces and commas, except inside quotes."""
    if '"' not in text and "'" not in text:
        return text.replace(",", " ").split()
    return ["".join(parts) for parts in re.findall(r""""([^"]*)"|'([^']*)'|([^\s,]+)""", text)]
