"""Play from states whose value and distance are known, wherever that knowledge is kept."""

from abc import abstractmethod
from collections.abc import Callable
from math import inf
from typing import NamedTuple, cast

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.oracle import Oracle
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import G, Move, S
from statespace.core.values import Bounds, worth
from statespace.engines.support.static_hash_index import StaticHashIndex


class Fate(NamedTuple):
    """What a state is worth, and the moves from there to the end.

    In a game, the winner takes the shortest way and the loser the longest. If neither wins, both
    take the shortest.
    In a puzzle the value is the least cost to a goal, or infinity, and the moves are the fewest
    at that cost.
    """

    value: float
    distance: int

    def merit(self) -> tuple[float, int]:
        """In a game, the mover wants this to be large."""
        return self.value, self.distance if self.value < 0 else -self.distance


ENDLESS = Fate(0, 0)
NO_ROUTE = Fate(inf, 0)


def fate_in(index: StaticHashIndex, row: int, is_puzzle: bool) -> Fate:
    """What an index holds in a row. It writes an infinite cost as -1."""
    value = index.cell("values", row)
    return NO_ROUTE if is_puzzle and value < 0 else Fate(value, int(index.cell("distances", row)))


def storable(price: float) -> float:
    """A cost as an int or a float, which is what a table can hold."""
    return int(price) if price < inf and price == int(price) else float(price)


def fate_of_move(model: Model[S], state: S, move: Move, rest: Fate) -> Fate:
    """The fate of a move, given that of the state that it leads to."""
    if model.two_players:
        value = worth(*model.outcome(state, move), cast(int, rest.value))
        return Fate(value, rest.distance + 1)
    cost = storable(model.price(state, move)) + rest.value
    return Fate(cost, rest.distance + 1) if cost < inf else NO_ROUTE


def best_move(
    model: Model[S], state: S, own: Fate, fate_of: Callable[[S], Fate | None]
) -> list[Move]:
    """The first move that agrees with a state's entry, in a list, which is empty at the end."""
    if not model.two_players and not own.distance:
        return []
    moves = list(state.moves())
    for move in moves:
        if (rest := fate_of(state.apply(move))) is not None:
            fate = fate_of_move(model, state, move, rest)
            if fate == own or (own == ENDLESS and not fate.value):
                return [move]
    if moves or own.distance:
        problem = f"no move agrees with what was found for the state {one_line(state)}"
        if model.canonical:
            raise BrokenPromise("canonical", f"with it, {problem}")
        raise InputError(f"{problem}; run `check`.")
    return []


class FateOracle(Oracle[G]):
    """An oracle that decides a state together with all that can be reached from it."""

    def __init__(self, model: Model[G]) -> None:
        self._model = model

    @abstractmethod
    def look_up(self, state: G) -> Fate | None:
        """A state's fate, if it is decided already."""

    @abstractmethod
    def decide(self, state: G) -> Fate:
        """Decide a state that is not decided yet."""

    def probe(self, state: G, target: int) -> Bounds:
        return _exactly(self.look_up(state) or self.decide(state))

    def known(self, state: G) -> Bounds:
        return _exactly(fate) if (fate := self.look_up(state)) else Bounds()

    def distance(self, state: G) -> int | None:
        fate = self.look_up(state)
        return fate.distance if fate and fate.value else None

    def choices(self, state: G) -> list[Move]:
        return best_move(
            self._model, state, self.look_up(state) or self.decide(state), self.look_up
        )


def _exactly(fate: Fate) -> Bounds:
    return Bounds(int(fate.value), int(fate.value))
