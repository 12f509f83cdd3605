"""A solver that is kept for the next level must not fill the game's memo from the last one."""

import json

import pytest

GAME = """
import array, types, typing
memo = {holder}
class Pile(typing.NamedTuple):
    n: int
    most: int
    def limit(self):
        {place} = {place} or self.most
        return {place}
    def moves(self): return range(1, min(self.n, self.limit()) + 1)
    def apply(self, take): return Pile(self.n - take, self.most)
    def score(self, take): return 0, False
    def payoff(self): return -1
    def canonical(self): return self.n, self.limit()
def start(most: int = 2): return Pile(12, most)
"""


@pytest.mark.parametrize(
    ("holder", "place"),
    [
        ("[0]", "memo[0]"),
        ("array.array('i', [0])", "memo[0]"),
        ("types.SimpleNamespace(most=0)", "memo.most"),
    ],
)
def test_levels_that_differ_only_in_a_compared_field(ss, tmp_path, holder, place):
    (game := tmp_path / "limit.py").write_text(GAME.format(holder=holder, place=place))
    lines = ss("solve", game, "--most", "2..5", "--json").out.splitlines()
    assert [json.loads(line)["value"] for line in lines] == [-1, -1, 1, -1]
