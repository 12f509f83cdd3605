"""Small random games with chance, and their solution by trying every strategy, in fractions."""

from fractions import Fraction
from itertools import product
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from statespace import Rules

WIDEST = 3


class Edge(NamedTuple):
    child: int
    points: int  # in a puzzle, the cost
    again: bool
    odds: Fraction | None


class Table(NamedTuple):
    edges: tuple[tuple[Edge, ...], ...]
    payoffs: tuple[int, ...]  # in a puzzle, 1 marks a goal


def random_table(seed, *, cycles, scores=False, chance=True, puzzle=False, inner=5):
    random, edges = Random(seed), []
    for state in range(inner):
        count = random.randint(1, 2)
        odds = [None] * count
        if chance and random.random() < 0.45:
            weights = [random.randint(1, 4), random.randint(0, 4), random.randint(0, 2)]
            odds = [Fraction(weight, sum(weights)) for weight in weights]
        edges.append(
            tuple(
                Edge(
                    random.randrange(0 if cycles else state + 1, inner + 3),
                    random.choice((0, 0, 1, 7) if puzzle else (0, 0, 2, -1)) if scores else 0,
                    puzzle or random.random() < 0.4,
                    chance,
                )
                for chance in odds
            )
        )
    ends = (1, 1, 0) if puzzle else random.choice([(1, -1, -1), (-1, 0, 1), (-3, 2, 1)])
    return Table((*edges, (), (), ()), (0,) * inner + ends)


class Place(NamedTuple):
    table: Table
    at: int = 0

    def __hash__(self):
        return self.at

    def moves(self):
        return range(len(self.table.edges[self.at]))

    def apply(self, move):
        return type(self)(self.table, self.table.edges[self.at][move].child)

    def odds(self):
        odds = [edge.odds for edge in self.table.edges[self.at]]
        return None if None in odds else odds


class TableGame(Place):
    def score(self, move):
        return self.table.edges[self.at][move][1:3]

    def payoff(self):
        return self.table.payoffs[self.at]


class TablePuzzle(Place):
    def cost(self, move):
        return self.table.edges[self.at][move].points

    def solved(self):
        return self.table.payoffs[self.at] == 1


# The same games as packed rules. The table is their data, so that they are compiled only once.


class Arrays(NamedTuple):
    counts: np.ndarray
    edges: np.ndarray
    odds: np.ndarray
    payoffs: np.ndarray


def _moves(data, state, out):
    for move in range(data.counts[state[0]]):
        out[move] = 3 * (WIDEST * state[0] + move)
    return data.counts[state[0]]


def _odds(data, state, out):
    for move in range(data.counts[state[0]]):
        out[move] = data.odds[WIDEST * state[0] + move]
    return data.counts[state[0]] if data.odds[WIDEST * state[0]] >= 0 else 0


SHARED = {"odds": _odds, "moves": _moves, "apply": lambda data, state, move: (data.edges[move],)}
GAME = {
    "score": lambda data, state, move: (data.edges[move + 1], data.edges[move + 2] == 1),
    "payoff": lambda data, state: data.payoffs[state[0]],
}
PUZZLE = {
    "cost": lambda data, state, move: data.edges[move + 1],
    "solved": lambda data, state: data.payoffs[state[0]] == 1,
}


def packed(table, *, puzzle=False):
    rows = [(*row, *[Edge(0, 0, False, None)] * WIDEST)[:WIDEST] for row in table.edges]
    data = Arrays(
        np.array([len(row) for row in table.edges]),
        np.array([edge[:3] for row in rows for edge in row]).ravel(),
        np.array([-1 if edge.odds is None else edge.odds for row in rows for edge in row], float),
        np.array(table.payoffs),
    )
    rules = SHARED | (PUZZLE if puzzle else GAME)
    return Rules(data=data, start=(0,), max_moves=WIDEST, **rules).state()


# The reference


class ScoresForEver(Exception):
    pass


def strategies(table):
    """Every way to fix one move in each state where a player chooses."""
    return list(product(*(range(len(r)) if r and r[0].odds is None else [0] for r in table.edges)))


def outcome(table, plays, puzzle=False, payoff=None):
    """The first player's expected margin, or the expected cost, if both play as `plays` says."""

    def steps(node):
        at, player = node
        row = table.edges[at]
        taken = [row[plays[player][at]]] if row and row[0].odds is None else row
        return [
            (
                edge.odds or 1,
                edge.points * (1 - 2 * player),
                (edge.child, player ^ (not edge.again)),
            )
            for edge in taken
            if edge.odds != 0
        ]

    def reach(node):
        found = [node]
        for passed in found:
            found += {child for *_, child in steps(passed)} - {*found}
        return found

    nodes = reach((0, 0))
    rows = [[Fraction(node == other) for other in nodes] + [Fraction(0)] for node in nodes]
    for node, row in zip(nodes, rows, strict=True):
        if not steps(node):
            if puzzle and not table.payoffs[node[0]]:
                return inf
            margin = table.payoffs[node[0]] * (1 - 2 * node[1])
            row[-1] += 0 if puzzle else payoff(margin) if payoff else margin
        elif all(node in reach(other) for other in reach(node)):  # play is endless
            if puzzle:
                return inf
            if any(points for _, points, _ in steps(node)):
                raise ScoresForEver
        else:
            for chance, points, child in steps(node):
                row[nodes.index(child)] -= chance
                row[-1] += chance * points
    for at, pivot in enumerate(rows):  # the matrix is diagonally dominant
        for row in rows:
            if row is not pivot and (factor := row[at] / pivot[at]):
                row[:] = [a - factor * b if b else a for a, b in zip(row, pivot, strict=True)]
    return rows[0][-1] / rows[0][0]


def secured(table, mine):
    return min(outcome(table, (mine, theirs)) for theirs in strategies(table))


def reference_value(table):
    return max(secured(table, mine) for mine in strategies(table))


def reference_cost(table):
    return min(outcome(table, [plays], puzzle=True) for plays in strategies(table))
