"""Keep an unfinished exploration in a folder beside its tablebase, so that it survives a kill.

The explorer's columns only grow, so each save appends to their files. The manifest, written last,
says how much of each counts. A draft that is damaged, or from any other code, is not used.
"""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from statespace.core.errors import Stopped
from statespace.core.files import replacing
from statespace.core.notes import note
from statespace.core.version import __version__
from statespace.solvers.tablebase.file import Facts

if TYPE_CHECKING:
    from statespace.compiler.program import Program
    from statespace.native.support.column import Column

SECONDS_BETWEEN_SAVES = 4.0


class Checkpoint:
    def __init__(self, path: Path, facts: Facts) -> None:
        self._folder = path.with_name(f"{path.name}.unfinished")
        self._origin, self.was_resumed = [__version__, facts], False
        self._manifest = self._folder / "manifest.json"
        self._saved: dict[str, tuple[str, int, int]] = {}  # each column's kind, size and CRC-32
        self._is_writable = True

    def exists(self) -> bool:
        return self._manifest.exists()

    def layout(self) -> object:
        """That of the compiled class that left the draft, which may have had to be widened."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            origin, layout, *_ = json.loads(json.loads(self._manifest.read_bytes())["identity"])
            return layout if origin == self._origin else None
        return None

    @contextmanager
    def keeping(
        self, columns: Mapping[str, "Column"], program: "Program"
    ) -> Iterator[Callable[[], None]]:
        """Fill the columns from the draft, if it fits. Yield a function to call now and then."""
        from statespace.compiler.kernels import rules_digest

        rules = program.rules
        code = rules_digest(rules) if rules.origin.layout is None else None
        identity = json.dumps([self._origin, rules.origin.layout, code, rules.start, program.folds])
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
        with suppress(OSError):
            for file in (
                self._manifest,
                *self._folder.glob("*.column"),
                *self._folder.glob(".*.part"),
            ):
                file.unlink(missing_ok=True)
            self._folder.rmdir()

    def _save(self, columns: Mapping[str, "Column"], identity: str) -> None:
        if not self._is_writable:
            return
        try:
            self._folder.mkdir(exist_ok=True)
            saved = {name: self._append(name, column) for name, column in columns.items()}
            with replacing(self._manifest) as file:
                file.write(json.dumps({"identity": identity, "columns": saved}).encode())
            self._saved = saved
        except OSError as problem:
            note(f"{self._folder}: {problem.strerror}. The build goes on, but cannot be resumed.")
            self._is_writable = False
            self.discard()

    def _append(self, name: str, column: "Column") -> tuple[str, int, int]:
        kind = column.room.dtype.name
        old_kind, size, checksum = self._saved.get(name, (kind, 0, 0))
        if old_kind != kind:
            size = checksum = 0
        with self._file(name, kind).open("ab") as file:
            file.truncate(size * column.room.itemsize)
            file.write(column.filled[size:])
        return kind, column.size, zlib.crc32(column.filled[size:], checksum)

    def _restore(
        self, columns: Mapping[str, "Column"], identity: str
    ) -> dict[str, tuple[str, int, int]]:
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
        self.was_resumed = True
        return saved

    def _read(self, name: str, kind: str, size: int, checksum: int) -> "np.ndarray":
        array = np.fromfile(self._file(name, kind), np.dtype(kind), size)
        if len(array) != size or zlib.crc32(array.data) != checksum:
            raise ValueError(name)
        return array

    def _file(self, name: str, kind: str) -> Path:
        return self._folder / f"{name}-{kind}.column"
