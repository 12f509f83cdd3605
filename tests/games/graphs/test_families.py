"""Unions and ranges in the names of graphs."""

from itertools import combinations
from math import dist

import pytest

from games.graphs import Graph, named_graph
from games.graphs.layout import layout
from games.graphs.ranges import members
from statespace import InputError


@pytest.mark.parametrize(
    "name", ["path:2+path:2+cycle:3", "2xpath:2 + cycle:3", "2*PATH:2+cycle:3"]
)
def test_a_union_is_numbered_from_left_to_right(name):
    assert named_graph(name) == Graph(7, [(0, 1), (2, 3), (4, 5), (4, 6), (5, 6)])


def test_the_parts_of_a_union_are_drawn_apart():
    graph = named_graph("3xwheel:4+path:1+2xcycle:3")
    places = layout(graph)
    for one, other in combinations(graph.components(), 2):
        assert min(dist(places[u], places[v]) for u in one for v in other) > 0.99


def test_every_range_is_filled_in():
    names = [name for name, _ in members({"graph": "grid:1..2x3..4"}, "graph")]
    assert names == ["grid:1x3", "grid:1x4", "grid:2x3", "grid:2x4"]
    assert members({"graph": "grid:1x3"}, "graph") == members({}, "graph") == []


@pytest.mark.parametrize("name", ["wheel:5..3", "grid:1..999x1..999", f"path:1..{10**17}"])
def test_an_empty_or_vast_family_is_refused(name):
    with pytest.raises(InputError, match=r"low to high|limit"):
        members({"graph": name}, "graph")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hypercube:40", "edges"),
        (f"complete:{10**12}", "edges"),
        (f"bipartite:1x{10**12}", "edges"),
        (f"{10**12}xpath:2", "edges"),
        ("wheel:3..5", "family"),
        ("cycle:3+", "no graph is named"),
    ],
)
def test_a_name_that_cannot_be_built_is_refused_at_once(name, cause):
    with pytest.raises(InputError, match=cause):
        named_graph(name, max_vertices=10**15)
