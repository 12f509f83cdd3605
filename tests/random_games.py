"""Seeded random games and puzzles as tables, both as packed rules and solved by definition.

Other tests put their own tables in these rules, since an engine is compiled only once for them all.
"""

from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from statespace import Rules

WIDTH = 4  # the most moves


class Table(NamedTuple):
    counts: list[int]
    targets: list[int]
    numbers: list[int]  # points or costs
    agains: list[int]
    ends: list[int]  # payoffs, or whether a node is a goal
    estimates: object
    stride: int = WIDTH  # move `at` of a node is named `stride * node + at`


def moves(table, state, out):
    for at in range(table.counts[state[0]]):
        out[at] = table.stride * state[0] + at
    return table.counts[state[0]]


def place(state, move):
    return WIDTH * state[0] + move % WIDTH


def apply(table, state, move):
    return (table.targets[place(state, move)],)


def score(table, state, move):
    return table.numbers[place(state, move)], table.agains[place(state, move)] == 1


def payoff(table, state):
    return table.ends[state[0]]


def cost(table, state, move):
    return table.numbers[place(state, move)]


def solved(table, state):
    return table.ends[state[0]] == 1


def estimate(table, state, limit):
    return table.estimates[state[0]]


def goals(table):
    return [(node,) for node, end in enumerate(table.ends) if end]


def flat(rows):
    return [item for row in rows for item in (*row, *[0] * WIDTH)[:WIDTH]]


def random_game(seed, scale, cycles=False):
    """Its rules, and its value. With cycles nothing is scored on the way, and endless play is 0."""
    random = Random(seed)
    size = random.randint(2, 11)
    onward = [range(size) if cycles else range(node + 1, size) for node in range(size)]
    targets = [random.choices(some, k=random.randint(0, WIDTH)) if some else [] for some in onward]
    targets[0] = targets[0] or [1]

    def number():
        return random.choice([0, 1, -1, scale, -scale, random.randint(-scale, scale)])

    points = [[0 if cycles else number() for _ in row] for row in targets]
    agains = [[random.random() < 0.25 for _ in row] for row in targets]
    ends = [number() for _ in targets]
    values = [0] * size
    for _ in range(size * size + 1):  # the value of the game cut off after ever more moves
        values = [
            max(
                (p + (values[t] if a else -values[t]) for t, p, a in zip(*rows, strict=True)),
                default=end,
            )
            for *rows, end in zip(targets, points, agains, ends, strict=True)
        ]
    table = Table([*map(len, targets)], flat(targets), flat(points), flat(agains), ends, 0)
    rules = {"moves": moves, "apply": apply, "score": score, "payoff": payoff}
    return Rules(data=table, start=(0,), max_moves=WIDTH, **rules), values[0]


def random_puzzle(seed, scale, reversible=False):
    """Its rules, and its least cost. It has free moves, and vast estimates on its dead ends."""
    random = Random(seed)
    size = random.randint(3, 12)
    targets = [[] for _ in range(size)]
    for _ in range(2 * size):
        one, other = random.sample(range(size), 2)
        if max(len(targets[one]), len(targets[other])) < WIDTH:
            targets[one].append(other)
            targets[other] += [one] * reversible
    costs = [[random.choice([0, 1, scale, 2 * scale]) for _ in row] for row in targets]
    ends = [int(node > 0 and random.random() < 0.2) for node in range(size)]
    left = [0 if end else inf for end in ends]
    for _ in range(size):
        left = [
            min([least, *(price + left[target] for target, price in zip(*rows, strict=True))])
            for least, *rows in zip(left, targets, costs, strict=True)
        ]
    guesses = [(1 << 63) - 1 if rest == inf else random.choice([0, rest]) for rest in left]
    table = Table([*map(len, targets)], flat(targets), flat(costs), [], ends, np.array(guesses))
    rules = {"moves": moves, "apply": apply, "solved": solved, "cost": cost, "goals": goals}
    rules = Rules(
        data=table, start=(0,), max_moves=WIDTH, estimate=estimate, reversible=reversible, **rules
    )
    return rules, None if left[0] == inf else left[0]
