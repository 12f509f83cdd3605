"""Hold a state's optional abilities against the truth, as far as a survey can tell it."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from math import inf
from typing import Any

from attrs import evolve

from statespace.checking.chance import expected_values
from statespace.checking.survey import Survey
from statespace.core.errors import Cycle, InputError
from statespace.core.model import Model
from statespace.core.protocols import AnyState
from statespace.core.results import Fault
from statespace.core.rules import AnyRules, plain_data, state_of
from statespace.core.values import worth
from statespace.engines.dijkstra import distances_to
from statespace.engines.minimax import Minimax
from statespace.engines.retrograde import Retrograde

Values = dict[int, float]  # by a state's number


def promise_faults(survey: Survey) -> Iterator[Fault]:
    model = survey.model
    values: Values = {}
    if model.reversible:
        yield from _one_way_moves(survey)
    if model.score:
        try:
            values = expected_values(survey) if model.odds else _values(survey)
        except InputError as problem:
            yield Fault("cycle", str(problem).rstrip("."), ())
        yield from _wrong_bounds(survey, values, partial(_bounds, model))
    elif model.solved and model.odds:
        values = expected_values(survey)
    elif model.solved:
        distances = _distances(survey)
        yield from _wrong_estimates(survey, distances, model.least_cost)
        yield from _wrong_ways_back(survey)
        if survey.complete:
            values = {number: distances.get(number, inf) for number in survey.links}
    if model.canonical:
        yield from _wrong_merges(survey, values, model.identity(up_to_symmetry=True), "canonical")
    if model.packed:
        yield from _packed_promises(survey, model.packed(model.start), values)


def _packed_promises(survey: Survey, rules: AnyRules, values: Values) -> Iterator[Fault]:
    data, pack = plain_data(rules.data), rules.pack
    if not pack:
        return  # `packing` reports that
    if bounds := rules.bounds:
        yield from _wrong_bounds(survey, values, lambda state: bounds(data, pack(state)))
    if key := rules.key:
        yield from _wrong_merges(survey, values, lambda state: key(data, pack(state)), "key")
    if rules.estimate and rules.solved:
        kind: Any = type(state_of(rules))
        yield from _wrong_estimates(survey, _distances(survey), lambda s: kind(pack(s)).estimate())
    if rules.shortcuts and rules.score and not rules.odds:
        yield from _wrong_shortcuts(survey, rules, values)


def _values(survey: Survey) -> Values:
    """The values that follow from the surveyed states alone, with no help from any ability."""
    states, payoff = survey.states, survey.model.final_value
    if survey.complete:
        oracle = Retrograde[Any](survey.model, survey.budget)
        return {number: oracle.probe(state, 0).lower for number, state in enumerate(states)}
    values: Values = {}
    outcome = survey.model.outcome
    for number in sorted(survey.links, reverse=True):  # most moves lead to later states
        if all(child in values for _, child in survey.links[number]):
            links = survey.links[number]
            each = [worth(*outcome(states[number], move), values[child]) for move, child in links]
            values[number] = max(each) if each else payoff(states[number])
    return dict(sorted(values.items()))


def _distances(survey: Survey) -> Values:
    """The cost of the cheapest known route from each state. A cheaper one may lie outside."""
    states, cost, steps = survey.states, survey.model.price, []
    for number, links in survey.links.items():
        for move, child in links:
            with survey.guard(number, move):
                steps.append((number, child, cost(states[number], move)))
    goals = [number for number, state in enumerate(states) if survey.model.is_goal(state)]
    return dict(sorted(distances_to(goals, steps).items()))


def _one_way_moves(survey: Survey) -> Iterator[Fault]:
    for number, links in survey.links.items():
        for move, child in links:
            if child in survey.links and number not in (back for _, back in survey.links[child]):
                message = "moves are said to be reversible, but no move takes the last one back"
                yield survey.fault("reversible", message, number, move)
                return


def _bounds(model: Model[AnyState], state: AnyState) -> tuple[float, float]:
    """As the game gives them. `Model.limits` would round them."""
    bounds = model.like(state).bounds
    return bounds(state) if bounds else (-inf, inf)


def _wrong_bounds(
    survey: Survey, values: Values, bounds: Callable[[AnyState], tuple[float, float]]
) -> Iterator[Fault]:
    for number, value in values.items():
        with survey.guard(number):
            lower, upper = bounds(survey.states[number])
        if not lower <= value <= upper:
            message = f"the bounds are {lower} and {upper}, but the value is {value}"
            yield survey.fault("bounds", message, number)
            return


def _wrong_estimates(
    survey: Survey, distances: Values, estimate: Callable[[AnyState], float]
) -> Iterator[Fault]:
    for number, distance in distances.items():
        with survey.guard(number):
            guess = estimate(survey.states[number])
        if guess > distance + 1e-9 * max(1, distance):
            message = f"the estimate is too high: {guess}, where a goal is {distance} away"
            yield survey.fault("estimate", message, number)
            return


def _wrong_ways_back(survey: Survey) -> Iterator[Fault]:
    """What bidirectional search relies on."""
    states, model = survey.states, survey.model
    if model.goals:
        with survey.guard(0):
            listed = set(model.goals(survey.start))
        for number, state in enumerate(states):
            if model.is_goal(state) != (state in listed):
                yield survey.fault("goals", "solved() and goals() disagree on this state", number)
                break
    if model.predecessors:
        for number, links in survey.links.items():
            for move, child in links:
                with survey.guard(number, move):
                    before = model.like(states[child]).predecessors or model.predecessors
                    is_missing = states[number] not in before(states[child])
                if is_missing:
                    message = "predecessors() leaves out the state before the last move"
                    yield survey.fault("predecessors", message, number, move)
                    return


def _wrong_merges(
    survey: Survey, values: Values, form: Callable[[AnyState], Hashable], kind: str
) -> Iterator[Fault]:
    first: dict[Hashable, int] = {}
    for number, value in values.items():
        with survey.guard(number):
            twin = first.setdefault(form(survey.states[number]), number)
        if values[twin] != value and not (survey.model.odds and abs(values[twin] - value) < 1e-6):
            message = (
                f"{kind} merges this state, of value {value}, "
                f"with {survey.way_to(twin)}, of value {values[twin]}"
            )
            yield survey.fault(kind, message, number)
            return


def _wrong_shortcuts(survey: Survey, rules: AnyRules, values: Values) -> Iterator[Fault]:
    assert rules.pack and rules.shortcuts
    short = state_of(evolve(rules, moves=rules.shortcuts, bounds=None, name=None))
    oracle = Minimax(Model.of(short), survey.budget)
    for number, value in reversed(values.items()):  # late states first: they show the cause
        with survey.guard(number):
            state = type(short)(rules.pack(survey.states[number]))
            try:
                oracle.probe(state, int(value))
                found = oracle.probe(state, int(value) + 1)
            except Cycle:
                return
        if found != (value, value):
            message = f"the shortcuts do not keep the value, which is {value}"
            yield survey.fault("shortcuts", message, number)
            return
