"""`ss generate`, and the random graphs behind it."""

from math import comb
from random import Random

import pytest

from games.graphs.random_graphs import random_graph


def test_every_possible_size_gives_a_simple_graph_with_no_isolated_vertex():
    random = Random(1)
    sizes = [(n, m) for n in range(2, 12) for m in range((n + 1) // 2, comb(n, 2) + 1)]
    for order, size in [*sizes, (40, 20), (49, 25), (50, 1225)] * 3:
        graph = random_graph(order, size, random)
        assert (graph.order, len(graph.edges), len(set(graph.edges))) == (order, size, size)
        assert all(u != v for u, v in graph.edges) and all(graph.neighbours)


def test_every_graph_can_come_out():
    random = Random(1)
    assert len({random_graph(4, 3, random) for _ in range(400)}) == 16  # 12 paths and 4 stars


def test_a_seed_repeats_a_graph_that_solve_reads(ss, tmp_path):
    line = "generate edge-removal --vertices 8 --edges 4 --seed"
    text = ss(line, 1).out
    assert text == ss(line, 1).out != ss(line, 2).out
    assert text.startswith("8\n") and text.count("1") == 8
    ss(line, 1, "-o", tmp_path / "graph.txt")
    assert (tmp_path / "graph.txt").read_text() == text
    assert ss("solve edge-removal - --json", stdin=text).json["value"] == 8


@pytest.mark.parametrize(
    ("vertices", "edges", "cause"),
    [
        (9, 4, "5 or more edges"),
        (4, -1, "2 or more edges"),
        (4, 7, "6 or fewer edges"),
        (1, 0, "at least 2 vertices"),
        (51, 60, "--max-vertices"),
    ],
)
def test_a_refusal_says_why(ss, vertices, edges, cause):
    status, out, err = ss(f"generate edge-removal --vertices {vertices} --edges {edges}")
    assert (status, out) == (2, "") and cause in err


def test_the_limit_can_be_raised(ss):
    out = ss("generate edge-removal --vertices 60 --edges 30 --max-vertices 60").out
    assert len(out.splitlines()) == 61


@pytest.mark.parametrize("seed", range(6))
def test_a_board_is_solvable(ss, seed):
    board = ss("generate sliding --grid 2x3 --seed", seed).out
    assert ss("solve sliding - --json", stdin=board).json["solvable"]
