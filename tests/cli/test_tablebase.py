"""`ss tablebase`, and the verbs that answer from its file."""

import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
NOUGHTS = EXAMPLES / "tic_tac_toe.py"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("engine", ["retrograde", "native"])
def test_tic_tac_toe_has_its_known_counts(ss, engine):
    folded = ss(f"tablebase '{NOUGHTS}' -o folded.tb --json --engine {engine}").json
    whole = ss(f"tablebase '{NOUGHTS}' -o whole.tb --json --no-symmetry --engine {engine}").json
    assert (folded["states"], whole["states"]) == (765, 5478)
    assert whole["distances"][0] == {"distance": 0, "won": 0, "lost": 626 + 316}
    due = ss(f"solve '{NOUGHTS}' --after '1 2' --fastest --each-move --json").json
    for name in "folded", "whole":
        found = ss(f"solve '{NOUGHTS}' --after '1 2' --tablebase {name}.tb --each-move --json").json
        assert found["engine"] == "tablebase"
        assert (found["line"], found["move_values"]) == (due["line"], due["move_values"])


def test_answers_need_neither_numba_nor_numpy(ss, ss_process):
    assert ss(f"tablebase '{NOUGHTS}' -o a.tb --engine native").status == 0
    line = f"solve '{NOUGHTS}' --tablebase a.tb --json"
    run = ss_process(line, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.json["engine"] == "tablebase" and "statespace.solvers.tablebase" in run.err
    assert not {"numba", "numpy", "llvmlite"} & set(run.err.split())


@pytest.mark.parametrize("engine", ["retrograde", "native"])
def test_a_tidied_game_is_accepted_and_a_changed_one_is_not(ss, engine):
    text = NOUGHTS.read_text("utf-8")
    Path("mine.py").write_text(text, "utf-8")
    ss(f"tablebase mine.py -o a.tb --engine {engine}")
    assert ss("solve mine.py --tablebase a.tb").err == ""
    Path("mine.py").write_text(text + "\n# tidied\n", "utf-8")
    assert ss("solve mine.py --tablebase a.tb").err == ""
    Path("mine.py").write_text(text.replace("(0, 4, 8)", "(8, 4, 0)"), "utf-8")
    tidied = ss("solve mine.py --tablebase a.tb")
    assert tidied.status == 0 and "checked row by row" in tidied.err
    Path("mine.py").write_text(text.replace(", (2, 4, 6)", ""), "utf-8")
    changed = ss("solve mine.py --tablebase a.tb")
    assert changed.status == 2 and "a.tb was built from other rules: in the state" in changed.err
    other = ss(f"solve '{EXAMPLES / 'mu_torere.py'}' --tablebase a.tb")
    assert other.status == 2 and "a.tb was built from other rules" in other.err


@pytest.mark.parametrize("engine", ["retrograde", "native"])
@pytest.mark.parametrize(
    "game, same, other",
    [
        ("edge-removal", "--graph complete:4", "--graph wheel:5"),
        ("sliding", "--start '1 2 5/3 4 0'", "--start '1 2/3 4/5 0'"),
    ],
)
def test_the_built_in_games_have_tablebases(ss, engine, game, same, other):
    assert ss(f"tablebase {game} {same} -o a.tb --engine {engine}").status == 0
    found = ss(f"solve {game} {same} --tablebase a.tb --json").json
    due = ss(f"solve {game} {same} --json").json
    assert [found.get(key) for key in ("value", "cost")] == [due.get(k) for k in ("value", "cost")]
    assert found["engine"] in ("tablebase", due["engine"] if due.get("reason") else "")
    assert ss(f"solve {game} {other} --tablebase a.tb").status == 2


@pytest.mark.parametrize("output", ["", "-o .", "-o nowhere/a.tb"])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(ss, output):
    status, _, err = ss(f"tablebase '{EXAMPLES / 'dobutsu.py'}' {output}")
    assert status == 2 and err.count("\n") == 1


def test_a_stopped_build_leaves_no_file_and_claims_no_count(ss):
    run = ss(f"tablebase '{EXAMPLES / 'dobutsu.py'}' -o a.tb --time-limit 0.05 --json")
    assert (run.json["stopped"], run.json["states"]) == ("time", None) and run.status
    assert not Path("a.tb").exists()


@pytest.mark.parametrize(
    "line, payoff",
    [
        ("b2b3 b4b3", None),
        ("b1a2 b3b2 a2a3", 1),  # the lion walks into the giraffe's way
        ("c1c2 b4c3", 1),
    ],
)
def test_dobutsu_stops_when_a_lion_can_be_taken(line, payoff):
    state = runpy.run_path(str(EXAMPLES / "dobutsu.py"))["start"]().state()
    for name in line.split():
        state = state.apply(next(move for move in state.moves() if str(move) == name))
    assert (None if state.moves() else state.payoff()) == payoff


def test_costs_are_shown_without_the_noise_of_floats(ss, tmp_path):
    (game := tmp_path / "tolls.py").write_text("""
class Road(int):
    def moves(self): return ["on"] * (self > 0)
    def apply(self, move): return Road(self - 1)
    def cost(self, move): return 0.1
    def solved(self): return self == 0
def start(): return Road(3)
""")
    out = ss("tablebase", game, "-o", tmp_path / "tolls.tb").out
    assert "with a cost of 0.3 to go" in out and "0.30" not in out
