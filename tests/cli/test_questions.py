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


def test_routes_to_a_condition_are_listed_in_a_game_for_two(ss, tmp_path):
    (game := tmp_path / "pile.py").write_text(
        "class Pile(int):\n"
        "    def moves(self): return [take for take in (1, 2) if take <= self]\n"
        "    def apply(self, take): return Pile(self - take)\n"
        "    def score(self, take): return 0, False\n"
        "    def is_empty(self): return self == 0\n"
        "def start(): return Pile(3)\n"
    )
    answer = ss(f"solve {game} --until is_empty --list-routes 9 --count-routes --json").json
    assert (answer["lines"], answer["routes"]) == ([["1", "2"], ["2", "1"]], 2)
    assert "or goes with --until" in ss(f"solve {game} --list-routes 9").err
    assert "does not go with" in ss(f"solve {game} --until is_empty --fastest").err
    text = ss(f"solve {game} --help").out
    assert all(f"  {flag} " in text for flag in ("--count-routes", "--list-routes", "--unique"))
    assert "--quick" not in text


def test_review_passes_over_the_table_of_first_moves(ss):
    printed = ss(f"solve {JUGS} --each-move --unique --count-routes").out
    assert ss(f"review {JUGS} --line - --json", stdin=printed).json["optimal"]


def test_an_expression_is_no_condition(ss):
    assert (
        "the name of a method of Threads, not 'turn==0'" in ss(f"solve {LOCK} --until turn==0").err
    )


def test_a_table_of_sums_has_the_grundy_values(ss):
    out = ss(f"solve {ROOT / 'docs/examples/kayles.py'} --pins 1..6 --csv --no-line").out
    assert [row["grundy"] for row in csv.DictReader(out.splitlines())] == list("123143")


def test_a_long_expected_play_is_written_out(ss, tmp_path):
    (game := tmp_path / "heads.py").write_text(
        "class Run(int):\n"
        "    def moves(self): return 'HT'\n"
        "    def odds(self): return 0.5, 0.5\n"
        "    def apply(self, toss): return Run(self + 1 if toss == 'H' and self < 25 else 0)\n"
        "    def solved(self): return self == 25\n"
        "def start(): return Run(0)\n"
    )
    assert "67,108,862 moves" in ss(f"solve {game}").out


def test_a_failed_level_is_shown_with_its_line_of_code_unchanged(ss, tmp_path):
    (game := tmp_path / "bad.py").write_text(
        "from statespace import Source\n"
        "def start(level: Source, /, n: int = 1):\n"
        "    return 1 / 0\n"
    )
    (pack := tmp_path / "pack").write_text("a\n")
    lines = ss(f"solve {game} --levels {pack} --n 1..1").err.splitlines()
    assert lines[0].endswith("by zero, with n 1.") and lines[1].strip() == "return 1 / 0"


def test_the_usage_of_compare_offers_files_only_to_a_game_that_reads_them(ss):
    assert "FILE" not in ss(f"compare {JUGS} --help").out.splitlines()[0]
    assert "[FILE]..." in ss("compare edge-removal --help").out.splitlines()[0]


def test_a_game_with_chance_has_no_one_line_of_boards(ss):
    done = ss("solve", ROOT / "docs" / "examples" / "pig.py", "--goal", 4, "--boards")
    assert (done.status, "--boards changes nothing here" in done.err) == (0, True)
