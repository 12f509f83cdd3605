"""Do some work in a copy of this process, which needs no pickling and imports nothing again.

The copy holds none of our files or pipes, runs none of our clean-up, and ends within 2 minutes.
"""

import gc
import os
import select
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress

from statespace.core.machine import cores

LIFETIME = 120  # seconds; enough to compile on a slow core that is shared
SHARING_A_CORE = 4  # the niceness at which the copy gets 30% of it
OWN_THREADS = "statespace-"  # begins the names of those that hold no lock which a copy could need

_is_copy = False


def is_background() -> bool:
    """Whether this process is such a copy. If so, the user must notice nothing of what it does."""
    return _is_copy


def can_fork() -> bool:
    """Only on Linux is that safe, and only if no other thread may hold a lock."""
    own = {each.ident for each in threading.enumerate() if each.name.startswith(OWN_THREADS)}
    is_alone = sys._current_frames().keys() - own == {threading.get_ident()}
    is_wanted = os.environ.get("STATESPACE_BACKGROUND") != "0"
    return sys.platform == "linux" and is_alone and is_wanted and not _is_copy


class BackgroundProcess:
    """Calls `work` in a copy; raises `OSError` if there is none to be had.

    `report` is what `work` returned, once it has ended. It is empty if the copy died.
    """

    def __init__(self, work: Callable[[], str]) -> None:
        self.report = ""
        reading, writing = os.pipe()
        self._pipe = os.fdopen(reading, encoding="utf-8", errors="replace")
        try:
            self._group = _fork(work, writing)
        except BaseException:
            self._pipe.close()
            raise
        finally:
            os.close(writing)

    def has_ended(self, wait: float = 0) -> bool:
        if not self._pipe.closed:
            (poll := select.poll()).register(self._pipe)
            if poll.poll(1000 * wait):
                with self._pipe:
                    self.report = self._pipe.read()
        return self._pipe.closed

    def kill(self) -> None:
        if not self.has_ended():  # or else its number may have gone to another process
            with self._pipe, suppress(ProcessLookupError):
                os.killpg(self._group, signal.SIGKILL)


def _fork(work: Callable[[], str], pipe: int) -> int:
    """Fork twice, so that nobody has to wait for the copy. Return its process group."""
    parent = os.getpid()
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of threads
            is_worker = not (group := os.fork()) and _fork_again()
        if is_worker:
            _detach(pipe)
            os.write(pipe, work().encode(errors="replace"))
    finally:
        if os.getpid() != parent:
            os._exit(0)
    with suppress(ChildProcessError):  # the program may collect its children itself
        os.waitpid(group, 0)
    return group


def _fork_again() -> bool:
    gc.freeze()  # our garbage may have finalisers, such as one that deletes a folder
    os.setpgid(0, 0)
    return not os.fork()


def _detach(pipe: int) -> None:
    global _is_copy
    _is_copy = True
    for number in signal.valid_signals():
        if number == signal.SIGALRM or callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.alarm(LIFETIME)
    # Were they closed, a file object of the program's could come to write into a file of ours.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in {*map(int, os.listdir("/proc/self/fd"))} - {pipe, nothing}:
        os.dup2(nothing, descriptor)
    sys.setrecursionlimit(sys.getrecursionlimit() + sum(1 for _ in traceback.walk_stack(None)))
    if cores() == 1:
        os.nice(SHARING_A_CORE)
