"""Graphs by name, against networkx's."""

import networkx as nx
import pytest

from games.graphs import named_graph
from statespace import InputError

TWINS = {
    "complete:5": nx.complete_graph(5),
    "cycle:5": nx.cycle_graph(5),
    "path:5": nx.path_graph(5),
    "star:5": nx.star_graph(4),
    "wheel:5": nx.wheel_graph(6),
    "prism:5": nx.circular_ladder_graph(5),
    "friendship:3": nx.windmill_graph(3, 3),
    "hypercube:4": nx.hypercube_graph(4),
    "bipartite:2x3": nx.complete_bipartite_graph(2, 3),
    "grid:3x4": nx.grid_2d_graph(3, 4),
    "petersen": nx.petersen_graph(),
    "dodecahedron": nx.dodecahedral_graph(),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_name_gives_the_graph_that_it_means(name):
    graph, twin = named_graph(name), TWINS[name]
    assert (graph.order, len(graph.edges)) == (twin.order(), twin.size())
    assert nx.is_isomorphic(nx.Graph(graph.edges), twin)


@pytest.mark.parametrize("name", ["star:5", "wheel:5", "friendship:3"])
def test_the_hub_is_vertex_zero(name):
    graph = named_graph(name)
    assert graph.neighbours[0] == tuple(range(1, graph.order))


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 3), (3, 1), (3, 4)])
def test_every_box_has_four_sides_also_on_a_thin_board(rows, columns):
    graph = named_graph(f"boxes:{rows}x{columns}")
    assert [len(near) for near in graph.neighbours] == [4] * rows * columns
    assert sum(u == v for u, v in graph.edges) == 2 * (rows + columns)


@pytest.mark.parametrize(
    "name", ["blob:3", "cycle:2", "grid:3", "petersen:2", "hypercube:999999", "complete:50000"]
)
def test_malformed_and_enormous_names_are_refused(name):
    with pytest.raises(InputError, match=name):
        named_graph(name)
