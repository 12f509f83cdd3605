"""Check a tablebase row by row, for rules that may not be those from which it was built.

A state's row is proved right once it, and the row of each state that can be reached from it,
follows from the rows of its children.
"""

import json
import zlib
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.notes import note
from statespace.core.protocols import S
from statespace.solvers.tablebase.file import Facts
from statespace.tables import Table, load_table, save_table

LONG_CHECK = 10_000  # rows; such a check is announced, and its outcome is kept in the cache


class Verifier(Generic[S]):
    """`check` holds one state against the rules. It must call `require` for each of its children.

    `rules` is their fingerprint. Without one, nothing is kept for a later run.
    """

    def __init__(
        self,
        path: Path,
        facts: Facts,
        rows: int,
        rules: str | None,
        check: Callable[[S], object],
        budget: Budget,
    ) -> None:
        from hashlib import sha256  # slow to import

        self._path, self._rows, self._check, self._budget = path, rows, check, budget
        self._name = rules and f"checked-{sha256(json.dumps([facts, rules]).encode()).hexdigest()}"
        self._waiting, self._is_checking, self._has_noted = deque[S](), False, False
        # A bit for each row. Each class has its own, as in version 1 two classes can share a key.
        self._checked = defaultdict[str, bytearray](lambda: bytearray(rows // 8 + 1))
        self._load()

    def require(self, state: S, row: int) -> None:
        """Prove the row of a state, or raise what `check` raises."""
        bitmap, bit = self._checked[type(state).__qualname__], 1 << row % 8
        if not bitmap[row // 8] & bit:
            bitmap[row // 8] |= bit
            self._waiting.append(state)
            if not self._is_checking:
                self._check_waiting()

    def _check_waiting(self) -> None:
        budget, count, self._is_checking = self._budget, 0, True
        try:
            with budget.question(), budget.untried():
                while self._waiting:
                    self._check(self._waiting.popleft())
                    budget.tick(0)
                    if (count := count + 1) % LONG_CHECK == 0:
                        self._note(" If that takes too long, build it again.")
                        budget.report("Checking the tablebase", count / self._rows)
        except BaseException:
            self._checked.clear()  # some rows are marked that rest on others which are not proved
            self._waiting.clear()
            raise
        finally:
            self._is_checking = False
        self._note()
        if count >= LONG_CHECK:
            self._save()

    def _note(self, advice: str = "") -> None:
        if not self._has_noted:
            self._has_noted = True
            note(f"{self._path} may be from other rules, so it is checked row by row.{advice}")

    def _load(self) -> None:
        if self._name and self._rows >= LONG_CHECK and (table := load_table(self._name)):
            bitmaps, size = zlib.decompress(table.values), self._rows // 8 + 1
            for at, kind in enumerate(table.details):
                self._checked[kind] = bytearray(bitmaps[at * size : (at + 1) * size])

    def _save(self) -> None:
        if self._name:
            bitmaps = memoryview(zlib.compress(b"".join(self._checked.values())))
            description = f"the rows of {self._path.name} that have been checked"
            save_table(self._name, description, Table(bitmaps, list(self._checked)))
