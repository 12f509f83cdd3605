"""Functions that use each kind of statement, and classes of each style. See `test_subset.py`."""

import copy
import heapq
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import astuple, dataclass, field, replace
from enum import Enum, Flag, IntEnum, StrEnum, auto
from functools import cache, cached_property, lru_cache, total_ordering
from types import MappingProxyType
from typing import NamedTuple

import attrs


class Point(NamedTuple):
    x: int
    y: int = 0

    def __add__(self, other):
        return Point(self.x + other[0], self.y + other[1])

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


Old = namedtuple("Old", "left right")


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "a"
    note: int = field(default=0, compare=False)

    @cached_property
    def worth(self):
        return self.rank * 2

    @classmethod
    def low(cls, suit):
        return cls(0, suit)

    @staticmethod
    def double(number):
        return 2 * number


@attrs.frozen(cache_hash=True)
class Bag:
    items: tuple = attrs.field(converter=tuple)
    _count: int = 0

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        yield from self.items

    def __getitem__(self, at):
        return self.items[at]

    def __contains__(self, item):
        return item in self.items


@total_ordering
class Base:
    step = 1

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return isinstance(other, Base) and self.value == other.value

    def __lt__(self, other):
        return self.value < other.value

    def __hash__(self):
        return hash(("base", self.value))

    def next(self):
        return type(self)(self.value + self.step)


class Derived(Base):
    step = 10

    def __init__(self, value, *, tags=()):
        super().__init__(value)
        self.tags = list(tags)

    def next(self):
        return super().next().value + 1


class Way(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)

    def __init__(self, rows, columns):
        self.rows = rows

    @property
    def back(self):
        return Way.DOWN if self is Way.UP else Way.UP


class Side(IntEnum):
    NONE = 0
    ONE = auto()
    TWO = auto()


class Mark(StrEnum):
    A = "a"
    AB = "ab"


class Keys(Flag):
    RED = auto()
    GREEN = auto()
    BLUE = auto()


LIMITS = MappingProxyType({"a": 1, "b": 2})


class RefusedError(Exception):
    pass


TRANSFORMS = [lambda x: x + 1, abs, lambda x: -x]
CUTS = [slice(0, 2), slice(1, None, 2)]


@cache
def grundy(n):
    options = {grundy(n - take) for take in (1, 3, 4) if take <= n}
    return next(value for value in range(9) if value not in options)


@lru_cache(maxsize=None)  # noqa: UP033
def neighbours(cell, size=3):
    return [(cell[0] + d, {cell[1]: size}, frozenset({cell})) for d in (-1, 1)]


def walk(t):
    if t:
        yield t[0]
        yield from walk(t[1:])


