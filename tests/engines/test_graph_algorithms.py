"""The algorithms on whole graphs, against networkx, on seeded random graphs."""

from itertools import accumulate
from math import inf
from random import Random

import networkx
import numpy as np
import pytest

from statespace import Budget
from statespace.engines.dijkstra import UNREACHED, costs_to_goals, dijkstra
from statespace.engines.stratification import ScoringCycle, stratify
from statespace.engines.strongly_connected_components import strongly_connected_components
from statespace.engines.support.backend import Backend
from statespace.engines.support.graph import SparseGraph
from statespace.native.retrograde.transpose import transposed
from statespace.native.support.backend import CompiledBackend


def random_graph(seed, points):
    """A graph that need not be connected, in the types of compiled exploration, and its twin."""
    random, twin = Random(seed), networkx.MultiDiGraph()
    twin.add_nodes_from(range(count := random.randint(1, 40)))
    rows = [
        [
            (random.randrange(max(0, state - seed % 9), count), random.choice(points))
            for _ in range(random.randint(0, 3))
        ]
        for state in range(count)
    ]
    twin.add_weighted_edges_from((state, *edge) for state, row in enumerate(rows) for edge in row)
    edges = [edge for row in rows for edge in row]
    graph = SparseGraph(
        starts=np.array([0, *accumulate(map(len, rows))], np.uint32),
        links=np.array([2 * child + random.getrandbits(1) for child, _ in edges], np.uint32),
        points=np.array([gain for _, gain in edges], np.int8),
        odds=np.zeros(0),
        payoffs=np.array([random.random() < 0.1 for _ in rows], np.int8),
    )
    return graph, twin


def as_lists(graph):
    return SparseGraph(*(part.tolist() for part in graph))


@pytest.fixture(params=[Backend, CompiledBackend])
def backend(request):
    """It pauses so often that every kernel must be able to resume."""
    backend = request.param(Budget())
    backend.steps = 3
    return backend


def suiting(backend, graph):
    return graph if isinstance(backend, CompiledBackend) else as_lists(graph)


def test_components_are_those_of_networkx_and_come_after_what_they_lead_to(backend):
    for seed in range(200):
        graph, twin = random_graph(seed, [0])
        order, ends = strongly_connected_components(suiting(backend, graph), backend)
        assert sorted(order) == list(twin)
        for members in networkx.strongly_connected_components(twin):
            [end] = {ends[member] for member in members}
            assert set(order[end - len(members) : end]) == members, seed
        assert all(ends[child] <= ends[state] for state, child in twin.edges())


def test_a_stratum_is_the_most_scoring_moves_that_are_left(backend):
    cycles = 0
    for seed in range(200):
        graph, twin = random_graph(seed, [0] * 6 + [2, -1])
        edges = list(twin.edges(data="weight"))
        if any(gain and networkx.has_path(twin, child, state) for state, child, gain in edges):
            with pytest.raises(ScoringCycle) as caught:
                stratify(suiting(backend, graph), backend)
            edge = graph.starts[state := caught.value.state] + caught.value.move
            assert graph.points[edge] and networkx.has_path(twin, graph.links[edge] // 2, state)
            cycles += 1
            continue
        most = [0] * len(twin)
        for state, child, gain in edges * len(twin):
            most[state] = max(most[state], most[child] + bool(gain))
        assert list(stratify(suiting(backend, graph), backend)) == most, seed
    assert 30 < cycles < 170


def test_dijkstra_finds_the_least_cost_and_then_the_fewest_moves():
    for seed in range(200):
        graph, twin = random_graph(seed, [0, 0, 1, 2, 7])
        twin.add_weighted_edges_from((goal, "end", 0) for goal in np.flatnonzero(graph.payoffs))
        twin.add_edge(0, "end", weight=3)  # an exit
        lengths = networkx.single_source_dijkstra_path_length(
            twin.reverse(), "end", weight=lambda *edge: 1 + 100 * least_weight(edge[2])
        )
        due = [divmod(lengths[s] - 1, 100) if s in lengths else (inf, 0) for s in list(twin)[:-1]]
        assert costs_to_goals(as_lists(graph), Budget(), exits={0: 3}) == due, seed
        costs = np.array([3] + [UNREACHED] * (len(due) - 1))
        backward = transposed(graph, Budget(), is_puzzle=True)
        moves = dijkstra(backward, costs, CompiledBackend(Budget()), 1 << 52)
        assert list(zip(np.where(costs < 0, inf, costs), moves, strict=True)) == due, seed


def test_a_puzzle_is_its_own_transpose_only_if_every_move_has_a_reverse():
    for seed in range(60):
        graph, twin = random_graph(seed, [1])
        twin.add_edges_from([(child, state) for state, child in twin.edges()][seed % 2 :])
        rows = [[2 * child + 1 for _, child in twin.edges(state)] for state in twin]
        graph = graph._replace(
            starts=np.array([0, *accumulate(map(len, rows))], np.uint32),
            links=np.array([link for row in rows for link in row], np.uint32),
            points=graph.points[:0],
        )
        is_undirected = all(twin.has_edge(child, state) for state, child in twin.edges())
        assert (transposed(graph, Budget(), is_puzzle=True) is graph) == is_undirected, seed


def least_weight(parallel_edges):
    return min(edge["weight"] for edge in parallel_edges.values())
