"""Lazy built-ins, written in Python. The partial evaluator runs these in place of the originals."""

import builtins
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def enumerate(iterable: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    def numbered(items: Iterator[Any], number: int) -> Iterator[tuple[int, Any]]:
        for item in items:
            yield number, item
            number += 1

    return numbered(iter(iterable), operator.index(start))  # the loop begins now, as in Python


def map(
    function: Callable[..., Any], first: Iterable[Any], *others: Iterable[Any]
) -> Iterator[Any]:
    if others:
        return (function(*items) for items in zip(first, *others))  # noqa: B905
    return (function(item) for item in first)


def filter(function: Callable[[Any], object] | None, iterable: Iterable[Any]) -> Iterator[Any]:
    return (item for item in iterable if (item if function is None else function(item)))


def starmap(function: Callable[..., Any], iterable: Iterable[Any]) -> Iterator[Any]:
    return (function(*items) for items in iterable)


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def from_iterable(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def compress(data: Iterable[Any], selectors: Iterable[object]) -> Iterator[Any]:
    return (item for item, is_kept in zip(data, selectors) if is_kept)  # noqa: B905


def pairwise(iterable: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    def pairs(items: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        has_begun, last = False, None
        for item in items:
            if has_begun:
                yield last, item
            has_begun, last = True, item

    return pairs(iter(iterable))


def takewhile(predicate: Callable[[Any], object], iterable: Iterable[Any]) -> Iterator[Any]:
    def leading(items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            if not predicate(item):
                break
            yield item

    return leading(iter(iterable))


def count(start: int = 0, step: int = 1) -> Iterator[int]:
    if isinstance(start, bool) and step == 1:
        start = int(start)
    while True:
        yield start
        start += step


def repeat(item: Any, times: int | None = None) -> Iterator[Any]:
    for _ in count() if times is None else range(times):
        yield item


def reduce(function: Callable[[Any, Any], Any], iterable: Iterable[Any], *initial: Any) -> Any:
    has_begun, result = bool(initial), initial[0] if initial else None
    for item in iterable:
        has_begun, result = True, function(result, item) if has_begun else item
    if not has_begun:
        raise TypeError
    return result


STAND_INS: dict[object, Callable[..., Any]] = {
    builtins.enumerate: enumerate,
    builtins.map: map,
    builtins.filter: filter,
    functools.reduce: reduce,
    itertools.starmap: starmap,
    itertools.chain: chain,
    itertools.chain.from_iterable: from_iterable,
    itertools.compress: compress,
    itertools.pairwise: pairwise,
    itertools.takewhile: takewhile,
    itertools.count: count,
    itertools.repeat: repeat,
}
