"""The entry point: pick the verb and the game, run them, and turn failures into exit statuses."""

import errno
import os
import signal
import sys
from contextlib import suppress

from typer import TyperException
from typer.main import get_command

import statespace
from cli.app import app
from cli.printing import terminal
from cli.printing.failure import InternalError
from cli.printing.terminal import BAD_INPUT, INTERRUPTED, OUR_BUG
from statespace import InputError, Stopped
from statespace.core import machine
from statespace.core.frames import with_room_for_frames


def run(arguments: list[str], program: str = "ss") -> int:
    """Run one command line, and return its exit status."""
    sys.set_int_max_str_digits(0)  # n! has thousands of digits on a large board
    terminal.remark_style.translate = str
    try:
        with statespace.listening(terminal.remark):
            status = get_command(app).main(arguments, program, standalone_mode=False)
        sys.stdout.flush()
        return int(status or 0)
    except SystemExit as end:  # after completing a word, or a signal
        return int(end.code or 0)
    except InputError as problem:
        terminal.remark(f"Error: {problem}")
        return BAD_INPUT
    except InternalError as problem:
        terminal.remark(f"Internal error: {problem}")
        return OUR_BUG
    except TyperException as problem:
        context = getattr(problem, "ctx", None)
        cause = " ".join(problem.format_message().replace("Value error,", "").split()).rstrip(".")
        terminal.remark(
            f"Error: {cause}; see `{context.command_path if context else program} --help`."
        )
        return BAD_INPUT
    except Stopped as stop:
        return terminal.status_of(stop)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as problem:
        if _is_closed_pipe(problem):  # the reader, such as `head`, has seen enough
            return 0
        place = problem.filename or "standard output"
        terminal.remark(f"Error: {place}: {(problem.strerror or str(problem)).lower()}.")
        return BAD_INPUT


def _is_closed_pipe(problem: OSError) -> bool:
    """Windows reports a write to one as an invalid argument, with no file or code of its own."""
    is_bare = problem.filename is None and getattr(problem, "winerror", None) is None
    is_windows_form = machine.IS_WINDOWS and problem.errno == errno.EINVAL and is_bare
    return isinstance(problem, BrokenPipeError) or is_windows_form


def _unwind(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_DFL)  # a second one does not wait for the clearing up
    raise terminal.Ended(128 + number)


@with_room_for_frames
def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    with terminal.ending_by(_unwind):
        status = run(sys.argv[1:], os.path.basename(sys.argv[0]))
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError):
            stream.flush()
    # Freeing a table of millions of states takes seconds, and a compiler may still be running.
    os._exit(status)
