"""Rows of several words, folded by symmetry or not, sorted in memory and on disk."""

import shutil
from typing import NamedTuple

import numpy as np
import pytest
from attrs import evolve
from helpers import ROOT
from twins import found_by, twins

from statespace import Budget, InputError, enumerate_states, listening
from statespace.compiler.words import mix
from statespace.layers.merging import Merger
from statespace.native.support.shape import Shape

STORED = ROOT / "tests" / "stored"


@pytest.fixture(autouse=True)
def tiny_parts(monkeypatch):
    monkeypatch.setattr("statespace.layers.search.CHILDREN_IN_CACHE", 64)
    monkeypatch.setattr(
        "statespace.layers.external_memory.SHARE_FOR_CHILDREN", 4000 / Budget().room()
    )


@pytest.mark.parametrize("folded", [False, True])
@pytest.mark.parametrize("on_disk", [False, True])
def test_every_state_is_in_its_layer(folded, on_disk, tmp_path):
    where = {"workdir": tmp_path} if on_disk else {"engine": "native-layers"}
    wanted = found_by(twins(1), engine="breadth-first", up_to_symmetry=folded)
    assert found_by(twins(1), up_to_symmetry=folded, budget=Budget(threads=3), **where) == wanted


def test_keys_that_share_half_a_hash_stay_apart():
    halves, pairs = {}, []
    while len(pairs) < 2:
        key = (len(halves) + len(pairs),)
        if (first := halves.setdefault(mix(key) >> 32, key)) != key:
            pairs.append((first, key))
    [(a, b), (c, d)] = pairs
    merger = Merger(Shape((0, 0), (0,), (0, 0, 0)), Budget())
    given = zip([b, a, d, b, c, a], range(6, 0, -1), strict=True)
    rows = merger.distinct(np.array([(*key, 0, word) for key, word in given]))
    assert sorted(rows.tolist()) == sorted([[*a, 0, 1], [*b, 0, 3], [*c, 0, 2], [*d, 0, 4]])
    known = merger.distinct(np.array([(*b, 9, 9), (*c, 9, 9)]))
    assert set(merger.less(rows, known)[:, 0].tolist()) == {*a, *d}


@pytest.mark.parametrize(
    ("name", "folded"),
    [("layers-v2", False), ("layers-v2-folded", True), ("layers-v2-assumes", False)],
)
def test_a_folder_of_format_version_2_resumes(name, folded, tmp_path):
    folder = shutil.copytree(STORED / name, tmp_path / "run")
    rules = twins(2, nodes=300)
    with pytest.raises(InputError, match="up to symmetry" if folded else "without symmetry"):
        enumerate_states(rules, workdir=folder, up_to_symmetry=not folded)
    result = enumerate_states(rules, workdir=folder, up_to_symmetry=folded)
    assert result.resumed_from == 6
    assert result.layers == enumerate_states(rules, up_to_symmetry=folded).layers


def test_a_folder_reduced_by_another_symmetry_is_refused(tmp_path):
    enumerate_states(twins(1), workdir=tmp_path, up_to_symmetry=True, max_depth=3)
    finer = evolve(twins(1), canonical=lambda graph, state: state[1] | state[0] & 1)
    with pytest.raises(InputError, match="other rules"):
        enumerate_states(finer, workdir=tmp_path, up_to_symmetry=True)


class Lock(NamedTuple):
    """One wrong turn leads back, so no random walk sees that the last turn brings a huge prize."""

    turns: int = 0
    prize: int = 0

    def moves(self):
        return () if self.prize else range(4)

    def apply(self, move):
        if move != self.turns % 4:
            return Lock()
        return Lock(self.turns + 1, (self.turns == 30) << 40)


def test_a_class_resumes_and_counts_again_when_it_outgrows_its_words(tmp_path):
    notes, listed = [], []
    with listening(notes.append):
        enumerate_states(Lock(), workdir=tmp_path, max_depth=3)
        assert enumerate_states(Lock(), workdir=tmp_path, max_depth=5).resumed_from == 4
        enumerate_states(Lock(), workdir=tmp_path, visit=lambda _, lock: listed.append(lock.turns))
        again = enumerate_states(Lock(), workdir=tmp_path)
    assert listed == list(range(5, 32))
    assert any("need other words" in text for text in notes)
    assert (again.engine, again.resumed_from) == ("native-disk", 32)
    assert again.farthest == (Lock(31, 1 << 40),)
    with pytest.raises(InputError, match="another start"):
        enumerate_states(Lock(1), workdir=tmp_path)
