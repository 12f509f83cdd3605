"""Redundant sequences of operators, which a depth-first search need not follow.

Put routes in order by cost, then by length, then as in a dictionary. An operator is *asleep* after
a sequence if an earlier sequence does the same wherever this one is legal. The first of the
cheapest routes has no such operator in it, so it is never lost.
"""

from typing import NamedTuple

import numpy as np

from statespace.compiler.analysis.factored import BLOCKED, Facts
from statespace.core.arrays import RowArray
from statespace.native.factored.tokens import Flags, Tokens, as_words

SURVEYED, DEEPEST_SURVEY = 20_000, 24  # sequences, and their length
MOST_SEQUENCES_FOR_A_STATE = 2


class SleepSets(NamedTuple):
    """After operator `a`, `asleep & commuting[a] | redundant[a]` are asleep."""

    redundant: RowArray
    commuting: RowArray  # an operator that could as well have come before `a` stays asleep


def sleep_sets(tokens: Tokens, step: Facts) -> SleepSets:
    """`step` is that of the tokens, or their `back`."""
    return SleepSets(*map(as_words, _pairs(tokens, step)))


def _pairs(tokens: Tokens, step: Facts) -> tuple[Flags, Flags]:
    """For each two operators, whether the second is redundant, and whether they commute."""
    costs, count = tokens.costs.tolist(), len(step)
    total = np.pad(step, ((0, 0), (0, 1)), constant_values=BLOCKED)  # what is blocked stays so
    cheapest: dict[bytes, int] = {}
    for row, cost in sorted(zip(map(bytes, total), costs, strict=True), reverse=True):
        cheapest[row] = cost
    redundant, commuting = np.zeros((2, count, count), np.bool_)
    for first, images in enumerate(total):
        both = np.ascontiguousarray(total[:, images])
        commuting[first] = (both == images[total]).all(axis=1)
        undoes = ((both == BLOCKED) | (both == np.arange(len(images)))).all(axis=1)
        one_will_do = [
            cheapest.get(bytes(row), np.inf) <= costs[first] + cost
            for row, cost in zip(both, costs, strict=True)
        ]
        redundant[first] = undoes | one_will_do | commuting[first] & (np.arange(count) < first)
    return redundant, commuting


def has_many_transpositions(tokens: Tokens) -> bool:
    """Whether, near the start, the sequences that are not pruned far outnumber their states."""
    redundant, commuting = _pairs(tokens, tokens.step)
    legal = as_words(tokens.step.T != BLOCKED)
    states, asleep = tokens.start[None], np.zeros((1, len(redundant)), np.bool_)
    reached, sequences = {bytes(tokens.start)}, 1
    for _ in range(DEEPEST_SURVEY):
        words = np.bitwise_and.reduce(legal[states], axis=1).view(np.uint8)
        allowed = np.unpackbits(words, axis=1, count=len(redundant), bitorder="little") > asleep
        parents, operators = np.nonzero(allowed)
        if sequences + len(parents) > SURVEYED:
            break
        states = np.sort(tokens.step[operators[:, None], states[parents]])
        asleep = asleep[parents] & commuting[operators] | redundant[operators]
        reached.update(map(bytes, states))
        sequences += len(states)
    return sequences > MOST_SEQUENCES_FOR_A_STATE * len(reached)
