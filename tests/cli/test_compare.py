"""`ss compare`: what it measures, what it concludes, and how it writes that down."""

import csv
import re
import shutil
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest

from cli.verbs.compare.cases import Instance
from cli.verbs.compare.report import conclusions, table_of
from cli.verbs.compare.timing import Stopwatch, Timing
from cli.verbs.compare.typesetting import as_latex
from games.edge_removal import ListState, MatrixState, sweep
from statespace.core.messages.language import Translator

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
    monkeypatch.setattr(Stopwatch, "_run", lambda _, s: order.append(type(s)) or (0, 1))
    ss(COMPARE, "--graph", "cycle:3")
    assert order == [MatrixState, ListState, ListState, MatrixState, MatrixState, ListState]


def test_a_sweep_ends_with_the_budget(ss, monkeypatch):
    ticks = count()  # a clock that counts visits, whatever the machine's speed
    monkeypatch.setattr("statespace.core.clock.monotonic", lambda: next(ticks) / 1000)
    monkeypatch.setattr("cli.verbs.compare.timing.SHORTEST_RUN", 0)
    status, out, _ = ss("compare edge-removal --python --seconds 30 --repeats 1 --table csv")
    sizes = [{key: int(row[key]) for key in ("vertices", "edges")} for row in records(out)]
    assert status == 0 and len(sizes) >= 5 and next(ticks) < 30_020
    assert [size | {"cyclic": True} for size in sizes] == list(islice(sweep(), len(sizes)))


@pytest.mark.parametrize("size", ["--vertices 8 --edges 20", "--vertices 50 --edges 1225"])
def test_a_file_that_is_too_large_does_not_cost_the_others_their_turn(ss, size):
    ss(f"generate edge-removal {size} -o large.txt")
    status, out, err = ss("compare edge-removal large.txt triangle.txt --seconds 1.5 --repeats 1")
    assert status == 3 and "Not timed: large.txt" in err and "triangle.txt" in out


def test_values_that_differ_are_a_fault(ss, monkeypatch):
    monkeypatch.setattr(ListState, "score", lambda *_: (0, False))
    status, out, _ = ss(COMPARE, "--python", "--graph", "cycle:3")
    assert status == 1 and "DISAGREE on cycle:3: matrix gives -3, list gives 0" in out


def test_an_interrupt_keeps_what_was_measured(ss, monkeypatch):
    def score(state, _):
        if len(state.board.edges) == 7:
            raise KeyboardInterrupt
        return 0, False

    monkeypatch.setattr("games.edge_removal.states.GraphState.score", score)
    status, out, _ = ss(COMPARE, "--python", "--repeats", 1, "--table", "csv")
    assert (status, len(records(out))) == (130, 5)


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
    timing = Timing(Instance({"position": "g"}, {}), {"matrix": matrix, "list": lists})
    assert sentence in conclusions(Translator(), [timing])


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
        ("edge-removal -o nowhere/times.csv", "no such file or directory"),
        ("edge-removal --seconds nan", "above 0"),
        ("edge-removal --representation list", "leave that out"),
        ("edge-removal --vary format", "needs --engines"),
        ("sliding", "name the --engines"),
        ("sliding --grid 2x2 --engines astar minimax", "no engine 'minimax'"),
        ("sliding --grid 2x2 --engines astar --vary grid", "tables, notation, estimate"),
    ],
)
def test_bad_input_is_refused_before_any_timing(ss, monkeypatch, line, cause):
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    monkeypatch.delitem(sys.modules, "cli.verbs.compare.plot", raising=False)
    monkeypatch.delattr(Stopwatch, "_run")
    status, out, err = ss(f"compare {line}")
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


@pytest.mark.parametrize(("flags", "calls"), [([], 6), (["--python"], 0)])
def test_brute_force_is_compiled_unless_python_is_asked_for(ss, monkeypatch, flags, calls):
    from games.edge_removal.brute_force.engine import CompiledBruteForce

    probed, probe = [], CompiledBruteForce.probe
    monkeypatch.setattr(
        CompiledBruteForce, "probe", lambda *given: probed.append(1) or probe(*given)
    )
    monkeypatch.setattr("cli.verbs.compare.timing.SHORTEST_RUN", 0)
    assert ss(COMPARE, "triangle.txt", *flags).status == 0
    assert len(probed) >= calls and bool(probed) == bool(calls)


