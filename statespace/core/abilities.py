"""The one table of the methods that a state may have. A new ability is one entry here.

From this table, `Model` finds the abilities of a class, packed rules get a State that has them,
and the compiler gets its entry points, their stand-ins in kernels and their differential check.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import Enum, auto
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from attrs import field, fields, frozen

from statespace.core.budget import Budget
from statespace.core.oracle import Oracle
from statespace.core.pictures import Picture
from statespace.core.protocols import Move, S

R = TypeVar("R")

Spelling = tuple[str, list[str]]  # a sentence that explains a notation, and a route in it
Engines = Mapping[str, Callable[[Budget], Oracle[S]]]


class Answer(Enum):
    """The kinds of answer that a compiled class can give about a state."""

    FLAG = auto()  # true or false; false where a class lacks the method
    WHOLE = auto()  # a whole number; 0 where a class lacks the method
    LOWER_BOUND = auto()  # a number from 0 up, which may be rounded up to a whole one
    INTERVAL = auto()  # a pair of numbers, which may be rounded outwards
    KEY = auto()  # anything that packs into words
    PROBABILITIES = auto()  # one for each move, or None


class Ability(NamedTuple):
    """What the table says of one method."""

    parameters: tuple[str, ...] = ()
    decides: Literal["score", "solved", ""] = ""
    """Set if the method can change the answer in a game (`score`) or a puzzle (`solved`)."""
    compiles_to: Answer | None = None
    """Set if compiled engines ask it of a state. A move's points and cost come with the move."""
    is_promise: bool = False
    """Whether it only saves work, so that a search is right without it."""


def ability(*parameters: str, **facts: Any) -> Any:
    return field(default=None, metadata={Ability: Ability(parameters, **facts)})


@frozen(eq=False, kw_only=True)
class Abilities(Generic[S, R]):
    """Each ability of one class as an unbound function, or None. `R` stands for packed rules."""

    # Games for two
    score: Callable[[S, Move], tuple[int, bool]] | None = ability("move", decides="score")
    payoff: Callable[[S], int] | None = ability(decides="score", compiles_to=Answer.WHOLE)
    bounds: Callable[[S], tuple[int, int]] | None = ability(
        decides="score", compiles_to=Answer.INTERVAL, is_promise=True
    )
    parts: Callable[[S], Iterable[S]] | None = ability(is_promise=True)
    evaluate: Callable[[S], float] | None = ability()
    obvious: Callable[[S], str | None] | None = ability()
    oracle: Callable[[S, Budget], Oracle[S]] | None = ability("budget", is_promise=True)
    engines: Callable[[S], Engines[S]] | None = ability()

    # Puzzles
    solved: Callable[[S], bool] | None = ability(decides="solved", compiles_to=Answer.FLAG)
    cost: Callable[[S, Move], float] | None = ability("move", decides="solved")
    estimate: Callable[[S], float] | None = ability(
        decides="solved", compiles_to=Answer.LOWER_BOUND, is_promise=True
    )
    goals: Callable[[S], Iterable[S]] | None = ability(is_promise=True)
    predecessors: Callable[[S], Iterable[S]] | None = ability(is_promise=True)
    obstacle: Callable[[S], str | None] | None = ability(is_promise=True)
    quick_route: Callable[[S], Iterable[Move] | None] | None = ability()
    spell: Callable[[S, Sequence[Move]], Spelling | None] | None = ability("moves")
    ladder: Callable[[S, Budget], Iterable[tuple[R, float]]] | None = ability(
        "budget", is_promise=True
    )
    shuffled: Callable[[S, Random], S] | None = ability("random")

    # Both
    odds: Callable[[S], Sequence[float] | None] | None = ability(compiles_to=Answer.PROBABILITIES)
    canonical: Callable[[S], Hashable] | None = ability(compiles_to=Answer.KEY, is_promise=True)
    picture: Callable[[S], Picture] | None = ability()
    reachable: Callable[[S], int] | None = ability(is_promise=True)
    census: Callable[[S], tuple[int, str]] | None = ability()
    everything: Callable[[S], Iterable[S]] | None = ability()
    packed: Callable[[S], R] | None = ability(is_promise=True)


ABILITIES: dict[str, Ability] = {each.name: each.metadata[Ability] for each in fields(Abilities)}
COMPILED = {name: each.compiles_to for name, each in ABILITIES.items() if each.compiles_to}
