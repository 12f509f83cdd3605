"""Files and reading options, through the command."""

import json
import re
import subprocess
import sys

import pytest
from helpers import INPUTS

CASES = [json.loads(line) for line in (INPUTS / "cases.jsonl").read_text().splitlines()]
REFUSED = {  # of those that may be read or refused
    *("tgf.tgf", "ended-lists.txt", "metis.graph"),
    *("boxes-open-marks.txt", "dash-lists.txt", "edges-own-header.csv"),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join([case["file"], *case["args"]]))
def test_a_file_gets_its_answer_or_one_line_with_the_cause(ss, case):
    path, expected = INPUTS / case["file"], dict(case["expect"])
    verb, *flag = case.get("verb", "solve").split()
    run = ss(verb, case["game"], *flag, path, "--json", *case["args"])
    if (refusal := expected.pop("or_error", None)) and case["file"] in REFUSED:
        expected = {"error": refusal}
    if pattern := expected.get("error") or expected.get("either"):
        assert (run.status, run.out) == (2, "")
        assert re.fullmatch(rf"Error: {re.escape(str(path))}.+\n", run.err)
    else:
        pattern = expected.pop("note", "vertices|board|boxes|goal")
        answer = run.json | {"line_length": len(run.json.get("line") or [])}
        assert {key: answer[key] for key in expected} == expected
    assert re.search(pattern, run.err.replace(str(path), ""), re.IGNORECASE)


@pytest.mark.parametrize(("format", "value"), [("edges", -3), ("counted-edges", 3)])
def test_format_settles_two_readings(ss, format, value):
    run = ss(f"solve edge-removal --json --format {format}", INPUTS / "edges-or-count.txt")
    assert run.json["value"] == value


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        ("sliding --grid 2x2 --goal blank_last", "blank-first, blank-last, spiral"),
        ("sliding --grid 2x2 --max-vertices -1", "--max-vertices takes"),
        ("edge-removal --graph path:2 --max-vertices -1", "--max-vertices takes"),
        ("sliding --start '1 1/2 0'", "--start: label 1 appears twice, and label 3 is missing"),
    ],
)
def test_a_bad_option_is_named(ss, line, pattern):
    run = ss(f"solve {line}")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert pattern in run.err


def test_bad_dot_gets_one_line_and_none_from_graphviz(ss_process):
    run = ss_process("solve edge-removal -", stdin="Title\ngraph {\n a -- b\n b -- ;\n}\n")
    assert run.err == "Error: standard input, line 4: not valid DOT: syntax error.\n"


def test_plain_formats_need_no_heavy_library():
    script = (
        "import sys; from statespace import Source; from games import edge_removal, sliding\n"
        "for text in '0 1\\n1 0', 'a b', '1: 2': edge_removal.start(Source(text))\n"
        "sliding.start(Source('1 2/0 3'))\n"
        "assert not {'networkx', 'numpy', 'pygraphviz'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
