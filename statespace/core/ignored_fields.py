"""Tell apart equal states whose futures may differ, through a field that `==` ignores."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import repeat

from statespace.core.abilities import ABILITIES
from statespace.core.introspection import ATOMS, is_record_class, items_of
from statespace.core.protocols import AnyState
from statespace.core.slicing import RulesSlice
from statespace.core.slicing.constants import fields_in, is_followed
from statespace.core.slicing.taints import FieldName

# A field such as the last move is overwritten at once, so equal states may yet have one future.
LOOK_AHEAD = 2  # moves
ABSENT = object()


def field_apart(one: AnyState, other: AnyState, depth: int = LOOK_AHEAD) -> str | None:
    """The name of a field that may give two equal states different futures, or None.

    They have one future if they agree in all fields that the rules depend on, or if they behave
    alike until they do. So None is a proof.
    """
    if not (name := _differing_field(one, other)) or not depth or is_lasting(name, one, other):
        return name
    with suppress(Exception):  # the search reports an error of the rules, if it gets there
        ours, theirs = _behaviour(one), _behaviour(other)
        if not _differing_field(one, other):  # it was a cache, and is now filled in both
            return None
        if ours == theirs:
            children = ((one.apply(move), other.apply(move)) for move in one.moves())
            if all(_are_one(a, b, depth - 1) for a, b in children):
                return None
    return name


def is_lasting(name: str, *states: AnyState) -> bool:
    """Whether this is a whole number or a flag of the state, which moves keep or build on."""
    kind: type = type(states[0])
    is_simple = all(type(fields_in(each).get(name)) in (int, bool) for each in states)
    return is_simple and _slice_of(kind).is_lasting(FieldName(kind, name))


def _are_one(one: AnyState, other: AnyState, depth: int) -> bool:
    return type(one) is type(other) and one == other and not field_apart(one, other, depth)


def _behaviour(state: AnyState) -> object:
    """All that the rules say of a state, but for its children."""

    def answer(name: str, *move: Hashable) -> object:
        if callable(rule := getattr(state, name, None)):
            return rule(*move) if hasattr(type(state), name) else None
        return rule if name == "payoff" else None

    moves = list(state.moves())
    of_moves = [name for name, each in ABILITIES.items() if each.decides and each.parameters]
    answers = {move: [answer(name, move) for name in of_moves] for move in moves}
    odds = answer("odds") if moves else None
    chances = dict(zip(moves, odds, strict=True)) if isinstance(odds, Iterable) else None
    return answers, chances, bool(answer("solved")), None if moves else answer("payoff")


@lru_cache(maxsize=64)
def _slice_of(_: type) -> RulesSlice:
    return RulesSlice()


def _differing_field(state: object, twin: object) -> str | None:
    """The name of a field that the rules depend on, that `==` ignores, and that differs."""
    kind: type = type(state)
    rules, seen = _slice_of(kind), set[tuple[int, int]]()
    waiting: list[tuple[object, object, str | None]] = [(state, twin, None)]
    for one, other, ignored in waiting:  # `ignored` is the field that they lie in, if any
        if one is other or (id(one), id(other)) in seen:
            continue
        seen.add((id(one), id(other)))
        kind = type(one)
        if has_fields := kind is type(other) and kind not in ATOMS and is_followed(kind):
            if not rules.covers(kind):
                rules.include(state, one, other)
            ours, theirs = fields_in(one), fields_in(other)
            for name in ours | theirs:
                if (field := FieldName(kind, name)) in rules.deciding:
                    within = ignored or (None if field in rules.compared else name)
                    waiting.append((ours.get(name, ABSENT), theirs.get(name, ABSENT), within))
            if hasattr(kind, "_fields") or is_record_class(kind):
                continue
        if ignored and not _have_one_shape(one, other):
            return ignored
        if has_fields or not isinstance(one, str | bytes):
            waiting += zip(*_counterparts(one, other), repeat(ignored))
    return None


def _have_one_shape(one: object, other: object) -> bool:
    """Whether two values are equal, but for what lies in their lists, tuples and dicts."""
    if type(one) is not type(other):
        return False
    if isinstance(one, tuple | list):
        return len(one) == len(items_of(other))
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other)
    if tobytes := getattr(type(one), "tobytes", None):
        return bool(tobytes(one) == tobytes(other))
    if type(one).__eq__ is object.__eq__ and hasattr(one, "__dict__"):  # a library's, copied
        return _are_stored_alike(one, other)
    return bool(one == other)


def _are_stored_alike(one: object, other: object) -> bool:
    import pickle

    with suppress(Exception):
        return pickle.dumps(one) == pickle.dumps(other)
    return False


def _counterparts(one: object, other: object) -> Iterator[list[object]]:
    """The items of one container, and those that stand in their places in another."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        shared = [key for key in one if key in other]
        pairs = [(one[key], other[key]) for key in shared]
    elif isinstance(one, set | frozenset) and isinstance(other, set | frozenset):
        equals = {member: member for member in other}
        pairs = [(member, equals[member]) for member in one if member in equals]
    else:
        pairs = list(zip(items_of(one), items_of(other), strict=False))
    yield [mine for mine, _ in pairs]
    yield [theirs for _, theirs in pairs]
