"""Sort rows into a `StaticHashIndex`, on all cores."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from statespace.bits import prefetch, scratch
from statespace.compiler.kernels import compiled
from statespace.compiler.words import load
from statespace.core.arrays import AnyArray, IntArray, WordArray
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.engines.support.static_hash_index import (
    StaticHashIndex,
    bucket_of,
    buckets_for,
    column_of,
)
from statespace.native.retrograde.parts import in_parts
from statespace.native.support.atomics import fetch_add

BATCH = 256


def build_index(
    keys: WordArray, like: Words, columns: Mapping[str, AnyArray], budget: Budget
) -> StaticHashIndex:
    """`keys` holds as many words a row as `like` has, and each column one number."""
    count = len(keys) // len(like)
    budget.reserve(5 * count + keys.nbytes + sum(column.nbytes for column in columns.values()))
    starts, order = np.zeros(buckets_for(count) + 1, np.uint32), np.empty(count, np.uint32)
    sort = compiled(_sort, (keys, like, starts, order, 0, 0), budget)
    in_parts(partial(sort, keys, like, starts, order[:0]), range(count), budget)
    np.cumsum(starts, dtype=starts.dtype, out=starts)
    in_parts(partial(sort, keys, like, starts, order), range(count), budget)

    unsorted = {"keys": keys.reshape(count, -1), **columns}
    ordered = {name: np.empty_like(column) for name, column in unsorted.items()}

    def gather(first: int, end: int) -> None:
        rows = order[first:end].astype(np.intp)
        for name, column in unsorted.items():
            column.take(rows, axis=0, out=ordered[name][first:end], mode="clip")

    in_parts(gather, range(count), budget)
    return StaticHashIndex(
        {name: column_of(array) for name, array in {"buckets": starts, **ordered}.items()}
    )


def _sort(
    keys: WordArray, like: Words, starts: IntArray, order: IntArray, first: int, end: int
) -> None:
    """A pass of a counting sort: count the rows of each bucket, or with `order` count down."""
    places = scratch(BATCH)
    for batch in range(first, end, BATCH):
        size = min(BATCH, end - batch)
        for at in range(size):
            places[at] = bucket_of(load(keys, batch + at, like), len(starts) - 1)
            prefetch(starts, places[at])
        for at in range(size):
            places[at] = fetch_add(starts, places[at], -1 if len(order) else 1) - 1
        for at in range(size if len(order) else 0):
            order[places[at]] = batch + at
