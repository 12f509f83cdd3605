"""A field that `==` ignores keeps states apart just if the future may depend on it."""

import copy
from collections import namedtuple
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from operator import attrgetter

import attrs
import pytest

from statespace import (
    Budget,
    InputError,
    check,
    enumerate_states,
    from_successors,
    listening,
    solve,
)

SIZE = 12


class Walk:
    """On a ring. The goal needs the key, which lies further away, and which `==` leaves out."""

    def __init__(self, at=0, key=False):
        self.at, self.key = at, key

    def __eq__(self, other):
        return self.at == other.at

    def __hash__(self):
        return self.at

    def moves(self):
        return [1, -1]

    def apply(self, step):
        at = (self.at + step) % SIZE
        return type(self)(at, self.key or at == 6)

    def solved(self):
        return self.at == 2 and self.has_key()

    def has_key(self):
        return self.key


def opens(state, *_):
    return state.key


def caught(self):
    def require():
        if not self.key:
            raise KeyError

    try:
        require()
    except KeyError:
        return False
    return True


def counted(self):
    found = []
    for _ in range(self.key):
        found.append(1)
    return bool(found)


def within(self):
    with nullcontext():
        return self.key


def matched(self):
    match self:
        case Walk(key=True):
            return True
    return False


def yielded(self):
    def flags():
        yield from [self.key]

    return any(flag for flag in flags())


def looked_up(self):
    try:
        [self.key].index(True)
    except ValueError:
        return False
    return True


def imported(self):
    from dataclasses import asdict

    return asdict(Bag(self.key))["key"]


KEY_OF = attrgetter("key")
READERS = [
    Walk.has_key,
    caught,
    counted,
    within,
    matched,
    yielded,
    lambda self: getattr(self, "key"),  # noqa: B009
    lambda self: vars(self)["key"],
    lambda self: self.__dict__["key"],
    lambda self: attrgetter("key")(self),
    lambda self: all(map(opens, [self])),
    lambda self: partial(opens, self)(1),
    lambda self: reduce(opens, [self, 0]),
    lambda self: {"is": opens}["is"](*[self]),
    lambda self: copy.deepcopy(self).key,
    lambda self: "True" in f"{self.key}",
    lambda self: "True" in "{0.key}".format(self),  # noqa: UP030, UP032
    lambda self: (lambda state=self: state.key)(),
    lambda self: KEY_OF(self),
    looked_up,
    imported,
]


@pytest.mark.parametrize("reader", READERS)
def test_a_key_is_remembered_however_the_rules_read_it(reader):
    assert solve(type("Walk", (Walk,), {"has_key": reader})()).cost == 10


class Teleport(Walk):
    """Only `apply` reads the key."""

    def apply(self, step):
        child = super().apply(step)
        if self.key and child.at == 2:
            child.at = 99
        return child

    def solved(self):
        return self.at == 99


class Sliced(Walk):
    def __init__(self, at=0, key=False):
        self.both = at, key

    at, key = property(lambda self: self.both[0]), property(lambda self: self.both[1])


class Unpacked(Walk):
    def __init__(self, *both):
        self.at, self.key = both or (0, False)


class Tuple(namedtuple("Tuple", "at key", defaults=[0, False]), Walk):
    __init__, __eq__, __hash__ = object.__init__, Walk.__eq__, Walk.__hash__

    def has_key(self):
        return self[1]


@dataclass(frozen=True)
class Bag:
    key: bool = field(compare=False)


@attrs.frozen
class Nested:
    at: int = 0
    bag: Bag = Bag(False)
    moves = Walk.moves

    def apply(self, step):
        at = (self.at + step) % SIZE
        return attrs.evolve(self, at=at, bag=Bag(True) if at == 6 else self.bag)

    def solved(self):
        return self.at == 2 and self.bag.key


class Counted(Walk):
    """Its `==` reads the key, but loses it."""

    def __eq__(self, other):
        return (self.at, len([self.key])) == (other.at, len([other.key]))

    __hash__ = Walk.__hash__


class Phase(Walk):
    def apply(self, step):
        at = (self.at + step) % SIZE
        return (LatePhase if at == 6 else type(self))(at)


