"""When a stronger method does not fit the limits, a weaker one still answers."""

from random import Random

import pytest

from games import sliding
from games.sliding.pattern_databases import ladder
from statespace import Budget, PuzzleSolver, Stopped, listening, solve

HARD = sliding.start(grid="3x3").shuffled(Random(5))


@pytest.fixture
def failing_builds(monkeypatch, tmp_path):
    """Tables are wanted at once, and each build stops for the last reason in the list."""
    reasons, builds = [], []

    def build(*_):
        builds.append(reasons[-1])
        raise Stopped(reasons[-1], "a limit was reached")

    monkeypatch.setattr(ladder, "load_table", lambda name: None)
    monkeypatch.setattr(ladder, "_kept", {})
    monkeypatch.setattr(ladder, "_beyond_limits", set())
    monkeypatch.setattr(ladder, "VISITS_PER_ENTRY", 0.0005)
    monkeypatch.setattr(ladder.building, "build", build)
    return reasons, builds


def test_tables_that_do_not_fit_in_memory_are_done_without(failing_builds):
    reasons, builds = failing_builds
    reasons.append("memory")
    assert solve(HARD, engine="native-idastar").length == solve(HARD).length
    assert builds == ["memory"]


def test_a_build_that_ran_out_of_time_is_not_begun_again(failing_builds):
    reasons, builds = failing_builds
    reasons.append("time")
    solver, notes = PuzzleSolver(HARD, engine="native-idastar", budget=Budget(seconds=500)), []
    with listening(notes.append):
        assert solver.solve(HARD).stopped.reason == "time"
        assert solver.value(HARD) == solve(HARD).length
    assert builds == ["time"]
    assert "were not built" in notes[-1]


def test_idastar_takes_over_when_a_search_from_both_ends_is_out_of_memory(monkeypatch):
    def greedy(*_):
        raise Stopped("memory", "the memory limit was reached")
        yield

    wanted = solve(HARD, engine="breadth-first").length
    monkeypatch.setattr("statespace.native.bidirectional.route_from_both_ends", greedy)
    route = solve(HARD, engine="native")
    assert (route.length, route.engine) == (wanted, "native-idastar")


def test_quick_is_not_advised_where_it_would_be_refused(ss):
    board = str(sliding.start(graph="wheel:30").shuffled(Random(1)))
    run = ss("solve sliding --graph wheel:30 --engine astar --time-limit 0.05 --start", board)
    assert (run.status, "--quick" in run.out + run.err) == (3, False)
