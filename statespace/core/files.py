"""Write files so that a reader sees the old content or the new, never a part."""

import errno
import glob
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

MOST_LINKS = 40  # in a chain of symbolic links, as in Linux
MOST_OF_NAME = 50  # characters that a temporary name keeps, so that it is never too long


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block has ended well.

    The new file has the mode of the old, and a symbolic link to it stays a link. A stream, such as
    `/dev/stdout` or a named pipe, is written to as it is.
    """
    try:
        check_writable(path)
        with _stream(path) if is_stream(path) else _atomic(Path(os.path.realpath(path))) as file:
            yield file
    except OSError as problem:
        problem.filename, problem.filename2 = str(path), None  # not the temporary file
        raise


def is_stream(path: Path) -> bool:
    """Whether writing to this path replaces no file."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def check_writable(path: Path) -> None:
    """Raise the `OSError` that writing would, so that a long job can be refused before it runs."""
    real = Path(os.path.realpath(path))
    if real.is_dir():
        code = errno.EISDIR
    elif is_stream(path):
        return
    elif real.is_symlink():
        code = errno.ELOOP
    elif not real.parent.is_dir():
        code = errno.ENOENT
    elif not all(os.access(each, os.W_OK) for each in (real.parent, real) if each.exists()):
        code = errno.EACCES  # a rename would get past a file that is read-only
    else:
        return
    raise OSError(code, os.strerror(code), str(path))


def leftovers(path: Path) -> list[Path]:
    """The temporary files that killed writers of this path have left beside it."""
    pattern = _temporary_name(glob.escape(path.name[:MOST_OF_NAME]), "[0-9a-f]" * 8)
    return list(path.parent.glob(pattern))


def _temporary_name(stem: str, tag: str) -> str:
    return f".{stem}.{tag}.part"


@contextmanager
def _atomic(path: Path) -> Iterator[BinaryIO]:
    temporary = path.with_name(_temporary_name(path.name[:MOST_OF_NAME], os.urandom(4).hex()))
    try:
        with temporary.open("xb") as file:
            if path.exists():
                _copy_access(path.stat(), temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())  # or a crash could leave the new name on an empty file
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _copy_access(old: os.stat_result, path: Path) -> None:
    """As far as the system allows: only root may give a file away, and some disks have no modes."""
    for owner in -1, old.st_uid:
        with suppress(OSError, AttributeError):
            os.chown(path, owner, old.st_gid)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _stream(path: Path) -> AbstractContextManager[BinaryIO]:
    """Opening `/dev/stdout` by name would empty a file that the shell is appending to."""
    if (descriptor := _descriptor(path)) is None:
        return path.open("wb")
    sys.stdout.flush()
    return open(descriptor, "wb", closefd=False)


def _descriptor(path: Path) -> int | None:
    """The open file of this process that a path stands for, as `/dev/stdout` does for 1."""
    for _ in range(MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
