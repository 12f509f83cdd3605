"""Keep track of the files that a command reads, so that none of its outputs replaces one."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from traceback import walk_stack
from types import ModuleType

from statespace import InputError
from statespace.solvers.tablebase.file import check_replaceable

STANDARD_INPUT = 0

_read: set[str] = set()
_outputs: set[str] = set()


def record_inputs() -> None:
    """From now on, note each file that is opened for reading, be it by us or by the game."""
    _read.clear()
    _outputs.clear()
    _install_hook()


def add_inputs(paths: Iterable[str | Path]) -> None:
    """Note files that are yet to be read."""
    _read.update(map(os.path.abspath, paths))


def refuse_overwriting(output: Path) -> None:
    """Raise `InputError` if `output` is Python code or an input, under any name or link.

    The rules may read it later on, so it is tested again at the moment when it is replaced.
    """
    if not output.is_file():
        return
    _outputs.add(os.path.realpath(output))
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


def _is_checking_replaceable() -> bool:
    """Whether an output is being opened only to see that it is a tablebase, and may be replaced."""
    return any(frame.f_code is check_replaceable.__code__ for frame, _ in walk_stack(None))


@cache
def _install_hook() -> None:
    def hook(event: str, details: tuple[object, ...]) -> None:
        if event == "open":
            path, _, flags = details
            is_read = isinstance(flags, int) and not flags & os.O_WRONLY
            if is_read and isinstance(path, str | bytes | Path):
                name = os.path.abspath(os.fsdecode(path))
                if not (_outputs and _is_checking_replaceable()):
                    _read.add(name)
        elif event == "os.rename" and str(details[1]) in _outputs:
            refuse_overwriting(Path(str(details[1])))

    sys.addaudithook(hook)  # which can never be removed
