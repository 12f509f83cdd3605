"""Limits, progress and Ctrl-C. Whatever a stopped search reports must be true."""

import json
import os
import re
import select
import signal
from time import monotonic

import pytest
from helpers import FIFTEEN_LAYERS, PATIENCE, any_graphs, reference_move_values, reference_value
from hypothesis import given
from hypothesis import strategies as st

from games import edge_removal, sliding
from games.edge_removal import MatrixState
from statespace import Budget, GameSolver, Stopped, enumerate_states, solve

HARD_GRAPH = "boxes:4x5"  # a draw (Barker and Korf, AAAI 2012), with 20 points at stake
HARD_BOARD = "15 10 8 12/11 14 9 13/2 6 5 1/3 7 4 0"  # 80 moves: hard even with tables in the cache

game_engines = pytest.mark.parametrize("engine", ["brute-force", "minimax", "native"])
layer_engines = pytest.mark.parametrize("engine", ["breadth-first", "native"])


class Fuse(Budget):
    """A budget that stops a search once, at a chosen tick."""

    def __init__(self, ticks):
        super().__init__(seconds=PATIENCE, threads=1)
        self.ticks = ticks

    def tick(self, visits=1):
        super().tick(visits)
        self.ticks -= 1
        if self.ticks == 0:
            raise Stopped("time", "the fuse has blown")


def assert_whole_layers(layers):
    assert len(layers) > 1
    assert tuple(layers) == FIFTEEN_LAYERS[: len(layers)]


@pytest.mark.parametrize(("engine", "most_ticks"), [("minimax", 300), ("native", 20)])
@given(graph=any_graphs(), data=st.data())
def test_a_search_cut_anywhere_is_sound_and_can_be_resumed(engine, most_ticks, graph, data):
    start, value = MatrixState.of(graph), reference_value(graph.edges)
    solver = GameSolver(start, engine=engine, budget=Fuse(data.draw(st.integers(1, most_ticks))))
    partial = solver.solve(start, each_move=True)
    assert partial.lower <= value <= partial.upper
    for edge, worth in partial.move_values.items():
        assert worth in (None, reference_move_values(graph.edges)[edge.u, edge.v])
    if partial.stopped:
        assert solver.solve(start).value == value


@game_engines
def test_a_game_out_of_time_reports_bounds_and_no_value(engine):
    solution = solve(
        edge_removal.start(graph=HARD_GRAPH), engine=engine, budget=Budget(seconds=0.2)
    )
    assert (solution.stopped.reason, solution.value, solution.line) == ("time", None, None)
    if engine != "brute-force":
        assert -20 <= solution.lower <= 0 <= solution.upper <= 20


def test_asking_for_a_bare_value_raises_at_a_limit():
    start = edge_removal.start(graph=HARD_GRAPH)
    with pytest.raises(Stopped, match="time limit"):
        GameSolver(start, engine="minimax", budget=Budget(seconds=0.01)).value(start)


@layer_engines
def test_a_puzzle_out_of_time_is_not_called_unsolvable(engine):
    route = solve(sliding.start(start=HARD_BOARD), engine=engine, budget=Budget(seconds=0.3))
    assert (route.stopped.reason, route.solvable, route.optimal) == ("time", None, False)
    assert 1 <= route.lower <= 80


@layer_engines
def test_a_count_out_of_time_keeps_only_whole_layers(engine):
    result = enumerate_states(sliding.start(grid="4x4"), engine=engine, budget=Budget(seconds=0.3))
    assert (result.stopped.reason, result.complete) == ("time", False)
    assert_whole_layers(result.layers)


@pytest.mark.parametrize(("engine", "limit"), [("breadth-first", "50M"), ("native", "400M")])
def test_a_count_out_of_memory_keeps_only_whole_layers(ss_process, engine, limit):
    run = ss_process(
        f"enumerate sliding --grid 4x4 --count --max-depth 80 --json --engine {engine}",
        *("--memory", limit),
    )
    assert (run.status, run.json["stopped"], run.json["complete"]) == (3, "memory", False)
    assert "--memory" in run.err
    assert_whole_layers(run.json["layers"])


@pytest.mark.parametrize("engine", ["minimax", "native"])
def test_minimax_heeds_the_memory_limit(engine):
    budget = Budget(memory=1 << 20, seconds=PATIENCE)
    solution = solve(edge_removal.start(graph=HARD_GRAPH), engine=engine, budget=budget)
    assert (solution.stopped.reason, solution.value) == ("memory", None)


@game_engines
def test_progress_is_reported_while_the_search_runs(engine):
    counts = set()

    def watch(budget):
        counts.add(budget.visited)
        if len(counts) == 4:
            raise KeyboardInterrupt

    budget = Budget(progress=watch, seconds=PATIENCE)
    with pytest.raises(KeyboardInterrupt):  # the library leaves Ctrl-C alone unless asked
        solve(edge_removal.start(graph=HARD_GRAPH), engine=engine, budget=budget)


@pytest.fixture
def interrupted(spawn):
    """Run a command on a terminal, and press Ctrl-C once its progress bar shows a search."""
    screen, terminal = os.openpty()

    def call(line):
        process = spawn(line, "--json", stderr=terminal, env={"TERM": "xterm", "COLUMNS": "100"})
        shown, deadline = b"", monotonic() + PATIENCE
        while not re.search(rb"(Searching|Depth [1-9])[^\r]* [1-9][\d,]* visited", shown):
            assert process.poll() is None and monotonic() < deadline, shown
            if select.select([screen], [], [], 0.1)[0]:
                shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=PATIENCE)[0])
        assert (process.returncode, answer["stopped"]) == (130, "interrupt")
        return answer

    yield call
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("engine", ["minimax", "native"])
def test_ctrl_c_still_prints_the_bounds(interrupted, engine):
    answer = interrupted(f"solve edge-removal --graph {HARD_GRAPH} --engine {engine}")
    assert (answer["value"], answer["winner"], answer["exact"]) == (None, None, False)
    assert answer["lower"] <= 0 <= answer["upper"]


@layer_engines
def test_ctrl_c_still_prints_the_layers(interrupted, engine):
    answer = interrupted(f"enumerate sliding --grid 4x4 --count --max-depth 80 --engine {engine}")
    assert_whole_layers(answer["layers"])
