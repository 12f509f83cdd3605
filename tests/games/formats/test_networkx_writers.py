"""Whatever networkx writes comes back as the same graph, or is refused by its format's name."""

import json
from collections import Counter
from functools import partial
from string import ascii_lowercase

import networkx
import pytest
from helpers import graphs
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from games.graphs import read_graph
from statespace import InputError, Source


def saved(convert):
    return lambda graph, path: path.write_text(convert(graph), "utf-8")


def as_json(convert):
    return saved(lambda graph: json.dumps(convert(graph), indent=len(graph) % 2 or None))


WRITERS = {name: getattr(networkx, name) for name in dir(networkx) if name.startswith("write_")} | {
    "write_latex": saved(networkx.to_latex),
    "write_network_text": saved(lambda g: "\n".join(networkx.generate_network_text(g)) + "\n"),
    "write_edgelist without data": partial(networkx.write_edgelist, data=False),
    "write_edgelist with commas": partial(networkx.write_edgelist, delimiter=","),
    "write_adjlist with commas": partial(networkx.write_adjlist, delimiter=","),
    "write_graph6 without header": partial(networkx.write_graph6, header=False),
    "write_sparse6 without header": partial(networkx.write_sparse6, header=False),
    "write_dot": networkx.nx_agraph.write_dot,
    "to_numpy_array": saved(lambda graph: str(networkx.to_numpy_array(graph).tolist())),
    "to_dict_of_lists": saved(lambda graph: repr(networkx.to_dict_of_lists(graph))),
    "to_dict_of_dicts": as_json(networkx.to_dict_of_dicts),
    "node_link_data": as_json(partial(networkx.node_link_data, edges="edges")),
    "adjacency_data": as_json(networkx.adjacency_data),
    "cytoscape_data": as_json(networkx.cytoscape_data),
}
REFUSALS = {
    "write_latex": "LaTeX",
    "write_multiline_adjlist": "multiline adjacency list",
    "write_network_text": "network text",
    "node_link_data": "node-link JSON",
    "adjacency_data": "node-link JSON",
    "cytoscape_data": "node-link JSON",
}
SPELLINGS = [int, lambda v: v + 1, ascii_lowercase.__getitem__, "room_{}".format]


def shape(vertices, edges):
    return set(map(str, vertices)), Counter(frozenset(map(str, edge)) for edge in edges)


def written(writer, graph, spell, kind, folder):
    """The file, which has no extension to help, and the graph that it holds."""
    theirs = networkx.empty_graph(graph.order, kind)
    theirs.add_edges_from(graph.edges)
    if "6" not in writer and "numpy" not in writer:  # these keep no names
        theirs = networkx.relabel_nodes(theirs, spell)
    if "edgelist" in writer:  # it keeps no isolated vertices
        assume(graph.edges)
        theirs.remove_nodes_from(list(networkx.isolates(theirs)))
    WRITERS[writer](theirs, folder / "graph")
    return Source.read(folder / "graph"), shape(theirs, theirs.edges())


def read(source, **options):
    graph = read_graph(source, **options)
    return shape(graph.names, ((graph.names[u], graph.names[v]) for u, v in graph.edges))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("written")


@pytest.mark.parametrize("writer", WRITERS)
@given(graph=graphs(max_order=12, max_edges=14, multi=False), spell=st.sampled_from(SPELLINGS))
@settings(max_examples=25)
def test_a_graph_is_read_back_or_refused_by_name(folder, writer, graph, spell):
    source, expected = written(writer, graph, spell, networkx.Graph, folder)
    if writer in REFUSALS:
        with pytest.raises(InputError, match=REFUSALS[writer]):
            read(source)
    else:
        assert read(source) == expected


@pytest.mark.parametrize(
    "format", ["adjlist", "dot", "edgelist", "gexf", "gml", "graphml", "pajek", "sparse6"]
)
@given(graph=graphs(), spell=st.sampled_from(SPELLINGS))
@settings(max_examples=15)
def test_loops_and_parallel_edges_are_kept(folder, format, graph, spell):
    assume(any(u != v for u, v in graph.edges))
    source, expected = written(f"write_{format}", graph, spell, networkx.MultiGraph, folder)
    assert read(source, multigraph=True) == expected


@pytest.mark.parametrize("encode", [networkx.to_graph6_bytes, networkx.to_sparse6_bytes])
def test_an_order_above_62_takes_more_characters(encode):
    theirs = networkx.gnm_random_graph(70, 90, seed=1)
    assert read(Source(encode(theirs).decode()), max_vertices=70) == shape(theirs, theirs.edges)
