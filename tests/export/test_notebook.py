"""What a notebook shows: results, progress and warnings."""

import logging
import pickle
import runpy
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest
from helpers import PATIENCE
from nbclient import NotebookClient

import statespace
from games import edge_removal, sliding
from statespace import Budget, build_tablebase, check, enumerate_states, solve, state_graph

NOTEBOOK = Path(__file__).parents[2] / "docs/examples/notebook.ipynb"
MARKUP = '"><script>$x$ & co'


class Shown(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.text, self.boards, self.tags = "", [], set()
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.boards += [value for name, value in attributes if name == "alt"]

    def handle_data(self, text):
        self.text += text


class Stairs(NamedTuple):
    left: int

    def moves(self):
        return [MARKUP] * (self.left > 0)

    def apply(self, move):
        return type(self)(self.left - 1)

    def solved(self):
        return self.left == 0

    def __str__(self):
        return f"{self.left}{MARKUP}"


class Race(Stairs):
    def score(self, move):
        return 1, False


def test_the_example_runs_in_a_real_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook, messages = nbformat.read(NOTEBOOK, as_version=4), []
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)

    class Client(NotebookClient):
        def process_message(self, message, *rest):
            messages.append(str(message["content"]))
            return super().process_message(message, *rest)

    Client(notebook, timeout=PATIENCE, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [str([output.get("data") for output in cell.outputs]) for cell in cells]
    wanted = ["takes 15 moves", "72 states", "<svg", "No faults", "wins by 4", "-4", "Not solved"]
    assert [text for text, cell in zip(wanted, shown, strict=True) if text not in cell] == []
    assert any("<progress" in message for message in messages)
    assert not any("<progress" in cell for cell in shown)  # it has been taken away again


@pytest.mark.parametrize(
    ("ask", "verdict"),
    [
        (lambda _: solve(Stairs(2)), "The shortest route takes 2 moves."),
        (lambda _: solve(Race(3), each_move=True), "Abe (the first player) wins by 1 point."),
        (lambda _: enumerate_states(Stairs(2)), "3 states; the farthest is 2 moves"),
        (lambda _: solve(Stairs(2), each_move=True, list_routes=2), "The shortest route takes 2"),
        (lambda _: check(Stairs(2), invariant=lambda state: state.left > 0), "1 fault:"),
        (lambda path: build_tablebase(Stairs(2), path), "3 states: 3 won"),
    ],
)
def test_a_result_shows_its_verdict_and_users_text_stays_text(ask, verdict, tmp_path):
    shown = Shown(ask(tmp_path / "a.tb"))
    assert shown.text.startswith(verdict)
    assert shown.boards and all(board.endswith(MARKUP) for board in shown.boards)
    assert "script" not in shown.tags


def test_a_long_line_shows_the_boards_at_its_ends_and_the_moves_between():
    shown = Shown(solve(Stairs(100)))
    assert [int(board.removesuffix(MARKUP)) for board in shown.boards] == [
        *range(100, 85, -1),
        *range(14, -1, -1),
    ]
    assert shown.text.count(MARKUP) == 100


def test_results_without_an_answer_show_why():
    assert "Unreachable" in Shown(solve(sliding.start(start="0 2/1 3"))).text
    stopped = Shown(enumerate_states(Stairs(5), budget=Budget(seconds=0))).text
    assert "Stopped: the time limit" in stopped
    assert "is a class" in Shown(check(Stairs)).text


def test_a_repr_is_short_and_begins_with_the_answer():
    for result, opening in [
        (solve(Stairs(500)), "Route(length=500, "),
        (solve(Race(101)), "Solution(value=1, "),
        (enumerate_states(Stairs(500)), "Enumeration(states=501, "),
        (state_graph(Stairs(500)), "<StateGraph: 501 states"),
    ]:
        assert repr(result).startswith(opening) and len(repr(result)) < 800


def test_a_solution_is_pickled_without_the_state_that_it_draws_from():
    solution = solve(edge_removal.start(graph="path:3").packed())
    copy = pickle.loads(pickle.dumps(solution))
    assert copy == solution and "value=3" in Shown(copy).text


def test_staying_in_python_is_a_warning_unless_someone_listens(caplog, monkeypatch):
    monkeypatch.setattr("statespace.solvers.plan.translation.find_spec", lambda _: None)
    monkeypatch.setattr("statespace.solvers.plan.rows.PLAIN_SECONDS", 0)
    with caplog.at_level(logging.INFO, "statespace"):
        with statespace.listening((heard := []).append):
            enumerate_states(Stairs(9))
        assert not caplog.records
        enumerate_states(Stairs(9))
        statespace.note("100% routine")
    assert [(r.levelname, r.message) for r in caplog.records] == [
        ("WARNING", heard[0]),
        ("INFO", "100% routine"),
    ]
    assert heard[0].endswith("Carrying on in Python.")


def test_a_grundy_value_and_a_suggested_symmetry_are_shown():
    def start(name, **options):
        return runpy.run_path(str(NOTEBOOK.with_name(f"{name}.py")))["start"](**options)

    assert "The Grundy value is 3." in Shown(solve(start("kayles", pins=3))).text
    assert "def canonical(self):" in Shown(check(start("hex", size=2))).text
