"""The positions and moves of rules that are separate from their states, as a textbook has them."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from inspect import getattr_static
from operator import attrgetter
from types import FunctionType, MethodType
from typing import NamedTuple, Self

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Function,
    member,
    name_in,
    sampled,
    shown,
    text_of,
)
from statespace.core.adapters.coarse_equality import hides_counter, keying_by_equality, symmetry_key
from statespace.core.adapters.frozen_rules import FrozenRules
from statespace.core.adapters.immutable import is_value
from statespace.core.adapters.moves import in_fixed_order, original_of, wrapping
from statespace.core.adapters.object_graph import ObjectGraph, complete
from statespace.core.adapters.object_tree import Storage, storage_for
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.adapters.usage import is_record, source_line, usage_of
from statespace.core.errors import InputError

INITIAL = "initial initial_state"
LENGTH, COUNT = 64, 96  # of a sampling walk, and of all


class Positions(NamedTuple):
    base: Foreign  # a class of states with `moves` and `apply`
    first_key: Hashable
    thaw: Function  # from a state's key to its position
    unwrap: Function  # from a move, its state and its position to the user's action
    samples: list[Foreign]


class Mechanics(NamedTuple):
    """How play goes on from a position. Without a `result`, each action is the next position."""

    actions: Function
    result: Function | None
    is_end: Function
    children: Function | None = None  # all next positions, if no rule needs to know the action
    names: Sequence[str] = ("to_move",)  # of the fields that the adapter itself reads


def positions_of(
    owner: object,
    initial: Foreign,
    mechanics: Mechanics,
    others: Sequence[object],
    show: Function | None,
) -> Positions:
    """`others` are the remaining rules. A position that can serve as a key is used as it is."""
    result = mechanics.result
    rules = mechanics.actions, result or _second, mechanics.is_end, *others
    graph = ObjectGraph(usage_of(rules, initial, mechanics.names))
    actions = in_fixed_order(graph, mechanics.actions, is_relisted=bool(result))
    survey = _storage(graph, initial, mechanics._replace(actions=actions))
    storage, graph, samples, later, symmetry = survey
    freeze, thaw, are_keys = storage.freeze, storage.thaw, storage.is_identity
    if are_keys:
        actions = in_fixed_order(graph, mechanics.actions, is_relisted=False)
    copies = [thaw(freeze(sample)) for sample in samples[:-1:4]]  # the last may fail
    copies += later if result else []
    wrap, unwrap = wrapping(graph, storage if result else AS_THEY_ARE, actions, copies)
    methods, children = _methods_of(owner), mechanics.children

    def list_children(state: Adapted) -> Foreign:
        assert children
        return [type(state)(freeze(child)) for child in children(thaw(state.key))]

    class SeparateState(Adapted):
        __slots__ = ()
        _stays_in_python = storage.obstacle
        _is_all_read = not are_keys
        _untracked = frozenset() if are_keys else graph.untracked()

        def moves(self) -> Foreign:
            position = thaw(self.key)
            return wrap(self, position, actions(position))

        def apply(self, move: Foreign) -> Self:
            if result is None:
                return type(self)(freeze(original_of(move)))
            position = thaw(self.key)
            return type(self)(freeze(result(position, unwrap(move, self, position))))

        if children:  # so compiled code need not work them all out again for each move
            compiled_as(list_children)(moves)
            compiled_as(lambda state, child: child)(apply)

        if symmetry:

            def canonical(self) -> Foreign:
                return symmetry(thaw(self.key))

        @property
        def original(self) -> Foreign:
            position = thaw(self.key)
            if storage.tables:  # all positions share those, and the user may change this one
                position = graph.copy(position)
            if not are_keys:
                complete(position, initial, graph.usage)
            return position

        def of_same_game(self, thing: Foreign) -> Self | None:
            """For the object with the rules, or for a bare position."""
            if thing is owner and not (name_in(owner, INITIAL) and _methods_of(owner) == methods):
                return None
            position = member(thing, INITIAL) if thing is owner else thing
            kinds = {type(sample) for sample in samples}
            if type(position) in kinds or is_value(position, ()):
                return type(self)(freeze(position))
            return None

        def __str__(self) -> str:
            return shown(show, self.original) if show else text_of(self.original)

    return Positions(SeparateState, freeze(initial), thaw, unwrap, samples)


def _methods_of(owner: object) -> list[object]:
    """The user may replace one between two questions."""
    members = (getattr_static(owner, name, None) for name in dir(owner))
    return [each for each in members if isinstance(each, FunctionType | MethodType | partial)]


def _as_it_is(position: Foreign) -> Foreign:
    return position


AS_THEY_ARE = Storage(_as_it_is, _as_it_is, is_identity=True)


class _Survey(NamedTuple):
    storage: Storage
    graph: ObjectGraph
    samples: list[Foreign]
    later: list[Foreign]  # a few from longer play
    symmetry: Function | None = None  # of a position, for `canonical`


def _storage(graph: ObjectGraph, initial: Foreign, mechanics: Mechanics) -> _Survey:
    """How to store positions, and some of them. Their own `==` decides if it seems to ignore a
    counter or a history, or if they cannot be stored by their fields."""
    actions, result = mechanics.actions, mechanics.result or _second

    def children(position: Foreign) -> list[Foreign]:
        return [result(position, action) for action in actions(position)]

    if not _is_key(initial):
        by_fields = _by_fields(graph, initial, mechanics)
        return _by_equality(by_fields, mechanics) or by_fields
    found = None
    if not graph.is_atom(initial):
        with suppress(InputError):
            found = _by_fields(graph, initial, mechanics)
        effects = FrozenRules(found.graph, actions, result).effects(initial) if found else ()
        if found and any(effect.has_changed for effect in effects):
            return found
    samples = sampled(initial, actions, result, LENGTH, COUNT)
    if not all(map(_is_key, samples)):
        return found or _by_fields(graph, initial, mechanics)
    if found and not found.storage.obstacle:
        freeze, thaw = found.storage.freeze, found.storage.thaw
        if len(set(map(freeze, samples))) <= len(set(samples)):
            return found
        if not hides_counter(samples, found.graph.freeze, children):
            return found._replace(symmetry=symmetry_key(samples, freeze, thaw))
    return _Survey(AS_THEY_ARE, graph, samples, [])


def _by_equality(found: _Survey, mechanics: Mechanics) -> _Survey | None:
    """For a position that has an `==` but no hash, if that `==` ignores a counter or a history."""
    graph, first = found.graph, found.samples[0]
    if not (is_record(first) and isinstance(type(first).__eq__, FunctionType)):
        return None
    rules = FrozenRules(graph, mechanics.actions, mechanics.result or _second)
    frozen = list(map(graph.freeze, found.samples))
    with suppress(Exception):  # `==` may need a field that the rules never read
        if not (key_of := keying_by_equality(graph, dict(zip(frozen, found.samples, strict=True)))):
            return None
        walks = list(map({key: key_of(key) for key in frozen}.get, frozen))
        frozen_of = attrgetter("frozen")
        if hides_counter(walks, frozen_of, lambda key: map(key_of, rules.children(key.frozen))):
            cause = f"{type(first).__name__}, whose == ignores a counter that the rules read"
            obstacle = f"{source_line(type(first).__eq__)}: {cause}; keep that out of the position"
            storage = Storage(
                lambda position: key_of(graph.freeze(position)),
                lambda key: graph.thaw(key.frozen),
                obstacle,
            )
            return found._replace(storage=storage, later=[])
    return None


def _second(position: Foreign, action: Foreign) -> Foreign:
    return action


def _by_fields(graph: ObjectGraph, initial: Foreign, mechanics: Mechanics) -> _Survey:
    rules = FrozenRules(graph, mechanics.actions, mechanics.result or _second)

    def outcome(key: Hashable) -> object:
        return set(rules.children(key)), mechanics.is_end(graph.thaw(key))

    keys = rules.walks(initial, LENGTH, COUNT)
    if (tried := graph.tried_on(keys, outcome)) is not graph:
        return _by_fields(tried, initial, mechanics)
    samples = list(map(graph.thaw, keys))
    storage, later = storage_for(graph, samples, rules.moves, rules.play)
    return _Survey(storage, graph, samples, later)


def _is_key(position: object) -> bool:
    """Whether a position has a hash, and an `==` that goes by more than an address."""
    if isinstance(position, tuple | frozenset):
        return all(map(_is_key, position))
    return is_value(position, ()) or type(position).__hash__ not in (None, object.__hash__)
