"""Whole classes: their layouts, their sharp edges, and what happens when compiled code gives up."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

import cloudpickle
import pytest

from statespace import Budget, enumerate_states
from statespace.compiler.backend import machine_code
from statespace.compiler.lowering import bridge, lower
from statespace.compiler.lowering.layout import Layout, Misfit
from statespace.core.errors import LayoutOverflow, NotCompiled
from statespace.core.model import Model
from statespace.core.notes import listening


@pytest.fixture(autouse=True)
def unoptimised(monkeypatch):
    monkeypatch.setattr(machine_code, "OPTIMISATION", 0)


def lowered(start, **options):
    return lower(Model.of(start), Budget(threads=2), **options)


def children(rules, words):
    moves, rows = [0] * rules.max_moves, [0] * (rules.max_moves * len(words))
    try:
        count = rules.rule("children")(rules.data, words, moves, rows, 0)
    except bridge.Deoptimisation:
        rules.origin.compare([])
        raise
    return [tuple(rows[at * len(words) : (at + 1) * len(words)]) for at in range(count)]


def agree(start, depth):
    """Hold compiled layers against plain ones, widening as the plan does. Return the last rules."""
    rules = lowered(start)
    while True:
        try:
            layer, words, seen = {start}, {rules.start}, {start}
            for _ in range(depth):
                layer = {s.apply(move) for s in layer for move in s.moves()} - seen
                born = {child for each in words for child in children(rules, each)}
                words = {each for each in born if rules.unpack(each) not in seen}
                assert len(words) == len(layer) and words == set(map(rules.pack, layer))
                seen |= layer
            return rules
        except LayoutOverflow as overflow:
            [rules] = overflow.args


class Pair(NamedTuple):
    a: object
    b: object


def puzzle(step, a=0, b=0, **abilities):
    members = {"moves": lambda self: [1, 2, 3], "apply": step, "solved": lambda self: False}
    return type("Puzzle", (Pair,), members | abilities)(a, b)


def late(s, move):
    """Counts a run of threes, which no random walk makes 25 long."""
    return s.a + 1 if move == 3 and s.a < 25 else 0


class Colour(Enum):
    RED = 1
    BLUE = 2


@dataclass(frozen=True)
class Spot:
    x: int
    colour: Colour


class Everything(NamedTuple):
    """A field for each part of a layout."""

    number: int = -3
    maybe: tuple | None = None
    text: str = "abcabcabcabcabcabcabcabcabcabcabc"
    data: bytes = b""
    rising: tuple = (1, 3, 5, 7)
    grid: tuple = ((None,) * 4,) * 3
    cells: frozenset = frozenset()
    groups: frozenset = frozenset()
    spot: Spot = Spot(0, Colour.RED)
    wall: frozenset = frozenset({"fixed"})

    def moves(self):
        return range(4)

    def apply(self, move):
        n = self.number
        rows = [list(row) for row in self.grid]
        rows[n % 3][move] = (None, "x", Colour.BLUE)[(n + move) % 3]
        group = tuple((n * k + move) % 23 for k in range(14))
        return self._replace(
            number=(n * 5 + move) % 23 - 11,
            maybe=None if self.maybe else (move, "ab"[n % 2]),
            text=self.text[move:] + self.text[:move][::-1],
            data=(self.data + bytes([move]))[-3:],
            rising=tuple(sorted({*self.rising} ^ {n % 9})),
            grid=tuple(map(tuple, rows)),
            cells=self.cells ^ {(n % 9, move * 2)},
            groups=frozenset([group, *sorted(self.groups)[:1]]),
            spot=Spot(move, Colour(1 + n % 2)),
        )

    def solved(self):
        return False

    def canonical(self):
        return frozenset({self.groups, frozenset()}), self.spot


def test_every_part_packs_alike_in_python_and_compiled():
    rules = agree(Everything(), 4)
    layout = Layout.restore(json.loads(json.dumps(rules.origin.layout)), Everything())
    for words in children(rules, children(rules, rules.start)[1]):
        state = layout.unpack(words)
        assert layout.pack(state) == words and state == rules.unpack(words)
        assert rules.canonical(rules.data, words) == layout.key(state.canonical())
    with pytest.raises(Misfit):
        layout.pack(Everything(wall=frozenset()))
    with pytest.raises(NotCompiled, match="stored layout"):
        lowered(Everything(), layout={"version": 1, "state": ["class", "os"], "key": None})


def test_a_field_that_seemed_constant_widens_the_layout(monkeypatch, tmp_path):
    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))  # it would remember the wider layout
    start = puzzle(lambda s, m: s._replace(a=late(s, m), b=(s.b + (s.a == 25)) % 4))
    assert lowered(start).origin.layout != agree(start, 30).origin.layout


def test_a_search_goes_on_after_widening():
    start = puzzle(lambda s, m: s._replace(a=late(s, m), b=(s.b + (s.a == 25)) % 4))
    found = enumerate_states(start, engine="native")
    assert found.engine.startswith("native")
    assert found.layers == enumerate_states(start, engine="breadth-first").layers


def test_big_ints_are_exact():
    agree(puzzle(lambda s, m: s._replace(a=(s.a * 6364136223846793005 + m) % 2**64)), 5)


def test_a_late_exception_is_the_class_s_own():
    def step(s, m):
        return s._replace(a=late(s, m), b=1 // (25 - s.a) * 0)

    rules = lowered(puzzle(step))
    with pytest.raises(ZeroDivisionError) as raised:
        for _ in range(3):
            try:
                children(rules, rules.pack(rules.unpack(rules.start)._replace(a=25)))
            except LayoutOverflow as overflow:
                [rules] = overflow.args
    assert raised.traceback[-1].name == "step"


@pytest.mark.parametrize("pick", [lambda s: next(iter(s - {4})), lambda s: list(s)[1]])
def test_a_rare_dependence_on_the_order_of_a_set_is_caught(pick):
    def step(s, m):
        return s._replace(a=late(s, m), b=pick({2, 3, 4}) % 2 if s.a == 25 else m % 2)

    with pytest.raises(
        NotCompiled, match=r"test_lowered.py, line \d+: .* depend on the order of a set"
    ):
        agree(puzzle(step), 30)


def test_a_loop_over_a_set_is_fine_if_its_order_does_not_matter():
    def step(s, m):
        total = 0
        for member in s.a:
            total += member
        return s._replace(a=s.a ^ {(total + m) % 9})

    agree(puzzle(step, a=frozenset(), moves=lambda s: list(s.a | {1, 2})), 5)


CALLS = []


def test_what_does_not_compile_gives_its_line_and_nothing_is_changed():
    def step(s, m):
        CALLS.append(m)
        return s._replace(a=(s.a + m) % 9)

    line = step.__code__.co_firstlineno + 1
    with pytest.raises(NotCompiled, match=f"test_lowered.py, line {line}: changing a state, or"):
        lowered(puzzle(step))


def test_an_ability_that_does_not_compile_is_left_out():
    start = puzzle(
        lambda s, m: s._replace(a=(s.a + m) % 9),
        estimate=lambda s: len(json.dumps(s.a)),
        cost=lambda s, m: m * 1.0,
    )
    with listening((notes := []).append):
        rules = lowered(start)
    assert rules.estimate is None and "without estimate" in notes[0]
    moves = [0] * rules.max_moves
    count = rules.moves(rules.data, rules.start, moves)
    assert [rules.cost(rules.data, rules.start, move) for move in moves[:count]] == [1, 2, 3]
    assert rules.unpack(rules.apply(rules.data, rules.start, moves[2])).a == 3


def test_a_hash_is_not_a_number_that_the_rules_can_use():
    def hashed(s, m):
        return s._replace(a=hash((s.a, m)) % 1)

    with pytest.raises(NotCompiled, match="outside __hash__"):
        lowered(puzzle(hashed))


def test_costs_are_never_truncated():
    with pytest.raises(NotCompiled, match="whole numbers"):
        lowered(puzzle(lambda s, m: s._replace(a=m), cost=lambda s, m: m / 2))


class Dice(NamedTuple):
    total: int = 0

    def moves(self):
        return [] if self.total > 9 else [1, 2, 3]

    def apply(self, move):
        return Dice(self.total + move)

    def odds(self):
        return None if self.total % 2 else [Fraction(1, 2), Fraction(1, 4), 0.25]

    def score(self, move):
        return -move, move == 2

    def payoff(self):
        return self.total

    def bounds(self):
        return -float("inf"), 12


def test_a_game_s_abilities():
    rules = lowered(Dice())
    data, start, moves, odds = rules.data, rules.start, [0] * 9, [0.0] * 9
    count = rules.moves(data, start, moves)
    scores = [rules.score(data, start, move) for move in moves[:count]]
    assert scores == [(-1, False), (-2, True), (-3, False)]
    assert rules.odds(data, start, odds) == 3 and odds[:3] == [0.5, 0.25, 0.25]
    assert rules.odds(data, rules.pack(Dice(1)), odds) == 0
    assert rules.payoff(data, rules.pack(Dice(11))) == 11
    assert rules.bounds(data, start) == (-(1 << 60), 12)


@dataclass(frozen=True)
class Noted:
    total: int = 0
    last: int | None = field(default=None, compare=False)

    def moves(self):
        return [1, 2, 3]

    def apply(self, move):
        return Noted((self.total + move) % 50, move)

    def solved(self):
        return False


class Piles:
    """It keeps a derived field, and remembers its moves."""

    def __init__(self, piles):
        self.piles, self._moves = list(piles), None
        self._hash = hash(self.key())

    def key(self):
        return tuple(self.piles)

    def __eq__(self, other):
        return self.key() == other.key()

    def __hash__(self):
        return self._hash

    def moves(self):
        if self._moves is None:
            self._moves = [at for at, pile in enumerate(self.piles) if pile]
        return self._moves

    def apply(self, at):
        return type(self)(pile - (index == at) for index, pile in enumerate(self.piles))

    def solved(self):
        return not any(self.piles)


class AnyOrder(Piles):
    def key(self):
        return tuple(sorted(self.piles))


@pytest.mark.parametrize(("start", "packed"), [(Noted(), {"total"}), (Piles([3, 4, 5]), {"piles"})])
def test_fields_that_equality_ignores_take_no_bits(start, packed):
    record = Layout.restore(agree(start, 6).origin.layout, start).state
    widths = {name: part.width for name, part in zip(record.names, record.parts, strict=True)}
    assert {name for name, width in widths.items() if width} == packed
    assert record.width == sum(widths[name] for name in packed)


class Capped(Piles):
    def key(self):
        return tuple(min(pile, 150) for pile in self.piles)


class CappedEarly(Noted):
    def __init__(self, total=0):
        vars(self).update(total=total, key=min(total, 150))

    def __eq__(self, other):
        return self.key == other.key

    def __hash__(self):
        return hash(self.key)

    def apply(self, move):
        return CappedEarly((self.total + move) % 50)


class SometimesCoarse(Noted):
    """No sample gets far enough to show that its `==` may leave out the total."""

    __hash__ = Noted.__hash__

    def __eq__(self, other):
        return self.last is Ellipsis or self.total == other.total

    def apply(self, move):
        return SometimesCoarse((self.total + move) % 50, move)


@pytest.mark.parametrize(
    "start", [AnyOrder([3, 4, 5]), Capped([3, 4, 200]), CappedEarly(), SometimesCoarse()]
)
def test_an_equality_that_is_coarser_than_the_fields_is_refused(start):
    with pytest.raises(NotCompiled, match=r"__eq__|in which equal states may differ"):
        lowered(start)


class Tiring(Noted):
    def moves(self):
        return [] if self.last == 1000 else [1, 2, 3]

    def apply(self, move):
        return Tiring((self.total + move) % 50, move)


def test_the_rules_may_not_read_a_field_that_takes_no_bits():
    with pytest.raises(NotCompiled, match="reading last, in which equal states may differ"):
        lowered(Tiring())


SOURCE = """
import dataclasses
STEPS = [1, 2]
@dataclasses.dataclass(frozen=True)
class Counter:
    at: int = 0
    names: frozenset = frozenset()
    def moves(self): return STEPS
    def apply(self, move): return Counter((self.at + move) % 7, self.names ^ {"abc"[self.at % 3]})
    def solved(self): return False
"""


def test_a_class_without_source_compiles_and_the_cache_sees_its_constants():
    exec(SOURCE, scope := {"__name__": "__main__"})
    agree(scope["Counter"](), 4)
    scope["STEPS"][1] = 3
    agree(scope["Counter"](), 4)


def test_rules_travel_to_another_process_and_threads_share_them():
    exec(SOURCE, scope := {"__name__": "__main__"})
    rules = lowered(scope["Counter"]())
    with ThreadPoolExecutor(8) as pool:
        [born] = set(pool.map(lambda _: tuple(children(rules, rules.start)), range(500)))
    script = (
        "import pickle, sys; r = pickle.load(sys.stdin.buffer);"
        "print([r.apply(r.data, r.start, at) for at in (0, 1)], r.unpack(r.start).at)"
    )
    given = cloudpickle.dumps(rules)
    output = subprocess.run([sys.executable, "-c", script], input=given, capture_output=True)
    assert output.stdout.decode().strip() == f"{list(born)} 0", output.stderr.decode()
