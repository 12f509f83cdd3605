"""The compiled loop of the search of couples.

Its rules are those of a `Splitting`: the children of a part are whole positions, and the children
of a whole position are its parts.

The stack holds questions: has this part that value? The top one is either answered by what is
known of the part's options, or gets the easiest question that it depends on pushed above it.
An option is a stretch of `options`: how many parts it has, and then their numbers.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.intrinsics import bit_length
from statespace.compiler.words import load, mix, store
from statespace.core.arrays import IntArray, RecordArray, WordArray
from statespace.core.errors import OutOfRange
from statespace.core.record import Words
from statespace.engines.sprague_grundy import GROWTH
from statespace.native.support import state_index
from statespace.native.support.driver import (
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    VISITS,
    must_pause,
    own_registers,
)
from statespace.native.support.state_index import StateIndex

PART = np.dtype(
    [
        ("excluded", np.int64),  # a bit for each number that is not its value
        ("first", np.int64),  # where its options start and end; the end is 0 until they are made
        ("end", np.int64),
        ("effort", np.float32),
        ("value", np.int32),
    ]
)
QUESTION = np.dtype([("part", np.int64), ("value", np.int64)])
DEPTH, USED, HAS_SCORED = own_registers(3)  # USED counts the cells of `options`
UNKNOWN = NO_PART = -1
LARGEST_VALUE, MOST_MOVES = 61, 300  # so that a mask fits a word, and an effort a float


class PartTable(NamedTuple):
    registers: WordArray
    forms: StateIndex  # numbers the parts, by their canonical form
    parts: RecordArray
    met: StateIndex  # the parts as they were met, which spares most calls of `canonical`
    part_of: IntArray  # for each of those
    options: IntArray
    questions: RecordArray
    current: WordArray  # the part that was asked about, or that the rules last saw
    moves: WordArray
    children: WordArray
    pieces: WordArray


def search(data: object, like: Words, table: PartTable, shared: None) -> int:
    """Answer the first question. At depth 0, it is about `current`. A move that scores ends it."""
    registers, questions = table.registers, table.questions
    while not registers[HAS_SCORED]:
        if is_full(table):
            return FULL
        if registers[DEPTH] == 0:
            questions[0].part = number_of(data, table, load(table.current, 0, like))
            registers[DEPTH] = 1
            continue
        question = questions[registers[DEPTH] - 1]
        if question.value > LARGEST_VALUE:
            raise OutOfRange("parts, whose Grundy values must be under 62")
        part = table.parts[question.part]
        if part.value != UNKNOWN or part.excluded >> question.value & 1:
            registers[DEPTH] -= 1
            if registers[DEPTH] == 0:
                return FOUND
        elif must_pause(registers):
            return PAUSED
        elif part.end == 0:
            expand(data, like, table, question.part)
        else:
            examine(table, question.part, question.value)
    return EXHAUSTED


def is_full(table: PartTable) -> bool:
    """Whether one more step may not fit."""
    most = len(table.moves) * (len(table.moves) + 1)
    return bool(
        table.met.size[0] + most > len(table.part_of)
        or table.forms.size[0] + most > len(table.parts)
        or table.registers[USED] + most > len(table.options)
        or table.registers[DEPTH] == len(table.questions)
    )


def examine(table: PartTable, number: int, value: int) -> None:
    """Answer whether a part has a value, or else ask the next question."""
    part, parts, options = table.parts[number], table.parts, table.options
    easiest, next_part, next_value = inf, NO_PART, 0
    at = part.first
    while at < part.end:
        rest, effort, unsolved, smallest = value, 0.0, 0, NO_PART
        for cell in range(at + 1, at + 1 + options[at]):
            piece = parts[options[cell]]
            if piece.value != UNKNOWN:
                rest ^= piece.value
                continue
            effort, unsolved = effort + piece.effort, unsolved + 1
            if smallest == NO_PART or piece.effort < parts[smallest].effort:
                smallest = options[cell]
        at += 1 + options[at]
        if unsolved == 0:
            part.excluded |= 1 << (rest ^ value) if rest ^ value <= LARGEST_VALUE else 0
        elif effort < easiest and (unsolved > 1 or not parts[smallest].excluded >> rest & 1):
            easiest, next_part = effort, smallest
            next_value = rest if unsolved == 1 else least(parts[smallest].excluded)
    if part.excluded >> value & 1:
        return
    if next_part != NO_PART:
        ask(table, next_part, next_value)
    elif least(part.excluded) < value:  # taking from the heap may win the couple
        ask(table, number, least(part.excluded))
    else:
        part.value = value


def least(excluded: int) -> int:
    return int(bit_length(~excluded & excluded + 1)) - 1


def ask(table: PartTable, part: int, value: int) -> None:
    question = table.questions[table.registers[DEPTH]]
    question.part, question.value = part, value
    table.registers[DEPTH] += 1
    table.registers[VISITS] += 1


def expand(data: object, like: Words, table: PartTable, number: int) -> None:
    """Make the options of a part. Two pieces that are alike cancel out."""
    registers, options = table.registers, table.options
    state, first = load(table.forms.states, number, like), registers[USED]
    store(table.current, 0, state)
    count = hooks.children(data, state, table.moves, table.children, 0)
    for at in range(count):
        points, again = hooks.score(data, state, table.moves[at])
        registers[HAS_SCORED] |= points != 0 or again
    head = first
    for at in range(count):
        child, end = load(table.children, at, like), head + 1
        for row in range(hooks.children(data, child, table.moves, table.pieces, 0)):
            options[end] = piece = number_of(data, table, load(table.pieces, row, like))
            same = head + 1
            while options[same] != piece:
                same += 1
            if same < end:
                end -= 1
                options[same] = options[end]
            elif table.parts[piece].value != 0:
                end += 1
        options[head], head = end - head - 1, end
    registers[USED] = head
    table.parts[number].first, table.parts[number].end = first, head


def number_of(data: object, table: PartTable, state: Words) -> int:
    known = table.met.size[0]
    met = state_index.add(table.met, state, state, mix(state))
    if met == known:
        key, known = hooks.canonical(data, state), table.forms.size[0]
        table.part_of[met] = number = state_index.add(table.forms, state, key, mix(key))
        if number == known:
            moves, part = hooks.moves(data, state, table.moves), table.parts[number]
            part.effort, part.value = GROWTH ** min(moves, MOST_MOVES), UNKNOWN if moves else 0
    return int(table.part_of[met])
