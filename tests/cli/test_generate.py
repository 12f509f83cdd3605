"""`ss generate`, and the random graphs behind it."""

from math import comb
from random import Random

import pytest

from games.graphs.random_graphs import random_connected_graph, random_cyclic_graph, random_graph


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


def test_graphs_are_connected_or_have_a_cycle_on_request():
    random = Random(1)
    for order in range(3, 12):
        for size in range((order + 1) // 2, comb(order, 2) + 1):
            if size >= order - 1:
                graph = random_connected_graph(order, size, random)
                assert (len(set(graph.edges)), len(graph.components())) == (size, 1)
            if order <= 2 * size - 3:
                graph = random_cyclic_graph(order, size, random)
                assert len(set(graph.edges)) == size > order - len(graph.components())
                assert all(graph.neighbours)
    assert len({random_connected_graph(4, 3, random) for _ in range(400)}) == 16  # Cayley


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edge-removal --vertices 6 --edges 4 --connected", "5 or more edges"),
        ("edge-removal --vertices 6 --edges 4 --cyclic", "5 or more edges"),
        ("edge-removal --vertices 6 --edges 5 --cyclic --connected", "as many edges"),
        ("sliding --grid 2x3 --length 22", "the most is 21"),
        ("sliding --grid 2x3 --value 1", "two players"),
        ("sliding --grid 2x3 --time-limit 0", "above 0"),
        ("boxes --size 1x1 --lines 5", "0 to 4 lines"),
    ],
)
def test_what_cannot_exist_is_refused(ss, line, cause):
    status, out, err = ss(f"generate {line}")
    assert (status, out) == (2, "") and cause in err


def test_each_of_many_files_has_the_wanted_value(ss, tmp_path):
    line = "generate edge-removal --vertices 6 --edges 7 --connected --value 4 --count 3 --seed 1"
    status, _, err = ss(line, "-o", tmp_path / "g.txt")
    assert (status, err) == (0, f"Wrote {tmp_path / 'g-1.txt'} to {tmp_path / 'g-3.txt'}.\n")
    for number in 1, 2, 3:
        assert ss("solve edge-removal --json", tmp_path / f"g-{number}.txt").json["value"] == 4


def test_isomorphic_graphs_count_as_one_and_running_out_is_said(ss, monkeypatch):
    monkeypatch.setattr("cli.verbs.generate.MOST_REPEATS", 50)
    status, out, err = ss("generate edge-removal --vertices 4 --edges 3 --count 3 --seed 1")
    assert (status, len(out.split("\n\n"))) == (3, 2) and "2 of 3" in err  # a path and a star


@pytest.mark.parametrize(("grid", "length"), [("2x3", 0), ("2x3", 21), ("4x4", 0), ("4x4", 13)])
def test_a_board_has_the_wanted_route_length(ss, grid, length):
    board = ss(f"generate sliding --grid {grid} --goal blank-last --seed 1 --length {length}").out
    assert ss("solve sliding - --goal blank-last --json", stdin=board).json["length"] == length
