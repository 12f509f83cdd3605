"""A pass of IDA* on all threads: one depth-first search, within a bound on the cost.

It takes a *chunk* of states at a time, and a kernel's `descend` filters their children into the
next *level*. Levels keep the order of moves; with unit costs, the route found is the first in that
order.

All threads walk the top of the tree alike. The chunks of the *split* level are numbered tasks, and
each goes to one thread. If several find a route, the one from the lowest task is returned, so the
answer does not depend on which thread finishes first.
"""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import numpy as np

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, swap_if
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.native.support.driver import (
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    Driver,
    must_pause,
    own_registers,
)
from statespace.native.support.memory import LINE, private_words

CHUNK = 96
SHARED_CHUNK = 16  # at the split level, where small pieces even out the work
SOLO_VISITS = 12_000  # a pass this short is over before threads could start
STATES_TO_SHARE = 512  # for each thread, in the split level of the pass before
MOST_GROWTH = 16  # that is expected from one pass to the next
NO_SPLIT = -1

DEPTH, NEXT_BOUND, TASK, GOAL = own_registers(4)
NEXT_TASK, WINNER = 0, LINE  # what a pass's `tasks` hold, each on a cache line of its own


class Levels(Protocol):
    """One thread's search. A level has room for the children of a chunk, in consecutive nodes."""

    @property
    def registers(self) -> WordArray: ...
    @property
    def heads(self) -> WordArray:
        """Of each level: the first node that is not yet expanded."""

    @property
    def ends(self) -> WordArray: ...
    @property
    def totals(self) -> WordArray:
        """How many states each level has held in this pass."""

    @property
    def visits(self) -> WordArray:
        """How many children were made for each level in this pass."""

    @property
    def parents(self) -> WordArray:
        """Of each node."""


class SharedPass(Protocol):
    """What all threads see."""

    @property
    def tasks(self) -> WordArray: ...
    @property
    def split(self) -> int: ...


W = TypeVar("W", bound=Levels)
S = TypeVar("S", bound=SharedPass)


def depth_first(
    descend: Callable[[object, Words, W, S, int, int, int], None],
) -> Callable[[object, Words, W, S], int]:
    """The kernel of a pass. `descend` is given the first node of a chunk, its end, and a depth.

    It sets that level's head and end, lowers NEXT_BOUND, and puts a goal's node in GOAL.
    """

    def search(data: object, like: Words, tree: W, shared: S) -> int:
        registers, depth = tree.registers, tree.registers[DEPTH]
        tasks, outcome = shared.tasks, EXHAUSTED
        while depth >= 0 and registers[TASK] <= atomic_load(tasks, WINNER):
            head = tree.heads[depth]
            if head == tree.ends[depth]:
                depth -= 1
                continue
            if must_pause(registers):
                outcome = PAUSED
                break
            if depth + 1 == len(tree.heads):
                outcome = FULL
                break
            end = min(head + (SHARED_CHUNK if depth == shared.split else CHUNK), tree.ends[depth])
            tree.heads[depth] = end
            if depth == shared.split:
                registers[TASK] += 1
                if not swap_if(tasks, NEXT_TASK, registers[TASK] - 1, registers[TASK]):
                    continue
            depth += 1
            descend(data, like, tree, shared, head, end, depth)
            tree.totals[depth] += tree.ends[depth] - tree.heads[depth]
            if registers[GOAL] >= 0:
                announce_winner(tasks, registers[TASK])
                return FOUND
        registers[DEPTH] = depth
        return outcome

    return search


def announce_winner(tasks: WordArray, task: int) -> None:
    """Let the other threads drop the chunks after this one."""
    winner = atomic_load(tasks, WINNER)
    while task < winner and not swap_if(tasks, WINNER, winner, task):
        winner = atomic_load(tasks, WINNER)


def new_tasks() -> WordArray:
    tasks = private_words(2 * LINE)
    tasks[WINNER] = UNBOUNDED
    return tasks


class Passes(Generic[W, S]):
    """Ever larger passes over one tree. Each shows at which level the next can be shared out.

    `write_roots` fills the first nodes of a thread's levels, and returns their number.
    """

    def __init__(
        self, driver: Driver[W, S], budget: Budget, write_roots: Callable[[W], int]
    ) -> None:
        self._driver, self._budget, self._write_roots = driver, budget, write_roots
        self.split = NO_SPLIT
        self.winner: W | None = None  # all that follows is of the latest pass
        self.next_bound = UNBOUNDED
        self.visits: list[int] = []  # at each depth
        self.forecast = 1.0  # how many times as long the next is likely to take

    def run(self, shared: S) -> None:
        driver, threads = self._driver, 1 if shared.split == NO_SPLIT else self._budget.threads
        driver.shared = shared
        for tree in driver.begin(threads):
            tree.heads[0], tree.ends[0] = 0, self._write_roots(tree)
            tree.totals[:] = tree.visits[:] = 0
            tree.registers[[DEPTH, NEXT_BOUND, TASK, GOAL]] = 0, UNBOUNDED, 0, -1
        while driver.advance():
            pass
        trees = driver.workspaces[:threads]
        self.winner = min(driver.finders, key=lambda tree: int(tree.registers[TASK]), default=None)
        self.next_bound = min(int(tree.registers[NEXT_BOUND]) for tree in trees)
        visits = _sum_by_depth([tree.visits for tree in trees])
        # A pass that finds a route ends half way, on average.
        self.forecast = min(int(visits.sum()) / max(1, sum(self.visits)), MOST_GROWTH) / 2
        self.visits = visits.tolist()
        if sum(self.visits) > SOLO_VISITS and self._budget.threads > 1:
            self.split = self._split_after(trees)

    def _split_after(self, trees: list[W]) -> int:
        """The highest level that was wide enough to share, or else the widest."""
        totals = _sum_by_depth([tree.totals for tree in trees])
        totals[: self.split + 1] //= len(trees)  # each thread has made the whole of these levels
        wide = np.flatnonzero(totals >= STATES_TO_SHARE * self._budget.threads)
        return int(wide[0] if len(wide) else totals.argmax())


def _sum_by_depth(counts: list[WordArray]) -> WordArray:
    total = np.zeros(max(map(len, counts)), np.int64)
    for each in counts:
        total[: len(each)] += each
    return total


def nodes_to_goal(tree: Levels) -> list[int]:
    """The route that a tree holds, from its only root."""
    nodes = [int(tree.registers[GOAL])]
    while nodes[-1]:
        nodes.append(int(tree.parents[nodes[-1]]))
    return nodes[::-1]
