"""The run-time library's shortcuts for text, dicts and sorting give Python's results."""

from random import Random
from typing import NamedTuple

import pytest
from compiler.lowering.harness import Compiled, differences
from compiler.lowering.test_lowered import unoptimised  # noqa: F401


class Backward(NamedTuple):
    n: int

    def __lt__(self, other):
        return self.n > other.n


def texts(text, part, pairs):
    ends = text.startswith(part), text.endswith(part)
    return text.split("|"), part.join(text.split("a")), text.strip(part), text + part, ends


def copies_of_a_dict(text, part, pairs):
    table = dict(pairs)
    table.pop((0, 0), None)
    merged, copy = {**table, (9, 9): text}, table.copy()
    for key, _ in pairs[::3]:
        merged.pop(key, None)
        copy[key[::-1]] = part
    table[8, 8] = part
    return table, merged, copy, [(key in merged, copy.get(key)) for key, _ in pairs]


def sorted_pairs(text, part, pairs):
    table = dict(pairs)
    by_column = sorted(pairs, key=lambda pair: (pair[0][1], pair[1]), reverse=True)
    return sorted(pairs), sorted(table.items()), sorted(set(table.items())), by_column


def sorted_in_their_own_way(text, part, pairs):
    items = [Backward(at * 7 % 23) for at in range(len(pairs))]
    return len(set(items)), sorted(items), sorted((item, 0) for item in items)


@pytest.mark.parametrize("known", [False, True])
def test_shortcuts(known):
    random = Random(0)

    def text(most):
        return "".join(random.choices("ab|", k=random.randint(0, most)))

    def pairs():
        count = random.randint(0, 40)
        return tuple(((random.randint(0, 6), random.randint(-9, 9)), text(1)) for _ in range(count))

    cases = [(text(30), text(2), pairs()) for _ in range(60)]
    functions = texts, copies_of_a_dict, sorted_pairs, sorted_in_their_own_way
    assert not (found := differences(Compiled(functions, cases, known=known))), "\n".join(found)
