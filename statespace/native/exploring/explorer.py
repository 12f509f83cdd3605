"""Shares the queue of states out over the threads, and joins their parts into one graph."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.words import words_at
from statespace.core.arrays import AnyArray, WordArray
from statespace.core.promises import merged_goal
from statespace.core.record import Words
from statespace.engines.support.graph import SparseGraph
from statespace.native.exploring import kernel
from statespace.native.exploring.kernel import DONE, END, HEAD, JOINS_GOALS, MOVES, GraphPart
from statespace.native.support import state_index
from statespace.native.support.column import Column
from statespace.native.support.driver import Driver, new_registers
from statespace.native.support.state_index import ABSENT, MOST_STATES, StateIndex

MOVES_PER_PART, STATES_PER_PART = 1 << 22, 1 << 16  # at most
SOLO_STATES = 256  # a queue this short is not worth sharing
MAX_LOAD = 0.65  # the load factor of the index


class Explorer:
    """Explores from the start of a program, with symmetry reduction if that has it.

    `columns` holds all that has been found, and each of them only ever grows at its end.
    """

    def __init__(self, program: Program, stop_at_goals: bool = False) -> None:
        self._program, self._budget, rules = program, program.budget, program.rules
        self._is_puzzle = rules.score is None
        kinds = {"states": "int64", "starts": "uint32", "links": "uint32", "points": "int8"}
        kinds |= {"odds": "float64", "payoffs": "int8"}
        kinds |= {"keys": "int64"} if program.has_symmetry else {}
        self.columns = {name: Column(kind, self._budget) for name, kind in kinds.items()}
        self._states = self.columns["states"]
        self._keys = self.columns.get("keys", self._states)
        self._states.append(program.like)
        if program.has_symmetry:
            self._keys.append(program.key_like)
        self.columns["starts"].append([0])
        self._share = max(1, min(STATES_PER_PART, MOVES_PER_PART // program.most_moves))
        index = state_index.empty_index(self.states, self.keys, self._budget.threads > 1)
        shared = kernel.SharedExploration(
            index, program.key_like, 0, self._is_puzzle, program.has_symmetry, stop_at_goals
        )
        self._driver = Driver(
            program,
            kernel.explore,
            shared,
            allocate=partial(_new_part, program, self._share),
            states_in=partial(_latest, program, self._states, index.size),
        )

    def __len__(self) -> int:
        """The states found so far."""
        return self._states.size // len(self._program.like)

    def explore(self, meanwhile: Callable[[], None] = lambda: None) -> SparseGraph:
        """Finish the work, or go on with it after a limit has stopped it.

        `meanwhile` is called often, at moments when `columns` could be saved.
        """
        threads = self._budget.threads
        while (head := self.columns["payoffs"].size) < (count := len(self)):
            self._budget.task = f"Exploring: {count:,} states"
            if count - head < SOLO_STATES:  # one thread may follow the queue as that grows
                shares = [(head, head + min(self._share, SOLO_STATES))]
            else:
                size = min(self._share, -(-(count - head) // threads))
                firsts = range(head, count, size)[:threads]
                shares = [(first, min(first + size, count)) for first in firsts]
            for part in self._expand(shares):
                self._keep(part)
            meanwhile()
            self._budget.tick(self.columns["payoffs"].size - head)
        names = "starts", "links", "points", "odds", "payoffs"
        return SparseGraph(*(self.columns[name].filled for name in names))

    @property
    def states(self) -> WordArray:
        """The words of each state, one after another."""
        return self._states.filled

    @property
    def keys(self) -> WordArray:
        """The words of each state's key."""
        return self._keys.filled

    def number(self, words: Words) -> int | None:
        """The number of a state, or of one that is symmetric to it. None if it was not reached."""
        number = state_index.find(self._driver.shared.reached, self._program.key(words))
        return None if number == ABSENT else number

    def _expand(self, shares: list[tuple[int, int]]) -> list[GraphPart]:
        """Expand some ranges of states, each on a thread."""
        driver, program = self._driver, self._program
        parts, is_busy = driver.begin(len(shares)), True
        for part, share in zip(parts, shares, strict=True):
            part.registers[[HEAD, END, DONE, MOVES]] = *share, 0, 0
        while is_busy:
            self._make_room()
            try:
                is_busy = driver.advance()
            finally:
                count = int(driver.shared.reached.size[0])
                self._states.size = count * len(program.like)
                self._keys.size = count * len(program.key_like)
        if driver.total(JOINS_GOALS):
            raise merged_goal()
        return parts

    def _make_room(self) -> None:
        """See that every thread can add a batch of children."""
        driver, program, count = self._driver, self._program, len(self)
        margin = self._budget.threads * (kernel.BATCH + program.most_moves)
        state_index.check_size(count + margin, "size")
        capacity = MOST_STATES
        for column, like in (self._states, program.like), (self._keys, program.key_like):
            column.prepare((count + margin + 1) * len(like))
            capacity = min(capacity, len(column.room) // len(like))
        driver.shared.reached.size[0] = count
        self._use(driver.shared.reached._replace(states=self._states.room, keys=self._keys.room))
        if count + margin >= MAX_LOAD * len(driver.shared.reached.slots):
            self._rehash(int((count + margin) / MAX_LOAD) + 1)
        capacity = min(capacity, int(MAX_LOAD * len(driver.shared.reached.slots)) + 1)
        driver.shared = driver.shared._replace(limit=capacity - margin)

    def _rehash(self, least: int) -> None:
        """Give the index more slots, though the larger it is, the less room is spared."""
        budget, count = self._budget, len(self)
        index = self._driver.shared.reached._replace(slots=np.zeros(0, np.int64))
        self._use(index)  # the old slots go first, so that the two need not both fit
        growth = 8 if count < 1 << 20 else 3 if count < 1 << 25 else 1.7
        slots = min(int(max(1.2 * least, min(growth * least, budget.room() / 16))), 1 << 32)
        self._use(state_index.rehashed(index, self._program.key_like, slots, budget))

    def _use(self, index: StateIndex) -> None:
        self._driver.shared = self._driver.shared._replace(reached=index)

    def _keep(self, part: GraphPart) -> None:
        """Append a part to the columns: all of it, or nothing if memory runs out."""
        done, moves = int(part.registers[DONE]), int(part.registers[MOVES])
        columns, before = self.columns, self.columns["links"].size
        additions: dict[str, AnyArray] = {
            "starts": part.ends[:done] + before,
            "links": part.links[:moves],
            "odds": part.odds[:moves],
            "payoffs": part.payoffs[:done],
        }
        points, has_costs = part.points[:moves], self._program.rules.cost
        if has_costs if self._is_puzzle else columns["points"].size or points.any():
            additions["points"] = np.pad(points, (before - columns["points"].size, 0))
        for name, values in additions.items():
            may_widen = len(values) and name not in ("links", "odds")
            extremes = (int(values.min()), int(values.max())) if may_widen else ()
            columns[name].prepare(columns[name].size + len(values), *extremes)
        for name, values in additions.items():
            columns[name].append(values)


def _latest(program: Program, states: Column, count: WordArray, part: GraphPart) -> Iterator[Words]:
    head, end, done = part.registers[[HEAD, END, DONE]].tolist()
    for row in reversed(range(head, min(head + done + 1, end, count[0]))):
        yield words_at(states.room, row, len(program.like))


def _new_part(program: Program, share: int) -> GraphPart:
    moves, batch = share * program.most_moves, kernel.BATCH + program.most_moves
    return GraphPart(
        registers=new_registers(),
        ends=np.empty(share, np.int64),
        payoffs=np.empty(share, np.int64),
        links=np.empty(moves, np.uint32),
        points=np.empty(moves, np.int64),
        odds=np.empty(moves if program.rules.odds else 0),
        moves=np.empty(batch, np.int64),
        children=np.empty(batch * len(program.like), np.int64),
        keys=np.empty(batch * len(program.key_like), np.int64),
        hashes=np.empty(batch, np.int64),
    )
