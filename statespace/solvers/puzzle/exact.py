"""Cheapest routes in a puzzle without chance."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Generic

from attrs import evolve

from statespace.core.errors import InputError, Stopped
from statespace.core.identity import is_same
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.protocols import P
from statespace.core.results import Route
from statespace.core.trace import UNWATCHED, Visit
from statespace.core.values import exceeds
from statespace.engines.all_routes import RouteGraph
from statespace.engines.support.routes import finish
from statespace.engines.support.tablebase_entries import NO_ROUTE
from statespace.solvers.plan.route_counts import count_routes
from statespace.solvers.plan.routes import (
    NATIVE_BREADTH_FIRST,
    NATIVE_IDASTAR,
    ROUTES,
    Engine,
    may_never_end,
)
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.promises import Promises
from statespace.solvers.promises.route_audit import RouteAudit
from statespace.solvers.puzzle.confirmation import confirm_route
from statespace.solvers.puzzle.listing import route_graph
from statespace.solvers.puzzle.quick import QuickSearch
from statespace.solvers.puzzle.reachability import ReachabilityTest
from statespace.solvers.puzzle.replay import Replay, priced, replay
from statespace.solvers.tablebase import Tablebase

MOST_REMEMBERED = 10_000  # states on routes
NO_GOAL = "no reachable state is a goal"
PATIENCE = 5  # seconds
WITHOUT_SEARCH = "theorem", "memory", "quick"  # what a result may name in place of an engine


class ExactRouteFinder(Generic[P]):
    """Tries the puzzle's `obstacle`, a tablebase and the routes found so far, and then searches."""

    def __init__(self, task: Task, engine: str, table: Tablebase | None) -> None:
        self._budget, self._table, self._is_quick = task.budget, table, engine == "quick"
        self._engine = "auto" if engine in WITHOUT_SEARCH else engine
        ROUTES.check(task, self._engine)
        self._identity = task.model.identity(up_to_symmetry=False)
        self._promises, self._runner = Promises(task, self._forget), Runner[Engine](engine)
        # For each state on a route: that route, the state's place in it, and what it assumes.
        self._routes: dict[Hashable, tuple[Replay[P], int, tuple[str, ...]]] = {}
        self._lower: float = 0  # what the current search has proved
        self._lower_assumes: set[str] = set()
        self._answer: Route[P] | None = None  # kept, since a limit may stop what comes after it
        self._has_warned = False
        self._first_visit = 0  # of the search that answers, after any that were given up
        self.graph: RouteGraph[P] | None = None  # of all cheapest routes, if those were asked for

    def route(self, state: P, quick: bool, counts: bool, lists: bool = False) -> Route[P]:
        if (quick := quick or self._is_quick) and (counts or lists):
            raise InputError("shortest routes cannot be counted or listed with `quick`.")
        with self._budget.attempt():
            self._promises.keeping(
                lambda task: self._solve(task.from_state(state), quick, counts, lists)
            )
        route = self._answer or Route(
            solvable=None,
            lower=self._lower,
            assumes=self._lower_assumes,
            **self._budget.effort(self._runner.name),
        )
        route = evolve(route, **self._budget.effort(self._runner.name))
        visits = self._promises.task.trace.steps()
        return route if visits is None else _with_trace(route, visits)

    def _solve(self, task: Task, quick: bool, counts: bool, lists: bool) -> None:
        self._answer, self._lower, self._lower_assumes, self.graph = None, 0, set(), None
        with task.trace.kept():
            route = self._answer = self._ruled_out(task) or (
                self._quick(task)
                if quick
                else self._stored(task)
                or self._remembered(task)
                or (self._searched if counts or lists else self._searched_in_time)(task)
            )
        if counts:
            route = self._answer = self._counted(evolve(task, trace=UNWATCHED), route)
        if lists and route.states:
            table = self._table if self._runner.name == "tablebase" else None
            given = evolve(task, trace=UNWATCHED), self._engine, route, self._promises, table
            self.graph, assumes = route_graph(*given)
            self._answer = evolve(route, assumes=(*route.assumes, *assumes))

    def _forget(self) -> None:
        """The engine that was asked for may depend on the broken promise, so the plan chooses."""
        self._routes.clear()
        if self._table and self._promises.are_dropped(self._table.assumes):
            self._table = None
        self._engine, self._runner = "auto", Runner[Engine]("auto")
        ROUTES.check(self._promises.task, self._engine)

    def _ruled_out(self, task: Task) -> Route[P] | None:
        model, self._runner.name = task.model, "theorem"
        if not (model.obstacle and (reason := model.obstacle(model.start))):
            return None
        return self._confirmed(task, self._no_route(reason, ["obstacle"]))

    def _quick(self, task: Task) -> Route[P]:
        search, self._runner.name = QuickSearch(task), "quick"
        exact: list[Route[P]] = []

        def search_exactly(seconds: float) -> bool:
            try:
                with self._budget.trial(seconds=seconds):
                    exact.append(self._searched(task))
                    return True
            except Stopped as stop:
                if stop.reason != "memory":
                    raise
            finally:
                search.bound_by(self._lower, set(self._lower_assumes))
            self._runner.name = "quick"
            return False

        if route := self._some_route(task, search, partial(search.find, search_exactly)):
            return self._confirmed(task, route)
        return exact[0] if exact else self._searched(task)

    def _searched_in_time(self, task: Task) -> Route[P]:
        """If the time limit draws near, look for some route with the time that is left."""
        budget, search = self._budget, QuickSearch(task)
        if self._engine == "auto" and budget.seconds is not None and task.trace is UNWATCHED:
            seconds = budget.seconds_left - search.seconds_wanted
            with budget.trial(seconds=seconds, overtime=lambda: not search.is_possible):
                return self._searched(task)
            search.bound_by(self._lower, set(self._lower_assumes))
            if (route := self._some_route(task, search, search.improve)) and route.optimal:
                return self._confirmed(task, route)
        return self._searched(task)

    def _some_route(
        self, task: Task, search: QuickSearch, run: Callable[[], None]
    ) -> Route[P] | None:
        """The best route that `run` finds. It is the answer even if a limit cuts that short."""
        try:
            run()
        finally:
            self._lower, self._lower_assumes = search.lower, set(search.assumes)
            if search.moves is not None:
                audit = RouteAudit(task.model, search.assumes)
                audit.check_estimate(task.model.start, search.cost)
                if exceeds(search.lower, search.cost):
                    raise audit.unexplained(f"it ruled out a route of cost {search.cost}")
                self._answer = Route(
                    solvable=True,
                    moves=search.moves,
                    cost=search.cost,
                    lower=search.lower,
                    optimal=search.is_optimal,
                    assumes=search.assumes,
                    **self._budget.effort(self._runner.name),
                )
        return self._answer

    def _stored(self, task: Task) -> Route[P] | None:
        model = task.model
        if not (table := self._table.suiting(model) if self._table else None):
            return None
        if not (fate := table.look_up(model.start)):
            table.note_miss()
            return None
        self._runner.name = "tablebase"
        if fate == NO_ROUTE:
            return self._confirmed(task, self._no_route(NO_GOAL, table.assumes))
        found = priced(model, *table.route(model.start, fate))
        return self._confirmed(task, self._optimal(found, table.assumes))

    def _remembered(self, task: Task) -> Route[P] | None:
        """The rest of a cheapest route is a cheapest route too."""
        known = self._routes.get(self._identity(task.model.start))
        if not known or task.trace is not UNWATCHED:
            return None
        whole, at, assumes = known
        self._runner.name = "memory"
        return self._confirmed(task, self._optimal(whole.after(at), assumes))

    def _searched(self, task: Task) -> Route[P]:
        stages = ROUTES.stages(task, self._engine)
        path, assumes = self._runner.run(task, stages, partial(self._search, task))
        if self._runner.name == NATIVE_IDASTAR.name:  # it starts from earlier engines' bounds
            assumes |= self._lower_assumes
        if path is None:
            searched = self._budget.visited - self._first_visit
            return self._confirmed(
                task, evolve(self._no_route(NO_GOAL, assumes), searched=searched)
            )

        audit = self._audit(task, assumes)
        audit.check_states(path)
        found = replay(task.model, path)
        audit.check_route(path, found.prices)
        if self._lower_assumes and exceeds(self._lower, cost := sum(found.prices)):
            evidence = f"it ruled out a route of cost {cost} from the state {path[0]}"
            raise self._audit(task, self._lower_assumes).unexplained(evidence)
        route = self._confirmed(task, self._optimal(found, assumes))
        if len(self._routes) > MOST_REMEMBERED:
            self._routes.clear()
        for at, state in enumerate(path):
            self._routes[self._identity(state)] = found, at, route.assumes
        return route

    def _search(self, task: Task, engine: Engine) -> tuple[list[P] | None, set[str]]:
        """The path that an engine finds, if any, and the promises that it used."""
        budget, name = self._budget, self._runner.name
        assumes = ROUTES.assumes(task, name)
        trace, self._first_visit = self._audit(task, assumes).watching(task.trace), budget.visited
        is_unsure = self._engine in ("auto", "native") and may_never_end(task, name)
        test = ReachabilityTest(task) if is_unsure else None

        def keep(lower: float) -> bool:
            if name == NATIVE_BREADTH_FIRST.name and lower == 1:  # it may begin anew
                self._first_visit = budget.visited
            self._lower = max(self._lower, lower)
            budget.task, budget.fraction = f"No route is under {float(self._lower):g}", None
            return bool(test and test.rules_out())

        with budget.alarm(PATIENCE, partial(self._warn, task.model)):
            try:
                search = engine(evolve(task, trace=trace), self._lower)
                path = finish(search, until=keep)
            finally:
                if not ROUTES.is_native(task, name):  # it may have met a phase with more promises
                    assumes |= ROUTES.assumes(task, name)
                self._lower_assumes |= assumes
        if test and test.searched is not None:
            self._runner.name = NATIVE_BREADTH_FIRST.name
            self._first_visit = budget.visited - test.searched
            return None, ROUTES.assumes(test.task, NATIVE_BREADTH_FIRST.name)
        return path, assumes

    def _counted(self, task: Task, route: Route[P]) -> Route[P]:
        if not route.states:
            return evolve(route, routes=0)
        routes, assumes = count_routes(task, self._engine, route.states, route.cost or 0)
        if assumes and not routes:
            audit, found = self._audit(task, assumes), replay(task.model, route.states)
            audit.check_route(found.states, found.prices)
            raise audit.unexplained(f"it hid every cheapest route from the state {route.states[0]}")
        route = evolve(route, routes=routes, assumes=(*route.assumes, *assumes))
        return self._confirmed(task, route) if assumes else route

    def _confirmed(self, task: Task, route: Route[P]) -> Route[P]:
        """The same answer, but assuming nothing if a search without promises confirms it."""
        audit = self._audit(task, route.assumes)
        if route.assumes and self._promises.confirm(partial(confirm_route, route, audit)):
            return evolve(route, assumes=())
        return route

    def _audit(self, task: Task, names: Iterable[str]) -> RouteAudit[P]:
        return RouteAudit(task.model, {*names}, ROUTES.is_native(task, self._runner.name))

    def _optimal(self, found: Replay[P], assumes: Iterable[str]) -> Route[P]:
        cost = sum(found.prices)
        return Route(
            solvable=True,
            moves=found.moves,
            states=found.states,
            cost=cost,
            lower=cost,
            optimal=True,
            assumes=assumes,
            **self._budget.effort(self._runner.name),
        )

    def _no_route(self, reason: str, assumes: Iterable[str]) -> Route[P]:
        effort = self._budget.effort(self._runner.name)
        return Route(solvable=False, reason=reason, assumes=assumes, **effort)

    def _warn(self, model: Model[P]) -> None:
        if model.quick_route and not self._has_warned:
            self._has_warned = True
            text = "Proving a route shortest may take very long; it has at least"
            way_out = " `quick` gives a route at once, without that proof."
            note(
                f"{text} {float(self._lower):g} moves."
                + way_out * (model.quick_route(model.start) is not None)
            )


def _with_trace(route: Route[P], visits: tuple[Visit[P], ...]) -> Route[P]:
    """Some engines stop on seeing the goal, before it has its turn. It comes last all the same."""
    if route.states and not (visits and is_same(visits[-1].state, route.states[-1])):
        visits += (Visit(route.states[-1], route.cost, 0),)
    return evolve(route, trace=visits)
