"""When a transposition table grows, and into which form."""

from statespace.compiler.kernels import compiled
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.native.minimax import compact_table, wide_table
from statespace.native.minimax.transposition_table import TranspositionTable, empty_table, rehash
from statespace.native.support.thread_pool import share_out

FIRST_TABLE = 1 << 18  # bytes
SPARE_MEMORY = 1 << 24  # bytes that the table leaves for everything else
REHASHED_BUCKETS = 1 << 15  # at a time, between looks at the budget
# The table grows once it has had to forget work in this proportion. A small one does so at once.
BYTES_PER_LOST_VISIT, WHILE_SMALL, SMALL_TABLE = 32, 1024, 1 << 26


class GrowingTable:
    """If a limit stops the move to a larger table, the next call of `adapt` goes on with it."""

    def __init__(self, key_like: Words, budget: Budget) -> None:
        self.current = empty_table(FIRST_TABLE, key_like, is_compact=False)
        self._budget, self._can_grow = budget, True
        self._step = REHASHED_BUCKETS * wide_table.bucket_size(key_like)
        self._next: TranspositionTable | None = None
        self._missing = set[int]()  # where the parts of `current` start that `_next` still lacks

    def adapt(self, lost_visits: int, has_large: bool) -> None:
        """Grow if that pays. `has_large` says that a value was met that no compact entry holds."""
        size, key_like = self.current.words.nbytes, self.current.key_like
        if has_large and self.current.is_compact:
            self.current, self._next = empty_table(size, key_like, is_compact=False), None
        rate = WHILE_SMALL if size < SMALL_TABLE else BYTES_PER_LOST_VISIT
        if not self._next and self._can_grow and lost_visits * rate > size:
            self._allocate_next(may_be_compact=len(key_like) == 1 and not has_large)
        if self._next:
            self._fill(self._next)
            self.current, self._next = self._next, None

    def _allocate_next(self, may_be_compact: bool) -> None:
        old, room = self.current.words, self._budget.room() - SPARE_MEMORY
        # Both tables exist for a moment, so take the last step while the old one is small.
        self._can_grow = room > 8 * old.nbytes
        size = (4 if old.nbytes < SMALL_TABLE else 2) * old.nbytes if self._can_grow else room
        if size > old.nbytes:
            is_compact = may_be_compact and size >= compact_table.LEAST_BYTES
            self._missing = set(range(0, len(old), self._step))
            self._next = empty_table(size, self.current.key_like, is_compact)

    def _fill(self, new: TranspositionTable) -> None:
        old = self.current
        kernel = compiled(rehash, (old, 0, 0, new), self._budget)

        def copy(first: int, thread: int) -> None:
            kernel(old, first, min(first + self._step, len(old.words)), new)
            self._missing.remove(first)

        share_out(copy, sorted(self._missing), self._budget)
