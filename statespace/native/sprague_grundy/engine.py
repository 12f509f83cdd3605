"""Asks the kernel its questions about parts, and gives its table room."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Generic

import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.words import words_at
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.core.model import Model
from statespace.core.protocols import G
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.sprague_grundy import count_moves, cycle_error, options_of
from statespace.engines.support.splitting import Splitting
from statespace.native.sprague_grundy import kernel
from statespace.native.sprague_grundy.kernel import DEPTH, UNKNOWN, USED, PartTable
from statespace.native.support.driver import Driver, new_registers
from statespace.native.support.growth import enlarged, extended, index_without_room
from statespace.native.support.shape import words_in

ROUND = 1 << 14  # visits
FIRST_DEPTH = 64


class NativeSpragueGrundy(Generic[G]):
    """`rules` are those of the game's `Splitting`."""

    def __init__(self, model: Model[G], rules: AnyRules, budget: Budget) -> None:
        self._model, self._program = model, Program.with_symmetry(rules, budget)
        self._checked = 0  # parts
        self._driver = Driver(
            self._program,
            kernel.search,
            None,
            allocate=partial(_new_table, self._program),
            states_in=partial(_last_seen, self._program),
            enlarge=partial(_with_room, self._program),
        )

    def has_value(self, part: G, value: int) -> bool:
        return self._ask(part, value)[0] == value

    def value(self, part: G) -> int:
        value, least = UNKNOWN, 0
        while value == UNKNOWN:
            value, excluded = self._ask(part, least)
            least = (~excluded & excluded + 1).bit_length() - 1
        return value

    def _ask(self, part: G, value: int) -> tuple[int, int]:
        """Afterwards, the part's value and the mask of those that it has not."""
        driver, pack = self._driver, self._program.rules.pack
        assert pack
        words = pack(Splitting(part, is_whole=False))
        [table] = driver.begin(threads=1)
        table.current[:], table.questions["value"][0], table.registers[DEPTH] = words, value, 0
        while driver.advance(ROUND):
            pass
        [table] = driver.workspaces
        if not driver.finders:
            culprit = _state(self._program, table.current, 0)
            options_of(self._model, culprit)  # which says what is wrong
            raise NotCompiled("score, which gives another answer when it is compiled")
        self._check_ends(table)
        found = table.parts[table.questions["part"][0]]
        return int(found["value"]), int(found["excluded"])

    def _check_ends(self, table: PartTable) -> None:
        """Python knows each way to give a payoff, and few parts have no moves."""
        first, self._checked = self._checked, int(table.forms.size[0])
        for number in first + np.flatnonzero(table.parts["effort"][first : self._checked] == 1):
            count_moves(self._model, _state(self._program, table.forms.states, int(number)))


def _state(program: Program, rows: WordArray, row: int) -> Any:
    assert program.rules.unpack
    return program.rules.unpack(words_at(rows, row, len(program.like))).state


def _last_seen(program: Program, table: PartTable) -> Iterator[Words]:
    for rows in table.current, table.children, table.pieces:
        yield from words_in(rows.reshape(-1, len(program.like)))


def _new_table(program: Program) -> PartTable:
    """It has no room yet."""
    like = np.array(program.like, np.int64)
    return PartTable(
        registers=new_registers(),
        forms=index_without_room(),
        parts=np.zeros(0, kernel.PART),
        met=index_without_room(),
        part_of=np.zeros(0, np.int32),
        options=np.zeros(0, np.int32),
        questions=np.zeros(FIRST_DEPTH, kernel.QUESTION),
        current=like,
        moves=np.zeros(program.most_moves, np.int64),
        children=np.tile(like, program.most_moves),
        pieces=np.tile(like, program.most_moves),
    )


def _with_room(program: Program, table: PartTable) -> PartTable:
    budget = program.budget
    most = program.most_moves * (program.most_moves + 1)
    if (wanted := int(table.met.size[0]) + most) > len(table.part_of):
        met = enlarged(table.met, 2 * wanted, budget, program.like)
        table = table._replace(met=met, part_of=extended(table.part_of, 2 * wanted, budget))
    if (wanted := int(table.forms.size[0]) + most) > len(table.parts):
        forms = enlarged(table.forms, 2 * wanted, budget, program.like, program.key_like)
        table = table._replace(forms=forms, parts=extended(table.parts, 2 * wanted, budget))
    if (wanted := int(table.registers[USED]) + most) > len(table.options):
        table = table._replace(options=extended(table.options, 2 * wanted, budget))
    if (depth := int(table.registers[DEPTH])) == len(table.questions):
        if len(set(questions := table.questions.tolist())) < depth:
            raise cycle_error(_state(program, table.forms.states, questions[-1][0]))
        table = table._replace(questions=extended(table.questions, 2 * depth, budget))
    return table
