"""The rows of a tablebase that a release has checked, and noted in the cache, stay checked."""

import shutil
from pathlib import Path
from unittest.mock import Mock

from helpers import ROOT

from statespace import Budget
from statespace.core import machine
from statespace.solvers.tablebase import verification

ROWS, CHECKED = 20, {0, 3, 9, 19}


def test_a_record_of_version_1_spares_just_the_rows_that_it_holds(monkeypatch, tmp_path):
    shutil.copytree(ROOT / "tests/stored/table-v1", tmp_path / "tables")
    monkeypatch.setattr(machine, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(verification, "LONG_CHECK", ROWS)
    facts, checks = {"keys": "digest"}, Mock()
    verifier = verification.Verifier(Path("toy.tb"), facts, ROWS, "toy rules", checks, Budget())
    for row in range(ROWS):
        verifier.require(row, row)
    assert {call.args[0] for call in checks.one.call_args_list} == set(range(ROWS)) - CHECKED
