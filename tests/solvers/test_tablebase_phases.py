"""Tablebases of games that have a class for each phase."""

from typing import NamedTuple

from statespace import build_tablebase, listening, solve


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
