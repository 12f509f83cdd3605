"""The positions and moves of rules that are separate from their states, as a textbook has them."""

from collections.abc import Hashable, Iterable
from functools import partial
from inspect import getattr_static
from types import FunctionType, MethodType
from typing import NamedTuple, Self

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Function,
    WrappedMove,
    member,
    sampled,
    shown,
    text_of,
    unwrapped,
    wrapping,
)
from statespace.core.adapters.object_graph import ObjectGraph, complete, is_value
from statespace.core.adapters.object_tree import Storage, storage_for
from statespace.core.adapters.usage import usage_of

INITIAL = "initial initial_state"
LENGTH, COUNT = 30, 90  # of a sampling walk, and of all


class Positions(NamedTuple):
    base: Foreign  # a class of states with `moves` and `apply`
    first_key: Hashable
    thaw: Function  # from a state's key to its position
    action_of: Function  # from a state, its position and a move to the user's action
    samples: list[Foreign]


def positions_of(
    owner: object,
    initial: Foreign,
    actions: Function,
    result: Function,
    is_end: Function,
    others: Iterable[object],
    show: Function | None = None,
) -> Positions:
    """`others` are the remaining rules. A position that can serve as a key is used as it is."""
    (freeze, thaw, obstacle), samples = _storage(initial, actions, result, is_end, others)
    are_keys = thaw is _as_it_is
    seen = [action for sample in samples[:-1] for action in actions(sample)]  # the last may fail
    are_bare = are_keys and all(action is not None and is_value(action, ()) for action in seen)
    wrap, methods = wrapping(seen), _methods_of(owner)

    def action_of(state: Adapted, position: Foreign, move: Foreign) -> Foreign:
        if are_keys:
            return move.original if isinstance(move, WrappedMove) else move
        return unwrapped(move, state, position, actions)

    class SeparateState(Adapted):
        __slots__ = ()
        _stays_in_python = obstacle

        def moves(self) -> Foreign:
            moves = actions(thaw(self.key))
            return list(moves) if are_bare else wrap(self, moves)

        def apply(self, move: Foreign) -> Self:
            position = thaw(self.key)
            return type(self)(freeze(result(position, action_of(self, position, move))))

        @property
        def original(self) -> Foreign:
            position = thaw(self.key)
            if not are_keys:
                complete(position, initial)
            return position

        def of_same_game(self, thing: Foreign) -> Self | None:
            """For the object with the rules, or for a bare position."""
            if thing is owner and _methods_of(owner) != methods:
                return None
            position = member(thing, INITIAL) if thing is owner else thing
            kinds = {type(sample) for sample in samples}
            if type(position) in kinds or is_value(position, ()):
                return type(self)(freeze(position))
            return None

        def __str__(self) -> str:
            return shown(show, self.original) if show else text_of(self.original)

    return Positions(SeparateState, freeze(initial), thaw, action_of, samples)


def _methods_of(owner: object) -> list[object]:
    """The user may replace one between two questions."""
    members = (getattr_static(owner, name, None) for name in dir(owner))
    return [each for each in members if isinstance(each, FunctionType | MethodType | partial)]


def _as_it_is(position: Foreign) -> Foreign:
    return position


def _storage(
    initial: Foreign,
    actions: Function,
    result: Function,
    is_end: Function,
    others: Iterable[object],
) -> tuple[Storage, list[Foreign]]:
    """How to store positions, and some of them."""
    if _is_key(initial):
        samples = sampled(initial, actions, result, LENGTH, COUNT)
        if all(map(_is_key, samples)):
            return Storage(_as_it_is, _as_it_is), samples
    graph = ObjectGraph(usage_of([actions, result, is_end, *others], initial, ["to_move"]))

    def child(key: Hashable, index: int) -> Hashable:
        position = graph.thaw(key)
        return graph.freeze(result(position, list(actions(position))[index]))

    def indices(key: Hashable) -> range:
        return range(len(list(actions(graph.thaw(key)))))

    def outcome(key: Hashable) -> object:
        return {child(key, index) for index in indices(key)}, is_end(graph.thaw(key))

    keys = sampled(graph.freeze(initial), indices, child, LENGTH, COUNT)
    if (tried := graph.tried_on(keys, outcome)) is not graph:
        graph = tried
        keys = sampled(graph.freeze(initial), indices, child, LENGTH, COUNT)
    samples = list(map(graph.thaw, keys))
    return storage_for(graph, samples), samples


def _is_key(position: object) -> bool:
    """Whether a position has a hash, and an `==` that goes by more than an address."""
    if isinstance(position, tuple | frozenset):
        return all(map(_is_key, position))
    return is_value(position, ()) or type(position).__hash__ not in (None, object.__hash__)
