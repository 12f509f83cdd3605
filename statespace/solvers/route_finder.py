"""Choose an engine for a puzzle, and change to a stronger one when the search grows."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from typing import Any, NamedTuple

from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.notes import note
from statespace.core.protocols import ability, reachable_of
from statespace.core.rules import Rules
from statespace.engines.astar import astar
from statespace.engines.bidirectional import bidirectional, can_search_backwards
from statespace.engines.breadth_first import breadth_first
from statespace.engines.idastar import idastar
from statespace.engines.routes import RouteSearch
from statespace.solvers.choosing import PLAIN_VISITS, check_engine, native, or_in_python

PLAIN: dict[str, Callable[[Any, Budget], RouteSearch[Any]]] = {
    "breadth-first": breadth_first,
    "bidirectional": bidirectional,
    "astar": astar,
    "idastar": idastar,
}
ENGINES = ("auto", *PLAIN, "native", "native-idastar")

FITS_FROM_BOTH_ENDS = 10**11  # reachable states; beyond this, IDA* is faster
PLAIN_ESTIMATES = PLAIN_VISITS // 8  # a visit that estimates its children takes that much longer
BLIND_VISITS = 5_000_000  # before an estimate is put to use, where the size is unknown
EASY_VISITS = 1_000_000
PATIENCE = 5  # seconds


class Stage(NamedTuple):
    """A search, and how many visits it gets in all, over the questions that a finder is asked."""

    name: str
    search: Callable[[], RouteSearch[Any]]
    visits: float = inf
    account: object = None
    least_visits: float = 0  # in each question, so that an easy one never waits for the next stage
    has_frugal_heir: bool = False  # whether the next stage can go on if memory runs out


class RouteFinder:
    """`running` names the engine at work, and `lower` is the bound that has been proved."""

    def __init__(self, start: Any, engine: str, budget: Budget) -> None:
        check_engine(engine, ENGINES, start)
        if engine == "bidirectional" and not can_search_backwards(start):
            raise InputError(
                "bidirectional search needs goals(), and predecessors() or reversible."
            )
        if engine in ("breadth-first", "native") and ability(start, "cost"):
            raise InputError(f"the {engine} engine cannot weigh moves by their cost; use astar.")
        self._engine, self._budget = engine, budget
        self._spent: Counter[object] = Counter()
        self._idastar: tuple[Rules[Any, Any], Any] | None = None
        self._has_warned = False
        self.running = engine
        self.lower: float = 0

    def path(self, state: Any) -> list[Any] | None:
        """The states of a cheapest route, or None if there is none."""
        budget, size = self._budget, reachable_of(state)
        plain = self._engine if self._engine in PLAIN else _plain_engine_for(state, size)
        in_python = Stage(plain, partial(PLAIN[plain], state, budget))
        with or_in_python():
            for stage in self._stages(state, size, in_python):
                allowance = max(stage.visits - self._spent[stage.account], stage.least_visits)
                try:
                    if allowance > 0:
                        with budget.trial(visits=allowance):
                            return self._run(stage, state)
                except Stopped as stop:
                    if not (stop.reason == "memory" and stage.has_frugal_heir):
                        raise
        return self._run(in_python, state)

    def _stages(self, state: Any, size: int | None, in_python: Stage) -> Iterator[Stage]:
        engine, budget = self._engine, self._budget
        if engine in PLAIN or not ability(state, "packed"):
            return
        if engine == "auto":
            if ability(state, "cost"):
                return
            visits = PLAIN_ESTIMATES if in_python.name == "idastar" else PLAIN_VISITS
            yield in_python._replace(visits=visits, account="plain")

        has_estimate = ability(state, "estimate") is not None
        if engine != "native-idastar" and not (has_estimate and _is_vast(size)):
            visits_each = BLIND_VISITS if has_estimate and size is None else inf
            blind = self._blind_stage(state)
            yield blind._replace(visits=visits_each, account=object(), has_frugal_heir=has_estimate)
        native("idastar", budget)  # before a ladder imports Numba on the clock
        ladder = ability(state, "ladder")
        for rules, allowed in ladder(state, budget) if ladder else [(state.packed(), inf)]:
            search = partial(self._deepen, rules, state)
            yield Stage("native-idastar", search, allowed, id(rules), min(allowed, EASY_VISITS))

    def _blind_stage(self, state: Any) -> Stage:
        """The best of the native searches that use no estimate."""
        budget, rules = self._budget, state.packed()
        module = native("breadth_first", budget)
        goals = list(state.goals()) if rules.reversible and ability(state, "goals") else []
        if len(goals) == 1:
            search = partial(module.route_from_both_ends, rules, rules.pack(goals[0]), budget)
            return Stage("native-bidirectional", search)
        return Stage("native-breadth-first", partial(module.shortest_route, rules, budget))

    def _deepen(self, rules: Rules[Any, Any], state: Any) -> RouteSearch[Any]:
        if not self._idastar or self._idastar[0] is not rules:
            self._idastar = (
                rules,
                native("idastar", self._budget).NativeIdaStar(rules, self._budget),
            )
        return self._idastar[1].route(state, int(self.lower))  # type: ignore[no-any-return]

    def _run(self, stage: Stage, state: Any) -> list[Any] | None:
        budget, before = self._budget, self._budget.visited
        self.running, search = stage.name, stage.search()
        try:
            with budget.alarm(PATIENCE, partial(self._warn, state)):
                while True:
                    self.lower = max(self.lower, next(search))
                    budget.task, budget.fraction = f"No route is under {self.lower:g}", None
        except StopIteration as end:
            path: list[Any] | None = end.value
            return path
        finally:
            if stage.visits < inf:
                self._spent[stage.account] += budget.visited - before

    def _warn(self, state: Any) -> None:
        if ability(state, "quick_route") and not self._has_warned:
            self._has_warned = True
            text = f"Proving a route shortest may take very long; it has at least {self.lower:g}"
            way_out = " --quick gives a route at once, without that proof."
            note(f"{text} moves." + way_out * (state.quick_route() is not None))


def _is_vast(size: int | None) -> bool:
    return size is not None and size > FITS_FROM_BOTH_ENDS


def _plain_engine_for(state: object, size: int | None) -> str:
    has_estimate, has_costs = ability(state, "estimate"), ability(state, "cost")
    if has_estimate and _is_vast(size) and not has_costs:
        return "idastar"  # it finds the same route as the native one that may take over
    if can_search_backwards(state) and (size is not None or not has_estimate):
        return "bidirectional"
    return "astar" if has_estimate or has_costs else "breadth-first"
