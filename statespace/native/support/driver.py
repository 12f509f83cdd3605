"""The one driver of resumable kernels. It owns their threads, counts their visits and gives room.

A resumable kernel is `kernel(data, like, workspace, shared) -> outcome`. All that it must remember
is in its thread's `workspace`, a named tuple whose `registers` begin with the driver's own. It adds
its visits to `registers[VISITS]`, asks `must_pause(registers)` often, and returns one of:

    PAUSED      it goes on when it is called again
    FULL        likewise, but it needs a larger workspace first
    FOUND       it has an answer
    EXHAUSTED   it has nothing left to do
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, Protocol, TypeVar

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load
from statespace.compiler.program import Program
from statespace.core.arrays import AnyArray, WordArray
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.native.support.memory import LINE, private_words
from statespace.native.support.thread_pool import run_briefly, run_jobs

PAUSED, FULL, FOUND, EXHAUSTED = range(4)
VISITS, LAST_VISIT, IS_RUNNING = range(3)


class HasRegisters(Protocol):
    @property
    def registers(self) -> WordArray: ...


W = TypeVar("W", bound=HasRegisters)
S = TypeVar("S")
A = TypeVar("A", bound=tuple[AnyArray, ...])


def new_registers() -> WordArray:
    return private_words(2 * LINE)


def own_registers(count: int) -> range:
    """Places in `registers` for a kernel's own numbers."""
    return range(IS_RUNNING + 1, IS_RUNNING + 1 + count)


def must_pause(registers: WordArray) -> bool:
    """Whether the round's visits are spent. To halt a thread, the driver takes them away."""
    return bool(registers[VISITS] >= atomic_load(registers, LAST_VISIT))


def copied_into(larger: A, workspace: A, budget: Budget) -> A:
    """Enlarge a workspace that is nothing but arrays, each of which grows at its end."""
    budget.reserve(sum(array.nbytes for array in larger))
    for source, copy in zip(workspace, larger, strict=True):
        copy[: len(source)] = source
    return larger


class Driver(Generic[W, S]):
    """Runs a kernel in rounds. Between them the caller may read workspaces, and change `shared`.

    `allocate` makes a thread's workspace, and `enlarge` replaces one that is FULL. `states_in`
    gives the states that the rules were lately asked about, for the check against Python. None of
    them may refer to the driver's owner: in such a cycle, the tables would outlive the search.
    """

    def __init__(
        self,
        program: Program,
        kernel: Callable[[object, Words, W, S], int],
        shared: S,
        *,
        allocate: Callable[[], W],
        states_in: Callable[[W], Iterable[Words]],
        enlarge: Callable[[W], W] = lambda workspace: workspace,
    ) -> None:
        self.shared, self.workspaces = shared, [allocate()]
        self._program, self._outcomes = program, list[int]()
        self._allocate, self._states_in, self._enlarge = allocate, states_in, enlarge
        self._kernel = program.compile(kernel, program.data, program.like, *self.workspaces, shared)

    def begin(self, threads: int) -> list[W]:
        """Start a search on so many threads. The caller then prepares their workspaces."""
        # A kernel that was abandoned may still write to its workspace.
        self.workspaces = [each for each in self.workspaces if not each.registers[IS_RUNNING]]
        self.workspaces += [self._allocate() for _ in range(threads - len(self.workspaces))]
        self._outcomes = [PAUSED] * threads
        return self.workspaces[:threads]

    @property
    def finders(self) -> list[W]:
        """The workspaces that hold an answer."""
        return [self.workspaces[at] for at, ending in enumerate(self._outcomes) if ending == FOUND]

    def total(self, register: int) -> int:
        return sum(int(workspace.registers[register]) for workspace in self.workspaces)

    def advance(self, visits: int = UNBOUNDED, threads: int | None = None) -> bool:
        """Run a round, on at most so many threads, for about so many visits each.

        It ends as soon as a thread returns anything but EXHAUSTED. Return whether any thread has
        more to do.
        """
        busy = [at for at, ending in enumerate(self._outcomes) if ending in (PAUSED, FULL)]
        busy, counted = busy[:threads], self.total(VISITS)
        for at in busy:
            if self._outcomes[at] == FULL:
                self.workspaces[at], self._outcomes[at] = self._enlarge(self.workspaces[at]), PAUSED
        workspaces = [self.workspaces[at] for at in busy]
        for workspace in workspaces:
            workspace.registers[LAST_VISIT] = workspace.registers[VISITS] + visits

        def halt() -> None:
            for workspace in workspaces:
                workspace.registers[LAST_VISIT] = 0

        def run(workspace: W) -> int | Exception:
            if (ending := self._run(workspace)) != EXHAUSTED:
                halt()
            return ending

        def count_visits() -> None:
            nonlocal counted
            before, counted = counted, self.total(VISITS)
            self._program.budget.tick(counted - before)

        endings = run_jobs([partial(run, each) for each in workspaces], halt, count_visits)
        for at, ending in zip(busy, endings, strict=True):
            self._outcomes[at] = self._checked(self.workspaces[at], ending)
        if self.total(VISITS) > counted:
            count_visits()
        return PAUSED in self._outcomes or FULL in self._outcomes

    def run_without_visits(self, workspace: W) -> None:
        """Let the kernel do what takes no visit. That works even when the budget is spent."""
        workspace.registers[LAST_VISIT] = 0
        self._checked(workspace, run_briefly(partial(self._run, workspace), self._program.budget))

    def _run(self, workspace: W) -> int | Exception:
        program, workspace.registers[IS_RUNNING] = self._program, 1
        try:
            return int(self._kernel(program.data, program.like, workspace, self.shared))
        except Exception as error:
            return error
        finally:
            workspace.registers[IS_RUNNING] = 0

    def _checked(self, workspace: W, ending: int | Exception) -> int:
        """Python's part of a round is done on the calling thread, where Ctrl-C can stop it."""
        with self._program.replaying(self._states_in(workspace)):
            if isinstance(ending, Exception):
                raise ending
        return ending
