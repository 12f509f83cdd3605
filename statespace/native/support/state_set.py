"""A set of states that kernels can test: the goals, or the states that have some keys."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load, store
from statespace.core.arrays import RowArray, WordArray
from statespace.core.record import Words
from statespace.native.support.shape import words_in
from statespace.native.support.state_index import ABSENT, StateIndex, empty_index, find, rehashed
from statespace.native.support.thread_pool import share_out

PIECE = 1 << 14  # states


class StateSet(NamedTuple):
    is_goals: bool  # if so, `solved` tells its states, and the index is empty
    keys: StateIndex


def all_goals() -> StateSet:
    nothing = np.zeros(0, np.int64)
    return StateSet(True, empty_index(nothing, nothing, is_shared=False))


def with_keys(program: Program, keys: WordArray) -> StateSet:
    """`keys` holds the words of each key, one after another."""
    index = empty_index(keys, keys, is_shared=False)
    index.size[0] = count = len(keys) // len(program.key_like)
    return StateSet(False, rehashed(index, program.key_like, 2 * count + 1, program.budget))


def is_inside(data: object, members: StateSet, state: Words) -> bool:
    if members.is_goals:
        return bool(hooks.solved(data, state))
    return find(members.keys, hooks.canonical(data, state)) != ABSENT


def keep_members(data: object, like: Words, states: WordArray, members: StateSet) -> int:
    """Move the states that are in the set to the front, and return their number."""
    kept = 0
    for row in range(len(states) // len(like)):
        state = load(states, row, like)
        if is_inside(data, members, state):
            store(states, kept, state)
            kept += 1
    return kept


class RowFilter:
    def __init__(self, program: Program, members: StateSet) -> None:
        self._program, self._members = program, members
        given = program.data, program.like, np.zeros(0, np.int64), members
        self._kernel = program.compile(keep_members, *given)

    def members_among(self, rows: RowArray) -> Iterable[RowArray]:
        """In their order. Each row ends in a state."""
        program = self._program
        pieces = [rows[at : at + PIECE, -len(program.like) :] for at in range(0, len(rows), PIECE)]

        def work(at: int, thread: int) -> None:
            states = np.array(pieces[at], np.int64, order="C")
            with program.replaying(words_in(pieces[at])):
                kept = self._kernel(program.data, program.like, states.ravel(), self._members)
            pieces[at] = states[:kept].copy()

        share_out(work, range(len(pieces)), program.budget)
        return filter(len, pieces)
