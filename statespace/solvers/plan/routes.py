"""The engines for puzzles. Each takes a state and a proved lower bound, and gives a search."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import inf
from typing import Any

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.rules import AnyRules, PackedState
from statespace.core.trace import Trace
from statespace.engines.astar import astar
from statespace.engines.bidirectional import bidirectional
from statespace.engines.breadth_first import breadth_first
from statespace.engines.idastar import idastar
from statespace.solvers.plan.derived_routes import (
    DERIVED_ASTAR,
    DERIVED_IDASTAR,
    Search,
    derived_stages,
)
from statespace.solvers.plan.derived_routes import Engine as Engine
from statespace.solvers.plan.rows import (
    PLAIN_VISITS,
    EngineRow,
    Question,
    Reliance,
    Stage,
    Task,
    plain_stage,
    promised_by_model,
    promised_by_rules,
)
from statespace.solvers.plan.translation import load_numba

FITS_FROM_BOTH_ENDS = 10**11  # reachable states; beyond this, IDA* is faster
PLAIN_ESTIMATES = PLAIN_VISITS // 8  # a visit that estimates its children takes that much longer
BLIND_VISITS = 5_000_000  # before the estimates of a `ladder` are prepared, if the size is unknown
EASY_VISITS = 1_000_000


def refuses_costs(task: Task) -> str | None:
    return "cannot weigh moves by their cost; use astar" if task.model.cost else None


def _goes_back(model: Model[Any]) -> bool:
    return bool(model.goals and (model.predecessors or model.reversible))


def _with_way_back(task: Task) -> Task:
    """Nothing is derived for a class that has its own, so that a small job need not wait."""
    return task if _goes_back(task.model) else task.with_ways_back()


def _has_no_way_back(task: Task) -> str | None:
    if _goes_back(_with_way_back(task).model):
        return None
    return "needs goals(), and predecessors() or reversible"


def _is_one_way(task: Task) -> str | None:
    model = task.with_ways_back().model
    return None if model.goals and model.reversible else "needs goals() and reversible"


def _plain(search: Callable[[Model[Any], Budget, Trace], Search]) -> Callable[[Task], Engine]:
    return lambda _: lambda task, lower: search(task.model, task.budget, task.trace)


def _bidirectional(task: Task, lower: float) -> Search:
    return bidirectional(_with_way_back(task).model, task.budget, task.trace)


def _ways_back(task: Task) -> list[str]:
    task = _with_way_back(task)
    is_promised = not (task.model.predecessors or "reversible" in task.model.proved)
    return [*promised_by_model("goals", "predecessors")(task), *["reversible"] * is_promised]


def _reverses(*rules: str) -> Reliance:
    """For a compiled engine that goes back from the goals by the moves themselves."""

    def reliance(task: Task) -> list[str]:
        proved = task.with_ways_back().model.proved
        promised = (name for name in ("goals", "reversible") if name not in proved)
        return [*promised, *promised_by_rules(*rules)(task)]

    return reliance


def _packed_goals(task: Task, rules: AnyRules) -> list[Words]:
    model = task.with_ways_back().model
    assert rules.pack and model.goals
    return list(dict.fromkeys(map(rules.pack, model.goals(model.start))))


def _guides(task: Task) -> Iterable[str]:
    """What compiled IDA* goes by. A ladder is a series of estimates."""
    return ["estimate"] if task.model.ladder else promised_by_rules("estimate", "shortcuts")(task)


def _shortest_route(task: Task, lower: float) -> Search:
    from statespace.native.breadth_first import shortest_route

    return shortest_route(task.model.start, task.rules(), task.budget)


def _from_both_ends(task: Task, lower: float) -> Search:
    from statespace.native.bidirectional import route_from_both_ends

    rules = task.rules()
    return route_from_both_ends(rules, _packed_goals(task, rules), task.budget)


def _native_astar(task: Task, lower: float) -> Search:
    from statespace.native.astar import cheapest_route

    return cheapest_route(task.rules(), task.budget)


def _native_idastar(rules: AnyRules | None, task: Task) -> Engine:
    from statespace.native.idastar import NativeIdaStar

    engine = NativeIdaStar(rules or task.rules(), task.budget)
    return lambda task, lower: engine.route(task.model.start, int(lower))


def _with_perimeter(task: Task) -> Engine:
    from statespace.native.idastar import NativeIdaStar

    rules = task.rules()
    engine = NativeIdaStar(rules, task.budget, _packed_goals(task, rules))
    return lambda task, lower: engine.route(task.model.start)


def _perimeter_basis(task: Task) -> object:
    """Another start may have other goals, or other data in its packed rules."""
    if task.model.packed and not isinstance(task.model.start, PackedState):
        return task.model.start
    return frozenset(_packed_goals(task, task.rules()))


def _ladder_stages(task: Task) -> Iterator[Stage[Engine]]:
    """IDA* with ever stronger estimates, if the puzzle has such a ladder."""
    model = task.model
    load_numba(task.budget)  # before a ladder does so on the clock
    for rules, visits in model.ladder(model.start, task.budget) if model.ladder else [(None, inf)]:
        row = EngineRow("native-idastar", partial(_native_idastar, rules), is_native=True)
        yield Stage(row, visits, id(rules) if rules else task, min(visits, EASY_VISITS))


BREADTH_FIRST = EngineRow("breadth-first", _plain(breadth_first), (refuses_costs,))
BIDIRECTIONAL = EngineRow[Engine](
    "bidirectional", lambda _: _bidirectional, (_has_no_way_back,), assumes=_ways_back
)
ASTAR = EngineRow("astar", _plain(astar), assumes=promised_by_model("estimate"))
IDASTAR = EngineRow("idastar", _plain(idastar), assumes=promised_by_model("estimate"))
NATIVE_BREADTH_FIRST = EngineRow[Engine](
    "native-breadth-first",
    lambda _: _shortest_route,
    (refuses_costs,),
    assumes=promised_by_rules("canonical"),
    is_native=True,
)
NATIVE_BIDIRECTIONAL = EngineRow[Engine](
    "native-bidirectional",
    lambda _: _from_both_ends,
    (_is_one_way,),
    assumes=_reverses(),
    is_native=True,
)
NATIVE_ASTAR = EngineRow[Engine](
    "native-astar", lambda _: _native_astar, assumes=promised_by_rules("estimate"), is_native=True
)
NATIVE_IDASTAR = EngineRow(
    "native-idastar",
    partial(_native_idastar, None),
    steps=_ladder_stages,
    assumes=_guides,
    is_native=True,
)
NATIVE_PERIMETER = EngineRow(
    "native-perimeter",
    _with_perimeter,
    (_is_one_way, refuses_costs),
    assumes=_reverses("estimate"),
    is_native=True,
    built_from=_perimeter_basis,
)
ROWS = (
    *(BREADTH_FIRST, BIDIRECTIONAL, ASTAR, IDASTAR),
    *(NATIVE_BREADTH_FIRST, NATIVE_BIDIRECTIONAL, NATIVE_ASTAR, NATIVE_IDASTAR),
    *(NATIVE_PERIMETER, DERIVED_IDASTAR, DERIVED_ASTAR),
)


def _is_vast(model: Model[Any]) -> bool:
    return bool(model.estimate) and (model.size or 0) > FITS_FROM_BOTH_ENDS


def may_never_end(task: Task, engine: str) -> bool:
    """Whether an engine keeps no states, although they may be few enough to go through."""
    depth_first = NATIVE_IDASTAR.name, NATIVE_PERIMETER.name, DERIVED_IDASTAR.name
    return engine in depth_first and not _is_vast(task.model)


def _in_python(task: Task) -> EngineRow[Engine]:
    model = task.model
    if _is_vast(model) and not model.cost:
        return IDASTAR  # it finds the same route as the native one that may take over
    if _goes_back(model) and (model.size is not None or not model.estimate):
        return BIDIRECTIONAL
    return ASTAR if model.estimate or model.cost else BREADTH_FIRST


def _compiled_form(task: Task) -> EngineRow[Engine]:
    """The compiled engine that finds the same route as the plain one."""
    row = next(row for row in ROWS if row.name == f"native-{_in_python(task).name}")
    if not row.refusal(task):
        return row
    return NATIVE_ASTAR if task.model.cost or task.model.estimate else NATIVE_BREADTH_FIRST


def _order(task: Task) -> Iterator[Stage[Engine]]:
    row = _in_python(task)
    yield plain_stage(row, task, PLAIN_ESTIMATES if row is IDASTAR else PLAIN_VISITS)
    if not task.model.packed:
        # The stages that its `steps` give would ignore the limit of a trial.
        usual = evolve(_compiled_form(task), steps=None)
        yield from derived_stages(task, usual, NATIVE_BIDIRECTIONAL)
    yield from _native_order(task)


def _native_order(task: Task) -> Iterator[Stage[Engine]]:
    """The plain engine's compiled form; and if memory runs out, those that keep no states."""
    model, row = task.model, _compiled_form(task)
    has_perimeter = bool(model.goals and model.reversible) and not (model.cost or model.ladder)
    if row is not NATIVE_IDASTAR:
        visits = BLIND_VISITS if model.ladder and model.size is None else inf
        goes_on = bool(model.estimate) or has_perimeter
        yield Stage(row, visits, least_visits=visits, next_needs_less_memory=goes_on)
        if has_perimeter:
            yield Stage(NATIVE_PERIMETER, next_needs_less_memory=bool(model.estimate))
    yield Stage(NATIVE_IDASTAR)


ROUTES = Question(lambda _: ROWS, _order, _native_order, _in_python)
"""What is the cheapest way to a goal?"""
