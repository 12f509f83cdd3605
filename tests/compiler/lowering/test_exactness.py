"""Corners where compiled code could differ from Python. It agrees, or it gives up and says why."""

import copy
import heapq
import math
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import astuple, dataclass, field, replace
from enum import Enum, Flag, IntFlag
from functools import cache
from itertools import count, groupby, product, zip_longest

import pytest
from compiler.lowering.harness import Compiled, Failure, described, differences
from compiler.lowering.test_lowered import (  # noqa: F401
    agree,
    children,
    late,
    lowered,
    puzzle,
    unoptimised,
)

from statespace import Budget
from statespace.compiler.backend import machine_code
from statespace.compiler.lowering import lower, memory
from statespace.core.errors import NotCompiled, Stopped
from statespace.core.model import Model

Left, Right = namedtuple("Left", "n"), namedtuple("Right", "n")
TEXT = "aaa"
LISTS = defaultdict(list)
AGREEING, REFUSED = [], {}


def agrees(function):
    AGREEING.append(function)
    return function


def refused(reason):
    return lambda function: REFUSED.update({function: reason}) or function


@agrees
def text_made_before_a_raise(n):
    label = "none"
    try:
        if n:
            label = f"{n}:{n + 1}"
            raise ValueError(f"bad {n}")
    except ValueError:
        pass
    return label


@agrees
def double_negation(n):
    return 1 + (not not n & 2), not not n  # noqa: SIM208


@agrees
def old_groups_are_empty(n):
    previous, seen = None, []
    for key, group in groupby((1, 1, n, n)):
        seen.append((key, list(previous) if previous is not None else None))
        previous = group
    return seen, list(previous)


@agrees
def a_stored_generator_of_fixed_values(n):
    return [sum(each) for each in [(k * n for k in row) for row in ((1, 2), (3,))]]


@agrees
def zip_sees_a_later_change(n):
    rows, seen = [[1, 2] for _ in range(n)], []
    for column in zip(*rows, strict=True):
        rows[0][1] += 1
        seen.append(column)
    for column in zip_longest(*rows):
        rows[0][1] += 1
        seen.append(column)
    return seen


@agrees
def values_may_change_in_a_loop(n):
    table = {"a": n, "b": 1}
    for key, value in table.items():
        table["b"] = value + len(key)
    return table


@agrees
def named_tuples_are_equal_as_in_python(n):
    return Left(n) == Right(n), Right(n) in {Left(n)}


@agrees
def identity_where_it_is_certain(n):
    values = [n, "a", None, n > 0, [n], [n], len]
    return [[a is b for a in values] for b in values]


@refused("need not be one object")
def identity_of_large_ints(n):
    return n * 100 is 100 * n


@refused("need not be one object")
def identity_of_equal_texts(n):
    return "a" * n is TEXT


@refused("a yield under `finally`")
def an_abandoned_generator(n):
    def scan():
        try:
            yield n
        finally:
            notes.append("closed")

    notes = []
    for _ in scan():
        break
    return notes


@refused("kept for later")
def late_binding(n):
    rays = [(d * k for k in (10, n)) for d in (1, 2)]
    return sum(rays[0])


@refused("kept for later")
def a_stored_generator_whose_list_changes(n):
    items = [1, 2]
    stored = [(x for x in items)]
    items[0] = n
    return sum(stored[0])


@refused("kept for later")
def a_stored_generator_with_an_effect(n):
    log = []
    stored = [(log.append(x) for x in (1, n))]
    return len(log), len(stored)