class LatePhase(Phase):
    def has_key(self):
        return True


def handed_over():
    return from_successors(Walk(), lambda s: [s.apply(m) for m in s.moves()], Walk.solved)


@pytest.mark.parametrize(
    "start", [Teleport, Sliced, Unpacked, Tuple, Nested, Counted, Phase, handed_over]
)
def test_a_key_is_remembered_wherever_it_is_kept(start):
    assert solve(start()).cost == 10


def test_the_field_is_named():
    start, notes = type("Fresh", (Walk,), {})(), []
    with listening(notes.append):
        solve(start)
    assert any("differ in key" in text for text in notes)
    assert "differs in key" in check(start).faults[0].message


@dataclass(frozen=True)
class Limited:
    stones: int
    ply: int = field(default=0, compare=False)

    def moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones and self.ply < 9]

    def apply(self, take):
        return replace(self, stones=self.stones - take, ply=self.ply + 1)

    def score(self, take):
        return 0, False

    def payoff(self):
        return 0 if self.stones else -1


@dataclass(frozen=True)
class RightlyLimited(Limited):
    ply: int = 0


@pytest.mark.parametrize("stones", range(14, 24))
def test_a_limit_on_moves_gives_the_value_of_a_right_equality(stones):
    assert solve(Limited(stones)).value == solve(RightlyLimited(stones)).value


class Noted(Walk):
    """As a node of a search tree. If its notes kept states apart, there would be no end of them."""

    def __init__(self, at=0, parent=None, path=()):
        self.at, self.parent, self.path, self._moves = at, parent, list(path), None
        self.count = 0
        if self.parent:
            self.count = self.parent.count + 1
        self.priority = self.count + self.distance

    @cached_property
    def distance(self):
        return abs(self.at - 2)

    def __lt__(self, other):
        return self.priority < other.priority

    def __str__(self):
        return f"{self.at} after {self.path}"

    def moves(self):
        if self._moves is None:
            self._moves = [step for step in (1, -1) if [step].count(step)]
        return self._moves

    def apply(self, step):
        assert self.count < 1000
        return type(self)((self.at + step) % SIZE, parent=self, path=[*self.path, step])

    def solved(self):
        return self.at == 2


class Copied(Noted):
    def apply(self, step):
        child = copy.deepcopy(self)
        child.at = (child.at + step) % SIZE
        child.count += 1
        child.path.append((self.at, self.count))
        return child


class Inherited(Noted):
    def __init__(self, path=(), at=0):
        super().__init__(at, path=path)

    def apply(self, step):
        return Inherited([-each for each in self.path] + [step], (self.at + step) % SIZE)


@dataclass(frozen=True)
class Replaced:
    at: int = 0
    depth: int = field(default=0, compare=False)
    last: int = field(default=0, compare=False)
    moves = Walk.moves

    def apply(self, step):
        at, depth = (self.at + step) % SIZE, self.depth + 1
        return replace(self, at=at, depth=depth, last=step)

    def solved(self):
        """It reads the last move, but equal states still have one future."""
        return self.last in (1, -1) and self.at == 2


class Mirrored(Walk):
    """Its `==` merges mirror images on purpose, by a key that the constructor makes."""

    def __init__(self, at=0, key=False):
        self.at, self.key = at, min(at, SIZE - at)

    def __eq__(self, other):
        return self.key == other.key

    def __hash__(self):
        return self.key

    def solved(self):
        return self.key == 2


@pytest.mark.parametrize(
    ("start", "count"), [(Noted, 12), (Copied, 12), (Inherited, 12), (Replaced, 12), (Mirrored, 7)]
)
def test_notes_caches_and_symmetry_keep_no_states_apart(start, count):
    assert enumerate_states(start(), budget=Budget(seconds=10)).states == count


class Starred(Walk):
    """The slice cannot tell that the depth is only a note."""

    def __init__(self, at=0, depth=0):
        self.at, self.depth = at, depth

    def apply(self, step):
        return Starred(*[(self.at + step) % SIZE, self.depth + 1])

    def solved(self):
        return False


