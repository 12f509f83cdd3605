"""Make sure that equal states, and only those, pack alike, whatever a class's `__eq__` reads."""

import dis
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import Misfit, Part, Record, Span, instance, is_same
from statespace.compiler.lowering.sampling import spread

TRIED = 60  # samples
CALCULATIONS = {
    "BINARY_OP",
    "BINARY_SUBSCR",
    "BINARY_SLICE",
    "CONTAINS_OP",
    "min",
    "max",
    "abs",
    "sum",
}


class Unpackable(Exception):
    """No layout keeps these values apart exactly as Python does."""


class Fields(NamedTuple):
    names: tuple[str, ...]  # of the attributes that are packed
    keywords: tuple[str, ...]  # for the first of them, if the class must work out the others
    constant: frozenset[str]
    ignored: dict[str, Any]  # caches, and notes on how a state came about: the value to give them


def fields_of(
    cls: type, values: Sequence[Any], behaviour: Callable[[Any], object] | None
) -> Fields:
    """Find by experiment which attributes tell instances apart. `behaviour` is that of states."""
    if _calculates(cls, classes.special_method(cls, "__eq__"), set()):
        raise Unpackable(f"{cls.__name__}.__eq__, which does more than compare fields")
    rows = [classes.attributes_of(value) for value in values]
    if any(row.keys() != rows[0].keys() for row in rows):
        raise Unpackable(f"{cls.__name__}, whose instances do not all have the same attributes")
    varying = [n for n in rows[0] if not all(is_same(rows[0][n], row[n]) for row in rows)]
    names, keywords = _derivation(cls, rows, varying)
    some = spread(rows, TRIED)

    def make(row: dict[str, Any]) -> Any:
        return instance(cls, names, keywords, [row[name] for name in names])

    ignored, compared = {}, []
    for name in (name for name in names if name in varying):
        others = _unlike(name, rows)
        changed = [(row, row | {name: other}) for row in some for other in others]
        verdicts = _verdicts(make, [pair for pair in changed if not is_same(*pair)])
        if len(verdicts) > 1:
            raise Unpackable(f"{cls.__name__}.__eq__, which reads only some of {name}")
        blank = None if any(row[name] is None for row in rows) else rows[0][name]
        if verdicts != {True}:
            compared.append(name)
        elif behaviour and _is_idle(name, blank, rows, make, behaviour):
            ignored[name] = blank
    if True in _verdicts(make, [(row, each) for row in some for each in _shuffles(row, compared)]):
        raise Unpackable(f"{cls.__name__}.__eq__, which takes different fields for the same")
    constant = {name for name in names if name not in varying and type(rows[0][name]) is not bool}
    return Fields(names, keywords, frozenset(constant), ignored)


def _calculates(cls: type, function: object, seen: set[object]) -> bool:
    """Whether a method, or one that it calls, may treat some values unlike the others."""
    if not isinstance(function := getattr(function, "fget", function), FunctionType):
        return False
    codes = [] if function in seen else [function.__code__]
    seen.add(function)
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        for step in dis.get_instructions(code):
            name = step.argval if step.opcode in dis.hasname else ""
            ordering = step.opname == "COMPARE_OP" and step.argval not in ("==", "!=")
            number = step.opname == "LOAD_CONST" and type(step.argval) in (int, float)
            if ordering or number or step.opname in CALCULATIONS or name in CALCULATIONS:
                return True
            called = classes.cached_getter(cls, name) or classes.lookup(cls, name)[1]
            if name and _calculates(cls, called, seen):
                return True
            if name and _calculates(cls, function.__globals__.get(name), seen):
                return True
    return False


def probe(states: Sequence[Any], part: Part) -> None:
    """Try equality on numbers that no sample has: a constructor may cap what it compares."""
    if not (isinstance(part, Record) and part.keywords):
        return
    random, given = Random(0), zip(part.parts, part.offsets, part.keywords, strict=False)
    spans = [(at, min(each.width, 16)) for each, at, _ in given if isinstance(each, Span)]
    for state in spread(states, TRIED) if spans else ():
        near = far = part.number(state)
        for at, width in spans:
            far |= random.getrandbits(width) << at
        for at, _ in spans:
            pairs = [(near, near ^ 1 << at), (far, far ^ 1 << at)]
            if [_verdicts(part.value_of, [pair]) for pair in pairs] == [{False}, {True}]:
                raise Unpackable(
                    f"{part.cls.__name__}.__eq__, which does not go by the fields alone"
                )


def _derivation(
    cls: type, rows: list[dict[str, Any]], varying: list[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """If calling the class with some attributes gives the others, only those need packing."""
    with suppress(Exception):
        parameters = inspect.signature(cls).parameters
        given = {k: n for k in parameters for n in (f"_{k}", k) if n in rows[0]}
        derived = [name for name in varying if name not in given.values()]
        for row in rows if derived else ():
            made = classes.attributes_of(cls(**{key: row[name] for key, name in given.items()}))
            derived = [name for name in derived if is_same(made[name], row[name])]
            if not all(is_same(made[name], row[name]) for name in given.values()):
                derived = []
        if derived and given:
            others = [name for name in rows[0] if name not in (*derived, *given.values())]
            return (*given.values(), *others), tuple(given)
    return tuple(rows[0]), ()


def _unlike(name: str, rows: list[dict[str, Any]]) -> list[Any]:
    first = rows[0][name]
    return [first, next(row[name] for row in reversed(rows) if not is_same(row[name], first))]


def _verdicts(make: Callable[[Any], Any], pairs: list[tuple[Any, Any]]) -> set[bool]:
    verdicts = set()
    for one, other in pairs:
        with suppress(Exception):  # a made-up instance may be one that the class refuses
            verdicts.add(bool(make(one) == make(other)))
    return verdicts


def _is_idle(
    name: str,
    blank: object,
    rows: list[dict[str, Any]],
    make: Callable[[Any], Any],
    behaviour: Callable[[Any], object],
) -> bool:
    """Whether states behave the same with a blank value in an attribute."""
    telling = [row for row in rows if not is_same(row[name], blank)]
    with suppress(Exception):
        pairs = ((make(row), make(row | {name: blank})) for row in spread(telling, TRIED))
        return all(hash(a) == hash(b) and behaviour(a) == behaviour(b) for a, b in pairs)
    return False


def _shuffles(row: dict[str, Any], names: list[str]) -> Iterator[dict[str, Any]]:
    """Other rows, which an `__eq__` that sorts or turns things would take for this one."""
    for name in names:
        if type(value := row[name]) in (tuple, list, str, bytes) and value != value[::-1]:
            yield row | {name: value[::-1]}
    for a, b in combinations(names[:6], 2):
        if type(row[a]) is type(row[b]) and not is_same(row[a], row[b]):
            yield row | {a: row[b], b: row[a]}


def verify(states: Sequence[Any], part: Part) -> None:
    """Hold the layout against the class's own equality, on samples."""
    name, numbers, owners = type(states[0]).__name__, {}, {}  # type: ignore[var-annotated]
    for state in states[: 5 * TRIED] + spread(states, 5 * TRIED):  # type: ignore[operator]
        try:
            number = part.number(state)
            alike = numbers.setdefault(state, number) == number
            alike &= owners.setdefault(number, state) == state
            back = part.value_of(number) if len(owners) < TRIED else state
        except (Misfit, TypeError):
            raise Unpackable(f"{name}, whose states do not pack into words") from None
        if not (alike and back == state and hash(back) == hash(state)):
            raise Unpackable(f"{name}.__eq__, which does not go by the fields alone")
