"""Keep an unfinished exploration in a folder beside its tablebase, so that it survives a kill.

The explorer's columns only grow, so each save appends to their files. The manifest, written last,
says how much of each counts. A checkpoint that is damaged, or from other rules, is not used.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from statespace.core.background import is_background
from statespace.core.errors import Stopped
from statespace.core.files import leftovers, replacing
from statespace.core.notes import note
from statespace.core.version import __version__
from statespace.solvers.tablebase.file import Facts

if TYPE_CHECKING:
    from statespace.compiler.program import Program
    from statespace.native.support.column import Column

GrowingColumns = Mapping[str, "Column"]

SECONDS_BETWEEN_SAVES = 4.0
COLUMN_FILE = r"[a-z_]+-(u?int|float|bool)\d*\.column"


class Checkpoint:
    def __init__(self, path: Path, facts: Facts) -> None:
        self._folder = path.with_name(f"{path.name}.unfinished")
        self._origin, self._are_rules_known = [__version__, facts], bool(facts["rules"])
        self._manifest = self._folder / "manifest.json"
        self._saved: dict[str, tuple[str, int, int]] = {}  # each column's kind, size and CRC-32
        self._is_writable = True

    def exists(self) -> bool:
        """Whether the folder has a manifest, and it is one of ours."""
        with suppress(OSError), self._manifest.open("rb") as file:
            return file.read(len(opening := b'{"identity": "[[')) == opening
        return False

    def layout(self) -> object:
        """That of the compiled class that left the checkpoint, which may have had to be widened."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            origin, layout, *_ = json.loads(json.loads(self._manifest.read_bytes())["identity"])
            return layout if origin == self._origin else None
        return None

    @contextmanager
    def keeping(self, columns: GrowingColumns, program: "Program") -> Iterator[Callable[[], None]]:
        """Fill the columns from the checkpoint if it fits, and yield a function that saves."""
        rules = program.rules
        identity = json.dumps(
            [self._origin, rules.origin.layout, rules.start, program.has_symmetry]
        )
        self._saved = self._restore(columns, identity) if self.exists() else {}
        due = monotonic() + SECONDS_BETWEEN_SAVES

        def save_if_due() -> None:
            nonlocal due
            if monotonic() > due:
                self._save(columns, identity)
                due = monotonic() + SECONDS_BETWEEN_SAVES

        try:
            yield save_if_due
        except Stopped:
            self._save(columns, identity)
            raise
        if self._saved:
            self._save(columns, identity)

    def discard(self) -> None:
        """Remove our files, and the folder if nothing else is in it."""
        if self._is_foreign():
            return
        with suppress(OSError):
            columns = [f for f in self._folder.iterdir() if re.fullmatch(COLUMN_FILE, f.name)]
            for file in *columns, *leftovers(self._manifest), self._manifest:
                file.unlink(missing_ok=True)
            self._folder.rmdir()

    def _is_foreign(self) -> bool:
        return self._manifest.exists() and not self.exists()

    def _save(self, columns: GrowingColumns, identity: str) -> None:
        if not self._is_writable or is_background():
            return
        if not self._are_rules_known:
            return self._give_up("there would be no telling whether the rules have changed")
        if self._is_foreign():
            return self._give_up(f"{self._manifest} was not written by statespace")
        try:
            self._folder.mkdir(exist_ok=True)
            saved = {name: self._append(name, column) for name, column in columns.items()}
            with replacing(self._manifest) as file:
                file.write(json.dumps({"identity": identity, "columns": saved}).encode())
            self._saved = saved
        except OSError as problem:
            self._give_up(f"{self._folder}: {problem.strerror}")
            self.discard()

    def _give_up(self, cause: str) -> None:
        note(f"This build cannot be resumed if it is stopped: {cause}.")
        self._is_writable = False

    def _append(self, name: str, column: "Column") -> tuple[str, int, int]:
        kind = column.room.dtype.name
        old_kind, size, checksum = self._saved.get(name, (kind, 0, 0))
        if old_kind != kind:
            size = checksum = 0
        with self._file(name, kind).open("ab") as file:
            file.truncate(size * column.room.itemsize)
            file.write(column.filled[size:].data)
        return kind, column.size, zlib.crc32(column.filled[size:].data, checksum)

    def _restore(self, columns: GrowingColumns, identity: str) -> dict[str, tuple[str, int, int]]:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["identity"] != identity:
                note(f"{self._folder} is from other rules or options, so the build starts afresh.")
                return {}
            saved = {name: tuple(manifest["columns"][name]) for name in columns}
            arrays = {name: self._read(name, *saved[name]) for name in columns}
        except (OSError, ValueError, LookupError, TypeError):
            note(f"{self._folder} is damaged, so the build starts afresh.")
            return {}
        for name, array in arrays.items():
            if len(array):
                columns[name].room, columns[name].size = array, len(array)
        note(f"Resuming from {self._folder}, with {len(arrays['payoffs']):,} states explored.")
        return saved

    def _read(self, name: str, kind: str, size: int, checksum: int) -> "np.ndarray":
        array = np.fromfile(self._file(name, kind), np.dtype(kind), size)
        if len(array) != size or zlib.crc32(array.data) != checksum:
            raise ValueError(name)
        return array

    def _file(self, name: str, kind: str) -> Path:
        return self._folder / f"{name}-{kind}.column"
