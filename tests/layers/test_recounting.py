"""A folder is used under rules that may have changed only if a new count agrees with it."""

from typing import NamedTuple

import pytest
from attrs import evolve

from statespace import Budget, InputError, Rules, enumerate_states, listening
from statespace.core.errors import Stopped


class Road(NamedTuple):
    end: int
    shortcut: int  # here, a step goes twice as far


def moves(road, state, out):
    out[0] = 1
    return int(state[0] < road.end)


def apply(road, state, move):
    return ((state[0] + 1 + (state[0] == road.shortcut)) % 100,)


def road(end=30, shortcut=-1):
    return Rules(data=Road(end, shortcut), start=(0,), max_moves=1, moves=moves, apply=apply)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def count(rules, folder, **how):
    """The result, and whether the layers were counted again."""
    with listening((notes := []).append):
        result = enumerate_states(rules, workdir=folder, **how)
    return result, any("counted again" in text for text in notes)


def test_the_same_rules_go_on_at_once(tmp_path):
    count(road(), tmp_path, max_depth=10)
    result, has_recounted = count(road(), tmp_path)
    assert (result.resumed_from, result.states, has_recounted) == (11, 31, False)


def test_rules_that_differ_only_further_on_are_counted_again_once(tmp_path):
    count(road(), tmp_path, max_depth=10)
    result, has_recounted = count(road(shortcut=20), tmp_path, max_depth=12)
    assert (result.resumed_from, has_recounted) == (11, True)
    result, has_recounted = count(road(shortcut=20), tmp_path)
    assert (result.states, has_recounted, ".recount" in contents(tmp_path)) == (30, False, False)


@pytest.mark.parametrize(
    ("depth", "other"),
    [(10, road(end=5)), (10, road(shortcut=5)), (None, road(end=31))],
    ids=["ends sooner", "as many states but others", "goes on"],
)
def test_rules_that_differ_within_the_saved_layers_are_refused(depth, other, tmp_path):
    count(road(), tmp_path, max_depth=depth)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="by other rules, whose states at depth"):
        count(other, tmp_path)
    assert contents(tmp_path) == before


def test_a_recount_that_is_stopped_goes_on_later(tmp_path):
    class Short(Budget):
        def tick(self, visits=1):
            super().tick(visits)
            if self.visited >= 15:
                raise Stopped("time", "enough")

    count(road(), tmp_path, max_depth=20)
    before = contents(tmp_path)
    assert count(road(end=40), tmp_path, budget=Short())[0].stopped
    assert contents(tmp_path) == before | {".recount": False}
    result, _ = count(road(end=40), tmp_path)
    assert result.states == 41 and result.visited < 30


def test_files_that_are_not_the_searchs_own_are_never_changed(tmp_path):
    (tmp_path / ".recount").mkdir()
    names = ".lock", ".manifest.json.mine.part", "layer-00001.bin", ".recount/notes.txt"
    for name in names:
        (tmp_path / name).write_text("mine")
    count(road(), tmp_path, max_depth=3)
    count(road(end=8), tmp_path, max_depth=4)
    (tmp_path / "layer-0007.bin").write_text("mine")
    with pytest.raises(InputError, match=r"layer-0007\.bin, but manifest\.json does not name it"):
        count(road(end=8), tmp_path)
    assert {(tmp_path / name).read_text() for name in (*names, "layer-0007.bin")} == {"mine"}


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_search_that_comes_round_to_the_start_drops_reversible(on_disk, tmp_path):
    """Without checks, nothing else would look at the promise."""
    ring = evolve(road(end=100), reversible=True, checked=False)
    where = {"workdir": tmp_path} if on_disk else {"engine": "native-layers"}
    with listening((notes := []).append):
        result = enumerate_states(ring, **where)
    assert (result.states, result.complete, result.assumes) == (100, True, ())
    assert any("the start 0 is met again at depth 100" in text for text in notes)
