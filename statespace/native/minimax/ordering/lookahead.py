"""Iterative deepening over the learnt evaluation. It only orders moves, and proves nothing.

It also trains that evaluation, by temporal differences: each state that it expands should be worth
what its best move seems to be worth. An extra turn does not count towards the depth.
"""

from typing import NamedTuple

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.intrinsics import atomic_load
from statespace.compiler.words import load, store
from statespace.core.arrays import AnyArray, RecordArray, WordArray
from statespace.core.record import Words
from statespace.native.minimax.ordering.evaluation import empty_weights, estimate, train
from statespace.native.support.driver import LAST_VISIT, VISITS
from statespace.native.support.memory import private_words

PLIES = 48
EXTRA_TURN = 1.5  # points that it counts for, in the order of moves only
MARGIN = 1.0  # a move of the root that is this close to the best gets its exact worth
OVERRUN = 4  # times its visits, after which an iteration is given up
INFINITE = 1e30

NODE = [(name, np.int64) for name in ("count", "left", "chosen", "depth")]
WINDOW = [(name, np.float64) for name in ("alpha", "beta", "best")]
# An option's `worth` is from the last whole iteration, and only the root's options have one.
OPTION = [(name, np.float64) for name in ("points", "sign", "priority", "found", "worth")]


class Lookahead(NamedTuple):
    """A node for each ply, and `max_moves` options for each node. Ply 0 is the root."""

    weights: AnyArray  # of the evaluation
    nodes: RecordArray
    options: RecordArray
    states: WordArray  # that the options lead to
    moves: WordArray  # the buffer that the rules fill
    latest: WordArray  # the state that the rules were last asked about


def new_lookahead(like: Words, most_moves: int) -> Lookahead:
    latest = private_words(len(like))
    latest[:] = like
    return Lookahead(
        empty_weights(like),
        np.zeros(PLIES, NODE + WINDOW),
        np.zeros(PLIES * most_moves, OPTION),
        private_words(PLIES * most_moves * len(like)),
        private_words(most_moves),
        latest,
    )


def deepen(
    data: object, like: Words, ahead: Lookahead, registers: WordArray, count: int, visits: int
) -> bool:
    """Find the worth of the root's first `count` options, in about so many visits.

    The caller has filled them in, with their states. Return False if the driver has halted the
    search, or if not even one iteration could be finished.
    """
    root, options, start = ahead.nodes[0], ahead.options, registers[VISITS]
    root.count, root.left, root.depth = count, 0, 1  # as if depth 1 were done
    root.alpha, root.beta = -INFINITE, INFINITE
    ply = 0
    while registers[VISITS] - start < OVERRUN * visits:
        if atomic_load(registers, LAST_VISIT) == 0:
            return False
        node = ahead.nodes[ply]
        if node.left and node.best < node.beta:
            descend(ahead, ply)
            ply += 1
            registers[VISITS] += 1
            expand(data, ahead, ply, load(ahead.states, node.chosen, like))
        elif ply:
            ply -= 1
            parent = ahead.nodes[ply]
            option = options[parent.chosen]
            option.found = option.points + option.sign * node.best
            parent.best = max(parent.best, option.found)
        else:
            for at in range(count):
                options[at].priority, options[at].worth = options[at].found, options[at].found
            root.best, root.left, root.depth = -INFINITE, count, root.depth + 1
            if registers[VISITS] - start >= visits or root.depth == PLIES:
                break
    return bool(root.depth > 2)


def descend(ahead: Lookahead, ply: int) -> None:
    """Choose a node's next option, and give the node below it a window and a depth."""
    node, child, first = ahead.nodes[ply], ahead.nodes[ply + 1], ply * len(ahead.moves)
    chosen = first
    for at in range(first + 1, first + node.count):
        chosen = at if ahead.options[at].priority > ahead.options[chosen].priority else chosen
    option = ahead.options[chosen]
    option.priority, node.chosen, node.left = -INFINITE, chosen, node.left - 1
    alpha = max(node.alpha, node.best - (0.0 if ply else MARGIN))
    one, other = option.sign * (alpha - option.points), option.sign * (node.beta - option.points)
    child.alpha, child.beta = min(one, other), max(one, other)
    child.depth = node.depth - (option.sign < 0) if ply + 2 < PLIES else 1


def expand(data: object, ahead: Lookahead, ply: int, state: Words) -> None:
    """List a node's options. At the last ply, or the end of the game, that decides it."""
    node, first = ahead.nodes[ply], ply * len(ahead.moves)
    store(ahead.latest, 0, state)
    node.count = hooks.children(data, state, ahead.moves, ahead.states, first)
    best = -INFINITE if node.count else float(hooks.payoff(data, state))
    for at in range(first, first + node.count):
        option = ahead.options[at]
        points, again = hooks.score(data, state, ahead.moves[at - first])
        option.points, option.sign = points, 1 if again else -1
        worth = points + option.sign * estimate(ahead.weights, load(ahead.states, at, state))
        option.priority, best = worth + EXTRA_TURN * (option.sign > 0), max(best, worth)
    train(ahead.weights, state, best)
    is_leaf = node.depth <= 1 or node.count == 0
    node.best, node.left = (best, 0) if is_leaf else (-INFINITE, node.count)
