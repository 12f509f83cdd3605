"""On random IR, whatever is claimed of a box holds for each state in it."""
# ruff: noqa: B023 (each lambda is called within its turn of the loop)

from itertools import product
from random import Random

import pytest

from statespace.compiler.analysis.boxes import Count, Invariants, values_in
from statespace.compiler.analysis.cases import Splitter, Undecided
from statespace.compiler.analysis.terms import JOINS
from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.interpreter import Interpreter

SIZE, VARIABLES = 4, 3
OPERATIONS = ["add", "sub", "and", "or", "xor", "eq", "lt", "mul", "mod", "floordiv", "shl", "shr"]


def random_nodes(ir, inputs, random):
    def packed():
        base, order = random.choice([2, 4, 4, 8, 10]), random.sample(inputs, VARIABLES)
        terms = (ir.op("mul", node, base**at) for at, node in enumerate(order))
        return ir.chain(random.choice(["add", "add", "or", "xor"]), terms, random.choice([0, 0, 7]))

    nodes = [*inputs, packed(), packed(), packed()]
    for _ in range(25):
        a, b, c = random.choices(nodes, k=3)
        small = random.choice([1, 2, 3, 4, 10, 12, 48])
        op = random.choice(OPERATIONS)
        with_constant = op in ("mul", "mod", "floordiv") or random.random() < 0.3
        options = [
            lambda: ir.op(op, a, small % 5 if "sh" in op else small if with_constant else b),
            lambda: ir.select(ir.op("lt", a, small), b, c),
            lambda: ir.field(a, small % 4, 2, random.choice([None, 2])),
            lambda: ir.op("sub", -1, a),
            lambda: ir.op("popcount", ir.field(a, 0, 8)),
            lambda: ir.within(a, 0, small),
            lambda: ir.op("shr", a, random.choice(inputs)),
        ]
        nodes.append(random.choices(options, [10, 2, 3, 1, 1, 1, 1])[0]())
    return nodes


def check_seed(seed):
    random, ir = Random(seed), Builder()
    inputs = [ir.input(SIZE - 1) for _ in range(VARIABLES)]
    counts = [Count(tuple((at, 1 << x) for at in range(VARIABLES)), 1, 1) for x in range(seed % 3)]
    states = [
        state
        for state in product(range(SIZE), repeat=VARIABLES)
        if all(state.count(x) == 1 for x in range(len(counts)))
    ]
    truth = Interpreter(dict(zip(inputs, zip(*states, strict=True), strict=True)))
    numbers = {node: at for at, node in enumerate(inputs)}
    whole = Splitter(numbers, Invariants(counts, VARIABLES), bool).whole([15] * VARIABLES)

    def members(case):
        return [at for at, s in enumerate(states) if all(case.box[v] >> s[v] & 1 for v in range(3))]

    nodes = random_nodes(ir, inputs, random)
    for node in nodes:
        flag = ir.op(random.choice(["eq", "lt"]), node, random.choice([*nodes, 0, 1, 2]))
        covered = sorted(at for case in whole.where(flag) for at in members(case))
        assert covered == [at for at, holds in enumerate(truth[flag]) if holds]
        for case in [whole, *whole.split(seed % 3, [x % 2 for x in values_in(whole.box[0])])]:
            for at in members(case):
                assert_describes(case.value(node), case, states[at], truth[node][at])


def assert_describes(value, case, state, expected):
    if isinstance(value, Undecided):
        assert value.low <= expected <= value.high
        assert expected & value.ones == value.ones
    elif isinstance(value, int):
        assert value == expected
    else:
        total = value.constant
        for at, table in value.tables.items():
            total = JOINS[value.op](total, table[values_in(case.box[at]).index(state[at])])
        assert total == expected


@pytest.mark.parametrize("first", [0, 15])
def test_cases_cover_just_the_states_in_which_a_flag_holds(first):
    for seed in range(first, first + 15):
        check_seed(seed)
