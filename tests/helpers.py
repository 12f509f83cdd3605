"""Random graphs, and reference solvers that share no code with the package."""

import json
from functools import cache
from itertools import combinations, combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

from games.graphs import Graph
from statespace import enumerate_states

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"
PATIENCE = 120  # seconds before something counts as hung; never a speed target

# States at each distance in the 15-puzzle, from a corner (Korf and Schultze, AAAI 2005).
FIFTEEN_LAYERS = (
    *(1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821, 60842, 119000),
    *(231844, 447342, 859744, 1637383, 3098270, 5802411, 10783780, 19826318),
)


class Outcome(NamedTuple):
    """How a command ended."""

    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out.count("\n") == 1, self
        return json.loads(self.out)


def listing(start, engine, **options):
    """Each state with its distance, in the order that an engine finds them."""
    found = []
    enumerate_states(start, engine=engine, visit=lambda *entry: found.append(entry), **options)
    return found


# Strategies


@st.composite
def graphs(draw, max_order=7, max_edges=9, multi=True):
    """Any graph, connected or not; with `multi`, loops and parallel edges too."""
    order = draw(st.integers(2, max_order))
    pairs = list((combinations_with_replacement if multi else combinations)(range(order), 2))
    size = draw(st.sampled_from(range(max_edges, -1, -1)))
    if multi:
        return Graph(order, [draw(st.sampled_from(pairs)) for _ in range(size)])
    return Graph(order, draw(st.permutations(pairs))[:size])


def any_graphs(**sizes):
    return graphs(multi=False, **sizes) | graphs(multi=True, **sizes)


@st.composite
def connected_graphs(draw, max_order=6):
    """A random tree, and some more edges."""
    order = draw(st.integers(2, max_order))
    tree = {(draw(st.integers(0, v - 1)), v) for v in range(1, order)}
    more = draw(st.sets(st.sampled_from(list(combinations(range(order), 2)))))
    return Graph(order, tree | more)


# Edge removal, on sorted tuples of pairs


def cut(edges, edge):
    """The points for removing an edge, and the edges that are left."""
    at = edges.index(edge)
    rest = edges[:at] + edges[at + 1 :]
    return len(set(edge).difference(*rest)), rest


def reference_move_values(edges):
    values = {}
    for edge in edges:
        points, rest = cut(edges, edge)
        values[edge] = points + reference_value(rest) if points else -reference_value(rest)
    return values


@cache
def reference_value(edges):
    return max(reference_move_values(edges).values(), default=0)


def reference_line(edges):
    """The (player, edge, points) of each move, when ties go to the first edge."""
    line, player = [], 0
    while edges:
        values = reference_move_values(edges)
        edge = max(values, key=values.get)
        points, edges = cut(edges, edge)
        line.append((player, edge, points))
        player = player if points else 1 - player
    return line


def pairs_of(line):
    """A solution's line in the form of `reference_line`."""
    return [(player, (edge.u, edge.v), points) for player, edge, points in line]


def replay_line(edges, line):
    """Check a whole line against the rules, and return the first player's margin."""
    mover, totals = 0, [0, 0]
    for player, edge, claimed in line:
        points, edges = cut(edges, edge)
        assert (player, claimed) == (mover, points)
        totals[mover] += points
        mover = mover if points else 1 - mover
    assert not edges
    return totals[0] - totals[1]


# Sliding, on tuples of labels


def slides(graph, labels):
    """Each label that can slide, and the labels after it has."""
    sliders = [labels[u] + labels[v] for u, v in graph.edges if 0 in (labels[u], labels[v])]
    return {s: tuple({0: s, s: 0}.get(label, label) for label in labels) for s in sliders}


def reference_distances(graph, labels):
    """The distance to every labelling that can be reached."""
    distances, queue = {labels: 0}, [labels]
    for parent in queue:
        for child in slides(graph, parent).values():
            if child not in distances:
                distances[child] = distances[parent] + 1
                queue.append(child)
    return distances


def replay_route(graph, labels, moves):
    """The labels after these moves. An illegal one raises `KeyError`."""
    for move in moves:
        labels = slides(graph, labels)[int(move)]
    return labels
