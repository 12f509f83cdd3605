"""How a drawing should look."""

from functools import cached_property

from attrs import frozen

from statespace.core.arguments import check_argument
from statespace.core.messages.language import Language as Language
from statespace.core.messages.language import Translator
from statespace.core.messages.wording import Wording


@frozen(kw_only=True)
class Look:
    """`turns` names the player to move in each state, and `blank` leaves the answers to the reader.

    `title` heads a page. `mover` is the seat of the player to move at the start, and `points` are
    the two players' totals so far.

    >>> Look(lang="nl").words("value {value}", value=3)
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
        for name in "players", "title", "points":
            check_argument(name, getattr(self, name))
        Translator(self.lang)  # refuses a language that it lacks

    def words(self, phrase: str, **parts: object) -> str:
        return self.wording(phrase, **parts)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.players, self.lang)
