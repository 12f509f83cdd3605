"""Routes, conditions and invariants, as the command gives them."""

import csv

import pytest
from helpers import ROOT

LOCK, NOUGHTS, JUGS = (ROOT / f"docs/examples/{n}.py" for n in ("lock", "tic_tac_toe", "jugs"))


def test_routes_and_first_moves_as_json(ss):
    answer = ss(
        "solve sliding --start '1 3/2 0' --list-routes 9 --each-move --unique --boards --json"
    ).json
    assert (answer["lines"], answer["unique"], answer["solutions"]) == ([["3", "1"]], True, 1)
    assert answer["boards"] == ["1 3/2 0", "1 0/2 3", "0 1/2 3"]
    assert {move["move"]: move["value"] for move in answer["move_values"]} == {"3": 2, "2": 4}


def test_a_puzzle_without_a_route_has_no_lines_and_no_costs(ss):
    answer = ss("solve sliding --start '0 2/1 3' --list-routes 9 --each-move --boards --json").json
    assert (answer["lines"], answer["boards"]) == ([], None)
    assert {(move["value"], move["solvable"]) for move in answer["move_values"]} == {(None, False)}


def test_a_games_line_comes_with_its_boards(ss):
    answer = ss(f"solve {NOUGHTS} --boards --json")
    assert len(answer.json["boards"]) == len(answer.json["line"]) + 1 == 10
    assert "9. X plays" in ss(f"solve {NOUGHTS} --boards").out


def test_a_broken_invariant_has_its_moves_and_boards(ss):
    outcome = ss(f"check {LOCK} --invariant exclusive --json")
    [fault] = outcome.json["faults"]
    assert (outcome.status, fault["kind"], len(fault["moves"])) == (1, "invariant", 7)
    assert outcome.json["boards"][-1].count("INSIDE") == 2


def test_listed_states_come_with_their_entries(ss, tmp_path):
    ss(f"tablebase {JUGS} -o", tmp_path / "t")
    out = ss(f"enumerate {JUGS} --distance 6..7 --csv --tablebase", tmp_path / "t").out
    rows = list(csv.DictReader(out.splitlines()))
    assert {row["distance"] for row in rows} == {"6", "7"}


@pytest.mark.parametrize(
    ("command", "dutch"),
    [
        (
            f"solve {LOCK} --until deadlocked",
            "aan de voorwaarde.\nHet zoeken ging door 30 toestanden.",
        ),
        (f"solve {JUGS} --unique --each-move", "De oplossing is uniek"),
        (f"enumerate {LOCK} --where both_want --count", "Treffers"),
        (f"check {LOCK} --invariant exclusive", "exclusive is onwaar"),
    ],
    ids=["until", "unique", "where", "invariant"],
)
def test_answers_in_dutch(command, dutch, ss):
    assert dutch in ss(f"{command} --lang nl").out


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        ("solve", "--until deadlock", "has no method deadlock. Was deadlocked meant?"),
        ("check", "--invariant is_blocked", "takes arguments"),
        ("enumerate", "--dead-ends", "is for puzzles with a goal"),
        ("enumerate", "--distance 3", "--value and --distance need a --tablebase"),
        ("enumerate", "--value high", "takes a number, or a range"),
        ("enumerate", "--where both_want --workdir layers", "only in memory"),
    ],
)
def test_a_wrong_question_gets_one_message(verb, options, message, ss):
    status, out, err = ss(f"{verb} {LOCK} {options}")
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
