"""Compiled code gives an answer only if Python would give it for every order of a set."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from compiler.lowering import orders
from compiler.lowering.test_lowered import agree, lowered, puzzle, unoptimised  # noqa: F401

from statespace.compiler.backend import machine_code
from statespace.compiler.lowering import bridge, building
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.machine import Machine
from statespace.compiler.lowering.parts import Mask, Record, Span
from statespace.compiler.lowering.runtime import entries
from statespace.core.errors import NotCompiled

FREE, TRIED, BOUND = map(orders.named, ("free_", "tried_", "bound_"))
FUNCTIONS = (*FREE, *TRIED, *BOUND, orders.flood_fill_that_may_raise_first)
SMALL, LARGE = frozenset({1, 2, 4}), frozenset(range(12))


class Question(NamedTuple):
    number: int
    members: frozenset

    moves = apply = None

    def payoff(self):
        return FUNCTIONS[self.number](self.members)


@pytest.fixture(scope="module")
def ask():
    """The compiled answer of a function, or else the place where it gives up and the reason."""
    layout = Layout(Record(Question, (Span(0, 8), Mask(tuple(range(12)), frozenset))))
    game = entries.CompiledGame(layout.state, 1, None, 1, 1, True, getattr)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine_code, "OPTIMISATION", 0)
        world = building.world_for(range(12), [set()])
        machine = Machine(building.image_of(world, game, [entries.entry_for("payoff")], 1), 1)

    def answer(function, members):
        words = layout.pack(Question(FUNCTIONS.index(function), members))
        address, pool = machine.addresses["payoff"], machine.spare_pool
        status, (number,) = bridge.ask(address, pool, words, 0, (0,))
        return machine.cause(status) if status < 0 else number

    return answer


@pytest.mark.parametrize("function", FREE)
def test_independent_loops_run_once(ask, function):
    for members in SMALL, LARGE, frozenset({5}):
        assert ask(function, members) == function(members)


@pytest.mark.parametrize("function", TRIED)
def test_other_uses_of_a_small_set_run_in_all_orders(ask, function):
    assert ask(function, SMALL) == function(SMALL)


def test_a_large_set_has_too_many_orders(ask):
    assert "too many orders" in ask(orders.tried_running_best, LARGE)[1]


@pytest.mark.parametrize("function", BOUND)
def test_a_dependence_on_the_order_is_refused_with_its_line(ask, function):
    place, reason = ask(function, SMALL)
    assert place.startswith("orders.py, line")
    assert "order of a set" in reason or function.__name__.endswith(("text_of_a_set", "float_sum"))


def test_a_flood_fill_does_not_leave_before_another_order_would_raise(ask):
    assert ask(orders.flood_fill_that_may_raise_first, SMALL)[1] == "an exception"


def test_moves_may_come_in_any_order():
    def steps(s):
        for x in s.a:
            yield from (x + step for step in (1, 2) if x + step not in s.a)

    def moves(s):
        return [x for x in steps(s) if x < 14] or list(s.a)

    agree(puzzle(lambda s, m: s._replace(a=s.a ^ {m, m - 1}), a=LARGE, moves=moves), 3)


@dataclass(frozen=True)
class Tanks:
    level: dict

    def __hash__(self):
        return hash(frozenset(self.level.items()))

    def moves(self):
        return list(self.level)

    def apply(self, name):
        return Tanks({**self.level, name: (self.level[name] + 1) % 3})

    def solved(self):
        return list(self.level.values()) == [2, 1, 0]


def test_a_dict_whose_keys_stay_in_place_keeps_its_order():
    rules = agree(Tanks({"top": 0, "middle": 0, "bottom": 0}), 3)
    for level, is_goal in ((2, 1, 0), True), ((0, 1, 2), False):
        words = rules.pack(Tanks(dict(zip(("top", "middle", "bottom"), level, strict=True))))
        assert rules.solved(rules.data, words) == is_goal


class Restless(Tanks):
    def apply(self, name):
        others = {other: level for other, level in self.level.items() if other != name}
        return Restless({**others, name: (self.level[name] + 1) % 3})


def test_any_other_dict_in_a_state_has_no_known_order():
    with pytest.raises(NotCompiled, match=r"test_set_order.py, line \d+: .* a dict in a state"):
        lowered(Restless({"top": 2, "middle": 1, "bottom": 0}))


@pytest.mark.parametrize("odds", [[1 / 3] * 3, [0.25, 0.5, 0.25]])
def test_odds_must_be_even_if_the_moves_come_from_a_set(odds):
    start = puzzle(lambda s, m: s._replace(a=m), moves=lambda s: {1, 2, 3}, odds=lambda s: odds)
    with pytest.raises(NotCompiled, match="order") if odds[0] != odds[1] else nullcontext():
        assert lowered(start).odds
