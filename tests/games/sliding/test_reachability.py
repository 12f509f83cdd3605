"""Wilson's theorem against search, on every connected graph of 2 to 7 vertices."""

from collections import Counter
from itertools import permutations
from math import factorial
from random import Random

import networkx
import pytest

import statespace
from games import sliding
from games.graphs import Graph, named_graph
from games.sliding import Board
from games.sliding.frame import Playfield

ATLAS = [
    Graph(len(graph), graph.edges)
    for graph in networkx.graph_atlas_g()
    if len(graph) > 1 and networkx.is_connected(graph)
]
THETA = Graph(7, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 5), (0, 6), (3, 6)])


def component(graph, start):
    reached, queue = {start}, [start]
    for labels in queue:
        blank = labels.index(0)
        for vertex in graph.neighbours[blank]:
            child = list(labels)
            child[blank], child[vertex] = child[vertex], 0
            if (child := tuple(child)) not in reached:
                reached.add(child)
                queue.append(child)
    return reached


def test_counts_and_pairs_agree_with_search_on_all_small_graphs():
    assert len(ATLAS) == 995
    random = Random(1)
    for graph in ATLAS:
        goal = tuple(random.sample(range(graph.order), graph.order))
        frame, reached = Playfield(graph, goal), component(graph, goal)
        assert Board(goal, frame).reachable() == len(reached), graph
        anywhere = [tuple(random.sample(goal, len(goal))) for _ in range(12)]
        for labels in anywhere + random.choices(list(reached), k=6):
            assert (Board(labels, frame).obstacle() is None) == (labels in reached), (graph, labels)
        assert Board(goal, frame).shuffled(random).labels in reached


def test_the_exceptional_graph_on_every_labelling():
    goal = (3, 1, 0, 2, 4, 5, 6)
    frame = Playfield(THETA, goal)
    allowed = {p for p in permutations(goal) if Board(p, frame).obstacle() is None}
    assert allowed == component(THETA, goal)
    assert len(allowed) == 840


def test_shuffles_are_even_handed():
    goal, random = sliding.start(graph="friendship:2"), Random(2)
    counts = Counter(goal.shuffled(random) for _ in range(3800))
    assert len(counts) == 19
    assert max(counts.values()) < 1.5 * min(counts.values())


@pytest.mark.parametrize(
    ("name", "components"),
    [("grid:10x10", 2), ("cycle:12", factorial(10)), ("petersen", 1), ("path:50", factorial(49))],
)
def test_components_of_graphs_too_large_to_search(ss, name, components):
    answer = ss(f"enumerate sliding --graph {name} --components --json").json
    assert answer["components"] == components
    assert answer["states"] * components == factorial(named_graph(name).order)


@pytest.mark.parametrize(
    ("graph", "labels", "word"),
    [
        ("grid:10x10", [0, 2, 1, *range(3, 100)], "parity"),
        ("cycle:5", [0, 2, 1, 3, 4], "cycle"),
        ("star:4", [0, 2, 1, 3], "cut vertex"),
    ],
)
def test_unreachable_comes_with_its_reason(graph, labels, word):
    route = statespace.solve(sliding.start(graph=graph, start=" ".join(map(str, labels))))
    assert (route.solvable, route.visited) == (False, 0)
    assert word in route.reason


def test_enumerate_says_what_share_it_reached(ss):
    assert "12 states of the 24 labellings" in ss("enumerate sliding --grid 2x2").out


def test_an_endless_listing_is_refused_unless_it_is_limited(ss):
    refused = ss("enumerate sliding --grid 50x50")
    assert (refused.status, refused.out) == (3, "")
    assert "--max-depth" in refused.err
    assert ss("enumerate sliding --grid 4x4 --max-depth 2 --json").json["layers"] == [1, 2, 4]
