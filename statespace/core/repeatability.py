"""Catch rules that roll dice. A search would take one roll for the only outcome."""

from contextlib import suppress
from random import Random
from time import monotonic
from weakref import WeakSet

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import S

STEPS, SECONDS = 60, 0.005
SUSPECT = {"random", "randint", "randrange", "choice", "choices", "shuffle", "integers", "secrets"}
WHEN_SUSPECT = 100  # times as long

_passed = WeakSet[type]()


def check_repeatable(model: Model[S]) -> None:
    """Make some moves twice. An exception is left for the search to meet, if it gets there."""
    if (kind := type(model.start)) in _passed:
        return
    codes = (getattr(member, "__code__", None) for member in vars(kind).values())
    effort = WHEN_SUSPECT if any(code and SUSPECT & {*code.co_names} for code in codes) else 1
    state, random, end, fault = model.start, Random(0), monotonic() + effort * SECONDS, ""
    phases: dict[type, S] = {}
    with suppress(Exception):
        for _ in range(effort * STEPS):
            if fault or monotonic() > end:
                break
            phases.setdefault(type(state), state)
            if not (moves := list(state.moves())):
                state = model.start
                continue
            place, move = state, random.choice(moves)
            state, twin = place.apply(move), place.apply(move)
            if _differ(state, twin):
                fault = f"the move {move} leads to {state} once, and then to {twin}"
            elif model.score and _differ(model.score(place, move), model.score(place, move)):
                fault = f"the move {move} does not always score the same"
            elif len(moves) != len(list(place.moves())):
                fault = "the moves are not always the same"
    for phase in (*phases.values(), state):
        model.check_phase(phase)
    if fault:
        advice = "If that is chance, make each random outcome a move, and give its odds()."
        raise InputError(one_line(f"in the state {place}, {fault}. {advice}"))
    _passed.add(kind)


def _differ(one: object, other: object) -> bool:
    """Objects that are compared by identity may well be the same position."""
    return one != other and repr(one) != repr(other) and " at 0x" not in repr(one)
