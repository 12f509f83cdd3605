import ast
import re
from pathlib import Path

import pytest
from helpers import INPUTS

import cli
from statespace.core.messages import summaries
from statespace.core.messages.dutch import DUTCH

MATRIX = INPUTS / "matrix.txt"


def test_the_verdict_and_the_line_in_dutch(ss):
    text = ss("solve edge-removal --lang nl", str(MATRIX)).out
    assert "winnend voor Bea" in text
    assert "verschil van 2 punten" in text
    assert "(0,1) wordt weggenomen door Abe" in text
    assert "remise" in ss("solve edge-removal --graph path:1 --lang nl").out


def test_every_sentence_of_the_command_has_its_dutch():
    said = set()
    for path in *Path(cli.__file__).parent.rglob("*.py"), Path(summaries.__file__):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
                callee = ast.unparse(node.func)
                if callee.endswith(("words", "Message.of")):
                    said.add(node.args[0].value)
    assert len(said) > 40
    assert said <= DUTCH.keys()


@pytest.mark.parametrize(
    ("line", "stdin", "expected"),
    [
        ("solve sliding --start 125/340/678", "", "De kortste route telt 3 zetten."),
        ("solve edge-removal --graph path:4 --each-move", "", "De waarde van elke zet, voor Abe:"),
        (
            "solve edge-removal --graph boxes:4x5 --engine minimax --time-limit 0.01",
            "",
            "Gestopt: de tijdslimiet van 0.01 s",
        ),
        ("solve edge-removal -", "a b\nb c", "lijst van takken, 3 knopen, 2 takken."),
        (
            "enumerate sliding --grid 2x2",
            "",
            "12 toestanden van de 24 opstellingen; de verste ligt",
        ),
        (
            "enumerate sliding --grid 6x6 --components",
            "",
            "2 componenten van ongeveer 1,86 x 10^41",
        ),
        ("compare sliding --start 13/20 --engines astar --repeats 1", "", "prijs    bezoeken"),
        ("compare edge-removal --graph path:3 --python --repeats 1", "", "te weinig metingen"),
        ("solve boxes -", "+-+\n|\n+ +", "1x1 vakjes, nog 2 van de 4 lijnen."),
        ("play edge-removal --graph path:2", "0 1", "geen takken"),
        ("play sliding --start 13/20", "2\nterug\noplossing\nstop\n", "telt 2 zetten: 3 1"),
        (
            "review sliding --start 13/20 --line -",
            "2 2 3 1",
            "Zet 1, 2, maakt de route 2 zetten langer; beter was 3.",
        ),
    ],
)
def test_each_verb_in_dutch(ss, line, stdin, expected):
    _, out, err = ss(f"{line} --lang nl", stdin=stdin)
    assert expected in out + err
    assert not re.search(r"\b(the|moves?|value|best|states?|depth|runs|time)\b", out, re.IGNORECASE)
