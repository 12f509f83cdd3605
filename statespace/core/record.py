"""The fields of `Rules`: all that a game may hand to the compiled engines."""

from collections.abc import Callable, Hashable, Iterable, MutableSequence
from typing import Any, Generic, TypeVar

from attrs import field, frozen

from statespace.core.errors import InputError
from statespace.core.origin import PACKED, Origin
from statespace.core.pictures import Picture

Words = tuple[int, ...]
Buffer = MutableSequence[int]

D = TypeVar("D")
W = TypeVar("W", bound=Words)


@frozen(kw_only=True, eq=False)
class RuleFields(Generic[D, W]):
    data: D = ()  # type: ignore[assignment]
    start: W
    max_moves: int
    moves: Callable[[D, W, Buffer], int]
    """Write the legal moves into the buffer, and return their number."""
    apply: Callable[[D, W, int], W]
    index: Callable[[D, W], int] | None = None
    """A number below `index_count` that no other reachable state has. It speeds up counting."""
    index_count: int = field(default=0, converter=int)  # such as `factorial(9) / 2`
    state_at: Callable[[D, int], W] | None = None
    """The inverse of `index`. With it, a layer of states is just a bitmap."""
    canonical: Callable[[D, W], Hashable] | None = None
    """Equal exactly for symmetric states. It compiles if it gives a word or a tuple of words."""
    odds: Callable[[D, W, MutableSequence[float]], int] | None = None
    """Write the probability of each move and return their number, or 0 if a player chooses."""

    # Puzzles
    solved: Callable[[D, W], bool] | None = None
    cost: Callable[[D, W, int], int] | None = None
    estimate: Callable[[D, W, int], int] | None = None
    """A lower bound on the cost to a goal. It may stop early once it is past the third argument."""
    reversible: bool = False
    """Whether every move can be taken back by another."""
    checked: bool = True
    """Whether compiled code checks for overflow and for indices out of range."""

    # Games for two
    score: Callable[[D, W, int], tuple[int, bool]] | None = None
    payoff: Callable[[D, W], int] | None = None
    bounds: Callable[[D, W], tuple[int, int]] | None = None
    shortcuts: Callable[[D, W, Buffer], int] | None = None
    """Like `moves`, but free to leave moves out or join them, as long as the value is kept."""
    rank: Callable[[D, W, int], int] | None = None
    """Moves of low rank are tried first."""
    key: Callable[[D, W], tuple[int, ...]] | None = None
    """What the table files a state under. Equal keys must mean equal values."""
    costly_key: bool = False
    """If so, a state's key is worked out only when its turn comes, not for all moves at once."""
    fleeting: Callable[[D, W], bool] | None = None
    """Whether a state is too easy, or too rare, to be worth a place in the table."""

    # For the State that rules get for free. These run in Python only, so they may do anything.
    show: Callable[[D, W], str] | None = None
    name: Callable[[D, int], str] | None = None
    """What people call a move; by default, its number."""
    picture: Callable[[D, W], Picture] | None = None
    goals: Callable[[D], Iterable[W]] | None = None
    evaluate: Callable[[D, W], float] | None = None

    # For rules that go with a State of their own: from it to words, and back.
    pack: Callable[[Any], W] | None = None
    unpack: Callable[[W], Any] | None = None

    origin: Origin = PACKED
    """Set by the compiler for rules that it makes of an ordinary class. This is not for users."""

    def __attrs_post_init__(self) -> None:
        if self.index and self.index_count < 1:
            raise InputError("rules that have an index need index_count too.")
        if self.state_at and not self.index:
            raise InputError("rules that have state_at need index too.")

    def rule(self, name: str) -> Callable[..., Any] | None:
        """The function that a kernel calls under this name, if these rules have one."""
        return self.origin.hooks.get(name) or getattr(self, name, None)

    def fits_bitmap(self, room: int) -> bool:
        """Whether states have an index, and a bit for each takes at most a third of the room."""
        return self.index is not None and 3 * self.index_count <= 8 * room
