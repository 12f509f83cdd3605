"""Standard error: remarks, the progress bar, and why a run ended."""

import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from statespace import Budget, Stopped
from statespace.core.messages.language import Message

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

FAULT_FOUND, BAD_INPUT, OUT_OF_LIMITS, OUR_BUG, INTERRUPTED = 1, 2, 3, 70, 130
BAR_DELAY = 1.0  # seconds

STOPS = {
    "time": "Stopped: {cause}. Raise --time-limit to go further.",
    "memory": "Stopped: {cause}. See --memory.",
}

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Ended(SystemExit):
    """A signal asked the process to end."""


@contextmanager
def ending_by(handler: Callable[[int, object], None]) -> Iterator[None]:
    """These signals would end the process at once, and leave temporary files or a raw terminal."""
    numbers = [getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGQUIT")]
    heeded = [number for number in numbers if number and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def printable(text: str, keep: str = "") -> str:
    """The text with control characters escaped, since a user's names may hold anything."""
    return CONTROLS.sub(lambda c: c[0] if c[0] in keep else ascii(c[0])[1:-1], text)


class RemarkStyle:
    """How remarks are reworded: in the user's language, and with flags for keywords."""

    def __init__(self) -> None:
        self.flags: dict[str, str] = {}
        self.translate: Callable[[str], str] = str


remark_style = RemarkStyle()


def remark(text: str) -> None:
    text = re.sub(
        r"`(\w+)`",
        lambda name: remark_style.flags.get(name[1], name[0]),
        remark_style.translate(text),
    )
    print(printable(text), file=sys.stderr, flush=True)


def status_of(stopped: Stopped | None) -> int:
    """The exit status for a search that ended this way. Says why, if it was cut short."""
    if stopped is None:
        return 0
    remark(Message.of(STOPS.get(stopped.reason, "Stopped: {cause}."), cause=stopped))
    return INTERRUPTED if stopped.reason == "interrupt" else OUT_OF_LIMITS


class Bar:
    """A progress bar that appears only on a terminal, and only once a search has taken a while."""

    def __init__(self) -> None:
        self.enabled = False
        self._progress: Progress | None = None
        self._task: tuple[TaskID, bool] | None = None

    def __enter__(self) -> None:
        self.enabled = sys.stderr.isatty()

    def __exit__(self, *_: object) -> None:
        self.close()

    def show(self, budget: Budget) -> None:
        if not self.enabled or budget.elapsed < BAR_DELAY:
            return
        if self._progress is None:
            self._progress = _start_progress()
        fraction, detail = budget.progress_so_far()
        if self._task and self._task[1] != (fraction is None):  # rich cannot unset a total
            self._progress.remove_task(self._task[0])
            self._task = None
        if self._task is None:
            total = None if fraction is None else 1
            self._task = self._progress.add_task("", total=total, detail=""), fraction is None
        self._progress.update(
            self._task[0], description=budget.task, completed=fraction or 0, detail=detail
        )

    def close(self) -> None:
        if self._progress is not None:
            self._progress.stop()
            self._progress = self._task = None


bar = Bar()


def _start_progress() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TextColumn("{task.fields[detail]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    progress.start()
    return progress