@refused("kept for later")
def a_stored_generator_that_raises(n):
    try:
        return len([(1 // x for x in (n - 3,))])
    except ZeroDivisionError:
        return -1


@refused("kept for later")
def a_recursive_generator_that_shares_its_path(n):
    def paths(path):
        if len(path) == n:
            yield path
        else:
            path.append(0)
            yield from paths(path)
            path.pop()

    return [tuple(path) for path in paths([])]


@refused("StopIteration")
def stop_iteration_in_a_generator(n):
    try:
        return list(map(next, [iter(()) for _ in range(n)][:1]))
    except StopIteration:
        return None


@refused("changes during a loop")
def a_dict_that_grows(n):
    table = {1: 2}
    for key in table:
        table[n] = key
    return table


@refused("changes during a loop")
def a_dict_that_keeps_its_size(n):
    table = {1: 2, 4: 5}
    for key in table:
        table[key] = table.pop(key)
    return table


@refused("changes during a loop")
def a_set_that_shrinks(n):
    members = {n}
    for member in members:
        members.remove(member)
    return members


@refused("changes during a loop")
def a_deque_that_turns(n):
    queue = deque((1, n))
    for _ in queue:
        queue.rotate()
    return queue


@refused("a view of it is kept")
def a_view_that_is_kept(n):
    table = {1: 2}
    views = [table.values()]
    table[1] = n
    return list(views[0])


@refused("something global")
def a_global_defaultdict_that_grows(n):
    return LISTS[n], n in LISTS


@refused("no full order")
def sorting_without_a_full_order(n):
    return sorted([frozenset({n, 1}), frozenset({2}), frozenset({n})])


@refused("differ in class")
def a_set_gives_back_what_was_put_in(n):
    return [type(cell[0]) is bool for cell in {(n > 0, 1)}]


@cache
def _is_flag(value):
    return isinstance(value[0], bool)


@refused("equal arguments differ")
def a_cache_that_takes_true_for_1(n):
    return _is_flag((n - 2,)), _is_flag((n > 0,))


@refused("not ASCII")
def the_case_of_other_letters(n):
    return "aéßÄ"[n].lower()


@refused("not ASCII")
def the_class_of_other_letters(n):
    return "aéßÄ"[n].isalpha()


class Grid:
    """A mapping from cells, a sequence of rows, and a loop over neither."""

    def __init__(self, n):
        self.n = n

    def keys(self):
        return [(self.n, 1)]

    def __getitem__(self, key):
        return key, self.n

    def __len__(self):
        return 2

    def __iter__(self):
        return iter([(7, 8)])

    def __lt__(self, other):
        return self.n < other.n

    def __ilshift__(self, places):
        self.n <<= places
        return self


class Piece:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == (other.n if isinstance(other, Piece) else other)

    def __hash__(self):
        return hash(self.n)


@dataclass
class Doubled:
    n: object
    double: object = field(init=False)

    def __post_init__(self):
        self.double = self.n * 2


class Side(Flag):
    LEFT, RIGHT = 1, 2


class Gapped(IntFlag):
    LOW, HIGH = 1, 4


class Lenient(Enum):
    ONLY = 1

    @classmethod
    def _missing_(cls, value):
        return cls.ONLY


def caught(function, *args):
    try:
        return function(*args)
    except (KeyError, ValueError):
        return "caught"


@agrees
def a_class_of_ones_own_is_read_as_in_python(n):
    grid = alias = Grid(n)
    alias <<= 1
    return dict(grid), list(reversed(grid)), astuple(Doubled(n))


@agrees
def a_set_and_a_view_make_a_new_set(n):
    members = alias = {n}
    alias |= {1: n}.keys()
    return members, alias, frozenset({n}) - {1: n}.keys()


@agrees
def a_deep_copy_has_keys_of_its_own(n):
    grid = Grid(n)
    other, table, members = copy.deepcopy((grid, {grid: 1}, frozenset({grid})))
    return other in table, grid in table, other in members, grid in members


@agrees
def results_have_their_usual_classes(n):
    return Counter({1: n > 0}), math.lcm(n < 0, n), bytearray([n, 1]).partition(b"\1")


@agrees
def exceptions_are_raised_only_where_python_does(n):
    texts = caught(str, Side(n)), n or "{".format(n), n or str.maketrans("ab", "c")  # noqa: F521
    return texts, caught(bytes, -n), caught(lambda: len(list(product("ab", repeat=-n))))


@cache
def _remainder(n):
    return n % 2


class Residue:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __hash__(self):
        return _remainder(self.n)


@cache
def _around(residue):
    return residue.n - 1, residue.n + 1


@agrees
def a_cached_function_inside_the_hash_of_a_cached_argument(n):
    return _around(Residue(n)), _around(Residue(n + 1)), _around(Residue(n))


@cache
def _grid(n):
    return Grid(n)


REFUSED |= {
    (lambda n: _grid(n).n): "a cached object that has no __eq__",  # and the next calls still work
    (lambda n: Piece(n) in {3, 4}): "may equal a value of another class",
    (lambda n: Counter(Grid(n))): "not a dict",
    (lambda n: Counter({1: n}) | {1: 1}): "different classes of dict",
    (lambda n: {1: n} | LISTS): "different classes of dict",
    (lambda n: sorted([Counter({n: 1, 1: 1}), Counter({2: 1}), Counter({n: 1})])): "no full order",
    (lambda n: heapq.nlargest(4, [Grid(k * k % n) for k in range(9)])): "tie but are not equal",
    (lambda n: astuple(Doubled((Doubled(n),)))): "astuple()",
    (lambda n: ~Gapped(n - 2)): "a flag with so many bits",
    (lambda n: caught(Lenient, n)): "_missing_",
    (lambda n: caught(int, "0" * n, n - 2)): "such a base",
    (lambda n: next(copy.copy(iter([n])))): "copying an iterator",
    (lambda n: ("a" * n).translate(LISTS)): "not a plain dict",
    (lambda n: deque([n])[::2]): "a slice of a deque",
}


def endless_while(n):
    while n:
        n = 7 - n


def endless_count(n):
    return next(x for x in count(n) if x < 0)


def endless_range(n):
    return max(x % 7 for x in range(n, 10**15))


def endless_recursion(n):
    return 0 if n > 90 else endless_recursion(n + 1) + endless_recursion(n + 1)


ENDLESS = [endless_while, endless_count, endless_range, endless_recursion]
FUNCTIONS = [*AGREEING, *REFUSED, *ENDLESS]


@pytest.fixture(scope="module")
def run():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine_code, "OPTIMISATION", 0)
        patch.setattr(memory, "MOST_TURNS", 10_000)
        compiled = Compiled(FUNCTIONS, [(3,)], universe=[(1, 1)])
    return lambda function: compiled.run(FUNCTIONS.index(function), 0)


@pytest.mark.parametrize("function", AGREEING)
def test_compiled_code_agrees(run, function):
    assert run(function) == described(function(3))


@pytest.mark.parametrize("function", REFUSED)
def test_compiled_code_gives_up_with_the_line_and_the_reason(run, function):
    failure = run(function)
    assert isinstance(failure, Failure) and REFUSED[function] in failure.reason
    assert failure.place.startswith("test_exactness.py, line")


@pytest.mark.parametrize("function", ENDLESS)
def test_a_loop_that_does_not_end_gives_up(run, function):
    assert run(function).reason == "a loop that does not seem to end"


def test_the_optimiser_does_not_change_how_a_power_is_rounded():
    """With glibc, `x ** 2` differs from `x * x` for the first, and `x ** -1` from `1 / x` next."""
    powers = [lambda x: x**2, lambda x: x**-1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine_code, "OPTIMISATION", 2)
        compiled = Compiled(powers, [(55.0618573485058,), (85.97284451918654,)], known=True)
    assert not differences(compiled)


def test_python_stops_at_the_time_limit_when_it_redoes_an_endless_rule(monkeypatch):
    def step(s, m):
        while s.a == 25:
            pass
        return s._replace(a=late(s, m))

    monkeypatch.setattr(memory, "MOST_TURNS", 10_000)
    start = puzzle(step)
    rules = lower(Model.of(start), Budget(seconds=0.1, threads=1))
    with pytest.raises(Stopped, match="time limit"):
        children(rules, rules.pack(start._replace(a=25)))


@pytest.mark.parametrize(
    ("usual", "rare"),
    [
        (1, True),
        (1, 1.0),
        ((0, 1), (0, True)),
        (Left(1), (1,)),
        (frozenset({1}), frozenset({True})),
    ],
)
def test_a_field_never_takes_one_value_for_an_equal_one(usual, rare):
    def step(s, m):
        return s._replace(a=late(s, m), b=rare if s.a == 25 else usual)

    with pytest.raises(NotCompiled, match="1 and True"):
        agree(puzzle(step, b=usual), 30)


def test_named_tuples_of_different_classes_get_different_words():
    def step(s, m):
        return s._replace(a=late(s, m), b=((Right if s.a == 25 else Left)(3), m))

    start = puzzle(step, b=(Left(3), 1))
    rules = lowered(start)
    assert not rules.origin.fits(start._replace(b=(Right(3), 1)))
    rules = lowered(start._replace(a=25))
    words = children(rules, rules.start)[0]
    assert type(rules.unpack(words).b[0]) is Right
    assert words != rules.pack(start._replace(b=(Left(3), 1)))


@dataclass(frozen=True)
class Counted:
    """`double` seems to follow from `n`, but one rare move spoils that."""

    n: int = 0
    double: int = field(init=False, compare=False)

    def __post_init__(self):
        object.__setattr__(self, "double", 2 * self.n)

    def moves(self):
        return [1, 2, 3]

    def apply(self, move):
        child = Counted((self.double // 2 + 1) % 30 if move == 3 else 0)
        if child.n == 25:
            object.__setattr__(child, "double", 0)
        return child

    def solved(self):
        return False


def test_a_field_that_seems_to_follow_from_the_others_is_guarded():
    with pytest.raises(NotCompiled, match="reading double, in which equal states may differ"):
        agree(Counted(), 30)


@dataclass(frozen=True)
class Traced:
    n: int = 0
    last: int = field(default=0, compare=False)

    def moves(self):
        return [1, 2]

    def apply(self, move):
        return replace(self, n=(self.n + 1) % 9) if move == 1 else Traced(self.n // 2, self.n)

    def solved(self):
        return False


class Peeking(Traced):
    def apply(self, move):
        return Peeking(getattr(self, "last") // 99 + (self.n + move) % 9, move)  # noqa: B009


def test_a_field_that_takes_no_bits_can_be_copied_but_not_read():
    agree(Traced(), 5)
    with pytest.raises(NotCompiled, match="reading last"):
        lowered(Peeking())
