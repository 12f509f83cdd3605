"""The slice follows a field along each of the ways in which ordinary code passes a value on."""

import copy
import heapq
import textwrap
from collections import UserList, defaultdict, deque
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import Enum
from functools import partial, partialmethod, singledispatch, singledispatchmethod
from itertools import islice
from operator import attrgetter, iadd, itemgetter, methodcaller, setitem
from types import MappingProxyType, SimpleNamespace
from typing import NamedTuple

import pytest

from statespace import solve
from statespace.core.adapters.usage import idle_fields
from statespace.core.slicing import RulesSlice

SIZE = 8


class Point(NamedTuple):
    x: object
    y: object = 0


@dataclass
class Box:
    item: object = None

    def __str__(self):
        return str(self.item)


class Row(list):
    def put_first(self, value):
        self[0] = value


class Pile(UserList):
    def put_first(self, value):
        self[0] = value


class Grid:
    def __init__(self):
        self.rows = [[0]]

    def __getitem__(self, at):
        return self.rows[at]

    def put_first(self, value):
        self[0][0] = value


@dataclass(eq=False)
class Sized:
    size: int
    name: int


class Cards:
    def pop(self, at):
        """Not the method of the list that holds these cards."""


class Sharing:
    def __init__(self):
        self.first = []
        self.both = [self.first, []]
        self.named, self.same = {"first": self.first}, self.first


class Door(Enum):
    FRONT = 1

    def opens(self, state):
        return state.key


class Over(Exception):
    def __init__(self, winner=None):
        self.winner = winner


class Mirror:
    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        super().__setattr__("last", value)


class KeyOf:
    def __get__(self, state, kind):
        return state.key


def opens(state):
    return state.key


def note(value):
    global noted
    noted = value


def finish(box, winner):
    box.item = winner
    raise Over


def announce(winner):
    raise Over(winner)


def advance(box, index):
    [0][index]
    box.item = 1


@singledispatch
def handle(thing, state):
    return None


handle.register(int, lambda thing, state: state.key)
RULES, FIXED_RULES = {"door": opens}, MappingProxyType({"door": opens})
BY_SIZE = attrgetter("size")
SCRATCH, SHARING, noted = deque([0]), Sharing(), None
# Only the texts below name these.
IMPORTED = asdict, copy, heapq, methodcaller, replace, setitem, SimpleNamespace, suppress
ALSO_IMPORTED = defaultdict, iadd, islice, itemgetter, partial


class Walk:
    """On a ring. The goal needs the key, which lies further away, and which `==` leaves out."""

    through_descriptor = KeyOf()

    def __init__(self, at=0, key=0, steps=0):
        self.at, self.key, self.steps = at, key, steps
        self.rows, self.hand, self.other_hand = [[0], [0]], [], []
        self.hands = [self.hand, self.other_hand]

    def __eq__(self, other):
        return self.at == other.at

    def __hash__(self):
        return self.at

    def moves(self):
        return [1, -1]

    def apply(self, step):
        at = (self.at + step) % SIZE
        return type(self)(at, int(self.key or at == 4), self.steps + 1)

    def solved(self):
        return self.at == 1 and self.look() != type(self)().look()

    def fill_box(self, box):
        box.item = self.key

    def checked_key(self):
        if self.at < 0:
            raise ValueError(f"lost after {self.steps} steps")
        return self.key

    def key_or(self, other):
        return self.key or other

    key_or_0 = partialmethod(key_or, 0)

    @singledispatchmethod
    def meet(self, thing):
        return None

    @meet.register
    def _(self, thing: int):
        return self.key


