"""Report an exception in a game's own code: its line and the state, without our frames."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import relpath

from cli.printing.terminal import Ended
from statespace import InputError, Stopped
from statespace.core.blame import blame, describe


@contextmanager
def blaming(name: str, game_file: str | None) -> Iterator[None]:
    """Turn what a game's code raises in this block into an `InputError` that shows where."""
    try:
        yield
    except (InputError, Stopped, Ended):
        raise
    except MemoryError:
        raise Stopped("memory", "the machine ran out of memory") from None
    except (Exception, SystemExit) as problem:
        frames, state, move = blame(problem, game_file)
        if isinstance(problem, OSError | SystemExit) and not frames:
            raise
        cause = traceback.format_exception_only(problem)[0].strip()
        if isinstance(problem, SyntaxError) and problem.filename:
            place = f"{_short(problem.filename)}, line {problem.lineno}"
            lines = [f"{place}: {problem.msg}", f"    {(problem.text or '').strip()}"]
        elif frames:
            *callers, last = frames
            lines = [f"{_place(last)}: {cause}", f"    {last.line}"]
            lines += [f"  called from {_place(frame)}" for frame in callers[:-4:-1]]
        else:  # our code tripped over something that the game gave it
            lines = [f"{name}: {cause}", f"  `ss check {name}` may tell why."]
        for title, thing in ("state", state), ("move", move):
            if thing is not None:
                lines.append(f"  {title}: " + describe(thing).replace("\n", "\n         "))
        raise InputError("\n".join(lines)) from problem


def _place(frame: traceback.FrameSummary) -> str:
    return f"{_short(frame.filename)}, line {frame.lineno}, in {frame.name}"


def _short(filename: str) -> str:
    try:
        return min(filename, relpath(filename), key=len)
    except ValueError:  # on another drive
        return filename
