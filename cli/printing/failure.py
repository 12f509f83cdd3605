"""Report an exception: in a game's code by its line and the state, and in ours as a bug of ours."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os.path import relpath
from typing import cast

import statespace
from cli.printing.terminal import Ended
from statespace import Budget, InputError, Stopped, listening
from statespace.core.model import Model
from statespace.core.position import Playable, Position
from statespace.core.protocols import is_state
from statespace.core.reflection.blame import blame, describe, raised_by_us
from statespace.solvers.retracing import describe_moves, moves_to_failure, retracing

CHECKED_STATES, CHECK_SECONDS = 500, 2  # for a check of the game, before we take the blame
MISUSE = TypeError, ValueError  # what a call of ours raises if the game gives it a bad argument


class InternalError(Exception):
    """A bug in statespace. The message says where."""


@contextmanager
def blaming(name: str, game_file: str | None) -> Iterator[None]:
    """Turn what a game's code raises in this block into an `InputError` that shows where."""
    with retracing(None), _explaining(name, game_file):
        yield


def way_to_failure(problem: BaseException, start: object, state: object) -> str:
    return f"  reached by: {describe_moves(moves_to_failure(problem, start, state))}"


@contextmanager
def _explaining(name: str, game_file: str | None) -> Iterator[None]:
    try:
        yield
    except (InputError, InternalError, Stopped, Ended):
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
        elif frames and (isinstance(problem, MISUSE) or not raised_by_us(problem, game_file)):
            *callers, last = frames
            lines = [f"{place_of(last)}: {cause}", f"    {last.line}"]
            lines += [f"  called from {place_of(frame)}" for frame in callers[:-4:-1]]
        elif game_file is None:  # it could not even be imported
            lines = [f"{name}: {cause}"]
        elif fault := _fault_in_game(problem, state):  # our code failed on what the game gave it
            raise InputError(f"{name}: {fault}") from problem
        elif isinstance(problem, AttributeError) and is_state(problem.obj):  # in a later phase
            lines = [f"{name}: {type(problem.obj).__name__} has no method {problem.name}."]
        else:
            raise InternalError(_our_bug(problem, cause)) from problem
        for title, thing in ("state", state), ("move", move):
            if thing is not None:
                lines.append(f"  {title}: " + describe(thing).replace("\n", "\n         "))
        if state is not None and (start := _start_of(problem)) is not None:
            lines.append(way_to_failure(problem, start, state))
        raise InputError("\n".join(lines)) from problem


def place_of(frame: traceback.FrameSummary) -> str:
    return f"{_short(frame.filename)}, line {frame.lineno}, in {frame.name}"


def _start_of(problem: BaseException) -> object:
    """The position that the verb began with, which the outermost call holds."""
    for frame, _ in traceback.walk_tb(problem.__traceback__):
        for value in frame.f_locals.values():
            if isinstance(value, Position | Model):
                return value.state if isinstance(value, Position) else value.start
    return None


def _fault_in_game(problem: BaseException, state: object) -> str | None:
    """What `check` finds near the state that was in hand, or else near the start."""
    for start in [found for found in (state, _start_of(problem)) if found is not None]:
        with suppress(Exception), listening(lambda _: None):
            budget = Budget(seconds=CHECK_SECONDS)
            report = statespace.check(
                cast(Playable, start), budget=budget, max_states=CHECKED_STATES, compile=False
            )
            if report.faults:
                return str(report.faults[0])
    return None


def _our_bug(problem: BaseException, cause: str) -> str:
    *callers, last = traceback.extract_tb(problem.__traceback__)
    lines = [f"{cause}. This is most likely a bug in statespace {statespace.__version__}."]
    lines += [f"  at {place_of(last)}"]
    return "\n".join(lines + [f"  called from {place_of(frame)}" for frame in callers[:-4:-1]])


def _short(filename: str) -> str:
    try:
        return min(filename, relpath(filename), key=len)
    except ValueError:  # on another drive
        return filename
