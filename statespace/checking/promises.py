"""Check a state's optional abilities against the truth, as far as an inspection can tell it."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from math import inf
from typing import Any, TypeVar

from attrs import evolve

from statespace.checking.inspection import Inspection
from statespace.core.errors import Cycle, InputError
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import AnyState
from statespace.core.results import Fault
from statespace.core.rules import AnyRules, PackedState, plain_data, state_of
from statespace.engines.dijkstra import costs_to_goals
from statespace.engines.minimax import Minimax
from statespace.engines.sprague_grundy import options_of, parts_of
from statespace.engines.support.exact_values import exact_values, wrongly_merged
from statespace.engines.support.expected_values import alike
from statespace.engines.support.graph import size
from statespace.engines.support.tablebase_entries import NO_ROUTE
from statespace.solvers.promises.grundy_audit import GrundyAudit

T = TypeVar("T")
Values = dict[int, float]  # by a state's number


SECONDS_FOR_CHANCE = SECONDS_FOR_PARTS = 5.0  # to work out expected values, or Grundy values
TAKEN_ON_TRUST = "oracle", "engines", "ladder"  # promises that no check here covers


def promise_faults(inspection: Inspection) -> Iterator[Fault]:
    model = inspection.model
    inspection.unchecked += [name for name in TAKEN_ON_TRUST if getattr(model, name)]
    yield from _wrong_count(inspection)
    if model.reversible:
        yield from _one_way_moves(inspection)
    try:
        within = _values_within(inspection)
    except InputError as problem:
        within = {}
        yield Fault("cycle", str(problem).rstrip("."), ())
    unsettled = _unsettled(inspection)
    values = {number: value for number, value in within.items() if number not in unsettled}
    # In a puzzle, a route within the inspected states is enough to refute some promises.
    costs = {n: cost for n, cost in within.items() if cost < inf and not model.odds}
    if model.score:
        if model.bounds:
            _note_gaps(inspection, "bounds", values)
        yield from _wrong_bounds(inspection, values, partial(_bounds, model))
        if model.parts and not model.odds:
            yield from _wrong_parts(inspection, values)
    if model.solved and not (model.score or model.odds):
        if model.estimate:
            _note_gaps(inspection, "estimate", values)
        yield from _wrong_estimates(inspection, costs, model.least_cost)
        yield from _wrong_obstacles(inspection, costs, values)
        yield from _wrong_goals(inspection)
        yield from _wrong_predecessors(inspection)
    if model.canonical:
        form = model.identity(up_to_symmetry=True)
        yield from _wrong_merges(inspection, values, form, "canonical")
    if model.packed:
        yield from _packed_promises(inspection, model.packed(model.start), values, costs)


def _packed_promises(
    inspection: Inspection, rules: AnyRules, values: Values, costs: Values
) -> Iterator[Fault]:
    data, pack = plain_data(rules.data), rules.pack
    if not pack:
        return  # `packing` reports that

    def on_words(rule: Callable[..., T]) -> Callable[[AnyState], T]:
        return lambda state: rule(data, pack(state))

    if rules.bounds and rules.score:
        _note_gaps(inspection, "bounds", values)
        yield from _wrong_bounds(inspection, values, on_words(rules.bounds))
    for name, form in ("key", rules.key), ("canonical", rules.canonical):
        if form:
            yield from _wrong_merges(inspection, values, on_words(form), name)
    if rules.reversible:
        yield from _one_way_moves(inspection)
    if rules.estimate and rules.solved and not rules.odds:
        kind = type(state_of(rules))
        estimate = Model[PackedState].of(rules).least_cost
        _note_gaps(inspection, "estimate", values)
        yield from _wrong_estimates(inspection, costs, lambda state: estimate(kind(pack(state))))
    if rules.shortcuts and rules.score and not rules.odds:
        yield from _wrong_shortcuts(inspection, rules, values)


def _values_within(inspection: Inspection) -> Values:
    """The values that the states would have if the game ended where the inspection does."""
    model = inspection.model
    if (model.score or model.solved) and (inspection.complete or not model.odds):
        with inspection.budget.trial(seconds=SECONDS_FOR_CHANCE if model.odds else inf):
            return exact_values(inspection.explorer)
    return {}


def _unsettled(inspection: Inspection) -> set[int]:
    """The states from which play can leave the inspection, so that their values are unknown."""
    if inspection.complete:
        return set()
    graph = inspection.explorer.graph
    is_outside = [float(number not in inspection.links) for number in range(size(graph))]
    graph = graph._replace(points=[0.0] * len(graph.links), payoffs=is_outside)
    ways_out = costs_to_goals(graph, inspection.budget)
    return {number for number, way_out in enumerate(ways_out) if way_out != NO_ROUTE}


def _note_gaps(inspection: Inspection, promise: str, values: Values) -> None:
    if missing := len(inspection.states) - len(values):
        states = f"{missing:,} of the {len(inspection.states):,} states"
        inspection.unchecked.append(f"{promise}, in {states}, whose values were not found")


def _wrong_count(inspection: Inspection) -> Iterator[Fault]:
    with inspection.guard(0):
        said, found = inspection.model.size, len(inspection.states)
    if said is None:
        return
    if said < found or (said > found and inspection.complete):
        yield Fault("reachable", f"reachable() gives {said:,}, but {found:,} states were found", ())
    elif not inspection.complete:
        inspection.unchecked.append("reachable, since not all states were counted")


def _one_way_moves(inspection: Inspection) -> Iterator[Fault]:
    for number, links in inspection.links.items():
        for move, child in links:
            if child in inspection.links and number not in (
                back for _, back in inspection.links[child]
            ):
                message = "moves are said to be reversible, but no move takes the last one back"
                yield inspection.fault("reversible", message, number, move)
                return


def _bounds(model: Model[AnyState], state: AnyState) -> tuple[float, float]:
    """As the game gives them. `Model.limits` would round them."""
    model.limits(state)  # refuses what is no pair of numbers
    bounds = model.like(state).bounds
    return bounds(state) if bounds else (-inf, inf)


def _wrong_bounds(
    inspection: Inspection, values: Values, bounds: Callable[[AnyState], tuple[float, float]]
) -> Iterator[Fault]:
    for number, value in values.items():
        with inspection.guard(number):
            lower, upper = bounds(inspection.states[number])
        if not (lower <= value <= upper or alike(value, lower) or alike(value, upper)):
            message = f"the bounds are {lower} and {upper}, but the value is {_shown(value)}"
            yield inspection.fault("bounds", message, number)
            return


def _wrong_parts(inspection: Inspection, values: Values) -> list[Fault]:
    """Late states first: they are the smallest, and show the cause."""
    model: Model[Any] = inspection.model
    audit, checked = GrundyAudit(model, inspection.budget), Values()
    with inspection.budget.trial(seconds=SECONDS_FOR_PARTS):
        for number in sorted(inspection.links, key=lambda number: (number not in values, -number)):
            inspection.budget.tick(0)
            with inspection.guard(number), inspection.budget.outside_trials():
                try:
                    if number in values:
                        audit.check_state(inspection.states[number])
                        checked[number] = values[number]
                    else:  # its value is out of reach, but not whether it is fit for a sum
                        parts_of(model, inspection.states[number])
                        options_of(model, inspection.states[number])
                except BrokenPromise as broken:
                    message = f"{broken.names[0]} is wrong: {broken.evidence}"
                    return [inspection.fault(broken.names[0], message, number)]
    _note_gaps(inspection, "parts", checked)
    return []


def _wrong_estimates(
    inspection: Inspection, distances: Values, estimate: Callable[[AnyState], float]
) -> Iterator[Fault]:
    for number, distance in distances.items():
        with inspection.guard(number):
            guess = estimate(inspection.states[number])
        if guess > distance + 1e-9 * max(1, distance):
            message = f"the estimate is too high: {guess}, where a goal is {distance} away"
            yield inspection.fault("estimate", message, number)
            return


def _wrong_obstacles(inspection: Inspection, costs: Values, values: Values) -> Iterator[Fault]:
    if inspection.model.obstacle:
        _note_gaps(inspection, "obstacle", values | costs)
    for number, cost in costs.items():
        with inspection.guard(number):
            obstacle = inspection.model.like(state := inspection.states[number]).obstacle
            reason = obstacle and obstacle(state)
        if reason:
            message = f'obstacle() says "{reason}", but a goal is {cost} away'
            yield inspection.fault("obstacle", message, number)
            return


def _wrong_goals(inspection: Inspection) -> Iterator[Fault]:
    model, key = inspection.model, inspection.explorer.key
    if not model.goals:
        return
    with inspection.guard(0):
        listed = {key(goal): model.is_goal(goal) for goal in model.goals(inspection.start)}
    for number, state in enumerate(inspection.states):
        if model.is_goal(state) != (key(state) in listed):
            yield inspection.fault("goals", "solved() and goals() disagree on this state", number)
            return
    if not all(listed.values()):
        yield Fault("goals", "goals() lists a state that is not solved", ())


def _wrong_predecessors(inspection: Inspection) -> Iterator[Fault]:
    model, states, key = inspection.model, inspection.states, inspection.explorer.key
    if not model.predecessors:
        return
    for number, links in inspection.links.items():
        for move, child in links:
            with inspection.guard(number, move):
                before = model.like(states[child]).predecessors or model.predecessors
                is_missing = key(states[number]) not in map(key, before(states[child]))
            if is_missing:
                message = "predecessors() leaves out the state before the last move"
                yield inspection.fault("predecessors", message, number, move)
                return


def _wrong_merges(
    inspection: Inspection, values: Values, form: Callable[[AnyState], Hashable], kind: str
) -> Iterator[Fault]:
    _note_gaps(inspection, kind, values)
    forms: dict[int, Hashable] = {}
    for number in values:
        with inspection.guard(number):
            hash(forms.setdefault(number, form(inspection.states[number])))
    if pair := wrongly_merged(values, forms):
        earlier, number = pair
        message = (
            f"{kind} merges this state, of value {_shown(values[number])}, "
            f"with {inspection.way_to(earlier)}, of value {_shown(values[earlier])}"
        )
        yield inspection.fault(kind, message, number)


def _shown(value: float) -> float:
    return round(value, 7) if isinstance(value, float) else value


def _wrong_shortcuts(inspection: Inspection, rules: AnyRules, values: Values) -> Iterator[Fault]:
    assert rules.pack and rules.shortcuts
    short = state_of(evolve(rules, moves=rules.shortcuts, bounds=None, name=None))
    _note_gaps(inspection, "shortcuts", values)
    oracle = Minimax(Model.of(short), inspection.budget)
    for number, value in reversed(values.items()):  # late states first: they show the cause
        with inspection.guard(number):
            state = type(short)(rules.pack(inspection.states[number]))
            try:
                oracle.probe(state, int(value))
                found = oracle.probe(state, int(value) + 1)
            except Cycle:
                inspection.unchecked.append("shortcuts, in a game with cycles")
                return
        if found != (value, value):
            message = f"the shortcuts do not keep the value, which is {value}"
            yield inspection.fault("shortcuts", message, number)
            return
