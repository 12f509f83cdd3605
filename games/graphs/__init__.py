"""Graphs to play on: the `Graph` type, named graphs and file readers."""

from games.graphs.graph import Graph
from games.graphs.named import named_graph
from games.graphs.reading import Format, read_graph

__all__ = ["Format", "Graph", "named_graph", "read_graph"]
