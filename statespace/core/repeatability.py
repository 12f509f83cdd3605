"""Catch rules that roll dice, or change a state. A search would trust their first answer."""

from contextlib import suppress
from itertools import islice, repeat
from time import monotonic
from weakref import WeakSet

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import Move, S
from statespace.core.random_walk import random_walks

STEPS, SECONDS = 60, 0.005
SUSPECT = {"random", "randint", "randrange", "choice", "choices", "shuffle", "integers", "secrets"}
WHEN_SUSPECT = 100  # times as long, if a method uses one of those names

_passed = WeakSet[type]()


def check_repeatable(model: Model[S]) -> None:
    """Make some moves twice. An exception is left for the search to meet, if it gets there."""
    if (kind := type(model.start)) in _passed:
        return
    codes = (getattr(member, "__code__", None) for member in vars(kind).values())
    effort = WHEN_SUSPECT if any(code and SUSPECT & {*code.co_names} for code in codes) else 1
    end, faults = monotonic() + effort * SECONDS, list[str]()
    phases: dict[type, S] = {}
    first_seen: list[tuple[S, tuple[int, int]]] = []
    changed: list[S] = []

    def apply_twice(state: S, move: Move) -> S:
        child = state.apply(move)
        _, (first_hash, _) = first_seen[-1]
        if hash(state) != first_hash:  # test now, since making the move again may undo the change
            changed.append(state)
        if fault := _difference(model, state, move, child):
            faults.append(f"in the state {state}, {fault}")
        return child

    with suppress(Exception):
        walks = random_walks(repeat(model.start), effort * STEPS, apply=apply_twice)
        for state in islice(walks, effort * STEPS):
            phases.setdefault(type(state), state)
            first_seen.append((state, _summary(state)))
            if faults or monotonic() > end:
                break
        changed += [state for state, summary in first_seen if summary != _summary(state)]
    for state in phases.values():
        model.like(state)  # which refuses an unfit phase now, rather than late in the search
    if changed and not (faults and effort > 1):  # if it uses `random`, blame that instead
        cause = f"the state {one_line(changed[0])} changes after it is made, or its moves do"
        advice = "Let apply copy each list, set or dict before it changes one, and change no global"
        raise InputError(f"{cause}. {advice}.")
    if faults:
        advice = "If that is chance, make each random outcome a move, and give its odds()."
        raise InputError(one_line(f"{faults[0]}. {advice}"))
    _passed.add(kind)


def _summary(state: S) -> tuple[int, int]:
    """What would show that a state has changed: its hash, and its number of moves."""
    return hash(state), len(list(state.moves()))


def _difference(model: Model[S], state: S, move: Move, child: S) -> str | None:
    """What comes out otherwise when the rules are asked again, if anything."""
    if _differ(child, twin := state.apply(move)):
        return f"the move {move} leads to {child} once, and then to {twin}"
    if model.score and _differ(model.outcome(state, move), model.outcome(state, move)):
        return f"the move {move} does not always score the same"
    if len(list(state.moves())) != len(list(state.moves())):
        return "the moves are not always the same"
    return None


def _differ(one: object, other: object) -> bool:
    """Objects that are compared by identity may well be the same position."""
    return one != other and repr(one) != repr(other) and " at 0x" not in repr(one)
