"""Dice and Monte Carlo search, through solve, play and review."""

import re
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
PIG = f"{EXAMPLES / 'pig.py'} --goal 10"
BET = """
from fractions import Fraction
class Bet(str):
    def moves(self): return {"start": "safe dare", "dare": "heads tails edge"}.get(self, "").split()
    def odds(self): return [Fraction(2, 3), Fraction(1, 3), 0] if self == "dare" else None
    def apply(self, move): return Bet(move)
    def score(self, move): return {"safe": 1, "heads": 4, "tails": -1}.get(move, 0), True
def start(): return Bet("start")
"""
SIX = """
class Die(str):
    def moves(self): return {"held": ["throw"], "throw": ["six", "held"]}.get(self, [])
    def odds(self): return [1 / 6, 5 / 6] if self == "throw" else None
    def apply(self, move): return Die(move)
    def cost(self, move): return int(move == "throw")
    def solved(self): return self == "six"
def start(): return Die("held")
"""


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("bet.py").write_text(BET), Path("six.py").write_text(SIX)


def test_an_expectation_names_no_winner(ss):
    answer = ss("solve bet.py --each-move --json").json
    assert (answer["value"], answer["fraction"], answer["winner"]) == (7 / 3, "7/3", None)
    assert [row["value"] for row in answer["move_values"]] == [1, 7 / 3]
    assert (
        ss("solve bet.py").out
        == "With best play, Abe wins by 2.33333 points on average.\nThe best move is dare.\n"
    )


def test_a_plain_win_or_loss_gives_the_chance_to_win(ss):
    """Neller and Presser (2004) give 0.70942 for Pig to 10."""
    assert ss(f"solve {PIG}").out.startswith("With best play, Abe has a 70.942")


def test_a_puzzle_with_dice_has_an_expected_cost(ss):
    assert (
        ss("solve six.py").out
        == "With best play, it costs 6 on average.\nThe best move is throw.\n"
    )
    out = ss("play six.py --seed 1", stdin="hint\n" + "throw\n" * 99).out
    assert "Hint: throw. With best play from here, it costs 6 on average." in out
    assert "Chance picks six\n" in out
    assert out.endswith("The line is legal and optimal.\n")


def test_a_review_blames_the_choice_and_not_the_dice(ss):
    steps = ss("review bet.py --json --line -", stdin="safe").json["steps"]
    assert (steps[0]["loss"], steps[0]["better"]) == (4 / 3, "dare")
    assert ss("review bet.py --json --line -", stdin="dare tails").json["optimal"]
    assert not ss("review bet.py --json --line -", stdin="dare edge").json["legal"]


def test_the_seed_that_play_prints_repeats_the_dice_and_its_moves_can_be_reviewed(ss):
    moves = "roll\nhold\n" * 40
    first = ss(f"play {PIG}", stdin=moves)
    seed = re.search(r"--seed (\d+)", first.err)[1]
    assert ss(f"play {PIG} --seed {seed}", stdin=moves).out == first.out
    line = "\n".join(re.findall(r"^\w+ (?:plays|gets) .*", first.out, re.MULTILINE))
    assert "by chance" in line
    assert first.out.endswith(ss(f"review {PIG} --line -", stdin=line).out)


def test_monte_carlo_is_repeatable_and_calls_its_guess_a_guess(ss):
    line = "solve edge-removal --graph complete:7 --engine mcts --simulations 50 --seed 3"
    status, out, _ = run = ss(line)
    assert (status, run) == (3, ss(line))
    assert "not proved best" in out
    assert "After 50 simulations" in out


@pytest.mark.parametrize("flag", ["--trace", "--fastest", "--count-routes"])
def test_what_needs_certainty_is_refused(ss, flag):
    status, _, err = ss(f"solve bet.py {flag}")
    assert (status, "chance" in err) == (2, True)
