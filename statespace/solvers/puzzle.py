"""Cheapest routes in puzzles."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Generic

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.packed_state import as_state
from statespace.core.protocols import P, ability, cost_of, estimate_of
from statespace.core.results import Route
from statespace.solvers.route_finder import RouteFinder

MOST_REMEMBERED = 10_000  # states on routes


class PuzzleSolver(Generic[P]):
    """Answers questions about one puzzle, remembering the routes that it has found.

    `value` and `best` raise `Stopped` at a limit; `solve` reports what it proved.
    """

    def __init__(self, start: P, *, engine: str = "auto", budget: Budget | None = None) -> None:
        start = as_state(start)
        if not ability(start, "solved"):
            raise InputError(f"{type(start).__name__} needs solved() to be a puzzle.")
        self._budget = budget or Budget()
        self._finder = RouteFinder(start, engine, self._budget)
        self._routes: dict[P, tuple[list[Any], int]] = {}  # a route through a state, and where
        self._obstacle = ability(start, "obstacle")

    def value(self, state: P) -> float | None:
        """The cost of a cheapest route, or None if there is none. A move costs 1 by default."""
        return self._finished(state).cost

    def best(self, state: P) -> Any:
        """The first move of a cheapest route, or None if there is none to make."""
        moves = self._finished(state).moves
        return moves[0] if moves else None

    def solve(self, state: P, *, quick: bool = False) -> Route[P]:
        """Find a cheapest route, or prove that there is none.

        With `quick`, take the puzzle's own `quick_route` instead, with a lower bound beside it.
        """
        state, budget, finder = as_state(state), self._budget, self._finder
        finder.lower, finder.running = 0, "theorem"
        answer: dict[str, Any] = {}
        with budget.question(), budget.attempt():
            if reason := self._obstacle(state) if self._obstacle else None:
                answer = {"solvable": False, "reason": reason}
            else:
                answer = self._quick(state) if quick else self._cheapest(state)
        return Route(
            **answer or {"solvable": None, "lower": finder.lower},
            engine=finder.running,
            visited=budget.visited,
            seconds=budget.elapsed,
            stopped=budget.stopped,
        )

    def _finished(self, state: P) -> Route[P]:
        route = self.solve(state)
        if route.stopped:
            raise route.stopped
        return route

    def _cheapest(self, state: P) -> dict[str, Any]:
        whole, at = self._routes.get(state, ([None], 0))
        if type(whole[at]) is type(state):  # named tuples of two classes can be equal
            self._finder.running = "memory"
        elif (found := self._finder.path(state)) is None:
            return {"solvable": False, "reason": "no reachable state is a goal"}
        else:
            if len(self._routes) > MOST_REMEMBERED:
                self._routes.clear()
            self._routes.update((passed, (found, at)) for at, passed in enumerate(found))
            whole, at = found, 0
        path = tuple(whole[at:])
        moves = tuple(_replay(whole[at:]))
        cost = sum(map(cost_of(state), path, moves))
        proof = {"cost": cost, "lower": cost, "optimal": True}
        return {"solvable": True, "moves": moves, "states": path, **proof}

    def _quick(self, start: P) -> dict[str, Any]:
        """The states are not kept: a quick route can be very long."""
        self._finder.running = "quick"
        route = ability(start, "quick_route")
        if not route or (found := route(start)) is None:
            raise InputError(
                "there is no quick method for this puzzle, or not for this shape of it."
            )
        state, moves, price, cost = start, tuple(found), cost_of(start), 0
        for move in moves:
            self._budget.tick()
            if move not in state.moves():
                raise InputError(f"the quick route makes the illegal move {move}.")
            state, cost = state.apply(move), cost + price(state, move)  # type: ignore[assignment]
        if not state.solved():
            raise InputError("the quick route ends in no goal.")
        lower = estimate_of(start)(start)
        proof = {"cost": cost, "lower": lower, "optimal": cost <= lower}
        return {"solvable": True, "moves": moves, **proof}


def _replay(path: list[P]) -> Iterator[Any]:
    """The moves along a path, each found again by the rules, whichever engine proposed it."""
    cost = cost_of(path[0])
    for state, child in pairwise(path):
        moves = [move for move in state.moves() if state.apply(move) == child]
        if not moves:
            raise InputError("the rules do not allow the route that they gave; run `ss check`.")
        yield min(moves, key=lambda move: cost(state, move))
    if not path[-1].solved():
        raise InputError("the route that the rules gave ends in no goal; run `ss check`.")
