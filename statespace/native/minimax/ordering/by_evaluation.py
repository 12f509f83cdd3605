"""An order for games with points: a move's points, and the estimate of what follows.

A review looks ahead, and the further as more work has been spent. That also trains the estimates.
"""

from collections.abc import Sequence

import numpy as np

from statespace.compiler.words import load, store, unsigned
from statespace.core.record import Words
from statespace.native.minimax.ordering.evaluation import estimate
from statespace.native.minimax.ordering.lookahead import EXTRA_TURN, Lookahead, deepen
from statespace.native.minimax.ordering.review import due_frame, rank_of, rerank, turns_away
from statespace.native.minimax.stack import GUESS, LOOKED_AHEAD, Stack, first_child
from statespace.native.support.driver import VISITS

FIRST_REVIEW = 2000  # visits
# A review takes SHARE * work ** GROWTH visits. In proportion to the work, the reviews of all the
# frames above a state would add up to more than the search.
SHARE, GROWTH = 0.06, 0.8
LONGEST_LOOK = 1 << 17  # visits


def rank_moves(
    data: object, like: Words, stack: Stack, learner: Lookahead, depth: int, count: int
) -> None:
    first = first_child(stack, depth)
    for at in range(first, first + count):
        node = stack.queue[unsigned(at)]
        child = stack.nodes[unsigned(node)]
        rest = estimate(learner.weights, load(stack.states, node, like)) if count > 1 else 0.0
        child.rank = rank_of(child.points + child.sign * rest + EXTRA_TURN * (child.sign > 0))


def learn(like: Words, stack: Stack, learner: Lookahead, depth: int, node: int) -> None:
    """A cutoff says little here, since most are by a wide margin."""


def review(data: object, like: Words, stack: Stack, learner: Lookahead, depth: int) -> int:
    """At the root, this also makes a guess at the value, and takes more time for that."""
    level = due_frame(stack, depth, FIRST_REVIEW)
    if level == depth:
        return depth
    frame, first, registers = stack.frames[level], first_child(stack, level), stack.registers
    count, options, before = frame.left + 1, learner.options, registers[VISITS]
    for at in range(count):
        node = stack.queue[first + at]
        child = stack.nodes[node]
        options[at].points, options[at].sign, options[at].found = child.points, child.sign, at
        store(learner.states, at, load(stack.states, node, like))
    visits = SHARE * frame.reviewed ** (GROWTH if level else 1.0)
    has_ended = deepen(data, like, learner, registers, count, min(int(visits), LONGEST_LOOK))
    registers[LOOKED_AHEAD] += registers[VISITS] - before
    if not has_ended:
        frame.reviewed = frame.reviewed * 5 // 8  # so the next try comes sooner
        return depth
    best = options[0].worth
    for at in range(count):
        rerank(stack, stack.queue[first + at], options[at].worth)
        best = max(best, options[at].worth)
    if level == 0:
        registers[GUESS] = rank_of(-best)
    return level if turns_away(stack, level) else depth


def pool(learners: Sequence[Lookahead]) -> None:
    mean = np.mean([learner.weights for learner in learners], axis=0)
    for learner in learners:
        learner.weights[:] = mean


def suspects(learner: Lookahead) -> list[Words]:
    return [tuple(learner.latest.tolist())]
