"""Checked rules give what Python gives, or stop. They never give anything else."""

import math
from itertools import product
from random import Random
from textwrap import indent

import numpy as np
import pytest
from attrs import evolve

from statespace import Budget, InputError, Rules, bits, enumerate_states, listening, solve
from statespace.compiler import hooks
from statespace.compiler.checked.guards import kernel_data
from statespace.compiler.kernels import compiled
from statespace.core.errors import NotCompiled, OutOfRange
from statespace.core.rules import plain_data

LEAST, MOST = -(2**63), 2**63 - 1
SMALL = [0, 1, 2, 3, 7, -1, -2, -5]
WORDS = [*SMALL, 62, 63, 64, 65, 2**31, 2**32, 3**39, 2**53 + 1, 2**62, -(2**62), LEAST, MOST]
DATA = (
    [5, 6, 7],
    np.array([200, 3, 255], np.uint8),
    np.array([2**64 - 1, 2**63, 9], np.uint64),
    np.arange(6, dtype=np.int8).reshape(2, 3),
)
BYTES = np.array([200, 100], np.uint8)


def ask(data, state, which):
    return hooks.cost(data, state, which)


def both_ways(bodies):
    """One rule, whose move chooses among bodies that compute with `a` and `b`."""
    lines = ["def cost(data, state, which):", "    (a, b), (row, small, large, grid) = state, data"]
    lines += ["    ones = 0xFFFFFFFFFFFFFFFF"]
    for number, body in enumerate(bodies):
        body = body if "return" in body else f"return int({body})"
        lines += [f"    if which == {number}:", indent(body, " " * 8)]
    scope = {"bits": bits, "wrap": bits.wrap, "math": math, "np": np, "BYTES": BYTES}
    exec("def square(x):\n    return x * x\ndef room():\n    return bits.scratch(2)", scope)
    exec(compile("\n".join([*lines, "    return 0"]), "game.py", "exec"), scope)
    rules = Rules(data=DATA, start=(0, 0), max_moves=1, moves=None, apply=None, cost=scope["cost"])
    data, plain = kernel_data(rules), plain_data(DATA)
    code = compiled(ask, (data, rules.start, 0), Budget(), rules)

    def outcomes(which, state):
        """Python's result and the compiled one. Either is None if it raises."""
        try:
            wanted = rules.cost(plain, state, which)
        except (ArithmeticError, LookupError, ValueError, NameError):
            wanted = None
        try:
            return wanted, code(data, state, which)
        except (OutOfRange, ZeroDivisionError, ValueError):
            return wanted, None

    return outcomes


# These must give Python's result whenever that is a word.
COMPLETE = [
    *(f"a {sign} b" for sign in ["+", "-", "*", "//", "&", "|", "^", ">>", "<", "=="]),
    *[
        "-a",
        "~a",
        "abs(a)",
        "a << b % 200 - 5",
        "a ** (b % 70)",
        "pow(a, 3)",
        "a % (b & ~1)",
    ],
    *["wrap(a * b)", "wrap(a**7 - (b << 70))", "a * b & 0xFFFF", "a * b % 1024", "a * b & b % 99"],
    *["wrap(a * 0x9E3779B97F4A7C15 + b)", "wrap(a * b & ones)"],
    "h = a * b\nh += 1\nfor _ in range(3):\n    h = ~(h * 31 ^ b) << 1\nreturn wrap(-h)",
    *["bits.popcount(a * b)", "bits.lowest(a << 9)", "bits.shift_right(a * a, b & 63)"],
    *["bits.put(state, b, a * a)[1]", "1 if a & 1 << b % 64 else 0", "a & 1 << b % 64 != 0"],
    *["row[a]", "state[a]", "(4, 5, 6)[a]", "small[a] - small[b]", "grid[a, b] * 100"],
    *["large[a]", "wrap(large[a] ^ b)", "len(row[a % 9 : b % 9])", "square(a)"],
    "r = bits.scratch(3)\nr[a] = b\nreturn r[0] ^ r[-1] ^ len(r)",
    "if a > 0:\n    found = b\nreturn found & 255",
    *["(a < b) + (a < 3)", "(a < b) - (a < 3)", "(a < b) << 40", "(a < b) * a", "-(a < b)"],
    *["(a < b) & (b < 3)", "min(a, b, 3)", "divmod(a, b)[0]"],
]
# These may stop though Python's result is a word, but not for small numbers.
SOUND = [
    *["a % b", "a * a // 3", "a * b % 1_000_000_007", "a * b > 5", "(a << 2) >> 2", "a * b == 0"],
    *["not a * b", "a * b | 1", "max(a * b, 0)", "row[a * b % 3]", "sum(state)", "sum(small) * a"],
    *["a / b", "a * 0.5 < b", "math.floor(a * 1.5)", "round(a / 2)", "math.sqrt(a)"],
    *["min(a, math.inf)", "math.gcd(a, b)", "len(range(a, b))", "bits.shift_right(a & 255, b)"],
    "(a / 7) ** 5 == (a / 7) ** 5.0",
    "x = a if b else 0.5\nreturn int(x * x)",
]


