"""One step of a search, as the page shows it."""

from typing import Literal, NamedTuple

from statespace.export.page.reports import MoveReport

CardKind = Literal["searched", "waiting", "pruned"]

MOST_NUMBERS = 2  # on the card of a state that a search visits again and again


class CardNote(NamedTuple):
    """What a card on the map says from this step on."""

    node: int
    kind: CardKind
    number: str = ""
    value: str = ""
    footer: str = ""


class ArrowNote(NamedTuple):
    source: int
    target: int
    kind: Literal["followed", "cut"]


class FrontierEntry(NamedTuple):
    """The entry with the least `rank` comes next. A later one with its `key` takes its place."""

    key: str
    node: int
    rank: int
    figures: tuple[str, ...]


class SearchStep(NamedTuple):
    """`figures` and `moves` belong to `board`, which `trail` leads to from the start.

    `cards`, `arrows`, `taken` and `added` are what the step changes on the map and the frontier.
    `last` is the board and the place of the move that led here.
    """

    board: int
    trail: tuple[int, ...]
    text: str
    figures: tuple[tuple[str, str], ...]
    moves: tuple[MoveReport, ...] = ()
    cards: tuple[CardNote, ...] = ()
    arrows: tuple[ArrowNote, ...] = ()
    taken: str | None = None
    added: tuple[FrontierEntry, ...] = ()
    last: tuple[int, int] | None = None


def visits_text(numbers: list[int]) -> str:
    """The numbers of a state's visits.

    >>> visits_text([2, 5]), visits_text([2, 5, 9])
    ('2, 5', '2…9')
    """
    if len(numbers) > MOST_NUMBERS:
        return f"{numbers[0]}…{numbers[-1]}"
    return ", ".join(map(str, numbers))
