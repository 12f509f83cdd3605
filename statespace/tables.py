"""Large tables of bytes that are built once and kept in the user's cache folder.

A file, in format version 1, is a header of `HEADER` bytes and then the table. The header is a line
of JSON, padded with spaces: `format`, `version`, `name`, `description`, `size`, `details` (the
builder's own), and `crc32`, which covers the table and then the JSON text of `details`.
"""

import json
import mmap
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from statespace.core import machine
from statespace.core.arguments import checking_arguments
from statespace.core.files import replacing
from statespace.core.notes import note

__all__ = ["Table", "load_table", "save_table"]

FORMAT, VERSION = "statespace-table", 1
HEADER = 4096
MOST_COPIED = 1 << 26  # bytes; processes should share a larger table


class Table(NamedTuple):
    values: memoryview
    details: Any  # anything that JSON can hold, in under 3,000 characters


def has_table(name: str) -> bool:
    """Whether `load_table` is worth a try."""
    return os.path.isfile(_path(name))


@checking_arguments
def load_table(name: str) -> Table | None:
    """Map a table into memory. None if it is not there, or is not exactly what was saved."""
    path = _path(name)
    try:
        with path.open("rb") as file:
            header = json.loads(file.read(HEADER))
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with suppress(AttributeError, OSError):  # large pages make random access much faster
            mapped.madvise(mmap.MADV_HUGEPAGE)
        table = Table(memoryview(mapped)[HEADER:], header["details"])
        if header == _header(name, header["description"], table):
            return _in_large_pages(table) if len(table.values) <= MOST_COPIED else table
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, MemoryError) as problem:  # which says nothing against the file
        note(f"The cached table {path.name} cannot be loaded now: {problem!r}.")
        return None
    except (ValueError, KeyError, TypeError):
        pass
    note(f"The cached table {path.name} is damaged, and will not be used.")
    with suppress(OSError):
        path.unlink()
    return None


@checking_arguments
def save_table(name: str, description: str, table: Table) -> None:
    """Store a table. Processes may do so at once: each writes a whole file, and the last stays."""
    header = json.dumps(_header(name, description, table)).encode()
    if len(header) >= HEADER:
        raise ValueError("the details of a table must fit in its header")
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        with replacing(_path(name)) as file:
            file.write(header.ljust(HEADER - 1) + b"\n")
            file.write(table.values)
    except OSError as problem:
        note(f"Cannot keep the table in {_folder()}: {(problem.strerror or '').lower()}.")


def stored_tables() -> Iterator[tuple[Path, str]]:
    """Each file in the folder of tables, and what it says that it holds."""
    for path in sorted(_folder().glob("*")):
        description = "unfinished or damaged"
        with suppress(OSError, ValueError, KeyError, TypeError), path.open("rb") as file:
            header = json.loads(file.read(HEADER))
            if path.stat().st_size == HEADER + header["size"]:
                description = header["description"]
        if path.suffix in (".table", ".part"):
            yield path, description


def _in_large_pages(table: Table) -> Table:
    """Few file systems map a file in large pages, which make random access much faster."""
    import numpy as np

    return table._replace(values=np.array(table.values).data)


def _folder() -> Path:
    return machine.cache_folder() / "tables"


def _path(name: str) -> Path:
    return _folder() / f"{name}.v{VERSION}.table"


def _header(name: str, description: str, table: Table) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": name,
        "description": description,
        "size": len(table.values),
        "details": table.details,
        "crc32": zlib.crc32(json.dumps(table.details).encode(), zlib.crc32(table.values)),
    }
