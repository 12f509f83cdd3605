"""A game's parameters as options: beside ours, in help, and in the shell's completion."""

from pathlib import Path

import pytest
from helpers import ROOT

from cli.app import VERBS

COUNTER = """
from enum import Enum
from fractions import Fraction
from statespace import Source

class Pace(Enum):
    SLOW = 1
    FAST = 2

class Counter(int):
    def moves(self): return [1] if self else []
    def apply(self, move): return Counter(self - 1)
    def solved(self): return not self
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Write a puzzle whose shortest route is as long as an expression of its parameters."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "nothing")  # so that the path is put back

    def write(parameters, length, before=COUNTER):
        Path("own.py").write_text(f"{before}\ndef start({parameters}): return Counter({length})\n")

    return write


@pytest.mark.parametrize(
    ("parameters", "length", "typed", "expected"),
    [
        ("parts: list[int] = [9]", "sum(parts)", "--parts 4 -1 2 --no-line", 5),
        ("parts=(9, 9)", "sum(parts)", "", 18),
        ("parts: list[int] = [], /", "sum(parts)", "1 2", 3),
        ("pace: Pace = Pace.SLOW", "pace.value", "--pace fast", 2),
        ("share: Fraction = Fraction(1)", "6 * share", "--share 1/2", 3),
        ("long: bool = True", "1 + long", "--no-long", 1),
        ("size: int = 5", "size", "--size 0", 0),
        ("engine: int = 1", "engine", "--engine 4 --ss-engine astar", 4),
        ("help: int = 1", "help", "--help 4", 4),
        ("line: bool = True", "1 + line", "--no-line --ss-no-line", 1),
        ("count: int = 1", "count", "--count 4", 4),
    ],
)
def test_what_is_typed_reaches_the_game(ss, game, parameters, length, typed, expected):
    game(parameters, length)
    assert ss(f"solve own.py {typed} --json").json["length"] == expected


def test_our_flag_gives_way_to_the_games(ss, game):
    game("count: int = 1, help: int = 0", "count")
    answer = ss("enumerate own.py --ss-count --count 3 --json").json
    assert (answer["states"], "listing" in answer) == (4, False)
    assert "--ss-count" in ss("enumerate own.py --ss-help").out


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("name", ["boxes", "edge-removal", "sliding"])
def test_no_built_in_game_takes_a_flag_of_ours(ss, verb, name):
    assert "--ss-" not in ss(verb, name, "--help").out


@pytest.mark.parametrize(
    ("parameters", "typed", "cause"),
    [
        ("size: int", "", "Missing option '--size'"),
        ("file: Source, /", "", "needs a file"),
        ("share: Fraction = Fraction(1)", "--share 1/0", "--share"),
        ("pace: Pace = Pace.SLOW", "--pace 2", "slow or fast"),
    ],
)
def test_a_wrong_value_gets_one_line(ss, game, parameters, typed, cause):
    game(parameters, "1")
    status, _, err = ss(f"solve own.py {typed}")
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err


@pytest.mark.parametrize(
    ("verb", "flag", "has_it", "lacks_it"),
    [
        ("solve", "--fastest", "edge-removal", "sliding"),
        ("solve", "--quick", "sliding", "edge-removal"),
        ("solve", "--batch", "sliding", "own.py"),
        ("play", "--as", "edge-removal", "own.py"),
        ("enumerate", "--components", "sliding", "edge-removal"),
        ("solve", "--levels", "sliding", "own.py"),
        ("compare", "--plot", "edge-removal", "sliding"),
        ("compare", "--vary", "sliding", "own.py"),
        ("generate", "--value", "edge-removal", "sliding"),
        ("dot", "--only line|proof", "edge-removal", "sliding"),
        ("dot", "--trace", "sliding", str(ROOT / "docs/examples/pig.py")),
        ("dot", "--prune", "edge-removal", "sliding"),
    ],
)
def test_help_shows_only_what_applies(ss, game, verb, flag, has_it, lacks_it):
    game("", "1")
    assert f"  {flag} " in ss(verb, has_it, "--help").out
    assert f"  {flag} " not in ss(verb, lacks_it, "--help").out


@pytest.mark.parametrize("result", [" -> Counter", ""])
def test_help_knows_the_kind_of_a_game_that_needs_a_file(ss, game, result):
    Path("own.py").write_text(f"{COUNTER}def start(level: Source, /){result}: ...")
    text = ss("solve own.py --help").out
    assert ("--batch" in text, "--fastest" in text, "[object]" in text) == (True, False, False)


def test_a_flag_that_does_not_apply_says_so(ss, game):
    game("", "1")
    refusal = "Error: --fastest is for games with two players and no chance.\n"
    assert ss("solve own.py --fastest") == (2, "", refusal)
    status, _, err = ss("dot own.py --no-symmetry")
    assert (status, "--no-symmetry changes nothing" in err) == (0, True)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ss sol", "solve"),
        ("ss solve sl", "sliding"),
        ("ss solve sliding --not", "--notation"),
        ("ss solve sliding --notation bl", "blank"),
        ("ss solve chess --j", ""),
    ],
)
def test_the_shell_completes_a_word(ss, monkeypatch, words, expected):
    monkeypatch.setenv("_SS_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", words)
    monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
    assert ss("") == (0, f"{expected}\n", "")


@pytest.mark.parametrize("name", ["games", "cli"])
@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_a_game_imports_its_authors_module_of_our_name(ss_process, game, name, folder):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, f"{name}.py").write_text(f"{COUNTER}\nmain = 2")
    imports = f"from {name} import Counter, main\nfrom games.graphs import named_graph"
    game("", "main + named_graph('path:3').order", before=imports)
    path = {} if folder == "." else {"PYTHONPATH": folder}
    assert ss_process("solve own.py --json", env=path).json["length"] == 5


def test_an_authors_module_runs_only_if_the_game_imports_it(ss_process, game):
    for name in "games.py", "cli.py":
        Path(name).write_text("raise SystemExit('the wrong module')")
    game("", "3")
    for start in "own.py", "sliding --grid 2x2 --after '1 3 2'":
        assert ss_process(f"solve {start} --json", env={"PYTHONPATH": "."}).json["length"] == 3


@pytest.mark.parametrize(("name", "is_idle"), [("a.dot", True), ("a.html", False)])
def test_a_title_is_for_a_page(ss, tmp_path, name, is_idle):
    err = ss(f"dot edge-removal --graph path:2 --title Two -o {tmp_path / name}").err
    assert ("--title changes nothing here" in err) == is_idle
