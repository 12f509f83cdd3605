"""Machine code on disk. A file is a SHA-256 digest, and then the code that it covers.

Damaged code would crash the process that ran it, so nothing is loaded unverified.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from statespace.core import machine
from statespace.core.files import replacing

DIGEST = hashlib.sha256().digest_size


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
        with replacing(_path(name)) as file:
            file.write(_digest(name, code) + code)


def _digest(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()


def _path(name: str) -> Path:
    return machine.cache_folder() / "code" / f"{name}.code"
