"""`ss compare`: what it measures, what it concludes, and how it writes that down."""

import csv
import sys
from itertools import count, islice
from pathlib import Path

import pytest

from cli.compare.cases import Case
from cli.compare.report import conclusions
from cli.compare.timing import Timing
from games import edge_removal
from games.edge_removal import ListState, MatrixState

TRIANGLE = "3\n0 1 1\n1 0 1\n1 1 0\n"
COMPARE = "compare edge-removal --seconds 100 --repeats 3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("triangle.txt").write_text(TRIANGLE)


def records(text):
    return list(csv.DictReader(text.splitlines()))


def test_a_file_is_timed_in_both_forms(ss):
    status, out, err = ss(COMPARE, "triangle.txt", "--table", "csv")
    [row] = records(out)
    assert (status, row["runs"], row["matrix_value"], row["list_value"]) == (0, "3", "-3", "-3")
    assert (
        0 < float(row["list_min_ms"]) <= float(row["list_median_ms"]) <= float(row["list_max_ms"])
    )
    assert "values agree" in err


def test_the_forms_take_turns_to_go_first(ss, monkeypatch):
    order = []
    monkeypatch.setattr("cli.compare.timing._run", lambda s, _: order.append(type(s)) or (0, 1))
    ss(COMPARE, "--graph", "cycle:3")
    assert order == [MatrixState, ListState, ListState, MatrixState, MatrixState, ListState]


def test_a_sweep_ends_with_the_budget(ss, monkeypatch):
    ticks = count()  # a clock that counts visits, whatever the machine's speed
    monkeypatch.setattr("statespace.core.clock.monotonic", lambda: next(ticks) / 1000)
    monkeypatch.setattr("cli.compare.timing.SHORTEST_RUN", 0)
    status, out, _ = ss("compare edge-removal --seconds 4 --table csv")
    sizes = [{key: int(row[key]) for key in ("vertices", "edges")} for row in records(out)]
    assert status == 0 and len(sizes) >= 6 and next(ticks) < 4020
    assert sizes == list(islice(edge_removal.sweep(), len(sizes)))


@pytest.mark.parametrize("size", ["--vertices 8 --edges 20", "--vertices 50 --edges 1225"])
def test_a_file_that_is_too_large_does_not_cost_the_others_their_turn(ss, size):
    ss(f"generate edge-removal {size} -o large.txt")
    status, out, err = ss("compare edge-removal large.txt triangle.txt --seconds 1.5 --repeats 1")
    assert status == 3 and "Not timed: large.txt" in err and "triangle.txt" in out


def test_values_that_differ_are_a_fault(ss, monkeypatch):
    monkeypatch.setattr(ListState, "score", lambda *_: (0, False))
    status, out, _ = ss(COMPARE, "--graph", "cycle:3")
    assert status == 1 and "DISAGREE on cycle:3: matrix gives -3, list gives 0" in out


def test_an_interrupt_keeps_what_was_measured(ss, monkeypatch):
    def score(state, _):
        if len(state.board.edges) == 4:
            raise KeyboardInterrupt
        return 0, False

    monkeypatch.setattr("games.edge_removal.states.GraphState.score", score)
    status, out, _ = ss(COMPARE, "--table", "csv")
    assert (status, len(records(out))) == (130, 3)


@pytest.mark.parametrize(
    ("matrix", "lists", "sentence"),
    [
        ([4, 6, 9], [1, 2, 3], "The list form is 3.00 times as fast on g."),
        ([1, 2, 3], [4, 4, 4], "The matrix form is 2.00 times as fast on g."),
        ([4, 6, 9], [1, 2, 5], "The difference is within the spread on g."),
        ([8, 9], [1, 2], "Fewer than 3 runs are too few to tell on g."),
    ],
)
def test_a_win_must_be_clear_of_the_spread(matrix, lists, sentence):
    timing = Timing(Case({"position": "g"}, {}), {"matrix": matrix, "list": lists})
    assert sentence in conclusions([timing])


@pytest.mark.parametrize(
    ("output", "written"),
    [
        ("t.csv", '"\'=<b>""&\\|$_$",3,'),
        ("t.md", r'| =\<b\>"\&\\\|\$\_\$ |'),
        (
            "t.tex",
            r"=\textless{}b\textgreater{}\texttt{\char34}\&\textbackslash{}\textbar{}\$\_\$ &",
        ),
    ],
)
def test_a_name_stays_text(ss, output, written):
    Path(name := '=<b>"&\\|$_$').write_text(TRIANGLE)
    assert name in ss(COMPARE, name, "-o", output).out
    assert written in Path(output).read_text()


def test_a_plot_does_not_read_a_name_as_mathematics(ss):
    Path("$_$.txt").write_text(TRIANGLE)
    assert ss(COMPARE, "$_$.txt", "--plot", "times.png").status == 0
    assert Path("times.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edge-removal --plot times.png", "`plots` extra"),
        ("edge-removal --plot times.bmp", ".png, .svg or .pdf"),
        ("edge-removal -o nowhere/times.csv", "no folder"),
        ("edge-removal --seconds nan", "above 0"),
        ("sliding", "nothing to compare"),
    ],
)
def test_bad_input_is_refused_before_any_timing(ss, monkeypatch, line, cause):
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    monkeypatch.delitem(sys.modules, "cli.compare.plot", raising=False)
    monkeypatch.delattr("cli.compare.timing._run")
    status, out, err = ss(f"compare {line}")
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
