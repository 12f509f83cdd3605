"""The transposition table of minimax: bounds on the values of states, which threads share.

It has two forms. The compact one holds over twice the entries, so it is used wherever they fit.
"""

from typing import NamedTuple

from statespace.bits import prefetch
from statespace.compiler.words import mix
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.native.minimax import compact_table, wide_table
from statespace.native.support.memory import aligned_zeros


class TranspositionTable(NamedTuple):
    words: WordArray
    key_like: Words  # any key, which gives Numba the width of all
    is_compact: bool


def empty_table(size: int, key_like: Words, is_compact: bool) -> TranspositionTable:
    """A table of about `size` bytes, aligned to cache lines."""
    bucket = wide_table.bucket_size(key_like)
    count = max(1, size // 8 // bucket) * bucket
    return TranspositionTable(aligned_zeros(count), key_like, is_compact)


def is_compact(table: TranspositionTable) -> bool:
    return len(table.key_like) == 1 and table.is_compact  # the first is known when compiling


def prefetch_entry(table: TranspositionTable, hashed: int) -> None:
    if is_compact(table):
        prefetch(table.words, compact_table.bucket_of(table.words, hashed))
    else:
        prefetch(table.words, wide_table.bucket_of(table.words, table.key_like, hashed))


def look_up(table: TranspositionTable, key: Words, hashed: int) -> tuple[int, int]:
    """The bounds that are stored under a key."""
    if is_compact(table):
        return compact_table.look_up(table.words, hashed)
    return wide_table.look_up(table.words, key, hashed)


def record(
    table: TranspositionTable, key: Words, hashed: int, lower: int, upper: int, effort: int
) -> int:
    """Add to what is known of a key. Return the effort of the entry that had to go, or 0."""
    if is_compact(table):
        return compact_table.record(table.words, hashed, lower, upper, effort)
    return wide_table.record(table.words, key, hashed, lower, upper, effort)


def rehash(old: TranspositionTable, first: int, end: int, new: TranspositionTable) -> None:
    """Copy the entries in some whole buckets of a table. If that is compact, so is the new one."""
    like, width = old.key_like, len(old.key_like)
    if is_compact(old):
        for at in range(first, end):
            if old.words[at]:
                lower, upper = compact_table.bounds_in(old.words[at])
                hashed = compact_table.hash_at(old.words, at)
                effort = compact_table.effort_in(old.words[at])
                compact_table.record(new.words, hashed, lower, upper, effort)
        return
    for bucket in range(first, end, wide_table.bucket_size(like)):
        for entry in wide_table.entries_of(bucket, like):
            facts = old.words[entry + width]
            if facts:
                key = wide_table.key_at(old.words, entry, like)
                lower, upper = wide_table.bounds_in(facts)
                record(new, key, mix(key), lower, upper, facts >> wide_table.EFFORT)
