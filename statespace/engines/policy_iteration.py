"""Policy iteration: lower bounds in a stochastic game, however long its play lasts.

The maximiser fixes a policy, the minimiser finds the best reply, and the maximiser improves on its
policy. Each pair of policies is a Markov chain, which is solved directly.

The result is proved by inequalities that are tested at the end: no value is more than what any move
of the minimiser, or the mean of chance, gives. Two small changes let those hold in spite of
rounding. Each step costs `PENALTY`, and the minimiser may shift odds by more than floats are off.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from decimal import Context, Decimal, localcontext
from itertools import accumulate
from typing import NamedTuple

from statespace.core.budget import Budget
from statespace.engines.state_elimination import EXIT, Transition, expected_rewards
from statespace.engines.strongly_connected_components import strongly_connected_components
from statespace.engines.support.backend import Backend
from statespace.engines.support.expected_values import EPSILON
from statespace.engines.support.graph import SparseGraph

DIGITS, LARGEST = 200, Decimal("1e90")
PENALTY = Decimal("1e-100")  # far more than is lost in rounding the largest value to those digits
ODDS_ERROR = Decimal(2 * EPSILON)  # at most, as a share of each probability
ZERO, ONE = Decimal(0), Decimal(1)


class Action(NamedTuple):
    reward: Decimal
    target: int  # a node, or EXIT
    odds: Decimal = ONE


Actions = Mapping[int, list[Action]]  # by node
Policy = dict[int, int]  # for each node, one of its actions
Values = dict[int, Decimal]


class StochasticGame(NamedTuple):
    """If play can go on for ever, it may not score. That is worth 0, or else it is not allowed."""

    actions: Actions
    maximiser: Collection[int]  # the nodes where it moves
    chance: Collection[int]  # and the minimiser has the rest
    allows_endless_play: bool


class NotSolved(Exception):
    """It took too much work, or the numbers were too large."""


def policy_iteration(
    game: StochasticGame, first: Policy | None, work: float, budget: Budget
) -> tuple[Policy, Values]:
    """A policy for the maximiser that no one change improves, and what it is sure to get.

    It gives up after so many operations on numbers.
    """

    def spend(operations: int) -> None:
        nonlocal work
        budget.tick(0)
        if (work := work - operations) < 0:
            raise NotSolved

    first = _towards_exit(game.actions) if first is None else first
    policy, tried = {node: first[node] for node in game.maximiser}, list[Policy]()
    with localcontext(Context(prec=DIGITS)):
        while True:
            fixed = {node: [game.actions[node][at]] for node, at in policy.items()}
            values = _best_reply(game._replace(actions={**game.actions, **fixed}), spend, budget)
            tried.append(better := dict(policy))
            for node, at in policy.items():
                gains = _gains(game.actions[node], node, values)
                policy[node] = gains.index(max(gains)) if max(gains) > gains[at] + PENALTY else at
            if policy in tried:
                return better, values


def _best_reply(game: StochasticGame, spend: Callable[[int], None], budget: Budget) -> Values:
    """The least that the minimiser can leave, where the maximiser has no choice."""
    merged = _end_components(game, spend, budget)
    actions = defaultdict[int, list[Action]](list)
    for node, given in game.actions.items():
        for reward, target, odds in given:
            if reward or node not in merged or merged.get(target) != merged[node]:
                actions[merged.get(node, node)].append(
                    Action(reward, merged.get(target, target), odds)
                )
    for node in set(merged.values()):
        actions[node] += [Action(ZERO, EXIT)] * game.allows_endless_play

    chance, choices = {*game.chance} - merged.keys(), _towards_exit(actions)
    chain = {
        node: [_step(action) for action in (own if node in chance else [own[choices[node]]])]
        for node, own in actions.items()
    }
    is_proved = False
    while not is_proved:
        values, is_proved = expected_rewards(chain, spend), True
        for node, own in actions.items():
            spend(len(own))
            ways = list(zip(own, gains := _gains(own, node, values), strict=True))
            if node in chance:
                mean = sum(action.odds * (gain - ODDS_ERROR * abs(gain)) for action, gain in ways)
                is_proved &= mean >= PENALTY / 2
                chain[node] = [
                    _step(action, -2 * ODDS_ERROR.copy_sign(gain)) for action, gain in ways
                ]
            elif min(gains) < PENALTY / 2:
                is_proved, chain[node] = False, [_step(own[gains.index(min(gains))])]
    if max(map(abs, values.values())) > LARGEST:
        raise NotSolved
    return values | {node: values[into] for node, into in merged.items()}


def _step(action: Action, shift: Decimal = ZERO) -> Transition:
    return action.odds * (1 + shift), action.reward - PENALTY, action.target


def _gains(actions: list[Action], node: int, values: Values) -> list[Decimal]:
    """By how much each action is worth more than its node."""
    return [action.reward + values[action.target] - values[node] for action in actions]


def _towards_exit(actions: Actions) -> Policy:
    """Actions by which play is sure to end: each begins a shortest way out."""
    arriving, policy, queue = defaultdict(list), Policy(), [EXIT]
    for node, own in actions.items():
        for at, action in enumerate(own):
            arriving[action.target].append((node, at))
    for target in queue:
        for node, at in arriving[target]:
            if node not in policy:
                policy[node] = at
                queue.append(node)
    if len(policy) < len(actions):
        raise NotSolved
    return policy


def _end_components(
    game: StochasticGame, spend: Callable[[int], None], budget: Budget
) -> dict[int, int]:
    """For each node where the minimiser can keep play going for free, one that stands for its set.

    Within such a set it can go anywhere, so all have one value. Penalties there would never end.
    """
    kept = dict.fromkeys(game.actions, 0)  # with a label for the set that each may still be in
    while True:
        spend(len(kept))
        staying = {}
        for node, label in kept.items():
            actions = game.actions[node]
            free = [
                action.target
                for action in actions
                if not action.reward and kept.get(action.target) == label
            ]
            staying[node] = [] if node in game.chance and len(free) < len(actions) else free
        labels = _component_labels(staying, budget)
        left = {node: labels[node] for node, targets in staying.items() if targets}
        if left == kept:
            return kept
        kept = left


def _component_labels(targets: Mapping[int, list[int]], budget: Budget) -> dict[int, int]:
    """For each node, the first of its strongly connected component."""
    numbers = {node: number for number, node in enumerate(targets)}
    starts = list(accumulate(map(len, targets.values()), initial=0))
    links = [2 * numbers[target] for row in targets.values() for target in row]
    components = strongly_connected_components(
        SparseGraph(starts, links, [], [], []), Backend(budget)
    )
    first: dict[int, int] = {}
    return {
        node: first.setdefault(end, node)
        for node, end in zip(targets, components.ends, strict=True)
    }
