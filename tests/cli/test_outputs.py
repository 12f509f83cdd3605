"""No output replaces the game's code, or a file that the command reads."""

import sys
from pathlib import Path

import pytest

GAME = """
import helper
EARLY = int(open("early.dot").read())
class Pile(int):
    def moves(self): return [1] if self else []
    def apply(self, move): return Pile(self - 1)
    def solved(self): return not self
def start(): return Pile(EARLY + int(open("late.dot").read()))
def generate(random): return open("seed-2.txt").read() + str(random.random())
"""
GRAPH = "graph { a -- b }"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    files = {"own.py": GAME, "helper.py": "", "early.dot": "1", "late.dot": "1", "seed-2.txt": ""}
    for name, text in (files | {"g.dot": GRAPH, "g.svg": "a b"}).items():
        Path(name).write_text(text)
    Path("link.tb").symlink_to("own.py")
    Path("twin.dot").hardlink_to("g.dot")
    yield
    sys.modules.pop("helper", None)


@pytest.mark.parametrize(
    ("line", "target"),
    [
        *(("tablebase own.py -o", name) for name in ["own.py", "helper.py", "link.tb"]),
        *(("dot own.py -o", name) for name in ["early.dot", "late.dot"]),
        *(("dot edge-removal g.dot -o", name) for name in ["g.dot", "./g.dot", "twin.dot"]),
        ("dot edge-removal --graph path:2 --tablebase g.dot -o", "g.dot"),
        ("tablebase sliding --graph g.dot -o", "g.dot"),
        ("generate own.py -o", "seed-2.txt"),
        ("compare edge-removal g.svg --python -o", "g.svg"),
        ("compare edge-removal g.svg --python --plot", "g.svg"),
    ],
)
def test_an_output_that_is_an_input_is_refused(ss, line, target):
    before = Path(target).read_bytes()
    status, _, err = ss(line, target)
    assert (status, "will not overwrite" in err) == (2, True)
    assert Path(target).read_bytes() == before


def test_a_numbered_output_is_checked_too(ss):
    assert ss("generate own.py --count 2 -o seed.txt").status == 2
    assert Path("seed-2.txt").read_text() == ""


def test_standard_input_is_an_input(spawn):
    with open("g.dot") as graph:
        assert spawn("dot edge-removal - -o g.dot", stdin=graph).wait() == 2
    assert Path("g.dot").read_text() == GRAPH


@pytest.mark.parametrize("line", ["dot own.py -o out.dot", "tablebase own.py -o out.tb"])
def test_an_earlier_output_is_replaced(ss, line):
    assert (ss(line).status, ss(line).status) == (0, 0)


def test_a_file_that_only_the_rules_read_is_not_replaced(ss, tmp_path):
    (data := tmp_path / "map.dot").write_text("3")
    (game := tmp_path / "late.py").write_text(f"""
from collections import namedtuple
class Walk(namedtuple("Walk", "at")):
    def moves(self):
        with open({str(data)!r}) as file: return [1] * (self.at < int(file.read()))
    def apply(self, step): return Walk(self.at + step)
    def solved(self): return False
def start(): return Walk(0)
""")
    run = ss("dot", game, "-o", data)
    assert (run.status, data.read_text()) == (2, "3")
    assert "will not overwrite" in run.err
