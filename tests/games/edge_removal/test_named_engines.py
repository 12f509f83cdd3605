"""The compiled brute force and the sweep, against the plain brute force."""

from random import Random

import pytest

from games import edge_removal
from games.edge_removal.brute_force import engine
from games.graphs import Graph
from statespace import Budget, solve


def multigraphs(count):
    random = Random(1)
    for _ in range(count):
        order, size = random.randint(1, 7), random.randint(0, 6)
        yield Graph(order, [random.choices(range(order), k=2) for _ in range(size)])


@pytest.mark.parametrize("compiled_edges", [2, engine.MOST_EDGES])
@pytest.mark.parametrize("form", ["matrix", "list"])
def test_compiled_brute_force_visits_and_finds_what_python_does(monkeypatch, form, compiled_edges):
    monkeypatch.setattr(engine, "MOST_EDGES", compiled_edges)
    for graph in multigraphs(40):
        start = edge_removal.start(graph, representation=form)
        plain, fast = (
            solve(start, engine=name, each_move=True)
            for name in ("brute-force", "native-brute-force")
        )
        assert fast.engine == "native-brute-force"
        for part in "value", "line", "move_values", "visited":
            assert getattr(fast, part) == getattr(plain, part), (graph, part)


def test_the_sweep_can_be_named():
    for graph in multigraphs(40):
        start = edge_removal.start(graph)
        plain, swept = solve(start, engine="minimax"), solve(start, engine="native-sweep")
        assert (swept.engine, swept.value, swept.line) == ("native-sweep", plain.value, plain.line)


@pytest.mark.parametrize(
    ("name", "graph", "reason"),
    [
        ("native-brute-force", "complete:7", "time"),
        ("native-brute-force", "complete:50", "size"),
        ("native-sweep", "complete:10", "size"),
    ],
)
def test_a_hopeless_search_stops(name, graph, reason):
    found = solve(edge_removal.start(graph=graph), engine=name, budget=Budget(seconds=0.3))
    assert (found.value, found.stopped.reason) == (None, reason)
