"""What the library's calls return."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, TypedDict

from attrs import field, frozen

from statespace.core.brief import Transient, brief_repr
from statespace.core.errors import Stopped
from statespace.core.protocols import S
from statespace.core.trace import Visit
from statespace.core.values import middle


class Step(NamedTuple):
    """One move in a line of play. Player 0 is the one to move at the start."""

    player: int
    move: Any
    points: int


class Effort(TypedDict):
    engine: str
    visited: int
    seconds: float
    stopped: Stopped | None


def _in_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


@frozen(kw_only=True, repr=False)
class Result:
    """How an answer was found. `stopped` is the limit that cut the search short, if any.

    `assumes` names the game's promises on which the answer rests, in alphabetical order. If it is
    empty, the answer follows from the rules alone.
    """

    engine: str
    visited: int
    seconds: float
    stopped: Stopped | None = None
    assumes: tuple[str, ...] = field(default=(), converter=_in_order)

    _HEADLINE: ClassVar[tuple[str, ...]] = ()  # the properties that come first in the `repr`

    def __repr__(self) -> str:
        return brief_repr(self, *self._HEADLINE)


@frozen(kw_only=True, repr=False)
class Solution(Result):
    """The outcome of a two-player game, for the player to move. What is unknown is None.

    `endless` says that best play goes on for ever: `line` stops where a state returns. `estimate`
    and `depth` come with a `best_move` that was found by looking ahead, not proved. `distance` is
    the moves left with the fastest win and the slowest loss, where the engine keeps count.
    `move_distances` says the same of each move, itself included. `grundy` is the Grundy value of a
    game that has `parts`.

    Values are ints. With chance they are expectations, as floats or as a `Fraction`, and
    `win_chance` is given if best play is sure to end in a plain win or loss. `simulations` counts
    those of Monte Carlo search.
    """

    lower: float | None
    upper: float | None
    best_move: Any = None
    line: tuple[Step, ...] | None = None
    move_values: Mapping[Any, float | None] | None = None
    move_distances: Mapping[Any, int | None] | None = None
    endless: bool = False
    distance: int | None = None
    grundy: int | None = None
    estimate: float | None = None
    depth: int | None = None
    win_chance: float | None = None
    simulations: int | None = None
    trace: tuple[Visit[Any], ...] | None = field(default=None, repr=False)
    _start: Transient = field(default=Transient(), repr=False, eq=False)  # to draw the line from

    _HEADLINE = ("value",)

    @property
    def exact(self) -> bool:
        """Whether the proved bounds have met."""
        return self.value is not None

    @property
    def value(self) -> float | None:
        """The mover's future points minus the opponent's, under best play."""
        return middle(self.lower, self.upper)


@frozen(kw_only=True, repr=False)
class Route(Result, Generic[S]):
    """The way to a puzzle's goal. `lower` is proved: no route costs less.

    With chance there is no one route: `cost` is the least expected cost, which is proved to be at
    most `upper`, and `best_move` is the move to make. `routes` is the number of cheapest routes,
    if they were counted, and `lines` holds the moves of some. `solutions` counts those that differ
    in more than the order of independent moves, and `unique` says that there is just one.

    `move_values` has the least cost by each first move, which is infinite if there is no route.
    `searched` is the number of states that a search went through to prove that there is none.
    """

    solvable: bool | None
    cost: float | None = None
    lower: float | None = None
    moves: tuple[Any, ...] | None = None
    states: tuple[S, ...] | None = field(default=None, repr=False)
    optimal: bool = False
    reason: str | None = None
    routes: int | None = None
    upper: float | None = None
    best_move: Any = None
    lines: tuple[tuple[Any, ...], ...] | None = field(default=None, repr=False)
    solutions: int | None = None
    unique: bool | None = None
    move_values: Mapping[Any, float | None] | None = None
    searched: int | None = None
    trace: tuple[Visit[S], ...] | None = field(default=None, repr=False)

    _HEADLINE = ("length",)

    @property
    def length(self) -> int | None:
        """The number of moves."""
        return None if self.moves is None else len(self.moves)


@frozen(kw_only=True, repr=False)
class Enumeration(Result):
    """How many states lie at each distance from the start. Only whole layers are counted.

    `farthest` holds up to 20 states of a complete search's last layer. `resumed_from` is the
    number of layers that a search on disk found saved. `matches` counts the states that pass the
    tests that were given, if any.
    """

    layers: tuple[int, ...]
    complete: bool
    farthest: tuple[Any, ...] = field(default=(), repr=False)
    resumed_from: int | None = None
    matches: int | None = None

    _HEADLINE = ("states",)

    @property
    def states(self) -> int:
        """The number of states found."""
        return sum(self.layers)


class Tally(NamedTuple):
    """The states at one distance from the end, or at one cost from a goal, which is a win.

    With chance there are no distances, and a state is won if its mover can expect to be ahead.
    """

    distance: float | None
    won: int
    lost: int


@frozen(kw_only=True, repr=False)
class Tabulation(Result):
    """What went into a tablebase. If a limit stopped the work, there is no file and no count.

    `undecided` states are drawn, or in a puzzle reach no goal. `farthest` holds up to 5 states at
    the longest distance. `symmetric` says that symmetric states count once.
    """

    states: int = 0
    undecided: int = 0
    tallies: tuple[Tally, ...] = field(default=(), repr=False)
    farthest: tuple[Any, ...] = field(default=(), repr=False)
    symmetric: bool = False

    _HEADLINE = "states", "won", "lost", "longest"

    @property
    def won(self) -> int:
        """The states in which the mover comes out ahead, or from which a goal can be reached."""
        return sum(tally.won for tally in self.tallies)

    @property
    def lost(self) -> int:
        """The states in which the mover comes out behind."""
        return sum(tally.lost for tally in self.tallies)

    @property
    def longest(self) -> float | None:
        """The greatest distance to the end, or cost to a goal."""
        return self.tallies[-1].distance if self.tallies else None


class Fault(NamedTuple):
    """Something wrong in a game's rules, and the moves from the start that show it."""

    kind: str
    message: str
    moves: tuple[Any, ...]

    def __str__(self) -> str:
        moves = " ".join(map(str, self.moves))
        place = f'After "{moves}"' if moves else "At the start"
        return f"{place}: {self.message}."


class Compilation(NamedTuple):
    """How a class compiles: the words in a state and its speed on one core, or what stops it."""

    words: int | None = None
    states_per_second: float | None = None
    speedup: float | None = None
    obstacle: str | None = None
    ir: str | None = None  # the flat rules, and why each other rule has no flat form


class Derivation(NamedTuple):
    """What follows from a puzzle's rules by proof, or what prevents that."""

    operators: int | None = None
    tokens: int | None = None
    goals: int | None = None  # the solved arrangements of the tokens, unless they are many
    reversible: bool | None = None
    indices: int | None = None  # of the dense index, if there is one
    assumes: tuple[str, ...] = ()
    obstacle: str | None = None


@frozen(kw_only=True, repr=False)
class Report(Result):
    """What `check` found. `complete` says that it looked at every reachable state.

    `unchecked` has a phrase for each check that could not be made in full. `counterexample` is the
    shortest route to a state that breaks the invariant. `canonical` is the source of such a method,
    for the symmetries of the board that seem to hold.
    """

    faults: tuple[Fault, ...]
    states: int
    complete: bool
    compilation: Compilation | None = None
    derivation: Derivation | None = None
    unchecked: tuple[str, ...] = ()
    counterexample: Route[Any] | None = field(default=None, repr=False)
    canonical: str | None = None
