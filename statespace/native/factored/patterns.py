"""Which tokens share a table, and which table pays for each operator.

A *pattern* is some tokens. Its table holds, for each way to place them, the least that it pays to
bring them to a goal, whatever the other tokens do. There are three ways to get an estimate:

- Every table pays for every operator, and the largest entry is taken.
- An operator is paid for by the token that it leaves in one chosen variable. Patterns are
  disjoint, so only one table pays, and entries add up.
- An operator is paid for by the two tokens that it makes neighbours. Patterns overlap in one token
  at most, so again only one table pays. For pancakes, pairs of tokens give the gap bound.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice, pairwise
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from statespace.compiler.analysis.factored import BLOCKED
from statespace.native.factored.tokens import Flags, Tokens

# A token that rests in a variable of its own at one end of the row, like a plate under pancakes.
GROUND = -1
EVERYWHERE, NOWHERE = -2, -3  # variables in which every pattern has a token, and in which none has
MOST_SHARES = 3

Pattern = tuple[int, ...]
Payer = tuple[int, int]  # a pattern pays if, after the operator, it has tokens in both variables


class Partition(NamedTuple):
    """Each operator has the same number of payers, and each payer owes an equal share."""

    patterns: tuple[Pattern, ...]
    payers: tuple[tuple[Payer, ...], ...]
    is_additive: bool


Partitioner = Callable[[int], Partition]  # given the most entries in a table


def entries_of(tokens: Tokens, pattern: Sequence[int]) -> int:
    return prod(len(tokens.places[token]) for token in pattern if token != GROUND)


def partitioners(tokens: Tokens) -> Iterator[Partitioner]:
    """The ways that are worth a trial. All are sound, for any puzzle."""
    moved = (tokens.step != BLOCKED) & (tokens.step != np.arange(len(tokens.variable_of)))
    variables = len(tokens.places)
    counts = np.array([np.bincount(tokens.variable_of[row], minlength=variables) for row in moved])
    touches, homes = counts > 0, _homes(tokens)
    # Where most facts may move: a tile rather than the blank. Then the busiest: the top pancake.
    payer = np.argmax(counts * (len(counts) + 1) + touches.sum(axis=0), axis=1)
    targets = [op.targets[v] for op, v in zip(tokens.puzzle.operators, payer, strict=True)]
    paying = moved & (tokens.variable_of == payer[:, None])
    for is_additive in False, True:
        payers = tuple(((v, v) if is_additive else (EVERYWHERE, EVERYWHERE),) for v in targets)
        order = _in_order(tokens, homes, paying if is_additive else moved)
        for affinity in np.zeros((variables, variables)), _affinity(touches)[np.ix_(homes, homes)]:
            group = partial(_groups, tokens, order, affinity.tolist(), is_additive)
            yield partial(_partition, group, payers, is_additive)
    row = list(range(variables))
    for line in [*row, GROUND], [GROUND, *row]:
        if joints := _new_neighbours(tokens, line, touches):
            chain = sorted([*row, GROUND], key=lambda t: line.index(t if t == GROUND else homes[t]))
            yield partial(_partition, partial(_links, tokens, chain), joints, True)


def _partition(
    group: Callable[[int], Iterator[Pattern]],
    payers: tuple[tuple[Payer, ...], ...],
    is_additive: bool,
    limit: int,
) -> Partition:
    return Partition(tuple(group(limit)), payers, is_additive)


def _homes(tokens: Tokens) -> list[int]:
    """For each token, a variable in which a goal has it. Tokens that look alike get one each."""
    homes, earlier = [], Counter[range]()
    for places in tokens.places:
        wanted = tokens.in_goal[:1, places].any(axis=0)
        variables = np.unique(tokens.variable_of[places][wanted | ~wanted.any()])
        homes.append(int(variables[earlier[places] % len(variables)]))
        earlier[places] += 1
    return homes


def _in_order(tokens: Tokens, homes: list[int], paying: Flags) -> list[int]:
    """The tokens that can add to an estimate. Those that block least come first, as large discs."""
    blocking = [np.mean(tokens.step[:, places] == BLOCKED) for places in tokens.places]
    useful = [
        token
        for token, places in enumerate(tokens.places)
        if paying[:, places].any() and (blocking[token] or not tokens.in_goal[:, places].all())
    ]
    return sorted(useful, key=lambda token: (blocking[token], homes[token]))


def _affinity(touches: Flags) -> NDArray[np.float64]:
    """For two variables, the share of their operators that they have in common."""
    both, each = touches.T.astype(float) @ touches, touches.sum(axis=0)
    return np.asarray(both / np.maximum(1, each[:, None] + each - both))


def _groups(
    tokens: Tokens, order: list[int], affinity: list[list[float]], is_disjoint: bool, limit: int
) -> Iterator[Pattern]:
    """Cover some tokens greedily. Unless patterns must be disjoint, the last is filled up."""
    left = order
    while left:
        group = left[:1]
        while pool := [t for t in left if t not in group] or [
            t for t in order if t not in group and not is_disjoint
        ]:
            token = max(pool, key=lambda t: sum(affinity[t][other] for other in group))
            if entries_of(tokens, [*group, token]) > limit:
                break
            group.append(token)
        yield tuple(group)
        left = [token for token in left if token not in group]


def _links(tokens: Tokens, chain: list[int], limit: int) -> Iterator[Pattern]:
    """Cut a chain into runs of two tokens or more. Each begins with the last of the one before."""
    first = 0
    while first + 1 < len(chain):
        end = first + 2
        while end < len(chain) and entries_of(tokens, chain[first : end + 1]) <= limit:
            end += 1
        yield tuple(chain[first:end])
        first = end - 1


def _new_neighbours(
    tokens: Tokens, line: list[int], touches: Flags
) -> tuple[tuple[Payer, ...], ...]:
    """For each operator, the joints in a line of variables at which it makes new neighbours.

    Nothing, if some operator makes so many that the shares would be too small.
    """
    joints, position = [], {variable: at for at, variable in enumerate(line)}
    for operator, touched in zip(tokens.puzzle.operators, touches, strict=True):
        source = {GROUND: position[GROUND]}
        source |= {target: position[v] for v, target in enumerate(operator.targets)}
        is_touched = [*touched, False]
        parted = [(u, v) for u, v in pairwise(line) if abs(source[u] - source[v]) != 1]
        turned = [(u, v) for u, v in pairwise(line) if is_touched[u] != is_touched[v]]
        joints.append(parted or turned or [(NOWHERE, NOWHERE)])
    if (shares := max(map(len, joints))) > MOST_SHARES:
        return ()
    return tuple(tuple(islice(cycle(each), shares)) for each in joints)
