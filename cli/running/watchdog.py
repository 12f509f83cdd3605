"""Hold code to a budget although it never looks at one, such as a reader or a game's `start`."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread, get_ident

from statespace import Budget, Stopped

GRACE = 0.25  # seconds; an ordinary set-up ends within this, and leaves the search to report
POLL = 0.02


class _Overrun(BaseException):
    """No `except Exception` in the watched code can catch this."""


@contextmanager
def watched(budget: Budget) -> Iterator[None]:
    """Raise `Stopped` out of this block once the time or the memory is used up."""
    is_done, worker = Event(), get_ident()
    stops: list[Stopped] = []

    def watch() -> None:
        is_done.wait(GRACE)
        try:
            while not is_done.wait(POLL):
                budget.tick(0)
        except Stopped as stop:
            from ctypes import c_ulong, py_object, pythonapi

            stops.append(stop)
            pythonapi.PyThreadState_SetAsyncExc(c_ulong(worker), py_object(_Overrun))

    watcher = Thread(target=watch, daemon=True)
    try:
        watcher.start()
        try:
            yield
        finally:
            is_done.set()
            watcher.join()
    except _Overrun:
        raise Stopped(stops[0].reason, f"{stops[0]} while the game was being set up") from None
