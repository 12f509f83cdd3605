"""Machine code on disk. A file is a SHA-256 digest, and then the code that it covers.

Damaged code would crash the process that ran it, so nothing is loaded unverified.
"""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from statespace.core import files, machine

DIGEST = hashlib.sha256().digest_size
LIBRARIES = "attr", "more_itertools", "numba", "numpy"  # whose code may end up in compiled code


@cache
def installation() -> str:
    """A digest of Python's version, of our own source, and of which libraries are installed."""
    digest = hashlib.sha256(sys.version.encode())
    for path in sorted(map(str, Path(__file__).parents[1].rglob("*.py"))):
        digest.update(Path(path).read_bytes())
    for library in filter(None, map(find_spec, LIBRARIES)):
        with suppress(OSError):
            found = Path(library.origin or "").stat()
            digest.update(repr((library.origin, found.st_size, found.st_mtime_ns)).encode())
    return digest.hexdigest()


def load_code(name: str) -> bytes | None:
    """What was saved under this name, or None if that is missing or damaged."""
    with suppress(OSError):
        content = _path(name).read_bytes()
        if content[:DIGEST] == _digest(name, code := content[DIGEST:]):
            return code
    return None


def save_code(name: str, code: bytes) -> None:
    """Keep code if the disk allows. If not, the next run compiles it again."""
    with suppress(OSError):
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        with files.replacing(_path(name)) as file:
            file.write(_digest(name, code) + code)


def check_writable(name: str) -> None:
    """Raise `OSError` unless something can be saved under this name."""
    _path(name).parent.mkdir(parents=True, exist_ok=True)
    files.check_writable(_path(name))


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Wait until no other process is in such a block for this name."""
    import fcntl  # which Windows lacks

    with _path(name).open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _digest(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()


def _path(name: str) -> Path:
    return machine.cache_folder() / "code" / f"{name}.code"
