"""Go on searching in Python while another process compiles, and hand over once it has.

That process makes a *dry run* of the compiled stages of the same question, which leaves the code
that they need in the cache. It then leaves a mark there, by which later runs know to hand over at
once. A mark is only a hint: where it is wrong, the search compiles for itself.

The compiled engine starts afresh, yet the whole should take at most 1.5 times as long as Python
alone. The dry run sees to that in one of two ways:

- It finds the answer. Then nothing is left to compile, and to find it again takes less than half
  as long as Python has searched by now, since the dry run had to compile as well.
- It gets twice as far as Python has come. Then the hand-over is in the first half of Python's time,
  and the rest of the bound pays for the compiled search and for any kernel that it needs later.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any

from statespace.core.background import BackgroundProcess, can_fork
from statespace.core.budget import POLL_SECONDS, Budget
from statespace.core.errors import NotCompiled
from statespace.core.model import Model
from statespace.core.notes import listening
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.rules import PackedState
from statespace.frontend.code_objects import code_digest
from statespace.solvers.plan.rows import EngineRow, Task
from statespace.solvers.plan.translation import NoCompiler

DRY_RUN_LEAD = 2  # times the visits that Python has made
DRY_RUN_SECONDS = 4  # of searching, at most; that is about as long as compiling takes
USUAL_SPEED = 100_000  # visits a second, for a plain engine that has made none yet
LEAST_ROOM = 512 << 20  # bytes, for a second process
SHARE_OF_ROOM = 0.25  # for the plain search, since Python may not give memory back

_latest: dict[str, BackgroundProcess] = {}  # by its mark; only one, which may outlast its question


class Overtime:
    """A plain engine's work beyond its allowance, in as many turns as there are questions.

    Like all compiling, it is off the clock.
    """

    def __init__(self, row: EngineRow[object]) -> None:
        self._row = row
        # That of the first turn. Each start of a batch has another, and none would be waited out.
        self._mark: str | None = None
        self._next_poll = self._least_room = 0.0
        self._is_waiting = False  # for a process that compiles these very rules
        self._is_over = False

    @contextmanager
    def turn(self, task: Task, later_stages: Callable[[], object]) -> Iterator[Callable[[], bool]]:
        """Yields a function that says whether the plain engine is still the best to be had.

        The first call of it starts compiling.
        """
        budget, pause, is_paused = task.budget, ExitStack(), False
        dry_run = partial(_dry_run, budget, later_stages, budget.visited, monotonic())

        def goes_on() -> bool:
            nonlocal is_paused
            if self._is_over or task.translation.failure:
                return not self._is_over
            if not is_paused:
                is_paused = True
                pause.enter_context(budget.off_the_clock())
            if monotonic() > self._next_poll:
                self._next_poll = monotonic() + POLL_SECONDS
                self._mark = self._mark or self._begin(task)
                if not (self._mark and self._is_compiling(task, self._mark, dry_run)):
                    pause.close()
                    self._is_over = not task.translation.failure
            return not self._is_over

        try:
            with pause:
                yield goes_on
        except BaseException as problem:
            # Ctrl-C, or a rule that had to be cut off. The dry run would loop in that too.
            if self._mark and not isinstance(problem, Exception):
                for process in _latest.values():
                    process.kill()
            raise

    def _begin(self, task: Task) -> str | None:
        """The mark to wait for. None if it is there already, or this process has to compile."""
        from statespace.compiler.code_cache import load_code

        if not can_fork():
            return None
        mark, rough_mark = _marks_for(task, self._row)
        if load_code(mark) or load_code(rough_mark) or task.budget.room() < LEAST_ROOM:
            return None
        self._least_room = (1 - SHARE_OF_ROOM) * task.budget.room()
        return mark

    def _is_compiling(self, task: Task, mark: str, dry_run: Callable[[], None]) -> bool:
        for its_mark, process in _latest.items():
            self._is_waiting |= its_mark == mark and not process.has_ended()
            while task.budget.room() < self._least_room and not process.has_ended(POLL_SECONDS):
                task.budget.report("Compiling")
            if not process.has_ended():
                return True
            if its_mark == mark and self._is_waiting and process.report:
                with task.translation.attempt(task.model):
                    raise NotCompiled(process.report)
        return not self._is_waiting and self._start(task, mark, dry_run)

    def _start(self, task: Task, mark: str, dry_run: Callable[[], None]) -> bool:
        from statespace.compiler.code_cache import check_writable

        _latest.clear()
        with suppress(OSError):
            check_writable(mark)
            if can_fork():
                _latest[mark] = BackgroundProcess(partial(self._compile, task, mark, dry_run))
                self._is_waiting = True
        return self._is_waiting

    def _compile(self, task: Task, mark: str, dry_run: Callable[[], None]) -> str:
        """The work of the other process. Returns why the rules do not compile, if they do not."""
        from statespace.compiler import code_cache

        with code_cache.locked(mark), listening(lambda _: None):
            if not code_cache.load_code(mark):  # or else another run has just done the work
                dry_run()
                if failure := task.translation.failure:
                    # A missing Numba takes no time to find out again, and has its own message.
                    return "" if isinstance(failure, NoCompiler) else str(failure)
                now, rough_mark = _marks_for(task, self._row)
                code_cache.save_code(mark if now == mark else rough_mark, b"compiled")
        return ""


def _dry_run(
    budget: Budget, later_stages: Callable[[], object], first_visit: int, started: float
) -> None:
    """The plain engine's turn began at this visit and at this time."""
    speed = (budget.visited - first_visit) / (monotonic() - started) or USUAL_SPEED
    budget.lift_limits()

    def is_behind() -> bool:
        return budget.visited < DRY_RUN_LEAD * speed * (monotonic() - started)

    with (
        suppress(Exception),  # it will come again, in the process that can report it
        budget.trial(seconds=DRY_RUN_SECONDS),
        budget.trial(visits=0, overtime=is_behind),
    ):
        later_stages()


def _marks_for(task: Task, row: EngineRow[object]) -> tuple[str, str]:
    """The mark; and a rougher one, for rules whose identity changes as they fill a memo."""
    from hashlib import sha256

    from statespace.compiler.code_cache import installation

    model, kind = task.model, type(task.model.start)
    moves = getattr(kind.moves, "__code__", None)
    game = kind.__qualname__, moves and code_digest(moves), sorted(model.dropped)
    question = row.name, row.build.__module__, task.up_to_symmetry, task.budget.threads > 1
    rough = repr((game, question, installation()))
    mark, rough_mark = (
        f"ready-{sha256(text.encode()).hexdigest()[:32]}"
        for text in (f"{rough}{_identity_of(model)}", rough)
    )
    return mark, rough_mark


def _identity_of(model: Model[Any]) -> object:
    """A class is compiled for its start, but packed rules only for the width of their states."""
    from statespace.compiler.rules_identity import rules_identity

    if not (model.packed or model.oracle):
        return (found := rules_identity(model)) and found.digest
    kind, width = type(model.start), 0
    with suppress(NotCompiled):
        width = len(model.packed(model.start).start) if model.packed else 0
    if issubclass(kind, PackedState):
        return width, fingerprint(model.start)
    return width, model.trusted or fingerprint(None, kind)
