"""Small games whose rules are nearly right, or whose numbers are extreme."""

import json
import re

import pytest
from helpers import ROOT

TRAPS = ROOT / "tests" / "traps"
CASES = [json.loads(line) for line in (TRAPS / "cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_answer_is_right_or_the_message_has_the_cause(ss, ss_process, case):
    verb, *options = case["args"]
    call = ss_process if "--memory" in options else ss  # the limit covers the whole process
    run, wanted = call(verb, TRAPS / case["file"], *options, "--json"), dict(case["expect"])
    assert run.status == (2 if "error" in wanted else 0), run.err
    assert re.search(wanted.pop("error", None) or wanted.pop("note", ""), run.err)
    assert not wanted or {key: run.json[key] for key in wanted} == wanted


def test_a_constant_that_cannot_be_pickled_still_tells_code_apart(ss_process):
    for last in 5, 7:
        run = ss_process(
            "enumerate", TRAPS / "stale_enum.py", "--engine", "native", "--json", "--n", last
        )
        assert run.json["states"] == last + 1
