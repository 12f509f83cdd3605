"""Find a field in which two equal states differ, and on which their rules depend."""

from collections import deque
from contextlib import suppress
from types import CodeType, FunctionType
from typing import NamedTuple

from statespace.core.equality.likeness import counterparts, have_one_shape
from statespace.core.reflection.introspection import ATOMS, CONTAINERS, is_record_class
from statespace.core.slicing import RulesSlice
from statespace.core.slicing.constants import fields_in, is_followed
from statespace.core.slicing.taints import FieldName

ABSENT = object()
BUILT_IN = {*ATOMS, *CONTAINERS, dict}


class FieldDifference(NamedTuple):
    name: str
    is_ignored: bool  # or else `==` reads the field, but may take a mirror image for the same
    is_of_sequence_type: bool = False  # a list in one state, say, and a tuple in the other


def differing_field(rules: RulesSlice, state: object, twin: object) -> FieldDifference | None:
    """None proves that the states have one future. A field that `==` ignores is named first."""
    found, seen = None, set[tuple[int, int]]()
    # Pairs of values to compare, each with the field in which they lie.
    waiting: list[tuple[object, object, FieldDifference | None]] = [(state, twin, None)]
    for one, other, within in waiting:
        if one is other or (id(one), id(other)) in seen:
            continue
        seen.add((id(one), id(other)))
        if isinstance(one, FunctionType) and isinstance(other, FunctionType):
            one, other = _closure_of(one), _closure_of(other)
        kind = type(one)
        is_own = kind not in BUILT_IN and is_followed(kind)
        if is_own and kind is not type(other) and is_followed(type(other)):
            return FieldDifference("the class", True)
        if is_own and kind is type(other):
            if not rules.covers(kind):
                rules.include(state, one, other)
            ours, theirs = fields_in(one), fields_in(other)
            for name in ours | theirs:
                if ours.get(name, ABSENT) is theirs.get(name, ABSENT):
                    continue
                field = FieldName(kind, name)
                # A parent's parent counts only if the rules follow the chain that far.
                is_unread = within == FieldDifference(name, True) and not rules.is_chained(field)
                if field in rules.deciding and not is_unread:
                    inner = FieldDifference(name, field not in rules.compared)
                    inner = within if within and within.is_ignored else inner
                    waiting.append((ours.get(name, ABSENT), theirs.get(name, ABSENT), inner))
            if hasattr(kind, "_fields") or is_record_class(kind):
                continue
        if not _look_alike(one, other):
            difference = within or FieldDifference("its items", False)
            if kind is not type(other) and all(isinstance(x, tuple | list) for x in (one, other)):
                difference = difference._replace(is_of_sequence_type=True)
            if difference.is_ignored:
                return difference
            found = found or difference
        waiting += [(mine, theirs, within) for mine, theirs in counterparts(one, other)]
    return found


def _closure_of(function: FunctionType) -> tuple[object, ...]:
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    return function.__code__, id(function.__globals__), function.__defaults__, *cells


def _look_alike(one: object, other: object) -> bool:
    """Whether no rule could tell two values apart, but by what lies in their containers."""
    if type(one) is not type(other):
        return False
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other)
    if isinstance(one, set | frozenset | dict | deque):
        return have_one_shape(one, other)
    if isinstance(one, str | bytes | int | CodeType):
        return one == other
    return _are_stored_alike(one, other)


def _are_stored_alike(one: object, other: object) -> bool:
    """For a float, an array or any other object of a library, whose `==` may pass over things."""
    import pickle

    with suppress(Exception):
        return pickle.dumps(one) == pickle.dumps(other)
    return (one == other) is True
