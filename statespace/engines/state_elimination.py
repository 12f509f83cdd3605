"""State elimination: the expected reward until a Markov chain is left.

This is Gaussian elimination in the form of Grassmann, Taksar and Heyman. It never subtracts one
probability from another, so it loses no precision however long the chain takes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from heapq import heapify, heappop, heappush

EXIT = -1  # as a target

Transition = tuple[Decimal, Decimal, int]  # a weight, a reward and a target


def expected_rewards(
    chain: Mapping[int, Iterable[Transition]], spend: Callable[[int], None]
) -> dict[int, Decimal]:
    """By state, with 0 for `EXIT`, which all must be able to reach. `spend` is told the work.

    Weights need not sum to 1. A state that is left for good half of the time takes two steps:

    >>> one = Decimal(1)
    >>> expected_rewards({0: [(one, one, 0), (one, one, EXIT)]}, lambda work: None)[0]
    Decimal('2')
    """
    rows = {state: defaultdict[int, Decimal](Decimal) for state in chain}
    rewards, parents = defaultdict[int, Decimal](Decimal), defaultdict[int, set[int]](set)
    for state, transitions in chain.items():
        for weight, reward, target in transitions:
            rows[state][target] += weight
            rewards[state] += weight * reward
            parents[target].add(state)

    def fill_in(state: int) -> int:
        """How many transitions taking a state out may add. The least goes first."""
        return len(parents[state]) * len(rows[state])

    queue, eliminated = [(fill_in(state), state) for state in chain], list[int]()
    heapify(queue)
    while queue:
        cost, state = heappop(queue)
        if fill_in(state) > cost:
            heappush(queue, (fill_in(state), state))
            continue
        spend(1 + fill_in(state))
        row = rows[state]
        row.pop(state, None)  # a loop only repeats the reward
        total = sum(row.values())
        rewards[state] /= total
        for target in row:
            row[target] /= total
            parents[target].discard(state)
        for parent in parents.pop(state) - {state}:
            weight = rows[parent].pop(state)
            rewards[parent] += weight * rewards[state]
            for target, share in row.items():
                rows[parent][target] += weight * share
                parents[target].add(parent)
        eliminated.append(state)

    values = {EXIT: Decimal(0)}
    for state in reversed(eliminated):
        values[state] = sum(
            (share * values[to] for to, share in rows[state].items()), rewards[state]
        )
    return values
