"""The file that holds a tablebase: a `StaticHashIndex`, and some facts about it.

    statespace-tablebase 2\\n | the header's size | its CRC-32 | the header | column | column | ...

The two numbers take 4 bytes each, little-endian. The header is JSON. Its `columns` gives the name,
kind and size of each column, and a CRC-32 for each block of it.
"""

import gc
import json
import mmap
import re
import zlib
from pathlib import Path
from struct import Struct
from struct import error as StructError
from typing import Any

from statespace.core import machine
from statespace.core.errors import InputError
from statespace.core.files import check_writable, is_stream, replacing
from statespace.engines.support.static_hash_index import StaticHashIndex, StoredColumn

FORMAT, VERSION = b"statespace-tablebase", 2
FRAME = Struct("<II")
BLOCK = 1 << 18
CHECKED_AT_ONCE = 1 << 28  # bytes; in a larger file, each block is checked when it is first read

Facts = dict[str, Any]  # JSON


def write_file(path: Path, facts: Facts, index: StaticHashIndex) -> None:
    columns = []
    for name, (kind, content) in index.columns.items():
        sums = [zlib.crc32(content[at : at + BLOCK]) for at in range(0, len(content), BLOCK)]
        columns.append({"name": name, "kind": kind, "size": len(content), "checksums": sums})
    header = json.dumps(facts | {"columns": columns}, separators=(",", ":")).encode()
    check_replaceable(path)
    with replacing(path) as file:
        file.write(b"%s %d\n" % (FORMAT, VERSION) + FRAME.pack(len(header), zlib.crc32(header)))
        file.write(header)
        for _, content in index.columns.values():
            file.write(content[:])


def check_replaceable(path: Path) -> None:
    """Refuse a path that cannot be written, or that names a file of some other kind."""
    check_writable(path)
    if path.is_file() and not is_stream(path):
        with path.open("rb") as file:
            if file.read(len(FORMAT) + 1) not in (b"", FORMAT + b" "):
                raise InputError(f"{path} is not a tablebase, so it is not replaced.")
        if machine.IS_WINDOWS and _is_in_use(path):
            advice = "end the program that has it open, or `del` its Tablebase and solvers"
            raise InputError(f"{path} is in use, so it cannot be replaced; {advice}.")


def _is_in_use(path: Path) -> bool:
    """Windows does not rename a file that is open or mapped, not even to the name that it has."""
    gc.collect()  # a `Tablebase` that is no longer wanted may still have it mapped
    try:
        path.replace(path)
    except PermissionError:
        return True
    return False


def map_file(path: Path) -> tuple[Facts, StaticHashIndex]:
    """Raises `InputError` if it is no tablebase, or is damaged."""
    with path.open("rb") as file:
        if not (title := re.fullmatch(FORMAT + rb" (\d+)\n", file.readline(40))):
            raise InputError(f"{path} is not a tablebase.")
        if not 1 <= (version := int(title[1])) <= VERSION:
            raise InputError(f"{path} is a tablebase of version {version}; upgrade statespace.")
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    if machine.IS_WINDOWS and len(whole) <= CHECKED_AT_ONCE:  # a copy leaves it free to be replaced
        whole = memoryview(bytes(whole))
    try:
        return _parse(path, whole[title.end() :])
    except InputError:
        raise
    except (StructError, LookupError, TypeError, ValueError, ZeroDivisionError):
        raise damaged(path, "its header makes no sense") from None


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged: {cause}. Build it again.")


def _parse(path: Path, rest: memoryview) -> tuple[Facts, StaticHashIndex]:
    size, checksum = FRAME.unpack_from(rest)
    header, rest = rest[FRAME.size :][:size], rest[FRAME.size + size :]
    if zlib.crc32(header) != checksum:
        raise damaged(path, "its header is cut short, or does not match its checksum")
    facts, columns = json.loads(bytes(header)), {}
    if extra := len(rest) - (total := sum(column["size"] for column in facts["columns"])):
        raise damaged(path, f"it is {abs(extra):,} bytes too {'long' if extra > 0 else 'short'}")
    for column in facts["columns"]:
        content, rest = rest[: column["size"]], rest[column["size"] :]
        checked = _ChecksummedBytes(path, content, column["checksums"])
        columns[column["name"]] = StoredColumn(
            column["kind"], checked[:] if total <= CHECKED_AT_ONCE else checked
        )
    return facts, StaticHashIndex(columns)


class _ChecksummedBytes:
    """Bytes that are checked against their checksums before anyone sees them."""

    def __init__(self, path: Path, content: memoryview, checksums: list[int]) -> None:
        self._path, self._content, self._unchecked = path, content, dict(enumerate(checksums))

    def __len__(self) -> int:
        return len(self._content)

    def __getitem__(self, part: slice) -> memoryview:
        start, stop, _ = part.indices(len(self._content))
        for block in range(start // BLOCK, -(-stop // BLOCK)):
            if block in self._unchecked:
                if zlib.crc32(self._content[block * BLOCK :][:BLOCK]) != self._unchecked[block]:
                    raise damaged(self._path, "a part of it does not match its checksum")
                del self._unchecked[block]
        return self._content[part]
