"""Trace an exception to the line of a game's rules, and to the state that it was working on.

An exception that our own code raised is traced to our line, so that the game is not blamed.
"""

import site
import sysconfig
import traceback
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from statespace.core.protocols import is_state

HOME = Path(__file__).parents[3]  # holds this package, and those that came with it
OUR_PACKAGES = [HOME / name for name in ("statespace", "games", "cli")]
HELPERS = HOME / "statespace" / "bits.py"  # like a built-in, it fails only by its caller's fault


class Blame(NamedTuple):
    """Where a game's own code failed. What cannot be told is None."""

    frames: list[traceback.FrameSummary]
    state: object
    move: object


def blame(problem: BaseException, game_file: str | None = None) -> Blame:
    """The frames of `problem` that are neither ours nor a library's, outermost first."""
    steps = list(traceback.walk_tb(problem.__traceback__))
    theirs = [step for step in steps if _is_theirs(step[0].f_code.co_filename, game_file)]
    state = move = None
    for frame, _ in steps:
        state, move = _state_in(frame) or (state, move)
        if theirs and frame is theirs[0][0] and state is not None:
            break  # deeper down, the rules may be working on states of their own making
    return Blame(traceback.StackSummary.extract(iter(theirs)), state, move)


def raised_by_us(
    problem: BaseException, game_file: str | None = None
) -> traceback.FrameSummary | None:
    """Our line that raised `problem`, or called a library that did. None if the game's code did."""
    for frame in reversed(traceback.extract_tb(problem.__traceback__)):
        if _is_ours(frame.filename):
            return frame
        if _is_theirs(frame.filename, game_file):
            break
    return None


def describe(thing: object) -> str:
    """The text of a state or a move, even if that is what is broken."""
    for form in str, repr:
        try:
            return form(thing)
        except Exception:
            continue
    return type(thing).__name__


def is_users_own(filename: str) -> bool:
    """Whether a file is part of neither Python nor an installed package."""
    path = Path(filename)
    if (
        path.is_relative_to(HOME)
        and (HOME / path.relative_to(HOME).parts[0] / "__init__.py").exists()
    ):
        return False
    libraries = sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
    return not (filename.startswith("<") or any(map(path.is_relative_to, libraries)))


def _is_ours(filename: str) -> bool:
    return Path(filename) != HELPERS and any(map(Path(filename).is_relative_to, OUR_PACKAGES))


def _is_theirs(filename: str, game_file: str | None) -> bool:
    if _is_ours(filename):  # a built-in game
        return False
    if game_file and Path(game_file).name == "__init__.py":
        game_file = str(Path(game_file).parent)
    return Path(filename).is_relative_to(game_file or "\0") or is_users_own(filename)


def _state_in(frame: FrameType) -> tuple[object, object] | None:
    """The state whose method a frame is running, and the move if the method takes one."""
    code = frame.f_code
    arguments = map(frame.f_locals.get, code.co_varnames[: code.co_argcount])
    first, second = next(arguments, None), next(arguments, None)
    if is_state(first):
        return first, second if code.co_name in ("apply", "score", "cost") else None
    return None
