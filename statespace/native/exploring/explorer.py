"""The memory and the threads around the kernel that explores."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, mix, scale, words_at
from statespace.core.errors import Stopped
from statespace.core.record import Words
from statespace.native.exploring import kernel
from statespace.native.exploring.graph import Graph
from statespace.native.exploring.kernel import COUNT, DONE, HALT, MOVES, Numbering, Sheet
from statespace.native.support.column import Column
from statespace.native.support.thread_pool import run_together, share_out

MOST_STATES = (1 << 31) - 1
MOVES_A_SHEET, STATES_A_SHEET = 1 << 22, 1 << 16  # at most
SOLO_STATES = 256  # a queue this short is not worth sharing
FULLEST = 0.65  # of the index
INDEXED_AT_ONCE = 1 << 18


class Explorer:
    """Explores from the start of a program, folding symmetric states if that does.

    `columns` holds all that has been found, and each of them only ever grows at its end.
    """

    def __init__(self, program: Program, stop_at_goals: bool = False) -> None:
        self._program, self._budget, rules = program, program.budget, program.rules
        self._mode = kernel.Mode(rules.score is None, program.folds, stop_at_goals)
        kinds = {"states": "int64", "starts": "uint32", "links": "uint32", "points": "int8"}
        kinds |= {"odds": "float64", "payoffs": "int8"}
        kinds |= {"keys": "int64"} if program.folds else {}
        self.columns = {name: Column(kind, self._budget) for name, kind in kinds.items()}
        self._states = self.columns["states"]
        self._keys = self.columns.get("keys", self._states)
        self._states.append(program.like)
        if program.folds:
            self._keys.append(program.key_like)
        self.columns["starts"].append([0])
        self._entries: Array = np.zeros(0, np.int64)
        self._registers = np.zeros(2 * HALT, np.int64)
        self._share = max(1, min(STATES_A_SHEET, MOVES_A_SHEET // program.most_moves))
        self._sheets = [self._new_sheet() for _ in range(self._budget.threads)]
        self._expand = program.compile(kernel.expand, *self._arguments(self._sheets[0], 0))

    def __len__(self) -> int:
        """The states found so far."""
        return self._states.size // len(self._program.like)

    def explore(self, meanwhile: Callable[[], None] = lambda: None) -> Graph:
        """Finish the work, or go on with it after a limit has stopped it.

        `meanwhile` is called often, at moments when `columns` could be saved.
        """
        while (head := self.columns["payoffs"].size) < (count := len(self)):
            self._budget.task = f"Exploring: {count:,} states"
            if count - head < SOLO_STATES:  # one thread may follow the queue as that grows
                shares = [(head, head + min(self._share, SOLO_STATES))]
            else:
                size = min(self._share, -(-(count - head) // len(self._sheets)))
                firsts = range(head, count, size)[: len(self._sheets)]
                shares = [(first, min(first + size, count)) for first in firsts]
            sheets = self._sheets[: len(shares)]
            for sheet, share in zip(sheets, shares, strict=True):
                sheet.registers[:4] = *share, 0, 0
            self._fill(sheets)
            for sheet in sheets:
                self._keep(sheet)
            meanwhile()
            self._budget.tick(self.columns["payoffs"].size - head)
        names = "starts", "links", "points", "odds", "payoffs"
        return Graph(*(self.columns[name].filled for name in names))

    @property
    def states(self) -> Array:
        """The words of each state, one after another."""
        return self._states.filled

    @property
    def keys(self) -> Array:
        """The words of each state's key."""
        return self._keys.filled

    @property
    def confuses_goals(self) -> bool:
        """Whether a puzzle's `canonical` was seen to join a goal with a state that is none."""
        return bool(self._registers[kernel.CONFUSED])

    def number(self, words: Words) -> int | None:
        """The number of a state, or of one that is symmetric to it. None if it was not reached."""
        key, entries = self._program.key(words), self._entries
        at = scale(mix(key), len(entries))
        while number := int(entries[at]) & kernel.NUMBER:
            if words_at(self.keys, number - 1, len(key)) == key:
                return number - 1
            at = (at + 1) % len(entries)
        return None

    def _fill(self, sheets: list[Sheet]) -> None:
        while sheets := list(filter(self._has_work, sheets)):
            limit = self._make_room()
            self._registers[COUNT] = len(self)
            try:
                jobs = [partial(self._run, sheet, limit) for sheet in sheets]
                run_together(jobs, self._registers[HALT:], partial(self._budget.tick, 0))
            finally:
                self._states.size = int(self._registers[COUNT]) * len(self._program.like)
                self._keys.size = int(self._registers[COUNT]) * len(self._program.key_like)

    def _has_work(self, sheet: Sheet) -> bool:
        head, end, done = sheet.registers[:3].tolist()
        return bool(head + done < min(end, len(self)))

    def _run(self, sheet: Sheet, limit: int) -> None:
        with self._program.replaying(self._lately_expanded(sheet)):
            self._expand(*self._arguments(sheet, limit))

    def _lately_expanded(self, sheet: Sheet) -> Iterator[Words]:
        head, end, done = sheet.registers[:3].tolist()
        for row in reversed(range(head, min(head + done + 1, end, self._registers[COUNT]))):
            yield words_at(self._states.room, row, len(self._program.like))

    def _arguments(self, sheet: Sheet, limit: int) -> tuple[object, ...]:
        program, rooms = self._program, (self._states.room, self._keys.room)
        numbering = Numbering(self._registers, *rooms, self._entries, limit)
        return program.data, program.like, program.key_like, numbering, sheet, self._mode

    def _make_room(self) -> int:
        """Return how many states there may be when a thread begins a batch."""
        count, widths = len(self), (len(self._program.like), len(self._program.key_like))
        margin = len(self._sheets) * (kernel.BATCH + self._program.most_moves)
        if count + margin >= MOST_STATES:
            raise Stopped("size", f"the search passed the limit of {MOST_STATES:,} states")
        if count + margin >= FULLEST * len(self._entries):
            self._index(int((count + margin) / FULLEST) + 1)
        capacity = min(int(FULLEST * len(self._entries)) + 1, MOST_STATES)
        for column, width in zip((self._states, self._keys), widths, strict=True):
            column.prepare((count + margin + 1) * width)
            capacity = min(capacity, len(column.room) // width)
        return capacity - margin

    def _index(self, least: int) -> None:
        """Make a larger index, though the larger it is, the less room is spared."""
        keys, key, count = self.keys, self._program.key_like, len(self)
        self._entries = np.zeros(0, np.int64)  # the keys are enough, so the two need not both fit
        growth = 8 if count < 1 << 20 else 3 if count < 1 << 25 else 1.7
        size = min(int(max(1.2 * least, min(growth * least, self._budget.room() / 16))), 1 << 32)
        self._budget.reserve(8 * size)
        entries = np.zeros(size, np.int64)
        index = compiled(kernel.index, (keys, key, entries, 0, 0), self._budget)

        def enter(first: int, thread: int) -> None:
            index(keys, key, entries, first, min(first + INDEXED_AT_ONCE, count))

        share_out(enter, range(0, count, INDEXED_AT_ONCE), self._budget)
        self._entries = entries

    def _keep(self, sheet: Sheet) -> None:
        """Append a sheet to the columns: all of it, or nothing if memory runs out."""
        done, moves = int(sheet.registers[DONE]), int(sheet.registers[MOVES])
        columns, before = self.columns, self.columns["links"].size
        parts = {
            "starts": sheet.ends[:done] + before,
            "links": sheet.links[:moves],
            "odds": sheet.odds[:moves],
            "payoffs": sheet.payoffs[:done],
        }
        points, has_costs = sheet.points[:moves], self._program.rules.cost
        if has_costs if self._mode.is_puzzle else columns["points"].size or points.any():
            parts["points"] = np.pad(points, (before - columns["points"].size, 0))
        for name, part in parts.items():
            may_widen = len(part) and name not in ("links", "odds")
            extremes = (int(part.min()), int(part.max())) if may_widen else ()
            columns[name].prepare(columns[name].size + len(part), *extremes)
        for name, part in parts.items():
            columns[name].append(part)

    def _new_sheet(self) -> Sheet:
        program = self._program
        moves, batch = self._share * program.most_moves, kernel.BATCH + program.most_moves
        return Sheet(
            registers=np.zeros(2 * HALT, np.int64),  # padded, so that no cache line is shared
            ends=np.empty(self._share, np.int64),
            payoffs=np.empty(self._share, np.int64),
            links=np.empty(moves, np.uint32),
            points=np.empty(moves, np.int64),
            odds=np.empty(moves if program.rules.odds else 0),
            moves=np.empty(batch, np.int64),
            children=np.empty(batch * len(program.like), np.int64),
            keys=np.empty(batch * len(program.key_like), np.int64),
            hashes=np.empty(batch, np.int64),
        )
