"""Puzzles in factored form, made by hand or at random, and their true distances."""

from math import inf
from random import Random
from typing import NamedTuple

import networkx as nx

from statespace.compiler.analysis.factored import BLOCKED, FactoredPuzzle, Operator


class Position(NamedTuple):
    """A state that plays the operators as plain Python."""

    values: tuple
    operators: tuple
    boxes: tuple

    def moves(self):
        return [at for at, each in enumerate(self.operators) if each.applied(self.values)]

    def apply(self, move):
        return self._replace(values=self.operators[move].applied(self.values))

    def cost(self, move):
        return self.operators[move].cost

    def solved(self):
        return any(all(map(frozenset.__contains__, box, self.values)) for box in self.boxes)


class Values:
    def encode(self, state):
        return state.values


def puzzle_of(sizes, operators, goals, start):
    boxes = tuple(tuple(map(frozenset, goal)) for goal in goals)
    return FactoredPuzzle(tuple(sizes), tuple(operators), boxes, tuple(start), Values())


def position(puzzle, values):
    return Position(tuple(values), puzzle.operators, puzzle.goals)


def reversal(count, size, first, end, turn=0, cost=1):
    """Reverse some of `count` variables. `turn` flips the lowest bit of their values."""
    targets = [*range(first), *reversed(range(first, end)), *range(end, count)]
    maps = [tuple(x ^ turn * (first <= v < end) for x in range(size)) for v in range(count)]
    return Operator(cost, tuple(targets), tuple(maps))


def pancakes(start, top_is_first=True):
    n = len(start)
    spans = [(0, k) if top_is_first else (n - k, n) for k in range(2, n + 1)]
    return puzzle_of([n] * n, [reversal(n, n, *s) for s in spans], [[{v} for v in range(n)]], start)


def random_puzzle(seed, costs=(1,)):
    """It may have twists, look-alike tokens, preconditions, one-way moves and several goals."""
    random = Random(seed)
    count, twists = random.choice([(4, 2), (5, 1), (6, 1), (6, 1)])
    size = twists * random.choice([3, count, count])
    operators = []
    for _ in range(random.randint(3, 6)):
        first, cost = random.choice([0, random.randrange(count - 1)]), random.choice(costs)
        end, turn = random.randint(first + 2, count), random.randrange(twists)
        operator = reversal(count, size, first, end, turn, cost)
        targets, maps = list(operator.targets), list(operator.maps)
        if seed % 3 == 0:
            targets[first:end] = random.sample(targets[first:end], end - first)
        if seed % 2 == 0:
            v = random.randrange(count)
            maps[v] = tuple(BLOCKED if random.random() < 0.25 else x for x in maps[v])
        operators.append(Operator(cost, tuple(targets), tuple(maps)))
    start = [twists * v % size for v in random.sample(range(count), count)]
    reachable = list(graph_of(puzzle_of([size] * count, operators, [], start)))
    goals = [
        [{x} if random.random() < 0.85 else set(range(size)) for x in random.choice(reachable)]
        for _ in range(random.choice([1, 1, 2, 3]))
    ]
    return puzzle_of([size] * count, operators, goals, start)


def graph_of(puzzle):
    graph, waiting = nx.MultiDiGraph(), [puzzle.start]
    graph.add_node(puzzle.start)
    for values in waiting:
        for operator in puzzle.operators:
            if child := operator.applied(values):
                waiting += [child] * (child not in graph)
                graph.add_edge(values, child, weight=operator.cost)
    return graph


def distances(puzzle):
    """From each reachable state to a goal."""
    graph = graph_of(puzzle)
    goals = [values for values in graph if position(puzzle, values).solved()]
    found = nx.multi_source_dijkstra_path_length(graph.reverse(False), goals) if goals else {}
    return {values: found.get(values, inf) for values in graph}
