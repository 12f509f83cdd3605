"""Layers in files, and steps on threads. A search that is killed goes on from its last layer.

The manifest names a layer only when its file is whole, and a file is deleted only when the manifest
has stopped naming it. Children spill into a file without a name, which goes with the process.
"""

import errno
import os
import re
import tempfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from statespace.compiler.program import Program
from statespace.compiler.words import Array
from statespace.core.errors import InputError, LayoutOverflow, Stopped
from statespace.core.notes import note
from statespace.layers import manifest
from statespace.layers.codec import Codec
from statespace.layers.identity import check_identity, foreign, identity
from statespace.layers.layered import Layer, Place
from statespace.layers.sieve import VisitedBitmap
from statespace.layers.spill import SharedFile, Spill
from statespace.layers.steps import Children, Steps
from statespace.native.support.thread_pool import share_out

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LOCK = ".lock"
SHARE_FOR_CHILDREN = 0.4  # of the memory; the steps may take half


class Stored(NamedTuple):
    """Where a part lies in its layer's file."""

    depth: int
    size: int  # in states
    offset: int
    length: int
    crc32: int


class OnDisk(Place):
    """`resumed_from` is the number of layers that were found saved."""

    parts_for_speed = 32  # fewer parts compress better, and take fewer reads

    def __init__(self, program: Program, folder: Path, game: str) -> None:
        self._folder, self._cleanup, self.rules = folder, ExitStack(), program.rules
        try:
            self._lock()
            saved = self._saved(program, game)
            with self._clearing_if_outgrown():
                self._open(program, saved)
        except BaseException:
            self.close()
            raise

    def layers(self) -> Iterator[Collection[Any]]:
        with self._clearing_if_outgrown():
            yield from super().layers()

    def next_layer(self, parts: int) -> Layer:
        last, budget = self.kept[-1], self.budget
        batches = sum(-(-size // self.slice_size) for size in last.sizes)
        rivals = [] if self._sieve else self.kept

        def expand(part: Stored, thread: int) -> None:
            for states in self.slices(self.read(part)):
                spill.add(self._children(states, parts))

        def merge(part: int, thread: int) -> None:
            children = spill.gather(part, self._steps.room)
            known = (self.read(layer.covering(part)) for layer in rivals)
            stored[part] = self._store(file, last.depth + 1, self._steps.merge(children, known))

        stored: list[Any] = [None] * parts
        with (
            self._layer_file(last.depth + 1) as file,
            tempfile.TemporaryFile(dir=self._folder) as raw,
        ):
            spill = Spill(raw, batches, parts, budget, self._for_children)
            share_out(expand, last.parts, budget, visits=lambda part: part.size)
            share_out(merge, range(parts), budget)
        return Layer(last.depth + 1, [part.size for part in stored], stored)

    def read(self, part: Stored) -> Array:
        return self._codec.decode(self._bytes(part), part.size)

    def settle(self) -> None:
        files = [{"depth": k.depth, "parts": [part[1:] for part in k.parts]} for k in self.kept]
        progress = {"layers": self.sizes, "complete": self.complete, "files": files}
        with _stopping_when_full():
            manifest.write_manifest(self._folder, self._identity | progress)
        os.fsync(self._descriptor)
        wanted = {self._path(layer.depth) for layer in self.kept}
        for path in {*self._layer_files(), *self._drafts()} - wanted:
            path.unlink()

    def close(self) -> None:
        self._cleanup.close()

    def _children(self, states: Array, parts: int) -> Children:
        if not self._sieve:
            return self._steps.expand(states, parts)
        room = self._steps.room(len(states) * self.program.most_moves)
        return self._steps.deal(self._sieve.new_children(states, room), parts)

    def _lock(self) -> None:
        folder = self._folder
        if not hasattr(os, "pwrite"):
            raise InputError("a search on disk needs Linux, macOS or WSL.")
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is not a folder.")
        manifest.read_manifest(folder)  # leave no lock among another program's files
        folder.mkdir(parents=True, exist_ok=True)
        try:
            self._cleanup.enter_context(FileLock(folder / LOCK, timeout=0))
        except Timeout:
            raise InputError(f"{folder}: another search is using this folder.") from None
        self._descriptor = os.open(folder, os.O_RDONLY)
        self._cleanup.callback(os.close, self._descriptor)

    def _saved(self, program: Program, game: str) -> dict[str, Any] | None:
        """The manifest, if there is one. A folder that is not this search's is refused."""
        folder, saved = self._folder, manifest.read_manifest(self._folder)
        if saved is None and self._layer_files():
            raise InputError(f"{folder}: it holds layers, but {manifest.NAME} is missing.")
        try:
            self._identity = identity(program, game)
        except LayoutOverflow as overflow:  # the saved search made the same walks within its words
            if saved and overflow.args[0].origin.layout != self.rules.origin.layout:
                raise foreign(folder, saved) from None
            raise
        if saved:
            check_identity(folder, saved, self._identity)
        return saved

    def _open(self, program: Program, saved: dict[str, Any] | None) -> None:
        budget, self._steps = program.budget, Steps(program)
        self._codec = Codec(len(self._steps.shape.row), budget)
        has_sieve = program.rules.fits_bitmap(budget.room()) and not program.folds
        self._sieve = VisitedBitmap(program) if has_sieve else None
        super().__init__(program)
        self._for_children = int(SHARE_FOR_CHILDREN * budget.room())
        self.sizes, self.kept = [], []
        if saved:
            self._resume(saved)
        self.resumed_from = len(self.sizes)
        if not self.sizes:
            self._begin()
        if (sieve := self._sieve) and not self.complete:
            parts = [part for layer in self.kept for part in layer.parts]
            share_out(lambda part, thread: sieve.mark(self.read(part)), parts, budget)

    @contextmanager
    def _clearing_if_outgrown(self) -> Iterator[None]:
        """A class whose states get wider words starts again, which is quicker than repacking."""
        try:
            yield
        except LayoutOverflow as overflow:
            if overflow.args[0].origin.layout != self.rules.origin.layout:
                note(f"The states outgrew their words, so {self._folder} starts afresh.")
                self.sizes, self.kept, self.complete = [], [], False
                self.settle()
                (self._folder / manifest.NAME).unlink()
            raise

    def _resume(self, saved: dict[str, Any]) -> None:
        self.sizes, self.complete = saved["layers"], saved["complete"]
        for entry in saved["files"]:
            parts = [Stored(entry["depth"], *part) for part in entry["parts"]]
            share_out(lambda part, thread: self._bytes(part), parts, self.budget)
            self.kept.append(Layer(entry["depth"], [part.size for part in parts], parts))

    def _begin(self) -> None:
        self.settle()  # so that no layer is ever there without a manifest
        with self._layer_file(0) as file:
            first = self._store(file, 0, self.start)
        self.sizes, self.kept = [1], [Layer(0, [1], [first])]
        self.settle()

    @contextmanager
    def _layer_file(self, depth: int) -> Iterator[SharedFile]:
        try:
            with _stopping_when_full(), self._path(depth).open("wb") as file:
                yield SharedFile(file)
                os.fsync(file.fileno())
        except BaseException:
            self._path(depth).unlink(missing_ok=True)
            raise

    def _store(self, file: SharedFile, depth: int, states: Array) -> Stored:
        raw = self._codec.encode(states)
        return Stored(depth, len(states), file.append(raw), len(raw), zlib.crc32(raw))

    def _bytes(self, part: Stored) -> Array:
        path = self._path(part.depth)
        if not path.exists():
            raise InputError(f"{path}: the file is missing; start afresh in another folder.")
        is_there = part.offset <= path.stat().st_size
        raw: Array = (
            np.fromfile(path, np.uint8, part.length, offset=part.offset) if is_there else b""
        )
        if len(raw) != part.length or zlib.crc32(raw) != part.crc32:
            raise InputError(f"{path}: the file is damaged; start afresh in another folder.")
        return raw

    def _path(self, depth: int) -> Path:
        return self._folder / f"layer-{depth:04}.bin"

    def _layer_files(self) -> list[Path]:
        return [p for p in self._folder.iterdir() if re.fullmatch(r"layer-\d{4,}\.bin", p.name)]

    def _drafts(self) -> Iterator[Path]:
        return self._folder.glob(f".{manifest.NAME}.*.part")


@contextmanager
def _stopping_when_full() -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        if problem.errno not in DISK_FULL:
            raise
        raise Stopped("disk", "the disk is full") from None
