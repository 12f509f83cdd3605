"""The shortest-path DAG: the states that lie on some shortest route, found by working back.

It gives all the shortest routes. It also gives the route that Python would find, for a class whose
compiled moves come in another order, as happens when `moves` goes through a set: the class takes,
at each step, its first move that stays inside.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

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
from statespace.native.support.state_index import ABSENT, find
from statespace.native.support.state_set import PIECE, StateSet, all_goals, is_inside, with_keys
from statespace.native.support.thread_pool import share_out


def keep_parents(
    data: object,
    like: Words,
    states: WordArray,
    ahead: StateSet,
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


def as_in_python(
    program: Program, layers: Sequence[list[RowArray]], start: P, route: list[P]
) -> list[P]:
    """The first shortest route in the order of the class, given any one and its layers."""
    if _keeps_order(program, start, route):
        return route
    path = [start]
    for layer in work_back(program, layers[1 : len(route) - 1]):
        inside = filter(partial(holds, program, layer), _children(path[-1]))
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


def holds(program: Program, layer: StateSet, state: P) -> bool:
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


def work_back(program: Program, layers: Sequence[list[RowArray]]) -> list[StateSet]:
    """Of each layer, the states that lead to a goal just past the last; and then the goals."""
    width, nothing, dag = len(program.like), np.zeros(0, np.int64), [all_goals()]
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
        dag.append(with_keys(program, np.concatenate([nothing, *found])))
        found.clear()
    return dag[::-1]
