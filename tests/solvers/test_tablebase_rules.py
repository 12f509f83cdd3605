"""A tablebase is used under other rules only if every row that is needed agrees with them."""

from random import Random
from typing import NamedTuple

import dice
import pytest
from attrs import evolve
from duels import large_duel, packed

from statespace import Budget, InputError, Rules, Tablebase, build_tablebase, listening, solve
from statespace.core.errors import Stopped
from statespace.solvers.tablebase import verification

CORRIDOR = """
from typing import NamedTuple
class At(NamedTuple):
    cell: int
    def moves(self): return ["step", "jump"] * (self.cell < END)
    def apply(self, move): return At(self.cell + (self.leap() if move == "jump" else 1))
    def leap(self): return LADDERS.get(self.cell, 1)
    def solved(self): return self.cell == END
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.tb"


def corridor(source=CORRIDOR, **data):
    exec(source, scope := {"__name__": "game", "END": 1500, "LADDERS": {}} | data)
    return scope["At"]


def notes_of(call, *arguments, **keywords):
    with listening((notes := []).append):
        call(*arguments, **keywords)
    return notes


def test_one_changed_row_far_from_the_start_is_found(path):
    build_tablebase(corridor()(0), path, engine="retrograde")
    assert not notes_of(Tablebase, path, corridor()(700))
    with pytest.raises(InputError, match=r"other rules: in the state At\(cell=1400\)"):
        Tablebase(path, corridor(LADDERS={1400: 50})(0))


def test_a_change_that_alters_no_row_is_accepted(path):
    build_tablebase(corridor()(0), path, engine="retrograde")
    start = corridor(LADDERS={2000: 50})(0)
    assert "row by row" in notes_of(Tablebase, path, start)[0]
    route = solve(start, tablebase=path)
    assert (route.cost, route.engine) == (1500, "tablebase")


def test_rows_before_the_opening_position_are_checked_when_they_are_asked_for(path):
    build_tablebase(corridor()(0), path, engine="retrograde")
    at = corridor(LADDERS={100: 50})
    table = Tablebase(path, at(1000))
    assert table.look_up(at(101)).value == 1399
    for _ in range(2):  # a check that failed leaves no row marked as right
        with pytest.raises(InputError, match="other rules"):
            table.look_up(at(99))


def test_an_open_table_is_checked_again_once_a_global_has_changed(path):
    start = corridor(LADDERS=(ladders := {}))(0)
    build_tablebase(start, path, engine="retrograde")
    table = Tablebase(path, start)
    ladders[1400] = 50
    with pytest.raises(InputError, match="other rules"):
        solve(start, tablebase=table)


def test_rules_that_read_a_file_are_checked_every_time(path):
    (file := path.with_name("ladder.txt")).write_text("1")
    source = CORRIDOR.replace("LADDERS", "{7: int(FILE.read_text())}")
    start = corridor(source, FILE=file, END=20)(0)
    build_tablebase(start, path, engine="retrograde")
    assert solve(start, tablebase=path).engine == "tablebase"
    file.write_text("5")
    with pytest.raises(InputError, match="other rules"):
        solve(start, tablebase=path)


def test_a_long_check_is_made_once_and_keeps_to_the_time_limit(path, monkeypatch):
    monkeypatch.setattr(verification, "LONG_CHECK", 100)
    monkeypatch.setenv("STATESPACE_CACHE", str(path.parent / "cache"))
    build_tablebase(corridor()(0), path, engine="retrograde")
    start = corridor(LADDERS={2000: 50})(0)
    with pytest.raises(Stopped):
        Tablebase(path, start, budget=Budget(seconds=0))
    assert [len(notes_of(Tablebase, path, start)) for _ in range(2)] == [1, 0]
    with pytest.raises(InputError, match="other rules"):
        Tablebase(path, corridor(LADDERS={1400: 50})(0))


class Pile(NamedTuple):
    """Its packed rules hold `most` in a closure, so neither its words nor its data have it."""

    stones: int
    most: int

    def moves(self):
        return range(1, min(self.most, self.stones) + 1)

    def apply(self, take):
        return self._replace(stones=self.stones - take)

    def solved(self):
        return self.stones == 0

    def packed(self):
        most = self.most

        def moves(data, state, out):
            for at in range(most):
                out[at] = at + 1
            return min(most, state[0])

        return Rules(
            start=(self.stones,),
            max_moves=3,
            moves=moves,
            apply=lambda data, state, take: (state[0] - take,),
            solved=lambda data, state: state[0] == 0,
            pack=lambda pile: (pile.stones,),
            unpack=lambda words: Pile(words[0], most),
        )


def test_what_packed_rules_hold_in_a_closure_belongs_to_them(path):
    assert build_tablebase(Pile(12, 2), path, engine="native").assumes == ("packed",)
    assert solve(Pile(10, 2), tablebase=path).engine == "tablebase"
    with pytest.raises(InputError, match="other rules"):
        solve(Pile(10, 3), tablebase=path)


@pytest.mark.parametrize("name", ["game.py", "link.tb"])
def test_only_a_tablebase_is_replaced(name, path):
    (source := path.with_name("game.py")).write_text(CORRIDOR)
    path.with_name("link.tb").symlink_to(source)
    with pytest.raises(InputError, match="not a tablebase, so it is not replaced"):
        build_tablebase(corridor()(0), path.with_name(name))
    assert source.read_text() == CORRIDOR
    path.touch()
    for end in 3, 4:
        assert build_tablebase(corridor(END=end)(0), path).states == end + 1


@pytest.mark.parametrize("manifest", [None, '{"name": "my app"}'])
def test_other_files_in_the_checkpoints_folder_are_kept(manifest, path):
    (folder := path.with_name("game.tb.unfinished")).mkdir()
    mine = {"news.column": "a", ".film.part": "b"} | (
        {"manifest.json": manifest} if manifest else {}
    )
    for name, text in mine.items():
        (folder / name).write_text(text)
    build_tablebase(corridor(END=3)(0), path)
    assert {file.name: file.read_text() for file in folder.iterdir()} == mine


@pytest.fixture
def checked_in_python(monkeypatch):
    """Makes every table count as large. The list holds the states that Python has checked."""
    monkeypatch.setattr(verification, "LONG_CHECK", 3)
    monkeypatch.setattr(verification, "LONG_IN_PYTHON", 3)
    monkeypatch.setattr(verification, "save_table", lambda *_: None)
    monkeypatch.setattr("statespace.solvers.tablebase.reading.rules_fingerprint", lambda _: None)
    monkeypatch.setattr("statespace.solvers.tablebase.reading.data_digest", lambda _: None)
    monkeypatch.setattr("statespace.solvers.tablebase.building.data_digest", lambda _: None)
    states, check = [], Tablebase.check
    monkeypatch.setattr(Tablebase, "check", lambda *pair: states.append(pair[1]) or check(*pair))
    return states


def test_a_large_table_is_built_again_and_judged_as_in_python(path, checked_in_python, monkeypatch):
    def verdict(duel, least_rows):
        monkeypatch.setattr(verification, "LONG_IN_PYTHON", least_rows)
        checked_in_python.clear()
        try:
            Tablebase(path, packed(duel))
        except InputError as problem:
            assert "other rules" in str(problem)
            return False
        return True

    verdicts = []
    for seed in range(8):
        duel, random = large_duel(seed, 60, 2), Random(seed)
        build_tablebase(packed(duel), path, engine="native", up_to_symmetry=False)
        assert verdict(duel, 3) and len(checked_in_python) <= 3
        for _ in range(5):
            links, payoffs, at = list(duel.links), list(duel.payoffs), random.randrange(60)
            links[at], payoffs[at] = links[at][: random.randrange(1, 9)], payoffs[at] + 1
            other = evolve(duel, links=links, payoffs=payoffs)
            verdicts.append(verdict(other, 3))
            assert verdicts[-1] == verdict(other, 10**9)
    assert set(verdicts) == {False, True}


def test_a_large_table_of_chance_is_built_again(path, checked_in_python):
    starts = (dice.packed(dice.random_table(seed, cycles=True)) for seed in range(20))
    start = next(s for s in starts if build_tablebase(s, path, engine="native").states > 5)
    checked_in_python.clear()
    Tablebase(path, start)
    assert len(checked_in_python) == 3


def test_expected_values_that_only_bear_each_other_out_are_refused(path):
    def game(after_tails):
        class Toss(int):
            def moves(self):
                return [["heads", "tails"], ["cash"], []][self]

            def odds(self):
                return [0.5, 0.5] if self == 0 else None

            def apply(self, move):
                return Toss({"heads": 0, "tails": after_tails, "cash": 2}[move])

            def score(self, move):
                return int(move == "cash"), True

        return Toss(0)

    build_tablebase(game(after_tails=1), path, engine="value-iteration")
    with pytest.raises(InputError, match="other rules"):  # it is worth 0 now, but 1 = (1 + 1) / 2
        Tablebase(path, game(after_tails=0))
