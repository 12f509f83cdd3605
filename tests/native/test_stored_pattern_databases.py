"""A table that a release has cached still means the same, unless `VERSION` has changed its name."""

import shutil
from math import inf

import numpy as np
from factored_puzzles import distances, pancakes
from helpers import ROOT

from statespace import Budget
from statespace.core import machine
from statespace.native.factored import databases
from statespace.native.factored.tokens import Tokens


def test_a_derived_table_of_version_1_gives_the_true_distances(monkeypatch, tmp_path):
    monkeypatch.setattr(databases, "TRIAL_BITS", 3)
    monkeypatch.setattr(databases, "LEAST_STORED", 1000)
    puzzle = pancakes(range(5))
    tables = databases.GrowingDatabases(tokens := Tokens(puzzle), Budget())
    shutil.copytree(ROOT / "tests/stored/table-v1", tmp_path / "tables")
    monkeypatch.setattr(machine, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(tables, "_built", None)
    assert tables.grow(inf)
    truth = distances(puzzle)
    estimates = tables.best.estimate(tokens.of_facts(puzzle.first_fact + np.array(list(truth))))
    assert (estimates * tokens.unit).tolist() == list(truth.values())
