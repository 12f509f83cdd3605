"""The folder of a search on disk: a manifest, and a file for each layer that is kept.

The manifest names a layer only when its file is whole, and a file is deleted only when the manifest
has stopped naming it. So a search that is killed goes on from its last layer.
"""

import errno
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from statespace.core.arrays import ByteArray
from statespace.core.errors import InputError, Stopped
from statespace.core.files import leftovers
from statespace.layers import manifest
from statespace.layers.manifest import Manifest
from statespace.layers.search import Layer
from statespace.layers.spill import SharedFile

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LOCK = ".lock"


class StoredPart(NamedTuple):
    """Where a part lies in its layer's file."""

    depth: int
    size: int  # in states
    offset: int
    length: int
    crc32: int


class LayerFolder:
    """It is locked until it is closed. `saved` is its manifest, if it has one."""

    def __init__(self, path: Path) -> None:
        if not hasattr(os, "pwrite"):
            raise InputError("a search on disk needs Linux, macOS or WSL.")
        if path.exists() and not path.is_dir():
            raise InputError(f"{path}: this is not a folder.")
        self.path = path
        manifest.read_manifest(path)  # leave no lock among another program's files
        path.mkdir(parents=True, exist_ok=True)
        self._lock = (path / LOCK).open("ab")
        try:
            self._take_lock()
            self.saved = manifest.read_manifest(path)
            self._refuse_strange_layers()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._lock.close()

    def kept(self) -> list[Layer[StoredPart]]:
        """The layers that the manifest names."""
        layers = []
        for entry in self.saved["files"] if self.saved else ():
            parts = [StoredPart(entry["depth"], *part) for part in entry["parts"]]
            layers.append(Layer(entry["depth"], [part.size for part in parts], parts))
        return layers

    def save(
        self,
        identity: Manifest,
        sizes: Sequence[int] = (),
        kept: Sequence[Layer[StoredPart]] = (),
        complete: bool = False,
    ) -> None:
        """Write the manifest, and delete the layers that it no longer names."""
        files = [{"depth": k.depth, "parts": [part[1:] for part in k.parts]} for k in kept]
        saved = identity | {"layers": list(sizes), "complete": complete, "files": files}
        with _stopping_when_full():
            manifest.write_manifest(self.path, saved)
        before, self.saved = self.saved, saved
        deepest = max(len(sizes), len(before["layers"]) if before else 0)
        for depth in self._depths() - {layer.depth for layer in kept}:
            if depth <= deepest:
                self._file(depth).unlink()
        for path in leftovers(self.path / manifest.NAME):
            path.unlink()

    def take_over(self, other: "LayerFolder") -> None:
        """Replace this folder's search by that of another on the same disk."""
        assert other.saved
        self.save(other.saved)  # a kill may now lose the search, but cannot mix the two
        for layer in other.kept():
            other._file(layer.depth).replace(self._file(layer.depth))
        self.save(other.saved, other.saved["layers"], other.kept(), other.saved["complete"])

    def remove(self) -> None:
        """Delete the files of the search, and the folder if nothing else is in it."""
        if self.saved:
            self.save(self.saved)
        for name in manifest.NAME, LOCK:
            (self.path / name).unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    @contextmanager
    def writing(self, depth: int) -> Iterator[SharedFile]:
        """The file for a new layer. It is deleted if the block fails."""
        try:
            with _stopping_when_full(), self._file(depth).open("wb") as file:
                yield SharedFile(file)
                os.fsync(file.fileno())
        except BaseException:
            self._file(depth).unlink(missing_ok=True)
            raise

    def read(self, part: StoredPart) -> ByteArray:
        """The bytes of a part, once they have passed their checksum."""
        if not (path := self._file(part.depth)).exists():
            raise InputError(f"{path}: the file is missing; start afresh in another folder.")
        offset = min(part.offset, path.stat().st_size)
        raw = np.fromfile(path, np.uint8, part.length, offset=offset).ravel()
        if len(raw) != part.length or zlib.crc32(raw.data) != part.crc32:
            raise InputError(f"{path}: the file is damaged; start afresh in another folder.")
        return raw

    def _take_lock(self) -> None:
        import fcntl  # Windows has none

        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{self.path}: another search is using this folder.") from None

    def _refuse_strange_layers(self) -> None:
        """A file that only looks like one of ours would be overwritten."""
        deepest = len(self.saved["layers"]) if self.saved else -1
        if (depth := max(self._depths(), default=-1)) > deepest:
            cause = "does not name it" if self.saved else "is missing"
            name = self._file(depth).name
            raise InputError(f"{self.path}: it holds {name}, but {manifest.NAME} {cause}.")

    def _file(self, depth: int) -> Path:
        return self.path / f"layer-{depth:04}.bin"

    def _depths(self) -> set[int]:
        """Of the layers that have a file."""
        names = (path.name for path in self.path.iterdir())
        found = (re.fullmatch(r"layer-(\d{4}|[1-9]\d{4,})\.bin", name, re.ASCII) for name in names)
        return {int(match[1]) for match in found if match}


@contextmanager
def _stopping_when_full() -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        if problem.errno not in DISK_FULL:
            raise
        raise Stopped("disk", "the disk is full") from None
