"""The canonical form merges isomorphic graphs, and no others."""

from random import Random

import networkx
import pytest

from games.graphs import Graph, named_graph
from games.graphs.canonical import canonical_form


def renumbered(graph, random):
    number = random.sample(range(graph.order), graph.order)
    return Graph(graph.order, [(number[u], number[v]) for u, v in graph.edges])


def test_all_graphs_on_seven_vertices_have_one_form_each():
    random = Random(1)
    graphs = [Graph(7, graph.edges) for graph in networkx.graph_atlas_g() if len(graph) == 7]
    forms = list(map(canonical_form, graphs))
    assert len(set(forms)) == 1044
    assert forms == [canonical_form(renumbered(graph, random)) for graph in graphs]


def test_loops_and_parallel_edges_count():
    random, seen = Random(2), {}
    for _ in range(300):
        graph = Graph(4, [(random.randrange(4), random.randrange(4)) for _ in range(5)])
        assert canonical_form(graph) == canonical_form(renumbered(graph, random))
        twin = seen.setdefault(canonical_form(graph), graph)
        assert networkx.is_isomorphic(*(networkx.MultiGraph(g.edges) for g in (graph, twin)))


def test_regular_graphs_which_colours_cannot_tell_apart():
    random = Random(3)
    cubic = [Graph(10, networkx.random_regular_graph(3, 10, seed).edges) for seed in range(60)]
    cubic += map(named_graph, ["petersen", "prism:5", "friendship:12", "hypercube:5"])
    for graph in cubic:
        assert canonical_form(graph) == canonical_form(renumbered(graph, random))
    assert canonical_form(named_graph("petersen")) != canonical_form(named_graph("prism:5"))


@pytest.mark.parametrize(("order", "count"), [(3, 4), (4, 11), (5, 34), (6, 156)])  # OEIS A000088
def test_enumerating_up_to_symmetry_counts_graphs(ss, order, count):
    line = f"enumerate edge-removal --graph complete:{order} --up-to-symmetry --count --json"
    assert ss(line).json["states"] == count
