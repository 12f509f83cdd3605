"""The route that Python would find, for a class whose compiled moves come in another order.

That happens when `moves` goes through a set. Working back through the layers gives the
shortest-path DAG: the states that lie on some shortest route. The class then takes, at each step,
its first move that stays inside.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load, store
from statespace.core.arrays import RowArray, WordArray
from statespace.core.errors import NotCompiled
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import P
from statespace.core.record import Words
from statespace.native.support.shape import words_in
from statespace.native.support.state_index import ABSENT, StateIndex, empty_index, find, rehashed
from statespace.native.support.thread_pool import share_out

PIECE = 1 << 14  # states


class NextLayer(NamedTuple):
    is_goals: bool  # if so, `solved` tells its states, and the index is empty
    keys: StateIndex


def keep_parents(
    data: object,
    like: Words,
    states: WordArray,
    ahead: NextLayer,
    moves: WordArray,
    children: WordArray,
    keys: WordArray,
) -> int:
    """Write the keys of the states that have a child in the next layer, and return their number."""
    kept = 0
    for row in range(len(states) // len(like)):
        state = load(states, row, like)
        for at in range(hooks.children(data, state, moves, children, 0)):
            if is_inside(data, ahead, load(children, at, like)):
                store(keys, kept, hooks.canonical(data, state))
                kept += 1
                break
    return kept


def is_inside(data: object, layer: NextLayer, state: Words) -> bool:
    if layer.is_goals:
        return bool(hooks.solved(data, state))
    return find(layer.keys, hooks.canonical(data, state)) != ABSENT


def as_in_python(
    program: Program, layers: Sequence[list[RowArray]], start: P, route: list[P]
) -> list[P]:
    """The first shortest route in the order of the class, given any one and its layers."""
    if _keeps_order(program, start, route):
        return route
    path = [start]
    for layer in _dag(program, layers[1 : len(route) - 1]):
        inside = filter(partial(_holds, program, layer), _children(path[-1]))
        if (child := next(inside, None)) is None:
            if program.has_symmetry:
                raise BrokenPromise(
                    "canonical", "it joins states of which only some lead to a goal"
                )
            raise NotCompiled("moves, apply or solved, which differ from Python along the route")
        path.append(child)
    return path


def _children(state: P) -> Iterator[P]:
    return map(state.apply, state.moves())


def _packed(program: Program, state: object) -> Words:
    assert program.rules.pack
    words: Words = program.rules.pack(state)
    return words


def _holds(program: Program, layer: NextLayer, state: P) -> bool:
    if layer.is_goals:
        return bool(state.solved())
    return find(layer.keys, program.key(_packed(program, state))) != ABSENT


def _keeps_order(program: Program, state: P, route: list[P]) -> bool:
    """Whether at each step, the moves up to the one taken are the same both ways."""
    for here, following in pairwise(_packed(program, step) for step in route):
        for words, child in zip(program.children(here), _children(state), strict=False):
            if _packed(program, child) != words:
                return False
            if words == following:
                state = child
                break
        else:
            return False
    return True


def _dag(program: Program, layers: Sequence[list[RowArray]]) -> list[NextLayer]:
    """Of each layer, the states that lead to a goal just past the last; and then the goals."""
    width, nothing = len(program.like), np.zeros(0, np.int64)
    dag = [NextLayer(True, empty_index(nothing, nothing, is_shared=False))]
    constants = program.data, program.like
    kernel = program.compile(keep_parents, *constants, nothing, dag[0], nothing, nothing, nothing)
    found: list[WordArray] = []

    def work(rows: RowArray, thread: int) -> None:
        moves, children = (np.empty(program.most_moves * size, np.int64) for size in (1, width))
        keys = np.empty((len(rows), len(program.key_like)), np.int64)
        with program.replaying(words_in(rows)):
            kept = kernel(*constants, rows.ravel(), dag[-1], moves, children, keys.ravel())
        found.append(keys[:kept].flatten())

    for layer in reversed(layers):
        pieces = (rows[at : at + PIECE] for rows in layer for at in range(0, len(rows), PIECE))
        share_out(work, pieces, program.budget)
        dag.append(NextLayer(False, _index_of(program, np.concatenate(found))))
        found.clear()
    return dag[::-1]


def _index_of(program: Program, keys: WordArray) -> StateIndex:
    index = empty_index(keys, keys, is_shared=False)
    index.size[0] = count = len(keys) // len(program.key_like)
    return rehashed(index, program.key_like, 2 * count + 1, program.budget)
