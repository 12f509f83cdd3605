"""Solving a puzzle by hand."""

from contextlib import suppress
from math import ceil

from attrs import evolve

from cli.job import Job
from cli.output import say
from cli.play.board import arrow_moves
from cli.play.turns import Play, uninterrupted
from cli.position import Playable, Position
from cli.wording import counted, price_text, route_text
from statespace import InputError, Move, PuzzleSolver, Route


class PuzzlePlay(Play):
    def __init__(self, job: Job, start: Position) -> None:
        super().__init__(start)
        self._solver = PuzzleSolver(start.state, engine=job.engine, budget=job.budget)
        self._has_costs = bool(start.model.cost)
        self._quick_routes: dict[Playable, Route[Playable]] = {}

    def over(self) -> bool:
        return bool(self.position.state.solved())

    def arrows(self) -> dict[str, Move]:
        return arrow_moves(self.position)

    def status(self) -> str:
        return f"Moves: {len(self.history)}."

    def hint(self) -> str:
        route = self._route(self.position)
        if not route.moves:
            return self._no_route(route)
        return f"Hint: {route.moves[0]}. {self._length(route)}."

    def solution(self) -> str:
        route = self._route(self.position)
        if not route.moves:
            return self._no_route(route)
        moves = [str(move) for move in route.moves]
        separator = "\n" if any(" " in move for move in moves) else " "
        return f"{self._length(route)}:{separator}{separator.join(moves)}"

    def conclude(self) -> None:
        say(f"Solved in {counted(len(self.history), 'move')}.")
        if self.history:
            say(self._comparison(self._route(self.history[0])))

    def _route(self, position: Position) -> Route[Playable]:
        """The shortest route if there is time for it; else a quick one, if the puzzle has that."""
        route = uninterrupted(self._solver.solve(position.state))
        if route.stopped and position.model.quick_route:
            with suppress(InputError):
                quick = self._quick_route(position.state)
                return evolve(quick, lower=max(route.lower or 0, quick.lower or 0))
        return route

    def _quick_route(self, state: Playable) -> Route[Playable]:
        """Go on with the last one if it was followed. A new one each time could lead in circles."""
        route = self._quick_routes.get(state) or uninterrupted(
            self._solver.solve(state, quick=True)
        )
        if route.moves and route.cost is not None:
            cost = route.cost - self.position.model.price(state, route.moves[0])
            rest = evolve(route, moves=route.moves[1:], cost=cost, lower=0)
            self._quick_routes = {state: route, state.apply(route.moves[0]): rest}
        return route

    def _length(self, route: Route[Playable]) -> str:
        return route_text(route, self._has_costs, " from here")

    def _no_route(self, route: Route[Playable]) -> str:
        if route.solvable is False:
            return f"Unreachable from here: {route.reason}."
        least = price_text(route.lower or int(not self._has_costs), self._has_costs, "at least ")
        return f"No route was found: {route.stopped}. It {least}."

    def _comparison(self, route: Route[Playable]) -> str:
        if self._has_costs:
            return f"{route_text(route, True)}." if route.moves else self._no_route(route)
        played = len(self.history)  # the player's route is one too, so it bounds the optimum
        most = min(played, route.length or played)
        least = most if route.optimal else ceil(route.lower or 1)
        if least == played:
            return "That is the shortest route."
        if least == most:
            return f"The shortest route takes {counted(most, 'move')}."
        return f"The shortest route was not proved; it takes from {least} to {most} moves."
