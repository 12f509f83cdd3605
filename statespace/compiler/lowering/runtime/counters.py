"""`collections.Counter`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.library import method, replaces, shared
from statespace.compiler.lowering.memory import DICT
from statespace.compiler.lowering.runtime.tables import empty_dict, get, put, put_entries


def _tally(counts: Any, source: Any, sign: int) -> None:
    m.require(not m.defines(source, "keys"), "a Counter of a mapping that is not a dict")
    if m.is_a(source, DICT) and sign > 0 and not m.length(counts):
        put_entries(counts, source)
    elif m.is_a(source, DICT):
        for key, count in m.typed(source, dict).items():
            put(counts, key, get(counts, key, 0) + sign * count)
    else:
        for key in source:
            put(counts, key, get(counts, key, 0) + sign)


@replaces(Counter)
def counter_(source: Any = (), /, **more: Any) -> Any:
    counts = empty_dict(Counter)
    _tally(counts, source, 1)
    if more:
        _tally(counts, more, 1)
    return counts


@method("update", Counter)
def count_more(counts: Any, source: Any) -> None:
    _tally(counts, source, 1)


@method("subtract", Counter)
def count_less(counts: Any, source: Any) -> None:
    _tally(counts, source, -1)


@method("total", Counter)
def total(counts: Any) -> Any:
    return sum(counts.values())


@method("elements", Counter)
def elements(counts: Any) -> Iterator[Any]:
    for key, count in counts.items():
        for _ in range(count):
            yield key


@method("most_common", Counter)
def most_common(counts: Any, n: Any = None) -> Any:
    ranked = sorted(counts.items(), key=lambda pair: pair[1], reverse=True)
    return ranked if n is None else ranked[: max(0, n)]


def are_counters(a: Any, b: Any) -> bool:
    return type(a) is Counter and type(b) is Counter


def combine_counts(name: str, a: Any, b: Any) -> Any:
    return m.typed(_combine_counts(("add", "sub", "or", "and").index(name), a, b), Counter)


@shared
def _combine_counts(operation: int, a: Any, b: Any) -> Any:
    counts = empty_dict(Counter)
    for key in [*m.typed(a, Counter), *m.typed(b, Counter)]:
        x, y = get(a, key, 0), get(b, key, 0)
        if (count := (x + y, x - y, max(x, y), min(x, y))[operation]) > 0:
            put(counts, key, count)
    return counts