def test_a_note_that_may_decide_is_a_promise_and_the_search_ends():
    count, route = enumerate_states(Starred()), solve(Starred())
    assert (count.states, count.assumes) == (SIZE, ("__eq__",))
    assert (route.solvable, route.assumes) == (False, ("__eq__",))


def test_a_symmetry_of_a_small_game_is_proved():
    assert enumerate_states(Mirrored()).assumes == ()


class Long(Walk):
    def apply(self, step):
        at = (self.at + step) % 3000
        return Long(at, self.key or at == 1500)


def test_a_flag_is_kept_apart_in_a_game_too_large_to_explore(monkeypatch):
    monkeypatch.setattr("statespace.core.equality.audit.MOST_WORK", 100)
    route = solve(Long(), engine="breadth-first")
    assert (route.cost, route.assumes) == (2998, ())


class Onward(Noted):
    """It never takes a move back, so its parent decides, but its parent's parent does not."""

    def moves(self):
        return [m for m in (1, -1) if not self.parent or (self.at + m) % SIZE != self.parent.at]


def test_a_parent_is_compared_only_as_far_as_the_rules_look():
    assert enumerate_states(Onward(), budget=Budget(seconds=10)).states == 1 + 2 * SIZE


class Text(str, Walk):
    def __new__(cls, at=0, key=False):
        return super().__new__(cls, at)


class Typed(namedtuple("Typed", "at zero", defaults=[0, 0])):
    """Its key is the difference between two values that are equal."""

    __slots__ = ()
    moves = Walk.moves

    def apply(self, step):
        at = (self.at + step) % SIZE
        return self._replace(at=at, zero=self.other if at == 6 else self.zero)

    def solved(self):
        return self.at == 2 and repr(self.zero) == repr(self.other)


def test_a_string_may_have_fields():
    assert solve(Text()).cost == 10


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (0, 0.0),
        (0, False),
        (0.0, -0.0),
        (frozenset({1}), frozenset({1.0})),
        (range(0), range(2, 2)),
    ],
)
def test_equal_values_that_the_rules_tell_apart_are_kept_apart(one, other):
    assert solve(type("Typed", (Typed,), {"__slots__": (), "other": other})(0, one)).cost == 10


class Gate(Walk):
    """The way to the goal opens only after more moves than a sample makes."""

    def __init__(self, at=0, depth=0):
        self.at, self.depth = at, depth

    def moves(self):
        return [step for step in (1, -1) if self.at + step in (0, 1) or self.depth > 1100]

    def apply(self, step):
        return Gate(self.at + step, self.depth + 1)

    def solved(self):
        return self.at == 2


def test_a_counter_that_the_rules_test_is_kept_apart(monkeypatch):
    monkeypatch.setattr("statespace.core.equality.audit.MOST_WORK", 100)
    assert solve(Gate(), engine="breadth-first").cost == 1102


class Tour(Noted):
    """It may visit no place twice, and finds those by following its parents."""

    def visited(self):
        return [self.at] + (self.parent.visited() if self.parent else [])

    def moves(self):
        return [m for m in (1, 2, 3) if (self.at + m) % 6 not in self.visited()]

    def apply(self, step):
        return Tour((self.at + step) % 6, self)


def test_a_chain_of_parents_is_compared_if_the_rules_follow_it():
    def paths(state):
        return 1 + sum(paths(state.apply(move)) for move in state.moves())

    assert enumerate_states(Tour()).states == paths(Tour())


def test_a_bag_that_all_states_share_is_refused():
    class Shared(Walk):
        def moves(self):
            return [1] if self.key else [1, -1]

        def apply(self, step):
            self.key.append(step)
            return Shared((self.at + step) % SIZE, self.key)

    with pytest.raises(InputError, match="changes after it is made"):
        solve(Shared(0, []))


def test_a_bare_number_is_not_taken_for_an_equal_float():
    def successors(x):
        return [y for y in (x / 2, x - 4, x + 3) if 1 <= y < 30 and y % 1 == 0]

    assert solve(from_successors(8, successors, lambda x: str(x) == "4")).cost == 1
