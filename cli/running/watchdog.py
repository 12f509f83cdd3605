"""Enforce a budget on code that never looks at one: a reader, a `start`, a rule that loops."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Event, Thread, get_ident
from time import monotonic
from traceback import FrameSummary, walk_stack
from types import FrameType

import statespace
from cli.loading.catalogue import GameModule
from cli.printing.failure import place_of
from statespace import Budget, Stopped

SET_UP_GRACE = 0.25  # seconds; an ordinary set-up ends within this, and leaves the search to report
RULE_GRACE = 1.0  # likewise for one call of a rule
POLL = 0.05
LIBRARY = os.path.dirname(statespace.__file__) + os.sep


@contextmanager
def watching_set_up(budget: Budget) -> Iterator[None]:
    """Raise `Stopped` out of this block once the time or the memory is used up."""
    try:
        with _watching(lambda: budget.tick(0)):
            yield
    except Stopped as stop:
        raise Stopped(stop.reason, f"{stop} while the game was being set up") from None


def watching_rules(game: GameModule, budget: Budget) -> AbstractContextManager[None]:
    """Raise `Stopped` out of this block if one call of the game's code runs past a limit.

    Our own code is never cut off: it ticks the budget, and may be saving what it has found.
    """
    return nullcontext() if game.is_built_in else _watching(_LongCalls(game, budget).check)


class _LongCalls:
    """Samples the stack of the thread that made it, for calls of the game's code that last."""

    def __init__(self, game: GameModule, budget: Budget) -> None:
        self._game, self._budget, self._thread = game, budget, get_ident()
        self._seen: dict[FrameType, tuple[float, float]] = {}  # when first, and when last

    def check(self) -> None:
        now, budget = monotonic(), self._budget
        # A generator is on the stack only now and then, so a frame is not forgotten at once.
        self._seen = {f: times for f, times in self._seen.items() if now - times[1] < RULE_GRACE}
        for frame in (running := list(self._running())):
            self._seen[frame] = self._seen.get(frame, (now, now))[0], now
        if not running or (lasted := now - self._seen[running[-1]][0]) < RULE_GRACE:
            return
        late, code = -budget.seconds_left, running[0].f_code
        place = place_of(FrameSummary(code.co_filename, running[0].f_lineno, code.co_name))
        # Between two questions the clock shows an old deadline, which says nothing of this call.
        if late > RULE_GRACE and lasted + RULE_GRACE > min(late, budget.seconds or 0):
            limit = f"the time limit of {budget.seconds:g} s"
            raise Stopped("time", f"{limit} was reached in a call that does not return, at {place}")
        try:
            budget.reserve(0)
        except Stopped as stop:
            raise Stopped("memory", f"{stop}, at {place}") from None

    def _running(self) -> Iterator[FrameType]:
        """The game's frames, from the innermost up to where our library called them."""
        for frame, _ in walk_stack(sys._current_frames()[self._thread]):
            if frame.f_code.co_filename.startswith(LIBRARY):
                return
            if self._game.owns(frame.f_code.co_filename):
                yield frame


@contextmanager
def _watching(check: Callable[[], None]) -> Iterator[None]:
    """Call `check` on another thread, and raise what it raises out of this block."""
    is_done, worker = Event(), get_ident()
    stops: list[Exception] = []

    class Overrun(BaseException):
        """No `except Exception` in the watched code can catch this."""

    def watch() -> None:
        pause = SET_UP_GRACE
        while not is_done.wait(pause):
            try:
                pause = POLL
                check()
            except Exception as stop:  # a limit, or the end of a trial
                from ctypes import c_ulong, py_object, pythonapi

                stops.append(stop)
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(worker), py_object(Overrun))
                pause = RULE_GRACE  # then again, in case a bare `except:` has caught it

    watcher = Thread(target=watch, name="statespace-watchdog", daemon=True)
    try:
        watcher.start()
        try:
            yield
        finally:
            is_done.set()
            watcher.join()
    except Overrun:
        raise stops[0] from None