def test_a_family_gives_a_row_each(ss):
    rows = records(ss(COMPARE, "--graph", "cycle:3..4", "--table", "csv").out)
    assert [(r["position"], r["list_value"]) for r in rows] == [
        ("cycle:3", "-3"),
        ("cycle:4", "-4"),
    ]


def swept(vertices, edges, matrix, lists):
    times = {"matrix": [matrix] * 3, "list": [lists] * 3}
    return Timing(
        Instance({"vertices": vertices, "edges": edges}, {}), times, dict.fromkeys(times, -12)
    )


def test_a_sweep_says_where_the_crossover_lies():
    nine = [swept(5, 9, 1, 2), swept(7, 9, 2, 3), swept(10, 9, 3, 3), swept(12, 9, 9, 3)]
    assert list(conclusions(Translator(), [*nine, swept(5, 10, 4, 2), swept(8, 10, 4, 2)]))[1:] == [
        "With 9 edges, the matrix form is 1.50 to 2.00 times as fast on 5 to 7 vertices; "
        "the list form is 3.00 times as fast on 12 vertices.",
        "  The crossover lies between 7 and 12 vertices.",
        "With 10 edges, the list form is 2.00 times as fast on 5 to 8 vertices.",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_compile_and_fit_on_a4(ss):
    name = 'a/long-folder_name/with--=<b>"&\\|$_$~^#%{é}[x]-1.txt'
    named = Timing(Instance({"position": name}, {}), {"matrix": [100, 200], "list": [100, 200]})
    named.values = {"matrix": -12, "list": -12}
    tables = [
        as_latex(table_of(Translator(), [swept(21, 12, 120, 120), swept(6, 12, 0.000123, 1)])),
        as_latex(table_of(Translator(), [named, named])),
        ss("compare edge-removal triangle.txt --engines minimax brute-force --table latex").out,
    ]
    assert all(re.search(r"& \$-\$\d", table) for table in tables)
    head = r"\documentclass[a4paper]{article}\begin{document}"
    Path("report.tex").write_text("\n".join([head, *tables, r"\end{document}"]), "utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "report"], input=b"", capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout.decode("latin-1")


def test_engines_are_tabulated_with_the_visits_that_solve_reports(ss):
    board = 'sliding --start "1 4 2/3 5 8/6 0 7"'
    status, out, err = ss(f"compare {board} --engines astar,idastar --vary estimate --table csv")
    assert status == 0 and "agree" in err and len(records(out)) == 8
    for row in records(out):
        alone = ss(
            f"solve {board} --json --engine {row['engine']} --estimate {row['estimate']}"
        ).json
        assert (row["cost"], row["visited"]) == (str(alone["length"]), str(alone["visited"]))


def test_an_engine_that_runs_out_of_time_leaves_the_others_their_turn(ss, monkeypatch):
    line = "compare edge-removal --graph complete:5 --engines brute-force,minimax --repeats 1"
    ticks = count()
    monkeypatch.setattr("statespace.core.clock.monotonic", lambda: next(ticks) / 1000)
    status, out, _ = ss(line, "--seconds", 40, "--table", "csv")
    slow, quick = records(out)
    assert (status, slow["value"], slow["stopped"], quick["value"]) == (3, "", "time", "3")


def test_without_numba_python_is_timed_and_that_is_said(ss, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    status, out, err = ss(COMPARE, "triangle.txt")
    assert status == 0 and "values agree" in out and err.count("Timing Python") == 1


def test_engines_that_round_differently_agree(ss):
    Path("race.py").write_text("""
from fractions import Fraction
class Race(int):
    def moves(self): return [1, 2, 3]
    def odds(self): return [Fraction(1, 3)] * 3
    def apply(self, roll): return Race(self - roll)
    def solved(self): return self <= 0
def start(): return Race(3)
""")
    line = "compare race.py --engines expectiminimax value-iteration --repeats 1 --table csv"
    status, out, err = ss(line)
    assert status == 0 and "The answers agree" in err
    assert [float(row["cost"]) for row in records(out)] == pytest.approx([16 / 9] * 2)
