"""Starting a game from what a Python session has at hand."""

import networkx as nx
import numpy as np
import pytest

from games import edge_removal, sliding
from games.edge_removal import Edge, ListState
from games.graphs import Graph
from statespace import InputError, Source, listening, solve

EDGES = [(0, 1), (0, 2), (1, 2), (2, 3)]
NETWORK = nx.Graph(EDGES)
MATRIX = nx.to_numpy_array(NETWORK)


@pytest.mark.parametrize(
    "given",
    [
        Graph(4, EDGES),
        NETWORK,
        NETWORK.to_directed(),
        NETWORK.edges,
        EDGES,
        set(EDGES),
        np.array(EDGES),
        np.array(EDGES, float),
        MATRIX,
        MATRIX.astype(bool),
        MATRIX.tolist(),
    ],
    ids=lambda given: type(given).__name__,
)
def test_every_form_gives_the_same_graph(given):
    assert edge_removal.start(given).board == Graph(4, EDGES)
    assert edge_removal.start(graph=given).board == Graph(4, EDGES)
    assert sliding.start(graph=given).frame.graph == Graph(4, EDGES)


def test_a_string_is_a_name_or_a_path(tmp_path):
    (path := tmp_path / "g.txt").write_text("0 1\n0 2\n1 2\n2 3\n")
    assert edge_removal.start(path).board == edge_removal.start(str(path)).board == Graph(4, EDGES)
    assert edge_removal.start("path:3") == edge_removal.start(Source("path:3\n"))


def test_two_rows_of_two_are_read_in_the_way_that_makes_sense():
    assert str(edge_removal.start([[0, 1], [1, 0]])) == "(0,1)"
    assert str(edge_removal.start([[0, 1], [1, 2]])) == "(0,1) (1,2)"


def test_networkx_keeps_its_names_isolated_vertices_and_parallel_edges():
    network = nx.MultiGraph([("b", "a"), ("a", "b"), ("a", "b")])
    network.add_node("c")
    assert edge_removal.start(network, multigraph=True).board == Graph(3, [(0, 1)] * 3, "abc")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (7, "a graph is"),
        ([(0, 1, 5), (1, 2, 3)], "pairs"),
        ([(0, 0)], "loop"),
        ([[0, 1, 0], [0, 0, 1], [1, 1, 0]], "the matrix"),
        (nx.path_graph(51), "limit of 50"),
        (nx.Graph([(1, "1")]), "same name"),
    ],
)
def test_what_is_no_graph_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        edge_removal.start(given)


@pytest.mark.parametrize("form", ["matrix", "list"])
def test_a_pair_means_the_move_that_prints_so(form):
    start = edge_removal.start([(1, 2), (2, 3), (3, 4)], representation=form)
    for move in (1, 2), (2, 1), ("1", "2"), Edge(1, 2), Edge(2, 1):
        assert (str(start.apply(move)), start.score(move)) == ("(2,3) (3,4)", (1, True))
    assert Edge(4, 3) in start.moves() and Edge(0, 1) not in start.moves()
    assert solve(start, each_move=True).move_values[Edge(2, 3)] == -4
    for move, cause in ((0, 1), "no vertex 0"), ((1, 3), "no such edge"):
        with pytest.raises(ValueError, match=cause):
            start.apply(move)


def test_a_vast_matrix_is_never_built():
    with listening((notes := []).append):
        start = edge_removal.start(graph="path:10000", max_vertices=10_000)
    assert isinstance(start, ListState) and "held in lists" in notes[0]
