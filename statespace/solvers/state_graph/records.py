"""What a state graph holds."""

from fractions import Fraction
from math import inf
from typing import Generic, Literal

from attrs import field, frozen

from statespace.core.model import Model
from statespace.core.protocols import Move, S
from statespace.core.trace import Visit

Value = float | Fraction
Part = Literal["line", "proof"]


@frozen
class StateNode(Generic[S]):
    """A state in a state graph.

    `value` is a game's value for the player to move. In a puzzle it is the cost of reaching the
    nearest goal in the graph, or None; and no route, in the graph or not, costs less than `lower`.
    `distance` counts the moves of that route, or those left if a winner hurries and a loser delays.
    `whole` says that all its moves are in the graph, and `note` why an obvious state has none.
    Where `chance` moves, a value is an expectation.
    """

    state: S
    depth: int
    component: int = 0
    value: Value | None = None
    goal: bool = False
    note: str | None = None
    distance: int | None = None
    lower: float = 0
    chance: bool = False
    whole: bool = False
    win_chance: float | None = None


@frozen
class Arrow:
    """The moves that lead from one node to another with the same score.

    `value` is what they are worth to the mover in a game. `best` says that they are optimal.
    `cost` is that of the cheapest, and `odds` the probability that chance makes one of them.
    """

    source: int
    target: int
    moves: tuple[Move, ...]
    points: int = 0
    again: bool = False
    value: Value | None = None
    best: bool = False
    cost: float = 1
    odds: Value | None = None


@frozen
class Exploration(Generic[S]):
    """States numbered level by level from the start, which is 0, and the moves between them.

    `line` holds the numbers along a best line or a shortest route, as far as the graph goes.
    `merged` says that a node stands for all states that are the same up to symmetry. An arrow's
    moves are those of its source's own state; they may lead to a mirror image of its target's.
    `trace` holds the steps of a search, each with the number of its node. `true_costs` says that
    a puzzle's values come from a solver, and so hold beyond the graph. `assumes` names the game's
    promises on which the graph and its values rest.
    """

    nodes: tuple[StateNode[S], ...]
    arrows: tuple[Arrow, ...]
    line: tuple[int, ...]
    two_players: bool
    merged: bool = False
    only: Part | None = None
    true_costs: bool = False
    trace: tuple[tuple[int, Visit[S]], ...] = ()
    assumes: tuple[str, ...] = field(default=(), kw_only=True)
    model: Model[S] = field(kw_only=True, eq=False, repr=False)

    def is_dead_end(self, node: StateNode[S]) -> bool:
        """Whether a state can be reached from the start, and is proved to reach no goal."""
        has_goals = self.model.solved and not (self.two_players or self.model.odds or self.trace)
        return bool(has_goals) and node.lower == inf and not node.component
