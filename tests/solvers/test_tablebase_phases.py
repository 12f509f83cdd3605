"""Tablebases of games that have a class for each phase."""

import runpy
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pytest

from statespace import Budget, Tablebase, build_tablebase, listening, solve
from statespace.solvers.tablebase.digests import digest, digest_keys


class Placing(NamedTuple):
    """Its children are of a class without `canonical`, so its mirror image has other children."""

    left: int
    right: int

    def moves(self):
        return [side for side in (0, 1) if self[side]]

    def apply(self, side):
        sizes = self.left - (side == 0), self.right - (side == 1)
        return Placing(*sizes) if sum(sizes) > 4 else Taking(sizes)

    def score(self, side):
        return 0, False

    def canonical(self):
        return min(self), max(self)


class Taking(NamedTuple):
    sizes: tuple[int, int]

    def moves(self):
        return [side for side in (0, 1) if self.sizes[side]]

    def apply(self, side):
        return Taking((0, self.sizes[1]) if side == 0 else (self.sizes[0], 0))

    def score(self, side):
        return self.sizes[side], False


def test_a_phase_without_canonical_is_stored_without_symmetry(tmp_path):
    with listening((notes := []).append):
        built = build_tablebase(Placing(4, 4), tmp_path / "a.tb", engine="retrograde")
    assert not built.symmetric and "Taking has no canonical" in notes[0]
    for state in Placing(4, 4), Placing(1, 4), Placing(4, 1), Taking((3, 1)), Taking((1, 3)):
        found = solve(state, tablebase=tmp_path / "a.tb")
        assert (found.value, found.engine) == (solve(state).value, "tablebase")


STORED = Path(__file__).parents[1] / "stored" / "tablebase-v2"
Left, Right = map(runpy.run_path(str(STORED / "phases.py")).get, ["Left", "Right"])


@cache
def value(kind, stones):
    children = map(kind(stones).apply, kind(stones).moves())
    return max((-value(type(child), child.stones) for child in children), default=-1)


def test_equal_tuples_of_two_classes_have_two_rows(tmp_path):
    build_tablebase(Left(20), tmp_path / "a.tb", engine="retrograde")
    with listening((notes := []).append):
        table, _ = (Tablebase(tmp_path / "a.tb", start) for start in (Left(20), Right(19)))
    assert not notes  # the rules are known from either phase
    assert table.look_up(Right(20)) is None
    for kind, stones in product((Left, Right), range(11)):
        assert table.look_up(kind(stones)).value == value(kind, stones)


def test_a_file_of_version_2_opens():
    table = Tablebase(STORED / "phases.tb", Left(20))
    for kind, stones in product((Left, Right), range(11)):
        assert table.look_up(kind(stones)).value == value(kind, stones)


def test_a_class_inside_a_state_is_named_only_if_another_could_be_taken_for_it():
    keys, facts = digest_keys([(Left(3), Placing(1, 2)), (Right(3), Placing(1, 2))], Budget())
    assert digest((Right(3), (1, 2)), facts["unnamed"]) == keys[1] != keys[0]
    [key], facts = digest_keys([Left(3)], Budget())
    assert digest((3,), facts["unnamed"]) == key != digest(Right(3), facts["unnamed"])


@pytest.mark.parametrize("name", ["hashes_left", "_bonus"])
def test_every_attribute_that_equality_reads_goes_into_a_key(name):
    class Purse:
        _bonus = None

        def __init__(self, value):
            self.hashes_left = 0
            setattr(self, name, value)

        def __eq__(self, other):
            return (self.hashes_left, self._bonus) == (other.hashes_left, other._bonus)

    assert digest(Purse(1), []) == digest(Purse(1), []) != digest(Purse(2), [])
