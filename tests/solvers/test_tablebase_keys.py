"""States that differ must not share a row of a tablebase."""

from statespace import build_tablebase, solve


class Climb:
    """Go up to the top in steps of 1 or 2. Only an unusual top is kept in the instance."""

    top, _key = 6, None

    def __init__(self, at, top):
        self.at = at
        if top != self.top:
            self.top = top

    def key(self):
        self._key = self._key or (self.at, self.top)
        return self._key

    def __eq__(self, other):
        return self.key() == other.key()

    def __hash__(self):
        return hash(self.key())

    def moves(self):
        return [step for step in (1, 2) if self.at + step <= self.top]

    def apply(self, step):
        return Climb(self.at + step, self.top)

    def score(self, step):
        return 0, False

    def payoff(self):
        return -1


def test_an_attribute_that_replaces_a_default_of_the_class_is_part_of_the_key(tmp_path):
    build_tablebase(Climb(0, 6), path := tmp_path / "climb.tb", engine="retrograde")
    stored, other = (solve(Climb(0, top), line=False, tablebase=path) for top in (6, 7))
    assert (stored.value, stored.engine) == (-1, "tablebase")
    assert other.value == 1
