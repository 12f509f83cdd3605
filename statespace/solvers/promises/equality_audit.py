"""Look for equal states with different futures, where `==` ignores a field that changes."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import islice
from time import process_time

from statespace.core.errors import InputError
from statespace.core.identity import identity
from statespace.core.introspection import attributes_of, compared_attributes
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import AnyState

MOST_STATES, MOST_MOVES, MOST_SECONDS = 20_000, 1_000, 0.2
QUIET_STATES = 30  # if no ignored field has changed in so many, it is taken for a constant


def audit_equality(model: Model[AnyState]) -> None:
    """Raise `InputError` if such a pair lies near the start. No search of the game can be right."""
    if model.trusted or not _ignored(model.start):
        return
    clash = None
    with suppress(Exception):  # the search reports an error of the rules, if it meets the state
        clash = _first_clash(model)
    if clash:
        one, other = map(_ignored, clash)
        names = ", ".join(name for name in one if one[name] is not other.get(name))
        cause = f"two states are == to {one_line(clash[0])}, but have different futures"
        raise InputError(f"{cause}. Make == and hash look at {names}; `check` gives the moves.")


def _first_clash(model: Model[AnyState]) -> tuple[AnyState, AnyState] | None:
    first: dict[Hashable, tuple[AnyState, object]] = {}
    waiting, constants, has_changed = [model.start], _ignored(model.start), False
    end = process_time() + MOST_SECONDS
    for count, state in enumerate(islice(waiting, MOST_STATES)):
        has_changed |= any(v is not constants.get(n) for n, v in _ignored(state).items())
        if process_time() > end or (count >= QUIET_STATES and not has_changed):
            break
        is_goal = model.is_goal(state)
        children = [] if is_goal else [*map(state.apply, islice(state.moves(), MOST_MOVES))]
        future = is_goal, set(map(identity, children))
        earlier, its_future = first.setdefault(identity(state), (state, future))
        if its_future is future:
            waiting += children
        elif its_future != future:
            return earlier, state
    return None


def _ignored(state: object) -> dict[str, object]:
    """A name with an underscore before it is taken for a cache, or for a wrapper's own."""
    fields = {name: value for name, value in attributes_of(state).items() if name[0] != "_"}
    compared = compared_attributes(type(state)) if fields else ()
    if not compared or "__dict__" in compared:
        return {}
    return {name: value for name, value in fields.items() if name not in compared}