def digits(n):
    return n if n < 10 else n % 10 + digits(n // 10)


def gather(first, *rest, scale=1, **named):
    return first * scale, rest, named


def use_loops(a, b, t, u, s, w, f, g):
    total, last = 0, None
    for x in t:
        if x == a:
            continue
        if x == b:
            break
        total, last = total + x, x
    else:
        total = -total
    while total > 3:
        total //= 2
    return total, last


def use_a_variable_that_may_be_unbound(a, b, t, u, s, w, f, g):
    for x in t:
        if x > a:
            found = x
    return found


def use_unpacking(a, b, t, u, s, w, f, g):
    first, *middle, last = t
    (p, q), *_ = g
    a, b = b, a
    return first, middle, last, p, q, a, b


def use_lists(a, b, t, u, s, w, f, g):
    items = list(t)
    items.append(a)
    items.insert(b, 7)
    items.extend(x for x in u)
    items += [1, 2]
    items[0], items[-1] = items[-1], items[0]
    items[1:3] = u
    del items[0]
    items[::2] = [0] * len(items[::2])
    items.remove(0)
    items.reverse()
    return items.pop(), items.pop(0), items.copy(), items


def use_aliases(a, b, t, u, s, w, f, g):
    row = [*t, 0]
    grid = [row] * 2
    grid[0][-1] += 1
    left, right = [a], [a]
    (left if a > b else right).append(b)
    frozen = tuple(row)
    row[0] = 99
    return grid, left, right, frozen


def use_a_list_that_grows_in_its_loop(a, b, t, u, s, w, f, g):
    queue = [abs(a)]
    for x in queue:
        queue += [x + 1] if x < 50 else []
    return queue


def use_deques(a, b, t, u, s, w, f, g):
    queue = deque(t)
    queue.appendleft(a)
    queue.append(b)
    queue.rotate(a)
    return queue.popleft(), queue.pop(), queue, len(queue)


def use_sets(a, b, t, u, s, w, f, g):
    seen = set(f)
    seen.add(a * 30)
    seen |= set(t)
    seen -= {b}
    seen.discard(a)
    seen.update(u, g)
    seen.difference_update(g[:1])
    seen ^= {1, 300}
    seen.remove(300)
    return seen


def use_dicts(a, b, t, u, s, w, f, g):
    table, groups = {"x": a}, defaultdict(list)
    for at, x in enumerate(t * 4):
        table[x + at] = table.get(x, 0) + 1
        groups[x % 3].append(at)
    other = dict(table)
    table.setdefault(b, []), table.pop(a, None), table.update(g)
    del table["x"]
    table["x"] = other.popitem()
    return table, groups, other


def use_heaps(a, b, t, u, s, w, f, g):
    heap = list(g)
    heapq.heapify(heap)
    for x in t:
        heapq.heappush(heap, (x, a))
    return [heapq.heappop(heap) for _ in range(len(heap) // 2)], heap


def use_bytearrays(a, b, t, u, s, w, f, g):
    data = bytearray(s.encode() + b"..")
    data[0], data[-1] = data[-1], a
    return bytes(data)


def use_closures(a, b, t, u, s, w, f, g):
    count = 0

    def bump(by=a):
        nonlocal count
        count += by
        return count

    return bump(), bump(2), [bump(x) for x in t], count, (lambda x: x + b)(1)


def use_a_recursive_closure(a, b, t, u, s, w, f, g):
    seen, steps = set(), 0

    def visit(x):
        nonlocal steps
        if x in f and x not in seen:
            seen.add(x)
            steps += 1
            return 1 + sum(visit(x + d) for d in (-1, 1))
        return 0

    return visit(a), seen, steps


def use_closures_as_values(a, b, t, u, s, w, f, g):
    views = [lambda x: x + a, lambda x: x * b, lambda x: x]
    views += [Card(b).double, {"n": t.count}["n"], (lambda x: 1) if a else (lambda x: b)]
    return [view(3) for view in views], [(lambda x, k=k: x + k)(a) for k in t]


def use_recursion(a, b, t, u, s, w, f, g):
    return digits(abs(a) * 12345), list(walk(t)), grundy(abs(a) * 9), neighbours((a, b))


def use_functions_as_values(a, b, t, u, s, w, f, g):
    return [each(a) for each in TRANSFORMS], (min if a > 0 else max)(a, b), [t[c] for c in CUTS]


def use_arguments(a, b, t, u, s, w, f, g):
    return gather(a), gather(*t, scale=b), gather(a, *u, **{s: 1}), gather(first=a, other=b)


def use_iterators(a, b, t, u, s, w, f, g):
    plain, lazy = iter(t), (x * 2 for x in u)
    either = reversed(t) if a > 0 else iter(u)
    return next(plain, None), list(plain), next(lazy, None), list(lazy), list(either)


def use_a_lazy_generator(a, b, t, u, s, w, f, g):
    seen = set()
    for x in (x for x in t * 2 if x not in seen):
        seen.add(x)
        a += x
    return a


def use_try(a, b, t, u, s, w, f, g):
    def check(x):
        if x < 0:
            raise RefusedError(f"{x} is negative")
        return x

    found = []
    for x in (a, b, 2):
        try:
            found.append(t.index(check(x)) + u[x] // x)
        except RefusedError:
            continue
        except (ValueError, LookupError) as problem:  # noqa: F841
            found.append(None)
        else:
            found.append("fine")
        finally:
            found.append(0)
    return found


def use_match(a, b, t, u, s, w, f, g):
    found = []
    for subject in a, t, s, Point(a, b), Card(a), {"k": b}, None, Side(a % 3):
        match subject:
            case Side.TWO:
                found.append("two")
            case 0 | 1:
                found.append("small")
            case int(n) if n < 0:
                found.append(-n)
            case Point(x, y=0):
                found.append(x)
            case [first, *rest]:
                found.append((first, rest))
            case Card(rank=rank):
                found.append(rank)
            case {"k": value}:
                found.append(value)
            case "a" | None:
                found.append("a")
            case _:
                found.append(None)
    return found


def use_named_tuples(a, b, t, u, s, w, f, g):
    points = [Point(*p) + (a, 1) for p in g]  # noqa: RUF005
    old = Old(a, right=b)._replace(left=t)
    moved = [p._replace(**{"xy"[a % 2]: b}) for p in points]
    return points, [p.size for p in points], old, old.left, moved, Point._make((a, b)) == (a, b)


def use_dataclasses(a, b, t, u, s, w, f, g):
    cards = [Card(x, s, note=at) for at, x in enumerate(t)]
    changed = [replace(card, rank=card.worth) for card in cards]
    same = Card(a, s) in cards, Card(a, s) in set(cards), len(set(cards))
    return (
        sorted(changed),
        same,
        Card.low(w),
        Card.double(a),
        getattr(Card(a), ("rank", "suit")[b % 2]),
    )


def use_attrs(a, b, t, u, s, w, f, g):
    bags = [Bag(t), attrs.evolve(Bag(u), count=a), Bag([])]
    return [(len(bag), bool(bag), a in bag, list(bag), bag[:1], bag._count) for bag in bags], len(
        set(bags)
    )


def use_plain_classes(a, b, t, u, s, w, f, g):
    things = [Base(a), Derived(b, tags=t)]
    twin, deep = copy.copy(things[1]), copy.deepcopy(things)
    twin.value += 1
    deep[1].tags.append(0)
    return [x.next() for x in things], things[0] >= things[1], twin, deep, things, len(set(things))


def use_enums(a, b, t, u, s, w, f, g):
    way, side = list(Way)[a % 3], Side(b % 3)
    mark = Mark.A if a > 0 else Mark["AB"]
    ways = way.value, way.name, way.rows, way.back, way == Way.UP, str(way), {Way.UP: 1}.get(way)
    return (
        ways,
        side + 1,
        side == 1,
        bool(side),
        (7, 8, 9)[side],
        mark == s,
        mark + "!",
        f"{mark}{side}",
    )


def use_flags(a, b, t, u, s, w, f, g):
    held = Keys(a % 8) | Keys.RED if b else Keys(0)
    other = held & ~Keys.GREEN ^ Keys(b % 8)
    return held.value, other.value, bool(other), Keys.BLUE in held, list(other), held == other


def use_introspection(a, b, t, u, s, w, f, g):
    from math import isqrt

    thing = Derived(a) if a > 0 else Base(a)
    twin = object.__new__(Base)
    twin.__dict__.update(Base(b).__dict__)
    extras = hasattr(thing, "tags"), getattr(thing, "tags", None), dict(vars(twin))
    return extras, astuple(Card(a)), LIMITS.get(w), isqrt(a * a), s.center(a), Counter(x=a)


def use_generators_that_read_their_target(a, b, t, u, s, w, f, g):
    queue, data, members = deque([a]), bytearray([1]), {1, 2, 3}
    queue.extendleft(queue[0] + x for x in t)
    data.extend(data[-1] + 1 for _ in t)
    members.difference_update(x + 1 for x in (1, 2) if x in members)
    return list(queue), bytes(data), sorted(members)


def use_set_methods_that_stop_early(a, b, t, u, s, w, f, g):
    seen = []
    {a}.isdisjoint(seen.append(x) or x for x in t)
    {a}.issuperset(seen.append(x) or x for x in t)
    {a}.issubset(seen.append(x) or x for x in t)
    return {a}.intersection(seen.append(x) or x for x in t), seen


def use_a_list_during_its_sort(a, b, t, u, s, w, f, g):
    items = list(t)
    try:
        items.sort(key=lambda x: x * len(items) + 0 // (x - a))
    except ZeroDivisionError:
        items.append(b)
    return items


FUNCTIONS = [function for name, function in list(globals().items()) if name.startswith("use_")]
