"""In the general form, NumPy and the calls that CPython runs give Python's very results."""

import copy
import math  # noqa: F401 (the expressions use it)
import re
import warnings
from functools import cache

import numpy as np
from compiler.flat import test_arrays
from compiler.flat.test_partial_evaluation import single_expressions
from compiler.lowering.harness import Compiled, Failure

from statespace.compiler.lowering.runtime.python_calls import call_python  # noqa: F401

CASES = list(test_arrays.cases())[:8]
MORE = """\
(b[r, c] == 1) + (b[0, 0] == 0), ~(b[r, c] > 0), (v[0] == 1) is True, sum(x == 1 for x in b[r])
isinstance(v[0], int), type(b) is np.ndarray, v[0] in (0, 1), {1: "a"}.get(v[0]), [0] * v[1]
(v[0], v[1]) == (r, c), list(range(v[0])), f"{v[0]} {b[r, c]!r}", v[0] == None, abs(b[r, c]) / 2
np.sum(np.abs(b[:, c]), dtype=int), b.astype(str).tolist(), np.convolve(v, [1, 1]), np.sort(v)
v + v[::-1], v - (r, c, 1), v[0] - r, 3 + v[1], added_in_place(v, v), changed(v, r, b[r, c])
(b * 1.0)[r, c] == 1, np.zeros(3)[r] + 1, b[None, r], np.argmax(v == 2), b[::-1][r][::2].copy()
changed_in_a_loop(b[r].copy()), changed_in_a_loop([v.copy(), [1, 2, 3]][r % 2]), b.T.copy().ravel()
changed_backwards(v.copy()), changed_along_the_diagonal(b.copy()), remembered((b[r, c], v[r]))
bytes(v), bytes(b.astype(np.uint8).T), math.comb(b[r, c] + 27, 3), sum(np.array([1e16, r, -1e16]))
re.match(r"(\\d)-(\\d)", f"{r}-{c}").groups(), PAIR.search(f"a{r}{c}")[1]
re.match("1", str(r)) is None, re.sub("1", "x", f"{r}{c}")
math.hypot(r, c), f"r{r} c".title(), re.findall(r"\\d", f"{r}x{c}") + [""], math.atan2(r, c)"""
PAIR = re.compile(r"[01](\d)")


def changed_in_a_loop(row):
    seen = []
    for at, item in enumerate(row):
        row[(at + 1) % 3] += item
        seen.append(item)
    return seen


def changed_backwards(row):
    seen = []
    for item in reversed(row):
        row[0] += 1
        seen.append(item)
    return seen


def changed_along_the_diagonal(board):
    seen = []
    for item in np.diagonal(board):
        board[2, 2] += 1
        seen.append(item)
    return seen


@cache
def remembered(value):
    return value


def text_of(value):
    return repr(test_arrays.described(value))


def compiled_texts(texts):
    scope = vars(test_arrays) | globals()
    functions = [eval(f"lambda b, v, r, c: {text}", scope) for text in texts]
    sending = [eval(f"lambda b, v, r, c: call_python(text_of, {text})", scope) for text in texts]
    return functions, Compiled(sending, CASES, cold=True)


def test_expressions_give_what_numpy_gives():
    texts = list(single_expressions(test_arrays.EXPRESSIONS + MORE))
    functions, compiled = compiled_texts(texts)
    faults = {}
    for number, (text, function) in enumerate(zip(texts, functions, strict=True)):
        for at, case in enumerate(CASES):
            got = compiled.run(number, at)
            try:
                with warnings.catch_warnings(action="ignore"):
                    wanted = text_of(function(*copy.deepcopy(case)))
            except (IndexError, OverflowError, TypeError):
                wanted = None
            if got != wanted and not (wanted is None and isinstance(got, Failure)):
                faults.setdefault(text, f"{text} gives {got}, not {wanted}")
    assert not faults, "\n".join(faults.values())


def changed_through_a_possible_copy(board):
    board = np.copy(board.T)
    board.ravel()[0] = 5
    return board


def changed_by_python(board):
    np.fill_diagonal(board := board.copy(), 7)
    return board


def test_what_compiled_code_cannot_follow_is_left_to_python():
    texts = {
        "changed_through_a_possible_copy(b)": "may or may not have copied",
        "changed_by_python(b)": "fill_diagonal(), which here raises, changes an argument",
        "np.atleast_2d(b.copy())": "atleast_2d()",
        "np.fill_diagonal(TABLE, 1)": "fill_diagonal()",
        "b.fill(0)": "changing a state",
        "np.diagonal(b.copy())[1:].fill(0)": "read-only",
        "v[0] // 0": "divides by zero",
        "math.fsum({r, c, 7})": "with a set",
    }
    _, compiled = compiled_texts(texts)
    for number, reason in enumerate(texts.values()):
        assert reason in compiled.run(number, 0).reason
    assert test_arrays.TABLE[0, 0] == 0
