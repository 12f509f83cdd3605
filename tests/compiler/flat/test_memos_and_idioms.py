"""Memos, counters and other idioms: the flat form gives Python's result, or else has none."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from textwrap import dedent
from typing import NamedTuple, NewType, cast

import pytest
from compiler.flat.symbolic import FAILED, flat_results
from compiler.flat.test_flat_form import compiled

from statespace.compiler.lowering.parts import Choice, Record, Row, Span

ARGUMENTS = Record(tuple, (Row(tuple, Span(0, 2), 4, 4), Span(0, 2), Choice(("a1", "b22"))))
CASES = [((n % 4, n // 4, n % 3, 1), n // 2 % 4, ("a1", "b22")[n % 2]) for n in range(16)]
Cell = NewType("Cell", int)


@dataclass(frozen=True)
class Step:
    by: int


def by_pattern(move):
    match move:
        case Step(0):
            return "still"
        case Step(by=n) | int(n):
            return n


def compose(*functions):
    return reduce(lambda f, g: lambda x: f(g(x)), functions)


IDIOMS = [
    lambda t, n, s: cast(Sequence[Cell], [Cell(x) for x in t]),
    lambda t, n, s: (by_pattern(Step(n)), by_pattern(t[0]), by_pattern(s)),
    lambda t, n, s: (t[0] + t[1] * 1j) * 1j ** (n % 2) in {1j, -1},
    lambda t, n, s: compose(sum, partial(map, abs), partial(filter, None))(t),
    lambda t, n, s: sum(x / 2 for x in t),
    lambda t, n, s: sum([0.1] * 9 + [n / 10]),
    lambda t, n, s: list(zip(*[iter(t)] * 2, strict=True)),
    lambda t, n, s: int(re.match(r"(\w)(\d+)", s)[2]) + n,
    lambda t, n, s: Fraction(n, 3) + Fraction(1, t[0] + 1),
    lambda t, n, s: (hasattr(Step(n), "by"), getattr(Step(n), "to", s), len(vars(Step(n)))),
    lambda t, n, s: (repr(t), str([n, s]), f"{t[:1]}"),
]
if hasattr(itertools, "batched"):
    IDIOMS.append(lambda t, n, s: list(itertools.batched(t[n:], 3)))


@pytest.mark.parametrize("rule", IDIOMS)
def test_idioms(rule):
    assert repr(flat_results(rule, ARGUMENTS, CASES)) == repr([rule(*case) for case in CASES])


class Dice(NamedTuple):
    total: int = 0

    def moves(self):
        return [n for n in range(1, 7) if self.total + n < 20]

    def odds(self):
        moves = self.moves()
        return [Fraction(n, sum(moves)) for n in moves] if self.total % 2 else None

    def apply(self, n):
        return Dice(self.total + n)

    def solved(self):
        return self.total == 19


def test_odds_have_a_flat_form_that_agrees_with_python():
    rules, listing = compiled(Dice())
    assert "odds(state):" in listing
    rules.origin.compare([rules.pack(Dice(total)) for total in range(20)])


def test_the_flat_form_gives_up_when_its_path_conditions_grow_too_large(monkeypatch):
    def rule(t, n, s):
        return next((x for x in t if x > n or x == 1), None)

    assert flat_results(rule, ARGUMENTS, CASES)
    monkeypatch.setattr("statespace.compiler.flat.conditions.MOST_MADE", 3)
    assert flat_results(rule, ARGUMENTS, CASES) is None


def rule_in(source):
    scope = {"__name__": "game", "memo": {}, "stats": {"calls": 0}, "calls": 0}
    exec(dedent(source), scope)
    return scope["rule"]


HARMLESS = {
    "global memo": """
        def rule(t, n, s):
            if (t, n) not in memo:
                memo[t, n] = [x + n for x in t]
            return list(memo[t, n])""",
    "memo on a class": """
        class Row:
            _seen = {}
            def __init__(self, cells, note):
                self.cells, self.note = list(cells), note
            def total(self):
                key = tuple(self.cells)
                found = self._seen.get(key)
                if found is None:
                    found = self._seen[key] = sum(self.cells)
                return found
        def rule(t, n, s):
            return Row(t, s).total()""",
    "decorator": """
        def remembered(function):
            results = {}
            def call(*args):
                if args not in results:
                    results[args] = function(*args)
                return results[args]
            return call
        rule = remembered(lambda t, n, s: t[n])""",
    "default argument": """
        def rule(t, n, s, known={}):
            if t in known:
                return known[t]
            known[t] = top = max(t)
            return top""",
    "counters": """
        class Count:
            nodes = 0
        def rule(t, n, s):
            global calls
            calls += 1
            stats["calls"] += n
            Count.nodes += 1
            return t[n]
        def main():
            print(calls, stats, Count.nodes)""",
    "lazy singleton": """
        table = None
        def rule(t, n, s):
            global table
            if table is None:
                table = [x * x for x in range(4)]
            return table[n]""",
}
HARMFUL = {
    "key that leaves something out": """
        def rule(t, n, s):
            if t not in memo:
                memo[t] = t[n]
            return memo[t]""",
    "entry that was put there": """
        memo[9, 9, 9, 9] = -1
        def rule(t, n, s):
            if t not in memo:
                memo[t] = sum(t)
            return memo[t]""",
    "other result once it is known": """
        def rule(t, n, s):
            if t in memo:
                return memo[t] + 1
            memo[t] = sum(t)
            return memo[t]""",
    "memo that another rule reads": """
        def size(t):
            return len(memo)
        def rule(t, n, s):
            memo[t] = 1
            return size(t)""",
    "result that is changed": """
        def cells(t):
            if t not in memo:
                memo[t] = list(t)
            return memo[t]
        def rule(t, n, s):
            cells(t).append(n)
            return len(cells(t))""",
    "counter that is read": """
        def rule(t, n, s):
            global calls
            calls += 1
            return calls""",
    "tally that is read": """
        def rule(t, n, s):
            stats["calls"] += 1
            return stats["calls"]""",
}


@pytest.mark.parametrize("name", HARMLESS)
def test_bookkeeping_that_changes_no_result_is_left_out(name):
    rule = rule_in(HARMLESS[name])
    for case in CASES[:8]:
        rule(*case)
    assert flat_results(rule, ARGUMENTS, CASES) == [rule(*case) for case in CASES]


@pytest.mark.parametrize("name", HARMFUL)
def test_bookkeeping_that_may_change_a_result_has_no_flat_form(name):
    assert flat_results(rule_in(HARMFUL[name]), ARGUMENTS, CASES) in (None, [FAILED] * len(CASES))
