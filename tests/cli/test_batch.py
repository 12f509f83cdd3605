import csv
import io
import json
import sys
from pathlib import Path

import pytest


def test_a_bad_line_is_reported_and_the_rest_are_answered(ss, tmp_path):
    boards = tmp_path / "boards.txt"
    boards.write_text("# three boards\r\n1 0 2 3\r\n\r\n1 1 2 3\r\n0 2 1 3\r\n")
    done = ss("solve sliding --json --batch", str(boards))
    first, bad, last = map(json.loads, done.out.splitlines())
    assert (first["input_line"], first["length"], last["solvable"]) == (2, 1, False)
    assert "boards.txt, line 4" in bad["error"]
    assert bad["error"] in done.err
    assert done.status == 2


def test_graph6_lines_from_standard_input(ss):
    done = ss("solve edge-removal --batch - --json", stdin="A_\nBw\nC~\n")
    assert [json.loads(line)["value"] for line in done.out.splitlines()] == [2, -3, -4]


def test_routine_notes_do_not_crowd_out_a_later_one(ss):
    done = ss("solve edge-removal --batch -", stdin="Bw\nBg\nC~\nCl\nDhc\nD~{\nB_\n")
    assert done.err.count("graph6, 4 vertices") == 1
    assert "graph6, 5 vertices" not in done.err
    assert "isolated, and score for nobody: 2." in done.err


def test_a_batch_of_graph_names(ss):
    done = ss("solve edge-removal --batch - --json", stdin="wheel:3\nwheel:4\ncycle:6\n")
    assert [json.loads(line)["value"] for line in done.out.splitlines()] == [-4, 3, -6]


def test_several_files_are_answered_by_name(ss, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.g6").write_text("Bw\n"), Path("b.g6").write_text("A_\n")
    status, out, err = ss("solve edge-removal a.g6 gone.g6 b.g6 --csv")
    rows = [(row["name"], row["value"]) for row in csv.DictReader(io.StringIO(out))]
    assert (status, rows) == (2, [("a.g6", "-3"), ("b.g6", "2")])
    assert "Error: gone.g6: no such file" in err
    assert ss("solve edge-removal a.g6 b.g6").out.startswith("a.g6: Bea (the second player)")


TAKE = """
import os
from statespace import InputError, Rules, Source
MOST = 2
class Pile(int):
    def moves(self): return range(1, min(self, MOST) + 1)
    def apply(self, move): return Pile(self - move)
    def score(self, move): return 0, False
    def payoff(self): return -1
def moves(most, state, out):
    for taken in range(min(most, state[0])): out[taken] = taken + 1
    return min(most, state[0])
def apply(most, state, move): return (state[0] - move,)
def score(most, state, move): return 0, False
def payoff(most, state): return -1
def start(file: Source | None = None, /, stones: str = "1", packed: bool = False):
    global MOST
    if file and "many" in file.text: raise InputError("too many.")
    size, most = map(int, file.text.split()) if file else (int(stones), 2)
    if packed:
        rules = dict(moves=moves, apply=apply, score=score, payoff=payoff)
        return Rules(data=most, start=(size,), max_moves=9, **rules)
    MOST = most
    return Pile(size)
def family(options):
    return [(f"{n} stones", {"stones": n}) for n in options.get("stones", "").split(",") if n]
def sizes(state):
    return {"stones": state if isinstance(state, Pile) else 0, "process": os.getpid()}
"""


@pytest.fixture
def take(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "take.py").write_text(TAKE)
    return f"solve {tmp_path / 'take.py'}"


@pytest.mark.parametrize("form", ["", "--packed"])
def test_a_table_is_shared_only_between_lines_of_the_same_game(ss, take, form):
    out = ss(
        f"{take} {form} --batch - --json --no-line", stdin="30 2\n30 2\n27 2\n27 3\n28 3\n"
    ).out
    answers = [json.loads(line) for line in out.splitlines()]
    assert [answer["value"] for answer in answers] == [-1, -1, -1, 1, -1]
    assert answers[2]["visited"] <= 1 < answers[3]["visited"]


def test_a_family_gives_a_row_each_with_its_sizes(ss, take):
    rows = csv.DictReader(io.StringIO(ss(f"{take} --stones 2,3 --csv").out))
    assert [(r["name"], r["stones"], r["value"]) for r in rows] == [
        ("2 stones", "2", "1"),
        ("3 stones", "3", "-1"),
    ]


@pytest.mark.parametrize("stones", [2, 3])
def test_no_line_does_not_change_the_verdict(ss, take, stones):
    verdict = ss(f"{take} --stones {stones} --no-line").out
    assert verdict.endswith("player) wins.\n")
    assert ss(f"{take} --stones {stones}").out.startswith(verdict)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares a batch out")
def test_small_positions_shared_over_the_cores_come_back_in_order(ss_process, take):
    lines = [f"{stones} {2 + stones % 3}" for stones in range(1, 200)]
    lines[150] = "many 2"
    status, out, err = ss_process(f"{take} --batch - --csv --threads 2", stdin="\n".join(lines))
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [row["name"] for row in rows] == lines[:150] + lines[151:]
    for row in rows:
        stones, most = map(int, row["name"].split())
        assert row["value"] == ("1" if stones % (most + 1) else "-1")
    assert len({row["process"] for row in rows}) > 1
    assert (status, err.count("line 151")) == (2, 1)


def test_a_batch_that_has_gone_native_stays_so(ss):
    out = ss("solve edge-removal --batch - --json --no-line", stdin="cycle:3\nwheel:9\ncycle:3").out
    first, _, last = map(json.loads, out.splitlines())
    assert (first["engine"], last["engine"][:6], last["value"]) == ("minimax", "native", -3)


def test_a_long_batch_goes_native_as_soon_as_it_spends_too_fast(ss):
    def first_answer(lines):
        text = "complete:5\n" + "path:2\n" * lines
        out = ss("solve edge-removal --batch - --json --no-line --threads 1", stdin=text).out
        return json.loads(out.splitlines()[0])

    short, long = first_answer(1), first_answer(1000)
    assert (short["engine"], long["engine"]) == ("minimax", "native-minimax")
    assert short["value"] == long["value"]
