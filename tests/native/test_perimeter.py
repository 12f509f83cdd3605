"""IDA* that hashes the states near the goals, for rules that yield no operators."""

from random import Random
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest
from attrs import evolve

from statespace import Budget, PuzzleSolver, Rules, Stopped, solve
from statespace.native import bidirectional
from statespace.native.idastar import engine, passes
from statespace.native.idastar.perimeter import Perimeter
from statespace.solvers.plan import routes

DEGREE = 4
GRAPH = nx.random_regular_graph(DEGREE, 300, 0)


class Maze(NamedTuple):
    neighbours: np.ndarray
    exits: np.ndarray


def moves(maze, state, out):
    for at in range(DEGREE):
        out[at] = maze.neighbours[DEGREE * state[0] + at]
    return DEGREE


def apply(maze, state, move):
    return (move,)


def solved(maze, state):
    return maze.exits[state[0]] != 0


def goals(maze):
    return [(node,) for node, is_exit in enumerate(maze.exits) if is_exit]


def rules_of(graph, exits):
    neighbours = np.array([list(graph[node]) for node in sorted(graph)]).ravel()
    data = Maze(neighbours, np.array([int(node in exits) for node in sorted(graph)]))
    rules = {"moves": moves, "apply": apply, "solved": solved, "goals": goals}
    return Rules(data=data, start=(0,), max_moves=DEGREE, reversible=True, checked=False, **rules)


@pytest.mark.parametrize("threads", [1, 3])
def test_routes_are_shortest(threads, monkeypatch):
    monkeypatch.setattr(passes, "SOLO_VISITS", 0)
    monkeypatch.setattr(passes, "STATES_TO_SHARE", 4)
    radii, add_filter = [], Perimeter._add_filter
    monkeypatch.setattr(Perimeter, "_add_filter", lambda p: radii.append(add_filter(p) or p.radius))
    for seed in range(4):
        graph, random = nx.random_regular_graph(DEGREE, 3000, seed), Random(seed)
        exits = random.sample(range(3000), seed + 1)
        rules, truth = rules_of(graph, exits), nx.multi_source_dijkstra_path_length(graph, exits)
        first = rules.state()
        solver = PuzzleSolver(first, engine="native-perimeter", budget=Budget(threads=threads))
        for node in random.sample(range(3000), 15):
            assert solver.value(type(first)((node,))) == truth[node], seed
    assert max(radii) >= 3


class Walker(NamedTuple):
    node: int
    exit: int
    reversible = True

    def moves(self):
        return list(GRAPH[self.node])

    def apply(self, node):
        return Walker(node, self.exit)

    def solved(self):
        return self.node == self.exit

    def goals(self):
        return [self.apply(self.exit)]

    def packed(self):
        rules = rules_of(GRAPH, [self.exit])
        return evolve(
            rules,
            start=(self.node,),
            pack=lambda state: (state.node,),
            unpack=lambda words: self.apply(int(words[0])),
        )


def test_a_start_with_another_goal_gets_its_own_perimeter():
    solver = PuzzleSolver(Walker(0, 1), engine="native-perimeter", budget=Budget(threads=1))
    for goal in range(1, 4):
        assert solver.value(Walker(0, goal)) == nx.shortest_path_length(GRAPH, 0, goal)


@pytest.fixture
def short_of_memory(monkeypatch):
    def stop(*_):
        raise Stopped("memory", "the memory limit was reached")

    monkeypatch.setattr(bidirectional, "route_from_both_ends", stop)
    monkeypatch.setattr(routes, "PLAIN_VISITS", 0)


@pytest.mark.usefixtures("short_of_memory")
def test_it_takes_over_when_search_from_both_ends_runs_out_of_memory():
    graph = nx.random_regular_graph(DEGREE, 3000, 0)
    route = solve(rules_of(graph, [7]))
    assert (route.engine, route.cost) == ("native-perimeter", nx.shortest_path_length(graph, 0, 7))


@pytest.mark.usefixtures("short_of_memory")
def test_it_stops_where_transpositions_would_keep_it_for_ever(monkeypatch):
    monkeypatch.setattr(engine, "RECENT_STATES", 1)
    torus = nx.convert_node_labels_to_integers(nx.grid_2d_graph(60, 60, periodic=True))
    route = solve(rules_of(torus, [30 * 60 + 30]))
    assert (route.stopped.reason, route.solvable) == ("memory", None)
    assert 0 < route.lower <= 60
