"""How a drawing should look."""

from typing import Literal

from attrs import frozen

from statespace.core.errors import InputError
from statespace.export.phrases import PHRASES

Language = Literal["en", "nl"]


@frozen(kw_only=True)
class Look:
    """`turns` names the player to move in each state, and `blank` leaves the answers to the reader.

    `title` heads a page. `mover` is the seat of the player to move at the start, and `points` are
    the two players' totals so far.

    >>> Look(lang="nl").words("value", value=3)
    'waarde 3'
    """

    players: tuple[str, str] = ("Abe", "Bea")
    title: str = "State space"
    lang: Language = "en"
    turns: bool = False
    left_to_right: bool = False
    legend: bool = True
    blank: bool = False
    mover: int = 0
    points: tuple[int, int] = (0, 0)

    def __attrs_post_init__(self) -> None:
        if self.lang not in PHRASES:
            raise InputError(f"drawings speak {' or '.join(PHRASES)}, not {self.lang!r}.")

    def words(self, phrase: str, **parts: object) -> str:
        return PHRASES[self.lang][phrase].format(**parts)
