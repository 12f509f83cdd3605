"""Rules whose result depends on when Python reads, changes or copies something.

The flat form need not answer these, but any answer that it gives must be Python's.
"""

import copy
from collections import Counter, deque
from functools import cache, cached_property
from itertools import pairwise, product

import pytest
from compiler.flat.symbolic import FAILED, flat_results

from statespace.compiler.lowering.parts import Record, Span

RULES, FLAT = [], []


def rule(function):
    RULES.append(function)
    return function


def flat_rule(function):
    FLAT.append(function)
    return function


@flat_rule
def extend_with_what_is_not_there_yet(a, b):
    items = []
    items.extend(x for x in (a, b, a) if x not in items)
    return items


@flat_rule
def update_a_dict_with_its_own_size(a, b):
    table = {}
    table.update((key, len(table) + a) for key in "xyz")
    return table


def growing_rows(a, b):
    row = [a]
    yield row
    row.append(b)
    yield row


@flat_rule
def sum_of_a_list_that_grows(a, b):
    return sum(growing_rows(a, b), [])  # noqa: RUF017


@flat_rule
def key_that_the_generator_sees(a, b):
    seen = []
    return max((x + len(seen) for x in (a, b)), key=lambda x: seen.append(x) or x)


@flat_rule
def deep_copy_of_what_may_be_one_list(a, b):
    row = [a]
    first, second = copy.deepcopy([row, row if b else [b]])
    first[0] = 9
    return second


@rule
def update_a_set_with_what_depends_on_it(a, b):
    members = set()
    members.update(x + 1 for x in (a, b) if x not in members)
    return members


@rule
def isdisjoint_stops_early(a, b):
    seen = []
    {1}.isdisjoint(seen.append(x) or x for x in (a, b))
    return seen


@rule
def write_after_zip(a, b):
    items = [a, b]
    pairs = zip(items, "xy", strict=True)
    items[0] = 9
    return list(pairs)


@rule
def write_after_reversed(a, b):
    items = [a, b]
    backwards = reversed(items)
    items[0] = 9
    return list(backwards)


@rule
def dict_grows_after_enumerate(a, b):
    table = {"x": a}
    keys = enumerate(table)
    table["y"] = b
    return list(keys)


@rule
def dict_grows_after_pairwise(a, b):
    table = {"x": a}
    keys = pairwise(table)
    table["y"] = b
    return list(keys)


@rule
def list_is_empty_while_it_is_sorted(a, b):
    items = [a, b]
    items.sort(key=lambda x: x * len(items))
    return items


@rule
def last_member_of_a_set(a, b):
    last = 0

    def note(member):
        nonlocal last
        last = member

    list(map(note, {a + 7, b + 6}))
    return last


class Box:
    def __init__(self, size):
        self.size = size

    @cached_property
    def double(self):
        return 2 * self.size


@rule
def cached_property_after_a_change(a, b):
    box = Box(a)
    box.size = box.double + 1
    return box.double


@rule
def cached_property_of_a_copy(a, b):
    box = Box(a)
    double, other = box.double, copy.copy(box)
    other.size = double + 1
    return other.double


@cache
def size_of(box):
    return box.size


@rule
def cached_function_after_a_change(a, b):
    box = Box(a)
    box.size = size_of(box) + 1
    return size_of(box)


@rule
def deque_with_a_limit(a, b):
    items = deque(((1, 2), (3, 4))[a % 2], maxlen=2)
    items.append(b)
    return list(items)


class Odd(tuple):
    def __iter__(self):
        yield 1


RULES += [
    lambda a, b: deque([a, b]).pop(0),
    lambda a, b: deque([a, b])[1:],
    lambda a, b: range(a) < range(b),
    lambda a, b: sum(key is True for key in Counter([1 if a else 2, True])),
    lambda a, b: (len(Odd((a, b))), 2 in Odd((a, b))),
]


def answered(function):
    cases = list(product(range(4), repeat=2))
    results = flat_results(function, Record(tuple, (Span(0, 2), Span(0, 2))), cases) or ()
    answers = [(case, got) for case, got in zip(cases, results, strict=False) if got is not FAILED]
    for case, got in answers:
        assert got == function(*case), case
    return len(answers)


@pytest.mark.parametrize("function", RULES)
def test_an_answer_is_pythons(function):
    answered(function)


@pytest.mark.parametrize("function", FLAT)
def test_these_stay_flat(function):
    assert answered(function) == 16
