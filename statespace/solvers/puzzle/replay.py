"""Play a proposed route through the puzzle's own rules, whoever proposed it."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Generic, NamedTuple

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.identity import is_same
from statespace.core.model import Model
from statespace.core.protocols import Move, P

ILLEGAL_ROUTE = "the rules do not allow the route that they gave; run `check`."
NO_GOAL_AT_END = "the route that the rules gave ends in no goal; run `check`."


class Replay(NamedTuple, Generic[P]):
    """A legal route: its states, the moves between them, and what each move costs."""

    states: tuple[P, ...]
    moves: tuple[Move, ...]
    prices: tuple[float, ...]

    def after(self, moves: int) -> "Replay[P]":
        return Replay(self.states[moves:], self.moves[moves:], self.prices[moves:])


def replay(model: Model[P], path: Sequence[P]) -> Replay[P]:
    """Find the cheapest move from each state of a path to the next."""
    moves = []
    for state, child in pairwise(path):
        if not (ways := [move for move in state.moves() if is_same(state.apply(move), child)]):
            raise InputError(ILLEGAL_ROUTE)
        moves.append(min(ways, key=partial(model.price, state)))
    if not model.is_goal(path[-1]):
        raise InputError(NO_GOAL_AT_END)
    return priced(model, path, moves)


def priced(model: Model[P], path: Sequence[P], moves: Sequence[Move]) -> Replay[P]:
    return Replay(tuple(path), tuple(moves), tuple(map(model.price, path, moves)))


def replay_quick_route(
    model: Model[P], proposed: Iterable[Move], budget: Budget
) -> tuple[tuple[Move, ...], float]:
    """The moves of the puzzle's `quick_route`, and their cost. It is too long to keep states."""
    state, moves, cost = model.start, [], 0
    for move in proposed:
        budget.tick()
        if not any(is_same(move, legal) for legal in state.moves()):
            raise InputError(f"the quick route makes the illegal move {move}.")
        moves.append(move)
        state, cost = state.apply(move), cost + model.price(state, move)  # type: ignore[assignment]
    if not model.is_goal(state):
        raise InputError("the quick route ends in no goal.")
    return tuple(moves), cost
