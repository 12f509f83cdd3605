"""Sums of impartial games, against Grundy values by the definition and against minimax."""

import runpy
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple

import pytest
from helpers import ROOT

from statespace import Budget, GameSolver, check, listening, solve
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.solvers.promises.grundy_audit import GrundyAudit

kayles = runpy.run_path(str(ROOT / "docs/examples/kayles.py"))["start"]


def random_rules(seed, largest=14):
    """For each size of heap, what a move may leave of it: up to three smaller heaps."""
    random = Random(seed)

    def rest(size):
        cuts = sorted(random.choices(range(size), k=random.randint(1, 3)))
        return tuple(b - a for a, b in zip([0, *cuts], cuts, strict=False) if b > a)

    return tuple(
        tuple(rest(size) for _ in range(random.randint(size > 2, 4) if size else 0))
        for size in range(largest + 1)
    )


RULES = tuple(map(random_rules, range(24)))


class Heaps(NamedTuple):
    game: int
    sizes: tuple[int, ...]

    def moves(self):
        rules = RULES[self.game]
        return [(at, way) for at, size in enumerate(self.sizes) for way in range(len(rules[size]))]

    def apply(self, move):
        at, way = move
        rest = self.sizes[:at] + self.sizes[at + 1 :] + RULES[self.game][self.sizes[at]][way]
        return type(self)(self.game, tuple(sorted(rest)))

    def score(self, move):
        return 0, False

    def payoff(self):
        return -1

    def parts(self):
        return [type(self)(self.game, (size,)) for size in self.sizes]


@cache
def grundy(state):
    values = {grundy(state.apply(move)) for move in state.moves()}
    return next(value for value in count() if value not in values)


def test_random_sums_have_the_value_and_the_line_of_minimax():
    values = set()
    for game in range(len(RULES)):
        start = Heaps(game, tuple(sorted(Random(game).choices(range(1, 11), k=1 + game % 3))))
        found = solve(start, engine="sprague-grundy", each_move=True)
        wanted = solve(start, engine="minimax", each_move=True)
        assert (found.grundy, found.assumes) == (grundy(start), ()), game
        assert (found.value, found.line) == (wanted.value, wanted.line), game
        assert found.move_values == wanted.move_values and wanted.grundy is None
        values.add(found.grundy)
    assert len(values) > 3


def test_the_fastest_win_in_a_sum_is_that_of_retrograde_analysis():
    for game in range(10):
        found, wanted = (
            solve(Heaps(game, (5, 8)), engine=engine, fastest=True)
            for engine in ("sprague-grundy", "retrograde")
        )
        assert (found.distance, found.line) == (wanted.distance, wanted.line)
        assert found.grundy == grundy(Heaps(game, (5, 8)))


class Strips(NamedTuple):
    """Cells as bits. A move takes two that are 1 or 2 apart, so a gap of two splits the game."""

    free: int

    def moves(self):
        pairs = [pair << at for at in range(24) for pair in (3, 5)]
        return [pair for pair in pairs if self.free & pair == pair]

    def apply(self, pair):
        return Strips(self.free & ~pair)

    def score(self, pair):
        return 0, False

    def payoff(self):
        return -1

    def parts(self):
        parts, rest = [], self.free
        while rest:
            rest //= rest & -rest
            width = 1
            while rest >> width & 3:
                width += 1
            parts.append(Strips(rest & (1 << width) - 1))
            rest >>= width
        return parts

    def canonical(self):
        width = self.free.bit_length()
        return min(self.free, sum((self.free >> at & 1) << width - 1 - at for at in range(width)))


def test_compiled_sums_agree_with_the_plain_ones():
    start, random = Strips((1 << 20) - 1), Random(0)
    plain, native = (GameSolver(start, engine=name) for name in ("sprague-grundy", "native"))
    with listening((notes := []).append):
        for state in (
            start,
            *(Strips(random.getrandbits(20) | random.getrandbits(20)) for _ in range(12)),
        ):
            wanted, found = plain.solve(state), native.solve(state)
            assert (found.grundy, found.line) == (wanted.grundy, wanted.line)
    assert found.engine == "native-sprague-grundy" and not [n for n in notes if "promise" in n]


def test_a_long_row_of_kayles_follows_the_known_period():
    """From 72 pins on, the values repeat every 12 (Guy and Smith, 1956)."""
    solution = solve(state := kayles(pins=82), engine="sprague-grundy")
    assert (solution.grundy, solution.value, solution.assumes) == (2, 1, ("parts",))
    for step in solution.line:
        assert step.move in state.moves()
        state = state.apply(step.move)
    assert not state.moves() and len(solution.line) % 2 == 1


def test_two_parts_that_are_alike_need_no_search():
    twins = type(kayles())("|" * 500 + "." + "|" * 500)
    solution = solve(twins, line=False, budget=Budget(seconds=60))
    assert (solution.value, solution.grundy, solution.visited) == (-1, 0, 0)


class Forgetful(Heaps):
    def parts(self):
        return super().parts()[-1:]


class Misere(Heaps):
    def payoff(self):
        return 1


class Scoring(Heaps):
    def score(self, move):
        return int(len(self.sizes) == 2), False


class Numbers(Heaps):
    def parts(self):
        return self.sizes


class Passing(Heaps):
    def apply(self, move):
        return self if move == (0, 0) else super().apply(move)


@pytest.mark.parametrize("kind", [Forgetful, Misere, Scoring, Numbers, Passing])
def test_broken_parts_are_dropped_and_check_finds_them(kind):
    start = kind(1, (6, 9))
    with listening((notes := []).append):
        found = solve(start)
    assert "The promise parts is broken" in notes[0]
    assert (found.value, found.grundy, found.assumes) == (
        solve(start, engine="retrograde").value,
        None,
        (),
    )
    assert [fault.kind for fault in check(start).faults] == ["parts"]


def test_a_canonical_that_keeps_only_the_winner_is_dropped():
    class Coarse(Heaps):
        def canonical(self):
            return grundy(Heaps(*self)) > 0, bool(self.moves())

    start = Coarse(1, (6, 9))
    with listening((notes := []).append):
        assert solve(start).value == (1 if grundy(Heaps(*start)) else -1)
    assert "is broken" in notes[0]
    assert [fault.kind for fault in check(start).faults] == ["canonical"]


def test_check_passes_true_parts():
    for start in Heaps(2, (5, 9)), Strips(1023), kayles(pins=7):
        report = check(start)
        assert report.complete and not report.faults and not report.unchecked


class Twins(NamedTuple):
    """Its `parts` forgets a second heap of one size, and a search meets only single heaps."""

    sizes: tuple[int, ...]

    def moves(self):
        return [at for at, size in enumerate(self.sizes) if size]

    def apply(self, at):
        return Twins((*self.sizes[:at], self.sizes[at] - 1, *self.sizes[at + 1 :]))

    def score(self, at):
        return 0, False

    def payoff(self):
        return -1

    def parts(self):
        return [Twins((size,)) for size in set(self.sizes)]


def test_the_ends_of_random_games_show_false_parts_of_a_large_start():
    audit = GrundyAudit(Model.of(Twins((21,) * 8)), Budget())
    with pytest.raises(BrokenPromise, match="its parts give"):
        audit.check_endgames()