# Each is the body of `look`, whose result differs with the key.
FLOWS = """
new = Walk(); new.rows[self.key][0] = 1; return new.rows
--
rows = [[0], [0]]; rows[self.key][0] = 1; return rows
--
new = Walk()
for at, row in enumerate(new.rows): row[0] = self.key
return new.rows
--
rows = [[0]]
for row, value in zip(rows, [self.key]): row[0] = value
return rows
--
rows = [[0]]; min(rows).append(self.key); return rows
--
rows = [[0]]; next(row for row in rows).append(self.key); return rows
--
new = Walk(); list(new.rows)[0].append(self.key); return new.rows
--
new = Walk(); (new.rows + [])[0].append(self.key); return new.rows
--
new = Walk()
for hand in (new.hand, new.other_hand): hand.append(self.key)
return new.hand
--
new = Walk(); {"a": new.hand}["a"].append(self.key); return new.hand
--
new = Walk(); new.hands[0].append(self.key); return new.hand
--
new = Walk(); hand = new.hand; hand += [self.key]; return new.hand
--
rows, row = [], []; rows.append(row); row.append(self.key); return rows
--
rows, row = {}, []; rows[0] = row; rows[0].append(self.key); return row
--
box, row = Box(), []; box.item = row; box.item.append(self.key); return row
--
row = []; deep = [[[[[row]]]]]; deep[0][0][0][0][0].append(self.key); return row
--
row, rows = [], []; rows.extend([row]); rows[0].append(self.key); return row
--
row, rows = [], []; rows[:] = [row]; rows[:][0].append(self.key); return row
--
row, inner = [], []; outer = [inner]; inner.append(row); outer[0][0].append(self.key); return row
--
row = []; [each for each in {0: row}.values()][0].append(self.key); return row
--
row = []; [each for _, (each,) in enumerate([[row]])][0].append(self.key); return row
--
row, log = [], {0: []}; log[0].append(row); log[0][0].append(self.key); return row
--
row, log = [], {}; log.setdefault(0, []).append(row); log[0][0].append(self.key); return row
--
row, log = [], [[]]; log[0] += [row]; log[0][0].append(self.key); return row
--
row, log = [], [[]]; log[0].append(row); log.pop().pop().append(self.key); return row
--
row, log = [], [[]]; (log if self.at < SIZE else log[0]).append(row); log[1].append(self.key)
return row
--
row, log = [], []; (lambda *both: both[0].append(both[1]))(log, row); log[0].append(self.key)
return row
--
row = []; {}.get(0, row).append(self.key); return row
--
rows = [[]]; first, = rows; first.append(self.key); return rows
--
row = []; Point(row)[0].append(self.key); return row
--
row = Row([0]); row.put_first(self.key); return list(row)
--
row = Pile([0]); row.put_first(self.key); return list(row)
--
grid = Grid(); grid.put_first(self.key); return grid.rows
--
row = [0]; setitem(row, 0, self.key); return row
--
row = [0]; heapq.heapreplace(row, self.key); return row
--
row = [0]; row.__setitem__(0, self.key); return row
--
row = []; list.append(row, self.key); return row
--
numbers = iter([1, 2])
if self.key: next(numbers)
return next(numbers)
--
space = SimpleNamespace(); space.item = self.key; return space.item
--
note(self.key); return noted
--
Box.shared = self.key; return Box().shared
--
SCRATCH[0] = self.key; return SCRATCH[0]
--
mirror = Mirror(); mirror.first = self.key; return mirror.last
--
return RULES.get("door")(self)
--
return [rule(self) for name, rule in RULES.items()]
--
return FIXED_RULES["door"](self)
--
return [door.opens(self) for door in Door]
--
return Door["FRONT"].opens(self)
--
box = Box(); getattr(self, "_".join(["fill", "box"]))(box); return box.item
--
return globals()["opens"](self)
--
return self.through_descriptor
--
return self.key_or_0()
--
return self.meet(1)
--
return handle(1, self)
--
return attrgetter("item.key")(Box(self))
--
return Point(self.key) == (1, 0)
--
return Point(Point(self.key)) < ((1, 0), 0)
--
return len({Point(self.key), (1, 0)})
--
return repr(Point(self.key))
--
return repr(Box(self.key))
--
return list(map(str, [Box(self.key)]))
--
return asdict(Box(Box(self.key)))["item"]["item"]
--
return replace(Box(), **{"item": self.key}).item
--
return "a".replace(*("a", str(self.key)))
--
found = False
try: [1].index(self.key); found = True
except ValueError: pass
return found
--
last = None if self.key else (1, 2)
try: x, y = last
except TypeError: return 1
return 0
--
last = None if self.key else Box()
try: last.item
except AttributeError: return 1
return 0
--
last = None if self.key else Box()
try: last.item
except Exception: return 1
return 0
--
row = [0]
try: row[self.key] = 1
except IndexError: return 0
return 1
--
doors = {1: "front"}
try: del doors[self.key]
except KeyError: return 0
return 1
--
try: Door(self.key)
except ValueError: return 0
return 1
--
box = Box()
with suppress(Over): finish(box, self.key)
return box.item
--
box = Box()
with suppress(IndexError): advance(box, self.key)
return box.item
--
try: announce(self.key)
except Over as end: return end.winner
--
box, row = Box(0), [0]; del box.item; row[0] = self.key; return row
--
box, way = Box(), "box"; getattr(self, f"fill_{way}")(box); return box.item
--
return "".join(map(repr, [Point(self.key)]))
--
return max([Sized(0, 5), Sized(self.key, 6)], key=BY_SIZE).name
--
return methodcaller("_".join(["checked", "key"]))(self)
--
return getattr(Walk, "_".join(["checked", "key"]))(self)
--
return Point._make([self.key, 0]).x
--
new = copy.deepcopy(SHARING); new.first.append(self.key); return new.both
--
new = copy.deepcopy(SHARING); new.both[0].append(self.key); return new.first
--
new = copy.deepcopy(SHARING); new.named["first"].append(self.key); return new.both
--
new = copy.deepcopy(SHARING); new.same.append(self.key); return new.named
--
new = Walk(); new.rows = [Cards(), 0]; new.rows.pop(self.key); return new.rows.count(0)
--
seen = defaultdict(int); seen[self.key]; return list(seen)
--
seen = defaultdict(list); n = len(seen[self.key]) * 0; return list(seen)
--
seen = defaultdict(list); seen[0].append(self.key); return dict(seen)
--
it = iter([0, 1, 2]); self.key in it; return list(it)
--
it = iter([0, 1, 2])
for each in it:
    if each == self.key: break
return list(it)
--
it = (n for n in range(3)); any(n == self.key for n in it); return list(it)
--
it = iter([0, 1, 2]); list(islice(it, self.key)); return list(it)
--
it = iter([0, 1, 2]); list(zip(range(self.key), it)); return list(it)
--
it = iter([0, 1, 2])
if self.key: first = sum(it)
return list(it)
--
it = map(abs, [0, 1, 2])
if self.key: first = [*it]
return list(it)
--
row = []
def put(value, into=row): into.append(value)
put(self.key); return row
--
row = []
def put(value, *, into=row): into.append(value)
put(self.key); return row
--
def put(value, into=[]): into.append(value); return into
put(self.key); return put(0)
--
row = []; partial(row.append)(self.key); return row
--
row = []; partial(list.append, row)(self.key); return row
--
row = []; partial(lambda into, value: into.append(value), row)(self.key); return row
--
row = []; list(map(row.append, [self.key])); return row
--
row = []; list(map(list.append, [row], [self.key])); return row
--
row = []; list.append(row, self.key); return row
--
row = []; put = row.append; put(self.key); return row
--
row = []; done = list.append(row, self.key); return row
--
row = []; itemgetter(0)([row]).append(self.key); return row
--
row = []; first = itemgetter(0); first([row]).append(self.key); return row
--
row = []; SimpleNamespace(row=row).row.append(self.key); return row
--
row = []; box = SimpleNamespace(); box.row = row; box.row.append(self.key); return row
--
row = []; dict.get({0: row}, 0).append(self.key); return row
--
row = []; [row].__getitem__(0).append(self.key); return row
--
row = []; iadd(row, [self.key]); return row
--
row = []; x = iadd(row, [self.key]); return row
--
steps = ([0][n] for n in [self.key])
try: list(steps)
except IndexError: return 1
return 0
--
def walk():
    if self.key: raise Over
    yield 0
steps = walk()
try: list(steps)
except Over: return 1
return 0
--
def walk():
    yield 0
    [0][self.key]
steps = walk()
try:
    for _ in steps: pass
except IndexError: return 1
return 0
--
try: 1 << -self.key
except ValueError: return 1
return 0
--
try: 0 ** -self.key
except ZeroDivisionError: return 1
return 0
--
try: n = 1; n //= self.key
except ZeroDivisionError: return 1
return 0
"""
# These also use the count of steps, but it has no part in their result.
NOTES = """
print(self.rows, self.steps); return self.key
--
trail = list(self.rows); trail.append(self.steps); return self.rows, self.key
--
trail = self.rows + [self.steps]; trail += [self.steps]; return self.rows, self.key
--
trail = []; trail.append(self.rows); trail.append(self.steps); return self.rows, self.key
--
log = [{"rows": self.rows}]; log[-1]["steps"] = self.steps; return self.rows, self.key
--
log = {}; log.setdefault(self.at, []).append(self.steps); return self.key
--
log = []; log.append([self.at]); log[-1].append(self.steps); return self.key
--
new = copy.deepcopy(SHARING); new.both.append(self.steps); return new.first, self.key
--
log = {0: []}; log[0].append(self.rows[0]); log[0].append(self.steps); return self.rows, self.key
--
log = {}
for each in self.rows[0], self.steps: log.setdefault(0, []).append(each)
return self.rows, self.key
--
log = [[]]; log[0] += [self.rows[0]]; log[0] += [self.steps]; return self.rows, self.key
--
log, row = [], []
for at, each in enumerate(self.rows): log.append((at, self.steps)); row.append(each)
return row, self.key
--
def cells(): yield from self.rows
log = list(zip(cells(), [self.steps])); return list(cells()), self.key
--
pairs = enumerate(self.rows); row = list(pairs); log = zip(row, [self.steps]); return row, self.key
--
total = self.at; total += self.steps; return self.key
--
try: return Walk(0, self.key, self.steps + 1).key
except IndexError: return None
--
try: return self.apply(1).key + self.key
except ValueError: return None
--
box, way = Box(), "box"; getattr(self, "fill_" + way)(box); return box.item
--
try: return self.checked_key()
except ValueError: return None
"""


def walk_with(body):
    exec(f"def look(self):\n{textwrap.indent(body.strip(), '    ')}", globals(), found := {})
    return type("Looking", (Walk,), found)


def length_by_all_fields(start):
    frontier, length = [start], 0
    while not any(state.solved() for state in frontier):
        children = [state.apply(move) for state in frontier for move in state.moves()]
        frontier, length = {(c.at, c.key): c for c in children}.values(), length + 1
        assert length < 2 * SIZE
    return length


def idle_in(kind):
    return {field.name for field in idle_fields([kind.moves, kind.apply, kind.solved], kind())}


@pytest.mark.parametrize("body", FLOWS.split("--"), ids=lambda body: " ".join(body.split()))
def test_the_key_decides(body):
    kind = walk_with(body)
    assert solve(kind(), engine="breadth-first").length == length_by_all_fields(kind()) == 7
    assert "key" not in idle_in(kind)


@pytest.mark.parametrize("body", NOTES.split("--"), ids=lambda body: " ".join(body.split()))
def test_the_count_of_steps_does_not(body):
    kind = walk_with(body)
    (rules := RulesSlice()).include(kind())
    assert "steps" in idle_in(kind) - {field.name for field in rules.deciding}