def test_each_operation_gives_what_python_gives_or_stops():
    outcomes, wrong = both_ways(COMPLETE + SOUND), {}
    for (which, body), state in product(enumerate(COMPLETE + SOUND), product(WORDS, WORDS)):
        wanted, got = outcomes(which, state)
        fits = wanted is not None and LEAST <= wanted <= MOST
        may_stop = not fits or (body in SOUND and not set(state) <= set(SMALL))
        if got != wanted and not (got is None and may_stop):
            wrong.setdefault(body, (state, wanted, got))
    assert not wrong


def test_a_fraction_is_not_cut_short_to_fit_a_buffer():
    outcomes = both_ways(["r = bits.scratch(1)\nr[0] = a / 2\nreturn r[0]"])
    assert (outcomes(0, (4, 0)), outcomes(0, (5, 0))) == ((2, 2), (2.5, None))


def test_random_expressions_give_what_python_gives_or_stop():
    random = Random(0)
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "{} & {}", "{} | {}"]
    forms += ["{} ^ {}", "{} << ({} & 127)", "{} >> {}", "-{}", "~{}", "abs({})", "wrap({})"]

    def expression(depth):
        if not depth:
            return random.choice(["a", "b", "a", "b", "3", "256", "(-1)", "ones"])
        return f"({random.choice(forms).format(expression(depth - 1), expression(depth - 1))})"

    bodies = [expression(random.randint(2, 3)) for _ in range(40)]
    outcomes, compared = both_ways(bodies), 0
    for (which, body), state in product(enumerate(bodies), product(WORDS, WORDS)):
        wanted, got = outcomes(which, state)
        assert got in (wanted, None), (body, state)
        compared += got is not None
    assert compared > len(bodies) * len(WORDS) ** 2 / 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("try:\n    return square(a)\nexcept Exception:\n    return 0", "try cannot"),
        ("np.uint8(a)", "call of uint8"),
        ("BYTES[a] + BYTES[b]", "uint8 outside of data"),
        ("~(a < b)", "~ on a bool"),
        ("room()[0]", "returning bits.scratch"),
        ("r = bits.scratch(2)\nc = r[:]\nc[0] = 1\nreturn r[0]", "a slice of a buffer"),
        (
            "new = bits.scratch(1)\nfor _ in range(a):\n    old, new = new, bits.scratch(1)\n"
            "    new[0] = old[0] + 1\nreturn new[0]",
            "kept from one pass",
        ),
        ("1 if row[a:] else 0", "call of bool"),
        ("small[a] = b\nreturn 0", "setitem|readonly"),
    ],
)
def test_what_cannot_be_checked_is_refused_with_its_line(body, cause):
    with pytest.raises(NotCompiled, match=rf", line \d+\): .*({cause})"):
        both_ways([body])


def step(data, state, out):
    out[0] = 1
    return int(state[0] < data[0])


def onward(data, state, move):
    return (state[0] + 1,)


LINE = Rules(data=(5_000,), start=(0,), max_moves=1, moves=step, apply=onward)


def is_goal(data, state):
    return state[0] ** 6 % 1_000_000_007 == 3_000**6 % 1_000_000_007


def test_python_carries_on_where_a_number_outgrows_a_word():
    with listening((notes := []).append):
        assert solve(evolve(LINE, solved=is_goal), engine="native-astar").length == 3_000
    line = is_goal.__code__.co_firstlineno + 1
    assert f"is_goal (test_checked_rules.py, line {line}): a number needs more" in notes[-1]


def test_an_index_out_of_range_is_the_error_that_python_raises():
    def solved(data, state):
        return data[1][state[0] // 1_000] == 1

    with pytest.raises(IndexError) as caught:
        solve(evolve(LINE, data=(5_000, [0, 0]), solved=solved), engine="native-astar")
    assert caught.traceback[-1].name == "solved"


def too_many(data, state, out):
    for at in range(2 if state[0] == data[0] else 1):
        out[at] = 1
    return 2 if state[0] == data[1] else 1


@pytest.mark.parametrize(("data", "error"), [((900, 999), IndexError), ((999, 900), InputError)])
def test_more_moves_than_max_moves_are_an_error(data, error):
    with pytest.raises(error, match=r"out of range|max_moves"):
        enumerate_states(evolve(LINE, data=data, moves=too_many), engine="native")


def list_moves(data, state, out):
    return hooks.moves(data, state, out)


def test_rules_get_max_moves_zeros_as_in_python():
    rules = evolve(LINE, max_moves=2, moves=lambda data, state, out: len(out))
    arguments = kernel_data(rules), rules.start, np.full(3, 7)
    assert compiled(list_moves, arguments, Budget(), rules)(*arguments) == 2
    assert arguments[-1].tolist() == [0, 0, 7]


def test_the_same_rules_wrap_if_they_are_not_checked():
    rules = evolve(LINE, start=(2**32,), cost=lambda data, state, move: state[0] * state[0])

    def run(rules):
        arguments = kernel_data(rules), rules.start, 0
        return compiled(ask, arguments, Budget(), rules)(*arguments)

    assert run(evolve(rules, checked=False)) == 0
    with pytest.raises(OutOfRange, match="more than 64 bits"):
        run(rules)


def test_a_list_that_no_array_holds_exactly_is_refused():
    with pytest.raises(NotCompiled, match="lists must hold signed words"):
        kernel_data(evolve(LINE, data=([-1, 2**63 + 1],)))
