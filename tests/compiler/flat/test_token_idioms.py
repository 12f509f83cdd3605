"""Ways to move tokens about that have a flat form, against Python."""

from collections import deque

import pytest
from compiler.flat.test_partial_evaluation import compared, layout

TABLE = bytes(reversed(range(256)))


def equal_dicts(a, b, t, u, s, w, f, g):
    ours = {x: a > x for x in t[:2]}
    return ours == {t[0]: b > 0, u[0]: a > 0}, ours != {0: True, 1: True}, ours == dict(ours)


def dict_of_a_set(a, b, t, u, s, w, f, g):
    table = {x + 1: a for x in f}
    return table.get(b), len(table), sorted(table.items())


def entries_in_order(a, b, t, u, s, w, f, g):
    return sorted([(2, a), (0, b), (1, t[0])], reverse=True), sorted([(0, a), (0, b)])


def rows_of_text(a, b, t, u, s, w, f, g):
    return (s + "/" + w + "//" + s[1:]).split("/")


def translated(a, b, t, u, s, w, f, g):
    return bytes([x + 2 for x in t]).translate(TABLE), s.translate(str.maketrans("a.", ".a"))


def slices_with_steps(a, b, t, u, s, w, f, g):
    items, data = list(t), bytearray([x + 2 for x in t])
    items[::-2] = items[:2]
    data[1:] = data[2:] + data[1:2]
    return items, data


def pushed_in_front(a, b, t, u, s, w, f, g):
    items = deque(t)
    items.appendleft(a)
    return list(items)


@pytest.mark.parametrize(
    "function",
    [
        equal_dicts,
        dict_of_a_set,
        entries_in_order,
        rows_of_text,
        translated,
        slices_with_steps,
        pushed_in_front,
    ],
)
def test_the_flat_form_gives_what_python_does(function):
    assert compared(function, layout(True)) == 50
    compared(function, layout(False))


def ends(a, b, t, u, s, w, f, g):
    items = [x for x in t if x != a]
    cuts = items[:-1], items[-1:], items[2:], items[:2], items[-2:], items[:0], items[0:]
    return cuts, items[0], items[-1], items.pop(), items.pop(0), items


def test_a_proof_counts_from_the_ends_of_a_sequence_with_gaps(monkeypatch):
    monkeypatch.setattr("statespace.compiler.flat.context.Context.is_proof", True)
    assert compared(ends, layout(True)) > 40
    assert compared(ends, layout(False)) > 10
