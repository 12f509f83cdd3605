"""The route that Python would find, for a class whose compiled moves come in another order.

That happens when `moves` goes through a set. Working back through the layers gives the *corridor*:
the states that lie on some shortest route. The class then takes its first move that stays inside.
"""

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, mix
from statespace.core.protocols import P
from statespace.core.record import Words
from statespace.native.support.shape import words_in

AT_ONCE = 1 << 14  # states between looks at the budget


def leading_on(
    data: object, like: Words, states: Array, ahead: Array, moves: Array, children: Array
) -> int:
    """Put the hashes of some states at the front of their array, and return how many.

    They are those with a child among the sorted hashes `ahead`, or with none there, at a goal.
    """
    kept = 0
    for row in range(len(states) // len(like)):
        state = load(states, row, like)
        for at in range(hooks.children(data, state, moves, children, 0)):
            child = load(children, at, like)
            if holds(ahead, name_of(data, child)) if len(ahead) else hooks.solved(data, child):
                states[kept] = name_of(data, state)
                kept += 1
                break
    return kept


def name_of(data: object, state: Words) -> int:
    return mix(hooks.canonical(data, state))


def holds(names: Array, name: int) -> bool:
    low, high = 0, len(names) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if names[middle] < name else (low, middle)
    return bool(names[low] == name)


def as_in_python(program: Program, layers: list[list[Array]], start: P, route: list[P]) -> list[P]:
    """The first shortest route in the order of the class, given any one and its layers."""
    if _keeps_order(program, start, route):
        return route
    pack = program.rules.pack
    assert pack
    path = [start]
    for names in _corridor(program, layers[1 : len(route) - 1]):
        for child in map(path[-1].apply, path[-1].moves()):
            if holds(names, mix(program.key(pack(child)))):
                path.append(child)
                break
    return [*path, next(end for end in map(path[-1].apply, path[-1].moves()) if end.solved())]


def _keeps_order(program: Program, state: P, route: list[P]) -> bool:
    """Whether at each step, the moves up to the one taken are the same both ways."""
    pack = program.rules.pack
    assert pack
    for following in route[1:]:
        compiled = program.children(pack(state))
        for words, child in zip(compiled, map(state.apply, state.moves()), strict=True):
            if pack(child) != words:
                return False
            if child == following:
                break
        state = child
    return True


def _corridor(program: Program, layers: list[list[Array]]) -> list[Array]:
    """For each layer, the sorted hashes of its states that lead to a goal just past the last."""
    width, corridor = len(program.like), [np.zeros(0, np.int64)]
    room = [np.zeros(program.most_moves * words, np.int64) for words in (1, width)]
    kernel = program.compile(leading_on, program.data, program.like, *corridor * 2, *room)
    for layer in reversed(layers):
        found = []
        for rows in (
            a[at : at + AT_ONCE, -width:] for a in layer for at in range(0, len(a), AT_ONCE)
        ):
            states = rows.flatten()
            with program.replaying(words_in(rows)):
                found.append(
                    states[: kernel(program.data, program.like, states, corridor[-1], *room)]
                )
            program.budget.tick(0)
        corridor.append(np.sort(np.concatenate(found)))
    return corridor[:0:-1]
