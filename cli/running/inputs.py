"""Keep track of the files that a command reads, so that none of its outputs replaces one."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from statespace import InputError

STANDARD_INPUT = 0

_read: set[str] = set()


def record_inputs() -> None:
    """From now on, note each file that is opened for reading, be it by us or by the game."""
    _read.clear()
    _install_hook()


def add_inputs(paths: Iterable[str | Path]) -> None:
    """Note files that are yet to be read."""
    _read.update(map(os.path.abspath, paths))


def refuse_overwriting(output: Path) -> None:
    """Raise `InputError` if `output` is Python code or an input, under any name or link."""
    if not output.is_file():
        return
    modules = [vars(m).get("__file__") for m in list(sys.modules.values()) if type(m) is ModuleType]
    if output.resolve().suffix == ".py" or _is_among(output, filter(None, modules)):
        raise InputError(f"{output}: will not overwrite Python code; name another file.")
    if _is_among(output, [*_read, STANDARD_INPUT]):
        raise InputError(f"{output}: will not overwrite a file that this command reads.")


def _is_among(path: Path, others: Iterable[str | int]) -> bool:
    wanted = path.stat()
    for other in others:
        with suppress(OSError, ValueError):
            if os.path.samestat(wanted, os.stat(other)):
                return True
    return False


@cache
def _install_hook() -> None:
    def hook(event: str, details: tuple[object, ...]) -> None:
        if event == "open":
            path, _, flags = details
            is_read = isinstance(flags, int) and not flags & os.O_WRONLY
            if is_read and isinstance(path, str | bytes | Path):
                _read.add(os.path.abspath(os.fsdecode(path)))

    sys.addaudithook(hook)  # which can never be removed
