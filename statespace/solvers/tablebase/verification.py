"""Check a tablebase row by row, for rules that may not be those from which it was built.

A state's row is proved right once it, and the row of each state that can be reached from it,
follows from the rows of its children.
"""

import json
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Protocol

from statespace.core.budget import Budget
from statespace.core.notes import note
from statespace.solvers.tablebase.file import Facts
from statespace.tables import Table, load_table, save_table

VERSION = 1  # of what a stored table of checked rows means
LONG_CHECK = 10_000  # rows; such a check is announced, and its outcome is kept in the cache
LONG_IN_PYTHON = 200_000  # rows; a table with more repays the time that compiling takes


class RowChecks(Protocol):
    """Each of these raises if the table does not agree with the rules."""

    def one(self, state: object) -> None:
        """Check a state's row against those of its children, which it must `require`."""

    def together(self, states: list[object]) -> None:
        """Check what no single row shows, once all of these have passed."""

    def all_from(self, state: object) -> bytes | None:
        """Prove all rows that can be reached at once, and give a bit for each; or give None."""


class Verifier:
    """`rules` is their fingerprint. Without one, nothing is kept for a later run."""

    def __init__(
        self,
        path: Path,
        facts: Facts,
        rows: int,
        rules: str | None,
        checks: RowChecks,
        budget: Budget,
    ) -> None:
        from hashlib import sha256  # slow to import

        self._path, self._rows, self._checks, self._budget = path, rows, checks, budget
        subject = json.dumps([VERSION, facts, rules]).encode()
        self._name = rules and f"checked-{sha256(subject).hexdigest()}"
        self._found: list[object] = []  # the states of the check that is under way
        self._has_noted, self._is_compiled = False, facts["keys"] != "digest"
        # A bit for each row. Each class has its own, since two classes can share a digest.
        self._checked = defaultdict[str, bytearray](lambda: bytearray(rows // 8 + 1))
        self._load()

    def require(self, state: object, row: int) -> None:
        """Prove the row of a state, or raise what the checks raise."""
        bitmap = self._checked["" if self._is_compiled else type(state).__qualname__]
        if not bitmap[row // 8] >> row % 8 & 1:
            bitmap[row // 8] |= 1 << row % 8
            self._found.append(state)
            if len(self._found) == 1:
                self._check()

    def _check(self) -> None:
        try:
            with self._budget.question(), self._budget.outside_trials():
                self._check_found()
            self._note()
            if len(self._found) >= LONG_CHECK:
                self._save()
        except BaseException:
            self._checked.clear()  # some rows are marked that rest on others which are not proved
            raise
        finally:
            self._found.clear()

    def _check_found(self) -> None:
        """Breadth-first: checking a state adds its children to the list."""
        for count, state in enumerate(self._found, 1):
            self._checks.one(state)
            self._budget.tick(0)
            if count % LONG_CHECK == 0:
                self._note()
                self._budget.report("Checking the tablebase", count / self._rows)
                if count == LONG_CHECK and self._check_at_once():
                    return
        self._checks.together(self._found)

    def _check_at_once(self) -> bool:
        is_worth_it = self._is_compiled and self._rows >= LONG_IN_PYTHON
        if not (proved := is_worth_it and self._checks.all_from(self._found[0])):
            return False
        bitmap = self._checked[""]
        both = int.from_bytes(bitmap, "little") | int.from_bytes(proved, "little")
        bitmap[:] = both.to_bytes(len(bitmap), "little")
        return True

    def _note(self) -> None:
        if not self._has_noted:
            self._has_noted = True
            note(f"{self._path} may be from other rules, so it is checked row by row.")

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
