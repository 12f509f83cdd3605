"""Every engine and representation against the definition, and against published values."""

import pytest
from helpers import (
    INPUTS,
    any_graphs,
    listing,
    pairs_of,
    reference_line,
    reference_move_values,
    reference_value,
    replay_line,
)
from hypothesis import example, given, settings
from hypothesis import strategies as st

from games import edge_removal
from games.edge_removal import ListState, MatrixState
from games.graphs import Graph, named_graph
from statespace import Budget, GameSolver, Source, solve

PUBLISHED = {
    # Aryan, Palmer, Skula, Woolbert and Zelinsky, arXiv 2407.15198
    "complete:5": 3,
    "complete:6": 4,
    "complete:7": -3,
    "wheel:7": -4,
    "friendship:4": 1,
    "prism:5": 6,
    "hypercube:3": -4,
    "petersen": 8,
    # David Wilson's Dots-and-Boxes analyses
    "boxes:3x3": -3,
}

both_representations = pytest.mark.parametrize("kind", [MatrixState, ListState])


def assert_solves(state, edges, engine, threads=1):
    solution = solve(state, engine=engine, budget=Budget(threads=threads), each_move=True)
    assert solution.engine.startswith(engine)
    assert solution.value == reference_value(edges)
    assert pairs_of(solution.line) == reference_line(edges)
    values = [((edge.u, edge.v), value) for edge, value in solution.move_values.items()]
    assert values == list(reference_move_values(edges).items())


@both_representations
@pytest.mark.parametrize(
    ("engine", "threads", "max_edges"),
    [("brute-force", 1, 6), ("minimax", 1, 9), ("native", 1, 10), ("native", 3, 10)],
)
def test_engines_agree_on_value_line_and_move_values(kind, engine, threads, max_edges):
    @given(any_graphs(max_edges=max_edges))
    @example(Graph(0, []))
    @example(Graph(1, [(0, 0)]))  # a loop frees one vertex, not two
    @example(Graph(2, [(0, 1), (0, 1)]))
    def check(graph):
        assert_solves(kind.of(graph), graph.edges, engine, threads)

    check()


@pytest.mark.parametrize("size", [64, 65, 70])
@settings(max_examples=15)
@given(data=st.data())
def test_edges_in_the_top_bit_and_the_second_word_count(size, data):
    board = Graph(12, [*named_graph("complete:12").edges, *[(11, 11)] * 4][-size:])
    bits = data.draw(st.sets(st.integers(0, size - 1), min_size=4, max_size=7)) | {63, size - 1}
    edges = tuple(board.edges[bit] for bit in sorted(bits))
    assert_solves(MatrixState.of(board, edges), edges, "native")


def test_parallel_edges_across_two_words_are_one_move():
    board = Graph(65, [*named_graph("path:64").edges, *[(63, 64)] * 3])
    late = ListState.of(board, board.edges[60:])
    found = listing(late, "native")
    assert found == listing(late, "breadth-first")
    assert len(found) == 2**3 * 4


@pytest.mark.parametrize(("name", "value"), PUBLISHED.items())
def test_published_values_hold_however_many_threads_share_the_table(name, value):
    start = edge_removal.start(graph=name)
    alone, shared = (solve(start, engine="native", budget=Budget(threads=n)) for n in (1, 3))
    assert alone.value == shared.value == value
    assert alone.line == shared.line
    assert replay_line(start.board.edges, pairs_of(shared.line)) == value


@pytest.mark.parametrize("representation", ["matrix", "list"])
def test_brute_force_neither_prunes_nor_remembers(representation):
    start = edge_removal.start(Source.read(INPUTS / "matrix.txt"), representation=representation)
    solution = solve(start, engine="brute-force", each_move=True)
    assert (solution.value, solution.visited) == (-2, 109_601)  # the sum of 8!/k!


@pytest.mark.parametrize("engine", ["minimax", "native"])
def test_a_solver_keeps_its_table_between_questions(engine):
    start = edge_removal.start(graph="complete:5")
    child = start.apply(next(start.moves()))
    warm, cold = Budget(threads=1), Budget(threads=1)
    solver = GameSolver(start, engine=engine, budget=warm)
    assert solver.value(start) == 3
    assert solver.value(child) == GameSolver(start, engine=engine, budget=cold).value(child) == -3
    assert warm.visited < cold.visited / 2


@given(any_graphs())
def test_conversion_loses_no_loop_or_parallel_edge(graph):
    matrix, lists = MatrixState.of(graph), ListState.of(graph)
    assert tuple(matrix.edges()) == tuple(lists.edges()) == graph.edges
    for move in matrix.moves():
        assert matrix.apply(move).to_lists() == lists.apply(move)
        assert lists.apply(move).to_matrix() == matrix.apply(move)


def test_each_representation_holds_what_its_name_says():
    graph = Graph(3, [(0, 1), (1, 0), (1, 2), (2, 2)])
    assert MatrixState.of(graph).rows == ((0, 2, 0), (2, 0, 1), (0, 1, 1))
    assert ListState.of(graph).rows == ((1, 1), (0, 0, 2), (1, 2))
