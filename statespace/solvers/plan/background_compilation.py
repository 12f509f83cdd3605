"""Go on searching in Python while another process compiles, and hand over once it has.

That process runs the compiled stages of the same question for a moment, which leaves all the code
that they need in the cache. It then leaves a mark there, by which later runs know to hand over at
once. A mark is only a hint: where it is wrong, the search compiles for itself.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from time import monotonic, process_time
from types import TracebackType
from typing import Any

from statespace.core.background import BackgroundProcess, can_fork
from statespace.core.budget import POLL_SECONDS
from statespace.core.bytecode import code_digest
from statespace.core.errors import NotCompiled
from statespace.core.fingerprint import fingerprint
from statespace.core.model import Model
from statespace.core.notes import listening
from statespace.core.rules import PackedState
from statespace.solvers.plan.rows import EngineRow, Task
from statespace.solvers.plan.translation import NoCompiler

# Far beyond what Python gets through meanwhile, so as to meet every kernel that may pay.
DRY_RUN_VISITS, DRY_RUN_SECONDS = 2_000_000, 1.5
LEAST_ROOM = 512 << 20  # bytes, for a second process
SHARE_OF_ROOM = 0.25  # for the plain search, since Python may not give memory back
MOST_SECONDS = 2.0  # of overtime; a search that needs more is long, and waits for the compiler

_latest: dict[str, BackgroundProcess] = {}  # by its mark; only one, which may outlast its question


class Overtime:
    """A plain engine's turn beyond its allowance. Like all compiling, it is off the clock."""

    def __init__(
        self, task: Task, row: EngineRow[object], later_stages: Callable[[], object]
    ) -> None:
        self._task, self._row, self._later_stages = task, row, later_stages
        self._mark: str | None = None
        self._excuse, self._next_poll, self._least_room = ExitStack(), 0.0, 0.0
        self._end = 0.0  # in processor time
        self._is_waiting = False  # for a process that compiles these very rules
        self.is_over = False

    def __enter__(self) -> "Overtime":
        return self

    def __exit__(
        self, kind: type | None, problem: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._excuse.close()
        if self._mark and isinstance(problem, KeyboardInterrupt):
            for process in _latest.values():
                process.kill()

    def goes_on(self) -> bool:
        """Whether the plain engine is still the best to be had. The first call starts compiling."""
        if not (self.is_over or self._task.translation.failure) and monotonic() > self._next_poll:
            self._next_poll = monotonic() + POLL_SECONDS
            self._mark = self._mark or self._begin()
            if not (self._mark and self._is_compiling(self._mark)):
                self._excuse.close()
                self.is_over = not self._task.translation.failure
        return not self.is_over

    def _begin(self) -> str | None:
        """The mark to wait for. None if it is there already, or this process has to compile."""
        from statespace.compiler.code_cache import load_code

        task, budget = self._task, self._task.budget
        if task.translation.lowered or not can_fork():
            return None
        self._excuse.enter_context(budget.excused())
        mark, rough_mark = _marks_for(task, self._row)
        if load_code(mark) or load_code(rough_mark) or budget.room() < LEAST_ROOM:
            return None
        self._least_room = (1 - SHARE_OF_ROOM) * budget.room()
        self._end = process_time() + MOST_SECONDS
        return mark

    def _is_compiling(self, mark: str) -> bool:
        task, budget = self._task, self._task.budget
        for its_mark, process in _latest.items():
            self._is_waiting |= its_mark == mark and not process.has_ended()
            while self._must_pause() and not process.has_ended(POLL_SECONDS):
                budget.report("Compiling")
            if not process.has_ended():
                return True
            if self._is_waiting and process.report:
                with task.translation.attempt(task.model):
                    raise NotCompiled(process.report)
        return not self._is_waiting and self._start(mark)

    def _must_pause(self) -> bool:
        return process_time() > self._end or self._task.budget.room() < self._least_room

    def _start(self, mark: str) -> bool:
        from statespace.compiler.code_cache import check_writable

        _latest.clear()
        with suppress(OSError):
            check_writable(mark)
            if can_fork():
                _latest[mark] = BackgroundProcess(partial(self._compile, mark))
                self._is_waiting = True
        return self._is_waiting

    def _compile(self, mark: str) -> str:
        """The work of the other process. Returns why the rules do not compile, if they do not."""
        from statespace.compiler import code_cache

        budget, translation = self._task.budget, self._task.translation
        budget.lift_limits()
        with code_cache.locked(mark), listening(lambda _: None):
            if not code_cache.load_code(mark):  # or else another run has just done the work
                # Any other exception will come again, in the process that can report it.
                with (
                    suppress(Exception),
                    budget.trial(visits=DRY_RUN_VISITS, seconds=DRY_RUN_SECONDS),
                ):
                    self._later_stages()
                if isinstance(translation.failure, NoCompiler):  # which takes no time to find out
                    return ""
                if translation.failure:
                    return str(translation.failure)
                now, rough_mark = _marks_for(self._task, self._row)
                code_cache.save_code(mark if now == mark else rough_mark, b"compiled")
        return ""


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
