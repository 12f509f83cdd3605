"""Routes for hints in a puzzle."""

from contextlib import suppress

from attrs import evolve

from cli.running.job import Job
from cli.running.solvers import puzzle_solver
from cli.verbs.play.turns import uninterrupted
from statespace import InputError, Route
from statespace.core.identity import Identity, identity
from statespace.core.position import Playable, Position


class Guide:
    def __init__(self, job: Job, start: Position) -> None:
        self.solver, self._model = puzzle_solver(job, start), start.model
        self._quick_routes: dict[Identity, Route[Playable]] = {}

    def route(self, state: Playable) -> Route[Playable]:
        """The shortest route if there is time for it; else a quick one, if there is any."""
        route = uninterrupted(self.solver.solve(state))
        if route.stopped and (route.moves or self._model.quick_route or self._quick_routes):
            with suppress(InputError):
                quick = self._quick_route(state, route if route.moves else None)
                return evolve(quick, lower=max(route.lower or 0, quick.lower or 0))
        return route

    def _quick_route(self, state: Playable, found: Route[Playable] | None) -> Route[Playable]:
        """Go on with the last one if it was followed. A new one each time could lead in circles."""
        route = self._quick_routes.get(identity(state))
        route = route or found or uninterrupted(self.solver.solve(state, quick=True))
        if route.moves and route.cost is not None:
            cost = route.cost - self._model.price(state, route.moves[0])
            rest = evolve(route, moves=route.moves[1:], cost=cost, lower=0)
            self._quick_routes = {
                identity(state): route,
                identity(state.apply(route.moves[0])): rest,
            }
        return route
