"""An order that is learnt from the moves that cause cutoffs, by softmax regression.

A move's name is hashed to a *row*, which has a weight for each bit of the state. The last bit
always counts as set, so its weight is the move's bias. The sum over the set bits is the move's
*logit*. Besides finding good moves, this answers alike in like states, so that lines transpose.

A review also tries each move, to find a win at once and to prefer those that leave few replies.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from statespace.bits import put, shift_right
from statespace.compiler import hooks
from statespace.compiler.words import load, mix, store, unsigned
from statespace.core.arrays import AnyArray, WordArray
from statespace.core.record import Words
from statespace.native.minimax.ordering.review import (
    LARGEST_MERIT,
    due_frame,
    rank_of,
    rerank,
    turns_away,
)
from statespace.native.minimax.stack import LOOKED_AHEAD, Stack, first_child
from statespace.native.support.driver import VISITS
from statespace.native.support.memory import aligned_zeros, private_words
from statespace.native.support.vectors import LANES, masked_add, masked_sum

ROW_BITS = 12
LAST_BIT = -1 << 63
RATE = 0.06  # of learning
EXTRA_TURN, REPLY = 3.0, 1.0  # what one adds to a move's merit, and what the other takes away
FIRST_REVIEW = 50  # visits
NEGLIGIBLE = 0.01  # an error that is not worth a step
HOPELESS = -5.0  # a logit this far below the best has no chance to speak of
UNCOUNTED, WINS = -1, -2  # as a number of replies


class Policy(NamedTuple):
    weights: AnyArray
    by_change: bool  # whether a move's name is the bits that it flips, or its label and its side
    label_shift: int  # the bits of a move from here up tell it from others
    latest: WordArray  # the state that a review last asked the rules about


def new_policy(like: Words, by_change: bool, label_shift: int) -> Policy:
    size = LANES * len(like) << ROW_BITS
    weights = aligned_zeros(size // 2).view(np.float32)
    latest = private_words(len(like))
    latest[:] = like
    return Policy(weights, by_change, label_shift, latest)


def rank_moves(
    data: object, like: Words, stack: Stack, learner: Policy, depth: int, count: int
) -> None:
    """The queue changes as moves are tried, so its present contents are kept, as `listed`."""
    frame, first = stack.frames[unsigned(depth)], first_child(stack, depth)
    has_turned = stack.nodes[unsigned(frame.node)].sign < 0
    frame.side = stack.frames[unsigned(depth - 1)].side ^ has_turned if depth else 0
    frame.ranked, state = count, load(stack.states, frame.node, like)
    for at in range(first, first + count):
        node = stack.queue[unsigned(at)]
        stack.nodes[unsigned(at)].listed = node
        child, change = stack.nodes[unsigned(node)], load(stack.states, node, like)
        for word in range(len(like)):
            change = put(change, word, change[word] ^ state[word])
        label = 2 * (child.move >> learner.label_shift) + frame.side
        child.row = shift_right(mix(change) if learner.by_change else mix((label,)), 64 - ROW_BITS)
        child.logit, child.replies = logit(learner.weights, child.row, state), UNCOUNTED
        child.rank = rank_of(child.logit + gain(child.points, child.sign))


def gain(points: int, sign: int) -> float:
    return points + EXTRA_TURN * (sign > 0)


def logit(weights: AnyArray, row: int, state: Words) -> float:
    total = np.float32(0)
    for at in range(len(state)):
        total += masked_sum(weights, LANES * (row * len(state) + at), features(state, at))
    return float(total)


def features(state: Words, at: int) -> int:
    return state[at] | LAST_BIT * (at == len(state) - 1)


def learn(like: Words, stack: Stack, learner: Policy, depth: int, node: int) -> None:
    """One step down the gradient. The frame is finished, so its logits may be overwritten."""
    frame, first = stack.frames[unsigned(depth)], first_child(stack, depth)
    state, nodes = load(stack.states, frame.node, like), stack.nodes
    top, total = nodes[unsigned(node)].logit, 0.0
    for at in range(first, first + frame.ranked):
        top = max(top, nodes[unsigned(nodes[unsigned(at)].listed)].logit)
    for at in range(first, first + frame.ranked):
        child = nodes[unsigned(nodes[unsigned(at)].listed)]
        child.logit = math.exp(child.logit - top) if child.logit - top > HOPELESS else 0.0
        total += child.logit
    for at in range(first, first + frame.ranked):
        listed = nodes[unsigned(at)].listed
        child = nodes[unsigned(listed)]
        error = (listed == node) - child.logit / total
        if abs(error) > NEGLIGIBLE:
            for word in range(len(like)):
                place = LANES * (child.row * len(like) + word)
                masked_add(learner.weights, place, features(state, word), RATE * error)


def review(data: object, like: Words, stack: Stack, learner: Policy, depth: int) -> int:
    level = due_frame(stack, depth, FIRST_REVIEW)
    if level == depth:
        return depth
    frame, first = stack.frames[level], first_child(stack, level)
    state = load(stack.states, frame.node, like)
    for at in range(first, first + frame.left + 1):
        node = stack.queue[at]
        child = stack.nodes[node]
        if child.replies == UNCOUNTED:
            stack.registers[VISITS] += 1
            stack.registers[LOOKED_AHEAD] += 1
            after = load(stack.states, node, like)
            store(learner.latest, 0, after)
            child.replies = hooks.moves(data, after, stack.moves)
            if child.replies == 0:
                is_met = hooks.payoff(data, after) >= child.target
                child.replies = WINS if is_met == (child.sign > 0) else 0
        merit = logit(learner.weights, child.row, state) + gain(child.points, child.sign)
        merit -= REPLY * child.replies * (child.sign < 0)
        rerank(stack, node, LARGEST_MERIT if child.replies == WINS else merit)
    return level if turns_away(stack, level) else depth


def pool(learners: Sequence[Policy]) -> None:
    """Only the rows that have a bias are in use. The others take no memory, if left unwritten."""
    tables = [learner.weights.reshape(1 << ROW_BITS, -1) for learner in learners]
    used = np.any([table[:, -1] for table in tables], axis=0)
    mean = np.mean([table[used] for table in tables], axis=0)
    for table in tables:
        table[used] = mean


def suspects(learner: Policy) -> list[Words]:
    return [tuple(learner.latest.tolist())]
