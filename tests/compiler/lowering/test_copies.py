"""Packing loses caches and aliases, which copies can show. Then the class stays in Python.

Each fault needs a run of 25 threes, which no sample has, so only a guard can find it.
"""

import copy
from dataclasses import dataclass, field
from functools import cached_property

import pytest
from compiler.lowering.test_lowered import (  # noqa: F401
    agree,
    unoptimised,
)

from statespace.compiler.lowering import compiling
from statespace.compiler.lowering.class_cache import CacheEntry
from statespace.core.errors import NotCompiled

RARE = 25


@pytest.fixture(autouse=True, params=["flat", "general"])
def form(request, monkeypatch):
    monkeypatch.setattr(CacheEntry, "load", lambda entry: None)
    monkeypatch.setattr(CacheEntry, "save", lambda entry, code: None)
    if request.param == "general":
        flat_form = compiling.FlatForm
        monkeypatch.setattr(compiling, "FlatForm", lambda game, _, size: flat_form(game, (), size))
    return request.param


def following(n, move):
    return n + 1 if move == 3 and n < RARE else 0


class Puzzle:
    def moves(self):
        return [1, 2, 3]

    def solved(self):
        return False


@dataclass(unsafe_hash=True)
class Cached(Puzzle):
    n: int = 0

    @cached_property
    def double(self):
        return 2 * self.n


@dataclass(unsafe_hash=True)
class Lazy(Puzzle):
    n: int = 0
    kept: int | None = field(default=None, compare=False)

    @property
    def double(self):
        if self.kept is None:
            self.kept = 2 * self.n
        return self.kept


def by_copy(state):
    child = copy.copy(state)
    child.n = 0
    return child


def by_update(state):
    child = type(state)()
    child.__dict__.update(state.__dict__)
    child.n = 0
    return child


def changed_after_asking(state):
    child = type(state)(state.n)
    child.n = child.double // 4
    return child


@pytest.mark.parametrize("spoil", [by_copy, by_update, changed_after_asking])
@pytest.mark.parametrize("base", [Cached, Lazy])
def test_a_cache_that_may_be_stale_is_refused(base, spoil):
    class Game(base):
        def apply(self, move):
            return spoil(self) if self.n == RARE else Game(following(self.n, move))

    with pytest.raises(NotCompiled, match="out of date"):
        agree(Game(), 30)


def test_a_cache_that_is_reset_or_current_compiles():
    class Game(Lazy):
        def apply(self, move):
            child = copy.copy(self)
            child.n, child.kept = following(self.double // 2, move), None
            return child if child.double < 20 else Game()

    agree(Game(), 12)


@dataclass
class Grid(Puzzle):
    rows: list
    n: int = 0

    def __hash__(self):
        return self.n

    def apply(self, move):
        child = copy.deepcopy(self)
        child.rows[move % 2][0] ^= 1
        child.n = following(self.n, move)
        return child


class Sharing(Grid):
    def apply(self, move):
        child = Grid.apply(self, move)
        if self.n == RARE:
            child.rows[0] = child.rows[1]
        return child


def test_deepcopy_compiles_for_states_without_aliases(form):
    rules = agree(Grid([[0, 0], [0, 0]]), 5)
    assert ("children" in rules.origin.listing()) == (form == "flat")
    assert "General form for children" not in rules.origin.listing()
    aliased = Grid([[0, 0]] * 2)
    assert not rules.origin.fits(aliased)
    with pytest.raises(NotCompiled, match="two places"):
        rules.pack(aliased)


@pytest.mark.parametrize("start", [Grid([[0, 0]] * 2), Sharing([[0, 0], [0, 0]])])
def test_an_alias_is_refused_where_deepcopy_could_show_it(start):
    with pytest.raises(NotCompiled, match="two places"):
        agree(start, 30)


def test_an_alias_does_no_harm_without_deepcopy():
    class Sliced(Grid):
        def apply(self, move):
            rows = [row[:] for row in self.rows]
            rows[move % 2][0] ^= 1
            return Sliced(rows)

    agree(Sliced([[0, 0]] * 2), 3)
